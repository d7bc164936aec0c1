"""Choosing devices for claims."""

"""Pickles written by release 1acf6b3 name `blank` in this module."""

from dra_core.model.struct import blank

__all__ = ["blank"]

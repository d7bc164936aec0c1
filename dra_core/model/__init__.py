"""Immutable Kubernetes objects, and their conversion from and to manifests."""

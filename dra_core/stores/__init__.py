"""The stores that come with the library."""

from dra_core.stores.memory import MemoryStore

__all__ = ["MemoryStore"]

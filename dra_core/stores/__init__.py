"""The stores that come with the library."""

from typing import TYPE_CHECKING

from dra_core.stores.memory import MemoryStore

if TYPE_CHECKING:
    from dra_core.stores.sqlite import SqliteStore
else:

    def __getattr__(name: str) -> object:
        if name != "SqliteStore":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dra_core.stores.sqlite import SqliteStore

        return SqliteStore

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = ["MemoryStore", "SqliteStore"]

"""Both stores keep the contract."""

from dra_core.stores import MemoryStore, SqliteStore
from dra_core.testing import StoreContract


class TestMemoryStore(StoreContract):
    def make_store(self, tmp_path):
        return MemoryStore()


class TestSqliteStore(StoreContract):
    def make_store(self, tmp_path):
        return SqliteStore(tmp_path / "cluster.db")

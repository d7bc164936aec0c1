"""A store in an SQLite file."""

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Self
from zlib import crc32

from dra_core.errors import StoreError
from dra_core.model.codec import from_manifest, to_manifest
from dra_core.model.meta import Object
from dra_core.protocols import Changes
from dra_core.stores.memory import LOG_LENGTH
from dra_core.stores.sqlite_file import failure, open_file, verified

_FAULTS = (sqlite3.Error, OSError, ValueError)
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class SqliteStore:
    """A `Store` in one SQLite file, which threads, and processes on one machine, can share.

    A commit is on the disk when it returns. The log keeps the last 1,000 commits.
    Close the store when done, or use it in a `with` statement.

    Args:
        path: The file. It is created if it is absent or empty.
        timeout: How many seconds to wait for another connection's lock.

    Raises:
        StoreError: The file is something else, is damaged or has a newer format, and was left as it was.
            The methods raise it too, for a full disk or a lock that outlasts the timeout.
    """

    def __init__(self, path: str | os.PathLike[str], *, timeout: float = 30.0) -> None:
        if os.fspath(path) in ("", ":memory:"):
            raise StoreError(f"SqliteStore needs a file's path, got {os.fspath(path)!r}: for memory, use MemoryStore")
        self._path, self._lock, self._process = Path(path), Lock(), os.getpid()
        try:
            self._db = open_file(Path(os.path.realpath(path)), timeout)
        except _FAULTS as error:
            raise failure("open", self._path, error) from error

    def read(self) -> tuple[int, Iterable[Object]]:
        """The revision, and every object as of that revision."""
        try:
            with self._lock, self._db:
                self._db.execute("BEGIN")
                revision = self._revision()
                rows = self._db.execute("SELECT manifest, crc FROM objects").fetchall()
            return revision, [from_manifest(json.loads(verified(*row))) for row in rows]
        except _FAULTS as error:
            raise failure("read", self._path, error) from error

    def commit(self, changes: Changes, revision: int) -> bool:
        """Writes all of `changes` if the store is still at `revision`. Returns whether it wrote."""
        try:
            if os.getpid() != self._process:
                raise ValueError("it was opened before a fork; each process must open its own SqliteStore")
            texts = {key: None if obj is None else _encode(to_manifest(obj)) for key, obj in changes.items()}
            entry = "[" + ",".join(f"[{_encode(key)},{text or 'null'}]" for key, text in texts.items()) + "]"
            with self._lock, self._db as db:
                db.execute("BEGIN IMMEDIATE")
                if self._revision() != revision:
                    return False
                for key, text in texts.items():
                    if text is None:
                        db.execute("DELETE FROM objects WHERE (kind, namespace, name) = (?, ?, ?)", key)
                    else:
                        db.execute(_UPSERT, (*key, text, crc32(text.encode())))
                db.execute("INSERT INTO commits VALUES (?, ?, ?)", (revision + 1, entry, crc32(entry.encode())))
                db.execute("DELETE FROM commits WHERE revision <= ?", (revision + 1 - LOG_LENGTH,))
            return True
        except _FAULTS as error:
            raise failure("write to", self._path, error) from error

    def changes(self, since: int) -> Sequence[Changes] | None:
        """The commits after revision `since`, or None if the log has lost some of them."""
        try:
            with self._lock:
                if self._revision() == since:
                    return ()
                rows = self._db.execute(_COMMITS_AFTER, {"since": since}).fetchall()
            return [_decode_commit(verified(*row)) for row in rows] or None
        except _FAULTS as error:
            raise failure("read", self._path, error) from error

    def close(self) -> None:
        """Releases the file. Closing twice is harmless; any other use afterwards raises `StoreError`."""
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"SqliteStore({str(self._path)!r})"

    def _revision(self) -> int:
        revision: int = self._db.execute("SELECT max(revision) FROM commits").fetchall()[0][0]
        return revision


_UPSERT = """
    INSERT INTO objects VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (kind, namespace, name) DO UPDATE SET manifest = excluded.manifest, crc = excluded.crc
"""
_COMMITS_AFTER = """
    SELECT changes, crc FROM commits
    WHERE revision > :since AND :since >= 0 AND EXISTS (SELECT 1 FROM commits WHERE revision = :since + 1)
    ORDER BY revision
"""


def _decode_commit(entry: bytes) -> Changes:
    return {tuple(key): None if manifest is None else from_manifest(manifest) for key, manifest in json.loads(entry)}

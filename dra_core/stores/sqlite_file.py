"""The format of a store's SQLite file, and how to open one without harming a file that is something else.

Every later release must read format 1 as it is defined here and in docs/stores.md.

The file is only ever opened through SQLite: closing any other descriptor of it would drop
the POSIX locks of every connection in this process.
"""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from zlib import crc32

from dra_core.errors import StoreError

APPLICATION_ID = int.from_bytes(b"DRAc")
FORMAT = 1

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE objects (kind TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,"
    " manifest TEXT NOT NULL, crc INTEGER NOT NULL, PRIMARY KEY (kind, namespace, name))",
    "CREATE TABLE commits (revision INTEGER PRIMARY KEY, changes TEXT NOT NULL, crc INTEGER NOT NULL)",
    f"INSERT INTO commits VALUES (0, '[]', {crc32(b'[]')})",
)
_FOREIGN = "it is not a dra-core store"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "it is locked by another connection",
    sqlite3.SQLITE_READONLY_ROLLBACK: f"{_FOREIGN}, but a database with an unfinished transaction",
    sqlite3.SQLITE_NOTADB: f"{_FOREIGN}, or its header is damaged",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
}


def failure(verb: str, path: Path, error: Exception) -> StoreError:
    """The error for the user: what could not be done, to which file, and why."""
    cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0)) or _CAUSES.get(_code(error))
    return StoreError(f"cannot {verb} {str(path)!r}: " + (f"{cause} ({error})" if cause else str(error)))


def damaged(detail: str) -> ValueError:
    return ValueError(f"it is damaged ({detail})")


def verified(text: bytes, crc: int) -> bytes:
    """A row's JSON. SQLite checks the structure of its pages, but not what the rows hold."""
    if not isinstance(text, bytes) or crc32(text) != crc:
        raise damaged("a row does not match its checksum")
    return text


def open_file(path: Path, timeout: float) -> sqlite3.Connection:
    """A connection to a sound store, which is created if the file is absent or empty."""
    _check_size(path)
    # A connection that may write folds in the log that a crash left behind, and one that may not leaves a new log.
    # So whichever changes nothing takes the first look.
    has_log = path.exists() and any(_beside(path, suffix).exists() for suffix in ("-wal", "-journal"))
    with closing(_connect(path, "ro" if has_log else "rwc", timeout)) as probe:
        probe.execute("BEGIN")
        is_new = _is_new(probe)
        if not is_new:
            _check_contents(probe)
    db = _connect(path, "rw", timeout)
    try:
        _use_wal(db, is_new, timeout)
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA journal_size_limit = 16777216")
        if is_new:
            _create(db)
    except BaseException:
        db.close()
        raise
    return db


def _code(error: Exception) -> int:
    """The primary result code, without the detail of an extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _connect(path: Path, mode: str, timeout: float) -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{path.as_uri()}?mode={mode}", timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
    )
    db.text_factory = bytes
    return db


def _check_size(path: Path) -> None:
    """Refuses what SQLite would take for an empty database and overwrite, or could not explain."""
    if not path.parent.is_dir():
        raise ValueError("its directory does not exist")
    if path.exists() and not path.is_file():
        raise ValueError("it is not a regular file")
    if _size(_beside(path, "-wal")) and not _size(path):
        raise damaged("it is empty or gone, but its -wal file is not")
    if _size(path) == 1:
        raise ValueError(_FOREIGN)


def _is_new(db: sqlite3.Connection) -> bool:
    """Whether the database holds nothing at all. Raises unless it is that, or a store of our format."""
    owner, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if owner != APPLICATION_ID:
        if owner or version or db.execute("SELECT 1 FROM sqlite_master").fetchall():
            raise ValueError(f"{_FOREIGN}, but some other SQLite database")
        return True
    if version > FORMAT:
        raise ValueError(f"it has format {version}, and this dra-core reads up to format {FORMAT}: upgrade dra-core")
    if version < 1:
        raise damaged("it has no format version")
    return False


def _check_contents(db: sqlite3.Connection) -> None:
    try:
        [(verdict,)] = db.execute("PRAGMA integrity_check(1)").fetchall()
        if verdict != b"ok":
            raise damaged(verdict.decode(errors="replace").splitlines()[-1])
        for query in ("SELECT manifest, crc FROM objects", "SELECT changes, crc FROM commits"):
            with closing(db.execute(query)) as rows:  # An open cursor would keep the connection from closing.
                for text, crc in rows:
                    verified(text, crc)
        [(whole,)] = db.execute("SELECT max(revision) - min(revision) + 1 = count(*) FROM commits").fetchall()
    except sqlite3.OperationalError as error:
        if _code(error) == sqlite3.SQLITE_ERROR:  # A table or a column is missing.
            raise damaged(str(error)) from error
        raise
    if not whole:
        raise damaged("commits are missing from its log")


def _use_wal(db: sqlite3.Connection, is_new: bool, timeout: float) -> None:
    """Switches to write-ahead logging. SQLite does not wait for the lock that this needs, so we do."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            if is_new and db.execute("PRAGMA journal_mode").fetchall() != [(b"wal",)]:
                db.execute("PRAGMA journal_mode = MEMORY")  # A kill just now must leave no -journal file.
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def _create(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _is_new(db):  # Another process may have been first.
            for statement in _SCHEMA:
                db.execute(statement)

"""A store that may not be written can be read, gains no side files, and is writable again once it may be."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from dra_core.errors import StoreError
from dra_core.stores import SqliteStore
from tests.stores.writer import append

NOBODY = 65534


def refusal(store):
    with pytest.raises(StoreError) as caught:
        append(store)
    return str(caught.value)


def a_read_only_file(path):
    path.chmod(0o444)
    with SqliteStore(path) as store:
        assert store.read()[0] == len(store.changes(0)) == 1
        assert f"no permission to write to {str(path)!r}" in refusal(store)
    assert list(path.parent.iterdir()) == [path]
    path.chmod(0o644)


def a_read_only_directory(path):
    path.parent.chmod(0o555)
    with SqliteStore(path) as store:
        assert len(store.read()[1]) == 2
        assert f"no permission to write to {str(path.parent)!r}" in refusal(store)
    with pytest.raises(StoreError, match="no permission"):
        SqliteStore(path.with_name("new.db"))
    path.parent.chmod(0o755)


def side_files_left_by_another_reader(path):
    path.chmod(0o444)
    with closing(sqlite3.connect(path)) as db:
        db.execute("SELECT * FROM objects").fetchall()
    assert len(list(path.parent.iterdir())) == 3
    path.chmod(0o644)


def a_reader_sees_later_commits(path):
    path.chmod(0o444)
    with SqliteStore(path) as reader:
        assert reader.changes(1) == ()
        path.chmod(0o644)
        with SqliteStore(path) as writer:
            append(writer, padding=10_000)
        path.chmod(0o444)
        assert (len(reader.changes(1)), reader.read()[0]) == (1, 2)
    assert list(path.parent.iterdir()) == [path]
    path.chmod(0o644)


CASES = [a_read_only_file, a_read_only_directory, side_files_left_by_another_reader, a_reader_sees_later_commits]


def run(case):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory).resolve() / "cluster.db"
        with SqliteStore(path) as store:
            append(store)
        case(path)
        with SqliteStore(path) as store:
            assert append(store) == store.read()[0] > 1


@pytest.mark.parametrize("case", CASES)
def test_permissions(case):
    if os.geteuid():
        run(case)
    else:  # Permissions do not bind root, so a process of its own runs the case as an ordinary user.
        subprocess.run([sys.executable, "-m", __name__, case.__name__], cwd=Path(__file__).parents[2], check=True)


if __name__ == "__main__":
    run(lambda _: None)  # Loads what Python imports at first use: the ordinary user may be unable to read it.
    os.setuid(NOBODY)
    run(globals()[sys.argv[1]])

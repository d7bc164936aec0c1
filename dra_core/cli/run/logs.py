"""The command's log: one line a record, on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from dra_core.cli.terminal import inert


class _OneLine(logging.Formatter):
    """Messages quote what users and servers wrote, which must not forge a line or steer a terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return inert(super().formatMessage(record))


@contextmanager
def logging_to_stderr(level: str) -> Iterator[None]:
    """`level` applies to dra_core alone. At `debug`, the libraries below it could log a request's headers."""
    handler, ours = logging.StreamHandler(), logging.getLogger("dra_core")
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s"))
    before = ours.level
    ours.setLevel(level.upper())
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        ours.setLevel(before)

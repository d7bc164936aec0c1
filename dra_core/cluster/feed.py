"""Telling others of changes: subscribers at once, and watches from the store's log."""

from collections import deque
from collections.abc import Callable, Iterator
from threading import Event
from typing import NamedTuple

from dra_core.model.meta import Key, Object
from dra_core.protocols import Store, Update

_POLL_SECONDS = 0.01


class Change(NamedTuple):
    """What one commit did to one object. `old` is None if it was created, and `new` if it is gone."""

    key: Key
    old: Object | None
    new: Object | None


class Feed:
    """Holds changes back until the cluster is between two calls, so that a subscriber may call it in turn."""

    def __init__(self) -> None:
        self.subscribers: dict[object, Callable[[Change], object]] = {}
        self.pending: deque[Change] = deque()
        self._delivering = False

    def deliver(self) -> bool:
        """In order, also when a subscriber writes. If one raises, the others still hear of that change.

        Returns False, and leaves the work to the outer call, if a subscriber is running.
        """
        if self._delivering:
            return False
        self._delivering, failure = True, None
        try:
            while self.pending:
                change = self.pending.popleft()
                for subscriber in tuple(self.subscribers.values()):
                    try:
                        subscriber(change)
                    except Exception as error:
                        failure = failure or error
        finally:
            self._delivering = False
        if failure is not None:
            raise failure
        return True


def watch(store: Store, wanted: Callable[[Key], bool], stop: Event) -> Iterator[Update]:
    """Polls the store, since other processes may write to it."""
    revision = -1
    while not stop.is_set():
        commits = store.changes(revision) if revision >= 0 else None
        if commits is None:
            revision, objects = store.read()
            yield Update(revision, {obj.key: obj for obj in objects if wanted(obj.key)}, complete=True)
        for changes in commits or ():
            revision += 1
            if seen := {key: obj for key, obj in changes.items() if wanted(key)}:
                yield Update(revision, seen)
        if not commits:
            stop.wait(_POLL_SECONDS)

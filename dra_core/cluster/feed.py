"""Telling others of changes: subscribers at once, and watches from the store's log."""

from collections import deque
from collections.abc import Callable, Iterator
from threading import Event
from typing import NamedTuple

from dra_core.errors import ApiError, DraError
from dra_core.model.meta import Key, Object
from dra_core.protocols import Store, Update

_POLL_SECONDS = 0.01


class Change(NamedTuple):
    """What one commit did to one object. `old` is None if it was created, and `new` if it is gone."""

    key: Key
    old: Object | None
    new: Object | None


class _Subscriber:
    def __init__(self, callback: Callable[[Change], object]) -> None:
        self.callback, self.running = callback, False
        self.unheard: deque[Change] = deque()


class Feed:
    """Holds changes back until the cluster is between two writes, so that a subscriber may call it in turn.

    Each subscriber has its own queue. So when one of them writes, all the others are up to date before and after.
    """

    def __init__(self) -> None:
        self.subscribers: list[_Subscriber] = []
        self.failure: Exception | None = None
        self._depth = 0

    def subscribe(self, callback: Callable[[Change], object]) -> Callable[[], None]:
        subscriber = _Subscriber(callback)
        self.subscribers = [*self.subscribers, subscriber]

        def unsubscribe() -> None:
            self.subscribers = [other for other in self.subscribers if other is not subscriber]
            subscriber.unheard.clear()

        return unsubscribe

    def add(self, change: Change) -> None:
        for subscriber in self.subscribers:
            subscriber.unheard.append(change)

    def deliver(self) -> bool:
        """Returns whether anyone heard anything. What a subscriber raises is kept for `raise_failure`."""
        heard = False
        while waiting := [each for each in self.subscribers if each.unheard and not each.running]:
            heard = True
            for subscriber in waiting:
                if subscriber.unheard:  # Another subscriber's call may have delivered it meanwhile.
                    self._tell(subscriber)
        return heard

    def raise_failure(self) -> None:
        """Raises the first failure of a subscriber, but never into another subscriber's call."""
        if self._depth or self.failure is None:
            return
        failure, self.failure = self.failure, None
        if isinstance(failure, ApiError):  # The caller must not take it for a refusal of its own write.
            raise DraError(f"a subscriber failed, after the change was stored: {failure}") from failure
        raise failure

    def _tell(self, subscriber: _Subscriber) -> None:
        subscriber.running = True
        self._depth += 1
        try:
            subscriber.callback(subscriber.unheard.popleft())
        except Exception as error:
            self.failure = error if self.failure is None else self.failure
        finally:
            subscriber.running = False
            self._depth -= 1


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

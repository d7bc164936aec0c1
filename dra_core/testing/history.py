"""What a reader who is one change behind would see, worked out from the replies that have passed by."""

from collections.abc import Iterable

from dra_core.model.meta import Key, Object
from dra_core.model.registry import is_kind
from dra_core.protocols import Changes


class History:
    """The last two known states of each object. None means absent. The caller does the locking."""

    def __init__(self) -> None:
        self._latest: dict[Key, Object | None] = {}
        self._earlier: dict[Key, Object | None] = {}  # In the order of their changes.
        self._listed: set[Key] = set()

    def saw(self, key: Key, obj: Object | None, *, created: bool = False) -> None:
        """Notes an object's state. The first one that is seen is no change, unless it was known to be absent."""
        kind, namespace, _ = key
        known = key in self._latest or not self._listed.isdisjoint([(kind, "", ""), (kind, namespace, "")])
        old = None if created else self._latest.get(key)
        if (known or created) and old is not obj and old != obj:
            self._earlier.pop(key, None)
            self._earlier[key] = old
        self._latest[key] = obj

    def saw_all(self, collection: Key, objects: Iterable[Object], *, complete: bool = True) -> None:
        """Notes a list. Whatever a `complete` one lacks is gone."""
        gone: dict[Key, Object | None] = {key: None for key in self._latest if complete and _within(key, collection)}
        for key, obj in (gone | {obj.key: obj for obj in objects}).items():
            self.saw(key, obj)
        if complete:
            self._listed.add(collection)

    def undo(self, target: Key) -> Changes:
        """What undoes the last known change to an object or a collection. Empty if none is known."""
        key = target if target[2] else next((key for key in reversed(self._earlier) if _within(key, target)), target)
        return {key: self._earlier[key]} if key in self._earlier else {}


def _within(key: Key, collection: Key) -> bool:
    return is_kind(key[0], collection[0]) and collection[1] in ("", key[1])

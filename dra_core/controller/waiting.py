"""Who waits for what, so that a change wakes only those that it can help."""

from collections.abc import Hashable, Iterator

from sortedcontainers import SortedSet

from dra_core.model.meta import Key

Place = tuple[Key, Hashable]
"""The key of what is awaited, and a line to stand in, or None. An empty name stands for any object of that kind."""


class WaitingRoom:
    """Objects whose plans are blocked.

    Those in one line are stopped by the very same thing, such as a full claim or one quota. A change wakes the
    first alone. If that one still waits, so would the rest; if it leaves, the next is woken. So a freed place
    costs two tries, however many wait for it.
    """

    def __init__(self) -> None:
        self._lines: dict[Key, dict[Hashable, SortedSet[Key]]] = {}
        self._places: dict[Key, frozenset[Place]] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._places

    def __bool__(self) -> bool:
        return bool(self._places)

    def woken_by(self, changed: Key) -> Iterator[Key]:
        for awaited in (changed, (changed[0], changed[1], "")):
            for line, keys in self._lines.get(awaited, {}).items():
                yield from keys if line is None else (keys[0],)

    def seat(self, key: Key, places: frozenset[Place]) -> list[Key]:
        """Sets all that `key` waits for. Returns those who are now first in a line that it left."""
        before = self._places.pop(key, frozenset())
        if places:
            self._places[key] = places
        for awaited, line in places - before:
            lines = self._lines.setdefault(awaited, {})
            if line not in lines:
                lines[line] = SortedSet()
            lines[line].add(key)
        successors = []
        for awaited, line in before - places:
            keys = self._lines[awaited][line]
            keys.remove(key)
            if not keys:
                del self._lines[awaited][line]
                if not self._lines[awaited]:
                    del self._lines[awaited]
            elif line is not None:
                successors.append(keys[0])
        return successors

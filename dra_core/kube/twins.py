"""Reading an object once, though it comes twice: as the reply to a write, and in a watch."""

from collections import OrderedDict
from contextlib import suppress
from typing import Any

from dra_core.model.codec import from_manifest
from dra_core.model.meta import Object

_KEPT = 256


class Twins:
    """Keeps the last few objects until their twin comes. Threads need no lock: losing a race only costs a reading."""

    def __init__(self) -> None:
        self._waiting: OrderedDict[str, tuple[dict[str, Any], Object]] = OrderedDict()

    def read(self, item: dict[str, Any], version: str) -> Object:
        """The version finds a twin and does not prove it: a patch that ends an object's life keeps the old one."""
        twin = self._waiting.pop(version, None)
        if twin and twin[0] == item:
            return twin[1]
        obj = from_manifest(item)
        self._waiting[version] = item, obj
        if len(self._waiting) > _KEPT:
            with suppress(KeyError):
                self._waiting.popitem(last=False)
        return obj

"""`metadata.managedFields`: which manager owns which fields, and how an update changes that.

A write that names no manager is recorded only once its object has been applied. Until then it costs nothing, and the
first apply gives `UNNAMED` every field that has no owner.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dra_core.core.patch.fieldsets import Path, changed, decode, encode, fields_of
from dra_core.core.patch.layout import Layout
from dra_core.model.frozen import FrozenDict, JsonMap, freeze
from dra_core.model.meta import Object, with_metadata

UNNAMED = "dra-core"
_MOST_UPDATERS = 10
# A built-in type has these even when they are empty, so no write adds them.
_ALWAYS_THERE = ("f:spec", "f:status", "f:template", "f:metadata", "f:containers")


class Manager(NamedTuple):
    """One entry's identity. An applier is the same in every API version, so its `api_version` is empty."""

    name: str
    operation: str
    subresource: str = ""
    api_version: str = ""

    def __str__(self) -> str:
        through = f' with subresource "{self.subresource}"' if self.subresource else ""
        return f'"{self.name}"{through}' + (f" using {self.api_version}" if self.api_version else "")


class Share(NamedTuple):
    """What a manager owns, and when and in which version it last changed something."""

    paths: frozenset[Path]
    time: str
    api_version: str


Managers = dict[Manager, Share]


class Writer(NamedTuple):
    """Who writes an object, and how. `has_status` says whether the kind writes its status through a subresource."""

    name: str
    subresource: str
    layout: Layout
    has_status: bool
    time: str

    def reaches(self, path: Path) -> bool:
        """Whether this write can set that field."""
        if self.subresource == "status":
            return path[0] == "f:status" or (path[0] == "f:metadata" and self.layout.kind == "Pod")
        return path[0] != "f:status" or not self.has_status


def entries_of(obj: Object) -> Any:
    return obj.metadata.extra.get("managedFields")


def was_applied(obj: Object) -> bool:
    entries = entries_of(obj)
    return isinstance(entries, tuple) and any(isinstance(e, dict) and e.get("operation") == "Apply" for e in entries)


def read_managers(entries: Any) -> Managers:
    """None are read if any entry is malformed."""
    managers: Managers = {}
    try:
        for entry in entries or ():
            name, operation, version = entry.get("manager", ""), entry["operation"], entry["apiVersion"]
            subresource, time = entry.get("subresource", ""), entry.get("time") or ""
            texts = (name, version, subresource, time)
            if operation not in ("Apply", "Update") or not all(isinstance(text, str) for text in texts):
                return {}
            manager = Manager(name, operation, subresource, version if operation == "Update" else "")
            managers[manager] = Share(frozenset(filter(None, decode(entry.get("fieldsV1") or {}))), time, version)
    except (AttributeError, KeyError, TypeError):
        return {}
    return managers


def with_entries(obj: Object, entries: Any) -> Object:
    if entries is entries_of(obj):
        return obj
    extra = {name: value for name, value in obj.metadata.extra.items() if name != "managedFields"}
    return with_metadata(obj, extra=FrozenDict(extra | ({"managedFields": entries} if entries else {})))


def as_entries(managers: Mapping[Manager, Share]) -> Any:
    """In the server's order, without managers that own nothing."""
    entries = [
        {"manager": manager.name, "operation": manager.operation, "apiVersion": share.api_version}
        | ({"time": share.time} if share.time else {})
        | {"fieldsType": "FieldsV1", "fieldsV1": encode(share.paths)}
        | ({"subresource": manager.subresource} if manager.subresource else {})
        for manager, share in sorted(managers.items(), key=lambda pair: (pair[0].operation, pair[1].time, pair[0]))
        if share.paths
    ]
    return freeze(entries) or None


def without(managers: Managers, paths: set[Path]) -> Managers:
    return {manager: share._replace(paths=share.paths - paths) for manager, share in managers.items()}


def after_update(managers: Managers, old: JsonMap | None, new: JsonMap, writer: Writer) -> Managers:
    """A write other than an apply takes the fields that it changes from whoever had them."""
    before, after = fields_of(old or {}, writer.layout), fields_of(new, writer.layout)
    taken = set(filter(writer.reaches, changed(before, after)))
    if writer.layout.schema is None:
        taken = {path for path in taken if path[-1] not in _ALWAYS_THERE or after[path].text is not None}
    managers = without(managers, taken | (before.keys() - after.keys()))
    if taken:
        manager = Manager(writer.name, "Update", writer.subresource, new["apiVersion"])
        kept = managers[manager].paths if manager in managers else frozenset()
        managers[manager] = Share(kept | taken, writer.time, new["apiVersion"])
    return _capped(managers)


def _capped(managers: Managers) -> Managers:
    """The oldest updaters become one, so that the record does not grow without end."""
    updaters = [manager for manager, share in managers.items() if manager.operation == "Update" and share.paths]
    if len(updaters) <= _MOST_UPDATERS:
        return managers
    updaters.sort(key=lambda manager: (manager.name != "ancient-changes", managers[manager].time, manager))
    shares = [managers.pop(manager) for manager in updaters[: len(updaters) - _MOST_UPDATERS + 1]]
    merged = shares[-1]._replace(paths=frozenset().union(*(share.paths for share in shares)))
    return managers | {Manager("ancient-changes", "Update", "", merged.api_version): merged}

"""Sets of fields, as `managedFields` records them. A path's steps are `f:name`, `k:{"key":1}` and `v:"value"`."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from dra_core.core.patch.layout import Layout
from dra_core.model.frozen import NO_MAP, JsonMap

Path = tuple[str, ...]

_TEXT = json.JSONEncoder(separators=(",", ":"), sort_keys=True, ensure_ascii=False).encode
_SERVER_METADATA = (
    *("name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"),
    *("deletionTimestamp", "deletionGracePeriodSeconds"),
)
_NEVER_OWNED = {("f:apiVersion",), ("f:kind",), *(("f:metadata", f"f:{name}") for name in _SERVER_METADATA)}


class Field(NamedTuple):
    """One field of a manifest.

    Attributes:
        text: The value as JSON, or None if it has parts with paths of their own.
        named: Whether its type declares it by name. An entry of a map and an item of a list are not named.
        stated: Whether applying the manifest claims the field itself, and not only its parts.
        is_default: Whether it has the value that its schema would fill in.
    """

    text: str | None
    named: bool
    stated: bool
    is_default: bool


def step_of(item: Any, layout: Layout) -> str:
    """The step to an item of a list that has keys, or is a set."""
    keys, _, defaults, _ = layout.rule
    if not keys or not isinstance(item, dict):
        return f"v:{_TEXT(item)}"
    return "k:" + _TEXT({key: value for key in keys if (value := item.get(key, defaults.get(key))) is not None})


def is_whole(value: Any, layout: Layout) -> bool:
    """Whether a value has one owner, and is replaced whole."""
    if isinstance(value, dict):
        return layout.rule.atomic
    return not isinstance(value, list) or layout.rule.keys is None


def children(value: Any, layout: Layout) -> Iterator[tuple[str, Any, Layout]]:
    """The step to each part of a value that is not whole, the part, and its layout."""
    if isinstance(value, dict):
        return ((f"f:{name}", item, layout.field(name)) for name, item in value.items())
    inner = layout.item()
    return ((step_of(item, layout), item, inner) for item in value)


def fields_of(manifest: JsonMap, root: Layout) -> dict[Path, Field]:
    """Every field that a manager can own."""
    fields: dict[Path, Field] = {}

    def add(parent: Any, path: Path, layout: Layout) -> None:
        for step, value, inner in children(parent, layout):
            if (here := (*path, step)) not in _NEVER_OWNED:
                named, whole = step[0] == "f" and inner.declared, is_whole(value, inner)
                is_default = value is not None and (inner.schema or NO_MAP).get("default") == value
                fields[here] = Field(
                    _TEXT(value) if whole else None, named, whole or not named or value == {}, is_default
                )
                if not whole:
                    add(value, here, inner)

    add(manifest, (), root)
    fields.pop(("f:metadata",), None)
    return fields


def changed(before: dict[Path, Field], after: dict[Path, Field]) -> set[Path]:
    """The fields that are new, or have another value."""
    return {path for path, field in after.items() if path not in before or before[path].text != field.text}


def encode(paths: Collection[Path]) -> dict[str, Any]:
    """The form `FieldsV1`: a tree, in which `.` marks a member that also has members below it."""
    tree: dict[str, Any] = {}
    for path in sorted(paths):
        node = tree
        for depth, step in enumerate(path):
            if not node and depth and path[:depth] in paths:
                node["."] = {}
            node = node.setdefault(step, {})
    return tree


def decode(tree: JsonMap, path: Path = ()) -> Iterator[Path]:
    for step, inner in tree.items():
        if step == "." or not inner:
            yield path if step == "." else (*path, step)
        else:
            yield from decode(inner, (*path, step))


def spell(path: Iterable[str]) -> str:
    """`.spec.containers[name="a"].image`, as a conflict names a field."""
    return "".join(map(_spell_step, path))


def _spell_step(step: str) -> str:
    if step[0] == "k":
        return "[" + ",".join(f"{key}={_TEXT(value)}" for key, value in json.loads(step[2:]).items()) + "]"
    return f".{step[2:]}" if step[0] == "f" else f"[={step[2:]}]"

"""Strategic merge patches: merge patches in which some lists merge by a key, and `$` keys give directions."""

from collections import deque
from collections.abc import Hashable
from typing import Any

from dra_core.core.patch.layout import Layout
from dra_core.errors import BadRequest
from dra_core.model.frozen import describe

_PATCH, _RETAIN = "$patch", "$retainKeys"
_ORDER, _REMOVE = "$setElementOrder/", "$deleteFromPrimitiveList/"


def strategic_merge(target: dict[str, Any], patch: dict[str, Any], layout: Layout) -> dict[str, Any]:
    """`target` with `patch` merged in. Neither is changed. Raises `BadRequest` for a malformed patch."""
    if _PATCH in patch:
        if patch[_PATCH] not in ("replace", "delete"):
            raise _unknown_directive(patch[_PATCH], layout)
        rest = {name: value for name, value in patch.items() if name != _PATCH}
        return strategic_merge({}, rest, layout) if patch[_PATCH] == "replace" else {}
    fields = {name: value for name, value in patch.items() if not name.startswith((_RETAIN, _ORDER, _REMOVE))}
    merged = _retained(target, patch, fields)
    for name, value in fields.items():
        old = merged.get(name)
        if value is None or (not old and isinstance(value, dict) and _PATCH in value):  # So the server has it.
            merged.pop(name, None)
        else:
            merged[name] = _merge(old, value, layout.field(name))
    for directive in patch.keys() - fields.keys() - {_RETAIN}:
        name, listed = directive.partition("/")[2], _listed(patch, directive)
        if directive.startswith(_REMOVE) and isinstance(merged.get(name), list):
            unwanted = {_key(item, "", name) for item in listed}
            merged[name] = [item for item in merged[name] if _key(item, "", name) not in unwanted]
    for name in merged.keys() & {directive.removeprefix(_ORDER) for directive in patch.keys() - fields.keys()}:
        if isinstance(merged[name], list):
            key = layout.field(name).rule.patch_key or ""
            order = [_key(item, key, name) for item in patch[_ORDER + name]]
            _require_order(order, _as_list(fields.get(name)), key, name)
            merged[name] = _arranged(merged[name], order, _as_list(target.get(name)), key, name)
    return merged


def refuse_directives(value: Any) -> None:
    """For a part of a plain merge patch, which would store a directive as data."""
    if isinstance(value, dict):
        for name, part in value.items():
            if part is not None and str(name).startswith((_PATCH, _RETAIN, _ORDER, _REMOVE)):
                raise BadRequest(f"{name[:200]!r} is a directive: it needs the patch type strategic, not merge")
            refuse_directives(part)
    elif isinstance(value, list | tuple):
        for item in value:
            refuse_directives(item)


def _retained(target: dict[str, Any], patch: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    if _RETAIN not in patch:
        return dict(target)
    kept = {_key(name, "", _RETAIN) for name in _listed(patch, _RETAIN)}
    if unlisted := [name for name, value in fields.items() if value is not None and name not in kept]:
        raise BadRequest(f"the patch sets {unlisted[0]!r}, which its {_RETAIN} does not list")
    return {name: value for name, value in target.items() if name in kept}


def _merge(old: Any, value: Any, layout: Layout) -> Any:
    if isinstance(value, dict):
        return strategic_merge(old if isinstance(old, dict) else {}, value, layout)
    if not isinstance(value, list):
        return value
    items = [item for item in value if not _is_directive(item)]
    directives = [item for item in value if _is_directive(item)]
    for item in directives:
        if item[_PATCH] not in ("replace", "delete"):
            raise _unknown_directive(item[_PATCH], layout)
    key = layout.rule.patch_key
    if key is None or not isinstance(old, list) or any(item[_PATCH] == "replace" for item in directives):
        return [_merge(None, item, layout.item()) for item in items]
    deleted = {_key(item, key, layout.name) for item in directives}
    return _merge_items([item for item in old if _stored_key(item, key) not in deleted], items, key, layout)


def _merge_items(old: list[Any], items: list[Any], key: str, layout: Layout) -> list[Any]:
    merged, places = list(old), _places(old, key)
    order = [_key(item, key, layout.name) for item in items]
    for identity, item in zip(order, items, strict=True):
        place = places.setdefault(identity, len(merged))
        merged[place : place + 1] = [_merge(merged[place] if place < len(merged) else None, item, layout.item())]
    return _arranged(merged, order, old, key, layout.name)


def _arranged(items: list[Any], order: list[Hashable], stored: list[Any], key: str, name: str) -> list[Any]:
    """The items that `order` names follow it. Each other one goes ahead of the next that it was stored ahead of."""
    wanted, was = _places(order, ""), _places(stored, key)
    named = sorted(
        (item for item in items if _stored_key(item, key) in wanted), key=lambda i: wanted[_key(i, key, name)]
    )
    others = deque(item for item in items if _stored_key(item, key) not in wanted)
    arranged = []
    for item in named:
        while others and was.get(_stored_key(others[0], key), len(stored)) < was.get(_stored_key(item, key), -1):
            arranged.append(others.popleft())
        arranged.append(item)
    return [*arranged, *others]


def _require_order(order: list[Hashable], items: list[Any], key: str, name: str) -> None:
    remaining = iter(order)
    if order and not all(_key(item, key, name) in remaining for item in items if not _is_directive(item)):
        raise BadRequest(f"the items of {name} in the patch do not follow its {_ORDER}{name}")


def _places(items: list[Any], key: str) -> dict[Hashable, int]:
    """Where each key first occurs."""
    return {_stored_key(item, key): index for index, item in reversed(list(enumerate(items)))}


def _stored_key(item: Any, key: str) -> Hashable:
    """None for an item that lacks its key."""
    value = (item.get(key) if isinstance(item, dict) else None) if key else item
    return value if isinstance(value, str | int | float) else None


def _key(item: Any, key: str, name: str) -> Hashable:
    if (value := _stored_key(item, key)) is None:
        lack = f"does not contain declared merge key: {key}" if key else f"must be a scalar, got {describe(item)}"
        raise BadRequest(f"an item of {name} in the patch {lack}")
    return value


def _listed(patch: dict[str, Any], directive: str) -> list[Any]:
    if not isinstance(listed := patch[directive], list):
        raise BadRequest(f"{directive} in the patch must be a list, got {describe(listed)}")
    return listed


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_directive(item: Any) -> bool:
    return isinstance(item, dict) and _PATCH in item


def _unknown_directive(value: Any, layout: Layout) -> BadRequest:
    return BadRequest(f"{_PATCH} in {layout.name or 'the patch'} must be replace or delete, got {describe(value)}")

"""Objects of other Kubernetes clients, recognised by their shape so that none of those packages is imported."""

import re
from collections.abc import Mapping
from typing import Any

from dra_core.model.kinds import KINDS

_MODEL_NAME = re.compile(r"[A-Za-z]*?(V\d+(?:(?:alpha|beta)\d+)?)([A-Z]\w*)")


def as_mapping(source: object) -> Mapping[str, Any] | None:
    """The manifest that `source` holds, or None if it is nothing that we know."""
    if isinstance(source, Mapping):
        return source
    if isinstance(getattr(type(source), "attribute_map", None), Mapping):
        return _implied_type(source) | _walk(source)  # type: ignore[no-any-return]
    to_dict = getattr(source, "to_dict", None)
    data = to_dict() if callable(to_dict) else None
    return data if isinstance(data, Mapping) else None


def _walk(value: Any) -> Any:
    """A model of the official client. Its own `to_dict` would give snake_case."""
    if isinstance(value, list):
        return [_walk(item) for item in value]
    if isinstance(value, dict):
        return {key: _walk(item) for key, item in value.items()}
    names = getattr(type(value), "attribute_map", None)
    if names is None:
        return value
    return {key: _walk(item) for name, key in names.items() if (item := getattr(value, name)) is not None}


def _implied_type(model: object) -> dict[str, str]:
    """The items of a list have no `kind` or `apiVersion`, but a class name such as `ResourceV1ResourceClaim` does."""
    match = _MODEL_NAME.fullmatch(type(model).__name__)
    if not match or match[2] not in KINDS:
        return {}
    return {"apiVersion": KINDS[match[2]].api_version(match[1].lower()), "kind": match[2]}

"""JSON merge patches (RFC 7386), over plain data."""

from collections.abc import Mapping
from typing import Any

from dra_core.errors import BadRequest, ManifestError
from dra_core.model.codec import from_manifest, to_manifest
from dra_core.model.frozen import FieldError, check_extent, format_path, freeze
from dra_core.model.meta import Object, describe_key
from dra_core.model.struct import identical


def merge(target: Any, patch: Any) -> Any:
    """`target` with `patch` merged in. Neither is changed. Raises ManifestError for a patch without end."""
    try:
        return _merge(target, patch, 0, [0])
    except FieldError as error:
        raise _unreadable(error) from None


def patched(obj: Object, patch: Mapping[str, Any]) -> Object:
    """The object with a patch merged in. Raises BadRequest if that makes it another object."""
    new = from_manifest(merge(to_manifest(obj), patch))
    if new.key != obj.key:
        raise BadRequest(f"a patch cannot turn {describe_key(obj.key)} into {describe_key(new.key)}")
    return new


def as_json(patch: Mapping[str, Any]) -> Any:
    """The patch with the keys and dates of YAML as text. Raises ManifestError for what JSON cannot hold."""
    try:
        return freeze(patch)
    except FieldError as error:
        raise _unreadable(error) from None


def _unreadable(error: FieldError) -> ManifestError:
    return ManifestError(
        ": ".join(filter(None, ("the patch cannot be read", format_path(error.path[:20]), error.cause)))
    )


def _merge(target: Any, patch: Any, depth: int, seen: list[int]) -> Any:
    if not isinstance(patch, Mapping):
        return patch
    check_extent(patch, depth, seen)
    merged = dict(target) if isinstance(target, Mapping) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _merge(merged.get(key), value, depth + 1, seen)
    return merged


def merge_diff(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """The patch that turns `before` into `after`."""
    patch: dict[str, Any] = {key: None for key in before if key not in after}
    for key, value in after.items():
        old = before.get(key)
        if not identical(value, old):
            patch[key] = merge_diff(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return patch

"""Patches as callers give them, and JSON merge patches (RFC 7386) over plain data."""

from collections.abc import Mapping
from typing import Any

from dra_core.errors import BadRequest, ManifestError
from dra_core.model.clients import as_mapping
from dra_core.model.codec import from_manifest, to_manifest
from dra_core.model.frozen import FieldError, check_extent, describe, format_path, freeze
from dra_core.model.meta import Key, Object, describe_key
from dra_core.model.struct import identical

PATCH_TYPES = ("merge", "json", "strategic", "apply")


def merge(target: Any, patch: Any) -> Any:
    """`target` with `patch` merged in. Neither is changed. Raises ManifestError for a patch without end."""
    try:
        return _merge(target, patch, 0, [0])
    except FieldError as error:
        raise _unreadable(error) from None


def patched(obj: Object, patch: Mapping[str, Any]) -> Object:
    """The object with a patch merged in. Raises BadRequest if that makes it another object."""
    return same_object(obj.key, merge(to_manifest(obj), patch))


def same_object(key: Key, manifest: Any) -> Object:
    """Reads the result of a patch, which must still have this key."""
    new = from_manifest(manifest)
    if new.key != key:
        raise BadRequest(f"a patch cannot turn {describe_key(key)} into {describe_key(new.key)}")
    return new


def patch_body(patch: Any, patch_type: str) -> tuple[Any, str]:
    """A patch as JSON data, and its type. It may be an object, ours or a client's. A list is a JSON patch."""
    if patch_type not in PATCH_TYPES:
        raise BadRequest(f"patch_type must be one of {', '.join(PATCH_TYPES)}, got {describe(patch_type)}")
    if isinstance(patch, list | tuple) and patch_type in ("merge", "json"):
        return patch, "json"
    body = to_manifest(patch) if isinstance(patch, Object) else patch if type(patch) is dict else as_mapping(patch)
    if body is None or patch_type == "json":
        form = "a list of operations" if patch_type == "json" else "a mapping or a client's model"
        raise ManifestError(f"a patch of the type {patch_type} is {form}, got {describe(patch)}")
    return body, patch_type


def as_json(patch: Any) -> Any:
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

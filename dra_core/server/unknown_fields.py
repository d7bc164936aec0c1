"""`fieldValidation`: a field that its schema lacks is dropped, with a warning or without, or is refused."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from dra_core.errors import BadRequest, Cause, Invalid
from dra_core.model.frozen import JsonMap, format_path
from dra_core.server.call import Call
from dra_core.server.schemas import OPEN, schema_of
from dra_core.server.status import Json

_MAX_NAMED = 20
_OF_ANY_OBJECT = ("apiVersion", "kind", "metadata")

Path = tuple[str | int, ...]


def check_fields(call: Call, body: Json) -> None:
    """Takes the unknown fields out of a manifest or a patch."""
    mode, kind = call.choice("fieldValidation", ("Ignore", "Strict", "Warn")), call.resource.info.kind
    directives = ("$",) if call.media_type.endswith("strategic-merge-patch+json") else ()
    paths = list(_drop_unknown(body, schema_of(call.resource), (), directives))
    faults = [f'unknown field "{format_path(path)[:200]}"' for path in islice(paths, _MAX_NAMED)]
    if not faults or (mode == "Ignore" and not call.media_type.endswith("apply-patch+yaml")):
        return
    message = f"strict decoding error: {', '.join(faults)}"
    if call.method == "PATCH" and (mode == "Strict" or call.media_type.endswith("apply-patch+yaml")):
        raise Invalid.of(kind, call.name, [Cause("patch", message)])
    if mode == "Strict":
        raise BadRequest(f'{kind} in version "{call.resource.api_version}" cannot be handled as a {kind}: {message}')
    call.warnings.extend(faults)


def _drop_unknown(value: Any, schema: Any, path: Path, directives: tuple[str, ...]) -> Iterator[Path]:
    if not isinstance(schema, dict):
        return
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _drop_unknown(item, schema.get("items"), (*path, index), directives)
    elif isinstance(value, dict):
        known = schema.get("properties") or {}
        for key in [*value]:
            if key in known or schema.get("additionalProperties"):
                inner = known.get(key, schema.get("additionalProperties"))
                yield from _drop_unknown(value[key], inner, (*path, key), directives)
            elif not (value[key] is None or key.startswith(directives) or _allows(schema, key)):  # Null removes it.
                del value[key]
                yield (*path, key)


def _allows(schema: JsonMap, key: str) -> bool:
    """A mapping in the place of another type is refused later."""
    embedded = schema.get("x-kubernetes-embedded-resource") and key in _OF_ANY_OBJECT
    return bool(schema.get(OPEN) or schema.get("type") != "object" or embedded)

"""JSON patches (RFC 6902), by the `jsonpatch` library, with the server's limits and leniencies."""

import json
from typing import Any

from dra_core.errors import BadRequest, Invalid, MissingExtra
from dra_core.model.frozen import describe
from dra_core.model.struct import identical

MAX_OPERATIONS = 10_000
MAX_COPIED_BYTES = 3 * 2**20


def json_patch(document: Any, operations: Any) -> Any:
    """The patched document. It may be changed in place.

    Raises:
        BadRequest: The patch is not a list of operations.
        Invalid: An operation cannot be carried out, or a `test` fails.
    """
    try:
        import jsonpatch
    except ImportError:
        raise MissingExtra.of("api", "A JSON patch") from None
    if not isinstance(operations, list) or not all(isinstance(step, dict) for step in operations):
        raise BadRequest(f"a JSON patch is a list of mappings, each with op and path; got {describe(operations)}")
    if len(operations) > MAX_OPERATIONS:
        raise BadRequest(f"a JSON patch may have {MAX_OPERATIONS:,} operations, got {len(operations):,}")
    copied = 0
    for index, step in enumerate(operations):
        try:
            if step.get("op") == "test":  # The library takes true for 1.
                if not identical(found := _value_at(document, step.get("path")), step.get("value")):
                    raise ValueError(f"the test found {describe(found)}")
                continue
            carried_out = step
            if step.get("op") == "copy":
                text = json.dumps(_value_at(document, step.get("from")))
                if (copied := copied + len(text)) > MAX_COPIED_BYTES:
                    raise ValueError(f"the patch copies more than {MAX_COPIED_BYTES:,} bytes")
                carried_out = step | {"op": "add", "value": json.loads(text)}
            elif step.get("op") == "replace" and isinstance(
                jsonpatch.JsonPointer(step.get("path")).to_last(document)[0], dict
            ):
                carried_out = step | {"op": "add"}  # The server does not ask that the member exists.
            document = jsonpatch.apply_patch(document, [carried_out], in_place=True)
        except (
            jsonpatch.JsonPatchException,
            jsonpatch.JsonPointerException,
            *(LookupError, RecursionError, TypeError, ValueError),
        ) as error:
            # The library's message for a missing member quotes the whole document.
            cause = str(error).partition(" in {")[0][:200]
            where = f"{str(step.get('op'))[:20]} {str(step.get('path'))[:200]!r}"
            raise Invalid(f"operation {index} of the JSON patch, {where}, failed: {cause}") from None
    return document


def _value_at(document: Any, path: Any) -> Any:
    """To the server, a member that an object lacks is null."""
    from jsonpointer import JsonPointer

    parent, last = JsonPointer(path).to_last(document)
    if last is not None and not isinstance(parent, dict | list):
        raise ValueError(f"{describe(parent)} has no members")
    return parent if last is None else parent.get(last) if isinstance(parent, dict) else parent[last]

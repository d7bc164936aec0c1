"""JSON patches (RFC 6902), by the `jsonpatch` library, with the server's limits and leniencies."""

import json
from typing import Any

from dra_core.core.admission.custom.values import identity
from dra_core.errors import BadRequest, Invalid, MissingExtra
from dra_core.model.frozen import describe, freeze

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
            parent, last = jsonpatch.JsonPointer(step.get("path")).to_last(document)
            is_absent = isinstance(parent, dict) and last is not None and last not in parent
            if step.get("op") == "test":  # The library takes true for 1, and the server takes absent for null.
                found = None if is_absent else jsonpatch.JsonPointer(step["path"]).resolve(document)
                if identity(freeze(found)) != identity(freeze(step.get("value"))):
                    raise ValueError(f"the test found {describe(found)}")
                continue
            if step.get("op") == "copy":
                copied += len(json.dumps(jsonpatch.JsonPointer(step.get("from")).resolve(document)))
                if copied > MAX_COPIED_BYTES:
                    raise ValueError(f"the patch copies more than {MAX_COPIED_BYTES:,} bytes")
            is_add = is_absent and step.get("op") == "replace"  # The server allows this.
            document = jsonpatch.apply_patch(document, [step | {"op": "add"} if is_add else step], in_place=True)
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

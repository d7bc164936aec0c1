"""The `Status` bodies that only HTTP has."""

from http import HTTPStatus
from typing import Any

from dra_core.errors import ApiError, Cause, Invalid, NotServed

Json = dict[str, Any]


def refusal(code: int, message: str) -> ApiError:
    """An error with no class of its own. Its reason is the name of the code, such as `NotAcceptable`."""
    reason = "RequestEntityTooLarge" if code == 413 else HTTPStatus(code).phrase.replace(" ", "")
    return ApiError.from_status({"code": code, "reason": reason, "message": message})


def not_served() -> ApiError:
    return NotServed("the server could not find the requested resource")


def not_allowed() -> ApiError:
    return refusal(405, "the server does not allow this method on the requested resource")


def bad_option(options: str, cause: Cause) -> ApiError:
    """A query parameter that is well-formed but not allowed. `options` is `List`, `Patch` and so on."""
    return Invalid.of(f"{options}Options", "", [cause])


def too_new(asked: int, current: int) -> ApiError:
    """client-go knows this by its cause, and then lists with no version."""
    cause = {"reason": "ResourceVersionTooLarge", "message": "Too large resource version"}
    message = f"Timeout: Too large resource version: {asked}, current: {current}"
    return ApiError.from_status({"code": 504, "reason": "Timeout", "message": message, "details": {"causes": [cause]}})


def success(**fields: Any) -> Json:
    return {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", **fields}

"""Sending a plan's writes: to an `Api`, or as HTTP requests from async code."""

import json
from collections.abc import Awaitable, Callable, Generator, Iterator
from contextlib import suppress
from typing import Any

from dra_core.core.admission.deletion import lingers
from dra_core.core.plan import Action, Condition, Create, Delete, Gone, Patch, Plan, Request
from dra_core.deadline import time_for_request
from dra_core.errors import Conflict, NotFound, NotServed, Unavailable, refusal_in
from dra_core.model.codec import from_manifest
from dra_core.model.meta import Key, Object
from dra_core.protocols import Api

Send = Callable[[Request], Awaitable[tuple[int, bytes | str]]]


def apply(plan: Plan, api: Api) -> tuple[Object | None, ...]:
    """Carries out a plan's actions in order, and returns the reply to each.

    It stops at the first failure. What was written stays, and is safe: reconcile the object again.

    Raises:
        Conflict: An object has changed since the plan was made, or one that the plan takes for gone exists.
        ApiError: Any other refusal, `AlreadyExists` included.
    """
    return tuple(replies(plan, api))


async def apply_async(plan: Plan, send: Send) -> tuple[Object | None, ...]:
    """`apply` through any async HTTP client, with the same checks, result and errors.

    Args:
        plan: The plan. Its gates must be the server's, because they choose the API versions in the paths.
        send: Sends one `Request` to the API server, and returns the HTTP status and the undecoded body,
            whatever the status. What it raises is passed on.
    """
    script, results = _script(plan), []
    answer: Any = None
    while step := script.send(answer):
        if isinstance(step, tuple):
            answer = await _send_over_http(*step, send)
            results.append(answer)
        else:
            answer = await _holds_over_http(step, send)
    return tuple(results)


def replies(plan: Plan, api: Api) -> Iterator[Object | None]:
    """`apply`, one action at a time."""
    script = _script(plan)
    answer: Any = None
    while step := script.send(answer):
        if isinstance(step, tuple):
            answer = _send(*step, api)
            yield answer
        else:
            answer = _holds(step, api)


class StaleView(Conflict):
    """A live check contradicted the view, so the action was never sent."""

    @classmethod
    def about(cls, action: Action, condition: Condition) -> "StaleView":
        return cls(f"cannot {action.reason}: it is not true that {condition}")


def _script(plan: Plan) -> Generator[Condition | tuple[Action, str | None] | None, Any, None]:
    """The steps of a plan, without I/O, and then None.

    Answer a condition with whether it holds, and an action and its resourceVersion with the reply.
    """
    versions: dict[Key, str] = {}
    for action in plan.actions:
        for condition in action.conditions:
            if not (yield condition):
                raise StaleView.about(action, condition)
        key = action.object.key
        reply = yield action, versions.get(key)
        if reply is not None:
            versions[key] = reply.metadata.resource_version
    yield None


def _holds(condition: Condition, api: Api) -> bool:
    if not isinstance(condition, Gone):
        return condition.holds(api.list("Pod", condition.namespace))
    kind, namespace, name = condition.key
    try:
        return condition.holds(api.get(kind, name, namespace))
    except NotServed:
        raise
    except NotFound:
        return True


def _send(action: Action, version: str | None, api: Api) -> Object | None:
    time_for_request()
    if isinstance(action, Create):
        return api.create(action.object)
    kind, namespace, name = action.object.key
    if isinstance(action, Patch):
        return api.patch(kind, name, action.request(version).body, namespace, action.subresource)
    given = action.preconditions(version)
    return api.delete(kind, name, namespace, uid=given.get("uid"), resource_version=given.get("resourceVersion"))


async def _holds_over_http(condition: Condition, send: Send) -> bool:
    try:
        return condition.holds(await _exchange(condition.request(), send))
    except NotFound as error:
        # A proxy, or a server that lacks this API version, answers 404 too. Only one that names the object counts.
        if isinstance(condition, Gone) and error.name == condition.key[2]:
            return True
        raise


async def _send_over_http(action: Action, version: str | None, send: Send) -> Object | None:
    data = await _exchange(action.request(version), send)
    return None if isinstance(action, Delete) and not lingers(data) else from_manifest(data)


async def _exchange(request: Request, send: Send) -> dict[str, Any]:
    code, body = await send(request)
    if code >= 400:
        raise refusal_in(code, body, f"{request.method} {request.path}")
    with suppress(ValueError, RecursionError):
        data = json.loads(body)
        if code < 300 and isinstance(data, dict) and data.get("kind"):
            return data
    raise Unavailable(f"{request.method} {request.path} was answered with {code}: {body[:200]!r}")

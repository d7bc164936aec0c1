"""Sending a plan's writes."""

from collections.abc import Iterator

from dra_core.core.plan import Action, Condition, Create, Gone, Patch, Plan
from dra_core.errors import Conflict, NotFound
from dra_core.model.meta import Key, Object
from dra_core.protocols import Api


def apply(plan: Plan, api: Api) -> tuple[Object | None, ...]:
    """Carries out a plan's actions in order, and returns the reply to each.

    It stops at the first failure. What was written stays, and is safe: reconcile the object again.

    Raises:
        Conflict: An object has changed since the plan was made, or one that the plan takes for gone exists.
        ApiError: Any other refusal, `AlreadyExists` included.
    """
    return tuple(replies(plan, api))


def replies(plan: Plan, api: Api) -> Iterator[Object | None]:
    """`apply`, one action at a time."""
    versions: dict[Key, str] = {}
    for action in plan.actions:
        for condition in action.conditions:
            if not _holds(condition, api):
                raise StaleView(f"cannot {action.reason}: it is not true that {condition}")
        key = action.object.key
        reply = _send(action, versions.get(key), api)
        if reply is not None:
            versions[key] = reply.metadata.resource_version
        yield reply


class StaleView(Conflict):
    """A live check contradicted the view, so the action was never sent."""


def _holds(condition: Condition, api: Api) -> bool:
    if not isinstance(condition, Gone):
        return condition.holds(api.list("Pod", condition.namespace))
    kind, namespace, name = condition.key
    try:
        return condition.holds(api.get(kind, name, namespace))
    except NotFound:
        return True


def _send(action: Action, version: str | None, api: Api) -> Object | None:
    if isinstance(action, Create):
        return api.create(action.object)
    kind, namespace, name = action.object.key
    if isinstance(action, Patch):
        return api.patch(kind, name, action.request(version).body, namespace, action.subresource)
    given = action.preconditions(version)
    return api.delete(kind, name, namespace, uid=given.get("uid"), resource_version=given.get("resourceVersion"))

"""Who uses what, by namespace and quota."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dra_core.cli.simulation import Simulation
from dra_core.cli.terminal import Progress
from dra_core.core.quota.names import COUNT_NAMES, DEVICES_SUFFIX, IMPLICIT_PREFIX, is_counted
from dra_core.core.quota.recount import counted_kinds
from dra_core.core.quota.scopes import in_scope
from dra_core.core.quota.usage import quota_usage
from dra_core.model.meta import Object, describe_key
from dra_core.model.quantity import Quantity
from dra_core.model.quota import ResourceQuota
from dra_core.model.spelling import near_miss

User = tuple[str, str]
"""The kind and name of a workload, or of an object that belongs to none."""

_Totals = dict[str, dict[User, Quantity]]


class Line(NamedTuple):
    """One name. `used` is None if nothing counts it, `hard` if there is no quota. The largest user comes first."""

    name: str
    used: Quantity | None
    hard: Quantity | None
    users: list[tuple[User, Quantity]]


class Statement(NamedTuple):
    """One quota, or all that a namespace without any quota uses."""

    namespace: str
    quota: ResourceQuota | None
    lines: list[Line]


def statements(result: Simulation, progress: Progress) -> list[Statement]:
    members: dict[str, list[Object]] = defaultdict(list)
    for (_, namespace, _), obj in result.objects.items():
        if type(obj) in COUNT_NAMES:
            members[namespace].append(obj)
    progress.begin("Adding up:")
    found = []
    for namespace, objects in sorted(members.items()):
        quotas = [obj for obj in objects if isinstance(obj, ResourceQuota)]
        for quota in quotas:
            kinds = counted_kinds(quota, result.cluster.view, result.gates)
            charged = [obj for obj in objects if type(obj) in kinds and in_scope(obj, quota.spec, result.gates)]
            totals, status = _totals(charged, result, progress), quota.status
            lines = [
                Line(name, status.used.get(name), status.hard[name], _ranked(totals[name])) for name in status.hard
            ]
            found.append(Statement(namespace, quota, sorted(lines)))
        if not quotas:
            totals = _totals(objects, result, progress)
            lines = [Line(name, sum(by.values(), Quantity()), None, _ranked(by)) for name, by in totals.items()]
            found.append(Statement(namespace, None, sorted(line for line in lines if not _is_synonym(line, totals))))
    return found


def _is_synonym(line: Line, totals: _Totals) -> bool:
    """A quota can say `cpu` for `requests.cpu`. Showing both would only double the table."""
    return f"requests.{line.name}" in totals


def _totals(objects: list[Object], result: Simulation, progress: Progress) -> _Totals:
    totals: _Totals = defaultdict(dict)
    view = result.cluster.view
    for obj in objects:
        user = _user(obj, result)
        for name, amount in quota_usage(obj, view, result.gates, result.now).items():
            if amount:
                by_user = totals[name]
                by_user[user] = by_user[user] + amount if user in by_user else amount
        progress.step()
    return totals


def _ranked(by_user: dict[User, Quantity]) -> list[tuple[User, Quantity]]:
    return sorted(sorted(by_user.items()), key=lambda item: item[1], reverse=True)


def _user(obj: Object, result: Simulation) -> User:
    """The topmost controller that is known: a claim's pod's ReplicaSet's Deployment."""
    user, seen = (obj.kind, obj.metadata.name), set()
    current: Object | None = obj
    while current is not None and (owner := current.metadata.controller) and user not in seen:
        seen.add(user)
        user, current = (owner.kind, owner.name), result.objects.get((owner.kind, obj.key[1], owner.name))
    return user


def idle_limits(result: Simulation) -> Iterator[str]:
    """A warning for each name in a quota that the server accepts and never counts."""
    view = result.cluster.view
    for quota in result.objects.values():
        for name in quota.spec.hard if isinstance(quota, ResourceQuota) else ():
            if is_counted(name, view, result.gates) or name.startswith("count/") or ".storageclass.storage." in name:
                continue  # A real cluster counts objects and storage of more kinds than this library does.
            meant = _probably_meant(name, result.gates.minor)
            yield f"{describe_key(quota.key)}: {name} limits nothing" + (f"; did you mean {meant}?" if meant else "")


def _probably_meant(name: str, minor: int) -> str | None:
    resource = name.removeprefix("limits.").removeprefix("requests.")
    if resource.startswith(IMPLICIT_PREFIX):
        return f"requests.{resource}" if minor >= 35 else resource.removeprefix(IMPLICIT_PREFIX) + DEVICES_SUFFIX
    device_class, found, rest = resource.partition(".deviceclass")
    if found and (near_miss(found + rest, [DEVICES_SUFFIX]) or rest.endswith("/devices")):
        return device_class + DEVICES_SUFFIX
    return f"requests.{resource}" if "kubernetes.io/" not in resource and f"requests.{resource}" != name else None

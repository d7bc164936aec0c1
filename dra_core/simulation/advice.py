"""What the chosen release makes of the input, beyond the plan: versions that it lacks, and gates to turn on."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dra_core.core.claims.reserve import consumer_limit
from dra_core.core.gates.features import FeatureGates, gates_of
from dra_core.core.gates.history import NEWEST
from dra_core.core.view import View, find
from dra_core.core.workloads.spec import pod_maker
from dra_core.errors import DraWarning
from dra_core.model.claim import ResourceClaim
from dra_core.model.meta import Object, describe, describe_key
from dra_core.model.pod import Pod
from dra_core.model.registry import BUILT_IN

_LAST_WITH_SOURCE = 30


def warn(message: str) -> None:
    warnings.warn(message, DraWarning, stacklevel=2)


def counted(number: int, noun: str) -> str:
    """`1 pod`, or `1,000 pods`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def version_warnings(objects: Iterable[Object], gates: FeatureGates) -> Iterator[str]:
    """One warning for each API version, and each form of a pod's entries, that the release does not take."""
    minor, release = gates.minor, f"Kubernetes {gates.version}"
    unserved: dict[tuple[str, str], set[str]] = defaultdict(set)
    other_form = None
    for obj in objects:
        info = BUILT_IN.get(obj.key[0])
        if info and info.bare and obj.api_version not in (served := info.served(minor)):
            first = min(version.first for version in info.versions)
            absent = f"it arrives in 1.{first}" if minor < first else "it has no such kind any more"
            unserved[obj.api_version, f"use {served[0]}" if served else absent].add(info.kind)
        maker = pod_maker(obj)
        entries = (
            maker.template.spec.resource_claims if maker else obj.spec.resource_claims if isinstance(obj, Pod) else ()
        )
        for entry in entries:
            named = entry.resource_claim_name or entry.resource_claim_template_name
            if named and entry.nested != (minor <= _LAST_WITH_SOURCE):
                other_form = other_form or obj
    for (api_version, remedy), kinds in sorted(unserved.items()):
        yield f"{release} does not serve {' or '.join(sorted(kinds))} in {api_version}; {remedy}"
    if other_form:
        remedy = "put the name under `source`" if minor <= _LAST_WITH_SOURCE else "move the name out of `source`"
        yield f"{release} does not take resourceClaims as {describe(other_form)} has them; {remedy}"


def missing_classes(objects: Iterable[Object]) -> Iterator[str]:
    """For the objects of a whole cluster, the DeviceClasses that a claim waits for in vain."""
    wanted: dict[str, Object] = {}
    known = set()
    for obj in objects:
        if obj.key[0] == "DeviceClass":
            known.add(obj.metadata.name)
        elif isinstance(obj, ResourceClaim) and obj.status.allocation is None:
            wanted |= {each.exactly.device_class_name: obj for each in obj.spec.devices.requests if each.exactly}
    for name in sorted(wanted.keys() - known):
        yield f"found no DeviceClass {name}, without which {describe(wanted[name])} cannot be allocated"


def crowded_claims(pods: Iterable[Pod], view: View, gates: FeatureGates) -> Iterator[str]:
    """Notes on claims that more pending pods name than can hold them at once. A group's members hold as one."""
    wanted = Counter(
        ("ResourceClaim", pod.key[1], name)
        for pod in pods
        if not pod.active_group
        for name in {entry.resource_claim_name for entry in pod.spec.resource_claims}
        if name
    )
    for key, count in sorted(wanted.items()):
        claim, limit = find(view, ResourceClaim, key[2], key[1]), consumer_limit(gates)
        if claim and 0 < (room := limit - len(claim.status.reserved_for)) < count:
            yield f"{count:,} pods want {describe_key(key)}, which has room for {room}: see --schedule"


def gate_notes(names: Iterable[str], gates: FeatureGates) -> Iterator[str]:
    """How to turn these gates on, with those that they depend on."""
    here = {gate.name: gate for gate in gates.describe()}
    wanted, flags = sorted(set(names)), {}
    for name in wanted:
        if name in here:
            if not here[name].enabled:
                flags[name] = f"{name}=true"
                wanted += here[name].requires
        elif first := next((minor for minor in range(gates.minor, NEWEST + 1) if name in gates_of(minor)), None):
            yield f"Kubernetes {gates.version} has no gate {name}; it arrives in 1.{first}"
    if flags:
        yield f"Gates that are off are a cause. To turn them on: --feature-gates {','.join(sorted(flags.values()))}"


def passed_over(objects: Sequence[Object]) -> Iterator[str]:
    """Notes on objects of kinds for which there are no rules."""
    for obj in objects:
        if _has_pod_template(obj.extra):
            yield f"{obj.kind} {obj.metadata.name} has a pod template, but only built-in workloads are expanded to pods"
    if objects:
        yield f"Passed over: {kinds_of(objects)}"


def kinds_of(objects: Iterable[Object]) -> str:
    """`2 Service, 1 Secret`."""
    return ", ".join(f"{count:,} {kind}" for kind, count in Counter(obj.kind for obj in objects).items())


def _has_pod_template(value: Any) -> bool:
    """Whether the carried fields of a custom resource hold something like a pod spec."""
    if isinstance(value, dict):
        return isinstance(value.get("containers"), tuple) or any(map(_has_pod_template, value.values()))
    return isinstance(value, tuple) and any(map(_has_pod_template, value))

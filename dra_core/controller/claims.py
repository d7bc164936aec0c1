"""The ResourceClaim controller as reconcilers: `reconcile`, and the few changes that can give it work."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from dra_core.controller.reconciler import Reconciler
from dra_core.core.claims.names import ENTRY_ANNOTATION
from dra_core.core.claims.reconcile import reconcile
from dra_core.core.claims.reserve import consumer_kind
from dra_core.core.claims.resolve import is_done, is_group, is_pod
from dra_core.core.gates.features import FeatureGates
from dra_core.core.plan import Plan
from dra_core.index.index import Index
from dra_core.model.claim import Consumer
from dra_core.model.meta import Key, Object, ObjectMeta


@lru_cache(maxsize=32)
def claim_reconcilers(gates: FeatureGates, *, groups: bool = True) -> tuple[Reconciler, ...]:
    """One for each kind. Without `groups`, PodGroups are not watched."""

    def decide(obj: Object, view: Index) -> Plan:
        return reconcile(obj, view, gates)

    claims, pods = (
        Reconciler("ResourceClaim", decide, watches={"ResourceClaimTemplate": None, "ResourceClaim": _after_claim}),
        Reconciler("Pod", decide, watches={"Pod": _after_pod}),
    )
    return (
        (claims, Reconciler("PodGroup", decide, watches={"PodGroup": _after_group}), pods) if groups else (claims, pods)
    )


def _after_pod(change: Any, index: Index) -> Iterator[Key]:
    key, old, new = change
    if new is None or (is_done(new) and not (old and is_done(old))):
        uid = (new or old).metadata.uid
        yield from index.claims_held_by(uid)
        yield from index.dependents(uid)
    if new is not None and new.spec.resource_claims and not new.ending:
        yield key
    if old is not None and (group := old.active_group) and not (new and new.active_group):
        yield "PodGroup", key[1], group


def _after_group(change: Any, index: Index) -> Iterator[Key]:
    key, old, new = change
    if new is None:
        yield from index.claims_held_by(old.metadata.uid)
    if old is None or new is None:
        yield from _holder(index, *key)
    yield key


def _after_claim(change: Any, index: Index) -> Iterator[Key]:
    key, old, new = change
    yield key
    if old is None or new is None or _standing(old.metadata) != _standing(new.metadata):
        for claim in (old, new):
            if claim and (owner := claim.metadata.controller) and (is_pod(owner) or is_group(owner)):
                yield from _holder(index, owner.kind, key[1], owner.name)
    before, after = old.status.reserved_for if old else (), new.status.reserved_for if new else ()
    if before is not after and (before or after):
        for consumer in _in_only_one(before, after):
            if kind := consumer_kind(consumer):
                yield from _holder(index, kind, key[1], consumer.name)


def _in_only_one(before: tuple[Consumer, ...], after: tuple[Consumer, ...]) -> list[Consumer]:
    """One that lost its place may want it back. One that waited for its place can go on to its other entries."""
    held, holds = ({(c.uid, c.name, c.resource, c.api_group): c for c in side} for side in (before, after))
    return [consumer for identity, consumer in (held | holds).items() if (identity in held) != (identity in holds)]


def _holder(index: Index, kind: str, namespace: str, name: str) -> Iterator[Key]:
    yield kind, namespace, name
    if kind == "PodGroup":
        yield from (pod.key for pod in index.members(name, namespace))


def _standing(meta: ObjectMeta) -> tuple[object, ...]:
    """What decides whose claim this is."""
    return meta.owner_references, meta.annotations.get(ENTRY_ANNOTATION)

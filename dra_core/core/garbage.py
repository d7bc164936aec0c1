"""The garbage collector, with background propagation."""

from collections.abc import Container

from dra_core.core.plan import NOTHING, Delete, Patch, Plan
from dra_core.core.view import View
from dra_core.model.kinds import KINDS, qualified_kind, scope
from dra_core.model.meta import Object, OwnerReference, with_metadata

ALWAYS_COMPLETE = frozenset({"Pod", "PodGroup", "ResourceClaim", "ResourceClaimTemplate"})
"""The kinds whose absence means that they are gone. A dump rarely holds its pods' ReplicaSets, or its Nodes."""


def collect(obj: Object, view: View, deleted: Container[str]) -> Plan:
    """Deletes an object whose owners are all gone, or forgets those that are.

    `deleted` holds the UIDs of owners of other kinds that are known to be gone.
    """
    owners = obj.metadata.owner_references
    if not owners or obj.metadata.deletion_timestamp:
        return NOTHING
    namespace = obj.key[1]
    left = [owner for owner in owners if not _is_gone(owner, namespace, view, deleted)]
    if len(left) == len(owners):
        return NOTHING
    if not left:
        return Plan((Delete(obj, "delete the object, whose owners are gone"),))
    after = with_metadata(obj, owner_references=tuple(left))
    return Plan((Patch(after, "forget the owners that are gone", before=obj),))


def _is_gone(owner: OwnerReference, namespace: str, view: View, deleted: Container[str]) -> bool:
    kind = qualified_kind(owner.api_version, owner.kind)
    if kind not in ALWAYS_COMPLETE and owner.uid not in deleted:
        return False
    if not namespace and kind in KINDS and KINDS[kind].namespaced:
        return False  # A cluster-scoped object cannot say in which namespace its owner is.
    found = view.get(kind, owner.name, scope(kind, namespace))
    return found is None or found.metadata.uid != owner.uid

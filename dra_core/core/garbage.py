"""The garbage collector, with background propagation."""

from dra_core.core.plan import NOTHING, Delete, Patch, Plan
from dra_core.core.view import View
from dra_core.model.meta import Object, ObjectMeta, OwnerReference, Unstructured, with_metadata
from dra_core.model.registry import BUILT_IN, qualified_kind

DELETED_OWNER = "DeletedOwner.dra-core"
"""The kind of the record that an owner was deleted. Its name is the owner's UID. Only the store shows it."""


def deleted_owner(uid: str, version: str) -> Object:
    return Unstructured("dra-core/v1", "DeletedOwner", ObjectMeta(name=uid, resource_version=version))


def collect(obj: Object, view: View) -> Plan:
    """Deletes an object whose owners are all gone, or forgets those that are."""
    owners = obj.metadata.owner_references
    if not owners or obj.metadata.deletion_timestamp:
        return NOTHING
    namespace = obj.key[1]
    left = [owner for owner in owners if not _is_gone(owner, namespace, view)]
    if len(left) == len(owners):
        return NOTHING
    if not left:
        return Plan((Delete(obj, "delete the object, whose owners are gone"),))
    after = with_metadata(obj, owner_references=tuple(left))
    return Plan((Patch(after, "forget the owners that are gone", before=obj),))


def _is_gone(owner: OwnerReference, namespace: str, view: View) -> bool:
    kind = qualified_kind(owner.api_version, owner.kind)
    if not BUILT_IN[kind].complete and view.get(DELETED_OWNER, owner.uid, "") is None:
        return False
    if not namespace and kind in BUILT_IN and BUILT_IN[kind].namespaced:
        return False  # A cluster-scoped object cannot say in which namespace its owner is.
    found = view.get(kind, owner.name, namespace) or view.get(kind, owner.name, "")
    return found is None or found.metadata.uid != owner.uid

"""The controllers that empty a deleted namespace, and remove the objects of a deleted CustomResourceDefinition."""

from collections.abc import Iterable, Sequence

from dra_core.controller.reconciler import ANY_KIND, Change, Reconciler
from dra_core.core.admission.carried import NAMESPACE_FINALIZER, spec_finalizers, with_fields
from dra_core.core.admission.deletion import DEFINITION_FINALIZER
from dra_core.core.plan import NOTHING, Blocked, Delete, Patch, Plan, without_finalizer
from dra_core.index.index import Index
from dra_core.model.kinds import CRD
from dra_core.model.meta import Key, Object, describe


def contents(obj: Object, index: Index) -> list[Object]:
    """What has to go before a namespace or a definition does. A namespace's pods go before all else in it."""
    registry = index.registry
    if obj.key[0] == CRD:
        return [each for row in registry if row.definition is obj for each in index.in_order(row.name)]
    name = obj.metadata.name
    kinds = ["Pod"] if index.has("Pod", name) else registry.names()
    return [each for kind in kinds if index.has(kind, name) for each in index.in_order(kind, name)]


def _emptying(objects: Sequence[Object]) -> Plan:
    deletes = [Delete(each, "delete what is left") for each in objects if not each.metadata.deletion_timestamp]
    message = f"waits for the deletion of {describe(objects[0])}" + (
        f" and {len(objects) - 1} more" * (len(objects) > 1)
    )
    return Plan(deletes, () if deletes else (Blocked("ContentRemaining", message),))


def _clean_namespace(namespace: Object, index: Index) -> Plan:
    finalizers = spec_finalizers(namespace) if namespace.metadata.deletion_timestamp else ()
    if NAMESPACE_FINALIZER not in finalizers:
        return NOTHING
    if left := contents(namespace, index):
        return _emptying(left)
    after = with_fields(namespace, "spec", finalizers=tuple(each for each in finalizers if each != NAMESPACE_FINALIZER))
    return Plan((Patch(after, "let the empty namespace go", before=namespace, subresource="finalize"),))


def _clean_definition(crd: Object, index: Index) -> Plan:
    if not crd.metadata.deletion_timestamp or DEFINITION_FINALIZER not in crd.metadata.finalizers:
        return NOTHING
    if left := contents(crd, index):
        return _emptying(left)
    return Plan((without_finalizer(crd, DEFINITION_FINALIZER, "let the unused definition go"),))


def _after_last_deletion(change: Change, index: Index) -> Iterable[Key]:
    """Only the last object of a kind in a namespace wakes anything, so emptying takes linear time."""
    (kind, namespace, _), _, new = change
    if new is not None or index.has(kind, namespace):
        return ()
    crd = index.registry[kind].definition
    holders = (index.at(("Namespace", "", namespace)), crd)
    return [each.key for each in holders if each is not None and each.metadata.deletion_timestamp]


CLEANERS = (
    Reconciler("Namespace", _clean_namespace, watches={ANY_KIND: _after_last_deletion}),
    Reconciler(CRD, _clean_definition),
)

"""Objects by key, by owner, by consumer and by group."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, cast

from dra_core.core.gates.features import FeatureGates
from dra_core.core.workloads.census import Census
from dra_core.index.censuses import Censuses
from dra_core.index.devices import Devices
from dra_core.index.maps import Groups, Links, Table
from dra_core.model.kinds import CRD, named_in
from dra_core.model.meta import Key, Object
from dra_core.model.pod import Pod
from dra_core.model.registry import BUILT_IN, Registry

if TYPE_CHECKING:
    from dra_core.core.allocation.inventory import Inventory


class Index:
    """A `View` that its `Writer` keeps up to date. It is not safe for threads, but each fork may have its own."""

    def __init__(self) -> None:
        self._registry = BUILT_IN
        self._tables: Groups[tuple[str, str], str, Object] = Groups()
        self._namespaces: Groups[str, str, bool] = Groups()
        self._owned: Links[str, Key] = Links()
        self._links: Links[Hashable, Key] = Links()  # By the labels of `_LABELS`.
        self._devices = Devices()
        self._censuses = Censuses()

    @property
    def registry(self) -> Registry:
        """The built-in kinds, those of the CustomResourceDefinitions here, and any other that is stored."""
        return self._registry

    def get(self, kind: str, name: str, namespace: str) -> Object | None:
        found = self._tables.get((kind, namespace), name)
        if found is None and self._namespaces[kind] is None and kind not in self._registry:
            return self._tables.get((self._registry.find(kind).name, namespace), name)
        return found

    def at(self, key: Key) -> Object | None:
        return self._tables.get(key[:2], key[2])

    def list(self, kind: str, namespace: str) -> Collection[Object]:
        table = self._tables[kind if kind in self._registry else self._registry.find(kind).name, namespace]
        return () if table is None else table.values()

    def has(self, kind: str, namespace: str) -> bool:
        return self._tables[kind, namespace] is not None

    def owned_by(self, uid: str) -> Iterable[Object]:
        return cast("Iterable[Object]", map(self.at, self._owned[uid]))

    def members(self, group: str, namespace: str) -> Iterable[Pod]:
        return cast("Iterable[Pod]", map(self.at, self._links["group", namespace, group]))

    def census(self, uid: str) -> Census:
        return self._censuses.of(uid, self.owned_by)

    def dependents(self, uid: str) -> Iterator[Key]:
        return self._owned[uid]

    def is_owner(self, uid: str) -> bool:
        return uid in self._owned

    def claims_held_by(self, uid: str) -> Iterator[Key]:
        return self._links[uid]

    def is_consumer(self, uid: str) -> bool:
        return uid in self._links

    def is_limited(self, namespace: str, resource: str) -> bool:
        """Whether the status of some quota has a limit of that name."""
        return ("limit", namespace, resource) in self._links

    def everywhere(self, kind: str) -> Iterable[Object]:
        """The objects of a kind, in all namespaces."""
        return self.in_order(self._registry.find(kind).name)

    def device_inventory(self, gates: FeatureGates) -> "Inventory":
        """The allocator's running totals."""
        return self._devices.inventory(self, gates)

    def in_order(self, kind: str, namespace: str | None = None) -> Iterator[Object]:
        """The objects of one namespace or of all, by namespace and name."""
        for scope in sorted(self._namespaces[kind] or ()) if namespace is None else (namespace,):
            table = dict((self._tables[kind, scope] or Table()).items())
            yield from map(table.__getitem__, sorted(table))

    def __iter__(self) -> Iterator[Object]:
        for _, table in sorted(self._tables.items(), key=lambda item: item[0]):
            yield from (obj for _, obj in sorted(table.items(), key=lambda item: item[0]))


# For a kind: the part of an object that it is also found by, and the labels of that part.
_LABELS: dict[str, tuple[Callable[[Any], Any], Callable[[Any, str], set[Hashable]]]] = {
    "Pod": (Pod.active_group.fget, lambda group, namespace: {("group", namespace, group)}),  # type: ignore[attr-defined]
    "ResourceClaim": (lambda claim: claim.status.reserved_for, lambda consumers, _: {each.uid for each in consumers}),
    "ResourceQuota": (lambda quota: quota.status.hard, lambda hard, namespace: {("limit", namespace, n) for n in hard}),
}


class Writer:
    """The one way to change an `Index`."""

    def __init__(self) -> None:
        self.index = Index()

    def put(self, key: Key, new: Object | None) -> Object | None:
        """Stores `new`, or removes the key if it is None. Returns what was there."""
        index, (kind, namespace, name) = self.index, key
        old = index._tables.set((kind, namespace), name, new)
        index._devices.note(key, old, new)
        if old is None or new is None:
            self._note_table(kind, namespace)
        if index._censuses:
            index._censuses.note(old, new)
        before = old.metadata.owner_references if old else ()
        after = new.metadata.owner_references if new else ()
        if before is not after and (before or after):
            left, joined = {owner.uid for owner in before}, {owner.uid for owner in after}
            index._owned.move(key, left - joined, joined - left)
        if found_by := _LABELS.get(kind):
            part, labels = found_by
            was, now = old and part(old), new and part(new)
            if was is not now and (was or now):
                lost, got = (labels(each, namespace) if each else set() for each in (was, now))
                index._links.move(key, lost - got, got - lost)
        elif kind == CRD:
            row = named_in("core", "admission.custom.reading:row_of")(new) if new else None
            index._registry = index._registry.redefined(old, row)
        return old

    def clear(self) -> None:
        vars(self.index).update(vars(Index()))

    def fork(self) -> "Writer":
        other = Writer()
        for name, part in vars(self.index).items():
            setattr(other.index, name, part if isinstance(part, Registry) else part.fork())
        return other

    def _note_table(self, kind: str, namespace: str) -> None:
        index = self.index
        filled = index.has(kind, namespace)
        if filled != bool(index._namespaces.get(kind, namespace)):
            index._namespaces.set(kind, namespace, filled or None)
            if not BUILT_IN[kind].bare:
                index._registry = index._registry.storing(kind, any_left=index._namespaces[kind] is not None)

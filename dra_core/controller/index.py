"""The changing `View` that the controller and the embedded cluster each keep."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import cast

from dra_core.model.claim import ResourceClaim
from dra_core.model.meta import Key, Object
from dra_core.model.pod import Pod


class _KeySets:
    """Sets of keys. Nearly all have one member, which is stored bare: a set would take 200 bytes more."""

    def __init__(self) -> None:
        self._sets: dict[Hashable, Key | set[Key]] = {}

    def __getitem__(self, label: Hashable) -> Collection[Key]:
        found = self._sets.get(label)
        return () if found is None else found if isinstance(found, set) else (found,)

    def move(self, key: Key, before: set[Hashable], after: set[Hashable]) -> None:
        """Takes `key` out of the sets that are only in `before`, and puts it in those that are only in `after`."""
        for label in before - after:
            found = self._sets[label]
            if isinstance(found, set) and len(found) > 1:
                found.remove(key)
            else:
                del self._sets[label]
        for label in after - before:
            found = self._sets.setdefault(label, key)
            if isinstance(found, set):
                found.add(key)
            elif found is not key:
                self._sets[label] = {found, key}


class Index:
    """Objects by kind, namespace and name, by owner, by consumer and by group. It is not safe for threads."""

    def __init__(self) -> None:
        self._tables: dict[tuple[str, str], dict[str, Object]] = {}
        self._namespaces: dict[str, set[str]] = {}
        self._by_owner, self._by_consumer, self._by_group = _KeySets(), _KeySets(), _KeySets()

    def get(self, kind: str, name: str, namespace: str) -> Object | None:
        table = self._tables.get((kind, namespace))
        return None if table is None else table.get(name)

    def at(self, key: Key) -> Object | None:
        table = self._tables.get(key[:2])
        return None if table is None else table.get(key[2])

    def list(self, kind: str, namespace: str) -> Collection[Object]:
        table = self._tables.get((kind, namespace))
        return () if table is None else table.values()

    def owned_by(self, uid: str) -> Iterable[Object]:
        return cast("Iterable[Object]", map(self.at, self._by_owner[uid]))

    def members(self, group: str, namespace: str) -> Iterable[Pod]:
        return cast("Iterable[Pod]", map(self.at, self._by_group[group, namespace]))

    def dependents(self, uid: str) -> Collection[Key]:
        return self._by_owner[uid]

    def claims_held_by(self, uid: str) -> Collection[Key]:
        return self._by_consumer[uid]

    def member_keys(self, group: str, namespace: str) -> Collection[Key]:
        return self._by_group[group, namespace]

    def kinds(self) -> Collection[str]:
        return self._namespaces.keys()

    def in_order(self, kind: str, namespace: str | None = None) -> Iterator[Object]:
        """The objects of one namespace or of all, by namespace and name."""
        for scope in sorted(self._namespaces.get(kind, ())) if namespace is None else (namespace,):
            table = self._tables.get((kind, scope), {})
            yield from map(table.__getitem__, sorted(table))

    def __iter__(self) -> Iterator[Object]:
        for kind in sorted(self._namespaces):
            yield from self.in_order(kind)

    def put(self, key: Key, new: Object | None) -> Object | None:
        """Stores `new`, or removes the key if it is None. Returns what was there."""
        kind, namespace, name = key
        table = self._tables.get((kind, namespace))
        if table is None:
            table = self._tables[kind, namespace] = {}
            self._namespaces.setdefault(kind, set()).add(namespace)
        old = table.get(name)
        if new is not None:
            table[name] = new
        else:
            table.pop(name, None)
            if not table:
                del self._tables[kind, namespace]
                self._namespaces[kind].remove(namespace)
                if not self._namespaces[kind]:
                    del self._namespaces[kind]
        self._link(key, old, new)
        return old

    def _link(self, key: Key, old: Object | None, new: Object | None) -> None:
        before = old.metadata.owner_references if old else ()
        after = new.metadata.owner_references if new else ()
        if before is not after and (before or after):
            self._by_owner.move(key, {owner.uid for owner in before}, {owner.uid for owner in after})
        if key[0] == "Pod":
            left = old.active_group if isinstance(old, Pod) else None
            joined = new.active_group if isinstance(new, Pod) else None
            if left != joined:
                self._by_group.move(key, {(left, key[1])} if left else set(), {(joined, key[1])} if joined else set())
        elif key[0] == "ResourceClaim":
            held = old.status.reserved_for if isinstance(old, ResourceClaim) else ()
            holds = new.status.reserved_for if isinstance(new, ResourceClaim) else ()
            if held is not holds and (held or holds):
                self._by_consumer.move(key, {item.uid for item in held}, {item.uid for item in holds})

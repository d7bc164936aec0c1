"""The garbage collector, and the records of deleted owners that it rests on."""

from collections.abc import Iterator

from dra_core.cluster.state import State
from dra_core.controller.reconciler import ANY_KIND, Change, Reconciler
from dra_core.core.garbage import DELETED_OWNER, awaits_collector, collect, deleted_owner, waits_for_dependents
from dra_core.index.index import Index
from dra_core.index.maps import Table
from dra_core.model.meta import Key, Object

_RECENT = 10_000


def _after_change(change: Change, index: Index) -> Iterator[Key]:
    key, old, new = change
    if new is None:
        assert old is not None
        yield from index.dependents(old.metadata.uid)
    elif new.metadata.deletion_timestamp and awaits_collector(new):
        if not (old and old.metadata.deletion_timestamp and old.metadata.finalizers == new.metadata.finalizers):
            yield from (key, *index.dependents(new.metadata.uid))
    elif (owners := new.metadata.owner_references) and not (old and old.metadata.owner_references is owners):
        yield key
    if old is not None and (
        new is None
        or new.metadata.deletion_timestamp
        or new.metadata.owner_references is not old.metadata.owner_references
    ):
        for owner in old.metadata.owner_references:
            if waiting := waits_for_dependents(owner, key[1], index):
                yield waiting.key


GARBAGE_COLLECTOR = Reconciler(ANY_KIND, collect, watches={ANY_KIND: _after_change})


class DeletedOwners:
    """Stores a record of each deleted owner for as long as it has dependents, in the commit that makes it one.

    For most kinds absence proves nothing, since a dump often lacks the owners of its objects. An object may also name
    an owner that has just been deleted, so the last 10,000 deletions or more are remembered.
    """

    def __init__(self, state: State, other: "DeletedOwners | None" = None) -> None:
        self._state, self._index = state, state.index
        self._recent: Table[str, bool] = other._recent.fork() if other else Table()
        self._earlier: Table[str, bool] = other._earlier if other else Table()

    def note(self, key: Key, old: Object | None, new: Object | None) -> None:
        if old is not None and self._ends(key, old, new):
            if len(self._recent) >= _RECENT:
                self._recent, self._earlier = Table(), self._recent
            self._recent.put(old.metadata.uid, True)

    def record(self, key: Key, old: Object | None, new: Object | None) -> None:
        """To be called after each write, in its transaction."""
        if old is not None and self._ends(key, old, new):
            self._keep(old.metadata.uid)
        before = old.metadata.owner_references if old else ()
        after = new.metadata.owner_references if new else ()
        if before is not after:
            for owner in after if self._recent else ():
                if self._recent[owner.uid] or self._earlier[owner.uid]:
                    self._keep(owner.uid)
            for owner in before if self._index.has(DELETED_OWNER, "") else ():
                if not self._index.is_owner(owner.uid) and self._index.at((DELETED_OWNER, "", owner.uid)):
                    self._state.put((DELETED_OWNER, "", owner.uid), None)

    def _ends(self, key: Key, old: Object, new: Object | None) -> bool:
        gone = new is None or new.metadata.uid != old.metadata.uid
        return gone and not self._index.registry[key[0]].complete and key[0] != DELETED_OWNER

    def _keep(self, uid: str) -> None:
        if self._index.is_owner(uid) and self._index.at(key := (DELETED_OWNER, "", uid)) is None:
            self._state.put(key, deleted_owner(uid, self._state.version_for(key)))

"""Which objects to look at again after a change.

A settled object is woken by the few changes that can unsettle it, found through the index. A blocked one says
what it awaits, and sits in the waiting room until that changes.
"""

from collections.abc import Callable, Iterable

from dra_core.controller.index import Index
from dra_core.controller.waiting import Place, WaitingRoom
from dra_core.core.claims.names import ENTRY_ANNOTATION
from dra_core.core.claims.reserve import consumer_kind
from dra_core.core.claims.resolve import is_done, is_group, is_pod
from dra_core.core.plan import Blocked
from dra_core.model.claim import Consumer, ResourceClaim
from dra_core.model.meta import Key, Object, ObjectMeta
from dra_core.model.pod import Pod

# These hold for every pod outside a group, or of one group.
_SAME_FOR_ALL = ("ClaimFull", "ClaimTerminating")


class Agenda:
    """Calls `wake` with the key of each object whose plan may have changed. Read the index after the change."""

    def __init__(self, index: Index, wake: Callable[[Key], None]) -> None:
        self._index, self._wake = index, wake
        self._room = WaitingRoom()

    def note(self, key: Key, old: Object | None, new: Object | None) -> None:
        if old is not None and new is not None and old.metadata.uid != new.metadata.uid:
            self.note(key, old, None)
            old = None
        if self._room:
            if new is None:
                self._wake_all(self._room.seat(key, frozenset()))
            self._wake_all(self._room.woken_by(key))
        if old is not None and new is None:
            self._wake_users(old.metadata.uid)
        _NOTES.get(key[0], Agenda._note_other)(self, key, old, new)

    def reconciled(self, obj: Object, blocked: tuple[Blocked, ...], more: Iterable[Place] = ()) -> None:
        """Records why an object waits, or that it no longer does."""
        if not blocked and not self._room:
            return
        group = obj.active_group if isinstance(obj, Pod) else None
        places: list[Place] = [
            (reason.awaits, (reason.code, group) if reason.code in _SAME_FOR_ALL else None)
            for reason in blocked
            if reason.awaits
        ]
        self._wake_all(self._room.seat(obj.key, frozenset((*places, *more))))

    def _note_pod(self, key: Key, old: Pod | None, new: Pod | None) -> None:
        if new is not None:
            if is_done(new) and not (old and is_done(old)):
                self._wake_users(new.metadata.uid)
            may_need_claims = new.spec.resource_claims and not new.ending
            if may_need_claims or new.metadata.owner_references or key in self._room:
                self._wake(key)
        if old is not None and (group := old.active_group) and not (new and new.active_group):
            self._wake(("PodGroup", key[1], group))

    def _note_claim(self, key: Key, old: ResourceClaim | None, new: ResourceClaim | None) -> None:
        if new is not None:
            self._wake(key)
        if old is None or new is None or _standing(old.metadata) != _standing(new.metadata):
            for claim in (old, new):
                if claim and (owner := claim.metadata.controller) and (is_pod(owner) or is_group(owner)):
                    self._wake_holder(owner.kind, key[1], owner.name)
        before, after = old.status.reserved_for if old else (), new.status.reserved_for if new else ()
        if before is not after and (before or self._room):
            self._note_consumers(key[1], before, after)

    def _note_consumers(self, namespace: str, before: tuple[Consumer, ...], after: tuple[Consumer, ...]) -> None:
        """One that lost its place may want it back. One that waited for its place can go on to its other entries."""
        held, holds = ({(c.uid, c.name, c.resource, c.api_group): c for c in side} for side in (before, after))
        for identity in held.keys() ^ holds.keys():
            consumer = held.get(identity) or holds[identity]
            if kind := consumer_kind(consumer):
                self._wake_holder(kind, namespace, consumer.name)

    def _note_other(self, key: Key, old: Object | None, new: Object | None) -> None:
        if new is not None and (key[0] == "PodGroup" or new.metadata.owner_references):
            self._wake(key)
        if key[0] == "PodGroup" and (old is None or new is None):
            self._wake_all(self._index.member_keys(key[2], key[1]))

    def _wake_users(self, uid: str) -> None:
        self._wake_all(self._index.claims_held_by(uid))
        self._wake_all(self._index.dependents(uid))

    def _wake_holder(self, kind: str, namespace: str, name: str) -> None:
        if self._index.get(kind, name, namespace) is not None:
            self._wake((kind, namespace, name))
            if kind == "PodGroup":
                self._wake_all(self._index.member_keys(name, namespace))

    def _wake_all(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self._wake(key)


_NOTES: dict[str, Callable[..., None]] = {"Pod": Agenda._note_pod, "ResourceClaim": Agenda._note_claim}


def _standing(meta: ObjectMeta) -> tuple[object, ...]:
    """What decides whose claim this is."""
    return meta.owner_references, meta.annotations.get(ENTRY_ANNOTATION)

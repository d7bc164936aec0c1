"""One controller's cache, and one object's turn against it. There are no threads here, only a lock."""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from dra_core.controller.agenda import Agenda
from dra_core.controller.apply import StaleView, replies
from dra_core.controller.index import Index
from dra_core.core.claims import reasons
from dra_core.core.claims.reconcile import reconcile
from dra_core.core.gates.features import FeatureGates
from dra_core.core.plan import Action, Blocked, Plan
from dra_core.errors import ApiError
from dra_core.model.meta import Key, Object
from dra_core.protocols import Api, Update

REFUSALS = (400, 403, 422)
"""The codes after which the same request would fail again."""


class Outcome(NamedTuple):
    """What came of one turn of one object.

    Attributes:
        object: The object, as the cache had it.
        applied: The actions that succeeded.
        failed: The action that was sent and failed, if one was.
        error: Why the plan stopped early, if it did. The object will be tried again.
        blocked: Why the object waits, a refusal included.
    """

    object: Object
    applied: tuple[Action, ...] = ()
    failed: Action | None = None
    error: ApiError | None = None
    blocked: tuple[Blocked, ...] = ()


class Reconciler:
    """Keeps a cache from watch updates and from the replies to its own writes.

    Caching replies saves the requests that a lagging cache would cause. It is safe because a reply is cached
    only while the watch has not reached it, so the watch has yet to report any later change or deletion.
    """

    def __init__(self, api: Api, gates: FeatureGates, wake: Callable[[Key], None]) -> None:
        self._api, self._gates = api, gates
        self._lock = Lock()
        self._index = Index()
        self._agenda = Agenda(self._index, wake)
        self._seen: dict[str, int] = {}
        self._deleted: dict[Key, str] = {}  # The UIDs that we deleted, until the watch agrees.

    def objects(self, kind: str) -> list[Object]:
        with self._lock:
            return list(self._index.in_order(kind))

    def observe(self, kind: str, update: Update) -> None:
        with self._lock:
            self._seen[kind] = update.revision
            if update.complete:
                self._deleted = {key: uid for key, uid in self._deleted.items() if key[0] != kind}
                for key in [obj.key for obj in self._index.in_order(kind) if obj.key not in update.changes]:
                    self._put(key, None)
            for key, obj in update.changes.items():
                if key in self._deleted:
                    if obj is not None and obj.metadata.uid == self._deleted[key]:
                        continue
                    del self._deleted[key]
                if update.complete or _revision(self._index.at(key)) <= update.revision:
                    self._put(key, obj)

    def sync(self, key: Key) -> Outcome | None:
        """Reconciles one object and applies its plan. None if the cache has no such object."""
        with self._lock:
            obj = self._index.at(key)
            if obj is None:
                return None
            plan = reconcile(obj, self._index, self._gates)
            self._agenda.reconciled(obj, plan.blocked)
        return self._apply(obj, plan) if plan else Outcome(obj, blocked=plan.blocked)

    def _apply(self, obj: Object, plan: Plan) -> Outcome:
        done = 0
        try:
            for reply in replies(plan, self._api):
                self._remember(plan.actions[done].object, reply)
                done += 1
        except ApiError as error:
            action = plan.actions[done]
            blocked = (reasons.refused(obj, action, error),) if error.code in REFUSALS else ()
            return Outcome(obj, plan.actions[:done], None if isinstance(error, StaleView) else action, error, blocked)
        return Outcome(obj, plan.actions, blocked=plan.blocked)

    def _remember(self, target: Object, reply: Object | None) -> None:
        key = target.key
        with self._lock:
            cached = self._index.at(key)
            if reply is not None:
                if _revision(reply) > max(self._seen.get(key[0], 0), _revision(cached)):
                    self._put(key, reply)
            elif cached is not None and cached.metadata.uid == target.metadata.uid:
                self._deleted[key] = target.metadata.uid
                self._put(key, None)

    def _put(self, key: Key, new: Object | None) -> None:
        old = self._index.at(key)
        if _version(old) != _version(new):
            self._index.put(key, new)
            self._agenda.note(key, old, new)


def _version(obj: Object | None) -> tuple[str, str] | None:
    return None if obj is None else (obj.metadata.uid, obj.metadata.resource_version)


def _revision(obj: Object | None) -> int:
    text = obj.metadata.resource_version if obj else ""
    return int(text) if text.isdecimal() else 0

"""The controllers of an embedded cluster: quota recount, claims and garbage collection, driven by changes."""

import heapq
from collections import OrderedDict

from dra_core.cluster.ledger import Ledger
from dra_core.cluster.server import Server
from dra_core.controller.agenda import Agenda
from dra_core.controller.waiting import Place
from dra_core.core.claims import reasons
from dra_core.core.claims.reconcile import reconcile
from dra_core.core.garbage import ALWAYS_COMPLETE, collect
from dra_core.core.plan import NOTHING, Action, Blocked
from dra_core.core.quota.usage import quota_usage
from dra_core.errors import ApiError
from dra_core.model.meta import Key, Object

_REMEMBERED_DELETIONS = 10_000

Turn = tuple[Object, tuple[Blocked, ...], tuple[Place, ...]]


class Settler:
    def __init__(self, server: Server, claims: bool = True) -> None:
        self._claims = claims
        self._server, self._state, self._index, self._gates = server, server.state, server.index, server.gates
        self._agenda = Agenda(self._index, self._wake)
        self._ledger = Ledger(self._index, self._gates)
        self._due: set[Key] = set()
        self._order: list[Key] = []
        self.deleted: OrderedDict[str, None] = OrderedDict()  # UIDs of owners whose absence alone proves nothing.

    def note(self, key: Key, old: Object | None, new: Object | None) -> None:
        self._agenda.note(key, old, new)
        self._ledger.note(key, old, new)
        if key[0] not in ALWAYS_COMPLETE and old is not None and (new is None or new.metadata.uid != old.metadata.uid):
            self.deleted[old.metadata.uid] = None

    def settle(self) -> None:
        """Gives each object that is due its turn, in key order, with a recount before and after."""
        while self._state.transact(self._recount) or self._order:
            while self._order:
                key = heapq.heappop(self._order)
                self._due.remove(key)
                try:
                    turn = self._state.transact(self._turn, key)
                except BaseException:
                    self._wake(key)  # A store that fails now must not cost the object its turn.
                    raise
                if turn is not None:
                    self._agenda.reconciled(*turn)
        while len(self.deleted) > _REMEMBERED_DELETIONS:
            self.deleted.popitem(last=False)

    def explain(self, key: Key) -> tuple[Blocked, ...]:
        """Plays the object's turns, so that a write which would be refused is among the reasons. Rehearse this."""
        obj: Object | None = self._server.get(key)
        plan = None
        while obj is not None:
            last, plan = plan, reconcile(obj, self._index, self._gates)
            if refusal := self._server.carry_out(plan):
                return (reasons.refused(obj, *refusal),)
            if not plan or plan == last:
                return plan.blocked
            obj = self._index.at(key)
        return ()

    def _recount(self) -> bool:
        quotas = self._ledger.recount(self._server.now())
        for quota in quotas:
            self._server.store(quota.key, quota)
        return bool(quotas)

    def _turn(self, key: Key) -> Turn | None:
        obj = self._index.at(key)
        if obj is None:
            return None
        plan = reconcile(obj, self._index, self._gates) if self._claims else NOTHING
        refusal = self._server.carry_out(plan) if plan.actions else None
        if obj.metadata.owner_references and (current := self._index.at(key)) is not None:
            self._server.carry_out(collect(current, self._index, self.deleted))
            if self._index.at(key) is None:
                return None
        if refusal is None:
            return obj, plan.blocked, ()
        return obj, (reasons.refused(obj, *refusal),), self._remedies(*refusal)

    def _remedies(self, action: Action, error: ApiError) -> tuple[Place, ...]:
        """What could end a refusal. Writes that use the same get the same verdict from quota, so they form a line."""
        namespace = action.object.key[1]
        if error.code != 403:
            return ((("Namespace", "", namespace), None),)
        usage = frozenset(quota_usage(action.object, self._index, self._gates, self._server.now()).items())
        return (("ResourceQuota", namespace, ""), usage), (("DeviceClass", "", ""), (namespace, usage))

    def _wake(self, key: Key) -> None:
        if key not in self._due:
            self._due.add(key)
            heapq.heappush(self._order, key)

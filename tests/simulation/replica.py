"""One controller process: the real cache and apply loop, with its watches and its network in the simulation's hands."""

from functools import partial

from dra_core import Conflict, Unavailable, Update
from dra_core.cluster.log import SPAN
from dra_core.controller.cache import Cache
from dra_core.controller.claims import claim_reconcilers

KINDS = ("Pod", "PodGroup", "ResourceClaim", "ResourceClaimTemplate")


class Crash(Exception):
    """The process dies. It is no `ApiError`, so nothing in the controller handles it."""


class Network:
    """The `Api` as a replica sees it. Before each request, and before its reply, anything else may happen."""

    def __init__(self, world):
        self._world = world

    def __getattr__(self, verb):
        return partial(self._call, verb)

    def _call(self, verb, *args, **kwargs):
        world = self._world
        world.meanwhile()
        if world.fault("crash"):
            raise Crash
        if world.fault("timeout"):
            raise Unavailable("the request was lost")
        if verb in ("patch", "delete") and world.fault("conflict"):
            raise Conflict("someone else wrote first")
        reply = getattr(world.cluster, verb)(*args, **kwargs)
        world.counts[f"request: {verb}"] += 1
        world.meanwhile()
        if world.fault("lost reply"):
            raise Unavailable("the reply was lost")
        return reply


class Replica:
    def __init__(self, world):
        self.world = world
        self.restart()

    def restart(self):
        self.due, self.failed, self.busy, self.cursors = {}, {}, set(), {}
        self.reconciler = Cache(Network(self.world), claim_reconcilers(self.world.cluster.gates), self.due.setdefault)
        for kind in KINDS:
            self.relist(kind)

    def relist(self, kind):
        """The list may come from an API server that lags, and so turn the cache back."""
        world = self.world
        revision = len(world.history.commits)
        if world.fault("stale list", 0.3):
            revision = max(0, revision - world.random.randint(1, 10))
        self.cursors[kind] = revision
        self.reconciler.observe(kind, Update(revision * SPAN, world.history.at(revision, kind), complete=True))

    def receive(self, kind, most=None):
        for changes in self.world.history.commits[self.cursors[kind] :][:most]:
            self.cursors[kind] += 1
            if seen := {key: obj for key, obj in changes.items() if key[0] == kind}:
                self.reconciler.observe(kind, Update(self.cursors[kind] * SPAN, seen))

    def work(self):
        """One worker's turn. Others may be in the middle of theirs, on other keys."""
        keys = sorted((self.due | self.failed).keys() - self.busy)
        if keys:
            self.sync(self.world.random.choice(keys))

    def sync(self, key):
        failed, busy = self.failed, self.busy  # Those of this life of the process.
        self.due.pop(key, None)
        failed.pop(key, None)
        busy.add(key)
        try:
            outcome = self.reconciler.sync(key)
        except Crash:
            self.restart()
            return
        busy.remove(key)
        if outcome is not None and outcome.error is not None:
            self.world.counts[f"error: {type(outcome.error).__name__}"] += 1
            failed[key] = None

"""One run: random steps under faults, then calm, then the final checks."""

import random
import tempfile
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import dra_core
from dra_core import ApiError, Cluster, FeatureGates
from dra_core.testing import check_invariants
from tests.simulation import users
from tests.simulation.history import History
from tests.simulation.replica import KINDS, Replica
from tests.support.manifests import GATES, claim, consumer, group, held_claim, template

STEPS = 120
SQLITE_EVERY = 10
OTHER_GATES = (
    GATES,
    FeatureGates.for_version("1.37", {"GenericWorkload": True}),
    FeatureGates.for_version("1.34"),
    FeatureGates.for_version("1.34", {"DynamicResourceAllocation": False}),
)
NEARLY_FULL = dra_core.from_manifest(held_claim("shared", *(consumer(f"w{n}", f"w{n}", "widgets") for n in range(255))))


def run(seed):
    """Returns counts of what happened. A failure names the seed."""
    with ExitStack() as stack:
        store = dra_core.stores.MemoryStore()
        if seed % SQLITE_EVERY == 0:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            store = stack.enter_context(dra_core.stores.SqliteStore(Path(folder, "simulation.db")))
        try:
            return World(seed, store).play()
        except Exception as error:
            error.add_note(f"replay with: python -m tools.simulation --first-seed {seed} --seeds 1")
            raise


class World:
    def __init__(self, seed, store):
        self.random, self.counts, self.depth = random.Random(seed), Counter(), 0
        self.fault_rate = self.random.choice([0.01, 0.03, 0.08])
        self.history = History(store)
        self.start_server(GATES)
        shared = NEARLY_FULL if self.random.random() < 0.05 else claim("shared")
        self.cluster.load([template("t"), template("u"), shared])
        self.cluster.create(group("g", {"x": "t"}))
        self.replicas = [Replica(self) for _ in range(self.random.randint(1, 3))]

    def play(self):
        for _ in range(STEPS):
            self.step()
            if self.fault("other gates", 0.004):
                self.start_server(self.random.choice(OTHER_GATES))
                for replica in self.replicas:
                    replica.restart()
        self.fault_rate = 0
        self.calm_down()
        self.check_settled()
        revision = len(self.history.commits)
        dra_core.Controller(self.cluster, self.cluster.gates).settle()
        Cluster(self.history, self.cluster.gates, clock=lambda: 0).settle()
        assert len(self.history.commits) == revision, f"a second pass wrote {self.history.commits[revision:]}"
        self.counts["commits"] = revision
        return self.counts

    def check_settled(self):
        """Replicas that disagree on whether a stranger holds a name can each make a claim. Nothing else is excused."""
        squatted = [pod for pod in self.cluster.list("Pod") if pod.metadata.uid in self.history.squatted]
        excused = tuple(f"doubled claim: Pod default/{pod.metadata.name} " for pod in squatted)
        try:
            check_invariants(self.cluster)
        except AssertionError as error:
            if not all(line.strip().startswith(excused) for line in str(error).splitlines()[1:]):
                raise
            self.counts["doubled after a stranger held the name"] += 1

    def fault(self, name, rate=None):
        happens = self.fault_rate and self.random.random() < (rate or self.fault_rate)
        self.counts[f"fault: {name}"] += bool(happens)
        return happens

    def meanwhile(self):
        if self.fault_rate and self.depth < 2:
            self.depth += 1
            while self.random.random() < 0.3:
                self.step()
            self.depth -= 1

    def step(self):
        roll, replica = self.random.random(), self.random.choice(self.replicas)
        if roll < 0.27:
            (action,) = self.random.choices([*users.ACTIONS], [*users.ACTIONS.values()])
            with suppress(ApiError):
                action(self)
        elif roll < 0.60:
            replica.receive(
                self.random.choice(("Pod", "ResourceClaim", *KINDS)), self.random.choice([1, 3, None, None])
            )
        elif roll < 0.95:
            replica.work()
        elif roll < 0.97:
            replica.relist(self.random.choice(KINDS))
        else:
            self.cluster.settle()

    def start_server(self, gates):
        """Its `settle` is the garbage collector and the quota recount. Claims are left to the replicas."""
        self.cluster = Cluster(self.history, gates, clock=lambda: 0, claim_controller=False)

    def calm_down(self):
        """Only what is due, or failed, gets a turn: a missed wake-up leaves work for the second pass to find."""
        for _ in range(50):
            revision = len(self.history.commits)
            self.cluster.settle()
            for replica in self.replicas:
                for kind in KINDS:
                    replica.receive(kind)
                for key in sorted(replica.due | replica.failed):
                    replica.sync(key)
            if revision == len(self.history.commits) and not any(replica.due for replica in self.replicas):
                return
        raise AssertionError("it does not settle")

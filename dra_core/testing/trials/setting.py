"""What the simulation and the explorer share: the actors, the checks, and the form of a failure."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from attrs import frozen

from dra_core.cluster.cluster import Cluster
from dra_core.controller.claims import claim_reconcilers
from dra_core.controller.reconciler import Reconciler
from dra_core.core.gates.features import FeatureGates
from dra_core.testing.invariants import check_invariants

Act = Callable[[Cluster], object]


class Counterexample(AssertionError):
    """A run in which a check failed, or a reconciler raised. Its text tells the run's steps.

    Attributes:
        trace: From `Scenario.explore`: the steps, for `Scenario.replay`.
        seed: From `Scenario.simulate`: the seed of the run.
    """

    trace: tuple[str, ...] = ()
    seed: int | None = None


@frozen
class Setting:
    start: Cluster
    own: tuple[Reconciler, ...]
    claim_controller: bool
    actions: Mapping[Act, float]
    script: tuple[Act, ...]
    always: tuple[Act, ...]
    settled: tuple[Act, ...]

    def reconcilers(self, gates: FeatureGates) -> tuple[Reconciler, ...]:
        """Those that the replicas run."""
        return (*(claim_reconcilers(gates) if self.claim_controller else ()), *self.own)

    def check_step(self, cluster: Cluster) -> None:
        _run(self.always, cluster)

    def check_settled(self, cluster: Cluster) -> None:
        """Doubled claims are the `Monitor`'s matter, since it knows who held a name before."""
        try:
            check_invariants(cluster)
        except AssertionError as error:
            lines = map(str.strip, str(error).splitlines()[1:])
            if faults := [line for line in lines if not line.startswith("doubled claim:")]:
                raise AssertionError("\n".join(faults)) from None
        _run(self.settled, cluster)


def stopped(cluster: Cluster) -> Cluster:
    """A fork whose clock stands still."""
    now: datetime = cluster.now()
    return cluster.fork(clock=lambda: now)


def name_of(function: object) -> str:
    return getattr(function, "__name__", None) or name_of(getattr(function, "func", type(function)))


def summary(error: Exception) -> str:
    return str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"


def _run(checks: Iterable[Act], cluster: Cluster) -> None:
    for check in checks:
        try:
            result = check(cluster)
        except AssertionError as error:
            raise AssertionError(f"the check {name_of(check)} fails: {error}".removesuffix(": ")) from error
        if result is not None and not result:
            raise AssertionError(f"the check {name_of(check)} fails")

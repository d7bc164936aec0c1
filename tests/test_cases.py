"""Every case of what Kubernetes does, on the embedded cluster."""

from pathlib import Path

import pytest

import dra_core
from tests.support import scenario

CASES = [
    pytest.param(case, id=f"{path.stem}/{case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    for case in scenario.load(path)
]
SETTLING = [param for param in CASES if any("settle" in step for step in param.values[0]["steps"])]


class ControllerFirst(scenario.LibraryTarget):
    """Claims are left to a `Controller`, over the `Api`. The cluster's own must then find nothing to generate."""

    def settle(self):
        before = None
        while before != (before := self.cluster.dump()):
            dra_core.Controller(self.cluster, self.cluster.gates).settle()
            claims = {claim.metadata.name for claim in self.cluster.list("ResourceClaim")}
            self.cluster.settle()
            assert {claim.metadata.name for claim in self.cluster.list("ResourceClaim")} <= claims


class Restarting(scenario.LibraryTarget):
    """Each settling is followed by a restart, which looks at every object and must find nothing to do."""

    def settle(self):
        self.cluster.settle()
        settled = self.cluster.dump()
        dra_core.Cluster(self.cluster.store, self.cluster.gates).settle()
        assert self.cluster.dump() == settled


def expected(case):
    return [step["expect"] for step in scenario.checked_steps(case)]


@pytest.mark.parametrize("case", CASES)
def test_the_cluster_answers_as_kubernetes_does(case):
    assert scenario.run_library(case) == expected(case)


@pytest.mark.parametrize("case", SETTLING)
def test_a_settled_cluster_has_missed_no_work(case):
    assert scenario.run_library(case, Restarting) == expected(case)


@pytest.mark.parametrize("case", [param for param in SETTLING if param.id.startswith(("claims/", "podgroups/"))])
def test_the_controller_answers_as_kubernetes_does(case):
    assert scenario.run_library(case, ControllerFirst) == expected(case)

"""One `decide` runs unchanged in a `Cluster`, in a `Controller` on a real server, and under faults."""

import runpy
from pathlib import Path
from threading import Thread

import pytest

import dra_core
from dra_core import Cluster, Controller, Invalid, testing
from dra_core.testing.scenario import Scenario
from tests.support.running import admin, eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
NOTEBOOKS = runpy.run_path(str(EXAMPLES / "notebook_operator.py"))["NOTEBOOKS"]
(CRD,) = dra_core.load_manifests(EXAMPLES / "notebook_crd.yaml")
KIND = "Notebook.example.com"


def notebook(namespace="default", **spec):
    spec = {"image": "example.com/lab", "gpuTemplate": "one-gpu"} | spec
    metadata = {"name": "lab", "namespace": namespace}
    return {"apiVersion": "example.com/v1", "kind": "Notebook", "metadata": metadata, "spec": spec}


def prepared(*more, **options):
    cluster = Cluster(**options)
    for obj in (CRD, testing.template("one-gpu"), *more):
        cluster.create(obj)
        cluster.settle()
    return cluster


def status(api, namespace="default"):
    return api.get(KIND, "lab", namespace).status


def create(cluster):
    cluster.create(notebook())


def delete(cluster):
    cluster.delete(KIND, "lab")


def suspend(cluster):
    cluster.patch(KIND, "lab", {"spec": {"suspended": True}})


def resume(cluster):
    cluster.patch(KIND, "lab", {"spec": {"suspended": False}})


def schedule(cluster):
    cluster.schedule("lab", "node")


def kubelet_stops_pod(cluster):
    if cluster.get("Pod", "lab").metadata.deletion_timestamp:
        cluster.delete("Pod", "lab", grace_period_seconds=0)


def pods_and_status_follow_the_spec(cluster):
    running = [pod for pod in cluster.list("Pod") if not pod.metadata.deletion_timestamp]
    stopping = len(cluster.list("Pod")) > len(running)
    notebooks = cluster.list(KIND)
    wanted = [each for each in notebooks if not each.metadata.deletion_timestamp and not each.spec["suspended"]]
    assert [pod.metadata.controller.uid for pod in running] == [each.metadata.uid for each in wanted if not stopping]
    for each in notebooks:
        assert stopping or not each.metadata.deletion_timestamp
        assert each.status["observedGeneration"] == each.metadata.generation


def test_a_notebook_runs_is_suspended_and_stays_until_its_pod_has_gone():
    cluster = prepared(notebook(), reconcilers=[NOTEBOOKS])
    assert status(cluster) == {"phase": "Pending", "observedGeneration": 1}
    for step, phase, claims in [
        (suspend, "Suspended", 0),
        (resume, "Pending", 1),
        (schedule, "Pending", 1),
        (delete, "Stopping", 1),
    ]:
        step(cluster)
        cluster.settle()
        assert (status(cluster)["phase"], len(cluster.list("ResourceClaim"))) == (phase, claims)
    kubelet_stops_pod(cluster)
    cluster.settle()
    assert cluster.list(KIND) == cluster.list("Pod") == cluster.list("ResourceClaim") == []


def test_the_schema_refuses_a_notebook_without_an_image():
    with pytest.raises(Invalid, match=r"spec\.image"):
        prepared(notebook(image=None))


@pytest.mark.parametrize(
    ("obstacle", "phase", "code"),
    [(testing.quota("lab", {"pods": 0}), "Refused", "QuotaExceeded"), (testing.pod("lab"), "Waiting", "NameTaken")],
)
def test_it_says_why_it_waits_and_goes_on_when_it_can(obstacle, phase, code):
    cluster = prepared(obstacle, notebook(), reconcilers=[NOTEBOOKS])
    assert status(cluster)["phase"] == phase and "lab" in status(cluster)["message"]
    assert [reason.code for reason in cluster.explain(KIND, "lab")] == [code]
    cluster.delete(obstacle.kind, "lab")
    cluster.settle()
    assert status(cluster) == {"phase": "Pending", "observedGeneration": 1}


def test_it_holds_under_random_faults():
    actions = [create, delete, suspend, resume, schedule, kubelet_stops_pod]
    counts = Scenario(prepared(), [NOTEBOOKS], actions=actions, settled=[pods_and_status_follow_the_spec]).simulate(30)
    assert min(counts["request: create"], counts["request: delete"], counts["fault: crash"]) > 5


def test_it_holds_in_every_order():
    actions = [delete, create, suspend, schedule, kubelet_stops_pod]
    scenario = Scenario(prepared(notebook()), [NOTEBOOKS], actions=actions, settled=[pods_and_status_follow_the_spec])
    assert scenario.explore(stale_writes=1)["settled states"] > 10


def test_it_runs_on_a_real_server(control_plane):
    space, gates = "notebooks", dra_core.FeatureGates.for_version("1.34")
    with admin(control_plane) as api:
        api.create(CRD)
        api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": space}})
        eventually(lambda: "notebooks" in str(control_plane.request("GET", "/apis/example.com/v1")[1]))
        eventually(lambda: "example.com" in str(control_plane.request("GET", "/apis")[1]))
        controller = Controller(api, gates, 2, namespace=space, reconcilers=[NOTEBOOKS])
        thread = Thread(target=controller.run)
        thread.start()
        try:
            uid = api.create(notebook(space)).metadata.uid
            eventually(lambda: status(api, space) == {"phase": "Pending", "observedGeneration": 1})
            assert api.get("Pod", "lab", space).metadata.controller.uid == uid

            api.patch("Pod", "lab", {"metadata": {"finalizers": ["example.com/slow"]}}, space)
            api.delete(KIND, "lab", space)
            eventually(lambda: api.get("Pod", "lab", space).metadata.deletion_timestamp)
            assert status(api, space)["phase"] == "Stopping"
            api.patch("Pod", "lab", {"metadata": {"finalizers": None}}, space)
            eventually(lambda: not api.list(KIND, space))
        finally:
            controller.stop()
            thread.join()
        api.delete(CRD.key[0], CRD.metadata.name)

"""`--cluster`, on a real API server that runs no controllers."""

import pytest

from tests.support.command import DEVICES, GENERATED, ONE_GPU, SHARED, TEMPLATE, manifest, pod_spec, run, workload

NAMESPACE = "command-line"
CORE, RESOURCE = f"/api/v1/namespaces/{NAMESPACE}", f"/apis/resource.k8s.io/v1/namespaces/{NAMESPACE}"
COLLECTIONS = (f"{CORE}/pods", f"{CORE}/resourcequotas", f"{RESOURCE}/resourceclaims")


@pytest.fixture(scope="module")
def live(control_plane):
    for path, body in (
        ("/api/v1/namespaces", manifest("Namespace", NAMESPACE)),
        (f"{CORE}/serviceaccounts", manifest("ServiceAccount", "default")),
        (f"{RESOURCE}/resourceclaimtemplates", TEMPLATE),
        (f"{RESOURCE}/resourceclaims", manifest("ResourceClaim", "spare", ONE_GPU)),
        (f"{CORE}/pods", manifest("Pod", "stuck", pod_spec(SHARED))),
        (f"{CORE}/resourcequotas", manifest("ResourceQuota", "q", {"hard": {DEVICES: 3}})),
    ):
        status, reply = control_plane.request("POST", path, body)
        assert status == 201, reply
    return ["--cluster", "--kubeconfig", control_plane.kubeconfig, "-n", NAMESPACE]


def test_it_says_why_a_live_pod_is_stuck_by_the_rules_of_the_servers_release(live):
    ran = run("plan", *live)
    assert ran.status == 1
    assert f"ResourceClaim {NAMESPACE}/c does not exist" in ran.out
    assert "Kubernetes 1.34.3: 1 pod, 1 claim" in ran.out
    assert "found no DeviceClass gpu" in ran.err


def test_it_says_whether_files_would_fit_and_writes_nothing(live, control_plane):
    def stored():
        return [control_plane.request("GET", path)[1]["items"] for path in COLLECTIONS]

    before = stored()
    ran = run("quota", *live, "--schedule", "-o", "json", TEMPLATE, workload("Job", pod_spec(GENERATED), parallelism=3))
    assert (ran.json["quotas"][0]["used"], ran.json["refused"]) == ({DEVICES: "3"}, [])
    assert sorted(each["code"] for each in ran.json["blocked"]) == ["ClaimNotFound", "QuotaExceeded"]
    assert stored() == before


def test_a_context_that_does_not_exist_is_unusable(live):
    ran = run("plan", *live, "--context", "elsewhere")
    assert (ran.status, ran.out) == (2, "") and "elsewhere" in ran.err

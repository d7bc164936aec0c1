"""`dra-core plan` on dumps, whole and partial."""

import json

import pytest

from tests.support.command import (
    DEVICES,
    EXAMPLES,
    GENERATED,
    ONE_GPU,
    SHARED,
    TEMPLATE,
    manifest,
    pod_spec,
    run,
    workload,
)

ALLOCATION = {"devices": {"results": [{"request": "gpu", "driver": "d", "pool": "p", "device": "gpu-0"}]}}
FINALIZERS = ["resource.kubernetes.io/delete-protection"]
RECORDED = {"phase": "Running", "resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "c"}]}
BYSTANDER = manifest("Pod", "other", pod_spec(nodeName="n"), uid="other")
GROUP_GATES = "--feature-gates=GenericWorkload=true,DRAWorkloadResourceClaims=true"


def held_claim(kind="Pod", uid="u", owned=True):
    version = manifest(kind, "")["apiVersion"]
    consumer = {"apiGroup": version.rpartition("/")[0], "resource": f"{kind.lower()}s", "name": "p", "uid": uid}
    owners = [{"apiVersion": version, "kind": kind, "name": "p", "uid": uid, "controller": True}] * owned
    status = {"allocation": ALLOCATION, "reservedFor": [consumer]}
    return manifest("ResourceClaim", "c", ONE_GPU, status, finalizers=FINALIZERS, ownerReferences=owners)


def test_a_stale_reservation_is_released_and_reported():
    ran = run("plan", held_claim(owned=False), BYSTANDER)
    assert ran.status == 0
    assert "ResourceClaim default/c released the stale reservation of pod p; deallocated" in ran.words


def test_the_claim_of_a_finished_pod_is_deleted():
    pod = manifest("Pod", "p", pod_spec(GENERATED, nodeName="n"), RECORDED | {"phase": "Succeeded"}, uid="u")
    assert "deallocated; deleted, since its owner is finished or gone" in run("plan", held_claim(), pod).out


@pytest.mark.parametrize("uid", ["u", ""])
@pytest.mark.parametrize("kind", ["Pod", "PodGroup"])
def test_claims_without_their_holders_stay_as_they_are(kind, uid):
    ran = run("plan", "-o", "json", "--schedule", GROUP_GATES, held_claim(kind, uid))
    (claim,) = ran.json["objects"]
    assert (ran.status, claim["status"]["allocation"], len(claim["status"]["reservedFor"])) == (0, ALLOCATION, 1)
    assert "deletionTimestamp" not in claim["metadata"]
    assert "The dump has no" in ran.err


def test_new_pods_do_not_make_a_dump_of_claims_whole():
    ran = run("plan", "-o", "json", "--schedule", held_claim(owned=False), manifest("Pod", "new", pod_spec(SHARED)))
    assert [each["name"] for each in ran.objects("ResourceClaim")[0]["status"]["reservedFor"]] == ["p", "new"]


@pytest.mark.parametrize("entry", [GENERATED, SHARED])
def test_running_pods_without_their_claims_do_not_wait(entry):
    pod = manifest("Pod", "p", pod_spec(entry, nodeName="n"), RECORDED, uid="u")
    ran = run("plan", "-o", "json", pod, TEMPLATE)
    assert (ran.status, ran.objects("ResourceClaim"), ran.objects("Pod")[0]["status"]) == (0, [], RECORDED)
    assert "The dump has no claims" in ran.err


def test_running_members_without_their_group_do_not_wait():
    spec = pod_spec(GENERATED, nodeName="n", schedulingGroup={"podGroupName": "p"})
    members = [manifest("Pod", name, spec, RECORDED, uid=name) for name in "ab"]
    for claims in ([], [held_claim("PodGroup")]):
        ran = run("plan", GROUP_GATES, *members, *claims)
        assert ran.status == 0 and "Changed" not in ran.out


def test_a_pending_pod_alone_waits_with_a_note_that_the_dump_may_be_the_cause():
    ran = run("plan", manifest("Pod", "p", pod_spec(GENERATED), {"phase": "Pending"}))
    assert ran.status == 1
    assert "The dump has no ResourceClaimTemplate at all" in ran.out


def test_with_templates_in_the_dump_an_absent_claim_is_gone_and_is_replaced():
    template = manifest("ResourceClaimTemplate", "t", {"spec": ONE_GPU}, uid="t")
    assert (
        "entry gpu got the claim p-gpu-"
        in run("plan", template, manifest("Pod", "p", pod_spec(GENERATED), RECORDED)).out
    )


@pytest.mark.parametrize(
    ("status", "pods"), [({}, 2), ({"replicas": 0, "availableReplicas": 0}, 2), (None, 2), ({"replicas": 2}, 0)]
)
def test_a_client_side_dry_run_is_new_but_a_workload_with_a_status_has_its_pods(status, pods):
    given = workload("StatefulSet", pod_spec(), replicas=2) | {"status": status}
    given["metadata"]["creationTimestamp"] = None
    assert len(run("plan", "-o", "json", given).objects("Pod")) == pods


def test_a_plan_of_a_plan_changes_nothing(tmp_path):
    path = tmp_path / "dump.json"
    path.write_text(json.dumps(run("plan", EXAMPLES / "training.yaml", "--schedule", "-o", "json").json["objects"]))
    ran = run("plan", path)
    assert "3 pods, 3 claims" in ran.out and "Changed" not in ran.out


def test_of_two_dumped_copies_the_later_version_counts():
    copies = [manifest("Pod", "p", pod_spec(nodeName=f"n{v}"), uid="u", resourceVersion=v) for v in ("10", "9")]
    ran = run("plan", "-o", "json", *copies)
    assert ran.objects("Pod")[0]["spec"]["nodeName"] == "n10"
    assert "more than once" in ran.err


def test_a_manifest_for_an_existing_quota_updates_it():
    def quota(limit, **metadata):
        return manifest("ResourceQuota", "q", {"hard": {DEVICES: limit}}, **metadata)

    dump = [quota(0, uid="q"), manifest("Pod", "p", pod_spec(GENERATED), uid="u"), TEMPLATE]
    assert [run("plan", *dump).status, run("plan", *dump, quota(1)).status] == [1, 0]


@pytest.mark.parametrize(("replicas", "status"), [(1, 0), (2, 1)])
def test_a_quota_dumped_alone_keeps_its_usage(replicas, status):
    hard = {DEVICES: "8", "services": "5"}
    quota = manifest("ResourceQuota", "q", {"hard": hard}, {"hard": hard, "used": {DEVICES: "7", "services": "3"}})
    ran = run("quota", "-o", "json", quota, TEMPLATE, workload("Deployment", pod_spec(GENERATED), replicas=replicas))
    assert (ran.status, ran.json["quotas"][0]["used"]) == (status, {DEVICES: str(7 + replicas), "services": "3"})


def test_a_deleted_group_without_its_pods_keeps_its_claim():
    ending = {"deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": ["scheduling.k8s.io/podgroup-protection"]}
    ran = run(
        "plan", "-o", "json", GROUP_GATES, manifest("PodGroup", "p", {}, uid="u", **ending), held_claim("PodGroup")
    )
    assert [obj["kind"] for obj in ran.json["objects"]] == ["PodGroup", "ResourceClaim"]
    assert ran.objects("ResourceClaim")[0]["status"]["reservedFor"]


def test_a_running_member_keeps_its_own_claim_while_groups_share_none():
    spec = pod_spec(GENERATED, nodeName="n", schedulingGroup={"podGroupName": "g"})
    assert (
        run("plan", "--feature-gates=GenericWorkload=true", manifest("Pod", "p", spec, RECORDED, uid="u")).status == 0
    )


def test_a_running_pod_keeps_its_claim_in_a_dump_of_pods_and_templates():
    template = manifest("ResourceClaimTemplate", "t", {"spec": ONE_GPU}, uid="t")
    ran = run("plan", template, manifest("Pod", "p", pod_spec(GENERATED, nodeName="n"), RECORDED, uid="u"))
    assert ran.status == 0 and "Changed" not in ran.out


@pytest.mark.parametrize(("namespaces", "released"), [(["a"], False), (["a", "b"], True)])
def test_pods_of_one_namespace_say_nothing_of_the_claims_of_another(namespaces, released):
    others = [manifest("Pod", "other", pod_spec(), uid=name, namespace=name) for name in namespaces]
    assert ("released the stale" in run("plan", held_claim(owned=False), *others).out) == released


def test_claims_of_one_namespace_say_nothing_of_the_quota_of_another():
    full = {"hard": {DEVICES: "1"}, "used": {DEVICES: "1"}}
    quota = manifest("ResourceQuota", "q", {"hard": full["hard"]}, full, uid="q", namespace="b")
    elsewhere = manifest("ResourceClaim", "c", ONE_GPU, uid="c", namespace="a")
    ran = run("quota", "-o", "json", quota, elsewhere, manifest("ResourceClaim", "more", ONE_GPU, namespace="b"))
    assert (ran.status, ran.json["quotas"][0]["used"]) == (1, {DEVICES: "2"})


def test_a_dumped_object_without_a_name_is_an_error_that_says_where():
    ran = run("plan", BYSTANDER, manifest("Pod", "", pod_spec(), uid="u"))
    assert ran.status == 2
    assert "line 2: a Pod has a UID or a status, as in a dump, but no metadata.name" in ran.err

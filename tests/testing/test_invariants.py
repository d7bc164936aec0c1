"""Each invariant can fail, and states that only look wrong pass."""

import pytest

from dra_core import Cluster, FeatureGates, testing, to_manifest

pytestmark = pytest.mark.dra(gates={"GenericWorkload": True, "DRAWorkloadResourceClaims": True})


@pytest.fixture
def cluster(dra_cluster):
    """Running pods: `own` has a generated claim, `user` the claim `shared`, and `member` that of its group."""
    for obj in (
        testing.template("t"),
        testing.claim("shared"),
        testing.group("g", templates={"gpu": "t"}),
        testing.pod("own", templates={"gpu": "t"}),
        testing.pod("user", claims={"gpu": "shared"}),
        testing.pod("member", templates={"gpu": "t"}, group="g"),
    ):
        dra_cluster.create(obj)
    dra_cluster.settle()
    assert all(dra_cluster.schedule(name, "node") for name in ("own", "user", "member"))
    testing.check_invariants(dra_cluster)
    return dra_cluster


def faults(cluster):
    with pytest.raises(AssertionError) as caught:
        testing.check_invariants(cluster)
    return [line.strip() for line in str(caught.value).splitlines()[1:]]


def mended(cluster):
    cluster.settle()
    testing.check_invariants(cluster)


def claim_of(cluster, owner):
    return next(claim for claim in cluster.list("ResourceClaim") if claim.metadata.name.startswith(f"{owner}-"))


@pytest.mark.parametrize(("kind", "owner"), [("Pod", "own"), ("PodGroup", "g")])
def test_a_second_claim_for_one_entry_is_doubled(cluster, kind, owner):
    twin = to_manifest(claim_of(cluster, owner))
    first, twin["metadata"]["name"] = twin["metadata"]["name"], "twin"
    del twin["metadata"]["uid"], twin["metadata"]["resourceVersion"]
    cluster.create(twin)
    assert faults(cluster) == [f"doubled claim: {kind} default/{owner} has {first} and twin for its entry gpu"]


@pytest.mark.parametrize("fate", ["done", "gone"])
def test_the_claim_of_an_ended_pod_is_leaked(cluster, fate):
    cluster.create(testing.pod("idle", templates={"gpu": "t"}))
    cluster.settle()
    name = claim_of(cluster, "idle").metadata.name
    cluster.finish("idle") if fate == "done" else cluster.delete("Pod", "idle")
    assert faults(cluster) == [f"leaked claim: ResourceClaim default/{name} belongs to Pod idle, which is {fate}"]
    mended(cluster)


def test_a_deleted_unused_claim_that_keeps_its_finalizer_is_leaked(cluster):
    cluster.delete("ResourceClaim", "shared")
    testing.check_invariants(cluster)
    cluster.patch("ResourceClaim", "shared", {"status": {"reservedFor": None}}, subresource="status")
    assert faults(cluster) == [
        "leaked claim: ResourceClaim default/shared is deleted and unused, but keeps its finalizer"
    ]
    mended(cluster)


def test_a_reservation_for_a_finished_pod_is_stale(cluster):
    cluster.finish("user")
    assert faults(cluster) == ["stale reservation: ResourceClaim default/shared is held by Pod user, which is done"]
    mended(cluster)


def test_a_new_pod_of_the_same_name_does_not_hide_a_stale_reservation(cluster):
    cluster.delete("Pod", "user", grace_period_seconds=0)
    cluster.create(testing.pod("user"))
    assert faults(cluster) == ["stale reservation: ResourceClaim default/shared is held by Pod user, which is gone"]
    mended(cluster)


def test_a_group_that_is_gone_leaves_a_leak_and_a_stale_reservation(cluster):
    cluster.patch("PodGroup", "g", {"metadata": {"finalizers": None}})
    cluster.delete("PodGroup", "g")
    leak, stale = faults(cluster)
    assert leak.startswith("leaked claim") and leak.endswith("belongs to PodGroup g, which is gone")
    assert stale.startswith("stale reservation") and stale.endswith("held by PodGroup g, which is gone")
    mended(cluster)


def test_a_quota_that_differs_from_a_recount_is_wrong(cluster):
    cluster.create(testing.quota("q", {"pods": 9}))
    assert faults(cluster) == [
        "wrong quota: ResourceQuota default/q has status.hard[pods] = nothing, but a recount gives 9",
        "wrong quota: ResourceQuota default/q has status.used[pods] = nothing, but a recount gives 3",
    ]
    mended(cluster)
    cluster.finish("member")
    assert faults(cluster) == ["wrong quota: ResourceQuota default/q has status.used[pods] = 3, but a recount gives 2"]


def test_the_recount_is_on_the_clusters_clock(cluster, dra_clock):
    cluster.create(testing.quota("q", {"pods": 9}))
    cluster.delete("Pod", "user")
    mended(cluster)
    dra_clock.advance(3600)
    assert "recount gives 2" in faults(cluster)[0]
    mended(cluster)


def test_a_foreign_consumer_keeps_a_finished_pods_claim_without_fault(cluster):
    name, consumer = claim_of(cluster, "own").metadata.name, {"resource": "vms", "name": "vm", "uid": "1"}
    cluster.patch("ResourceClaim", name, {"status": {"reservedFor": [consumer]}}, subresource="status")
    cluster.finish("own")
    mended(cluster)
    assert cluster.get("ResourceClaim", name).status.allocation


def test_what_a_disabled_controller_leaves_is_no_fault(cluster):
    cluster.finish("user")
    assert faults(cluster)
    mended(Cluster(cluster.store, FeatureGates.for_version("1.33")))
    assert cluster.get("ResourceClaim", "shared").status.reserved_for

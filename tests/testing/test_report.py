"""The description of a cluster."""

from dra_core import claim_name, testing


def test_it_shows_each_object_and_why_it_waits(dra_cluster):
    dra_cluster.create(testing.quota("q", {"count/resourceclaims.resource.k8s.io": 1}))
    dra_cluster.create(testing.template("t", count=6))
    for name in ("a", "b"):
        dra_cluster.create(testing.pod(name, templates={"gpu": "t"}))
    dra_cluster.create(testing.pod("c", templates={"gpu": "absent"}))
    dra_cluster.create(testing.pod("d"))
    dra_cluster.settle()
    claim = claim_name(dra_cluster.schedule("a", "node-1").pod, "gpu")
    dra_cluster.delete("ResourceClaim", claim)
    before = dra_cluster.dump()

    head, *lines = testing.describe(dra_cluster).splitlines()

    assert head.endswith("at 2026-01-01T00:00:00Z")
    assert lines[0:6:2] == [f"Pod default/{name}: Pending, not bound" for name in "bcd"]
    assert "exceeded quota: q" in lines[1]
    assert lines[3].startswith("    waits: TemplateNotFound: ")
    assert lines[5:7] == ["    waits: for schedule()", f"Pod default/a: Pending, on node-1, gpu={claim}"]
    assert "and 2 more], reserved for [a], terminating with finalizers [resource.kubernetes.io/" in lines[7]
    assert lines[-1] == "ResourceQuota default/q: count/resourceclaims.resource.k8s.io 1/1"
    assert dra_cluster.dump() == before


def test_it_points_out_a_forgotten_settle(dra_cluster):
    for obj in (testing.quota("q", devices=1), testing.template("t"), testing.pod("p", templates={"gpu": "t"})):
        dra_cluster.create(obj)
    text = testing.describe(dra_cluster)
    assert "waits: for settle(), which will generate the claim for entry gpu" in text
    assert "waits: for settle(), which will put its limits in force" in text


def test_it_is_cut_short_and_holds_no_control_character(dra_cluster):
    assert testing.describe(dra_cluster).endswith("no objects")
    dra_cluster.load(testing.template(f"t{number}\x1b[2J") for number in range(5))
    assert testing.describe(dra_cluster, limit=1).splitlines()[1:] == [
        r"ResourceClaimTemplate default/t0\x1b[2J",
        "and 4 more of kind ResourceClaimTemplate",
    ]

"""Builders make what they say, and the cluster accepts it."""

import pytest

from dra_core import Forbidden, ManifestError, claim_name, testing, to_manifest


def test_my_pod_gets_its_claim_and_my_quota_refuses_the_next(dra_cluster):
    dra_cluster.create(testing.quota("gpus", devices=1))
    dra_cluster.create(testing.template("one-gpu"))
    dra_cluster.create(testing.pod("trainer", templates={"gpu": "one-gpu"}))
    dra_cluster.settle()
    assert dra_cluster.get("ResourceClaim", claim_name(dra_cluster.get("Pod", "trainer"), "gpu"))
    with pytest.raises(Forbidden, match="exceeded quota: gpus"):
        dra_cluster.create(testing.claim("next"))


def test_a_pod_has_every_field_that_was_given():
    sources = {"templates": {"gpu": "t"}, "claims": {"nic": "c"}}
    amounts = {"requests": {"cpu": 0.5}, "limits": {"memory": "1Gi"}}
    pod = testing.pod("p", **sources, **amounts, group="g", node="n", namespace="ml", labels={"a": "b"})
    resources = {"requests": {"cpu": "500m"}, "limits": {"memory": "1Gi"}, "claims": [{"name": "gpu"}, {"name": "nic"}]}
    assert to_manifest(pod) == {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "p", "namespace": "ml", "labels": {"a": "b"}},
        "spec": {
            "containers": [{"name": "main", "image": "example.com/app", "resources": resources}],
            "resourceClaims": [
                {"name": "gpu", "resourceClaimTemplateName": "t"},
                {"name": "nic", "resourceClaimName": "c"},
            ],
            "schedulingGroup": {"podGroupName": "g"},
            "nodeName": "n",
        },
    }


@pytest.mark.dra(version=["1.34", "1.37"])
@pytest.mark.parametrize("builder", ["pod", "claim", "template", "device_class", "group", "quota"])
def test_a_name_is_enough_for_a_valid_object(dra_cluster, builder):
    obj = getattr(testing, builder)("x")
    assert dra_cluster.create(obj).key == obj.key


@pytest.mark.dra(gates="GenericWorkload=true,DRAWorkloadResourceClaims=true")
def test_members_share_the_claim_of_their_group(dra_cluster):
    entries = {"gpu": "t"}
    dra_cluster.create(testing.template("t", count=3, device_class="tpu", labels={"team": "ml"}))
    dra_cluster.create(testing.group("g", templates=entries))
    for name in "ab":
        dra_cluster.create(testing.pod(name, templates=entries, group="g"))
    dra_cluster.settle()
    [claim] = dra_cluster.list("ResourceClaim")
    assert {claim_name(pod, "gpu") for pod in dra_cluster.list("Pod")} == {claim.metadata.name}
    assert claim.spec == testing.claim("c", count=3, device_class="tpu").spec
    assert (claim.spec.devices.requests[0].exactly.count, claim.metadata.labels) == (3, {"team": "ml"})


def test_a_quota_of_no_devices_is_a_limit():
    quota = testing.quota("q", {"pods": 0}, devices=0, device_class="tpu", scopes=["BestEffort"])
    hard = {"pods": "0", "tpu.deviceclass.resource.k8s.io/devices": "0"}
    assert to_manifest(quota)["spec"] == {"hard": hard, "scopes": ["BestEffort"]}


def test_a_device_class_can_back_an_extended_resource():
    built = testing.device_class(extended_resource="example.com/gpu")
    assert (built.key, built.spec.extended_resource_name) == (("DeviceClass", "", "gpu.example.com"), "example.com/gpu")


def test_a_wrong_argument_is_explained():
    with pytest.raises(TypeError, match="templates maps entry names"):
        testing.pod("p", templates=["one-gpu"])
    with pytest.raises(ManifestError, match=r"Pod 'p': spec.containers\[0\].resources.requests.cpu"):
        testing.pod("p", requests={"cpu": "lots"})

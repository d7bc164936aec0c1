import copy
import json
import pickle
from datetime import UTC, datetime

import attrs
import pytest

from dra_core import ManifestError, Pod, Quantity, Unstructured, from_manifest, to_manifest
from tests.support.manifests import claim, group, pod, template

FLAT = {"name": "gpu", "deviceClassName": "gpu", "count": 2, "tolerations": [{"key": "k"}], "future": 1}
OLD_POD = pod() | {"spec": {"resourceClaims": [{"name": "gpu", "source": {"resourceClaimTemplateName": "t"}}]}}


def versioned(version, kind, spec):
    return {"apiVersion": f"resource.k8s.io/{version}", "kind": kind, "metadata": {"name": "x"}, "spec": spec}


ROUND_TRIPS = [
    pod(templates={"a": "t"}, claims={"b": "c"}, labels={"x": "y"}, managedFields=[{"fieldsV1": {"f:spec": {}}}]),
    pod(status={}, finalizers=[], labels={}),
    pod() | {"future": {"nested": [1, None, {"deep": 1.5}]}},
    {"apiVersion": "v1", "kind": "Pod"},
    OLD_POD,
    group(templates={"a": "t"}),
    template(),
    claim(status={"reservedFor": [], "allocation": {}}),
    versioned("v1beta1", "ResourceClaim", {"devices": {"requests": [FLAT, {"name": "b", "firstAvailable": [FLAT]}]}}),
    versioned("v1alpha3", "ResourceClaimTemplate", {"spec": {"controller": "c", "devices": {"requests": [FLAT]}}}),
    versioned("v1alpha2", "ResourceClaim", {"resourceClassName": "gpu"}),
    versioned("v1beta1", "ResourceSlice", {"devices": [{"name": "a", "basic": {"taints": []}}, {"basic": {}}]}),
    {"apiVersion": "kueue.x-k8s.io/v1beta1", "kind": "Workload", "metadata": {"name": "w"}, "spec": {"podSets": 3}},
]


@pytest.mark.parametrize("manifest", ROUND_TRIPS)
def test_a_manifest_comes_back_as_it_went_in_also_through_pickle(manifest):
    obj = from_manifest(manifest)
    for each in (obj, pickle.loads(pickle.dumps(obj)), copy.deepcopy(obj)):
        assert json.dumps(to_manifest(each), sort_keys=True) == json.dumps(manifest, sort_keys=True)
        assert each == obj
        assert hash(each) == hash(obj)


def test_older_shapes_read_as_v1():
    old = from_manifest(versioned("v1beta1", "ResourceClaim", {"devices": {"requests": [FLAT]}}))
    assert old.spec.devices.requests[0].exactly.count == 2
    assert from_manifest(OLD_POD).spec.resource_claims[0].resource_claim_template_name == "t"


def test_objects_share_nothing_with_the_manifests_on_either_side():
    manifest = pod(labels={"a": "b"}) | {"future": {"list": [1]}}
    obj, original = from_manifest(manifest), copy.deepcopy(manifest)
    for data in (manifest, to_manifest(obj)):
        data["metadata"]["labels"]["a"] = "changed"
        data["future"]["list"].append(2)
    assert to_manifest(obj) == original


def test_objects_cannot_be_changed():
    obj = from_manifest(pod(labels={"a": "b"}) | {"future": {"x": 1}})
    with pytest.raises(AttributeError):
        obj.metadata.name = "other"
    for mapping in (obj.metadata.labels, obj.extra["future"], obj.metadata.annotations):
        with pytest.raises(TypeError, match="immutable"):
            mapping["a"] = "c"


def test_attrs_evolve_takes_its_own_copy_of_a_dict():
    labels = {"a": "b"}
    meta = attrs.evolve(from_manifest(pod()).metadata, labels=labels)
    labels["a"] = "changed"
    assert meta.labels == {"a": "b"}


def test_what_yaml_libraries_produce_is_read_as_kubectl_would_send_it():
    manifest = pod(creationTimestamp=datetime(2026, 1, 2, tzinfo=UTC), labels=None, annotations={1: None})
    manifest["spec"]["overhead"] = {"cpu": 0.5, "memory": 1024}
    obj = from_manifest(manifest)
    assert obj.metadata.creation_timestamp == "2026-01-02T00:00:00Z"
    assert (obj.metadata.labels, obj.metadata.annotations) == ({}, {"1": ""})
    assert obj.spec.overhead == {"cpu": Quantity("500m"), "memory": Quantity("1Ki")}


def test_a_kind_of_another_group_is_not_taken_for_ours():
    volcano = from_manifest(group() | {"apiVersion": "scheduling.volcano.sh/v1beta1"})
    assert isinstance(volcano, Unstructured)
    assert volcano.key[0] == "PodGroup.scheduling.volcano.sh"
    assert isinstance(from_manifest(pod()), Pod)


def cyclic():
    value = {}
    value["self"] = value
    return value


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("text", "expected a manifest"),
        ({"apiVersion": "v1"}, "kind: is missing"),
        ({"apiVersion": "v1", "Kind": "Pod"}, "'Kind' is probably a misspelling"),
        ({"kind": "Pod"}, "apiVersion: is missing"),
        (claim() | {"kind": "resourceclaim"}, "did you mean 'ResourceClaim'"),
        (claim() | {"apiVersion": "v1"}, "did you mean 'resource.k8s.io/v1'"),
        (pod() | {"spec": {"containers": {"name": "a"}}}, "Pod 'p': spec.containers: expected a list, got a mapping"),
        (pod() | {"spec": {"containers": [{}, {"name": 3}]}}, r"spec.containers\[1\].name: expected a string"),
        (pod(labels={"version": 1}), "metadata.labels.version: expected a string, got the number 1; put it in quotes"),
        (pod(generation=True), "expected an integer, got the boolean true"),
        (pod(generation=2**70), "at most 64 bits"),
        (pod(deletionTimestamp="yesterday"), "metadata.deletionTimestamp: expected a timestamp"),
        (pod() | {"spec": {"overhead": {"memory": "1GB"}}}, "spec.overhead.memory: '1GB' is not a quantity: did you"),
        (pod() | {"future": [{"x": {1}}]}, r"future\[0\].x: a value of type set"),
        (pod() | {"future": cyclic()}, "nested more than 100 levels"),
        (claim() | {"apiVersion": "resource.k8s.io/v1beta1"}, r"requests\[0\].exactly: this API version has no such"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_field_and_cause(manifest, message):
    with pytest.raises(ManifestError, match=message) as caught:
        from_manifest(manifest)
    assert caught.value.code == 400

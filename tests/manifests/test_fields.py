"""Wrong types and misspelt fields."""

import re
import warnings

import pytest
from kubernetes import client

from dra_core import DraWarning, ManifestError, load_manifests, to_manifest
from dra_core.manifests.misspelling import doubtful_fields

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
DEPLOYMENT = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\n"
CRON_JOB = "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\n"
CLAIM = "apiVersion: resource.k8s.io/v1\nkind: ResourceClaim\nmetadata: {name: a}\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (POD + "spec:\n  containers:\n  - name: c\n  - name: 5", 7, "spec.containers[1].name: expected a string"),
        (
            POD + "spec:\n  overhead:\n    a.b/c: 1\n    a.b/c.d: 1GB",
            7,
            "spec.overhead.a.b/c.d: '1GB' is not a quantity: did you mean",
        ),
        (POD + "---\n\napiVersion: v1\nmetadata: {name: b}", 6, "object 'b': kind: is missing"),
        (CLAIM.replace("ResourceClaim", "resourceclaim"), 2, "did you mean 'ResourceClaim'?"),
        (DEPLOYMENT + "spec:\n  replicas: '3'", 5, "Deployment 'a': spec.replicas: expected an integer"),
        (DEPLOYMENT + "spec: []", 4, "spec: expected a mapping"),
        (
            CRON_JOB + "spec:\n  jobTemplate:\n    spec: {template: {spec: {resourceClaims: gpu}}}",
            6,
            "spec.jobTemplate.spec.template.spec.resourceClaims: expected a list",
        ),
    ],
)
def test_an_error_has_the_file_the_line_the_field_and_the_cause(tmp_path, text, line, message):
    path = tmp_path / "input.yaml"
    path.write_text(text)
    with pytest.raises(ManifestError, match=f"^{re.escape(str(path))}, line {line}: .*{re.escape(message)}") as caught:
        load_manifests(path)
    assert caught.value.causes[0].field in caught.value.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POD + "spec: {resourceclaims: []}", "spec.resourceclaims: unknown field; did you mean 'resourceClaims'?"),
        (POD + "spec: {resourceClaims: [{resourceClaimTemplate: t}]}", "did you mean 'resourceClaimTemplateName'?"),
        (POD + "spec: {resourceClaims: [{source: {resourceClaim: t}}]}", "did you mean 'resourceClaimName'?"),
        (POD + "spec: {containers: [{comand: [a]}]}", "did you mean 'command'?"),
        (POD + "spec: {containers: [{resourceClaims: []}]}", "it belongs one level up"),
        (POD + "spec: {containers: [{claims: []}]}", "it belongs under 'resources'"),
        (POD + "spec: {containers: [{resources: {resourceClaims: []}}]}", "did you mean 'claims'?"),
        (DEPLOYMENT + "spec: {replica: 3}", "did you mean 'replicas'?"),
        (DEPLOYMENT + "spec: {resourceClaims: []}", "it belongs under 'template.spec'"),
        (CRON_JOB + "spec: {jobTemplate: {spec: {template: {spec: {resourceClaim: []}}}}}", "'resourceClaims'?"),
        (CLAIM + "spec: {devices: {requests: [{deviceClassName: gpu}]}}", "it belongs under 'exactly'"),
    ],
)
def test_a_slip_is_warned_of(text, message):
    with pytest.warns(DraWarning, match=f"line 4: .*{re.escape(message)}"):
        load_manifests(text)


def test_a_field_that_resembles_none_is_carried_in_silence_and_so_is_an_older_shape():
    with warnings.catch_warnings(action="error"):
        assert to_manifest(load_manifests(POD + "spec: {teleport: true}")[0])["spec"] == {"teleport": True}
        load_manifests(CLAIM.replace("v1", "v1beta1") + "spec: {devices: {requests: [{deviceClassName: gpu}]}}")


def test_a_flood_of_warnings_is_counted():
    with pytest.warns(DraWarning) as caught:
        load_manifests("\n---\n".join([POD + "specs: {}"] * 50))
    assert [len(caught), str(caught[-1].message)] == [21, "<text>: 30 more warnings"]


def every_field(model, depth=0):
    """A manifest with each field that the official client knows."""
    name = next(
        (word for word in re.findall(r"\w+", model) if hasattr(getattr(client, word, None), "attribute_map")), None
    )
    if name is None or depth > 12:
        return None
    cls = getattr(client, name)
    fields = {
        key: every_field(str(cls.openapi_types[attribute]), depth + 1) for attribute, key in cls.attribute_map.items()
    }
    return [fields] if model.lower().startswith("list") else fields


@pytest.mark.parametrize(
    ("api_version", "kinds"),
    [
        ("v1", "Pod Namespace ResourceQuota ReplicationController"),
        ("apps/v1", "Deployment StatefulSet DaemonSet ReplicaSet"),
        ("batch/v1", "Job CronJob"),
        ("resource.k8s.io/v1", "ResourceClaim ResourceClaimTemplate DeviceClass"),
        ("resource.k8s.io/v1beta1", "ResourceClaim ResourceClaimTemplate DeviceClass"),
    ],
)
def test_no_real_field_is_warned_of(api_version, kinds):
    for kind in kinds.split():
        model = api_version.rpartition("/")[2].capitalize() + kind
        manifest = every_field(model) or every_field(f"Resource{model}")
        (obj,) = load_manifests(f"{{apiVersion: {api_version}, kind: {kind}}}")
        assert manifest["spec"]
        assert list(doubtful_fields(manifest, obj)) == []

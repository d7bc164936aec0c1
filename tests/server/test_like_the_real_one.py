"""Each of these runs against `serve` and against Kubernetes 1.34.3."""

import json
from contextlib import closing

import pytest

from tests.server.conformance.case import APPLY, JSON_PATCH, MERGE, TABLE, eventually, expect, names, summary, version
from tests.server.conformance.objects import (
    CLAIMS,
    EVENTS,
    LEASES,
    MAPS,
    NEW_EVENTS,
    PODS,
    SLICES,
    Kind,
    claim,
    definition,
    device_slice,
    manifest,
    pod,
)

DEPLOYMENTS = Kind("apps/v1", "Deployment", "deployments")
A, NEW = manifest(MAPS, "a"), manifest(MAPS, "new")

ANSWERS = [  # `~` is the ConfigMaps of the namespace, where `a` exists.
    ("GET", "/apis/apps/v9", None, None, 404, "NotFound"),
    ("GET", "/api/v1/pods/a", None, None, 404, "NotFound"),
    ("GET", "/api/v1/namespaces/default/nodes", None, None, 404, "NotFound"),
    ("GET", "/api/v1/namespaces/default/status", None, None, 200, "Namespace"),
    ("GET", "~/a/status", None, None, 404, "NotFound"),
    ("GET", "~/a?watch=1", None, None, 200, "ConfigMap"),
    ("POST", "/api", {}, None, 405, "MethodNotAllowed"),
    ("PUT", "~", A, None, 405, "MethodNotAllowed"),
    ("POST", "~/a", A, None, 405, "MethodNotAllowed"),
    ("POST", "/api/v1/configmaps", NEW, None, 405, "MethodNotAllowed"),
    ("DELETE", "/api/v1/configmaps", None, None, 405, "MethodNotAllowed"),
    ("DELETE", "/api/v1/namespaces", None, None, 405, "MethodNotAllowed"),
    ("POST", "~", b"[]", None, 400, "BadRequest"),
    ("POST", "~", b"\xff", None, 400, "BadRequest"),
    ("POST", "~", b"[" * 100_000, None, 400, "BadRequest"),
    ("POST", "~", b'{"metadata": {"name": "new"}, "data": {"a": NaN}}', None, 400, "BadRequest"),
    ("POST", "~", {"metadata": 3}, None, 400, "BadRequest"),
    ("POST", "~", {"metadata": {"name": 3}}, None, 400, "BadRequest"),
    ("POST", "~", {"metadata": []}, None, 400, "BadRequest"),
    ("POST", "~", NEW | {"data": {"port": 80}}, None, 400, "BadRequest"),
    ("POST", "~", NEW | {"binaryData": {"a": "not base64"}}, None, 400, "BadRequest"),
    ("POST", "~", NEW | {"binaryData": {"a": "YQ==\n", "b": None}, "data": None}, None, 201, "ConfigMap"),
    ("POST", "~", {}, None, 422, "Invalid"),
    ("POST", "~", b" " * (3 * 2**20 + 1), None, 413, "RequestEntityTooLarge"),
    ("POST", "~", b"metadata:\n  name: new", "application/yaml", 201, "ConfigMap"),
    ("POST", "~", b"a: [", "application/yaml", 400, "BadRequest"),
    ("POST", "~?dryRun=x", NEW, None, 422, "Invalid"),
    ("POST", "~?fieldValidation=x", NEW, None, 422, "Invalid"),
    ("POST", "~?fieldValidation=Strict", NEW | {"date": {}}, None, 400, "BadRequest"),
    ("PUT", "~/a", manifest(MAPS, ""), None, 400, "BadRequest"),
    ("PUT", "~/new", NEW, None, 404, "NotFound"),
    ("PATCH", "~/a", {}, None, 415, "UnsupportedMediaType"),
    ("PATCH", "~/a", [], MERGE, 400, "BadRequest"),
    ("PATCH", "~/a", {}, JSON_PATCH, 400, "BadRequest"),
    ("PATCH", "~/a", {"metadata": {"uid": "other"}}, MERGE, 422, "Invalid"),
    ("PATCH", "~/a", {"metadata": {"name": "other"}}, MERGE, 400, "BadRequest"),
    ("PATCH", "~/a?force=true", {}, MERGE, 422, "Invalid"),
    ("PATCH", "~/a?fieldValidation=Strict", {"date": {}}, MERGE, 422, "Invalid"),
    ("PATCH", "~/a?fieldValidation=Strict", {"date": None}, MERGE, 200, "ConfigMap"),
    ("PATCH", "~/a?fieldValidation=Strict", {"metadata": {"$retainKeys": ["name"]}}, MERGE, 422, "Invalid"),
    ("PATCH", "~/a", A, APPLY, 422, "Invalid"),
    ("PATCH", "~/a?fieldManager=m", {}, APPLY, 400, "BadRequest"),
    ("PATCH", "~/a?fieldManager=m", b"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}", APPLY, 200, "ConfigMap"),
    ("GET", "~?limit=x", None, None, 400, "BadRequest"),
    ("GET", "~?limit=-1", None, None, 200, "ConfigMapList"),
    ("GET", "~?continue=x", None, None, 400, "BadRequest"),
    ("GET", "~?resourceVersion=x", None, None, 400, "BadRequest"),
    ("GET", "~?resourceVersion=-1", None, None, 400, "BadRequest"),
    ("GET", "~?resourceVersionMatch=Exact", None, None, 422, "Invalid"),
    ("GET", "~?resourceVersionMatch=Exact&resourceVersion=0", None, None, 422, "Invalid"),
    ("GET", "~?sendInitialEvents=true", None, None, 422, "Invalid"),
    ("GET", "~?watch=1&sendInitialEvents=true", None, None, 422, "Invalid"),
    ("GET", "~?watch=1&resourceVersionMatch=NotOlderThan", None, None, 422, "Invalid"),
    ("GET", "~?watch=1&labelSelector=a+in+(", None, None, 400, "BadRequest"),
    ("GET", "~?watch=1&fieldSelector=data.a%3Db", None, None, 400, "BadRequest"),
    ("DELETE", "~/a?propagationPolicy=x", None, None, 422, "Invalid"),
    ("DELETE", "~/a", {"orphanDependents": True, "propagationPolicy": "Orphan"}, None, 422, "Invalid"),
    ("DELETE", "~/a", {"dryRun": ["All", "x"]}, None, 422, "Invalid"),
    ("DELETE", "~/a", None, None, 200, "Status"),
    ("DELETE", "~", None, None, 200, "ConfigMapList"),
]


@pytest.mark.parametrize("row", ANSWERS, ids=lambda row: f"{row[0]} {row[1]} {str(row[2])[:30]}")
def test_the_answer_to_an_odd_request(either, row):
    method, path, body, media_type, *wanted = row
    either.create(A)
    headers = {"Content-Type": media_type} if media_type else None
    code, answer = either.request(method, path.replace("~", either.path(MAPS)), body, headers)
    assert [code, answer.get("reason", answer["kind"])] == wanted, answer


@pytest.mark.parametrize("options", [{"preconditions": "uid"}, {"orphanDependents": "no"}, {"dryRun": "All"}])
def test_malformed_options_delete_nothing(either, options):
    stored = either.create(A)
    expect(either.try_delete(MAPS, "a", **options), 400, 500)
    assert either.get(MAPS, "a") == stored


@pytest.mark.parametrize("field", [{"env": [{"name": "N", "value": 1}]}, {"args": [1]}, {"command": "sleep 1"}])
def test_a_container_with_a_wrong_type_is_refused(either, field):
    spec = {"containers": [{"name": "main", "image": "main:1", **field}]}
    expect(either.post(pod("p", spec=spec)), 400)
    deployment = manifest(DEPLOYMENTS, "d", spec={"template": {"spec": spec}})
    expect(either.request("POST", either.path(DEPLOYMENTS), deployment), 400)


def test_a_pod_has_the_defaults_that_clients_count_on(either):
    assert (
        either.create(pod("p"))["spec"].items() >= {"schedulerName": "default-scheduler", "securityContext": {}}.items()
    )
    expect(either.put(either.get(PODS, "p")), 200)


def test_a_binding_is_also_taken_at_its_older_path(either):
    either.create(pod("p"))
    path = f"/api/v1/namespaces/{either.ns}/bindings"
    expect(either.request("POST", path, {"metadata": {"name": "p"}, "target": 3}), 400)
    expect(either.request("POST", path, {"metadata": {"name": "p"}, "target": {"name": "n"}}), 201)
    assert either.get(PODS, "p")["spec"]["nodeName"] == "n"


def test_an_unknown_field_is_dropped_with_a_warning(either):
    with closing(either.server.connect()) as connection:
        either.server.send(connection, "POST", either.path(PODS), pod("p", spec={"nodeNam": "n"}), {})
        response = connection.getresponse()
        assert response.getheader("Warning") == r'299 - "unknown field \"spec.nodeNam\""'
        assert "nodeNam" not in json.load(response)["spec"]


def test_a_list_of_an_exact_version_is_of_the_past(either):
    first = either.create(manifest(MAPS, "a", {"labels": {"on": "yes"}}))
    either.patch(MAPS, "a", {"metadata": {"labels": None}})
    either.create(manifest(MAPS, "b", {"labels": {"on": "yes"}}))
    [then] = either.items(MAPS, resourceVersion=version(first), resourceVersionMatch="Exact", labelSelector="on")
    assert (then["metadata"]["name"], version(then)) == ("a", version(first))


def test_a_page_counts_the_rest(either):
    for name in "abc":
        either.create(manifest(MAPS, name))
    assert either.get(MAPS, limit=1)["metadata"]["remainingItemCount"] == 2


def test_metadata_alone_is_listed_and_watched(either):
    accept = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1"
    either.create(manifest(MAPS, "a", data={"x": "y"}))
    listed = expect(either.request("GET", either.path(MAPS), None, {"Accept": accept.format("List")}), 200)
    assert (listed["kind"], sorted(listed["items"][0])) == (
        "PartialObjectMetadataList",
        ["apiVersion", "kind", "metadata"],
    )
    response = either.open(either.path(MAPS), {"Accept": accept.format("")}, resourceVersion=version(listed))
    either.delete(MAPS, "a")
    assert json.loads(response.readline())["object"]["kind"] == "PartialObjectMetadata"


def test_a_deployment_is_scaled(either):
    labels = {"app": "a"}
    selector = {"matchLabels": labels, "matchExpressions": [{"key": "old", "operator": "DoesNotExist"}]}
    spec = {"replicas": 1, "selector": selector, "template": {"metadata": {"labels": labels}, "spec": pod("p")["spec"]}}
    expect(either.request("POST", either.path(DEPLOYMENTS), manifest(DEPLOYMENTS, "d", spec=spec)), 201)
    scale, path = either.get(DEPLOYMENTS, "d/scale"), either.path(DEPLOYMENTS, "d/scale")
    assert (scale["kind"], scale["spec"], scale["status"]["selector"]) == ("Scale", {"replicas": 1}, "app=a,!old")
    assert expect(either.request("PUT", path, scale | {"spec": {"replicas": 0}}), 200)["spec"] == {}
    expect(either.request("PUT", path, scale), 409)
    expect(either.try_patch(DEPLOYMENTS, "d/scale", {"spec": {"replicas": -1}}), 422)
    either.patch(DEPLOYMENTS, "d/scale", {"spec": {"replicas": 2}})
    either.patch(DEPLOYMENTS, "d/scale", [{"op": "replace", "path": "/spec/replicas", "value": 3}], JSON_PATCH)
    assert either.get(DEPLOYMENTS, "d")["spec"]["replicas"] == 3


def test_a_definition_gives_versions_columns_a_scale_and_a_schema(either):
    widgets = Kind(f"{either.ns}.example.com/v1", "Widget", "widgets")
    crd = definition(widgets)
    size = {"type": "object", "properties": {"size": {"type": "integer"}}}
    status = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    ready = '.status.conditions[?(@.type=="Ready")].status'
    stable = crd["spec"]["versions"][0] | {
        "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": size, "status": status}}},
        "subresources": {"scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}},
        "additionalPrinterColumns": [{"name": "Ready", "type": "string", "jsonPath": ready}],
        "selectableFields": [{"jsonPath": ".spec.size"}],
    }
    crd["spec"]["versions"] = [stable | {"name": "v1beta1", "storage": False}, stable]
    either.create(crd)
    eventually(lambda: either.established(widgets))
    assert either.request("GET", f"/apis/{widgets.group}").body["preferredVersion"]["version"] == "v1"

    expect(either.post(manifest(widgets, "w", spec={"seize": 1}), fieldValidation="Strict"), 400)
    either.create(manifest(widgets, "w", spec={"size": 1}, status={"conditions": [{"type": "Ready", "status": "No"}]}))
    assert either.request("GET", either.path(widgets), None, {"Accept": TABLE}).body["rows"][0]["cells"] == ["w", "No"]
    watch = either.watch(widgets, fieldSelector="spec.size=4")
    either.patch(widgets, "w/scale", {"spec": {"replicas": 4}})
    assert summary(watch.take(1)) == ["ADDED w"]
    older = widgets._replace(api_version=f"{widgets.group}/v1beta1")
    patched = either.patch(older, "w", {"metadata": {"labels": {"a": "b"}}})
    assert (patched["apiVersion"], patched["spec"]) == (older.api_version, {"size": 4})


def test_an_event_is_patched_and_selected_in_its_new_spelling(either):
    about = {"kind": "Pod", "name": "p", "namespace": either.ns}
    either.create(manifest(EVENTS, "e", involvedObject=about, message="one"))
    either.patch(NEW_EVENTS, "e", [{"op": "test", "path": "/note", "value": "one"}], JSON_PATCH)
    assert names(either.items(NEW_EVENTS, fieldSelector="regarding.name=p")) == ["e"]
    assert either.items(NEW_EVENTS, fieldSelector="regarding.name=q") == []


def test_a_binding_checks_its_uid_and_annotates(either):
    either.create(pod("p"))
    path, target = either.path(PODS, "p/binding"), {"target": {"name": "n"}}
    expect(either.request("POST", path, {"metadata": {"name": "p", "uid": "other"}} | target), 409)
    expect(either.request("POST", path, {"metadata": {"name": "p", "annotations": {"a": "b"}}} | target), 201)
    assert either.get(PODS, "p")["metadata"]["annotations"] == {"a": "b"}


def test_a_claim_has_an_empty_status_to_patch_into(either):
    assert either.create(claim("c"))["status"] == {}
    steps = [{"op": "add", "path": "/status/devices", "value": []}]
    either.patch(CLAIMS, "c/status", steps, JSON_PATCH)


@pytest.mark.parametrize(
    ("kind", "obj", "cells"),
    [
        (PODS, pod("a"), {"Ready": "0/2", "Status": "Pending", "Restarts": "0", "IP": "<none>", "Node": "<none>"}),
        (MAPS, manifest(MAPS, "a", data={"x": "y"}), {"Data": 1}),
        (LEASES, manifest(LEASES, "a", spec={"holderIdentity": "me"}), {"Holder": "me"}),
        (SLICES, device_slice("table", "n", "d.example.com"), {"Node": "n", "Driver": "d.example.com", "Pool": "n"}),
    ],
    ids=lambda each: getattr(each, "kind", ""),
)
def test_a_table_has_the_cells_of_its_kind(either, kind, obj, cells):
    name = either.create(obj)["metadata"]["name"]
    table = expect(either.request("GET", either.path(kind, name), None, {"Accept": TABLE}, includeObject="Object"), 200)
    either.delete(kind, name)
    [row] = table["rows"]
    found = dict(zip((column["name"] for column in table["columnDefinitions"]), row["cells"], strict=True))
    assert found.items() >= cells.items()
    assert row["object"]["kind"] == kind.kind

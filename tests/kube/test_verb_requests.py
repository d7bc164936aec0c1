"""What the keywords of the verbs put on the wire, and how a kind's name finds its URL."""

import pytest

from dra_core import BadRequest, Delete, Patch, Plan, Unavailable, apply
from dra_core.errors import NotServed
from tests.support.running import claim, pod

POD = "/api/v1/namespaces/default/pods/p"
CLAIM = "/apis/resource.k8s.io/{}/namespaces/default/resourceclaims/c"


@pytest.mark.parametrize(
    ("patch", "patch_type", "content_type"),
    [
        ({}, "merge", "application/merge-patch+json"),
        ([], "merge", "application/json-patch+json"),
        ([], "json", "application/json-patch+json"),
        ({}, "strategic", "application/strategic-merge-patch+json"),
        (pod("p"), "apply", "application/apply-patch+yaml"),
    ],
)
def test_a_patch_has_the_content_type_of_its_type(server, client, patch, patch_type, content_type):
    server.answer(POD, pod("p"))
    client.patch("Pod", "p", patch, patch_type=patch_type)
    seen = server.seen[-1]
    assert (seen.method, seen.query, seen.headers["Content-Type"], seen.body) == ("PATCH", {}, content_type, patch)


def test_the_options_of_a_write_are_text_in_the_query(server, client):
    for path in (POD.removesuffix("/p"), f"{POD}/status", POD):
        server.answer(path, pod("p"))
    options = {"dry_run": True, "field_manager": "a&force=true"}
    client.create(pod("p"), **options)
    client.update(pod("p"), "status", **options)
    client.patch("Pod", "p", pod("p"), patch_type="apply", force=True, **options)
    query = {"dryRun": "All", "fieldManager": "a&force=true"}
    sent = [(seen.method, seen.query) for seen in server.seen[-3:]]
    assert sent == [("POST", query), ("PUT", query), ("PATCH", query | {"force": "true"})]


def test_every_page_of_a_list_has_the_selectors(server, client):
    for more in ("next", None):
        server.answer("/api/v1/pods", {"metadata": {"resourceVersion": "7", "continue": more}})
    assert client.list("Pod", label_selector={"a": "b", "c": ""}, field_selector="spec.nodeName=n").revision == 7
    query = {"labelSelector": "a=b,c=", "fieldSelector": "spec.nodeName=n", "limit": "500"}
    assert [seen.query for seen in server.seen[-2:]] == [query, query | {"continue": "next"}]


def test_a_patch_is_sent_in_the_version_that_it_is_written_in_or_not_at_all(server, client):
    server.serve("resource.k8s.io", ["v1", "v1beta2"], "ResourceClaim", "resourceclaims")
    older = claim("c") | {"apiVersion": "resource.k8s.io/v1beta2"}
    server.fixed[CLAIM.format("v1beta2")] = older
    client.patch("ResourceClaim", "c", older, patch_type="apply", field_manager="me")
    client.patch("ResourceClaim", "c", {}, api_version=older["apiVersion"])
    with pytest.raises(BadRequest, match=r"does not serve ResourceClaim in 'resource\.k8s\.io/v1beta1'"):
        client.patch("ResourceClaim", "c", {}, api_version="resource.k8s.io/v1beta1")
    assert [seen.path for seen in server.seen if seen.method == "PATCH"] == [CLAIM.format("v1beta2")] * 2


def test_a_plans_patch_holds_nothing_more_though_a_delete_follows(server, client):
    """The delete may be refused, and the claim then lives on with whatever the patch did to it."""
    server.serve("resource.k8s.io", ["v1"], "ResourceClaim", "resourceclaims")
    server.fixed[CLAIM.format("v1")] = claim("c")
    release = Patch.merge(claim("c", uid="u", finalizers=["a/b"]), {"metadata": {"finalizers": None}})
    apply(Plan((release, Delete(release.object))), client)
    assert server.requests(CLAIM.format("v1"))[0].body == {"metadata": {"finalizers": None, "uid": "u"}}


def serve_mice(server, *groups):
    for group in groups:
        server.serve(group, ["v1"], "Mouse", "mice")
    server.fixed["/apis"] = {"groups": [{"name": group, "versions": [{"version": "v1"}]} for group in groups]}


def test_a_kind_needs_its_group_only_if_several_have_it(server, client):
    serve_mice(server, "a.test", "b.test")
    with pytest.raises(BadRequest, match=r"say Mouse\.a\.test or Mouse\.b\.test"):
        client.delete("Mouse", "m")
    with pytest.raises(NotServed):
        client.delete("Rat", "r")
    assert {seen.method for seen in server.seen} == {"GET"}


def test_a_group_that_is_down_matters_only_if_no_other_has_the_kind(server, client):
    serve_mice(server, "a.test", "b.test")
    for _ in range(2):
        server.answer("/apis/a.test/v1", b"down", 503)
    server.answer("/apis/b.test/v1/mice", {"items": [{"metadata": {"name": "m", "namespace": "a"}}]})
    assert [obj.key for obj in client.list("Mouse")] == [("Mouse.b.test", "a", "m")]
    with pytest.raises(Unavailable, match="down"):
        client.list("Rat")


@pytest.mark.parametrize("api_version", ["v1", "a.test/v2"])
def test_a_custom_object_is_never_sent_as_another_version_or_group(server, client, api_version):
    serve_mice(server, "a.test")
    with pytest.raises(BadRequest, match="no equivalent"):
        client.create({"apiVersion": api_version, "kind": "Mouse", "metadata": {"name": "m"}})


def test_replies_of_one_resource_version_may_differ(server, client):
    """A patch that removes the last finalizer is answered with the version before it."""
    for finalizers in (["a/b"], []):
        server.answer(POD, {"metadata": {"name": "p", "resourceVersion": "5", "finalizers": finalizers}})
    assert [client.patch("Pod", "p", {}).metadata.finalizers for _ in range(2)] == [("a/b",), ()]

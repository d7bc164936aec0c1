"""CustomResourceDefinitions and their objects, over raw HTTP."""

from tests.server.conformance.case import STRATEGIC, Case, eventually, expect, failure, names, same
from tests.server.conformance.objects import CLAIMS, CRDS, claim, manifest, owner


def check_object_owns_a_claim(case: Case) -> None:
    """The real collector looks for new kinds every 30 seconds."""
    widgets = case.define()
    case.create(claim("a", ownerReferences=[owner(case.create(manifest(widgets, "w")))]))
    case.delete(widgets, "w")
    eventually(lambda: case.gone(CLAIMS, "a"), 70)


def check_is_discovered_with_its_plural_and_scope(case: Case) -> None:
    cacti = case.define("Cactus", "cacti", namespaced=False)
    rows = {row["name"]: row for row in expect(case.request("GET", cacti.root), 200)["resources"]}
    same((sorted(rows), rows["cacti"]["namespaced"]), (["cacti", "cacti/status"], False))
    eventually(lambda: cacti.group in [group["name"] for group in case.request("GET", "/apis").body["groups"]])
    assert "namespace" not in case.create(manifest(cacti, "a", spec={"any": [1, {"thing": None}]}))["metadata"]
    listed = case.get(cacti)
    same((listed["kind"], names(listed["items"])), ("CactusList", ["a"]))
    same((listed["items"][0]["kind"], listed["items"][0]["spec"]), ("Cactus", {"any": [1, {"thing": None}]}))


def check_status_subresource_and_generation(case: Case) -> None:
    def after(name: str, number: int) -> tuple[object, ...]:
        patched = case.patch(widgets, name, {"spec": {"n": number}, "status": {"n": number}})
        return patched["spec"], patched.get("status"), patched["metadata"]["generation"]

    widgets = case.define()
    made = case.create(manifest(widgets, "w", spec={"n": 1}, status={"n": 1}))
    same((made.get("status"), made["metadata"]["generation"]), (None, 1))
    same(after("w/status", 2), ({"n": 1}, {"n": 2}, 1))
    same(after("w", 3), ({"n": 3}, {"n": 2}, 2))
    same(case.patch(widgets, "w", {"metadata": {"labels": {"a": "b"}}})["metadata"]["generation"], 2)


def check_what_custom_objects_lack(case: Case) -> None:
    widgets = case.define(status=False)
    same(case.create(manifest(widgets, "w", status={"n": 1}))["status"], {"n": 1})
    expect(case.try_patch(widgets, "w/status", {"status": {"n": 2}}), 404)
    failure(case.try_patch(widgets, "w", {"spec": {}}, STRATEGIC), 415, "UnsupportedMediaType")
    failure(case.put(manifest(widgets, "w")), 422, "Invalid")  # An update needs a resourceVersion.
    failure(case.post(manifest(widgets, "Not_A_Name")), 422, "Invalid")


def check_deleting_it_deletes_its_objects(case: Case) -> None:
    widgets = case.define()
    case.create(manifest(widgets, "w"))
    case.delete(CRDS, widgets.resource)
    eventually(lambda: case.gone(CRDS, widgets.resource) and case.gone(widgets, ""))
    case.define()
    same(case.items(widgets), [])

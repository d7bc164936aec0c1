"""Discovery and the plain verbs, over raw HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.server.conformance.case import (
    APPLY,
    JSON_PATCH,
    STRATEGIC,
    Case,
    eventually,
    expect,
    failure,
    names,
    optional,
    same,
    version,
)
from tests.server.conformance.objects import (
    BUILT_IN,
    CLAIMS,
    DRA,
    EVENTS,
    HOLD,
    LEASES,
    MAPS,
    NAMESPACES,
    NEW_EVENTS,
    PODS,
    Json,
    allocation,
    claim,
    manifest,
    owner,
    pod,
    template,
)
from tests.server.conformance.server import Reply, read_reply


def check_deleted_namespace_is_emptied(case: Case) -> None:
    same(case.get(NAMESPACES, case.ns)["status"]["phase"], "Active")
    case.create(claim("free"))
    case.create(claim("held", finalizers=[HOLD]))
    case.delete(NAMESPACES, case.ns)
    eventually(lambda: case.gone(CLAIMS, "free"), 40)
    same(case.get(NAMESPACES, case.ns)["status"]["phase"], "Terminating")
    failure(case.post(claim("late")), 403, "Forbidden")
    case.patch(CLAIMS, "held", {"metadata": {"finalizers": None}})
    eventually(lambda: case.gone(NAMESPACES, case.ns), 40)


def check_version_and_health(case: Case) -> None:
    info = expect(case.request("GET", "/version"), 200)
    assert info["gitVersion"].startswith(f"v{info['major']}.{info['minor']}."), info
    for path in ("/healthz", "/livez", "/readyz"):
        same(case.request("GET", path), (200, b"ok"))


def check_discovery(case: Case) -> None:
    same(expect(case.request("GET", "/api"), 200)["versions"], ["v1"])
    groups = {group["name"]: group for group in expect(case.request("GET", "/apis"), 200)["groups"]}
    same(groups["resource.k8s.io"]["preferredVersion"], {"groupVersion": DRA, "version": "v1"})
    for kind in BUILT_IN:
        rows = {row["name"]: row for row in expect(case.request("GET", kind.root), 200)["resources"]}
        same((rows[kind.plural]["kind"], rows[kind.plural]["namespaced"]), (kind.kind, kind.namespaced))
        assert {"create", "delete", "get", "list", "patch", "update", "watch"} <= set(rows[kind.plural]["verbs"])
        assert kind not in (PODS, CLAIMS) or f"{kind.plural}/status" in rows


def check_stranger_is_refused(case: Case) -> None:
    """The request has neither the token nor any path of the kubeconfig's URL."""
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        with closing(case.server.connect()) as connection:
            connection.request("GET", case.path(CLAIMS), headers=headers)
            expect(read_reply(connection), 401, 403)


def check_not_found(case: Case) -> None:
    same(failure(case.request("GET", case.path(CLAIMS, "nope")), 404, "NotFound")["details"]["name"], "nope")
    failure(case.try_patch(CLAIMS, "nope", {}), 404, "NotFound")
    failure(case.try_delete(CLAIMS, "nope"), 404, "NotFound")
    expect(case.request("GET", f"{CLAIMS.root}/namespaces/{case.ns}/gadgets"), 404)
    nowhere = f"{CLAIMS.root}/namespaces/{case.ns}-absent/resourceclaims"
    same(failure(case.request("POST", nowhere, claim("a")), 404, "NotFound")["details"]["kind"], "namespaces")


def check_create(case: Case) -> None:
    made = case.create(claim("", generateName="auto-"))
    meta = made["metadata"]
    assert meta["name"].startswith("auto-") and meta["uid"] and meta["creationTimestamp"] and version(made), meta
    same((meta["namespace"], made["spec"]["devices"]["requests"][0]["exactly"]["count"]), (case.ns, 1))
    same(case.get(CLAIMS, meta["name"]), made)
    failure(case.post(claim(meta["name"])), 409, "AlreadyExists")


def check_bad_bodies(case: Case) -> None:
    causes = failure(case.post(claim("a", count=-1)), 422, "Invalid")["details"]["causes"]
    same([cause["field"] for cause in causes], ["spec.devices.requests[0].exactly.count"])
    for body in (b"{", template("a"), claim("a", namespace="default"), claim("a") | {"spec": 3}):
        failure(case.request("POST", case.path(CLAIMS), body), 400, "BadRequest")
    failure(case.request("POST", case.path(CLAIMS), b"a", {"Content-Type": "text/plain"}), 415, "UnsupportedMediaType")
    same(case.items(CLAIMS), [])


def check_update_and_conflict(case: Case) -> None:
    first = case.create(claim("a"))
    same(version(expect(case.put(first), 200)), version(first))
    first["metadata"]["labels"] = {"n": "1"}
    assert version(expect(case.put(first), 200)) != version(first)
    failure(case.put(first), 409, "Conflict")
    failure(case.try_patch(CLAIMS, "a", {"metadata": {"resourceVersion": version(first)}}), 409, "Conflict")
    failure(case.request("PUT", case.path(CLAIMS, "a"), claim("b")), 400, "BadRequest")


def check_racing_writers_lose_nothing(case: Case) -> None:
    def add_one(_: int) -> None:
        for _attempt in range(200):
            counter = case.get(MAPS, "counter")
            reply = case.put(counter | {"data": {"n": str(int(counter["data"]["n"]) + 1)}})
            if reply.code == 200:
                return
            failure(reply, 409, "Conflict")

    case.create(manifest(MAPS, "counter", data={"n": "0"}))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(20)))
    same(case.get(MAPS, "counter")["data"], {"n": "20"})


def check_label_selectors(case: Case) -> None:
    for name, labels in (("a", {"tier": "x", "on": ""}), ("b", {"tier": "y"}), ("c", {})):
        case.create(claim(name, labels=labels))
    wanted = {"tier=x": "a", "tier!=x": "bc", "tier in (x, y),!on": "b", "tier notin (y)": "ac", "tier": "ab"}
    same({text: "".join(names(case.items(CLAIMS, labelSelector=text))) for text in wanted}, wanted)
    expect(case.request("GET", case.path(CLAIMS), labelSelector="tier in (x"), 400)


def check_field_selectors(case: Case) -> None:
    case.create(pod("a", spec={"nodeName": case.ns}))
    case.create(pod("b"))
    case.patch(PODS, "a/status", {"status": {"phase": "Failed"}})
    wanted = {"metadata.name=b": "b", "spec.nodeName=": "b", f"spec.nodeName=={case.ns},status.phase!=Pending": "a"}
    same({text: "".join(names(case.items(PODS, fieldSelector=text))) for text in wanted}, wanted)
    failure(case.request("GET", case.path(PODS), fieldSelector="spec.priority=0"), 400, "BadRequest")


def check_pages_are_one_snapshot(case: Case) -> None:
    for name in "edcba":
        case.create(claim(name))
    first = case.get(CLAIMS, limit=2)
    same((first["kind"], first["apiVersion"], names(first["items"])), ("ResourceClaimList", DRA, ["a", "b"]))
    case.delete(CLAIMS, "d")
    case.create(claim("f"))
    rest = case.get(CLAIMS, "", **{"limit": 10, "continue": first["metadata"]["continue"]})
    same((names(rest["items"]), version(rest)), (["c", "d", "e"], version(first)))
    assert not rest["metadata"].get("continue")


def check_json_patch(case: Case) -> None:
    case.create(claim("a", finalizers=["example.com/a"], labels={"example.com/x": "1"}))
    steps = [
        {"op": "add", "path": "/metadata/finalizers/-", "value": "example.com/b"},
        {"op": "replace", "path": "/metadata/labels/example.com~1x", "value": "2"},
    ]
    patched = case.patch(CLAIMS, "a", steps, JSON_PATCH)
    meta = patched["metadata"]
    same((meta["finalizers"], meta["labels"]), (["example.com/a", "example.com/b"], {"example.com/x": "2"}))
    guarded = [{"op": "remove", "path": "/metadata/labels"}, {"op": "test", "path": "/metadata/name", "value": "b"}]
    expect(case.try_patch(CLAIMS, "a", guarded, JSON_PATCH), 422)
    same(case.get(CLAIMS, "a"), patched)


def check_merge_replaces_lists_and_strategic_merges_them(case: Case) -> None:
    def conditions(form: str, kind: str) -> list[str]:
        patched = case.patch(PODS, "a/status", {"status": {"conditions": [{"type": kind, "status": "True"}]}}, form)
        return sorted(condition["type"] for condition in patched["status"]["conditions"])

    case.create(pod("a"))
    same(conditions(STRATEGIC, "A"), ["A"])
    same(conditions(STRATEGIC, "B"), ["A", "B"])
    same(conditions("application/merge-patch+json", "C"), ["C"])
    patched = case.patch(PODS, "a", {"spec": {"containers": [{"name": "side", "image": "side:2"}]}}, STRATEGIC)
    same([container["image"] for container in patched["spec"]["containers"]], ["main:1", "side:2"])


def check_strategic_directives(case: Case) -> None:
    owners = [owner(case.create(manifest(MAPS, name))) for name in "xy"]
    case.create(claim("a", finalizers=["example.com/a", "example.com/b"], ownerReferences=owners))
    patch = {
        "$deleteFromPrimitiveList/finalizers": ["example.com/a"],
        "$setElementOrder/finalizers": ["example.com/c", "example.com/b"],
        "finalizers": ["example.com/c"],
        "ownerReferences": [{"$patch": "delete", "uid": owners[0]["uid"]}],
    }
    meta = case.patch(CLAIMS, "a", {"metadata": patch}, STRATEGIC)["metadata"]
    same((meta["finalizers"], meta["ownerReferences"]), (["example.com/c", "example.com/b"], owners[1:]))
    assert not [key for key in meta if key.startswith("$")], meta


def check_optional_apply_tracks_owners(case: Case) -> None:
    def apply(manager: str, labels: Json, force: str = "false") -> Reply:
        body = manifest(MAPS, "a")
        body["metadata"]["labels"] = labels
        return case.try_patch(MAPS, "a", body, APPLY, fieldManager=manager, force=force)

    expect(optional(apply("one", {"a": "1", "b": "1"}), 415), 201)
    expect(apply("two", {"c": "2"}), 200)
    same(expect(apply("one", {"a": "1"}), 200)["metadata"]["labels"], {"a": "1", "c": "2"})
    failure(apply("two", {"a": "2"}), 409, "Conflict")
    same(expect(apply("two", {"a": "2"}, "true"), 200)["metadata"]["labels"], {"a": "2"})


def check_dry_run(case: Case) -> None:
    same(expect(case.post(claim("dry"), dryRun="All"), 201)["metadata"]["name"], "dry")
    failure(case.post(claim("dry", count=-1), dryRun="All"), 422, "Invalid")
    stored = case.create(claim("a"))
    same(case.patch(CLAIMS, "a", {"metadata": {"labels": {"x": "y"}}}, dryRun="All")["metadata"]["labels"], {"x": "y"})
    case.delete(CLAIMS, "a", dryRun=["All"])
    same([(*names([each]), version(each)) for each in case.items(CLAIMS)], [("a", version(stored))])


def check_delete_preconditions(case: Case) -> None:
    old = case.create(claim("a"))
    case.patch(CLAIMS, "a", {"metadata": {"labels": {"x": "y"}}})
    failure(case.try_delete(CLAIMS, "a", preconditions={"uid": "other"}), 409, "Conflict")
    failure(case.try_delete(CLAIMS, "a", preconditions={"resourceVersion": version(old)}), 409, "Conflict")
    deleted = case.delete(CLAIMS, "a", preconditions={"uid": old["metadata"]["uid"]})
    same((deleted["kind"], names([deleted]), case.gone(CLAIMS, "a")), ("ResourceClaim", ["a"], True))


def check_delete_collection(case: Case) -> None:
    for name, tier in ("ax", "bx", "cy"):
        case.create(claim(name, labels={"tier": tier}))
    expect(case.request("DELETE", case.path(CLAIMS), labelSelector="tier=x"), 200)
    same(names(case.items(CLAIMS)), ["c"])


def check_status_is_written_apart(case: Case) -> None:
    status = {"allocation": allocation()}
    made = case.create(claim("a") | {"status": status})
    assert not made.get("status") and not expect(case.put(made | {"status": status}), 200).get("status")
    same(case.patch(CLAIMS, "a/status", {"status": status})["status"], status)
    same(case.get(CLAIMS, "a/status")["status"], status)


def check_binding_and_graceful_deletion(case: Case) -> None:
    case.create(pod("a"))
    binding = {"apiVersion": "v1", "kind": "Binding", "metadata": {"name": "a"}, "target": {"name": case.ns}}
    expect(case.request("POST", case.path(PODS, "a/binding"), binding), 201)
    failure(case.request("POST", case.path(PODS, "a/binding"), binding), 409, "Conflict")
    case.delete(PODS, "a")
    left = case.get(PODS, "a")
    same((left["spec"]["nodeName"], left["metadata"]["deletionGracePeriodSeconds"]), (case.ns, 30))
    case.delete(PODS, "a", gracePeriodSeconds=0)
    assert case.gone(PODS, "a")


def check_both_event_groups_are_one_list(case: Case) -> None:
    about = {"kind": "Pod", "name": "a", "namespace": case.ns}
    case.create(manifest(EVENTS, "old", involvedObject=about | {"name": "b"}, reason="Old", message="one"))
    reporter = {"reportingController": "example.com/test", "reportingInstance": "test", "action": "Test"}
    when = {"eventTime": "2030-01-01T00:00:00.000000Z", "type": "Normal"}
    case.create(manifest(NEW_EVENTS, "new", regarding=about, reason="New", note="two", **reporter, **when))
    same([event["message"] for event in case.items(EVENTS, fieldSelector="involvedObject.name=a")], ["two"])
    same([event["note"] for event in case.items(NEW_EVENTS)], ["two", "one"])


def check_one_candidate_wins_a_lease(case: Case) -> None:
    lease = case.create(manifest(LEASES, "lock", spec={"leaseDurationSeconds": 15}))
    codes = [case.put(lease | {"spec": lease["spec"] | {"holderIdentity": who}}).code for who in "ab"]
    same((codes, case.get(LEASES, "lock")["spec"]["holderIdentity"]), ([200, 409], "a"))

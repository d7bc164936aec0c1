"""Templates, claims and classes; the pods that use them; deletion, owners and the controllers."""

from tests.differential import claim_parts as parts
from tests.differential import metadata
from tests.differential.determined import is_determined
from tests.differential.draft import OBSERVED, create, delete, present, update
from tests.differential.metadata import BAD_LABELS, BAD_SUBDOMAINS, ENTRY_ANNOTATION, PROTECTION, new_metadata
from tests.differential.outcomes import OWN

_TEMPLATES, _CLAIMS = ["t0", "t1"], ["c0", "c1", "c2", "c3"]
_PODS = ["p0", "p1", "p2", "p3", "b" * 60]
_KINDS = ("Pod", "ResourceClaim", "ResourceClaim", "ResourceClaimTemplate")


def sequence(d, name):
    d.begin(name)
    d.play({new_template: 1, new_claim: 1}, 3, is_determined)
    d.play({new_pod: 1}, 2, is_determined)
    for _ in range(3):
        d.play(_MOVES, 8, is_determined)
        d.add({"settle": True})
        d.play({look: 1}, 1)


def new_template(d):
    inner = {"labels": d.maybe(0.4, metadata.labels(d)), "annotations": d.maybe(0.3, metadata.annotations(d))}
    others = [{"name": "x"}, {"finalizers": ["a/b"]}, {"generateName": "x"}, {"namespace": "x"}, {"generation": 1}]
    others += [{"uid": "x"}, {"deletionGracePeriodSeconds": 0}, {"resourceVersion": "1"}, {"selfLink": "x"}]
    spec = {"metadata": inner | d.value([{}], others), "spec": parts.spec(d)}
    yield create("ResourceClaimTemplate", new_metadata(d, d.fresh("ResourceClaimTemplate", _TEMPLATES)), spec)


def new_claim(d):
    status = d.maybe(0.1, {"allocation": {}})
    yield create("ResourceClaim", new_metadata(d, d.fresh("ResourceClaim", _CLAIMS)), parts.spec(d), status=status)


def owned_claim(d):
    """One that a controller may adopt, as if it had crashed before writing the pod's status."""
    meta = {
        "name": d.fresh("ResourceClaim", _CLAIMS),
        "annotations": d.maybe(0.8, {ENTRY_ANNOTATION: d.one("e0", "e1")}),
    }
    meta["ownerReferences"] = [{**metadata.owner(d, "Pod"), "controller": d.chance(0.85)}]
    yield create("ResourceClaim", meta, parts.spec(d))


def new_class(d):
    yield create("DeviceClass", new_metadata(d, "") | {"name": f"{OWN}-class", "ownerReferences": None}, _class_spec(d))
    yield update(f"DeviceClass/{OWN}-class", {"spec": _class_spec(d), "metadata": {"generation": d.one(None, 9)}})


def _class_spec(d):
    config = parts.several(d, lambda _: {"opaque": parts.opaque(d)}, (0, 1), 32)
    return present({"selectors": parts.selectors(d), "config": config})


def entry(d, i):
    source = d.one(
        {"resourceClaimTemplateName": d.value(_TEMPLATES, BAD_SUBDOMAINS)},
        {"resourceClaimName": d.value(_CLAIMS[:3], BAD_SUBDOMAINS)},
    )
    both = {"resourceClaimName": "c0", "resourceClaimTemplateName": d.one("t0", "Bad")}
    return {"name": d.value([f"e{i}"], ["e0", "e0", *BAD_LABELS]), **d.value([source], [{}, both])}


def new_pod(d):
    entries = [entry(d, i) for i in range(d.one(0, 1, 1, 1, 2, 2, 3))]

    def container(name):
        uses = [{"name": each["name"], "request": d.maybe(0.3, "r0")} for each in d.subset(entries, 2)]
        for _ in range(2):
            bad = {"name": d.one("e0", "e0", "absent", ""), "request": d.one(None, "r0", "r1", "Bad")}
            uses += d.value([[]], [[bad]])
        return {"name": name, "image": "app", "resources": {"claims": uses}}

    spec = pod_spec([container("main")], initContainers=d.maybe(0.2, [container("init")]), resourceClaims=entries)
    spec |= {"nodeName": d.maybe(0.4, "node-1"), "terminationGracePeriodSeconds": d.one(3000, 3000, 3000, 0, -1)}
    yield create("Pod", new_metadata(d, d.fresh("Pod", _PODS)) | {"name": d.fresh("Pod", _PODS)}, spec)


def pod_spec(containers, **fields):
    """With the two defaults that a rule reads and the library does not write out."""
    return {"containers": containers, "restartPolicy": "Always", "terminationGracePeriodSeconds": 3000, **fields}


def change_spec(d):
    for reference, stored in d.pick("ResourceClaim", "ResourceClaimTemplate"):
        patch = d.one(parts.spec(d), parts.spec(d), {"devices": {"config": []}})
        if stored["kind"] == "ResourceClaim":
            yield update(reference, {"spec": patch, "status": d.one({}, None)}, d.one(None, None, "status"))
        else:
            yield update(reference, {"spec": d.one({"spec": patch}, {"metadata": {"labels": metadata.labels(d)}})})


def _is_allocated(claim):
    return "allocation" in claim.get("status", {})


def allocate(d):
    for reference, claim in d.pick("ResourceClaim", where=lambda claim: not _is_allocated(claim) or d.chance(0.15)):
        held = claim["metadata"].get("finalizers", [])
        if PROTECTION not in held and d.chance(0.8):
            yield update(reference, {"metadata": {"finalizers": [*held, PROTECTION]}})
        status = {"allocation": parts.allocation(d, claim)}
        if d.chance(0.3):
            status["devices"] = parts.device_statuses(d, status["allocation"])
        if d.chance(0.5):
            status["reservedFor"] = _consumers(d, [])
        yield update(reference, {"status": status}, "status")


def _consumers(d, stored):
    found = [item["metadata"]["name"] for _, item in d.pick("Pod")]
    name = found[0] if found else "gone"
    added = {"resource": "pods", "name": name, "uid": f"$uid(Pod/{name})" if found and d.chance(0.85) else "earlier"}
    if d.chance(0.1):
        added = {"apiGroup": "example.com", "resource": d.one("jobs", "pods"), "name": "job", "uid": "foreign"}
    added |= d.value([{}], [{"resource": ""}, {"name": ""}, {"uid": ""}])
    if d.chance(d.risk / 3):
        return [{"resource": "jobs", "name": "j", "uid": f"u{i}"} for i in range(d.one(255, 256))] + [added]
    kept = [consumer for consumer in d.symbolic(stored) if d.chance(0.85)]
    return [*kept, *d.value([[added]], [[added, added], []])]


def reserve(d):
    for reference, claim in d.pick("ResourceClaim", where=lambda claim: _is_allocated(claim) or d.chance(0.1)):
        consumers = _consumers(d, claim.get("status", {}).get("reservedFor", []))
        yield update(reference, {"status": {"reservedFor": consumers}}, "status")


def report_devices(d):
    for reference, claim in d.pick("ResourceClaim", where=lambda claim: _is_allocated(claim) or d.chance(0.1)):
        devices = parts.device_statuses(d, claim.get("status", {}).get("allocation"))
        yield update(reference, {"status": {"devices": devices}}, "status")


def deallocate(d):
    for reference, _ in d.pick("ResourceClaim", where=_is_allocated):
        also = d.one({}, {"reservedFor": None}, {"reservedFor": None}, {"reservedFor": None, "devices": None})
        yield update(reference, {"status": {"allocation": None, **also}}, "status")


def bind(d):
    for reference, _ in d.pick("Pod", where=lambda pod: "nodeName" not in pod["spec"] or d.chance(0.2)):
        yield {"bind": reference}


def finish(d):
    """Its templates go first, or upstream would generate claims for the finished pod."""
    for reference, pod in d.pick("Pod"):
        for name in sorted(
            {each.get("resourceClaimTemplateName", "") for each in pod["spec"].get("resourceClaims", ())}
        ):
            if name:
                yield {"delete": f"ResourceClaimTemplate/{name}"}
        yield update(reference, {"status": {"phase": d.one("Succeeded", "Failed")}}, "status")


def record_claim(d):
    for reference, pod in d.pick("Pod", where=lambda pod: pod["spec"].get("resourceClaims")):
        names = [each["name"] for each in d.subset(pod["spec"]["resourceClaims"], 2)]
        items = [
            {"name": d.value([name], ["e0", "absent", ""]), "resourceClaimName": d.value([*_CLAIMS, None], ["", "Bad"])}
            for name in names
        ]
        yield update(reference, {"status": {"resourceClaimStatuses": present(items)}}, "status")


def remove(d):
    for reference, _ in d.pick("Pod", *_KINDS):
        yield from delete(reference, d.one(None, None, None, 0, 0, 2000, 5000, -1))


def remove_again(d):
    for reference, _ in d.pick(*_KINDS, where=lambda item: "deletionTimestamp" in item["metadata"]):
        if d.chance(0.6):
            yield from delete(reference, d.one(None, 0, 0, 1000, 5000, 1, -1))
        else:
            yield update(reference, {"metadata": {"finalizers": d.one(None, metadata.finalizers(d))}})
            yield {"get": reference, "observe": OBSERVED}


def look(d):
    for reference, _ in d.pick("ResourceClaim", "ResourceClaimTemplate"):
        yield {"get": reference, "observe": [*(path for path in OBSERVED if path != "status"), "status.devices"]}


_MOVES = {
    new_template: 3,
    new_claim: 4,
    owned_claim: 2,
    new_class: 1,
    new_pod: 4,
    change_spec: 1,
    metadata.change_metadata(*_KINDS, "DeviceClass", subresources=(None, None, "status")): 5,
    allocate: 7,
    reserve: 4,
    report_devices: 2,
    deallocate: 1,
    bind: 2,
    finish: 2,
    record_claim: 1,
    remove: 5,
    remove_again: 3,
}

"""Claims and pods under quotas: scopes, resizing and the recount."""

import re

import dra_core
from tests.differential.claims import pod_spec
from tests.differential.determined import is_determined
from tests.differential.draft import create, delete, present, update
from tests.differential.metadata import change_metadata
from tests.differential.pods import container_status
from tests.support.scenario import NAMESPACE, merge_patch

# One format for each resource: upstream sums in any order, so the spelling of a mixed sum is arbitrary.
_CPU, _MEMORY = ["100m", "250m", "0.5", "1", "1500m"], ["64Mi", "256Mi", "0.5Gi", "1Gi", "1536Mi"]
_COUNTS = ["0", "1", "2", "3", "3", "5", "5"]
_OF_COMPUTE = {
    "pods": _COUNTS,
    **{f"{side}cpu": ["1", "2500m", "4", "8"] for side in ("", "requests.", "limits.")},
    **{f"{side}memory": ["1Gi", "2.5Gi", "8Gi"] for side in ("", "requests.", "limits.")},
}
_OF_CLAIMS = {
    "count/resourceclaims.resource.k8s.io": _COUNTS,
    "gpu.deviceclass.resource.k8s.io/devices": ["0", "2", "4", "6", "33", "40"],
    "nic.deviceclass.resource.k8s.io/devices": ["1", "3", "34"],
}
_OF_OTHERS = {
    "count/pods": _COUNTS,
    "count/resourceclaimtemplates.resource.k8s.io": _COUNTS,
    **dict.fromkeys(("resourcequotas", "count/resourcequotas", "services", "secrets"), _COUNTS),
    **dict.fromkeys(("requests.example.com/gpu", "limits.example.com/gpu", "example.com/gpu"), _COUNTS),
    **{f"{side}ephemeral-storage": ["1Gi", "3Gi"] for side in ("", "requests.", "limits.")},
    **{f"{side}hugepages-2Mi": ["4Mi", "16Mi"] for side in ("", "requests.")},
    "requests.storage": ["1Gi"],
}
_SCOPES = ["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass", "CrossNamespacePodAffinity"]
_PRIORITIES = ["system-cluster-critical", "system-node-critical"]


def sequence(d, name):
    d.begin(name)
    d.play({new_pod: 2, new_claim: 1, new_template: 1}, 2, _is_fair)
    d.play({new_quota: 1}, d.randint(1, 3), _is_fair)
    for count in (1, 13, 11):
        d.play(_MOVES, count, _is_fair)
        d.add({"settle": True})


def _is_fair(d, outcomes):
    """Upstream keeps the charge of a create that fails late, and names any one of several quotas that refuse."""
    outcome, step = outcomes[-1], d.case["steps"][-1]
    if outcome.get("code") == 403:
        return not _another_refuses(d, step, re.search(r"quota: (q\d)", outcome["message"])[1])
    return outcome.get("code") != 409 and is_determined(d, outcomes)


def _another_refuses(d, step, quota):
    fork = d.cluster.fork()
    fork.delete("ResourceQuota", quota, namespace=NAMESPACE)
    try:
        if "create" in step:
            fork.create(merge_patch(step["create"], {"metadata": {"namespace": NAMESPACE}}))
        else:
            stored = dra_core.to_manifest(fork.get(*step["update"].split("/"), namespace=NAMESPACE))
            fork.update(merge_patch(stored, step["patch"]), subresource=step.get("subresource"))
    except dra_core.ApiError as error:
        return error.code == 403
    return False


def _hard(d, scoped=False):
    table = _OF_COMPUTE if scoped and not d.chance(d.risk) else d.one(_OF_COMPUTE, _OF_CLAIMS, _OF_OTHERS)
    table = table | d.one({}, _OF_CLAIMS, {"count/pods": _COUNTS})
    hard = {name: d.value(table[name], ["-1", "1500m"]) for name in d.sample(list(table), d.randint(1, 3))}
    return hard | d.value([{}], [{"gpu": "1"}, {"a b/c": "1"}, {"limits.hugepages-2Mi": "2Mi"}, {"storage": "1"}])


def _expression(d):
    scope = d.value([*_SCOPES, "PriorityClass", "PriorityClass"], ["Unknown", "VolumeAttributesClass"])
    operators = ["In", "NotIn", "Exists", "DoesNotExist"]
    operator = d.value(operators if scope == "PriorityClass" else ["Exists"], [*operators, "Near"])
    has_values = (operator in ("In", "NotIn")) != d.chance(d.risk)
    return present({"scopeName": scope, "operator": operator, "values": _PRIORITIES[:1] if has_values else None})


def _selector(d):
    return {"matchExpressions": [_expression(d) for _ in range(d.one(1, 1, 2))]}


def new_quota(d):
    scopes = d.maybe(0.25, [d.value(_SCOPES, ["Unknown", "VolumeAttributesClass"]) for _ in range(d.one(1, 1, 2))])
    selector = d.maybe(0.2, _selector(d))
    hard = {"pods": d.choice(_COUNTS)} if "'BestEffort" in str([scopes, selector]) else _hard(d, scopes or selector)
    spec = {"hard": hard | d.value([{}], [_hard(d)]), "scopes": scopes, "scopeSelector": selector}
    meta = {"name": d.fresh("ResourceQuota", ["q0", "q1", "q2"])}
    yield create("ResourceQuota", meta, spec, status=d.maybe(0.1, {"hard": hard}))


def change_quota(d):
    for reference, quota in d.pick("ResourceQuota"):
        removed = dict.fromkeys(d.subset(quota["spec"].get("hard", {}), 1))
        scopes = d.one(None, quota["spec"].get("scopes", [])[::-1], [d.choice(_SCOPES)])
        spec = d.one(
            *[{"hard": _hard(d) | removed}] * 3, {"scopeSelector": d.one(None, _selector(d))}, {"scopes": scopes}
        )
        yield update(reference, {"spec": spec})


def write_status(d):
    """A status that the controller would not write: unknown usage, or limits that the spec lacks."""
    for reference, quota in d.pick("ResourceQuota"):
        hard = quota["spec"].get("hard", {})
        used = {name: d.value(["0", "0", None], ["-1"]) for name in hard}
        yield update(reference, {"status": {"hard": hard | d.one({}, _hard(d)), "used": used}}, "status")


def _resources(d):
    requests, limits = {}, {}
    for name, amounts in (("cpu", _CPU), ("memory", _MEMORY)):
        low, high = sorted(d.choices(range(len(amounts)), k=2))
        requests[name], limits[name] = d.maybe(0.7, d.one(*[amounts[low]] * 9, "0")), d.maybe(0.85, amounts[high])
    limits |= d.one({}, {}, {"example.com/gpu": "2"}, {"hugepages-2Mi": "4Mi"}, {"ephemeral-storage": "1Gi"})
    return {"requests": requests, "limits": limits}


def new_pod(d):
    best_effort = d.chance(0.2)

    def container(name, **fields):
        return {"name": name, "image": "app", "resources": None if best_effort else _resources(d), **fields}

    term = {"topologyKey": "zone", **d.one({}, {"namespaces": ["other"]}, {"namespaceSelector": {}})}
    terms = d.one(
        {"requiredDuringSchedulingIgnoredDuringExecution": [term]},
        {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]},
    )
    spec = pod_spec(
        [container(f"c{i}") for i in range(d.one(1, 1, 2))],
        initContainers=[container(f"i{i}", restartPolicy=d.maybe(0.5, "Always")) for i in range(d.one(0, 0, 0, 1, 3))],
        activeDeadlineSeconds=d.maybe(0.3, 1000),
        priorityClassName=d.maybe(0.4, d.choice(_PRIORITIES)),
        affinity=d.maybe(0.25, {d.one("podAffinity", "podAntiAffinity"): terms}),
        nodeName=d.maybe(0.4, "node-1"),
        resourceClaims=d.maybe(0.2, [{"name": "e0", "resourceClaimTemplateName": "t0"}]),
        resources=d.maybe(0.1, d.one({"limits": {"cpu": "8"}}, {"requests": {"memory": "8Gi"}})),
    )
    yield create("Pod", {"name": d.fresh("Pod", [f"p{i}" for i in range(8)])}, spec)


def _claim_spec(d):
    def ask():
        return {
            "deviceClassName": d.one("gpu", "gpu", "nic"),
            **d.one({}, {}, {"count": 2}, {"count": 3}, {"allocationMode": "All"}),
        }

    def request(i):
        alternatives = [{"name": f"s{j}", **ask()} for j in range(d.randint(1, 3))]
        return {"name": f"r{i}", **d.one({"exactly": ask()}, {"exactly": ask()}, {"firstAvailable": alternatives})}

    return {"devices": {"requests": [request(i) for i in range(d.one(0, 1, 1, 1, 2))]}}


def new_claim(d):
    meta = {
        "name": d.fresh("ResourceClaim", [f"c{i}" for i in range(6)]),
        "finalizers": d.maybe(0.2, ["example.com/a"]),
    }
    yield create("ResourceClaim", meta, _claim_spec(d))


def new_template(d):
    yield create(
        "ResourceClaimTemplate", {"name": d.fresh("ResourceClaimTemplate", ["t0", "t1"])}, {"spec": _claim_spec(d)}
    )


def resize(d):
    for reference, pod in d.pick("Pod", where=lambda pod: pod["status"]["qosClass"] != "BestEffort"):
        amount = d.one({"cpu": d.one(*_CPU, "3")}, {"memory": d.one(*_MEMORY, "3Gi")})
        sides = d.one({"requests": amount}, {"limits": amount}, {"requests": amount, "limits": amount})
        field = "initContainers" if pod["spec"].get("initContainers") and d.chance(0.3) else "containers"
        yield update(reference, {"spec": {field: {0: {"resources": sides}}}}, "resize")


def report(d):
    for reference, pod in d.pick("Pod"):
        status = {
            f"{prefix}ontainerStatuses": [
                container_status(
                    each["name"],
                    resources=d.maybe(0.8, _resources(d)),
                    allocatedResources=d.maybe(0.5, {"cpu": d.choice(_CPU)}),
                )
                for each in pod["spec"].get(f"{prefix}ontainers", ())
            ]
            for prefix in ("c", "initC")
        }
        pending = {"type": "PodResizePending", "status": "True", "reason": d.one("Infeasible", "Deferred")}
        yield update(reference, {"status": present(status) | {"conditions": d.maybe(0.4, [pending])}}, "status")


def change(d):
    for reference, stored in d.pick("Pod", "Pod", "ResourceClaim"):
        if stored["kind"] == "Pod" and d.chance(0.4):
            yield update(reference, {"status": {"phase": d.one("Succeeded", "Failed", "Running")}}, "status")
        elif stored["kind"] == "Pod" and d.chance(0.7):
            yield update(reference, {"spec": {"activeDeadlineSeconds": d.one(500, 900)}})
        elif "$" not in reference:
            yield update(reference, {"metadata": {"labels": {"a": d.one("b", "c")}}})


def remove(d):
    for reference, _ in d.pick("Pod", "ResourceClaim", d.one("Pod", "ResourceQuota")):
        yield from delete(reference, d.one(None, None, 0))


def look(d):
    for reference, _ in d.pick("ResourceQuota"):
        yield {"get": reference, "observe": ["status"]}


_MOVES = {
    new_pod: 9,
    new_claim: 5,
    new_template: 1,
    new_quota: 1,
    change_quota: 1,
    write_status: 1,
    resize: 4,
    report: 2,
    change: 4,
    remove: 2,
    look: 3,
    change_metadata("ResourceQuota", subresources=(None, "status")): 1,
}

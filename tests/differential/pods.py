"""Pods, through every subresource."""

from tests.differential import metadata
from tests.differential.claims import pod_spec, remove_again
from tests.differential.draft import OBSERVED, create, delete, present, update

_NAMES = ["p0", "p1", "p2", "p3"]
_AMOUNTS = {
    "cpu": ["0", "100u", "100m", "0.25", "500m", "1000m", "2"],
    "memory": ["0", "64Mi", "0.125Gi", "1G", "1Gi", "2Gi"],
    "ephemeral-storage": ["1Gi", "2Gi"],
}
_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_PROFILES = [{"type": "RuntimeDefault"}, {"type": "Unconfined"}, {"type": "Localhost", "localhostProfile": "a"}]


def sequence(d, name):
    d.begin(name)
    d.play({new_pod: 1}, 3)
    d.play(_MOVES, 20)


def resources(d):
    requests, limits = {}, {}
    guaranteed = d.chance(0.25)
    for name in ["cpu", "memory"] if guaranteed else d.subset(_AMOUNTS, 3):
        low, high = sorted(d.choices(range(len(_AMOUNTS[name])), k=2), reverse=d.chance(d.risk))
        if not guaranteed and d.chance(0.7):
            requests[name] = d.value([_AMOUNTS[name][low]], ["-1"])
        if guaranteed or d.chance(0.6):
            limits[name] = d.value([_AMOUNTS[name][high]], ["-1m"])
    if d.chance(0.15 + d.risk):
        good = [("example.com/gpu", "1"), ("hugepages-2Mi", "4Mi"), ("hugepages-1Gi", "1Gi")]
        bad = [
            ("example.com/gpu", "500m"),
            ("hugepages-2Mi", "3Mi"),
            ("hugepages-x", "1"),
            ("gpu", "1"),
            ("a b/c", "1"),
        ]
        name, amount = d.value(good, bad)
        limits |= d.value([{name: amount}], [{}])
        requests |= d.value([{}, {name: amount}], [{name: "2Gi"}])
    return {"requests": requests or None, "limits": limits or None}


def resize_policy(d):
    policies = ["NotRequired", "RestartContainer"], ["", "Sometimes"]
    return [
        {"resourceName": d.value([name], ["cpu", "storage", ""]), "restartPolicy": d.value(*policies)}
        for name in d.subset(["cpu", "memory"], 2)
    ]


def container(d, name):
    return {
        "name": d.value([name], [name, "c0", "Bad", ""]),
        "image": d.value(["app:1"], ["app:1", "", " app"]),
        "resources": d.maybe(0.8, resources(d)),
        "resizePolicy": d.maybe(0.2, resize_policy(d)),
    }


def _gates(d):
    return [{"name": d.value([name], ["a", "a b", ""])} for name in d.subset(["a", "example.com/b", "c"], 3)]


def _tolerations(d):
    return [
        present({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": d.one(None, 5, 60)})
        for key in d.subset("abc", 3)
    ]


def _node_affinity(d):
    """Never empty: the library takes an empty struct for an absent one."""

    def term():
        return {"matchExpressions": [{"key": key, "operator": "Exists"} for key in d.one("a", "a", "ab", "b")]}

    required = {"nodeSelectorTerms": [term() for _ in range(d.one(1, 1, 2))]}
    preferred = d.maybe(0.4, [{"weight": 1, "preference": term()}])
    return {
        "requiredDuringSchedulingIgnoredDuringExecution": d.maybe(0.5 if preferred else 1, required),
        "preferredDuringSchedulingIgnoredDuringExecution": preferred,
    }


def _seccomp_annotations(d):
    good = ["runtime/default", "docker/default", "unconfined", "localhost/a", "localhost/b"]
    key = d.one(_SECCOMP, "container.seccomp.security.alpha.kubernetes.io/c0")
    return {key: d.value(good, ["", "other", "localhost//a", "localhost/../a", "localhost/"])}


def _deadline(d):
    return d.value([100, 500, 1000], [0, -1, 2**31])


def new_pod(d):
    containers = [container(d, f"c{i}") for i in range(d.value([1, 1, 2], [0, 1, 2, 2]))]
    inits = [{**container(d, f"i{i}"), "restartPolicy": d.maybe(0.5, "Always")} for i in range(d.one(0, 0, 1, 2))]
    gates = d.maybe(0.35, _gates(d))
    spec = pod_spec(
        containers,
        initContainers=inits,
        restartPolicy=d.one("Always", "Always", "OnFailure", "Never"),
        schedulingGates=gates,
        nodeName=d.maybe(d.risk if gates else 0.3, "node-1"),
        activeDeadlineSeconds=d.maybe(0.25, _deadline(d)),
        tolerations=d.maybe(0.3, _tolerations(d)),
        nodeSelector=d.maybe(0.3, {"zone": "a"}),
        affinity=d.maybe(0.3, {"nodeAffinity": _node_affinity(d)}),
        securityContext=d.maybe(0.15, {"seccompProfile": d.choice(_PROFILES)}),
        ephemeralContainers=d.maybe(d.risk / 2, [{"name": "debug", "image": "app"}]),
        os=d.maybe(0.04, {"name": "linux"}),
    )
    if containers and d.chance(0.1):
        spec["resourceClaims"] = [{"name": "e0", "resourceClaimName": "c0"}]
        user = d.choice(containers + inits)
        user["resources"] = {**(user["resources"] or {}), "claims": [{"name": "e0"}]}
    if containers and d.chance(0.1):
        containers[0]["securityContext"] = {"seccompProfile": d.choice(_PROFILES)}
    # The library does not check pod-level amounts against the containers'. So they are ample, and there is no amount
    # that rounding would lift above a pod-level request that was defaulted from it.
    if d.chance(0.15) and not d.risk and "100u" not in str(spec):
        spec["resources"] = {"limits": {"cpu": "16", **d.one({}, {"memory": "16Gi"})}}
        spec["resources"]["requests"] = d.one(None, {"cpu": "16"}, {"cpu": "12"})
    annotations = d.maybe(0.2, _seccomp_annotations(d))
    if d.chance(0.15 if spec["nodeName"] else d.risk / 5):
        annotations = {"kubernetes.io/config.mirror": "hash"}
    meta = {"name": d.fresh("Pod", _NAMES), "annotations": annotations, "generation": d.maybe(0.1, 5)}
    meta["finalizers"] = d.maybe(0.15, ["example.com/a"])
    yield create("Pod", meta, spec, status=d.maybe(0.1, d.one({"phase": "Running"}, {"qosClass": "Guaranteed"})))


def _in_a_container(d, pod, change):
    field = d.choice([field for field in ("containers", "containers", "initContainers") if pod["spec"].get(field)])
    return {field: {d.randrange(len(pod["spec"][field])): change}}


def _spec_patch(d, pod):
    spec = pod["spec"]
    allowed = [
        _in_a_container(d, pod, {"image": d.value(["app:2", "app:3"], ["", "app "])}),
        {"activeDeadlineSeconds": d.one(None, _deadline(d), _deadline(d))},
        {"tolerations": d.one(_tolerations(d), [*spec.get("tolerations", ()), {"key": "z", "operator": "Exists"}])},
        {"schedulingGates": d.one(_gates(d), d.subset(spec.get("schedulingGates", ()), 2))},
        {"nodeSelector": d.one({"disk": "ssd"}, {"zone": "b"}, None)},
        {"affinity": d.one(None, *[{"nodeAffinity": _node_affinity(d)}] * 4)},
    ]
    refused = [
        _in_a_container(d, pod, d.one({"resources": resources(d)}, {"resizePolicy": resize_policy(d)}, {"name": "x"})),
        {d.one("containers", "initContainers"): [{"name": f"n{i}", "image": "app"} for i in range(d.randint(1, 3))]},
        {"nodeName": "node-2"},
        {"terminationGracePeriodSeconds": d.one(1, -1)},
        {"resourceClaims": d.one(None, [{"name": "e1", "resourceClaimName": "c1"}])},
        {"ephemeralContainers": d.one(None, [{"name": "debug", "image": "app"}])},
    ]
    if "resources" in spec:  # The library does not check pod-level amounts against the containers'.
        del refused[:2]
    return d.choice(refused if d.chance(0.2) else allowed)


def _stray(d):
    """Changes to parts that some writes take and others reset."""
    meta = d.one({"labels": {"stray": "x"}}, {"annotations": _seccomp_annotations(d)})
    return d.one({}, {}, {"metadata": meta}, {"status": {"message": "stray"}}, {"spec": {"activeDeadlineSeconds": 50}})


def change_spec(d):
    for reference, pod in d.pick("Pod"):
        patch = _spec_patch(d, pod) | (_spec_patch(d, pod) if d.chance(0.3) else {})
        yield update(reference, _stray(d) | {"spec": patch}, d.one(*[None] * 9, "status", "resize"))


def resize(d):
    for reference, pod in d.pick("Pod"):
        name = d.one("cpu", "memory")
        amount = {name: d.one(None, *_AMOUNTS[name])}
        sides = d.one({"requests": amount}, {"limits": amount}, {"requests": amount, "limits": amount})
        claims = {"resources": {"claims": d.one(None, [{"name": "e0"}])}}
        change = d.one(
            *[{"resources": sides}] * 6, {"resources": resources(d)}, {"resizePolicy": resize_policy(d)}, claims
        )
        yield update(reference, _stray(d) | {"spec": _in_a_container(d, pod, change)}, "resize")


def add_ephemeral(d):
    forbidden = [
        {"ports": [{"containerPort": 80, "protocol": "TCP"}]},
        {"resources": {"limits": {"cpu": "1"}}},
        {"resources": {"claims": [{"name": "e0"}]}},
        {"resizePolicy": [{"resourceName": "cpu", "restartPolicy": "NotRequired"}]},
        {"restartPolicy": "Always"},
        {"lifecycle": {"preStop": {"exec": {"command": ["true"]}}}},
        {d.one("livenessProbe", "readinessProbe", "startupProbe"): {"exec": {"command": ["true"]}}},
    ]
    for reference, pod in d.pick("Pod"):
        stored = pod["spec"].get("ephemeralContainers", [])
        added = {"name": d.value([f"d{len(stored)}"], ["d0", "c0", "i0", "Bad"]), "image": d.value(["debug"], [""])}
        added |= {"targetContainerName": d.value([None, "c0"], ["i0", "d0", "absent"])} | d.value([{}], forbidden)
        kept = d.value([stored, stored[::-1]], [stored[1:], [{**each, "image": "other"} for each in stored]])
        patch = {"spec": {"ephemeralContainers": present([*kept, added])}}
        yield update(reference, _stray(d) | patch, "ephemeralcontainers")


def container_status(name, **fields):
    running = {"running": {"startedAt": "2025-01-01T00:00:00Z"}}
    return {"name": name, "image": "app", "ready": False, "restartCount": 0, "state": running, **fields}


def report(d):
    for reference, pod in d.pick("Pod"):
        statuses = [
            container_status(each["name"], resources=d.one(None, *[each.get("resources", {})] * 2, resources(d)))
            for each in pod["spec"]["containers"]
        ]
        conditions = [
            {"type": kind, "status": d.one("True", "False"), "observedGeneration": d.value([None, 1, 2], [-1])}
            for kind in d.choices(["Ready", "PodScheduled"], k=d.randint(0, 3))
        ]
        changes = {
            "phase": d.one("Pending", "Running", "Succeeded", "Failed"),
            "qosClass": d.one(None, None, "Guaranteed", "Burstable"),
            "observedGeneration": d.value([None, 1, 2], [-1]),
            "conditions": present(conditions),
            "containerStatuses": present(statuses),
        }
        status = {field: changes[field] for field in d.sample(list(changes), 2)}
        yield update(reference, _stray(d) | {"status": status}, "status")


def bind(d):
    for reference, _ in d.pick("Pod"):
        yield {"bind": d.value([reference], ["Pod/absent"]), "node": d.value(["node-1", "node-2"], [""])}
        yield {"get": reference, "observe": OBSERVED}


def remove(d):
    for reference, _ in d.pick("Pod"):
        yield from delete(reference, d.one(None, None, 0, 2000, -1))


_MOVES = {
    new_pod: 3,
    change_spec: 8,
    resize: 6,
    add_ephemeral: 3,
    report: 4,
    bind: 2,
    remove: 1,
    remove_again: 1,
    metadata.change_metadata("Pod", subresources=(None, "status", "resize", "ephemeralcontainers")): 2,
}

"""Gated fields under random sets of gates, with restarts under others."""

import random

from tests.differential.claims import pod_spec
from tests.differential.draft import OBSERVED, create, present, update
from tests.differential.outcomes import OWN
from tests.differential.pods import container_status
from tests.support.scenario import merge_patch

SEEDS_PER_HISTORY = 400
"""A restart takes seconds, so this many consecutive seeds share one history of gates."""

_GATES = """
    ClearingNominatedNodeNameAfterBinding ContainerRestartRules ContainerStopSignals DRAAdminAccess
    DRAConsumableCapacity DRADeviceBindingConditions DRADeviceTaints DRAExtendedResource DRAPartitionableDevices
    DRAPrioritizedList DRAResourceClaimDeviceStatus DynamicResourceAllocation EnvFiles HostnameOverride ImageVolume
    InPlacePodVerticalScaling MatchLabelKeysInPodTopologySpread PodLevelResources PodObservedGenerationTracking
    ProcMountType ResourceHealthStatus SELinuxChangePolicy SupplementalGroupsPolicy UserNamespacesSupport
""".split()  # noqa: SIM905

_SHARE = "11111111-2222-3333-4444-555555555555"
_DEVICE = {"driver": "gpu.example.com", "pool": "pool", "device": "dev-0"}
_RULES = [{"action": "Restart", "exitCodes": {"operator": "In", "values": [42]}}]
_FROM_FILE = {"fileKeyRef": {"volumeName": "scratch", "path": "env", "key": "A", "optional": False}}
_SPREAD = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}
_SCRATCH = {"name": "scratch", "emptyDir": {}}
_IMAGE = {"name": "model", "image": {"reference": "model:1", "pullPolicy": "Never"}}

_IN_CONTAINERS = [
    {"resizePolicy": [{"resourceName": "cpu", "restartPolicy": "NotRequired"}]},
    {"restartPolicy": "Never"},
    {"restartPolicy": "Never", "restartPolicyRules": _RULES},
    {"lifecycle": {"stopSignal": "SIGUSR1"}},
    {"lifecycle": {"stopSignal": "SIGUSR1", "preStop": {"sleep": {"seconds": 1}}}},
    {"securityContext": {"procMount": "Default"}},
    {"resources": {"limits": {"cpu": "1"}}},
]
_IN_PODS = [
    {"resourceClaims": [{"name": "e0", "resourceClaimTemplateName": "t0"}]},
    {
        "resourceClaims": [{"name": "e0", "resourceClaimName": "c0"}],
        "containers": {0: {"resources": {"claims": [{"name": "e0"}]}}},
    },
    {"resources": {"requests": {"cpu": "4"}, "limits": {"cpu": "4", "memory": "1Gi"}}},
    {"hostUsers": False},
    {"securityContext": {"supplementalGroupsPolicy": "Strict"}},
    {"securityContext": {"seLinuxChangePolicy": "Recursive"}},
    {"hostnameOverride": "other"},
    {"topologySpreadConstraints": [{**_SPREAD, "labelSelector": {"matchLabels": {"a": "b"}}, "matchLabelKeys": ["c"]}]},
    {"volumes": [_SCRATCH, _IMAGE], "containers": {0: {"volumeMounts": [{"name": "model", "mountPath": "/model"}]}}},
]
_UNMASKED = {"hostUsers": False, "containers": {0: {"securityContext": {"procMount": "Unmasked"}}}}
_IN_CONTAINER_STATUSES = [
    {"resources": {"requests": {"cpu": "1"}}},
    {"allocatedResources": {"cpu": "1"}},
    {"user": {"linux": {"uid": 1, "gid": 1}}},
    {"stopSignal": "SIGUSR1"},
    {"volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}]},
]
_IN_ASKS = [
    {"tolerations": [{"key": "a", "operator": "Exists"}]},
    {"capacity": {"requests": {"memory": "1Gi"}}},
]
_IN_RESULTS = [
    {"adminAccess": True},
    {"adminAccess": False},
    {"shareID": _SHARE},
    {"consumedCapacity": {"memory": "1Gi"}},
    {"bindingConditions": ["Ready"], "bindingFailureConditions": ["Broken"]},
    {"tolerations": [{"key": "a", "operator": "Exists"}]},
]


def history(seed):
    """Three sets. Each gate is off after being on, or on after being off, at least once."""
    rng = random.Random(f"gates/{seed // SEEDS_PER_HISTORY}")
    patterns = [(1, 0, 0), (1, 0, 1), (1, 0, 1), (1, 1, 0), (0, 1, 0), (0, 1, 0), (0, 0, 1)]
    chosen = {gate: rng.choice(patterns) for gate in _GATES}
    return [{gate: bool(pattern[phase]) for gate, pattern in chosen.items()} for phase in range(3)]


def sequence(d, name, seed):
    first, *later = history(seed)
    d.begin(name, first)
    d.play({new_pod: 3, new_claim: 2, new_other: 1}, 3)
    d.play(_MOVES, 5)
    for gates in later:
        d.add({"gates": gates})
        d.play(_MOVES, 9)


def _with_some(d, base, patches, most):
    for patch in d.subset(patches, most):
        base = merge_patch(base, patch)
    return base


def _in_pods(d):
    """A server refuses `Unmasked` once `hostUsers` is dropped, which is not modelled."""
    gates = d.cluster.gates
    return _IN_PODS if gates["ProcMountType"] and not gates["UserNamespacesSupport"] else [*_IN_PODS, _UNMASKED]


def _pod_spec(d):
    def container(name):
        env = d.maybe(0.08, [{"name": "A", "valueFrom": _FROM_FILE}])
        base = {"name": name, "image": "app", "env": env, "resources": {"limits": {"example.com/gpu": "1"}}}
        return _with_some(d, base, _IN_CONTAINERS, 2)

    inits = [container("init") | d.one({}, {"restartPolicy": "Always"})] if d.chance(0.4) else None
    for init in inits or ():  # Refusals of these are not modelled.
        for field in ["restartPolicyRules"] if init.get("restartPolicy") == "Always" else ["lifecycle", "resizePolicy"]:
            init.pop(field, None)
    base = pod_spec([container("main")], initContainers=inits, os={"name": "linux"}, volumes=[_SCRATCH])
    return present(_with_some(d, base, _in_pods(d), 3))


def new_pod(d):
    yield create("Pod", {"name": d.fresh("Pod", ["p0", "p1", "p2", "p3"])}, _pod_spec(d))


def change_pod(d):
    for reference, _ in d.pick("Pod"):
        harmless = [{"metadata": {"labels": {"a": d.one("b", "c")}}}, {"spec": {"containers": {0: {"image": "app:2"}}}}]
        gated = [{"spec": d.choice(_in_pods(d))}, {"spec": {"containers": {0: d.choice(_IN_CONTAINERS)}}}]
        yield update(reference, d.choice(harmless + gated))


def resize(d):
    for reference, _ in d.pick("Pod"):
        change = d.one({"resources": {"limits": {"cpu": "2"}}}, _IN_CONTAINERS[0], {})
        yield update(reference, {"spec": {"containers": {0: change}}}, "resize")


def add_ephemeral(d):
    for reference, pod in d.pick("Pod"):
        stored = pod["spec"].get("ephemeralContainers", [])
        gated = [*_IN_CONTAINERS, {"env": [{"name": "A", "valueFrom": _FROM_FILE}]}]
        added = _with_some(d, {"name": f"d{len(stored)}", "image": "debug"}, gated, 1)
        yield update(reference, {"spec": {"ephemeralContainers": [*stored, added]}}, "ephemeralcontainers")


def report(d):
    for reference, pod in d.pick("Pod"):
        of_main = _with_some(d, container_status("main"), _IN_CONTAINER_STATUSES, 3)
        if pod["spec"]["containers"][0].get("resources", {}).get("claims") and d.chance(0.6):
            health = [{"resourceID": "gpu.example.com/pool/dev-0", "health": "Healthy"}]
            of_main["allocatedResourcesStatus"] = [{"name": "claim:e0", "resources": health}]
        mapping = {"containerName": "main", "resourceName": "example.com/gpu", "requestName": "r0"}
        changes = [
            {"containerStatuses": [of_main]},
            {"containerStatuses": [of_main]},
            {"observedGeneration": d.one(1, 2)},
            {"conditions": [present({"type": "Ready", "status": "True", "observedGeneration": d.one(None, 1)})]},
            {"resourceClaimStatuses": [{"name": "e0", "resourceClaimName": "c0"}]},
            {"extendedResourceClaimStatus": {"resourceClaimName": "c1", "requestMappings": [mapping]}},
            {"nominatedNodeName": "node-2" if "nodeName" not in pod["spec"] else None},
        ]
        yield update(
            reference, {"status": {k: v for change in d.sample(changes, 2) for k, v in change.items()}}, "status"
        )


def bind(d):
    for reference, _ in d.pick("Pod"):
        yield {"bind": reference}
        yield {"get": reference, "observe": OBSERVED}


def _claim_spec(d):
    def ask():
        return _with_some(d, {"deviceClassName": "gpu"}, _IN_ASKS, 2)

    requests = [{"name": "r0", "exactly": ask() | d.one({}, {}, {"adminAccess": True}, {"adminAccess": False})}]
    if d.chance(0.3):
        requests.append({"name": "r1", "firstAvailable": [{"name": "s0", **ask()}]})
    constraints = d.maybe(0.3, [{d.one("matchAttribute", "distinctAttribute"): "example.com/numa"}])
    return present({"devices": {"requests": requests, "constraints": constraints}})


def new_claim(d):
    yield create("ResourceClaim", {"name": d.fresh("ResourceClaim", ["c0", "c1", "c2"])}, _claim_spec(d))


def change_claim(d):
    for reference, stored in d.pick("ResourceClaim", "ResourceClaim", "ResourceClaimTemplate"):
        gated = {"devices": {"requests": {0: {"exactly": d.one(*_IN_ASKS, {"adminAccess": True})}}}}
        spec = gated if stored["kind"] == "ResourceClaim" else {"spec": gated}
        yield update(reference, d.one({"spec": spec}, {"metadata": {"labels": {"a": d.one("b", "c")}}}))


def allocate(d):
    for reference, claim in d.pick("ResourceClaim"):
        result = _with_some(d, {"request": "r0", **_DEVICE}, _IN_RESULTS, 3)
        allocation = {"devices": {"results": [result]}, **d.one({}, {"allocationTimestamp": "2025-01-01T00:00:00Z"})}
        devices = [_DEVICE | d.one({}, {"shareID": _SHARE} if "shareID" in result else {})]
        options = [{"allocation": allocation}, {"allocation": allocation, "devices": devices}]
        if "allocation" in claim.get("status", {}):
            consumer = {"resource": "jobs", "name": "job", "uid": d.one("a", "b")}
            options += [
                {"devices": devices},
                {"reservedFor": [consumer]},
                {"allocation": None, "reservedFor": None},
            ] * 2
        yield update(reference, {"status": d.choice(options)}, "status")


def _class_spec(d):
    return {
        "extendedResourceName": d.value(["example.com/gpu", "example.com/nic", None], ["gpu", "kubernetes.io/a", ""])
    }


def new_other(d):
    if d.chance(0.5):
        yield create("DeviceClass", {"name": f"{OWN}-class"}, _class_spec(d))
    else:
        name = d.fresh("ResourceClaimTemplate", ["t0", "t1"])
        yield create("ResourceClaimTemplate", {"name": name}, {"spec": _claim_spec(d)})


def change_class(d):
    for reference, _ in d.pick("DeviceClass"):
        yield update(reference, {"spec": _class_spec(d)})


_MOVES = {
    new_pod: 3,
    new_claim: 2,
    new_other: 2,
    change_pod: 4,
    resize: 1,
    add_ephemeral: 2,
    report: 5,
    bind: 1,
    change_claim: 3,
    allocate: 6,
    change_class: 2,
}

"""The plain manifests that tests and benchmarks are made of. Spare keywords are fields of `metadata`."""

from dra_core import Cluster, FeatureGates

GATES = FeatureGates.for_version("1.37", {"GenericWorkload": True, "DRAWorkloadResourceClaims": True})
FINALIZER = "resource.kubernetes.io/delete-protection"
ANNOTATION = "resource.kubernetes.io/pod-claim-name"
ALLOCATION = {"devices": {"results": [{"request": "gpu", "driver": "example.com", "pool": "p", "device": "d"}]}}
GPU = "example.com/gpu"
EXPLICIT = f"requests.{GPU}"
IMPLICIT = "requests.deviceclass.resource.kubernetes.io/gpu"
DEVICES = "gpu.deviceclass.resource.k8s.io/devices"
CLAIM_COUNT = "count/resourceclaims.resource.k8s.io"
MARK = {"resource.kubernetes.io/extended-resource-claim": "true"}


def release(version="1.36", **gates):
    return FeatureGates.for_version(version, gates)


def _object(api_version, kind, name, metadata, **fields):
    fields = {key: value for key, value in fields.items() if value is not None}
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **metadata}, **fields}


def entries(templates, claims):
    return [{"name": name, "resourceClaimTemplateName": source} for name, source in (templates or {}).items()] + [
        {"name": name, "resourceClaimName": source} for name, source in (claims or {}).items()
    ]


def container(name="main", limits=None, **fields):
    return {"name": name, "image": "app", **({"resources": {"limits": limits}} if limits else {}), **fields}


def pod(
    name="p", templates=None, claims=None, *, limits=None, node=None, group=None, spec=None, status=None, **metadata
):
    """The fields of `spec` replace those that the other arguments make."""
    made = {"containers": [container(limits=limits)], "resourceClaims": entries(templates, claims)}
    made |= {"nodeName": node} if node else {}
    made |= {"schedulingGroup": {"podGroupName": group}} if group else {}
    return _object("v1", "Pod", name, metadata, spec=made | (spec or {}), status=status)


def group(name="g", templates=None, claims=None, **metadata):
    spec = {"schedulingPolicy": {"basic": {}}, "resourceClaims": entries(templates, claims)}
    return _object("scheduling.k8s.io/v1beta1", "PodGroup", name, metadata, spec=spec)


def claim_spec(devices=None, **exactly):
    """One request, `gpu`, with the fields `exactly`. Or, from counts by class, the requests `r0`, `r1` and so on."""
    if devices is None:
        return {
            "devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu.example.com", **exactly}}]}
        }
    asks = [{"deviceClassName": name, "count": count} for name, count in devices.items()]
    return {"devices": {"requests": [{"name": f"r{index}", "exactly": ask} for index, ask in enumerate(asks)]}}


def template(name="t", *, devices=None, spec=None, **metadata):
    spec = {"spec": spec or claim_spec(devices)}
    return _object("resource.k8s.io/v1", "ResourceClaimTemplate", name, metadata, spec=spec)


def claim(name="c", status=None, *, devices=None, **metadata):
    return _object("resource.k8s.io/v1", "ResourceClaim", name, metadata, spec=claim_spec(devices), status=status)


def posing_claim(name, pod, devices):
    """A claim that poses as the extended-resource claim of `pod`, or an ordinary one if that is None."""
    if pod is None:
        return claim(name, devices=devices)
    return claim(name, devices=devices, annotations=MARK, ownerReferences=[owner(pod.metadata.name, pod.metadata.uid)])


def held_claim(name, *consumers, **metadata):
    status = {"allocation": ALLOCATION, "reservedFor": list(consumers)}
    return claim(name, status, finalizers=[FINALIZER], **metadata)


def device_class(name="gpu", explicit=GPU):
    return _object("resource.k8s.io/v1", "DeviceClass", name, {}, spec={"extendedResourceName": explicit})


def quota(name="q", hard=None, *, scopes=None, **limits):
    """Limits are given in `hard` or as keywords, where `claims` is the number of ResourceClaims."""
    limits = {CLAIM_COUNT if key == "claims" else key: value for key, value in limits.items()}
    spec = {"hard": (hard or {}) | limits} | ({} if scopes is None else {"scopes": scopes})
    return _object("v1", "ResourceQuota", name, {}, spec=spec)


def namespace(name):
    return _object("v1", "Namespace", name, {})


def consumer(name, uid, resource="pods"):
    return {"resource": resource, "name": name, "uid": uid}


def owner(name, uid, kind="Pod", api_version="v1"):
    return {"apiVersion": api_version, "kind": kind, "name": name, "uid": uid, "controller": True}


def settled(*manifests, gates=GATES, **options):
    cluster = Cluster(gates=gates, **options)
    for manifest in manifests:
        cluster.create(manifest)
    cluster.settle()
    return cluster


def codes(blocked):
    return [reason.code for reason in blocked]


def holders(cluster, name):
    return [item.name for item in cluster.get("ResourceClaim", name).status.reserved_for]


def used(cluster, name="q"):
    return {key: str(amount) for key, amount in cluster.get("ResourceQuota", name).status.used.items()}

"""Plain manifests for the tests of claims."""

from dra_core import Cluster, FeatureGates

GATES = FeatureGates.for_version("1.37", {"GenericWorkload": True, "DRAWorkloadResourceClaims": True})
FINALIZER = "resource.kubernetes.io/delete-protection"
ANNOTATION = "resource.kubernetes.io/pod-claim-name"
SPEC = {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu.example.com"}}]}}
ALLOCATION = {"devices": {"results": [{"request": "gpu", "driver": "example.com", "pool": "p", "device": "d"}]}}


def _object(api_version, kind, name, metadata, **fields):
    fields = {key: value for key, value in fields.items() if value is not None}
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **metadata}, **fields}


def entries(templates, claims):
    return [{"name": name, "resourceClaimTemplateName": source} for name, source in (templates or {}).items()] + [
        {"name": name, "resourceClaimName": source} for name, source in (claims or {}).items()
    ]


def pod(name="p", templates=None, claims=None, *, node=None, group=None, status=None, **metadata):
    spec = {"containers": [{"name": "main", "image": "app"}], "resourceClaims": entries(templates, claims)}
    spec |= {"nodeName": node} if node else {}
    spec |= {"schedulingGroup": {"podGroupName": group}} if group else {}
    return _object("v1", "Pod", name, metadata, spec=spec, status=status)


def group(name="g", templates=None, claims=None, **metadata):
    spec = {"schedulingPolicy": {"basic": {}}, "resourceClaims": entries(templates, claims)}
    return _object("scheduling.k8s.io/v1beta1", "PodGroup", name, metadata, spec=spec)


def template(name="t"):
    return _object("resource.k8s.io/v1", "ResourceClaimTemplate", name, {}, spec={"spec": SPEC})


def claim(name="c", status=None, **metadata):
    return _object("resource.k8s.io/v1", "ResourceClaim", name, metadata, spec=SPEC, status=status)


def held_claim(name, *consumers, **metadata):
    status = {"allocation": ALLOCATION, "reservedFor": list(consumers)}
    return claim(name, status, finalizers=[FINALIZER], **metadata)


def quota(name="q", **hard):
    hard = {"count/resourceclaims.resource.k8s.io" if key == "claims" else key: value for key, value in hard.items()}
    return _object("v1", "ResourceQuota", name, {}, spec={"hard": hard})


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

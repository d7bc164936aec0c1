"""Manifests for the quota tests and their benchmark."""

from dra_core import FeatureGates
from tests.support import manifests

GPU = "example.com/gpu"
EXPLICIT = f"requests.{GPU}"
IMPLICIT = "requests.deviceclass.resource.kubernetes.io/gpu"
DEVICES = "gpu.deviceclass.resource.k8s.io/devices"
MARK = {"resource.kubernetes.io/extended-resource-claim": "true"}


def release(version="1.36", **gates):
    return FeatureGates.for_version(version, gates)


def quota(hard, name="q", **spec):
    return {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": name}, "spec": {"hard": hard, **spec}}


def _resource(kind, name, spec, **metadata):
    return {"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec}


def _devices(counts):
    asks = [{"deviceClassName": name, "count": count} for name, count in counts.items()]
    return {"devices": {"requests": [{"name": f"r{i}", "exactly": ask} for i, ask in enumerate(asks)]}}


def device_class(name="gpu", explicit=GPU):
    return _resource("DeviceClass", name, {"extendedResourceName": explicit})


def claim(name, owner=None, **counts):
    """A claim for so many devices of each class. With an `owner`, it poses as that pod's extended-resource claim."""
    if owner is None:
        return _resource("ResourceClaim", name, _devices(counts))
    meta = owner.metadata
    reference = {"apiVersion": "v1", "kind": "Pod", "name": meta.name, "uid": meta.uid, "controller": True}
    return _resource("ResourceClaim", name, _devices(counts), annotations=MARK, ownerReferences=[reference])


def template(name, **counts):
    return _resource("ResourceClaimTemplate", name, {"spec": _devices(counts)})


def container(name, limits, **fields):
    return {"name": name, "image": "app", "resources": {"limits": limits}, **fields}


def pod(name, limits=None, **spec):
    spec = {"containers": [container("app", limits or {})], **spec}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def pod_from(name, template_name):
    return pod(name, resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": template_name}])


def settled(*objects, gates=None, **options):
    return manifests.settled(*objects, gates=gates or release(), **options)


def used(cluster, name="q"):
    return {key: str(amount) for key, amount in cluster.get("ResourceQuota", name).status.used.items()}

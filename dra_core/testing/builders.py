"""One-line objects for tests. Each is valid as it is; for a field that is missing here, write a manifest."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from dra_core.core.quota.names import DEVICES_SUFFIX
from dra_core.model.claim import DeviceClass, ResourceClaim, ResourceClaimTemplate
from dra_core.model.codec import expect, from_manifest
from dra_core.model.group import PodGroup
from dra_core.model.meta import Object
from dra_core.model.pod import Pod
from dra_core.model.quantity import Quantity
from dra_core.model.quota import ResourceQuota
from dra_core.model.registry import BUILT_IN

T = TypeVar("T", bound=Object)
Names = Mapping[str, str]
Amounts = Mapping[str, str | int | float | Quantity]

GPU = "gpu.example.com"


def pod(
    name: str,
    *,
    templates: Names | None = None,
    claims: Names | None = None,
    group: str | None = None,
    node: str | None = None,
    requests: Amounts | None = None,
    limits: Amounts | None = None,
    namespace: str = "default",
    labels: Names | None = None,
) -> Pod:
    """A pod whose one container, `main`, uses all of its claims.

    Args:
        name: The pod's name.
        templates: From an entry's name to the template that gives the pod a claim: `{"gpu": "one-gpu"}`.
        claims: From an entry's name to a claim that exists by itself.
        group: The name of its PodGroup. To share the group's claims, give it the same entries.
        node: The node that it is bound to from the start.
        requests: The container's requests, such as `{"cpu": "500m"}`.
        limits: The container's limits.
        namespace: The pod's namespace.
        labels: The pod's labels.
    """
    entries = _entries(templates, claims)
    resources = _given(requests=requests, limits=limits, claims=[{"name": entry["name"]} for entry in entries])
    spec = _given(
        containers=[_given(name="main", image="example.com/app", resources=resources)],
        resourceClaims=entries,
        schedulingGroup=_given(podGroupName=group),
        nodeName=node,
    )
    return _build(Pod, name, namespace, labels, spec)


def claim(
    name: str,
    *,
    count: int = 1,
    device_class: str = GPU,
    selector: str | None = None,
    namespace: str = "default",
    labels: Names | None = None,
) -> ResourceClaim:
    """A claim with one request, `devices`, for `count` devices of a class that match a CEL `selector`."""
    return _build(ResourceClaim, name, namespace, labels, _claim_spec(device_class, count, selector))


def template(
    name: str,
    *,
    count: int = 1,
    device_class: str = GPU,
    selector: str | None = None,
    namespace: str = "default",
    labels: Names | None = None,
) -> ResourceClaimTemplate:
    """A template for claims like those of `claim`. The labels go on the template and on each of its claims."""
    spec = _given(metadata=_given(labels=labels), spec=_claim_spec(device_class, count, selector))
    return _build(ResourceClaimTemplate, name, namespace, labels, spec)


def device_class(name: str = GPU, *, extended_resource: str | None = None, labels: Names | None = None) -> DeviceClass:
    """A class of devices, which can stand behind an extended resource such as `example.com/gpu`."""
    return _build(DeviceClass, name, "", labels, _given(extendedResourceName=extended_resource))


def gpu_node(
    name: str,
    gpus: int = 8,
    *,
    attributes: Mapping[str, str | int | bool] | None = None,
    capacity: Amounts | None = None,
    shareable: bool = False,
    allocatable: Amounts | None = None,
    driver: str = GPU,
    labels: Names | None = None,
) -> list[Object]:
    """A Node and the ResourceSlice with its devices, `gpu-0` and so on: `cluster.load(gpu_node("a"))`.

    Args:
        name: The name of the node, and of its pool.
        gpus: How many devices it has, at most 128.
        attributes: Those of each device, such as `{"model": "a100"}`. Each also has its `index`.
        capacity: That of each device, such as `{"memory": "80Gi"}`.
        shareable: Whether claims can share a device, each consuming some of its capacity.
        allocatable: Changes to the node's 64 cpu, 512Gi of memory and 110 pods.
        driver: The driver that publishes the slice.
        labels: The node's labels, beside its hostname.
    """
    types = {str: "string", int: "int", bool: "bool"}
    amounts = {"cpu": "64", "memory": "512Gi", "pods": "110"} | {k: str(v) for k, v in (allocatable or {}).items()}
    devices = [
        _given(
            name=f"gpu-{index}",
            attributes={key: {types[type(each)]: each} for key, each in {"index": index, **(attributes or {})}.items()},
            capacity={key: {"value": str(each)} for key, each in (capacity or {}).items()},
            allowMultipleAllocations=shareable,
        )
        for index in range(gpus)
    ]
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, **(labels or {})}},
        "status": {"capacity": amounts, "allocatable": amounts},
    }
    pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
    published = {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "ResourceSlice",
        "metadata": {"name": f"{name}-{driver}"},
        "spec": {"driver": driver, "nodeName": name, "pool": pool, "devices": devices},
    }
    return [from_manifest(node), from_manifest(published)]


def group(
    name: str,
    *,
    templates: Names | None = None,
    claims: Names | None = None,
    namespace: str = "default",
    labels: Names | None = None,
) -> PodGroup:
    """A PodGroup, with entries as in `pod`. They need the gates `GenericWorkload` and `DRAWorkloadResourceClaims`."""
    spec = _given(schedulingPolicy={"basic": {}}, resourceClaims=_entries(templates, claims))
    return _build(PodGroup, name, namespace, labels, spec)


def quota(
    name: str,
    hard: Amounts | None = None,
    *,
    devices: int | None = None,
    device_class: str = GPU,
    scopes: Sequence[str] = (),
    namespace: str = "default",
    labels: Names | None = None,
) -> ResourceQuota:
    """A quota. As on a real server, it limits nothing until it has been counted, so settle after creating it.

    Args:
        name: The quota's name.
        hard: Limits by resource name, such as `{"pods": 2}`.
        devices: The most devices of `device_class` that the namespace's claims may ask for.
        device_class: The class that `devices` limits.
        scopes: Scopes such as `NotTerminating`.
        namespace: The quota's namespace.
        labels: The quota's labels.
    """
    limits = dict(hard or {})
    if devices is not None:
        limits[device_class + DEVICES_SUFFIX] = devices
    return _build(ResourceQuota, name, namespace, labels, _given(hard=limits, scopes=scopes))


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _entries(templates: Names | None, claims: Names | None) -> list[dict[str, str]]:
    entries = []
    for field, argument, sources in (
        ("resourceClaimTemplateName", "templates", templates or {}),
        ("resourceClaimName", "claims", claims or {}),
    ):
        if not isinstance(sources, Mapping):
            raise TypeError(f"{argument} maps entry names to names, as in {{'gpu': 'one-gpu'}}; got {sources!r}")
        entries += [{"name": entry, field: source} for entry, source in sources.items()]
    return entries


def _claim_spec(device_class: str, count: int, selector: str | None) -> dict[str, Any]:
    ask = {"deviceClassName": device_class, "allocationMode": "ExactCount", "count": count}
    ask |= _given(selectors=selector and [{"cel": {"expression": selector}}])
    return {"devices": {"requests": [{"name": "devices", "exactly": ask}]}}


def _build(cls: type[T], name: str, namespace: str, labels: Names | None, spec: dict[str, Any]) -> T:
    info = BUILT_IN[cls.__name__]
    head = {"apiVersion": info.api_version(info.versions[0].version), "kind": info.kind}
    return expect({**head, "metadata": _given(name=name, namespace=namespace, labels=labels), "spec": spec}, cls)

"""Validation of a claim's status."""

import re

from dra_core.core.admission.claim_spec import DRIVER, check_admin_label, check_reference, references
from dra_core.core.admission.compare import same
from dra_core.core.admission.fields import (
    LABEL,
    SUBDOMAIN,
    Causes,
    Form,
    duplicate,
    forbidden,
    immutable,
    invalid,
    repeats,
    required,
    too_many,
)
from dra_core.core.claims.reserve import consumer_limit
from dra_core.core.gates.features import FeatureGates
from dra_core.core.view import View
from dra_core.model.claim import (
    CLASSIC_VERSIONS,
    MAX_DEVICES,
    AllocatedDevice,
    Allocation,
    DeviceStatus,
    ResourceClaim,
    ResourceClaimStatus,
)
from dra_core.model.frozen import NO_ITEMS
from dra_core.model.struct import evolve

_RESULTS = "status.allocation.devices.results"
_POOL = Form(
    re.compile(rf"{SUBDOMAIN.pattern.pattern}(?:/{SUBDOMAIN.pattern.pattern})*"),
    253,
    "DNS subdomains joined by '/', at most 253 characters in all",
)


def without_deallocated(status: ResourceClaimStatus, old: ResourceClaimStatus) -> ResourceClaimStatus:
    """Drops what drivers reported on devices that this write gives up."""
    if not status.devices:
        return status
    freed = _allocated(old.allocation) - _allocated(status.allocation)
    kept = tuple(device for device in status.devices if _identity(device) not in freed)
    return status if len(kept) == len(status.devices) else evolve(status, devices=kept or NO_ITEMS)


def check_status(claim: ResourceClaim, old: ResourceClaim, view: View, gates: FeatureGates) -> Causes:
    status, before = claim.status, old.status
    if status.reserved_for:
        yield from _check_consumers(claim, old, gates)
    if status.allocation is not None and before.allocation is not None:
        if not same(status.allocation, before.allocation):
            yield immutable("status.allocation")
            if not any(result.admin_access for result in before.allocation.devices.results):
                yield from _check_admin_results(claim, status.allocation.devices.results, view, gates)
    elif status.allocation is not None and claim.api_version not in CLASSIC_VERSIONS:
        yield from _check_results(claim, status.allocation.devices.results, view, gates)
    if status.devices:
        yield from _check_devices(status)


def _check_consumers(claim: ResourceClaim, old: ResourceClaim, gates: FeatureGates) -> Causes:
    consumers, path, seen = claim.status.reserved_for, "status.reservedFor", set()
    if len(consumers) > consumer_limit(gates):
        yield too_many(path, len(consumers), consumer_limit(gates))
    for i, consumer in enumerate(consumers):
        if not (consumer.resource and consumer.name and consumer.uid):
            yield from (required(f"{path}[{i}].{f}") for f in ("resource", "name", "uid") if not getattr(consumer, f))
        if consumer.uid in seen:
            yield duplicate(f"{path}[{i}].uid", consumer.uid)
        seen.add(consumer.uid)
    if claim.status.allocation is None:
        yield forbidden(path, "a claim without an allocation cannot be reserved")
    elif claim.metadata.deletion_timestamp and not set(consumers) <= set(old.status.reserved_for):
        yield forbidden(path, "no consumer can be added to a claim that is being deleted")


def _check_results(
    claim: ResourceClaim, results: tuple[AllocatedDevice, ...], view: View, gates: FeatureGates
) -> Causes:
    path, known = _RESULTS, references(claim.spec.devices)
    if len(results) > MAX_DEVICES:
        yield too_many(path, len(results), MAX_DEVICES)
    for i, result in enumerate(results):
        yield from check_reference(result.request, known, f"{path}[{i}].request")
        yield from _check_device(result, f"{path}[{i}]")
    yield from _check_admin_results(claim, results, view, gates)


def _check_admin_results(
    claim: ResourceClaim, results: tuple[AllocatedDevice, ...], view: View, gates: FeatureGates
) -> Causes:
    for i, result in enumerate(results):
        if result.admin_access:
            yield from check_admin_label(f"{_RESULTS}[{i}].adminAccess", claim.key[1], view, gates)
            return


def _check_devices(status: ResourceClaimStatus) -> Causes:
    allocated, identities = _allocated(status.allocation), [_identity(device) for device in status.devices]
    for i, device in enumerate(status.devices):
        yield from _check_device(device, f"status.devices[{i}]")
        if identities[i] not in allocated:
            yield invalid(f"status.devices[{i}]", identities[i], "must be an allocated device of the claim")
    for i in repeats(identities):
        yield duplicate(f"status.devices[{i}].deviceID", identities[i])


def _check_device(device: AllocatedDevice | DeviceStatus, path: str) -> Causes:
    for field, form, name in (
        ("driver", DRIVER, device.driver),
        ("pool", _POOL, device.pool),
        ("device", LABEL, device.device),
    ):
        if not form.fits(name):
            yield form.fault(f"{path}.{field}", name)


def _identity(device: AllocatedDevice | DeviceStatus) -> str:
    return f"{device.driver}/{device.pool}/{device.device}" + (f"/{device.share_id}" if device.share_id else "")


def _allocated(allocation: Allocation | None) -> set[str]:
    return set(map(_identity, allocation.devices.results)) if allocation else set()

"""Defaults and validation of a claim's spec, and of the parts that it shares with a DeviceClass."""

import json
import re
from collections.abc import Sequence

from dra_core.core.admission.fields import (
    LABEL,
    SUBDOMAIN,
    Causes,
    Form,
    duplicate,
    forbidden,
    invalid,
    repeats,
    required,
    too_long,
    too_many,
    unsupported,
)
from dra_core.core.gates.features import FeatureGates
from dra_core.core.view import View
from dra_core.model.claim import (
    DeviceAsk,
    DeviceClaim,
    DeviceConfig,
    DeviceConstraint,
    DeviceRequest,
    DeviceSelector,
    ResourceClaimSpec,
)
from dra_core.model.struct import evolve

MAX_ITEMS = 32
_MAX_ALTERNATIVES = 8
_MAX_BYTES = 10240

DRIVER = Form(
    re.compile(SUBDOMAIN.pattern.pattern, re.IGNORECASE | re.ASCII), 63, "a DNS subdomain of at most 63 characters"
)
_ATTRIBUTE = Form(
    re.compile(rf"(?=[^/]{{1,63}}/){DRIVER.pattern.pattern}/[a-z_][a-z0-9_]{{0,31}}", DRIVER.pattern.flags),
    96,
    "a driver's name, '/', and a C identifier of at most 32 characters",
)


def default_spec(spec: ResourceClaimSpec) -> ResourceClaimSpec:
    for request in spec.devices.requests:
        if (request.exactly and _lacks_defaults(request.exactly)) or any(map(_lacks_defaults, request.first_available)):
            requests = tuple(map(_default_request, spec.devices.requests))
            return evolve(spec, devices=evolve(spec.devices, requests=requests))
    return spec


def _lacks_defaults(ask: DeviceAsk) -> bool:
    return not ask.allocation_mode or (ask.allocation_mode == "ExactCount" and not ask.count)


def _default_request(request: DeviceRequest) -> DeviceRequest:
    def default(ask: DeviceAsk) -> DeviceAsk:
        return evolve(ask, allocation_mode="ExactCount", count=ask.count or 1) if _lacks_defaults(ask) else ask

    alternatives = tuple(map(default, request.first_available)) or request.first_available
    return evolve(request, exactly=request.exactly and default(request.exactly), first_available=alternatives)


def check_spec(spec: ResourceClaimSpec, path: str) -> Causes:
    devices, path = spec.devices, f"{path}.devices"
    yield from _check_named(devices.requests, f"{path}.requests", MAX_ITEMS)
    for i, request in enumerate(devices.requests):
        yield from _check_request(request, f"{path}.requests[{i}]")
    if not devices.constraints and not devices.config:
        return
    known = references(devices)
    if len(devices.constraints) > MAX_ITEMS:
        yield too_many(f"{path}.constraints", len(devices.constraints), MAX_ITEMS)
    for i, constraint in enumerate(devices.constraints):
        yield from _check_references(constraint.requests, known, f"{path}.constraints[{i}].requests")
        yield from _check_constraint(constraint, f"{path}.constraints[{i}]")
    for i, config in enumerate(devices.config):
        yield from _check_references(config.requests, known, f"{path}.config[{i}].requests")
    yield from check_config(devices.config, f"{path}.config")


def references(devices: DeviceClaim) -> set[str]:
    """Every `<request>` and `<request>/<subrequest>` of a claim. Of two requests with one name, the later counts."""
    named = {request.name: request.first_available for request in devices.requests}
    return {*named, *[f"{name}/{ask.name}" for name, asks in named.items() for ask in asks]}


def check_reference(reference: str, known: set[str], path: str) -> Causes:
    if reference not in known or not all(map(LABEL.fits, reference.split("/", 1))):
        yield invalid(path, reference, "must be the name of a request of the claim, or <request>/<subrequest>")


def _check_references(given: tuple[str, ...], known: set[str], path: str) -> Causes:
    if len(given) > MAX_ITEMS:
        yield too_many(path, len(given), MAX_ITEMS)
    for j, reference in enumerate(given):
        yield from check_reference(reference, known, f"{path}[{j}]")
    for j in repeats(given):
        yield duplicate(f"{path}[{j}]", given[j])


def _check_named(items: Sequence[DeviceRequest | DeviceAsk], path: str, most: int) -> Causes:
    if len(items) > most:
        yield too_many(path, len(items), most)
    seen = set()
    for i, item in enumerate(items):
        if not LABEL.fits(item.name):
            yield LABEL.fault(f"{path}[{i}].name", item.name)
        if item.name in seen:
            yield duplicate(f"{path}[{i}].name", item.name)
        seen.add(item.name)


def _check_request(request: DeviceRequest, path: str) -> Causes:
    if request.exactly and request.first_available:
        yield invalid(path, request.name, "must have exactly one of `exactly` and `firstAvailable`, not both")
    elif not request.exactly and not request.first_available:
        yield required(path, "exactly one of `exactly` and `firstAvailable`")
    if request.exactly:
        yield from _check_ask(request.exactly, f"{path}.exactly")
    if request.first_available:
        yield from _check_named(request.first_available, f"{path}.firstAvailable", _MAX_ALTERNATIVES)
        for j, ask in enumerate(request.first_available):
            yield from _check_ask(ask, f"{path}.firstAvailable[{j}]")


def _check_ask(ask: DeviceAsk, path: str) -> Causes:
    if not SUBDOMAIN.fits(ask.device_class_name):
        yield SUBDOMAIN.fault(f"{path}.deviceClassName", ask.device_class_name)
    if ask.allocation_mode not in ("ExactCount", "All"):
        yield unsupported(f"{path}.allocationMode", ask.allocation_mode, ("All", "ExactCount"))
    elif ask.allocation_mode == "All" and ask.count:
        yield invalid(f"{path}.count", ask.count, "must not be set when allocationMode is All")
    elif (ask.count or 0) < 0:
        yield invalid(f"{path}.count", ask.count, "must be greater than zero")
    if ask.selectors:
        yield from check_selectors(ask.selectors, f"{path}.selectors")


def check_selectors(selectors: tuple[DeviceSelector, ...], path: str) -> Causes:
    """A server also compiles each expression. We do not."""
    if len(selectors) > MAX_ITEMS:
        yield too_many(path, len(selectors), MAX_ITEMS)
    for k, selector in enumerate(selectors):
        if selector.cel is None:
            yield required(f"{path}[{k}].cel")
        elif not selector.cel.expression:
            yield required(f"{path}[{k}].cel.expression")
        elif len(selector.cel.expression.encode(errors="replace")) > _MAX_BYTES:
            yield too_long(f"{path}[{k}].cel.expression", _MAX_BYTES)


def _check_constraint(constraint: DeviceConstraint, path: str) -> Causes:
    field, name = "matchAttribute", constraint.match_attribute
    if name is None and constraint.distinct_attribute is not None:
        field, name = "distinctAttribute", constraint.distinct_attribute
    if name is None or not (_ATTRIBUTE.fits(name) or name.count("/") > 1):  # The server overlooks the latter.
        yield _ATTRIBUTE.fault(f"{path}.{field}", name)


def check_config(configs: tuple[DeviceConfig, ...], path: str) -> Causes:
    if len(configs) > MAX_ITEMS:
        yield too_many(path, len(configs), MAX_ITEMS)
    for i, config in enumerate(configs):
        opaque, at = config.opaque, f"{path}[{i}].opaque"
        if opaque is None:
            yield required(at)
            continue
        if not DRIVER.fits(opaque.driver):
            yield DRIVER.fault(f"{at}.driver", opaque.driver)
        if opaque.parameters is None:
            yield required(f"{at}.parameters")
        elif not isinstance(opaque.parameters, dict):
            yield invalid(f"{at}.parameters", "<value omitted>", "must be a JSON object")
        elif _json_size(opaque.parameters) > _MAX_BYTES:
            yield too_long(f"{at}.parameters", _MAX_BYTES)


def _json_size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="replace"))


def check_admin_requests(spec: ResourceClaimSpec, namespace: str, view: View, gates: FeatureGates) -> Causes:
    """The path is the same for a template, and lacks `exactly`, as on the server."""
    for i, request in enumerate(spec.devices.requests):
        if request.exactly and request.exactly.admin_access:
            yield from check_admin_label(f"spec.devices.requests[{i}].adminAccess", namespace, view, gates)
            return


def check_admin_label(path: str, namespace: str, view: View, gates: FeatureGates) -> Causes:
    if gates.minor < 33:
        return
    label = "resource.k8s.io/admin-access" if gates.minor == 33 else "resource.kubernetes.io/admin-access"
    found = view.get("Namespace", namespace, "")
    if found is None or found.metadata.labels.get(label) != "true":
        yield forbidden(path, f'admin access needs the label `{label}: "true"` on the namespace {namespace}')

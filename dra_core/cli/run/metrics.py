"""The metrics of upstream's controller, under the names of 1.37 and, for an older release, under its names too."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

from dra_core.controller.reconciler import Outcome
from dra_core.core.claims.names import ENTRY_ANNOTATION, EXTENDED_ANNOTATION
from dra_core.core.plan import Action, Create
from dra_core.errors import MissingExtra
from dra_core.model.claim import ResourceClaim
from dra_core.model.kinds import SCHEDULING_GROUP, group_of
from dra_core.model.meta import Object

Labels = tuple[str, ...]

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_RENAMED_IN = 37
_BOOLEANS = ("false", "true")
_OWNERS = (("", "Pod"), (SCHEDULING_GROUP, "PodGroup"))
_SOURCES = ("", "extended_resource", "resource_claim_template")
_CREATES = "Requests to create a ResourceClaim.", ("status", "admin_access", "owner_api_group", "owner_api_kind")
_CLAIMS = "ResourceClaims that exist.", ("allocated", "admin_access", "source")


class Metrics:
    """Counts creates as they happen, and the cached `claims()` when it is scraped. Every series starts at 0."""

    def __init__(self, minor: int, claims: Callable[[], Iterable[Object]]) -> None:
        try:
            import prometheus_client
        except ImportError as error:
            raise MissingExtra.of("metrics", "--listen") from error
        self._minor, self._claims = minor, claims
        rows = product(("success", "failure"), _BOOLEANS, _OWNERS)
        self._creates: Counter[Labels] = Counter({(status, admin, *owner): 0 for status, admin, owner in rows})
        self._lock = threading.Lock()
        self._registry = prometheus_client.CollectorRegistry()
        self._registry.register(self)
        prometheus_client.ProcessCollector(registry=self._registry)

    def observe(self, outcome: Outcome) -> None:
        for action in outcome.applied:
            self._count(action, "success")
        self._count(outcome.failed, "failure")

    def render(self) -> bytes:
        """The body of `/metrics`."""
        from prometheus_client import generate_latest

        return generate_latest(self._registry)

    def collect(self) -> Iterator[Any]:
        """What prometheus-client asks of a collector."""
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        with self._lock:
            creates = self._creates.copy()
        claims: Counter[Labels] = Counter(dict.fromkeys(product(_BOOLEANS, _BOOLEANS, _SOURCES), 0))
        claims.update(_state(claim) for claim in self._claims() if isinstance(claim, ResourceClaim))
        yield _family(CounterMetricFamily, "dynamic_resource_allocation_resourceclaim_creates", *_CREATES, creates)
        yield _family(GaugeMetricFamily, "dynamic_resource_allocation_resource_claims", *_CLAIMS, claims)
        if self._minor < _RENAMED_IN:
            yield _family(CounterMetricFamily, "resourceclaim_controller_creates", *_CREATES, creates, kept=2)
            yield _family(GaugeMetricFamily, "resourceclaim_controller_resource_claims", *_CLAIMS, claims, kept=2)

    def _count(self, action: Action | None, status: str) -> None:
        claim = action.object if isinstance(action, Create) else None
        if isinstance(claim, ResourceClaim) and (owner := claim.metadata.controller):
            with self._lock:
                self._creates[status, _admin_access(claim), group_of(owner.api_version), owner.kind] += 1


def _family(cls: Any, name: str, about: str, labels: Labels, counts: Counter[Labels], kept: int | None = None) -> Any:
    """A metric with the first `kept` labels, summed over the others."""
    family, totals = cls(name, about, labels=labels[:kept]), Counter[Labels]()
    for values, count in counts.items():
        totals[values[:kept]] += count
    for values, count in sorted(totals.items()):
        family.add_metric(values, count)
    return family


def _admin_access(claim: ResourceClaim) -> str:
    return _BOOLEANS[any(request.exactly and request.exactly.admin_access for request in claim.spec.devices.requests)]


def _state(claim: ResourceClaim) -> Labels:
    notes = claim.metadata.annotations
    source = "resource_claim_template" if notes.get(ENTRY_ANNOTATION) else ""
    if notes.get(EXTENDED_ANNOTATION) == "true":
        source = "extended_resource"
    return _BOOLEANS[claim.status.allocation is not None], _admin_access(claim), source

"""`FailedResourceClaimCreation` events, at a bounded rate for each object and for all together."""

import heapq
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple

from attrs import define

from dra_core.controller.reconciler import Outcome
from dra_core.core.claims.reasons import CREATION_FAILURES
from dra_core.errors import AlreadyExists, ApiError, DraError
from dra_core.model.clock import format_time
from dra_core.model.meta import Object, describe_key
from dra_core.protocols import Api

log = logging.getLogger(__name__)

REASON = "FailedResourceClaimCreation"
COMPONENT = "resource_claim"
PROMPT_MESSAGES = 5
"""How many times an object's cause may change and be reported at once."""
REPEAT_SECONDS = 60.0
"""Otherwise an object's events are this far apart."""
EVENTS_PER_SECOND = 25
_RETRY_SECONDS = (1, 2, 4, 8, 16, 32, 64)
_MOST_WAITING = 10_000
_MOST_REMEMBERED = 50_000


@define
class _History:
    message: str = ""
    count: int = 0
    reports: int = 0
    reported_at: float = 0.0


class _Report(NamedTuple):
    owner: Object
    message: str
    occurrences: int
    time: float
    failures: int = 0


class EventRecorder:
    """Workers hand it their outcomes, and a thread of its own writes the events. A lost event is never an error.

    Args:
        api: Where to write.
        owned: Make the failing object the event's owner, for a store in which events do not expire.
        clock: Seconds since the epoch.
    """

    def __init__(self, api: Api, *, owned: bool = False, clock: Callable[[], float] = time.time) -> None:
        self._api, self._owned, self._clock = api, owned, clock
        self._histories: OrderedDict[str, _History] = OrderedDict()
        self._waiting: list[tuple[float, int, _Report]] = []  # A heap, by the time that each is due.
        self._serial = count()
        self._lock = threading.Lock()

    def observe(self, outcome: Outcome) -> None:
        for reason in outcome.blocked:
            if reason.code in CREATION_FAILURES:
                with self._lock:
                    self._note(outcome.object, reason.message)

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(1 / EVENTS_PER_SECOND):
            self.write_next()

    def write_next(self) -> bool:
        """Writes the event that has been due the longest, if there is one."""
        with self._lock:
            if not self._waiting or self._waiting[0][0] > self._clock():
                return False
            _, _, report = heapq.heappop(self._waiting)
        if not report.failures:
            log.warning("%s: %s", describe_key(report.owner.key), report.message)
        event = self._manifest(report)
        try:
            try:
                self._api.create(event)
            except AlreadyExists:
                news = {field: event[field] for field in ("count", "lastTimestamp")}
                self._api.patch("Event", event["metadata"]["name"], news, report.owner.key[1])
        except DraError as error:
            log.warning("cannot record an event for %s: %s", describe_key(report.owner.key), error)
            final = isinstance(error, ApiError) and error.code < 500 and error.code != 429
            if report.failures < len(_RETRY_SECONDS) and not final:
                due = self._clock() + _RETRY_SECONDS[report.failures]
                with self._lock:
                    self._schedule(report._replace(failures=report.failures + 1), due)
        return True

    def _schedule(self, report: _Report, due: float) -> None:
        heapq.heappush(self._waiting, (due, next(self._serial), report))

    def _note(self, owner: Object, message: str) -> None:
        uid, now = owner.metadata.uid, self._clock()
        history = self._histories.setdefault(uid, _History())
        self._histories.move_to_end(uid)
        if len(self._histories) > _MOST_REMEMBERED:
            self._histories.popitem(last=False)
        changed = message != history.message
        history.message, history.count = message, 1 if changed else history.count + 1
        due = (changed and history.reports < PROMPT_MESSAGES) or now - history.reported_at >= REPEAT_SECONDS
        if due and len(self._waiting) < _MOST_WAITING:
            history.reports, history.reported_at = history.reports + changed, now
            self._schedule(_Report(owner, message, history.count, now), now)

    def _manifest(self, report: _Report) -> dict[str, Any]:
        """The name follows from the object and the message, so a restart or a replica adds no second event."""
        owner, when = report.owner, format_time(report.time)
        kind, namespace, name = owner.key
        digest = blake2b(f"{owner.metadata.uid}/{report.message}".encode(errors="replace"), digest_size=8).hexdigest()
        reference = {"apiVersion": owner.api_version, "kind": kind, "name": name, "uid": owner.metadata.uid}
        metadata = {"name": f"{name[:236].rstrip('.-')}.{digest}", "namespace": namespace}
        return {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {**metadata, "ownerReferences": [reference]} if self._owned else metadata,
            "involvedObject": {**reference, "namespace": namespace},
            "type": "Warning",
            "reason": REASON,
            "message": report.message,
            "source": {"component": COMPONENT},
            "reportingComponent": COMPONENT,
            "firstTimestamp": when,
            "lastTimestamp": when,
            "count": report.occurrences,
        }

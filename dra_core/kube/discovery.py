"""Which kinds a server serves, and in which versions."""

import threading
import time
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from dra_core.core.plan import Request
from dra_core.errors import NotFound
from dra_core.kube.transport import Transport
from dra_core.model.kinds import KindInfo, Served
from dra_core.model.registry import BUILT_IN

_ABSENCE_SECONDS = 5.0
"""How long "not served" is believed. An upgrade or a new CRD can end it at any time."""


class Discovery:
    """Asks about one API group at a time, when it is first needed."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._groups: dict[str, tuple[float, dict[str, KindInfo]]] = {}
        self._lock = threading.Lock()

    def find(self, kind: str) -> KindInfo | None:
        """The server's row for a qualified kind, with the best version first, or None if it is not served."""
        info = BUILT_IN.find(kind)
        if found := self._groups.get(info.group, (0, {}))[1].get(info.kind):
            return found
        with self._lock:
            known = self._groups.get(info.group)
            if known is None or time.monotonic() - known[0] > _ABSENCE_SECONDS:
                known = self._groups[info.group] = time.monotonic(), self._ask(info.group)
        return known[1].get(info.kind)

    def forget(self, group: str) -> None:
        """To be called when the server turns out not to serve what it did."""
        self._groups.pop(group, None)

    def _ask(self, group: str) -> dict[str, KindInfo]:
        rows: dict[str, KindInfo] = {}
        for version, resource in self._resources(group):
            kind = resource["kind"]
            row = rows.get(kind) or KindInfo(kind, group, resource["name"], resource["namespaced"], ())
            rows[kind] = evolve(row, versions=(*row.versions, Served(version)))
        return {kind: _known_versions_first(row) for kind, row in rows.items()}

    def _resources(self, group: str) -> Iterator[tuple[str, dict[str, Any]]]:
        if group:
            groups = self._transport.send(Request("GET", "/apis")).get("groups") or ()
            versions = [item["version"] for row in groups if row["name"] == group for item in row["versions"]]
        else:
            versions = ["v1"]
        for version in versions:
            try:
                reply = self._transport.send(Request("GET", f"/apis/{group}/{version}" if group else "/api/v1"))
            except NotFound:
                if not group:
                    raise
                continue
            yield from ((version, item) for item in reply.get("resources") or () if "/" not in item["name"])


def _known_versions_first(row: KindInfo) -> KindInfo:
    """A version that is newer than this library may have another shape, so it is the last resort."""
    ours = BUILT_IN.get(row.kind)
    known = {served.version for served in ours.versions} if ours and ours.group == row.group else set()
    return evolve(row, versions=tuple(sorted(row.versions, key=lambda served: served.version not in known)))

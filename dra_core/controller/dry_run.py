"""An `Api` that reads through to another, and only pretends to write."""

from collections.abc import Iterator, Mapping, Sequence
from threading import Event
from typing import Any

from dra_core.core.admission.pipeline import check_preconditions
from dra_core.model.codec import ObjectLike, from_manifest, to_manifest
from dra_core.model.meta import Object, with_metadata
from dra_core.model.patch import merge
from dra_core.protocols import Api, Update


class DryRunApi:
    """Wraps any `Api` so that no write reaches it. It needs only permission to read.

    A patch or delete is checked against the live object's existence, UID and version. Admission and quota are not
    consulted. A reply keeps the old `resourceVersion`, or has none, so no cache takes it for news.
    """

    def __init__(self, api: Api) -> None:
        self._api = api

    def get(self, kind: str | type[Object], name: str, namespace: str = "default") -> Object:
        """The live object."""
        return self._api.get(kind, name, namespace)

    def create(self, obj: ObjectLike) -> Object:
        """Returns the object, without a version."""
        return with_metadata(from_manifest(obj), resource_version="")

    def patch(
        self,
        kind: str | type[Object],
        name: str,
        patch: Mapping[str, Any],
        namespace: str = "default",
        subresource: str | None = None,
    ) -> Object:
        """Returns the live object with the patch merged in."""
        live, metadata = self.get(kind, name, namespace), patch.get("metadata") or {}
        check_preconditions(live, metadata.get("uid"), metadata.get("resourceVersion"))
        return from_manifest(merge(to_manifest(live), patch))

    def delete(
        self,
        kind: str | type[Object],
        name: str,
        namespace: str = "default",
        grace_period_seconds: int | None = None,
        *,
        uid: str | None = None,
        resource_version: str | None = None,
    ) -> Object | None:
        """Returns the live object, since it is not gone."""
        live = self.get(kind, name, namespace)
        check_preconditions(live, uid, resource_version)
        return live

    def list(self, kind: str | type[Object], namespace: str | None = None) -> Sequence[Object]:
        """The live objects."""
        return self._api.list(kind, namespace)

    def watch(self, kind: str | type[Object], namespace: str | None = None, *, stop: Event) -> Iterator[Update]:
        """The live changes."""
        return self._api.watch(kind, namespace, stop=stop)

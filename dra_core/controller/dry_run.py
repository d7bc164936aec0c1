"""An `Api` that reads through to another, and only pretends to write."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from threading import Event
from typing import Any

from dra_core.core.admission.pipeline import check_preconditions
from dra_core.errors import AlreadyExists, NotFound
from dra_core.model.codec import ObjectLike, from_manifest
from dra_core.model.meta import Object, with_metadata
from dra_core.model.patch import patched
from dra_core.model.registry import BUILT_IN
from dra_core.protocols import Api, Update


class DryRunApi:
    """Wraps any `Api` so that no write reaches it. It needs only permission to read.

    Over a `Cluster`, each write is made in a fork, and so meets admission and quota. Over any other `Api` it is checked
    against the live object's name, UID and version alone. A reply keeps the old `resourceVersion`, or has none,
    so no cache takes it for news.
    """

    def __init__(self, api: Api) -> None:
        self._api = api

    def get(self, kind: str | type[Object], name: str, namespace: str = "default") -> Object:
        """The live object."""
        return self._api.get(kind, name, namespace)

    def create(self, obj: ObjectLike) -> Object:
        """Returns the object, without a version."""
        new = from_manifest(obj)
        kind, namespace, name = new.key
        if fork := self._fork():
            new = fork.create(new)
        elif name:
            with suppress(NotFound):
                self.get(kind, name, namespace)
                raise AlreadyExists(f'{BUILT_IN[kind].resource} "{name}" already exists', kind=kind, name=name)
        return with_metadata(new, resource_version="")

    def patch(
        self,
        kind: str | type[Object],
        name: str,
        patch: Mapping[str, Any],
        namespace: str = "default",
        subresource: str | None = None,
    ) -> Object:
        """Returns the live object with the patch merged in."""
        live = self.get(kind, name, namespace)
        if fork := self._fork():
            new = fork.patch(kind, name, patch, namespace, subresource)
        else:
            new = patched(live, patch)
            check_preconditions(live, new.metadata.uid, new.metadata.resource_version)
        return with_metadata(new, resource_version=live.metadata.resource_version)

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

    def _fork(self) -> Api | None:
        inner: Any = self._api
        while not hasattr(inner, "fork") and hasattr(inner, "api"):  # A wrapper.
            inner = inner.api
        return inner.fork() if hasattr(inner, "fork") else None

"""`KubernetesApi`: the verbs of `Api` as requests to a real server."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from threading import Event
from typing import Any, Self

from dra_core.core.admission.deletion import lingers
from dra_core.core.plan import JSON, MERGE_PATCH, Request
from dra_core.errors import Conflict, Forbidden, Invalid, NotFound, NotServed
from dra_core.kube.collection import Collection
from dra_core.kube.discovery import Discovery
from dra_core.kube.kubeconfig import find_context
from dra_core.kube.session import Session
from dra_core.kube.transport import Transport
from dra_core.kube.watch import Watch
from dra_core.model.codec import ObjectLike, from_manifest, kind_name
from dra_core.model.meta import Object
from dra_core.model.patch import as_json
from dra_core.protocols import Update

_GATE = re.compile(r'^kubernetes_feature_enabled\{(?:.*,)?name="(\w+)".*\} ([01])$', re.MULTILINE)


class KubernetesApi:
    """The `Api` of a real cluster. Get one from `from_kubeconfig`. Any number of threads can share it.

    Objects come in the newest API version that both sides know, and without `metadata.managedFields`.
    A kind that is not built in is named `Kind.group`. When no answer comes, a verb raises `Unavailable`.
    """

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._discovery = Discovery(transport)

    @classmethod
    def from_kubeconfig(
        cls, path: str | os.PathLike[str] | None = None, context: str | None = None, *, qps: float | None = None
    ) -> Self:
        """Reads a kubeconfig as kubectl does. Nothing is sent, and no credential plugin is run, before a request.

        Args:
            path: A kubeconfig. By default `$KUBECONFIG`, else `~/.kube/config`, else the pod's service account.
            context: A context of that kubeconfig. By default its current one.
            qps: The most requests to send in a second. By default only the server limits them.

        Raises:
            KubeconfigError: The kubeconfig or the context is missing or unusable.
            MissingExtra: The `kubernetes` extra is not installed.
        """
        return cls(Transport(Session(find_context(path, context)), qps))

    @property
    def url(self) -> str:
        """The address of the server."""
        return self._transport.url

    @property
    def namespace(self) -> str:
        """The namespace of the kubeconfig's context, or of the pod that we run in. No verb defaults to it."""
        return self._transport.namespace

    @property
    def credential_error(self) -> str | None:
        """Why the last request had no credential that the server accepts, or None. The next one tries again."""
        return self._transport.credential_error

    @cached_property
    def release(self) -> str:
        """The server's version, such as `v1.34.3-gke.1`, which `FeatureGates.for_version` takes.

        For a server that emulates an older release, it is that release.
        """
        info = self._transport.send(Request("GET", "/version"))
        version = info.get("gitVersion")
        if not isinstance(version, str):
            raise self._transport.no_api_server()
        emulated = f"v{info.get('emulationMajor')}.{info.get('emulationMinor')}"
        return emulated if info.get("emulationMinor") and not version.startswith(f"{emulated}.") else version

    def feature_gates(self) -> dict[str, bool]:
        """The server's gates, from its `/metrics`. Empty if we may not read them, or it does not tell."""
        try:
            page = self._transport.text("/metrics")
        except (Forbidden, NotFound):
            return {}
        return {name: value == "1" for name, value in _GATE.findall(page)}

    def serves(self, kind: str | type[Object]) -> bool:
        """Whether the server has this kind in any version."""
        return self._discovery.find(kind_name(kind)) is not None

    def get(self, kind: str | type[Object], name: str, namespace: str = "default") -> Object:
        """The live object. Raises `NotFound` if there is none."""
        collection = self._served(kind, namespace)
        return collection.read(collection.send(Request("GET", collection.path_of(name))))

    def create(self, obj: ObjectLike) -> Object:
        """Creates an object, in another API version if its own is not served, and returns it as stored."""
        obj = from_manifest(obj)
        collection = self._served(obj.key[0], obj.metadata.namespace)
        manifest = collection.manifest(obj)
        return collection.read(collection.send(Request("POST", collection.path(), JSON, manifest)))

    def patch(
        self,
        kind: str | type[Object],
        name: str,
        patch: Mapping[str, Any],
        namespace: str = "default",
        subresource: str | None = None,
    ) -> Object:
        """Applies a JSON merge patch. A `metadata.uid` or `.resourceVersion` in it is a precondition."""
        collection = self._served(kind, namespace)
        request = Request("PATCH", collection.path_of(name, subresource), MERGE_PATCH, as_json(patch))
        send = collection.send if subresource in (None, "status") else self._transport.send
        try:
            return collection.read(send(request))
        except Invalid as error:
            if any(cause.field == "metadata.uid" for cause in error.causes):
                message = f'{collection.info.resource} "{name}" was replaced: it has another UID'
                raise Conflict(message, kind=error.kind, name=name) from None
            raise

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
        """Deletes an object, if it has that UID and version. Returns it if it is now terminating, else None."""
        collection = self._served(kind, namespace)
        options = {
            "propagationPolicy": "Background",  # As kubectl sends. The server's own default orphans a Job's pods.
            "gracePeriodSeconds": grace_period_seconds,
            "preconditions": {"uid": uid or None, "resourceVersion": resource_version or None},
        }
        reply = collection.send(Request("DELETE", collection.path_of(name), JSON, options))
        return collection.read(reply) if lingers(reply) else None

    def list(self, kind: str | type[Object], namespace: str | None = None) -> Sequence[Object]:
        """The objects of one namespace, or of all, by namespace and name. Empty for a kind that is not served."""
        collection = self._collection(kind, namespace)
        return sorted(collection.items(collection.read)[1], key=lambda obj: obj.key) if collection else []

    def watch(self, kind: str | type[Object], namespace: str | None = None, *, stop: Event) -> Iterator[Update]:
        """A complete update, then every change, until `stop` is set or this is closed.

        It logs failures and retries with back-off. An object that cannot be read is logged and reported as absent.
        """
        return Watch(self._transport, kind_name(kind), lambda: self._collection(kind, namespace)).updates(stop)

    def close(self) -> None:
        """Ends every watch and drops the connections. Later requests raise `Unavailable`."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<KubernetesApi {self.url}>"

    def _collection(self, kind: str | type[Object], namespace: str | None) -> Collection | None:
        info = self._discovery.find(kind_name(kind))
        return Collection(self._transport, self._discovery, info, namespace) if info else None

    def _served(self, kind: str | type[Object], namespace: str) -> Collection:
        if collection := self._collection(kind, namespace or "default"):
            return collection
        raise NotServed(f"{self.url} does not serve the kind {kind_name(kind)}", kind=kind_name(kind))

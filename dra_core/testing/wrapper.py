"""What the wrappers around an `Api` share: every verb passes through one method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from threading import Event
from typing import Any, NamedTuple, TypeVar

from dra_core.model.codec import ObjectLike, from_manifest, kind_name
from dra_core.model.frozen import freeze, thaw
from dra_core.model.meta import Key, Object, describe_key
from dra_core.model.registry import BUILT_IN
from dra_core.protocols import Api, Update

R = TypeVar("R")

WRITES = ("create", "patch", "delete")


class Call(NamedTuple):
    """One call of an `Api`. A list or a watch has no name in its key, and no namespace if it spans them all."""

    verb: str
    key: Key
    subresource: str | None = None
    body: Any = None

    def __str__(self) -> str:
        return " ".join(filter(None, (self.verb, describe_key(self.key).rstrip(" /"), self.subresource)))


class Wrapper(ABC):
    """An `Api` that hands every call to another.

    Attributes:
        api: The wrapped `Api`.
    """

    def __init__(self, api: Api) -> None:
        self.api = api

    @abstractmethod
    def _send(self, call: Call, send: Callable[[], R]) -> R:
        """Deals with one call. `send` passes it on."""

    def get(self, kind: str | type[Object], name: str, namespace: str = "default") -> Object:
        """See `Api.get`."""
        return self._send(Call("get", key_of(kind, namespace, name)), lambda: self.api.get(kind, name, namespace))

    def create(self, obj: ObjectLike) -> Object:
        """See `Api.create`."""
        new = from_manifest(obj)
        return self._send(Call("create", new.key, body=new), lambda: self.api.create(obj))

    def patch(
        self,
        kind: str | type[Object],
        name: str,
        patch: Mapping[str, Any],
        namespace: str = "default",
        subresource: str | None = None,
    ) -> Object:
        """See `Api.patch`."""
        call = Call("patch", key_of(kind, namespace, name), subresource, _copy(patch))
        return self._send(call, lambda: self.api.patch(kind, name, patch, namespace, subresource))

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
        """See `Api.delete`."""
        return self._send(
            Call("delete", key_of(kind, namespace, name)),
            lambda: self.api.delete(
                kind, name, namespace, grace_period_seconds, uid=uid, resource_version=resource_version
            ),
        )

    def list(self, kind: str | type[Object], namespace: str | None = None) -> Sequence[Object]:
        """See `Api.list`."""
        return self._send(Call("list", collection(kind, namespace)), lambda: self.api.list(kind, namespace))

    def watch(self, kind: str | type[Object], namespace: str | None = None, *, stop: Event) -> Iterator[Update]:
        """See `Api.watch`."""
        return self.api.watch(kind, namespace, stop=stop)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.api!r})"


def collection(kind: str | type[Object], namespace: str | None) -> Key:
    """The key of a list or a watch."""
    return key_of(kind, namespace, "") if namespace else (key_of(kind, "", "")[0], "", "")


def key_of(kind: str | type[Object], namespace: str, name: str) -> Key:
    kind = kind_name(kind)
    kind = next((row.name for row in BUILT_IN if kind in (row.kind, f"{row.kind}.{row.group}")), kind)
    return kind, BUILT_IN.scope(kind, namespace), name


def _copy(patch: Mapping[str, Any]) -> Any:
    try:
        return thaw(freeze(patch))
    except ValueError:  # It is for the wrapped API to refuse a patch that is not JSON.
        return patch

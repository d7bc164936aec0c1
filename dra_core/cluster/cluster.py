"""The embedded cluster's public face."""

import builtins
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from threading import Event, RLock
from typing import Any, ParamSpec, TypeVar, overload

from dra_core.cluster import loading, scheduler
from dra_core.cluster.feed import Change, Feed, watch
from dra_core.cluster.scheduler import Allocate, Placement
from dra_core.cluster.server import Server
from dra_core.cluster.settler import Settler
from dra_core.cluster.state import State
from dra_core.controller.index import Index
from dra_core.core.gates.features import FeatureGates
from dra_core.core.plan import Blocked
from dra_core.core.view import View
from dra_core.errors import BadRequest
from dra_core.model.clock import Instant
from dra_core.model.codec import ObjectLike, from_manifest, kind_name
from dra_core.model.frozen import JsonMap
from dra_core.model.kinds import KINDS, scope
from dra_core.model.meta import Key, Object
from dra_core.model.pod import Pod
from dra_core.protocols import Store, Update
from dra_core.stores.memory import MemoryStore, memory_store_at

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T", bound=Object)


class Cluster:
    """A Kubernetes control plane in a library: an API server, and the controllers that concern claims and quota.

    It refuses what a real server refuses, by raising an `ApiError`. Nothing happens in the background:
    controllers act when `settle` is called. It is safe for threads, and clusters can share a store.

    A kind is a class or a name. Wherever an object is taken, a manifest will do.

    Args:
        store: Where objects are kept; by default in memory.
        gates: The release and its feature gates; by default the newest release.
        clock: Returns the time, as a `datetime` or as seconds since the epoch; by default the real one.
        claim_controller: False makes `settle` leave claims to a `Controller`, and only collect garbage and count quota.
    """

    def __init__(
        self,
        store: Store | None = None,
        gates: FeatureGates | None = None,
        clock: Callable[[], Instant] | None = None,
        *,
        claim_controller: bool = True,
    ) -> None:
        self._lock, self._index, self._feed = RLock(), Index(), Feed()
        self._state = State(MemoryStore() if store is None else store, self._index, self._note, self._feed.deliver)
        gates = FeatureGates.newest() if gates is None else gates
        if not isinstance(gates, FeatureGates):
            raise TypeError(f"gates must be a FeatureGates, such as FeatureGates.for_version('1.34'), got {gates!r}")
        self._server = Server(self._state, gates, time.time if clock is None else clock)
        self._settler, self._claim_controller = Settler(self._server, claim_controller), claim_controller
        self._state.catch_up()

    @property
    def store(self) -> Store:
        """The store. A new `Cluster` on it is a restart."""
        return self._state.store

    @property
    def gates(self) -> FeatureGates:
        """The release and its feature gates."""
        return self._server.gates

    @property
    def view(self) -> View:
        """The cluster's own index, for the pure functions. It changes with the cluster: use it on one thread."""
        return self._read(lambda: self._index)

    def now(self) -> datetime:
        """The time on the cluster's clock."""
        return datetime.fromtimestamp(self._server.now(), UTC)

    @overload
    def get(self, kind: type[T], name: str, namespace: str = "default") -> T: ...
    @overload
    def get(self, kind: str, name: str, namespace: str = "default") -> Any: ...
    def get(self, kind: str | type[Object], name: str, namespace: str = "default") -> Any:
        """The stored object. Raises `NotFound` if there is none."""
        return self._read(lambda: self._server.get(self._key(kind, name, namespace)))

    @overload
    def list(self, kind: type[T], namespace: str | None = None) -> builtins.list[T]: ...
    @overload
    def list(self, kind: str, namespace: str | None = None) -> builtins.list[Any]: ...
    def list(self, kind: str | type[Object], namespace: str | None = None) -> builtins.list[Any]:
        """The objects of a kind in one namespace, or in all, sorted by namespace and name."""

        def listed() -> builtins.list[Object]:
            name = self._kind(kind)
            return [*self._index.in_order(name, scope(name, namespace) if namespace else None)]

        return self._read(listed)

    def dump(self) -> builtins.list[Object]:
        """Every object, sorted by kind, namespace and name. `load` takes them back."""
        return self._read(lambda: [*self._index])

    @overload
    def create(self, obj: T) -> T: ...
    @overload
    def create(self, obj: ObjectLike) -> Any: ...
    def create(self, obj: ObjectLike) -> Any:
        """Creates an object through admission, and returns it as stored."""
        return self._write(self._server.create, from_manifest(obj))

    @overload
    def update(self, obj: T, subresource: str | None = None) -> T: ...
    @overload
    def update(self, obj: ObjectLike, subresource: str | None = None) -> Any: ...
    def update(self, obj: ObjectLike, subresource: str | None = None) -> Any:
        """Replaces an object, or its `status`, `resize` or `ephemeralcontainers`, and returns it as stored.

        Raises `Conflict` if the object has a UID or a resourceVersion, and the stored one has another.
        """
        new = from_manifest(obj)
        return self._write(self._server.update, new.key, new, subresource)

    @overload
    def patch(
        self, kind: type[T], name: str, patch: JsonMap, namespace: str = "default", subresource: str | None = None
    ) -> T: ...
    @overload
    def patch(
        self, kind: str, name: str, patch: JsonMap, namespace: str = "default", subresource: str | None = None
    ) -> Any: ...
    def patch(
        self,
        kind: str | type[Object],
        name: str,
        patch: JsonMap,
        namespace: str = "default",
        subresource: str | None = None,
    ) -> Any:
        """Applies a JSON merge patch, and returns the object as stored."""
        return self._write(lambda: self._server.patch(self._key(kind, name, namespace), patch, subresource))

    @overload
    def delete(
        self,
        kind: type[T],
        name: str,
        namespace: str = "default",
        grace_period_seconds: int | None = None,
        *,
        uid: str | None = None,
        resource_version: str | None = None,
    ) -> T | None: ...
    @overload
    def delete(
        self,
        kind: str,
        name: str,
        namespace: str = "default",
        grace_period_seconds: int | None = None,
        *,
        uid: str | None = None,
        resource_version: str | None = None,
    ) -> Any: ...
    def delete(
        self,
        kind: str | type[Object],
        name: str,
        namespace: str = "default",
        grace_period_seconds: int | None = None,
        *,
        uid: str | None = None,
        resource_version: str | None = None,
    ) -> Any:
        """Deletes an object. Returns it if it is now terminating, or None if it is gone.

        No kubelet runs, so a bound pod that is not finished stays until it is deleted with a grace period of 0.
        """
        grace, version = grace_period_seconds, resource_version
        return self._write(lambda: self._server.delete(self._key(kind, name, namespace), grace, uid, version))

    def load(self, objects: Iterable[ObjectLike]) -> None:
        """Stores a dump as it is, all of it or none: no admission, status and timestamps kept.

        Missing UIDs are filled in, also in references. Each object gets a new
        resourceVersion, and replaces a stored one of its name.
        """
        self._write(loading.load, self._server, loading.objects_in(objects))

    def bind(self, name: str, node: str, namespace: str = "default") -> Pod:
        """Binds a pod to a node without a look at its claims, as the `binding` subresource does."""
        return self._write(self._server.bind, ("Pod", namespace or "default", name), node)

    def schedule(self, name: str, node: str, namespace: str = "default", allocate: Allocate | None = None) -> Placement:
        """Plays the scheduler: allocates and reserves all of a pod's claims and binds it, or does nothing and says why.

        Args:
            name: The pod, whose claims `settle` has generated.
            node: Any name. The Node need not exist.
            namespace: The pod's namespace.
            allocate: Called with each unallocated claim and the node; returns a `status.allocation`, or None if
                there are no devices. Its devices count as taken only if the result is true. Left out,
                devices are invented.

        Raises:
            ApiError: There is no such pod, it is bound already, or an allocation is invalid.
        """
        key = "Pod", namespace or "default", name
        return self._write(scheduler.schedule, self._server, self._settler, key, node, allocate)

    def finish(self, name: str, namespace: str = "default", phase: str = "Succeeded") -> Pod:
        """Plays the kubelet: ends a pod with the phase `Succeeded` or `Failed`."""
        if phase not in ("Succeeded", "Failed"):
            raise ValueError(f"phase must be Succeeded or Failed, got {phase!r}")
        return self._write(scheduler.finish, self._server, ("Pod", namespace or "default", name), phase)

    def settle(self) -> None:
        """Runs the quota recount, the claim controller and the garbage collector until nothing changes.

        A write that is refused is no error. Its object waits, and `explain` says why.
        """
        with self._lock:
            self._settler.settle()
            while self._feed.deliver():
                self._settler.settle()
            self._deliver()

    def explain(self, kind: str | type[Object], name: str, namespace: str = "default") -> tuple[Blocked, ...]:
        """Why an object waits. There is no reason if it needs only `settle` or the scheduler."""
        return self._read(self._state.rehearse, lambda: self._settler.explain(self._key(kind, name, namespace)))

    def fork(self, *, gates: FeatureGates | None = None, clock: Callable[[], Instant] | None = None) -> "Cluster":
        """An independent cluster in memory with the same objects, which are shared and not copied.

        It has no subscribers, and this cluster's gates and clock unless others are given.
        """

        def forked() -> Cluster:
            store = memory_store_at(self._state.revision, {obj.key: obj for obj in self._index})
            other = Cluster(
                store,
                self.gates if gates is None else gates,
                clock or self._server.clock,
                claim_controller=self._claim_controller,
            )
            other._settler.deleted.update(self._settler.deleted)
            return other

        return self._read(forked)

    def subscribe(self, callback: Callable[[Change], object]) -> Callable[[], None]:
        """Calls `callback` with every later `Change`, in order. Returns a function that ends the subscription.

        A change is delivered before the call that made it returns; one by another cluster on the same store, at
        the start of the next call on this one. The callback may use the cluster, and hears of its own writes once
        it has returned. What it raises cancels no write: it comes out at the end of the outermost call on this
        cluster, an `ApiError` wrapped in a `DraError`.
        """
        return self._read(self._feed.subscribe, callback)

    def watch(self, kind: str | type[Object], namespace: str | None = None, *, stop: Event) -> Iterator[Update]:
        """All objects of a kind, then every change to them, until `stop` is set. It is for `Controller`."""
        name = self._read(self._kind, kind)
        return watch(self.store, lambda key: key[0] == name and (not namespace or key[1] in (namespace, "")), stop)

    def __repr__(self) -> str:
        return f"<Cluster at revision {self._state.revision}, {self.gates!r}>"

    def _read(self, look: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        with self._lock:
            self._state.catch_up()
            self._deliver()
            return look(*args, **kwargs)

    def _write(self, decide: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        with self._lock:
            if self._feed.subscribers and not self._state.writing:
                self._feed.deliver()
            result = self._state.transact(decide, *args, **kwargs)
            self._deliver()
            return result

    def _deliver(self) -> None:
        if (self._feed.subscribers or self._feed.failure is not None) and not self._state.writing:
            self._feed.deliver()
            self._feed.raise_failure()

    def _note(self, key: Key, old: Object | None, new: Object | None) -> None:
        self._settler.note(key, old, new)
        if self._feed.subscribers:
            self._feed.add(Change(key, old, new))

    def _key(self, kind: str | type[Object], name: str, namespace: str) -> Key:
        kind = self._kind(kind)
        if kind not in KINDS and self._index.get(kind, name, namespace) is None:
            return kind, "" if self._index.get(kind, name, "") else namespace, name  # Its scope is not known.
        return kind, scope(kind, namespace), name

    def _kind(self, kind: str | type[Object]) -> str:
        """A kind of another group is stored as `Kind.group`. The bare name will do while it is unambiguous."""
        name = kind_name(kind)
        if name in KINDS or name in self._index.kinds():
            return name
        found = sorted(stored for stored in self._index.kinds() if stored.partition(".")[0] == name)
        if len(found) > 1:
            raise BadRequest(f"the kind {name} is ambiguous: say {' or '.join(found)}")
        if not found and (meant := _SLIPS.get(name.lower())):
            raise BadRequest(f"there is no kind {name!r}; did you mean {meant!r}?")
        return found[0] if found else name


_SLIPS = {slip: kind for kind, info in KINDS.items() for slip in (kind.lower(), info.plural)}

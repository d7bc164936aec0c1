"""The API as a user writes it. It is checked by mypy and never run.

Each `type: ignore` marks a mistake that must be caught: under `--strict`, one that is not needed is an error.
"""

from collections.abc import Iterable
from typing import Any, assert_type

import dra_core
from dra_core import (
    Api,
    Cluster,
    DryRunApi,
    FeatureGates,
    Object,
    Plan,
    Pod,
    Request,
    ResourceClaim,
    Snapshot,
    Store,
    View,
)
from dra_core.kube import KubernetesApi
from dra_core.stores import MemoryStore, SqliteStore
from dra_core.testing import FaultyApi, WriteLog


def results_follow_the_kind(cluster: Cluster, pod: Pod, manifest: dict[str, Any]) -> None:
    assert_type(cluster.get(Pod, "p"), Pod)
    assert_type([*cluster.list(Pod)], list[Pod])
    assert_type(cluster.list(Pod).revision, int)
    assert_type(cluster.create(pod), Pod)
    assert_type(cluster.update(pod), Pod)
    assert_type(cluster.patch(Pod, "p", {"metadata": {"labels": {"a": "b"}}}), Pod)
    assert_type(cluster.delete(Pod, "p"), Pod | None)
    assert_type(cluster.schedule("p", "node").pod, Pod)
    assert_type(cluster.get(ResourceClaim, "c").status.reserved_for[0].uid, str)
    assert_type(cluster.get("Pod", "p"), Any)
    assert_type(cluster.create(manifest), Any)
    assert_type(Snapshot([pod, manifest]).get(Pod, "p"), Pod | None)
    assert_type(Snapshot().list(Pod), tuple[Pod, ...])


def mistakes_are_caught(cluster: Cluster, pod: Pod) -> None:
    print(cluster.get(Pod, "p").spec.nodeName)  # type: ignore[attr-defined]
    print(dra_core.Clustre)  # type: ignore[attr-defined]
    cluster.get(int, "p")  # type: ignore[type-var]
    pod.spec.node_name = "node"  # type: ignore[misc]
    dra_core.apply(Plan(), Snapshot())  # type: ignore[arg-type]
    dra_core.reconcile(pod, MemoryStore(), cluster.gates)  # type: ignore[arg-type]
    Cluster(store=cluster)  # type: ignore[arg-type]


def apis(cluster: Cluster, real: KubernetesApi) -> list[Api]:
    return [cluster, real, DryRunApi(real), FaultyApi(cluster), WriteLog(cluster)]


def stores() -> list[Store]:
    return [MemoryStore(), SqliteStore("cluster.db")]


class OwnCache:
    def get(self, kind: str, name: str, namespace: str) -> Object | None:
        return None

    def list(self, kind: str, namespace: str) -> Iterable[Object]:
        return ()

    def owned_by(self, uid: str) -> Iterable[ResourceClaim]:
        return ()

    def members(self, group: str, namespace: str) -> Iterable[Pod]:
        return ()


def views(cluster: Cluster) -> list[View]:
    return [Snapshot(), cluster.view, OwnCache()]


async def send(request: Request) -> tuple[int, bytes]:
    return 404, request.path.encode()


async def a_turn(pod: Pod, gates: FeatureGates) -> None:
    plan = dra_core.reconcile(pod, OwnCache(), gates)
    assert_type(await dra_core.apply_async(plan, send), tuple[Object | None, ...])

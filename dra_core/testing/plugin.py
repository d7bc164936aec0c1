"""The pytest plugin. Every pytest run loads it, so it imports the library only inside the tests that use it."""

import os
from collections.abc import Generator, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from dra_core import Cluster, FeatureGates
    from dra_core.server import Server
    from dra_core.testing.clock import ManualClock

pytest.register_assert_rewrite("dra_core.testing.contract")

_OPTIONS = ("version", "gates", "manifests", "workloads", "events", "reconcilers", "schedule")
_CLUSTER = pytest.StashKey["Cluster"]()


@pytest.fixture
def dra_clock() -> "ManualClock":
    """The clock of `dra_cluster`. It starts at 2026-01-01T00:00:00Z."""
    from dra_core.testing.clock import ManualClock

    return ManualClock()


@pytest.fixture
def dra_gates(request: pytest.FixtureRequest) -> "FeatureGates":
    """The release and gates that the `dra` marker gives; by default the newest release."""
    from dra_core import FeatureGates

    options = _options(request.node)
    version, gates = getattr(request, "param", None) or (options.get("version"), options.get("gates"))
    return FeatureGates.for_version(FeatureGates.newest().version if version is None else version, gates)


@pytest.fixture
def dra_cluster(request: pytest.FixtureRequest, dra_gates: "FeatureGates", dra_clock: "ManualClock") -> "Cluster":
    """A new `Cluster` in memory, with the manifests that the `dra` marker names created and settled."""
    import dra_core

    options = _options(request.node)
    controllers = {name: options[name] for name in ("workloads", "events", "reconcilers") if name in options}
    cluster = request.node.stash[_CLUSTER] = dra_core.Cluster(gates=dra_gates, clock=dra_clock, **controllers)
    paths = options.get("manifests") or ()
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        for obj in dra_core.load_manifests(request.path.parent / path):
            cluster.create(obj)
            if isinstance(obj, dra_core.ResourceQuota):
                cluster.settle()  # Or it would not limit the objects that follow it.
        cluster.settle()
    return cluster


@pytest.fixture
def dra_server(
    request: pytest.FixtureRequest, dra_cluster: "Cluster", monkeypatch: pytest.MonkeyPatch
) -> Iterator["Server"]:
    """`dra_cluster`, served on loopback. For the length of the test, `KUBECONFIG` names its kubeconfig."""
    from dra_core.server import serve

    with serve(dra_cluster, schedule=bool(_options(request.node).get("schedule"))) as server:
        monkeypatch.setenv("KUBECONFIG", str(server.kubeconfig))
        yield server


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "dra(version=None, gates=None, manifests=None, workloads=False, events=False, reconcilers=(), schedule=False):"
        " the Kubernetes release, feature gates, files and controllers of dra_cluster, and whether dra_server places"
        " pods. With a list of versions or of gates, the test runs once for each combination.",
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "dra_gates" not in metafunc.fixturenames:
        return
    options = _options(metafunc.definition)
    axes = options.get("version"), options.get("gates")
    if any(isinstance(axis, list | tuple) for axis in axes):
        runs = list(product(*(axis if isinstance(axis, list | tuple) else [axis] for axis in axes)))
        metafunc.parametrize("dra_gates", runs, indirect=True, ids=[_label(*run) for run in runs])


@pytest.hookimpl(hookwrapper=True)  # The older style, since the plugin must not break any pytest 7 that finds it.
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    cluster = item.stash.get(_CLUSTER, None)
    if cluster is None:
        return
    if report.failed:
        report.sections.append(("dra_cluster", _state(cluster)))
    if report.when == "teardown":
        del item.stash[_CLUSTER]  # Items live until the run ends.


def _state(cluster: "Cluster") -> str:
    from dra_core.testing.report import describe

    try:
        return describe(cluster)
    except Exception as error:  # An exception in this hook would end the whole run and hide the test's own failure.
        return f"the cluster cannot be described: {error!r}"


def _options(node: pytest.Item) -> dict[str, Any]:
    """For each option, the marker nearest to the test decides."""
    options: dict[str, Any] = {}
    for marker in node.iter_markers("dra"):
        if unknown := [*marker.args[1:], *(name for name in marker.kwargs if name not in _OPTIONS)]:
            known = "=, ".join(_OPTIONS[1:])
            pytest.fail(f"{node.nodeid}: the dra marker takes version, {known}=; got {unknown[0]!r}", pytrace=False)
        options = dict(zip(_OPTIONS, marker.args, strict=False)) | dict(marker.kwargs) | options
    return options


def _label(version: object, gates: object) -> str:
    if isinstance(gates, Mapping):
        gates = ",".join(f"{name}={str(state).lower()}" for name, state in gates.items())
    return "-".join(str(part) for part in (version, gates) if part) or "default"

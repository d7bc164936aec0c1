"""Settings for the whole suite, and the real control planes of the live tests."""

import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.support.control_plane import ROOT, ControlPlane
from tests.support.live import require

pytest_plugins = ["pytester"]

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"control_plane", "start_control_plane"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.live)


@pytest.fixture(scope="session", autouse=True)
def _no_other_cluster(tmp_path_factory):
    """Hides the developer's own cluster from every test, and from every process that a test starts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBECONFIG", str(tmp_path_factory.getbasetemp() / "no-such-kubeconfig"))
        for name in [name for name in os.environ if name.startswith("KUBERNETES_SERVICE_")]:
            patch.delenv(name)
        yield


def _plane(version="1.34.3", gates=None, args=()):
    present = (ROOT / version / "bin" / "kube-apiserver").exists()
    require(present, f"Kubernetes {version} in {ROOT / version}: see tests/support/control_plane.py")
    return ControlPlane(version, gates, args)


@pytest.fixture(scope="session")
def control_plane():
    """Kubernetes 1.34.3 with no controllers. Tests share it, so each keeps to a namespace of its own."""
    with _plane() as plane:
        yield plane


@pytest.fixture
def start_control_plane():
    """`start_control_plane(version="1.34.3", gates=None, args=())` gives a plane that ends with the test."""
    with ExitStack() as planes:
        yield lambda *given, **named: planes.enter_context(_plane(*given, **named))

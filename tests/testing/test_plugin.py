"""The plugin, as a project that has only installed the package meets it."""

import subprocess
import sys
from textwrap import dedent

import pytest

from dra_core import testing

SUITE = """
import os
import pytest
from dra_core import testing

pytestmark = pytest.mark.dra(gates={"DRAAdminAccess": False})

@pytest.mark.dra("1.34")
def test_merged(dra_cluster, dra_gates):
    assert dra_cluster.gates is dra_gates
    assert (dra_gates.minor, dra_gates["DRAAdminAccess"]) == (34, False)

@pytest.mark.dra(version=["1.34", "1.35"], gates=[{}, {"DRAExtendedResource": True}])
def test_matrix(dra_cluster, request):
    assert f"[1.{dra_cluster.gates.minor}" in request.node.name
    assert dra_cluster.gates["DRAExtendedResource"] == ("true" in request.node.name)
    assert dra_cluster.gates["DRAAdminAccess"]
    dra_cluster.create(testing.pod("fresh-each-time"))

@pytest.mark.dra(gates=None, manifests="data/setup.yaml")
def test_manifests(dra_cluster):
    assert dra_cluster.get("ResourceQuota", "q").status.used["pods"] == 1

@pytest.mark.dra(gates=None)
def test_fails(dra_cluster):
    dra_cluster.create(testing.pod("stuck", templates={"gpu": "absent"}))
    assert dra_cluster.schedule("stuck", "node")

@pytest.mark.dra(gates=None)
def test_fails_with_a_closed_store(dra_cluster):
    dra_cluster.store.changes = None
    assert False

@pytest.mark.dra(gates=None)
def test_served(dra_server, dra_cluster):
    from dra_core.kube import KubernetesApi
    with KubernetesApi.from_kubeconfig(os.environ["KUBECONFIG"]) as api:
        assert api.url == dra_server.url
        assert api.create(testing.pod("p")).metadata.uid == dra_cluster.get("Pod", "p").metadata.uid

@pytest.mark.dra(1.30)
def test_number(dra_cluster):
    pass
"""
SETUP = """
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 1}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}
"""


def run(directory, source):
    (directory / "test_it.py").write_text(dedent(source))
    command = [sys.executable, "-m", "pytest", "-v", "--strict-markers", "--tb=short", "--color=no"]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    directory = tmp_path_factory.mktemp("project")
    (directory / "data").mkdir()
    (directory / "data/setup.yaml").write_text(SETUP)
    return run(directory, SUITE)


def test_markers_merge_and_the_nearest_wins(output):
    assert "test_merged PASSED" in output


def test_lists_run_every_combination_on_a_fresh_cluster(output):
    for label in ("1.34", "1.35", "1.34-DRAExtendedResource=true", "1.35-DRAExtendedResource=true"):
        assert f"test_matrix[{label}] PASSED" in output


def test_manifests_are_created_and_settled(output):
    assert "test_manifests PASSED" in output


def test_the_server_is_the_face_of_the_tests_cluster(output):
    assert "test_served PASSED" in output


def test_a_failure_shows_the_cluster_and_why_its_pod_waits(output):
    assert "Pod default/stuck: Pending, not bound\n    waits: TemplateNotFound" in output
    assert "fresh-each-time" not in output


def test_a_broken_cluster_does_not_end_the_run(output):
    assert "the cluster cannot be described" in output
    assert "2 failed, 7 passed, 1 error" in output


def test_a_version_that_is_a_number_is_refused(output):
    assert "test_number ERROR" in output
    assert "GateError" in output


def test_a_misspelt_option_is_named(tmp_path):
    source = """
    import pytest
    @pytest.mark.dra(verison="1.34")
    def test_it(dra_cluster): pass
    """
    known = "version, gates=, manifests=, workloads=, events=, reconcilers=, schedule="
    assert f"takes {known}; got 'verison'" in run(tmp_path, source)


def test_an_unrelated_run_loads_nothing_but_the_plugin(tmp_path):
    source = """
    import sys
    def test_it():
        ours = {name for name in sys.modules if name.startswith(("dra_core", "cattr", "starlette", "uvicorn"))}
        assert ours == {"dra_core", "dra_core.testing", "dra_core.testing.plugin"}
    """
    assert "1 passed" in run(tmp_path, source)


def test_all_but_the_contract_works_without_pytest():
    script = """
    import sys
    sys.modules["pytest"] = None
    from dra_core import testing
    for name in testing.__all__:
        try:
            getattr(testing, name)
        except ImportError as error:
            print(name, error, sep=": ")
    """
    printed = subprocess.check_output([sys.executable, "-c", dedent(script)], text=True)
    assert printed == "StoreContract: StoreContract needs pytest: install pytest\n"


def test_every_public_name_is_listed_and_documented():
    assert set(testing.__all__) <= set(dir(testing))
    assert all(getattr(testing, name).__doc__ for name in testing.__all__)
    assert not hasattr(testing, "absent")

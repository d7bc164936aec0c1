import pytest

from dra_core.kube import KubernetesApi
from tests.support.fake_server import FakeServer


@pytest.fixture
def server(tmp_path):
    with FakeServer(tmp_path) as fake:
        yield fake


@pytest.fixture
def client(server):
    with KubernetesApi.from_kubeconfig(server.kubeconfig) as api:
        yield api

"""`serve` beside a real control plane: `python -m benchmarks.server`.

Time to ready runs until the first list is answered over TLS. Then 20 writers update a ConfigMap each while 200
watchers listen, and each watcher must hear exactly the acknowledged writes, in order. The exit status is 1 if one
of `serve` does not.
"""

import base64
import json
import ssl
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPSConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import pytest

from tests.support.control_plane import ControlPlane

WATCHERS, WRITERS, WRITES = 200, 20, 50
REAL_STARTS, COLD_STARTS, FIXTURES = 3, 3, 20
MAPS = "/api/v1/namespaces/default/configmaps"
SUITE = f"""
import pytest
from benchmarks.server import Client

@pytest.mark.parametrize("_", range({FIXTURES}))
def test_ready(dra_server, _):
    Client(dra_server.kubeconfig).once("GET", "{MAPS}")
"""


class Client:
    def __init__(self, kubeconfig):
        config = json.loads(kubeconfig.read_text())
        cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
        inline = cluster.get("certificate-authority-data")
        authority = base64.b64decode(inline).decode() if inline else Path(cluster["certificate-authority"]).read_text()
        self.address, self.tls = urlsplit(cluster["server"]).netloc, ssl.create_default_context(cadata=authority)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def connect(self):
        return closing(HTTPSConnection(self.address, context=self.tls, timeout=60))

    def send(self, connection, method, path, body=None):
        connection.request(method, path, body and json.dumps(body), self.headers)
        response = connection.getresponse()
        assert response.status < 300, response.read()
        return response

    def once(self, method, path, body=None):
        with self.connect() as connection:
            return json.load(self.send(connection, method, path, body))


class Timer:
    """Prints how long each test took to set up and to run, with pytest's own work."""

    @pytest.hookimpl
    def pytest_runtest_logreport(self, report):
        if report.when != "teardown":
            print(report.duration, end=" " if report.when == "setup" else "\n")


def pytest_seconds():
    """For each test of a new pytest process. The first includes the imports of the library and the server."""
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory, "test_ready.py")).write_text(SUITE)
        options = [str(path), "-p", "no:terminal", "-p", "no:cacheprovider", "--capture=no"]
        script = f"import pytest, benchmarks.server as b; raise SystemExit(pytest.main({options}, [b.Timer()]))"
        lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    return [sum(map(float, line.split())) for line in lines]


def real_seconds():
    start = time.perf_counter()
    with ControlPlane() as plane:
        Client(plane.kubeconfig).once("GET", MAPS)
        return time.perf_counter() - start


@contextmanager
def serving():
    with tempfile.TemporaryDirectory() as directory:
        kubeconfig = Path(directory, "kubeconfig")
        command = [sys.executable, "-m", "dra_core.cli", "serve", "--kubernetes=1.34", "--kubeconfig-out", kubeconfig]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                yield kubeconfig
            finally:
                process.terminate()


def command_seconds():
    start = time.perf_counter()
    with serving() as kubeconfig:
        Client(kubeconfig).once("GET", MAPS)
        return time.perf_counter() - start


def write(client, number):
    """The versions that the server acknowledged."""
    name, versions = f"writer-{number}", []
    with client.connect() as connection:
        for count in range(WRITES):
            method, path = ("PUT", f"{MAPS}/{name}") if count else ("POST", MAPS)
            body = {"metadata": {"name": name}, "data": {"count": str(count)}}
            versions.append(int(json.load(client.send(connection, method, path, body))["metadata"]["resourceVersion"]))
    return versions


def listen(response):
    """The versions heard, up to the last write or the end of the watch."""
    heard = []
    for line in response:
        event = json.loads(line)
        if event["type"] == "ERROR" or event["object"]["metadata"]["name"] == "end":
            break
        heard.append(int(event["object"]["metadata"]["resourceVersion"]))
    return heard


def fan_out(label, kubeconfig):
    client = Client(kubeconfig)
    watch = f"{MAPS}?watch=true&resourceVersion={client.once('GET', MAPS)['metadata']['resourceVersion']}"
    with ExitStack() as connections, ThreadPoolExecutor(WATCHERS + WRITERS) as pool:
        streams = [client.send(connections.enter_context(client.connect()), "GET", watch) for _ in range(WATCHERS)]
        listening, start = pool.map(listen, streams), time.perf_counter()
        written = sorted(each for part in pool.map(write, [client] * WRITERS, range(WRITERS)) for each in part)
        client.once("POST", MAPS, {"metadata": {"name": "end"}})
        heard, seconds = list(listening), time.perf_counter() - start
    lost = sum(len({*written} - {*each}) for each in heard)
    disordered = sum(each != sorted({*each}) for each in heard)
    print(
        f"{label:<34} {sum(map(len, heard)):,} events in {seconds:.1f} s, {lost:,} lost,"
        f" {disordered} watchers with events repeated or out of order"
    )
    return all(each == written for each in heard)


def main():
    real = median(real_seconds() for _ in range(REAL_STARTS))
    runs = [pytest_seconds() for _ in range(COLD_STARTS)]
    print(f"{'etcd and kube-apiserver':<34} ready in {real * 1000:7.1f} ms")
    for label, seconds in (
        ("dra_server", median(each for run in runs for each in run[1:])),
        ("dra_server, with its first imports", median(run[0] for run in runs)),
        ("dra-core serve, a new process", median(command_seconds() for _ in range(COLD_STARTS))),
    ):
        print(f"{label:<34} ready in {seconds * 1000:7.1f} ms, {real / seconds:.0f} times sooner")
    with ControlPlane() as plane:
        fan_out("etcd and kube-apiserver", plane.kubeconfig)
    with serving() as kubeconfig:
        return 0 if fan_out("dra-core serve", kubeconfig) else 1


if __name__ == "__main__":
    sys.exit(main())

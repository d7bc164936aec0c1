"""`dra-core run` as a process, and the objects that tests give it."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import yaml

from dra_core.kube import KubernetesApi
from tests.support import manifests

RBAC = Path(__file__).parents[2] / "examples" / "rbac.yaml"
COMMAND = (sys.executable, "-m", "dra_core.cli", "run")


def eventually(check, seconds=60):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


def admin(plane):
    return KubernetesApi.from_kubeconfig(plane.kubeconfig)


def restricted_kubeconfig(plane):
    """Installs examples/rbac.yaml, and returns a kubeconfig with a token of its service account."""
    path = plane.dir / "dra-core.kubeconfig"
    if not path.exists():
        with admin(plane) as api:
            for manifest in yaml.safe_load_all(RBAC.read_text()):
                api.create(manifest)
        _, reply = plane.request("POST", "/api/v1/namespaces/dra-core/serviceaccounts/dra-core/token", {"spec": {}})
        config = json.loads(plane.kubeconfig.read_text())
        config["users"][0]["user"] = {"token": reply["status"]["token"]}
        path.write_text(json.dumps(config))
    return path


class Running:
    """One process of `dra-core run`, which is killed at the end of a `with` block."""

    def __init__(self, log_path, *args):
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen([*COMMAND, *map(str, args)], stdout=log, stderr=log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        print(self.log[-3000:])  # pytest shows it if the test fails.

    @property
    def log(self):
        return self._log_path.read_text()

    def says(self, text):
        """Waits for `text` in the log."""
        eventually(lambda: self.process.poll() is not None or text in self.log)
        assert text in self.log
        return self

    def ready(self):
        return self.says("INFO ready")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminate(self):
        self.process.terminate()
        return self.process.wait(30)

    def fetch(self, path):
        """The status and text of a page, for a process with `--listen 127.0.0.1:0`."""
        port = re.search(r"listening on \S+ port (\d+)", self.says("listening on").log)[1]
        connection = HTTPConnection("127.0.0.1", int(port), timeout=30)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()


namespace = manifests.namespace


def claim(name, namespace="default", **metadata):
    return manifests.claim(name, namespace=namespace, **metadata)


def template(namespace="default", **exactly):
    return manifests.template("gpu", namespace=namespace, spec=manifests.claim_spec(**exactly))


def pod(name, namespace="default", **spec):
    """A pod whose container uses a claim from `template`."""
    containers = [manifests.container(resources={"claims": [{"name": "gpu"}]})]
    return manifests.pod(name, {"gpu": "gpu"}, namespace=namespace, spec={"containers": containers, **spec})


def recorded_claim(api, name, namespace="default"):
    """The claim name in a pod's status, or None."""
    statuses = api.get("Pod", name, namespace).status.resource_claim_statuses
    return statuses[0].resource_claim_name if statuses else None


def finish(api, name, namespace="default"):
    api.patch("Pod", name, {"status": {"phase": "Succeeded"}}, namespace, "status")

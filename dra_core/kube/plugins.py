"""Credentials from other programs, which the official `kubernetes` package runs. It is imported only for these."""

import base64
import math
import os
import time
from importlib import import_module
from typing import Any, NamedTuple

from dra_core.kube.kubeconfig import Section
from dra_core.model.clock import to_seconds

_OFFICIAL = "kubernetes.config.kube_config"
_CLUSTER_FIELDS = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")
_EXEC_EXTENSION = "client.authentication.k8s.io/exec"
_GCP_SECONDS = 10.0


class Proof(NamedTuple):
    """A token, or a certificate with its key, and when it expires in seconds since the epoch."""

    token: str = ""
    certificate: bytes = b""
    expiry: float = math.inf


class ExecPlugin:
    """A user's `exec`."""

    def __init__(self, user: Section, cluster: Section) -> None:
        self._plugin, self._cluster = user.part("exec"), cluster
        for field in ("command", "apiVersion"):
            if not self._plugin.get(field):
                raise self._plugin.error(field, "is not set")

    def run(self) -> Proof:
        official = import_module(_OFFICIAL)
        plugin, command = self._plugin, self._plugin.get("command")
        found = str(plugin.file.parent / command) if os.sep in command else command
        cluster = official.ConfigNode("cluster", self._cluster_info())
        settings = official.ConfigNode("exec", {**plugin.fields, "command": found})
        try:
            status = official.ExecProvider(settings, None, cluster).run()
        except OSError as error:
            cause = f"{command!r} cannot be run: {error.strerror}. {plugin.get('installHint')}"
            raise plugin.error("command", cause.strip()) from None
        except Exception as error:  # The package lets anything escape from output of the wrong shape.
            raise plugin.error("command", f"{command!r} failed: {_without_secrets(error)}") from None
        output = Section(f"{plugin.title}: the output of {command!r}", plugin.file, {"status": status})
        return _proof(output.part("status"))

    def _cluster_info(self) -> dict[str, Any]:
        """What `provideClusterInfo` tells the plugin."""
        cluster = self._cluster
        info = {field: cluster.fields[field] for field in _CLUSTER_FIELDS if field in cluster.fields}
        if authority := cluster.pem("certificate-authority"):
            info["certificate-authority-data"] = base64.b64encode(authority).decode()
        for item in cluster.get("extensions", list):
            if isinstance(item, dict) and item.get("name") == _EXEC_EXTENSION:
                info["config"] = item.get("extension")
        return info


def _proof(status: Section) -> Proof:
    token, chain, key = (status.get(field) for field in ("token", "clientCertificateData", "clientKeyData"))
    if bool(chain) != bool(key) or not (token or chain):
        raise status.error("token,", "or clientCertificateData with clientKeyData, is needed")
    try:
        expiry = to_seconds(text) if (text := status.get("expirationTimestamp")) else math.inf
    except ValueError:
        raise status.error("expirationTimestamp", "is no timestamp") from None
    return Proof(token.strip(), f"{chain}\n{key}".encode() if chain else b"", expiry)


class GcpProvider:
    """The `auth-provider` named `gcp`, which kubectl had up to 1.25."""

    def __init__(self, user: Section) -> None:
        self._user = user
        config = {
            "contexts": [{"name": "gcp", "context": {"cluster": "gcp", "user": "gcp"}}],
            "clusters": [{"name": "gcp", "cluster": {}}],
            "users": [{"name": "gcp", "user": {"auth-provider": user.get("auth-provider", dict)}}],
        }
        self._loader = import_module(_OFFICIAL).KubeConfigLoader(config, "gcp")

    def token(self) -> Proof:
        """The loader keeps the token, and renews it when it is near its end."""
        try:
            self._loader.load_and_set(import_module(_OFFICIAL).Configuration())
        except Exception as error:
            raise self._user.error("auth-provider", f"'gcp' gave no token: {_without_secrets(error)}") from None
        return Proof(self._loader.token.removeprefix("Bearer "), expiry=time.time() + _GCP_SECONDS)


def _without_secrets(error: Exception) -> str:
    """The package's own errors hold the exit status and standard error. Any other might quote a credential."""
    if isinstance(error, import_module(_OFFICIAL).ConfigException):
        return str(error).removeprefix("exec: ")[:1000]
    return f"its settings or its output have the wrong form ({type(error).__name__})"

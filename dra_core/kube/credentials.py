"""Where the server is and how to prove who we are. This is all that the official `kubernetes` package is used for."""

import os
import re
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from dra_core.errors import DraError, MissingExtra
from dra_core.kube.exchange import Exchanger

if TYPE_CHECKING:
    from urllib3 import HTTPConnectionPool

CONNECT_SECONDS = 10.0
_KEPT_CONNECTIONS = 256
_TOKEN_SECONDS = 10.0  # The loader reruns an exec plugin at every call once its token is within 5 minutes of expiry.


class KubeconfigError(DraError, ValueError):
    """No usable kubeconfig or in-cluster credentials. The message never quotes a credential."""


class Credentials:
    """One loading of a kubeconfig: the server's URL, a connection pool with its TLS settings, and a fresh token."""

    def __init__(self, source: str, load: Callable[[Any], None]) -> None:
        from kubernetes.client import Configuration
        from kubernetes.client.rest import RESTClientObject
        from kubernetes.config import ConfigException

        self._source, self._load = source, load
        self._configuration = configuration = Configuration()
        configuration.host, configuration.connection_pool_maxsize = "", _KEPT_CONNECTIONS
        try:
            load(configuration)
            self.url = re.sub(r"(?<=//)[^/]*@", "", configuration.host)
            if not self.url.startswith(("https://", "http://")):
                raise ConfigException("the cluster's server must be an https:// or http:// URL")
            # Going through the pool manager would parse each URL twice more, a third of the cost of a request.
            self.pool: HTTPConnectionPool = RESTClientObject(configuration).pool_manager.connection_from_url(self.url)
        except Exception as error:  # The loader lets anything escape from a file of the wrong shape.
            raise KubeconfigError(f"cannot use {source}: {_without_secrets(error)}") from None
        forwarded = self.pool.proxy is not None and self.url.startswith("http://")  # HTTPS goes through a tunnel.
        self.prefix = self.url if forwarded else quote(urlsplit(self.url).path, safe="/%:@")
        self.direct = Exchanger(self.pool, urlsplit(self.url).netloc, CONNECT_SECONDS)
        self.loaded = time.monotonic()
        self._lock = threading.Lock()
        self._headers: dict[str, str] = {}
        self._expiry = 0.0

    def reloaded(self) -> "Credentials":
        """The same source read again, which picks up a rotated token file or client certificate."""
        return Credentials(self._source, self._load)

    def close(self) -> None:
        self.direct.close()
        self.pool.close()

    def headers(self) -> dict[str, str]:
        """The `Authorization` header, if a token is used."""
        with self._lock:
            if time.monotonic() >= self._expiry:
                self._headers, self._expiry = self._read_token(), time.monotonic() + _TOKEN_SECONDS
            return self._headers

    def _read_token(self) -> dict[str, str]:
        try:
            token = (self._configuration.auth_settings().get("BearerToken", {}).get("value") or "").strip()
        except Exception as error:
            raise KubeconfigError(f"cannot renew the token of {self._source}: {_without_secrets(error)}") from None
        if not (token.isascii() and token.isprintable()):  # http.client would quote it in its own complaint.
            raise KubeconfigError(f"cannot use {self._source}: the token has characters that HTTP does not allow")
        return {"Authorization": token} if token else {}


def find_credentials(path: str | os.PathLike[str] | None, context: str | None) -> Credentials:
    """Loads `path`, else `$KUBECONFIG`, else `~/.kube/config`, else the service account of the pod that we run in.

    A kubeconfig that was asked for and is missing is an error, and never a reason to try another cluster.
    """
    try:
        from kubernetes import config
    except ImportError as error:
        raise MissingExtra.of("kubernetes", "Connecting to a cluster") from error

    given = os.environ.get("KUBECONFIG") or None if path is None else os.fspath(path)
    files = "~/.kube/config" if given is None else given
    if any(Path(file).expanduser().exists() for file in files.split(os.pathsep) if file):
        load = partial(config.load_kube_config, files, context, persist_config=False)
        return Credentials(f"the kubeconfig {files}", load)
    if given is None and context is None and "KUBERNETES_SERVICE_HOST" in os.environ:
        return Credentials("the pod's service account", config.load_incluster_config)
    raise KubeconfigError(f"there is no kubeconfig at {files!r}")


def _without_secrets(error: Exception) -> str:
    """The loader's own messages can end with a whole `users` entry, and a YAML error quotes the text at fault."""
    if mark := getattr(error, "problem_mark", None):
        return f"it is not valid YAML at line {mark.line + 1}"
    if isinstance(error, OSError):
        return error.strerror or type(error).__name__
    if type(error).__name__ == "ConfigException":
        return re.split(r"[{\[]", str(error))[0].rstrip("/ ")
    return f"it does not have the form of a kubeconfig ({type(error).__name__})"

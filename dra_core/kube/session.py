"""The credential and the connections in use, and their replacement when one expires or is refused."""

import threading
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, urlsplit

from dra_core.kube.connections import CONNECT_SECONDS, Route, present, tls_context
from dra_core.kube.credentials import Credential, Headers, client_certificate, credential_source
from dra_core.kube.exchange import Exchanger, Reply
from dra_core.kube.kubeconfig import Context

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

_RELOAD_SECONDS = 1.0


class Channel:
    """Connections to the server, all with one client certificate or none."""

    def __init__(self, context: Context, certificate: bytes) -> None:
        from urllib3 import Retry

        self.certificate, url = certificate, context.url
        secure = url.startswith("https://")
        tls = tls_context(context.cluster if secure else context.cluster._replace(fields={}), "certificate-authority")
        if certificate:
            present(tls, certificate, context.user)
        address, route = urlsplit(url), Route(url, tls, context.cluster)
        # Going through the pool manager would parse each URL twice more, a third of the cost of a request.
        self._pool = route.manager.connection_from_url(url)
        forwarded = self._pool.proxy is not None and not secure  # HTTPS goes through a tunnel.
        self._prefix = url if forwarded else quote(address.path, safe="/%:@")
        self._direct = Exchanger(self._pool, address.netloc, CONNECT_SECONDS) if route.direct else None
        self._no_retries = Retry(total=False, redirect=False)

    def exchange(self, method: str, path: str, headers: Headers, body: Iterable[bytes], seconds: float) -> Reply:
        """A whole reply. `body` is read only once there is a connection, and `headers` has its length."""
        if self._direct:
            return self._direct.send(method, self._prefix + path, headers, body, seconds)
        response = self.open(method, path, headers, body, seconds)
        try:
            return Reply(response.status, response.headers, response.data)
        finally:
            response.release_conn()

    def open(
        self, method: str, path: str, headers: Headers, body: Iterable[bytes], seconds: float
    ) -> "BaseHTTPResponse":
        """A reply whose body is yet to be read."""
        from urllib3 import HTTPHeaderDict, Timeout

        return self._pool.urlopen(
            method,
            self._prefix + path,
            body=body,
            headers=HTTPHeaderDict(headers),
            timeout=Timeout(connect=min(CONNECT_SECONDS, seconds), read=seconds),
            retries=self._no_retries,
            assert_same_host=False,
            redirect=False,
            preload_content=False,
        )

    def retire(self) -> None:
        """Keeps no more connections of its own. Requests under way go on."""
        if self._direct:
            self._direct.close()

    def close(self) -> None:
        self.retire()
        self._pool.close()


class Login(NamedTuple):
    """What a request is sent with. `obtained` is on the monotonic clock."""

    credential: Credential
    channel: Channel
    obtained: float


class Session:
    """Hands any number of threads a login that has not expired. It raises `KubeconfigError` if there is none."""

    _login: Login

    def __init__(self, context: Context) -> None:
        self.url, self.namespace = context.url, context.namespace
        self._lock = threading.Lock()
        self._adopt(context)

    def login(self) -> Login:
        """A failure is not remembered: the next call tries again."""
        if (login := self._login).credential.expiry > time.time():
            return login
        with self._lock:
            if self._login is login:
                credential, channel = self._obtain(), login.channel
                if credential.certificate != channel.certificate:
                    channel = Channel(self._context, credential.certificate)
                    login.channel.retire()
                self._login = Login(credential, channel, time.monotonic())
            return self._login

    def renew(self, refused: Login) -> bool:
        """Whether there may be a newer login than one that the server refused. It reads the kubeconfig again."""
        with self._lock:
            if self._login is refused and time.monotonic() - refused.obtained > _RELOAD_SECONDS:
                context = self._context.reread()
                if context.url == self.url:  # Another cluster's credential must not go to this one.
                    self._adopt(context)
                    refused.channel.retire()
            return self._login is not refused

    def close(self) -> None:
        self._login.channel.close()

    def _adopt(self, context: Context) -> None:
        channel = Channel(context, client_certificate(context))
        self._context, self._obtain = context, credential_source(context)
        self._login = Login(Credential(expiry=0), channel, 0)

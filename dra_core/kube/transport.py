"""JSON over HTTP to an API server: the rate limit, resending, and errors as `ApiError`."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from dra_core.core.plan import JSON, Request
from dra_core.errors import Unavailable, refusal_in
from dra_core.kube.credentials import CONNECT_SECONDS, Credentials, KubeconfigError
from dra_core.kube.exchange import Reply

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

R = TypeVar("R", Reply, "BaseHTTPResponse")

REPLY_SECONDS = 70.0  # The server gives up on a request after 60.
_ATTEMPTS = 10
_LONGEST_RETRY_AFTER = 30
_RELOAD_SECONDS = 1.0
_HEADERS = {"Accept": JSON, "Accept-Encoding": "identity", "User-Agent": "dra-core"}


class Transport:
    """Sends requests from any number of threads. Only what the server refused unread (401, 429) is sent again."""

    def __init__(self, credentials: Credentials, qps: float | None = None) -> None:
        from urllib3 import Retry

        if qps is not None and not qps > 0:
            raise ValueError(f"qps must be above 0, got {qps}")
        self.url = credentials.url
        self.closed = threading.Event()
        self._credentials = credentials
        self._interval = 1 / qps if qps else 0.0
        self._next_turn = 0.0
        self._no_retries = Retry(total=False, redirect=False)
        self._lock = threading.Lock()

    def send(self, request: Request) -> dict[str, Any]:
        """The decoded reply. Raises the `ApiError` of a refusal, or `Unavailable` if no answer came."""
        with self._network():
            reply = json.loads(self._accepted(request, partial(self._exchange, request)).data)
        if not isinstance(reply, dict):
            raise self.no_api_server()
        return reply

    def lines(self, path: str, seconds: float, on_open: Callable[[Callable[[], None]], None]) -> Iterator[list[bytes]]:
        """The lines of a streamed reply, in the batches that they arrive in.

        Args:
            path: What to GET.
            seconds: How long a silence means that the connection is dead.
            on_open: Is handed a function with which another thread can break off the stream.
        """
        with self._network():
            request = Request("GET", path)
            response = self._accepted(request, partial(self._open, request, seconds))
            try:
                on_open(lambda: _interrupt(response))
                pending = bytearray()
                while chunk := response.read1(1 << 16):
                    pending += chunk
                    if b"\n" in chunk:
                        *whole, rest = bytes(pending).split(b"\n")
                        pending = bytearray(rest)
                        yield whole
            finally:
                response.close()
                response.release_conn()

    def no_api_server(self) -> Unavailable:
        """The error for a reply that is not of the expected form."""
        return Unavailable(f"{self.url} does not answer as a Kubernetes API server")

    def close(self) -> None:
        self.closed.set()
        self._credentials.close()

    @contextmanager
    def _network(self) -> Iterator[None]:
        from urllib3.exceptions import HTTPError

        try:
            yield
        except (HTTPError, OSError, KubeconfigError) as error:
            raise Unavailable(f"no answer from {self.url}: {error}") from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise self.no_api_server() from None

    def _accepted(self, request: Request, attempt: Callable[[Credentials, dict[str, str]], R]) -> R:
        """The first reply of `attempt` that is no refusal."""
        headers = {**_HEADERS, "Content-Type": request.content_type} if request.content_type else _HEADERS
        for attempts_left in reversed(range(_ATTEMPTS)):
            self._wait_for_turn()
            credentials = self._credentials
            response = attempt(credentials, headers | credentials.headers())
            if response.status < 300:
                return response
            error = refusal_in(response.status, response.data, f"{request.method} {request.path}")
            if error.code == 429 and attempts_left:
                self.closed.wait(_retry_after(response.headers.get("retry-after", "")))
            elif error.code != 401 or not self._renew(credentials):
                break
        raise error

    def _exchange(self, request: Request, credentials: Credentials, headers: dict[str, str]) -> Reply:
        if credentials.pool.proxy is None:
            path = credentials.prefix + request.path
            return credentials.direct.send(request.method, path, headers, request.encoded(), REPLY_SECONDS)
        response = self._open(request, REPLY_SECONDS, credentials, headers)
        try:
            return Reply(response.status, response.headers, response.data)
        finally:
            response.release_conn()

    def _open(
        self, request: Request, seconds: float, credentials: Credentials, headers: dict[str, str]
    ) -> "BaseHTTPResponse":
        """A reply whose body is yet to be read."""
        from urllib3 import Timeout

        return credentials.pool.urlopen(
            request.method,
            credentials.prefix + request.path,
            body=request.encoded(),
            headers=headers,
            timeout=Timeout(connect=CONNECT_SECONDS, read=seconds),
            retries=self._no_retries,
            assert_same_host=False,
            redirect=False,
            preload_content=False,
        )

    def _renew(self, refused: Credentials) -> bool:
        """Whether there are newer credentials than those that the server refused."""
        with self._lock:
            if self._credentials is refused and time.monotonic() - refused.loaded > _RELOAD_SECONDS:
                fresh = refused.reloaded()
                if fresh.url == self.url:  # The user may have switched the current context since.
                    self._credentials = fresh
                    refused.direct.close()
            return self._credentials is not refused

    def _wait_for_turn(self) -> None:
        """Spaces requests out, allowing a burst of one second's worth."""
        if self._interval:
            with self._lock:
                now = time.monotonic()
                turn = max(self._next_turn, now - max(1 - self._interval, 0))
                self._next_turn = turn + self._interval
            self.closed.wait(turn - now)
        if self.closed.is_set():
            raise Unavailable(f"the connection to {self.url} is closed")


def _interrupt(response: "BaseHTTPResponse") -> None:
    with suppress(OSError, ValueError, RuntimeError):  # It has ended already.
        response.shutdown()


def _retry_after(given: str) -> float:
    return min(int(given), _LONGEST_RETRY_AFTER) if given.isdecimal() else 1

"""`/healthz`, `/readyz` and `/metrics` over plain HTTP."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from dra_core.cli.run.metrics import CONTENT_TYPE, Metrics
from dra_core.errors import DraError

log = logging.getLogger(__name__)

Pages = dict[str, Callable[[], tuple[int, bytes]]]


@contextmanager
def listening(address: tuple[str, int], hindrance: Callable[[], str | None], metrics: Metrics) -> Iterator[None]:
    """Serves in the background while the block runs. `hindrance` says why the process is not ready, if it is not."""
    pages: Pages = {
        "/healthz": lambda: (200, b"ok\n"),
        "/readyz": lambda: (503, f"{why}\n".encode()) if (why := hindrance()) else (200, b"ok\n"),
        "/metrics": lambda: (200, metrics.render()),
    }
    host, port = address
    try:
        server = _Server(address, pages)
    except OSError as error:
        raise DraError(f"cannot listen on {host!r}, port {port}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), name="endpoints", daemon=True).start()
        log.info("listening on %s, port %d", host, server.server_address[1])
        try:
            yield
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, address: tuple[str, int], pages: Pages) -> None:
        self.address_family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        self.pages = pages
        super().__init__(address, _Handler)

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("a request from %s failed", client_address[0], exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        page = self.server.pages.get(self.path.partition("?")[0])
        code, body = page() if page else (404, f"try {', '.join(self.server.pages)}\n".encode())
        self.send_response(code)
        self.send_header("Content-Type", CONTENT_TYPE)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Probes come every few seconds, and are no news."""

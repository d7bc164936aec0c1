"""A scripted HTTPS server on loopback, for the answers that a real API server gives only on a bad day."""

import json
import ssl
import threading
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.support.certificates import certificate, inline

PODS = "/api/v1/pods"
HANG, HANG_UP = object(), object()


class Seen(NamedTuple):
    method: str
    path: str
    query: dict
    token: str | None
    body: object
    encoding: str | None
    headers: object
    client: str | None  # The name in its certificate.


def status(code, reason, **more):
    return {"kind": "Status", "code": code, "reason": reason, "message": reason, **more}


class FakeServer(ThreadingHTTPServer):
    """Answers each path from its script, in order, and then hangs. It serves pods and what `serve` adds."""

    def __init__(self, directory, *, tls=True, old_certificate=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.authority = certificate("ca", "ca", old=old_certificate).crt
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate("server", old=old_certificate))
            context.load_verify_locations(self.authority)
            context.verify_mode = ssl.CERT_OPTIONAL
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.kubeconfig = directory / "kubeconfig"
        self.seen, self.closing = [], threading.Event()
        self.scripts = defaultdict(deque)
        self.fixed = {"/version": {"gitVersion": "v1.34.3"}, "/apis": {"groups": []}}
        self.fixed["/api/v1"] = {"resources": [{"kind": "Pod", "name": "pods", "namespaced": True}]}
        self.write_kubeconfig({"token": "first-secret"})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def write_kubeconfig(self, user, server=None, cluster=None):
        cluster = {
            "server": server or self.url,
            "certificate-authority-data": inline(self.authority),
            **(cluster or {}),
        }
        config = {
            "current-context": "fake",
            "clusters": [{"name": "fake", "cluster": cluster}],
            "users": [{"name": "me", "user": user}],
            "contexts": [{"name": "fake", "context": {"cluster": "fake", "user": "me"}}],
        }
        self.kubeconfig.write_text(json.dumps(config))

    def handle_error(self, *_):
        """A client may refuse our certificate, or hang up."""

    def serve(self, group, versions, kind, plural):
        self.fixed["/apis"] = {"groups": [{"name": group, "versions": [{"version": v} for v in versions]}]}
        for version in versions:
            self.fixed[f"/apis/{group}/{version}"] = {"resources": [{"kind": kind, "name": plural, "namespaced": True}]}

    def answer(self, path, body, code=200, headers=None):
        """`body` is JSON data, bytes, a list of watch events, HANG or HANG_UP."""
        self.scripts[path].append((body, code, headers or {}))

    def requests(self, path):
        return [seen for seen in self.seen if seen.path == path]


class Plugin:
    """An exec credential plugin, as a shell script. `settings` is for a kubeconfig in the same directory."""

    VERSION = "client.authentication.k8s.io/v1"

    def __init__(self, directory, **status):
        self._reply, self._calls, script = directory / "reply", directory / "calls", directory / "plugin"
        script.write_text(
            f'#!/bin/sh\nprintf "%s\\n" "$KUBERNETES_EXEC_INFO" >> {self._calls}\n'
            f"cat {self._reply} 2> /dev/null || {{ echo the login has ended >&2; exit 1; }}\n"
        )
        script.chmod(0o700)
        self.settings = {"apiVersion": self.VERSION, "command": "./plugin"}
        self.answer(**status)

    @property
    def calls(self):
        return [json.loads(line) for line in self._calls.read_text().splitlines()]

    def answer(self, **status):
        self._reply.write_text(json.dumps({"apiVersion": self.VERSION, "kind": "ExecCredential", "status": status}))

    def fail(self):
        self._reply.unlink()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        sent = dict(parse_qsl(text)) if "form" in self.headers.get("Content-Type", "") else json.loads(text or "null")
        peer = isinstance(self.connection, ssl.SSLSocket) and self.connection.getpeercert()
        client = peer["subject"][0][0][1] if peer else None
        token, encoding = self.headers["Authorization"], self.headers["Accept-Encoding"]
        server.seen.append(
            Seen(self.command, url.path, dict(parse_qsl(url.query)), token, sent, encoding, self.headers, client)
        )
        script = server.scripts[url.path]
        body, code, headers = script.popleft() if script else (server.fixed.get(url.path, HANG), 200, {})
        if body is HANG:
            server.closing.wait()
        elif body is not HANG_UP:
            items = body if isinstance(body, list) else [body]
            with suppress(OSError):
                self.send_response(code)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for item in items:
                    self.wfile.write(item if isinstance(item, bytes) else json.dumps(item).encode() + b"\n")

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass

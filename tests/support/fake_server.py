"""A scripted HTTP server on loopback, for the answers that a real API server gives only on a bad day."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

PODS = "/api/v1/pods"
HANG, HANG_UP = object(), object()


class Seen(NamedTuple):
    method: str
    path: str
    query: dict
    token: str | None
    body: object
    encoding: str | None


def status(code, reason, **more):
    return {"kind": "Status", "code": code, "reason": reason, "message": reason, **more}


class FakeServer(ThreadingHTTPServer):
    """Answers each path from its script, in order, and then hangs. It serves pods and what `serve` adds."""

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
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

    def write_kubeconfig(self, user, server=None):
        config = {
            "current-context": "fake",
            "clusters": [{"name": "fake", "cluster": {"server": server or self.url}}],
            "users": [{"name": "me", "user": user}],
            "contexts": [{"name": "fake", "context": {"cluster": "fake", "user": "me"}}],
        }
        self.kubeconfig.write_text(json.dumps(config))

    def serve(self, group, versions, kind, plural):
        self.fixed["/apis"] = {"groups": [{"name": group, "versions": [{"version": v} for v in versions]}]}
        for version in versions:
            self.fixed[f"/apis/{group}/{version}"] = {"resources": [{"kind": kind, "name": plural, "namespaced": True}]}

    def answer(self, path, body, code=200, headers=None):
        """`body` is JSON data, bytes, a list of watch events, HANG or HANG_UP."""
        self.scripts[path].append((body, code, headers or {}))

    def requests(self, path):
        return [seen for seen in self.seen if seen.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        token, encoding = self.headers["Authorization"], self.headers["Accept-Encoding"]
        server.seen.append(Seen(self.command, url.path, dict(parse_qsl(url.query)), token, sent, encoding))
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

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass

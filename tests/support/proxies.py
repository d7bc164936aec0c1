"""Proxies on loopback. Whatever host a client asks for, they connect it to one loopback port."""

import base64
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class Proxy(ThreadingTCPServer):
    """Speaks HTTP CONNECT and SOCKS 5. `seen` has the host and the `user:password` of each connection."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.seen = port, []
        self.address = f"127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(StreamRequestHandler):
    def handle(self):
        self.server.seen.append(self._socks() if self.rfile.peek(1)[:1] == b"\x05" else self._connect())
        with socket.create_connection(("127.0.0.1", self.server.port)) as upstream:
            threading.Thread(target=_copy, args=(self.request, upstream), daemon=True).start()
            _copy(upstream, self.request)

    def _connect(self):
        host, login = self.rfile.readline().split()[1].decode().rpartition(":")[0], None
        while line := self.rfile.readline().strip():
            if line.lower().startswith(b"proxy-authorization: basic "):
                login = base64.b64decode(line.split()[-1]).decode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return host, login

    def _socks(self):
        read = self.rfile.read

        def counted():
            return read(read(1)[0])

        read(1)
        counted()
        self.wfile.write(b"\x05\x02")  # A user name and password are required.
        read(1)
        login = b":".join((counted(), counted())).decode()
        self.wfile.write(b"\x01\x00")
        assert read(4)[3] == 3, "the proxy, not the client, resolves the name"
        host, _port = counted().decode(), read(2)
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        return host, login


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)

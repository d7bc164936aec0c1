"""The HTTP exchange, against a loopback server that answers with given bytes."""

import socket
import threading
from contextlib import contextmanager, suppress

import pytest
from urllib3 import HTTPConnectionPool

from dra_core.kube import KubernetesApi
from dra_core.kube.exchange import Exchanger

HEADERS = [("Accept", "x"), ("Content-Length", "2")]
OK = b"HTTP/1.1 200 OK\r\n"
SIZED = OK + b"Content-Length: 2\r\n\r\n{}"


@contextmanager
def serving(*connections):
    """Each connection is a list of replies, after which the server hangs up."""
    requests, hung_up = [], threading.Semaphore(0)

    def serve():
        with suppress(OSError):
            for replies in connections:
                with listener.accept()[0] as peer:
                    for reply in replies:
                        requests.append(peer.recv(1 << 16))
                        peer.sendall(reply)
                hung_up.release()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        exchanger = Exchanger(HTTPConnectionPool(*listener.getsockname()), "api.test", 10)
        try:
            yield (lambda body=b"[]": exchanger.send("POST", "/a", HEADERS, [body], 10)), requests, hung_up
        finally:
            exchanger.close()


@pytest.mark.parametrize(
    "reply",
    [
        SIZED,
        SIZED + b"\r\n",
        b"HTTP/1.1 100 Continue\r\n\r\n" + SIZED,
        OK + b"transfer-encoding: Chunked\r\n\r\n1;note\r\n{\r\n1\r\n}\r\n0\r\nTrailer: x\r\n\r\n",
    ],
)
def test_a_reply_is_read_to_its_end_and_the_connection_is_used_again(reply):
    with serving([reply, SIZED]) as (send, requests, _):
        assert [(each.status, each.data) for each in (send(), send())] == [(200, b"{}")] * 2
    assert requests == [b"POST /a HTTP/1.1\r\nHost: api.test\r\nAccept: x\r\nContent-Length: 2\r\n\r\n[]"] * 2


@pytest.mark.parametrize("reply", [SIZED, OK + b"\r\n{}", SIZED.replace(b"\r\n", b"\r\nConnection: close\r\n", 1)])
def test_a_connection_that_the_server_closed_is_replaced(reply):
    with serving([reply], [SIZED]) as (send, _, hung_up):
        assert send().data == b"{}"
        assert hung_up.acquire(timeout=10)
        assert send().data == b"{}"


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"SSH-2.0\r\n",
        OK,
        SIZED[:-1],
        SIZED.replace(b": 2", b": -2"),
        OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\n{",
    ],
)
def test_a_broken_reply_is_an_error_and_the_request_is_not_sent_again(reply):
    with serving([reply], [SIZED]) as (send, requests, _):
        with pytest.raises(ConnectionError):
            send()
        assert len(requests) == 1
        assert send().data == b"{}"


def test_a_refusal_that_comes_before_the_body_is_sent_is_read():
    with serving([SIZED.replace(b"200 OK", b"413 Too Large")], [SIZED]) as (send, _, _):
        assert send(bytes(32 << 20)).status == 413
        assert send().status == 200


def test_a_prefix_of_the_servers_url_is_escaped_and_no_compression_is_asked_for(server):
    server.write_kubeconfig({}, f"{server.url}/my clüster%2F")
    server.fixed["/my%20cl%C3%BCster%2F/version"] = {"gitVersion": "v1.33.0"}
    with KubernetesApi.from_kubeconfig(server.kubeconfig) as api:
        assert api.release == "v1.33.0"
    assert server.seen[0].encoding == "identity"

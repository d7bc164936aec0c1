"""One request and its whole reply, on a kept-alive connection.

urllib3 opens each connection, with the kubeconfig's TLS settings. The exchange itself is done here in one write and
usually one read: through `urlopen` it takes over half of a busy controller's CPU time.
"""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from ssl import SSLEOFError
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from urllib3 import HTTPConnectionPool

_LONGEST_LINE = 1 << 16
_MOST_HEADERS = 200
_HEADERS = {name.encode(): name for name in ("connection", "content-length", "transfer-encoding", "retry-after")}


class Reply(NamedTuple):
    """An HTTP reply. The names of its headers are in lower case."""

    status: int
    headers: Mapping[str, str]
    data: bytes


class _Line(NamedTuple):
    connection: Any
    reader: BinaryIO

    def close(self) -> None:
        self.reader.close()
        self.connection.close()


class Exchanger:
    """Sends requests to one server, directly, from any number of threads. It never sends one twice."""

    def __init__(self, pool: "HTTPConnectionPool", host: str, connect_seconds: float) -> None:
        self._pool, self._host, self._connect_seconds = pool, host, connect_seconds
        self._idle: deque[_Line] = deque()
        self._closed = False

    def send(
        self, method: str, path: str, headers: Iterable[tuple[str, str]], body: Iterable[bytes], seconds: float
    ) -> Reply:
        """Raises OSError, or urllib3's HTTPError, if no whole reply comes."""
        fields = "".join([f"{name}: {value}\r\n" for name, value in headers])
        head = f"{method} {path} HTTP/1.1\r\nHost: {self._host}\r\n{fields}\r\n"
        line = self._take(seconds)
        try:
            if line.connection.sock.gettimeout() != seconds:
                line.connection.sock.settimeout(seconds)
            sent = _send(line, head.encode("latin-1") + b"".join(body))
            reply, reusable = _read_reply(line.reader)
        except BaseException:
            line.close()
            raise
        if sent and reusable and not self._closed:
            self._idle.append(line)
        else:
            line.close()
        return reply

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _take(self, seconds: float) -> _Line:
        with suppress(IndexError):
            while not (line := self._idle.pop()).connection.is_connected:  # The server closes idle connections.
                line.close()
            return line
        connection: Any = self._pool._new_conn()
        try:
            connection.timeout = min(self._connect_seconds, seconds)
            connection.connect()
            return _Line(connection, connection.sock.makefile("rb", _LONGEST_LINE))
        except BaseException:
            connection.close()
            raise


def _send(line: _Line, request: bytes) -> bool:
    """Whether it all went out. A server may refuse a large body and hang up early, and its reply says why."""
    try:
        line.connection.sock.sendall(request)
    except (ConnectionError, SSLEOFError):
        return False
    return True


def _read_reply(reader: BinaryIO) -> tuple[Reply, bool]:
    """The reply (RFC 9112), and whether the connection can take another request."""
    try:
        status = 100
        while status < 200:
            version, code, *_ = (_read_line(reader) or _read_line(reader)).split(None, 2)  # One empty line may lead.
            status, headers = int(code), _read_headers(reader)
        reusable = version == "HTTP/1.1" and "close" not in headers.get("connection", "").lower()
        if status in (204, 304):
            data = b""
        elif "chunked" in headers.get("transfer-encoding", "").lower():
            data = _read_chunks(reader)
        elif "content-length" in headers:
            data = _read_exactly(reader, int(headers["content-length"]))
        else:
            data, reusable = reader.read(), False
    except ValueError:
        raise ConnectionError("the reply is not HTTP") from None
    return Reply(status, headers, data), reusable


def _read_line(reader: BinaryIO) -> str:
    line = reader.readline(_LONGEST_LINE)
    if not line.endswith(b"\n"):
        raise ConnectionResetError("the connection ended before the reply did")
    return line.decode("latin-1").strip()


def _read_headers(reader: BinaryIO) -> dict[str, str]:
    """Only those that matter here."""
    headers: dict[str, str] = {}
    for _ in range(_MOST_HEADERS):
        name, colon, value = reader.readline(_LONGEST_LINE).partition(b":")
        if not colon:
            if not name.endswith(b"\n"):
                raise ConnectionResetError("the connection ended before the reply did")
            return headers
        if known := _HEADERS.get(name.lower()):
            headers[known] = value.strip().decode("latin-1")
    raise ValueError("too many headers")


def _read_chunks(reader: BinaryIO) -> bytes:
    chunks = []
    while size := int(_read_line(reader).partition(";")[0], 16):
        chunks.append(_read_exactly(reader, size))
        _read_line(reader)
    _read_headers(reader)  # The trailer.
    return b"".join(chunks)


def _read_exactly(reader: BinaryIO, size: int) -> bytes:
    if not 0 <= size < 1 << 32:
        raise ValueError("no such length")
    data = reader.read(size)
    if len(data) < size:
        raise ConnectionResetError("the connection ended before the reply did")
    return data

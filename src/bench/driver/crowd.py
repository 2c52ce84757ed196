"""Thousands of callers from one thread, each with a connection of its own."""

import http.client
import json
import socket
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from .process import Failure

HELD, CLOSED = "held", "closed"


def request(method: str, path: str, body: object = None, **headers: str) -> bytes:
    content = b"" if body is None else json.dumps(body).encode()
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{lines}"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


class Crowd:
    """Each sends its request, and reads nothing until it is told to. They hang up with the `with` block."""

    def __init__(self, port: int, requests: Iterable[bytes]) -> None:
        self._port = port
        self._sockets: list[socket.socket] = []
        for each in requests:
            caller = socket.socket()
            # Or the kernel would take megabytes of an answer that nobody reads.
            caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
            caller.connect(("127.0.0.1", port))
            self._sockets.append(caller)
            with suppress(ConnectionError):
                caller.sendall(each)

    def __enter__(self) -> "Crowd":
        return self

    def __exit__(self, *_: object) -> None:
        for caller in self._sockets:
            caller.close()

    def statuses(self) -> Counter[str]:
        """How each stands, once the service has caught up and that has not changed for a second."""
        with Crowd(self._port, [request("GET", "/q/health/live")]) as last:
            if "200" not in (probe := last.read()):
                raise Failure(f"a probe beside the crowd: {dict(probe)}")
        before: Counter[str] = Counter()
        while (now := Counter(map(_status, self._sockets))) != before:
            before = now
            time.sleep(1)
        return now

    def read(self) -> Counter[str]:
        """All read their answers to the end."""
        with ThreadPoolExecutor(len(self._sockets)) as threads:
            return Counter(threads.map(_read, self._sockets))


def _status(caller: socket.socket) -> str:
    try:
        return caller.recv(12, socket.MSG_PEEK | socket.MSG_DONTWAIT)[9:].decode() or CLOSED
    except BlockingIOError:
        return HELD
    except ConnectionError:
        return CLOSED


def _read(caller: socket.socket) -> str:
    caller.settimeout(120)
    try:
        with http.client.HTTPResponse(caller) as answer:
            answer.begin()
            answer.read()
            return str(answer.status)
    except (OSError, http.client.HTTPException):
        return "cut off"

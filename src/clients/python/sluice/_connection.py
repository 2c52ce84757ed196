"""Calls to Sluice, over sockets that are kept open."""

import contextlib
import http.client
import os
import random
import socket
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ._errors import SluiceError
from ._values import decode

_MOST_BYTES = 16 * 1024 * 1024
_MOST_SILENCE = 45
"""Sluice writes to a stream every 15 seconds."""


class _Plain(http.client.HTTPConnection):
    """Sends a request's head and body in one write, so that Sluice is woken once."""

    def request(self, *args: Any, **kwargs: Any) -> None:
        self._parts: list[bytes] = []
        super().request(*args, **kwargs)
        super().send(b"".join(self._parts))

    def send(self, data: Any) -> None:
        self._parts.append(data)


class _Secure(_Plain, http.client.HTTPSConnection):
    pass


class Connection:
    """Safe to share among threads, and across a fork."""

    def __init__(self, url: str | None, token: str | None) -> None:
        url = url or os.environ.get("SLUICE_URL") or "http://localhost:8080"
        self._url = urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise ValueError(f"Sluice's URL must be like http://localhost:8080, not {url!r}")
        self._host = self._url.hostname
        self._port = self._url.port or (443 if self._url.scheme == "https" else 80)
        token = (token or os.environ.get("SLUICE_TOKEN", "")).strip()
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        # By process id, since a forked child must not speak on its parent's sockets. Append and pop are atomic.
        self._idle: dict[int, list[http.client.HTTPConnection]] = {}
        weakref.finalize(self, _close, self._idle)

    def send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        timeout: float = 30,
        idempotency_key: str | None = None,
        expect: str | None = None,
        hang_up: "HangUp | None" = None,
    ) -> Any:
        """Makes one try. Gives the answer's JSON, or raises SluiceError.

        An answer without the member `expect` is not Sluice's, but such as a proxy's page about maintenance.
        """
        headers: dict[str, str | bytes] = {**self._headers}
        if body:
            # Sluice would cut such a call short, which looks like a lost answer.
            if len(body) > _MOST_BYTES:
                raise SluiceError(413, f"a call may take 16 MiB, not {len(body)} bytes")
            headers["Content-Type"] = "application/json"
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key.encode()
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            connection = idle.pop()
        except IndexError:
            connection = self._connect()
        try:
            connection.timeout = timeout
            if connection.sock:
                connection.sock.settimeout(timeout)
            connection.request(method, self._url.path.rstrip("/") + path, body, headers)
            if hang_up:
                hang_up.watch(connection.sock)
            response = connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as cause:
            connection.close()
            # The other kept sockets have most likely been closed too.
            _close(self._idle)
            raise self._unanswered(cause) from cause
        finally:
            if hang_up:
                hang_up.watch(None)
        idle.append(connection)
        return _read(response, answer, expect)

    def follow(self, path: str, last_id: str | None, hang_up: "HangUp | None") -> "EventStream | None":
        """Makes one try to open a stream, on a socket of its own. Gives None if there is no event to come."""
        headers = {**self._headers, "Accept": "text/event-stream"} | ({"Last-Event-ID": last_id} if last_id else {})
        with contextlib.ExitStack() as unless_open:
            connection = unless_open.enter_context(contextlib.closing(self._connect()))
            connection.timeout = _MOST_SILENCE
            try:
                connection.request("GET", self._url.path.rstrip("/") + path, None, headers)
                calling = connection.sock
                with (hang_up or HangUp()).watching(calling):
                    response = unless_open.enter_context(connection.getresponse())
                    if response.status == 200 and response.headers.get_content_type() == "text/event-stream":
                        return EventStream(response, calling, unless_open.pop_all().close)
                    answer = response.read()
            except (OSError, http.client.HTTPException) as cause:
                raise self._unanswered(cause) from cause
        if response.status == 204:
            return None
        raise _failure(response, _members(answer))

    def _connect(self) -> http.client.HTTPConnection:
        return (_Secure if self._url.scheme == "https" else _Plain)(self._host, self._port)

    def _unanswered(self, cause: Exception) -> SluiceError:
        return SluiceError(0, f"no answer from {self._host}:{self._port}: {cause}")


@dataclass(frozen=True)
class EventStream:
    response: http.client.HTTPResponse
    calling: socket.socket
    close: Callable[[], None]

    def read(self, hang_up: "HangUp | None") -> dict[str, str] | None:
        """Gives the fields of the next whole event, or None if the stream has ended, broken or gone silent."""
        fields: dict[str, str] = {}
        with (hang_up or HangUp()).watching(self.calling), contextlib.suppress(OSError, http.client.HTTPException):
            for line in self.response:
                if line.strip():
                    name, _, value = line.decode(errors="replace").partition(":")
                    fields[name] = value.strip()
                elif "data" in fields:
                    return fields
        return None


class HangUp:
    """Ends a call from another thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._wanted = False

    def watch(self, calling: socket.socket | None) -> None:
        with self._lock:
            self._socket = calling
            self._shut()

    @contextlib.contextmanager
    def watching(self, calling: socket.socket) -> Iterator[None]:
        self.watch(calling)
        try:
            yield
        finally:
            self.watch(None)

    def now(self) -> None:
        with self._lock:
            self._wanted = True
            self._shut()

    def _shut(self) -> None:
        if self._wanted and self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def backoff(failures: int, error: SluiceError) -> float:
    """Short, since a restarted Sluice waits only one lease for its workers, and spread, so callers return apart."""
    return error.retry_after + min(0.025 * 2.0 ** min(failures, 6), 1) * random.uniform(0.5, 1)


def _read(response: http.client.HTTPResponse, answer: bytes, expect: str | None) -> Any:
    members = _members(answer)
    if response.status < 300 and members and (not expect or expect in members):
        return members
    raise _failure(response, members)


def _members(answer: bytes) -> dict[str, Any]:
    try:
        value = decode(answer)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _failure(response: http.client.HTTPResponse, members: dict[str, Any]) -> SluiceError:
    retry_after = response.getheader("Retry-After", "")
    if response.status >= 400 and members.get("server") == "sluice":
        return SluiceError(response.status, members["detail"], int(retry_after) if retry_after.isdecimal() else 0)
    detail = f"the answer {response.status} {response.reason} is not from Sluice"
    return SluiceError(response.status, detail, from_sluice=False)


def _close(idle: dict[int, list[http.client.HTTPConnection]]) -> None:
    with contextlib.suppress(IndexError, KeyError):
        while True:
            idle[os.getpid()].pop().close()

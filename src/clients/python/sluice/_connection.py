"""Calls to Sluice, over sockets that are kept open."""

import contextlib
import http.client
import itertools
import json
import math
import os
import random
import socket
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from ._errors import SluiceError

_MOST_BYTES = 16 * 1024 * 1024


class Connection:
    """Safe to share among threads, and across a fork."""

    def __init__(self, url: str, token: str | None) -> None:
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
        hang_up: "HangUp | None" = None,
    ) -> Any:
        """Makes one try. Gives the answer's JSON, or raises SluiceError."""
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
            kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
            connection = kind(self._host, self._port)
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
            raise SluiceError(0, f"no answer from {self._host}:{self._port}: {cause}") from cause
        finally:
            if hang_up:
                hang_up.watch(None)
        idle.append(connection)
        if response.status >= 300:
            raise _problem(response, answer)
        return json.loads(answer)


class HangUp:
    """Ends a long poll from another thread. Jobs that are already on their way still arrive."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._wanted = False

    def watch(self, polling: socket.socket | None) -> None:
        with self._lock:
            self._socket = polling
            self._close_sending_half()

    def now(self) -> None:
        with self._lock:
            self._wanted = True
            self._close_sending_half()

    def _close_sending_half(self) -> None:
        if self._wanted and self._socket:
            with contextlib.suppress(OSError):
                # Not SSLSocket's own shutdown, after which nothing is decrypted.
                socket.socket.shutdown(self._socket, socket.SHUT_WR)


def resending(call: Callable[[], Any], patience: float = math.inf) -> Any:
    """Repeats a call for as long as its failure may pass. With no limit to patience, a 500 is taken to pass too."""
    deadline = time.monotonic() + patience
    for failures in itertools.count():
        try:
            return call()
        except SluiceError as error:
            pause = backoff(failures, error)
            hopeful = not error.refused if patience == math.inf else error.passing
            if not hopeful or time.monotonic() + pause > deadline:
                raise
        time.sleep(pause)


def backoff(failures: int, error: SluiceError) -> float:
    """Short, since a restarted Sluice waits only one lease for its workers, and spread, so callers return apart."""
    return error.retry_after + min(0.025 * 2.0 ** min(failures, 6), 1) * random.uniform(0.5, 1)


def _problem(response: http.client.HTTPResponse, answer: bytes) -> SluiceError:
    from_sluice = response.headers.get_content_type() == "application/problem+json"
    detail = json.loads(answer).get("detail") if from_sluice else f"{response.status} {response.reason}"
    retry_after = response.getheader("Retry-After", "")
    return SluiceError(response.status, detail, int(retry_after) if retry_after.isdecimal() else 0)


def _close(idle: dict[int, list[http.client.HTTPConnection]]) -> None:
    with contextlib.suppress(IndexError, KeyError):
        while True:
            idle[os.getpid()].pop().close()

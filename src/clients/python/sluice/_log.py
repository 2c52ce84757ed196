"""A job's log, from its handler to its agent."""

import contextlib
import contextvars
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from ._channel import Channel

_MOST_CHARACTERS = 16_384
_MOST_LINES = 1000
_MOST_BYTES = 256 * 1024

_PACE = 0.01
_BURST = 200
_AT_ONCE_BYTES = 64 * 1024

Line = tuple[int, float, bytes]
"""Its number in the attempt, its time, and its text."""

current_log: contextvars.ContextVar[Callable[[str], None] | None] = contextvars.ContextVar("log", default=None)


class LogHandler(logging.Handler):
    """Sends each record to the log of the job in whose handler it was logged. Outside of one it does nothing."""

    def emit(self, record: logging.LogRecord) -> None:
        if log := current_log.get():
            try:
                log(self.format(record))
            except Exception:
                self.handleError(record)


@contextlib.contextmanager
def logging_to(log: Callable[[str], None]) -> Iterator[None]:
    token = current_log.set(log)
    try:
        yield
    finally:
        current_log.reset(token)


class Lines:
    """Those of one attempt that the next in line has not confirmed, as far as Sluice would keep them."""

    def __init__(self) -> None:
        # Guards all that follows. A finalizer or a signal's handler may log while its own thread has it.
        self._lock = threading.RLock()
        self._lines: deque[Line] = deque()
        self._last = 0
        self.size = 0

    def __bool__(self) -> bool:
        return bool(self._lines)

    def add(self, text: bytes) -> None:
        with self._lock:
            self._keep((self._last + 1, time.time(), text))

    def extend(self, lines: list[Line]) -> None:
        """Leaves out those that it has had."""
        with self._lock:
            for line in lines:
                if line[0] > self._last:
                    self._keep(line)

    def unconfirmed(self) -> list[Line]:
        with self._lock:
            return list(self._lines)

    def confirm(self, number: int) -> None:
        with self._lock:
            while self._lines and self._lines[0][0] <= number:
                self.size -= len(self._lines.popleft()[2])

    def _keep(self, line: Line) -> None:
        self._last = line[0]
        self._lines.append(line)
        self.size += len(line[2])
        while len(self._lines) > _MOST_LINES or self.size > _MOST_BYTES:
            self.size -= len(self._lines.popleft()[2])


class Feed:
    """Passes one attempt's lines to the agent, where they outlast a crash and a handler that keeps the GIL.

    Each goes at once, up to a burst and then at a pace. Those of a flood go together, with a later one or by `flush`.
    """

    def __init__(self, claim: str, channel: Channel) -> None:
        self._claim = claim
        self._channel = channel
        self._lines = Lines()
        self._next_at = 0.0

    def add(self, text: bytes) -> None:
        self._lines.add(text)
        now = time.monotonic()
        if now >= self._next_at:
            self._next_at = max(self._next_at, now - _BURST * _PACE) + _PACE
            if self._lines.size <= _AT_ONCE_BYTES and self._channel.has_room():
                self.flush()

    def flush(self) -> None:
        if lines := self._lines.unconfirmed():
            self._channel.send("lines", self._claim, lines)
            self._lines.confirm(lines[-1][0])


class Feeds:
    """Those of a process's attempts that have logged. Threads share the dict by single operations."""

    def __init__(self, channel: Channel, is_running: Callable[[str], bool]) -> None:
        self._channel = channel
        self._is_running = is_running
        self._feeds: dict[str, Feed] = {}
        self._pid = os.getpid()

    def add(self, claim: str, text: bytes) -> None:
        # A process that a handler forked would write into the midst of its parent's messages.
        if os.getpid() == self._pid and self._is_running(claim):
            (self._feeds.get(claim) or self._feeds.setdefault(claim, Feed(claim, self._channel))).add(text)

    def flush(self, claim: str) -> None:
        if feed := self._feeds.get(claim):
            feed.flush()

    def flush_all(self) -> None:
        for claim, feed in self._feeds.copy().items():
            feed.flush()
            if not self._is_running(claim):
                del self._feeds[claim]


def text_of(value: object) -> bytes:
    try:
        return str(value)[:_MOST_CHARACTERS].encode(errors="replace")
    except Exception:
        return f"a {type(value).__qualname__}, which raised when it was read".encode()


def spelled(lines: list[Line]) -> list[dict[str, Any]]:
    """As the API takes them."""
    return [
        {"number": number, "at": datetime.fromtimestamp(at, UTC).isoformat(), "text": text.decode()}
        for number, at, text in lines
    ]

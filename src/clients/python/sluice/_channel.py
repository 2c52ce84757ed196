"""What an agent and a runner tell each other. A message is a tuple that begins with its kind.

To a runner:
    load, targets, options  The code to import. Only a child of `sluice worker` is told so, before all else
    run, item, start_by     A job, to be left alone if it cannot start by that time of the monotonic clock
    cancel, claim, lost     Its handler is to give up. A lost claim has timed out, or its lease has run out
    abandon, claim, hangs   It has not, and is to be interrupted
    log, level, message
    end, failure

To an agent:
    ready, settings
    started, claim
    progress, claim, done, total
    lines, claim, lines     Of its log
    ended, claim, outcome   The outcome is None if the job is to be released
    abandoned, claim
    stop
"""

import contextlib
import pickle
import select
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any


@dataclass(frozen=True)
class Settings:
    url: str | None
    token: str | None
    name: str | None
    queues: list[str] | None
    types: list[str]
    concurrency: int
    lease: float
    grace: float
    is_guest: bool = False
    """Whether the process has work of its own, which may block it."""


class Channel:
    """One end of the talk. Any thread may send, and one may read."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._sending = threading.Lock()

    def send(self, *message: object) -> None:
        # If the other end is gone, the reader learns so.
        with self._sending, contextlib.suppress(OSError, ValueError):
            self._outgoing.write(pickle.dumps(message))
            self._outgoing.flush()

    def has_room(self) -> bool:
        """Whether a short message can be sent without a wait."""
        with contextlib.suppress(OSError, ValueError):
            poll = select.poll()
            poll.register(self._outgoing, select.POLLOUT)
            return bool(poll.poll(0)) and not self._sending.locked()
        return False

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                yield pickle.load(self._incoming)

    def close(self) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._incoming.close()
            self._outgoing.close()

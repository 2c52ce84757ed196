import math
import queue
import threading
import time
from dataclasses import dataclass
from typing import Any

from .._channel import Channel


@dataclass(eq=False)
class Place:
    """What a job takes up in a process, until its handler has ended or is abandoned."""

    item: dict[str, Any]
    start_by: float
    started: bool = False
    settled: bool = False
    cancelled_at: float = math.inf
    abandoned_at: float = math.inf

    @property
    def claim(self) -> str:
        return str(self.item["claim"])

    def __str__(self) -> str:
        return f"attempt {self.item['attempt']} of {self.item['type']} job {self.item['id']}"


class Process:
    """A process that runs handlers, as its agent sees it."""

    def __init__(self, pid: int, channel: Channel) -> None:
        self.pid = pid
        self.channel = channel
        self.places: dict[str, Place] = {}
        self.takes_jobs = False
        self.heard_at = time.monotonic()
        # A process whose handler keeps the GIL reads nothing, so only a thread of its own may wait for it.
        self._outbox: queue.SimpleQueue[tuple[object, ...]] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def tell(self, *message: object) -> None:
        self._outbox.put(message)

    def cancel(self, place: Place, *, lost: bool) -> None:
        if place.cancelled_at == math.inf:
            place.cancelled_at = time.monotonic()
            self.tell("cancel", place.claim, lost)

    def abandon(self, place: Place, *, hangs: bool) -> None:
        if place.abandoned_at == math.inf:
            place.abandoned_at = time.monotonic()
            self.tell("abandon", place.claim, hangs)

    def hang_up(self) -> None:
        """Ends the writing, after what has been told."""
        self._outbox.put(())

    def await_told(self) -> None:
        self._writer.join()

    def _write(self) -> None:
        while message := self._outbox.get():
            self.channel.send(*message)

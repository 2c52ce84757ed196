import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._connection import Connection
from .._errors import SluiceError
from .._values import encode, text

MOST_ITEMS = 1000

_TICK = 0.2
"""A job that ends sooner than this never needs a heartbeat."""


@dataclass
class _Lease:
    claim: str
    since: float
    dropped: bool = False
    watched: bool = False
    progress: dict[str, int] | None = None
    reported: dict[str, int] | None = None


class Leases:
    """Keeps each claim alive until it is settled, and tells when one is no longer held."""

    def __init__(self, connection: Connection, lease: float, on_dropped: Callable[[str, bool], None]) -> None:
        """`on_dropped` is given the claim, and whether it was lost rather than cancelled."""
        self._connection = connection
        self._lease = lease
        self._on_dropped = on_dropped
        self._lock = threading.Lock()
        # Changed and copied under the lock.
        self._leases: dict[str, _Lease] = {}

    def __len__(self) -> int:
        return len(self._leases)

    def add(self, claims: list[str]) -> None:
        with self._lock:
            self._leases.update((claim, _Lease(claim, time.monotonic())) for claim in claims)

    def remove(self, claim: str) -> None:
        with self._lock:
            self._leases.pop(claim, None)

    def is_held(self, claim: str) -> bool:
        lease = self._leases.get(claim)
        return lease is not None and not lease.dropped

    def progress(self, claim: str, done: int, total: int) -> None:
        if lease := self._leases.get(claim):
            lease.progress = {"done": done, "total": total}

    def watch(self) -> None:
        """Renews the leases three times in their length, by a heartbeat that waits to hear of a cancel."""
        while True:
            next_turn = time.monotonic() + _TICK
            leases = self._due()
            for lease in leases:
                lease.watched = True
            self._heartbeat([{"claim": lease.claim} for lease in leases], wait=min(self._lease / 3, 20))
            for lease in leases:
                lease.watched = False
            time.sleep(max(next_turn - time.monotonic(), 0))

    def report(self) -> None:
        """Sends what cannot wait for the next such heartbeat: new progress, and the claims that it does not cover."""
        while True:
            time.sleep(2 * _TICK)
            news = [(it, it.progress) for it in self._due() if not it.watched or it.progress != it.reported]
            if self._heartbeat([{"claim": lease.claim, "progress": progress} for lease, progress in news], wait=0):
                for lease, progress in news:
                    lease.reported = progress

    def _due(self) -> list[_Lease]:
        latest = time.monotonic() - _TICK
        with self._lock:
            return [lease for lease in self._leases.values() if not lease.dropped and lease.since <= latest]

    def _heartbeat(self, items: list[dict[str, Any]], wait: float) -> bool:
        """Gives whether all were taken. With more than one group none waits, as it would hold up the others."""
        wait = 0 if len(items) > MOST_ITEMS else wait
        # A connection that has gone silent is given up while there is time to try another.
        timeout = wait + max(self._lease / 3, 2)
        for first in range(0, len(items), MOST_ITEMS):
            body = encode({"items": items[first : first + MOST_ITEMS], "wait": text(wait)})
            try:
                answers = self._connection.send("POST", "/v1/claims/heartbeat", body, timeout=timeout, expect="items")
            except SluiceError:
                return False
            for answer in answers["items"]:
                if answer["status"] != "held" and (lease := self._leases.get(answer["claim"])):
                    lease.dropped = True
                    self._on_dropped(lease.claim, answer["status"] == "lost")
        return True

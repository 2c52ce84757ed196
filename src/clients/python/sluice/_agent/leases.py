import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .._connection import Connection
from .._errors import SluiceError
from .._log import Line, Lines, spelled
from .._values import encode, text

MOST_ITEMS = 1000

_TICK = 0.2
"""A job that ends sooner than this never needs a heartbeat."""
_GROUP_BYTES = 512 * 1024
"""Below what proxies commonly allow a call. An item that is larger goes alone."""


@dataclass
class _Lease:
    claim: str
    since: float
    dropped: bool = False
    watched: bool = False
    progress: dict[str, int] | None = None
    reported: dict[str, int] | None = None
    lines: Lines | None = None
    ended: bool = False
    """It has an outcome, which carries its lines."""


class _Item(NamedTuple):
    lease: _Lease
    json: bytes
    progress: dict[str, int] | None = None
    last_line: int = 0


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

    def log(self, claim: str, lines: list[Line]) -> None:
        if lease := self._leases.get(claim):
            lease.lines = Lines() if lease.lines is None else lease.lines
            lease.lines.extend(lines)

    def hand_over_log(self, claim: str) -> list[Line]:
        """Gives the lines that Sluice has not confirmed, for an outcome to carry."""
        lease = self._leases.get(claim)
        if not lease or not lease.lines:
            return []
        lease.ended = True
        return lease.lines.unconfirmed()

    def watch(self) -> None:
        """Renews the leases three times in their length, by a heartbeat that waits to hear of a cancel."""
        while True:
            next_turn = time.monotonic() + _TICK
            leases = [lease for lease in self._due() if not lease.dropped]
            for lease in leases:
                lease.watched = True
            items = [_Item(lease, encode({"claim": lease.claim})) for lease in leases]
            # With more than one group none waits, as it would hold up the others.
            self._heartbeat(items, wait=0 if len(items) > MOST_ITEMS else min(self._lease / 3, 20))
            for lease in leases:
                lease.watched = False
            time.sleep(max(next_turn - time.monotonic(), 0))

    def report(self) -> None:
        """Sends what cannot wait for the next such heartbeat: progress, lines, and claims that it does not cover."""
        while True:
            time.sleep(2 * _TICK)
            self._heartbeat((_news(lease) for lease in self._due() if _has_news(lease)), wait=0)

    def _due(self) -> list[_Lease]:
        latest = time.monotonic() - _TICK
        with self._lock:
            return [lease for lease in self._leases.values() if lease.since <= latest]

    def _heartbeat(self, items: Iterable[_Item], wait: float) -> None:
        # A connection that has gone silent is given up while there is time to try another.
        timeout = wait + max(self._lease / 3, 2)
        for group in _groups(items):
            body = b'{"items":[%s],"wait":%s}' % (b",".join(item.json for item in group), encode(text(wait)))
            try:
                answers = self._connection.send("POST", "/v1/claims/heartbeat", body, timeout=timeout, expect="items")
            except SluiceError as error:
                if error.status != 413:
                    return
                # Lines that are too much for a proxy are given up, or they would hold up all that follows.
                answers = {"items": []}
            for item in group:
                item.lease.reported = item.progress or item.lease.reported
                if item.lease.lines:
                    item.lease.lines.confirm(item.last_line)
            for answer in answers["items"]:
                if answer["status"] != "held" and (lease := self._leases.get(answer["claim"])):
                    lease.dropped = True
                    self._on_dropped(lease.claim, answer["status"] == "lost")


def _has_news(lease: _Lease) -> bool:
    """Sluice takes the lines of a claim that it has dropped too."""
    if lease.lines and not lease.ended:
        return True
    return not lease.dropped and (not lease.watched or lease.progress != lease.reported)


def _news(lease: _Lease) -> _Item:
    progress, lines = lease.progress, lease.lines.unconfirmed() if lease.lines else []
    json = encode({"claim": lease.claim, "progress": progress} | ({"log": spelled(lines)} if lines else {}))
    return _Item(lease, json, progress, lines[-1][0] if lines else 0)


def _groups(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    group: list[_Item] = []
    size = 0
    for item in items:
        if group and (len(group) == MOST_ITEMS or size + len(item.json) > _GROUP_BYTES):
            yield group
            group, size = [], 0
        group.append(item)
        size += len(item.json)
    if group:
        yield group

import json
import logging
import math
import os
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections import deque
from typing import Any, Generic, TypeVar

from .. import _outcomes as outcomes
from .._channel import Settings
from .._connection import Connection
from .._outcomes import Outcome
from .._values import seconds
from .claims import Claims
from .leases import Leases
from .process import Place, Process
from .suspects import Suspects

_TICK = 0.05
_HANGS_AFTER = 3
"""A handler that was told to give up so many seconds ago, and goes on, is abandoned."""
_BLOCKED_AFTER = 5
"""A process that has not managed to abandon a handler in so many seconds is killed."""
_WIND_DOWN = 1
"""The seconds that a handler has to save a checkpoint and return, once a stop's grace is over."""
_SIGNAL_LAG = 0.1
"""How much sooner than the agent a handler may feel a signal, as by the death of its subprocess."""

P = TypeVar("P", bound=Process)


class Agent(ABC, Generic[P]):
    """Hands jobs to processes, and sees that each attempt ends and that only the job at fault pays.

    Every method is called with the lock, but for `run` and `listen`.
    """

    def __init__(self, settings: Settings, connection: Connection) -> None:
        self.settings = settings
        self.processes: list[P] = []
        self.failure: Exception | None = None
        self.lock = threading.RLock()
        self._leases = Leases(connection, settings.lease, self._dropped)
        self.claims = Claims(connection, self._leases, settings, self, self.lock)
        self._suspects = Suspects()
        self._unplanned: deque[tuple[float, Outcome]] = deque()
        self._excused_until = -math.inf
        self._give_up_at = math.inf

    @abstractmethod
    def log(self, level: int, message: str) -> None: ...

    @abstractmethod
    def watch(self) -> None:
        """Looks after the processes, many times a second."""

    @abstractmethod
    def kill_blocked(self, process: P, why: str) -> None:
        """Has it print its stacks and die, and vacates it."""

    @abstractmethod
    def are_processes_done(self) -> bool: ...

    @property
    def stopping(self) -> bool:
        return self._give_up_at != math.inf

    def run(self) -> None:
        """Works until it has stopped."""
        threading.excepthook = _exit_on_fault
        claims, leases = self.claims, self._leases
        for loop in (claims.claim_forever, claims.claim_forever, claims.settle_forever, leases.watch, leases.report):
            threading.Thread(target=loop, daemon=True).start()
        while True:
            with self.lock:
                self._tick(time.monotonic())
                if self.stopping and not claims.under_way and not leases and self.are_processes_done():
                    return
                if time.monotonic() > self._give_up_at + _WIND_DOWN + self.settings.lease + 5:
                    self.log(logging.WARNING, "stopping with jobs unsettled, which will run again")
                    return
            time.sleep(_TICK)

    def stop(self, *, now: bool = False) -> None:
        self._give_up_at = min(self._give_up_at, time.monotonic() + (0 if now else self.settings.grace))
        self.claims.stop()

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self.stop()

    def excuse_failures(self, period: float) -> None:
        """For so long, a job whose failure a stop may have caused is released."""
        self._excused_until = max(self._excused_until, time.monotonic() + period)

    def room(self) -> int:
        if self._suspects.pausing:
            if not any(map(self.is_empty, self.processes)):
                return 0
            self._suspects.made_way()
        return sum(map(self._room_in, self.processes))

    def is_empty(self, process: P) -> bool:
        return process.takes_jobs and not process.places

    def _room_in(self, process: P) -> int:
        # A job that runs alone is the first in its process.
        first = next(iter(process.places.values()), None)
        closed = not process.takes_jobs or (first and first.item.get("alone"))
        return 0 if closed else self.settings.concurrency - len(process.places)

    def take(self, item: dict[str, Any]) -> None:
        process = max(self.processes, key=self._room_in, default=None)
        if self.stopping or not process or not self._room_in(process):
            self.claims.settle(outcomes.released(item["claim"]))
        elif item.get("alone") and not self.is_empty(process):
            self.claims.settle(outcomes.released(item["claim"], self._suspects.put_off()))
        elif not _is_finite(item["input"]):
            error = "the input holds a number that is too large for a float"
            self.log(logging.ERROR, f"{item['type']} job {item['id']} failed: {error}")
            self.claims.settle(outcomes.failed(item["claim"], error, permanent=True))
        else:
            start_by = time.monotonic() + min(max(seconds(item["timeout"]) / 4, 0.25), 5)
            process.places[item["claim"]] = Place(item, start_by)
            process.tell("run", item, start_by)

    def listen(self, process: P) -> None:
        """Returns when the process has hung up."""
        for message in process.channel:
            with self.lock:
                self.hear(process, message)

    def hear(self, process: P, message: tuple[Any, ...]) -> None:
        process.heard_at = time.monotonic()
        match message:
            case ("started", claim) if claim in process.places:
                process.places[claim].started = True
            case ("progress", claim, done, total):
                self._leases.progress(claim, done, total)
            case ("lines", claim, lines):
                self._leases.log(claim, lines)
            case ("ended", claim, outcome) if claim in process.places:
                self._settle(process.places.pop(claim), outcome)
            case ("abandoned", claim) if claim in process.places:
                self._settle(process.places.pop(claim), None)
        self.claims.wake()

    def vacate(self, process: P, crash: str | None = None) -> None:
        """Settles the jobs of a process that has ended. If it crashed, any job that it had started may be why."""
        process.takes_jobs = False
        while process.places:
            _, place = process.places.popitem()
            if crash and place.started and not place.settled and place.cancelled_at == math.inf:
                self.log(logging.ERROR, f"{place} failed, since its process was lost: {crash}")
                self._settle(place, outcomes.failed(place.claim, crash, crashed=True, unplanned=True))
            else:
                self._settle(place, None)

    def _settle(self, place: Place, outcome: Outcome | None) -> None:
        """Releases the job if there is no outcome."""
        if place.settled:
            return
        place.settled = True
        if outcome and outcome.unplanned:
            self._unplanned.append((time.monotonic(), outcome))
        else:
            self.claims.settle(outcome or outcomes.released(place.claim))

    @property
    def all_settled(self) -> bool:
        return self.claims.all_settled and not self._unplanned

    def _dropped(self, claim: str, lost: bool) -> None:
        with self.lock:
            for process in self.processes:
                if (place := process.places.get(claim)) and not place.settled:
                    process.cancel(place, lost=lost)

    def _tick(self, now: float) -> None:
        self.watch()
        while self._unplanned and self._unplanned[0][0] + _SIGNAL_LAG < now:
            failed_at, outcome = self._unplanned.popleft()
            self.claims.settle(outcomes.released(outcome.claim) if failed_at < self._excused_until else outcome)
        for process in self.processes:
            for place in list(process.places.values()):
                self._hold_to_time(process, place, now)
            if why := self._why_blocked(process, now):
                self.kill_blocked(process, f"{why}. The process prints its stacks, and is killed")
        self.claims.wake()

    def _hold_to_time(self, process: P, place: Place, now: float) -> None:
        if not place.started and now > place.start_by + _SIGNAL_LAG:
            # Another job blocks the process. The place stays taken, or the next job would be stuck there too.
            self._settle(place, None)
        if now >= self._give_up_at:
            process.cancel(place, lost=False)
        if now >= self._give_up_at + _WIND_DOWN:
            process.abandon(place, hangs=False)
            self._settle(place, None)
        if now >= place.cancelled_at + _HANGS_AFTER:
            process.abandon(place, hangs=True)

    def _why_blocked(self, process: P, now: float) -> str | None:
        places = process.places.values()
        started = [place for place in places if place.started]
        for place in places:
            if now >= place.abandoned_at + _BLOCKED_AFTER:
                return f"{place} hangs and blocks its process" + ("" if started == [place] else ", or another job does")
            silence = now - max(place.start_by, process.heard_at)
            if not started and not self.settings.is_guest and silence >= _HANGS_AFTER + _BLOCKED_AFTER:
                return "no job can start, since something that an earlier one has left behind hangs"
        return None


def _is_finite(value: object) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except ValueError:
        return False
    return True


def _exit_on_fault(fault: threading.ExceptHookArgs) -> None:
    """An agent that has lost a thread would look healthy and do nothing."""
    traceback.print_exception(fault.exc_value)
    os._exit(1)

import contextlib
import logging
import threading
import time
from collections import deque
from typing import Any, Protocol

from .. import _outcomes as outcomes
from .._channel import Settings
from .._connection import Connection, backoff
from .._errors import SluiceError
from .._outcomes import Outcome
from .._values import encode, text
from .leases import MOST_ITEMS, Leases

_POLL = 20
_LOG_AGAIN = 60
_HANG_UP_AFTER = 2
"""How long a stop waits for a claim to come back, if Sluice does not answer."""


class Claimant(Protocol):
    def room(self) -> int: ...
    def take(self, item: dict[str, Any]) -> None: ...
    def fail(self, error: Exception) -> None: ...
    def log(self, level: int, message: str) -> None: ...


class Claims:
    """Claims jobs while there is room, and settles them.

    Outcomes ride on the next claim, and get calls of their own only once a claim has failed or claims have stopped. Two
    claims may be under way, so that Sluice commits one while the jobs of the other run. The agent's lock guards it all.
    """

    def __init__(
        self, connection: Connection, leases: Leases, settings: Settings, claimant: Claimant, lock: threading.RLock
    ) -> None:
        self._connection = connection
        self._leases = leases
        self._claimant = claimant
        self._name = settings.name
        self._ask = {"worker": settings.name, "types": settings.types, "queues": settings.queues}
        self._ask["lease"] = text(settings.lease)
        self._lock = lock
        self._may_claim = threading.Condition(lock)
        self._must_settle = threading.Condition(lock)
        self._stopping = threading.Condition(lock)
        self._riding: deque[Outcome] = deque()
        self._apart: deque[Outcome] = deque()
        self._unsettled: set[str] = set()
        self._refused: set[str] = set()
        self._under_way: list[int] = []
        """The room that each claim under way has asked for."""
        self._failures = 0
        self._logged_at: float | None = None
        self._stopped_at: float | None = None

    @property
    def all_settled(self) -> bool:
        return not self._unsettled

    @property
    def under_way(self) -> bool:
        overdue = self._stopped_at is not None and time.monotonic() > self._stopped_at + _HANG_UP_AFTER
        return bool(self._under_way) and not overdue

    def settle(self, outcome: Outcome) -> None:
        self._unsettled.add(outcome.claim)
        self._send(outcome.with_log(self._leases.hand_over_log(outcome.claim)))

    def _send(self, outcome: Outcome) -> None:
        self._riding.append(outcome)
        if self._failures or self._stopped_at is not None:
            self._settle_apart()
        self.wake()

    def wake(self) -> None:
        """To be called when there may be more room."""
        if self._is_due():
            self._may_claim.notify()

    def stop(self) -> None:
        if self._stopped_at is None:
            self._stopped_at = time.monotonic()
            self._stopping.notify_all()
            self._settle_apart()
            threading.Thread(target=self._end_polls, daemon=True).start()

    def claim_forever(self) -> None:
        while True:
            with self._lock:
                self._may_claim.wait_for(self._is_due)
                room = max(min(self._claimant.room() - sum(self._under_way), MOST_ITEMS), 0)
                group = _take(self._riding, MOST_ITEMS)
                self._under_way.append(room)
                # A claim that carries outcomes never waits, so that their fate is known at once.
                wait = 0 if group or self._failures else _POLL
                self.wake()
            answer = self._claim(room, group, wait)
            with self._lock:
                if isinstance(answer, SluiceError):
                    self._claim_failed(answer, group)
                else:
                    self._claimed(answer, group)
                self._under_way.remove(room)

    def _is_due(self) -> bool:
        if self._stopped_at is not None:
            return False
        return bool(self._riding) or (not self._under_way and self._claimant.room() > 0)

    def _claim(self, room: int, group: list[Outcome], wait: float) -> Any:
        """Gives the answer, or the error."""
        ask = encode({**self._ask, "max": room, "wait": text(wait)})
        body = b'%s,"settle":%s}' % (ask[:-1], _list(group))
        try:
            return self._connection.send("POST", "/v1/claims", body, timeout=wait + 30, expect="settled")
        except SluiceError as error:
            return error

    def _claimed(self, answer: dict[str, Any], group: list[Outcome]) -> None:
        if self._logged_at is not None:
            self._claimant.log(logging.WARNING, "Sluice is back")
        self._failures, self._logged_at = 0, None
        self._settled(group, answer["settled"])
        self._leases.add([item["claim"] for item in answer["items"]])
        for item in answer["items"]:
            self._claimant.take(item)

    def _claim_failed(self, error: SluiceError, group: list[Outcome]) -> None:
        # A replica that is shutting down refuses claims, but still takes settles.
        self._riding.extendleft(reversed(group))
        self._settle_apart()
        # With outcomes, the fault may be theirs. With none a claim is small, so a 413 is a proxy's.
        if error.refused and not group and error.status != 413:
            self._claimant.fail(error)
        else:
            self._log_outage(error, self._failures)
        pause = backoff(self._failures, error)
        self._failures += 1
        self._stopping.wait_for(lambda: self._stopped_at is not None, pause)

    def _log_outage(self, error: SluiceError, earlier_failures: int) -> None:
        # A single failure is mostly a kept socket that the other end has closed.
        if earlier_failures and (self._logged_at is None or time.monotonic() > self._logged_at + _LOG_AGAIN):
            self._logged_at = time.monotonic()
            self._claimant.log(logging.WARNING, f"cannot reach Sluice for now: {error}")

    def _end_polls(self) -> None:
        # Again and again, since this may overtake the claim.
        while self.under_way:
            with contextlib.suppress(SluiceError):
                self._connection.send("POST", "/v1/claims/stop", encode({"worker": self._name}), timeout=_HANG_UP_AFTER)
            time.sleep(0.2)

    def _settle_apart(self) -> None:
        self._apart += self._riding
        self._riding.clear()
        self._must_settle.notify()

    def settle_forever(self) -> None:
        failures = 0
        while True:
            with self._lock:
                self._must_settle.wait_for(lambda: self._apart)
                # One outcome can spoil a whole call, as by nesting too deep. Sent alone, it spoils only itself.
                group = _take(self._apart, 1 if failures else MOST_ITEMS)
            try:
                body = b'{"items":%s}' % _list(group)
                answers = self._connection.send("POST", "/v1/claims/settle", body, expect="items")["items"]
            except SluiceError as error:
                if len(group) > 1 or not (error.refused and error.status in (400, 413)):
                    with self._lock:
                        self._log_outage(error, failures)
                        self._try_later(group)
                    time.sleep(backoff(failures, error))
                    failures += 1
                    continue
                answers = [{"claim": group[0].claim, "status": "invalid", "error": error.detail}]
            failures = 0
            with self._lock:
                self._settled(group, answers)

    def _try_later(self, group: list[Outcome]) -> None:
        for outcome in group:
            if self._leases.is_held(outcome.claim):
                self._apart.append(outcome)
            else:
                self._forget(outcome.claim)

    def _settled(self, group: list[Outcome], answers: list[dict[str, Any]]) -> None:
        bare = {outcome.claim: outcome.bare for outcome in group}
        for answer in answers:
            claim = answer["claim"]
            if answer["status"] == "invalid" and (without_log := bare.get(claim)):
                # A log must not cost its job the outcome, as by being too much for a proxy.
                self._send(without_log)
            elif answer["status"] == "invalid" and claim not in self._refused:
                self._refused.add(claim)
                error = f"the outcome was refused: {answer['error']}"
                self._claimant.log(logging.ERROR, error)
                self.settle(outcomes.failed(claim, error, permanent=True))
            else:
                self._forget(claim)

    def _forget(self, claim: str) -> None:
        self._unsettled.discard(claim)
        self._refused.discard(claim)
        self._leases.remove(claim)


def _take(outbox: deque[Outcome], most: int) -> list[Outcome]:
    """As many outcomes as fit one call, and at least one if there is any."""
    group: list[Outcome] = []
    room = outcomes.MOST_BYTES
    while outbox and len(group) < most and (not group or len(outbox[0].json) <= room):
        room -= len(outbox[0].json)
        group.append(outbox.popleft())
    return group


def _list(group: list[Outcome]) -> bytes:
    return b"[%s]" % b",".join(outcome.json for outcome in group)

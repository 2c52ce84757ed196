import json
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from . import _outcomes as outcomes
from ._connection import Connection, HangUp, backoff, resending
from ._errors import SluiceError
from ._leases import MOST_ITEMS, Leases
from ._values import encode, text

_POLL = 20


class Claims:
    """Claims jobs while there is room, and settles them in groups. A job takes up room until it is settled."""

    def __init__(
        self, connection: Connection, leases: Leases, settings: dict[str, Any], tell: Callable[[str, object], None]
    ) -> None:
        self._connection = connection
        self._leases = leases
        self._tell = tell
        self._concurrency: int = settings["concurrency"]
        self._ask = {"worker": settings["name"], "types": settings["types"], "queues": settings["queues"]}
        self._ask["lease"] = text(settings["lease"])
        self._hang_up = HangUp()
        # Guards the next two, and is notified when they or the number of leases change.
        self._changed = threading.Condition()
        self._outbox: deque[bytes] = deque()
        self._stopping = False

    def finished(self, outcome: bytes) -> None:
        with self._changed:
            self._outbox.append(outcome)
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._hang_up.now()

    def claim(self) -> None:
        failures = 0
        while room := self._await_room():
            try:
                self._claim(room, wait=0 if failures else _POLL)
            except SluiceError as error:
                self._claim_failed(error, failures)
                failures += 1
            else:
                if failures > 1:
                    self._tell("log", "claiming jobs again")
                failures = 0
        with self._changed:
            self._changed.wait_for(lambda: not self._leases)
        self._tell("stopped", None)

    def _await_room(self) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or len(self._leases) < self._concurrency)
            return 0 if self._stopping else min(self._concurrency - len(self._leases), MOST_ITEMS)

    def _claim(self, room: int, wait: float) -> None:
        body = encode({**self._ask, "max": room, "wait": text(wait)})
        hang_up = self._hang_up if wait else None
        items = self._connection.send("POST", "/v1/claims", body, timeout=wait + 30, hang_up=hang_up)["items"]
        self._leases.add([item["claim"] for item in items])
        for item in items:
            self._tell("claimed", item)

    def _claim_failed(self, error: SluiceError, failures: int) -> None:
        if error.refused:
            self._tell("refused", [error.status, error.detail])
            self.stop()
        # A single failure is mostly a kept socket that the other end has closed.
        elif failures == 1:
            self._tell("log", f"cannot claim jobs for now: {error}")
        with self._changed:
            self._changed.wait_for(lambda: self._stopping, backoff(failures, error))

    def settle(self) -> None:
        while True:
            self._settle(self._take())

    def _take(self) -> list[bytes]:
        """Waits for outcomes, and gives as many as fit one call."""
        with self._changed:
            self._changed.wait_for(lambda: self._outbox)
            group = [self._outbox.popleft()]
            room = outcomes.MOST_BYTES - len(group[0])
            while self._outbox and len(group) < MOST_ITEMS and len(self._outbox[0]) <= room:
                group.append(self._outbox.popleft())
                room -= len(group[-1])
            return group

    def _settle(self, group: list[bytes]) -> None:
        body = b'{"items":[%s]}' % b",".join(group)
        try:
            answers = resending(lambda: self._connection.send("POST", "/v1/claims/settle", body))["items"]
        except SluiceError as refusal:
            if len(group) > 1:
                # One outcome can spoil a whole call, as by nesting too deep. Sent alone, it spoils only itself.
                for outcome in group:
                    self._settle([outcome])
                return
            answers = [{"claim": json.loads(group[0])["claim"], "status": "invalid", "error": refusal.detail}]
        with self._changed:
            for answer in answers:
                if answer["status"] == "invalid" and self._leases.first_refusal(answer["claim"]):
                    error = f"Sluice refused the outcome: {answer['error']}"
                    self._tell("log", error)
                    self._outbox.append(outcomes.failed(answer["claim"], error))
                else:
                    self._leases.remove(answer["claim"])
            self._changed.notify_all()

"""Producers that submit functions and then signal or cancel them, and the target that the handlers report to."""

import json
import random
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from email.message import Message
from typing import Any

from ...api import Job
from ..producers import PATIENT, Sender
from ..target import serving, work
from .history import Accepted, Answer, History, Run

TYPES = "parent", "child"
# Children have so little room that their parents often wait for it.
QUEUES: dict[str, dict[str, Any]] = {"parents": {"capacity": 10}, "children": {"capacity": 3}}
_PRODUCERS = 6


def target(history: History, seed: int) -> AbstractContextManager[str]:
    """Notes each run and each answer. Gives its URL."""
    chance = random.Random(seed)

    def succeeds(path: str, _headers: Message, body: bytes) -> bool:
        if path == "/answers":
            history.answers.append(Answer(**json.loads(body)))
            return True
        history.runs.append(Run(**json.loads(body)))
        return work(chance)

    return serving(succeeds)


def producers(history: History, ports: Sequence[int], url: str, seed: int) -> list[Callable[[], None]]:
    return [_Producer(history, ports, url, f"parents-{number}", seed).produce for number in range(_PRODUCERS)]


class _Producer:
    def __init__(self, history: History, ports: Sequence[int], url: str, name: str, seed: int) -> None:
        self._accepted, self._url, self._chance = history.accepted, url, random.Random(f"{seed}-{name}")
        self._sender = Sender(ports, name, self._chance)

    def produce(self) -> None:
        """A function ends only after the signal `last`. So a cancel in its place always finds it unfinished."""
        job = self._sender.post("/v1/jobs", self._parent())["id"]
        cancelled = self._chance.random() < 0.2
        signals = [f"signal-{number}" for number in range(self._chance.randint(1, 3))] + ([] if cancelled else ["last"])
        for value in signals:
            self._pause()
            self._sender.post("/v1/signals", {"job": job, "name": "go", "value": value})
        if cancelled:
            self._pause()
            self._sender.post(f"/v1/jobs/{job}/cancel")
        self._accepted.append(Accepted(job, tuple(signals), cancelled))

    def _pause(self) -> None:
        """So that some signals come before their wait, some as it begins, and some after."""
        time.sleep(self._chance.uniform(0, 1.5))

    def _parent(self) -> Job:
        """Half wait with a time-out, which races the signal. The rest have none, which could hide a lost wake."""
        children = [
            self._job("child", "children", fails=self._chance.random() < 0.1) for _ in range(self._chance.randint(1, 3))
        ]
        timeout = {"signalTimeout": "400ms"} if self._chance.random() < 0.5 else {}
        return self._job("parent", "parents", children=children, **timeout)

    def _job(self, job_type: str, queue: str, **fields: object) -> Job:
        return {"type": job_type, "queue": queue, "input": {"url": self._url, **fields}, **PATIENT}

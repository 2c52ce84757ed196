"""Producers that keep each queue at its limits, and the target that their jobs call."""

import random
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from email.message import Message
from typing import Any

from ..api import Job
from .history import Accepted, Call, History
from .producers import PATIENT, Sender
from .target import serving, work

QUEUES: dict[str, dict[str, Any]] = {
    "hooks": {"capacity": 60, "concurrency": 6, "keyConcurrency": 2},
    "rated": {"capacity": 40, "rate": 15},
    "ordered": {"capacity": 100, "keyCapacity": 10, "order": "key"},
    "flows": {"capacity": 60, "concurrency": 6},
}
# How many producers each has. Each producer has a key of its own.
_PRODUCERS = {"hooks": 4, "rated": 2, "ordered": 6, "flows": 2}
# Each step, and those that it comes after.
_WORKFLOW = {"split": [], "left": ["split"], "right": ["split"], "merge": ["left", "right"], "publish": ["merge"]}


def target(history: History, seed: int) -> AbstractContextManager[str]:
    """Notes each call. Gives its URL."""
    chance = random.Random(seed)

    def succeeds(_path: str, headers: Message, _body: bytes) -> bool:
        began, succeeded = time.monotonic(), work(chance)
        job, attempt = headers["webhook-id"], int(headers["sluice-attempt"])
        history.calls.append(Call(job, attempt, began, time.monotonic(), succeeded))
        return succeeded

    return serving(succeeds)


def producers(history: History, ports: Sequence[int], url: str, seed: int) -> list[Callable[[], None]]:
    return [
        _Producer(history, ports, url, queue, f"{queue}-{number}", seed).produce
        for queue, count in _PRODUCERS.items()
        for number in range(count)
    ]


class _Producer:
    def __init__(self, history: History, ports: Sequence[int], url: str, queue: str, key: str, seed: int) -> None:
        self._accepted, self._chance = history.accepted, random.Random(f"{seed}-{key}")
        self._sender = Sender(ports, key, self._chance)
        self._fields = {"queue": queue, "key": key, "input": {"url": url, "body": {"key": key}}, **PATIENT}
        self._previous: tuple[str, ...] = ()

    def produce(self) -> None:
        if self._fields["queue"] == "flows":
            self._submit_workflow()
            return
        for job in self._submit_jobs():
            self._accepted.append(Accepted(job, self._previous))
            self._previous = (job,) if self._fields["queue"] == "ordered" else ()

    def _submit_jobs(self) -> list[str]:
        """One job, or a small batch, which keeps the queue full even while submits are slow."""
        if self._chance.random() < 0.5:
            return [self._sender.post("/v1/jobs", self._job())["id"]]
        return self._sender.post("/v1/batches", {"jobs": [self._job() for _ in range(5)]})["jobs"]

    def _submit_workflow(self) -> None:
        steps = [self._job(name=name, after=after) for name, after in _WORKFLOW.items()]
        ids = dict(zip(_WORKFLOW, self._sender.post("/v1/batches", {"jobs": steps})["jobs"], strict=True))
        for name, after in _WORKFLOW.items():
            self._accepted.append(Accepted(ids[name], tuple(ids[before] for before in after)))

    def _job(self, **fields: object) -> Job:
        """Half are webhooks, and half are for workers."""
        return {"type": self._chance.choice(["http", "call"]), **self._fields, **fields}

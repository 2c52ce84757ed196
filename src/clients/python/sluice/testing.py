"""Tests code that submits jobs, and the handlers that run them, with no server."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypedDict, Unpack, get_args
from uuid import uuid4

from . import _calls, _outcomes
from ._attempt import is_pending, resolve
from ._errors import SluiceError
from ._job import Job
from ._values import State, StepResult, decode, encode
from ._worker import AnyTask

__all__ = ["Attempt", "Outcome", "Recording", "Submitted", "arun", "record", "run"]


@dataclass(frozen=True)
class Submitted:
    """A job as Sluice would have got it."""

    type: str
    input: Any
    options: dict[str, Any]
    """Its other fields, as the API spells them."""


class Recording(list[Submitted]):
    """The jobs that were submitted, in order."""

    def of(self, task: AnyTask | str) -> list[Submitted]:
        """Those of one task or type."""
        return [job for job in self if job.type == (task if isinstance(task, str) else task.type)]


@contextlib.contextmanager
def record() -> Iterator[Recording]:
    """Keeps what any thread submits, through any client, task or Django backend, and lets none of it reach Sluice.

    The jobs can be read and cancelled. They never run, and nothing waits for them.
    """
    recorder = _Recorder()
    outer, _calls.stand_in = _calls.stand_in, recorder.answer
    try:
        yield recorder.submitted
    finally:
        _calls.stand_in = outer


class _Recorder:
    def __init__(self) -> None:
        self.submitted = Recording()
        self._stored: dict[str, dict[str, Any]] = {}
        self._by_key: dict[str | None, dict[str, Any]] = {}

    def answer(self, request: _calls.Request) -> Any:
        match request.method, request.path.split("/")[2:]:
            case "POST", [("jobs" | "batches") as kind]:
                if request.idempotency_key not in self._by_key:
                    store = self._store_job if kind == "jobs" else self._store_batch
                    self._by_key[request.idempotency_key] = store(decode(request.body or b""))
                return dict(self._by_key[request.idempotency_key])
            case "PUT", _:
                return {}
            case _, [_, id, *_] if id not in self._stored:
                raise SluiceError(404, f"nothing with the id {id} was recorded")
            case _, [_, _, "results"]:
                return {"items": [], "next": None}
            case _, [_, id, *action]:
                if action == ["cancel"]:
                    self._stored[id] |= {"state": "cancelled", "finishedAt": _now()}
                return dict(self._stored[id])

    def _store_job(self, job: dict[str, Any], batch: str | None = None) -> dict[str, Any]:
        self.submitted.append(_submitted(job))
        unset = dict.fromkeys(["key", "result", "error", "progress"])
        state = "blocked" if job.get("after") else "scheduled" if job.keys() & {"delay", "runAt"} else "queued"
        return self._store(unset | {"queue": "default", "runAt": _now(), **job}, state=state, batch=batch, attempts=[])

    def _store_batch(self, request: dict[str, Any]) -> dict[str, Any]:
        batch = self._store({}, total=len(request["jobs"]), finished=False)
        jobs = [self._store_job(job, batch["id"]) for job in request["jobs"]]
        batch["counts"] = {state: sum(job["state"] == state for job in jobs) for state in get_args(State)}
        return batch | {"jobs": [job["id"] for job in jobs]}

    def _store(self, given: dict[str, Any], **fields: object) -> dict[str, Any]:
        id = uuid4().hex
        self._stored[id] = given | fields | {"id": id, "createdAt": _now(), "finishedAt": None}
        return self._stored[id]


class Attempt(TypedDict, total=False):
    """What a handler finds in its Job. `results` is what job.results() gives."""

    id: str
    queue: str
    key: str
    labels: dict[str, str]
    attempt: int
    checkpoint: object
    results: Sequence[StepResult]


@dataclass(frozen=True)
class Outcome:
    """What an attempt that succeeded leaves in Sluice."""

    result: Any
    spawned: Recording
    checkpoint: Any
    progress: tuple[int, int] | None


def run(handler: AnyTask | Callable[[Job], object], input: object = None, **attempt: Unpack[Attempt]) -> Outcome:
    """Makes one attempt at a job, in this thread, and raises what it raises. All values go through JSON."""
    link = _Link(handler, input, attempt)
    result = link.handler(link.job)
    return link.outcome(asyncio.run(resolve(result)) if is_pending(result) else result)


async def arun(handler: AnyTask | Callable[[Job], object], input: object = None, **attempt: Unpack[Attempt]) -> Outcome:
    """As `run`, with a coroutine on this event loop and a function in a thread."""
    link = _Link(handler, input, attempt)
    return link.outcome(await resolve(await asyncio.to_thread(link.handler, link.job)))


class _Link:
    """Stands in for a Job's worker."""

    def __init__(self, handler: Any, input: object, attempt: Attempt) -> None:
        self.handler: Callable[[Job], object] = getattr(handler, "handler", handler)
        item = {"id": uuid4().hex, "type": getattr(handler, "type", "test"), "queue": "default", "attempt": 1}
        self._item = decode(encode({**item, "claim": "test", "input": input, **attempt}))
        self._checkpoint = self._item.get("checkpoint")
        self.job = Job(self._item, self)

    def save(self, claim: str, checkpoint: object) -> bool:
        self._checkpoint = decode(encode(checkpoint))
        return True

    def results(self, id: str) -> list[StepResult]:
        return list(self._item.get("results", ()))

    def outcome(self, result: object) -> Outcome:
        sent = decode(_outcomes.succeeded("test", result, self.job._spawn, self.job._progress).json)
        return Outcome(sent["result"], Recording(map(_submitted, sent["spawn"])), self._checkpoint, self.job._progress)


def _submitted(job: dict[str, Any]) -> Submitted:
    options = dict(job)
    return Submitted(options.pop("type"), options.pop("input", None), options)


def _now() -> str:
    return datetime.now(UTC).isoformat()

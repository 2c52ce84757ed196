"""Stands in for a worker."""

import asyncio
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypedDict, Unpack, cast
from uuid import uuid4

from .. import _outcomes as outcomes
from .._awaitables import is_pending, resolve
from .._durable import actions
from .._errors import Suspended
from .._job import Job
from .._log import logging_to
from .._tasks import Task
from .._values import Retry, StepResult, StoredStep, decode, encode
from .._worker import AnyTask
from ._journal import MemoryJournal
from ._recording import Recording, submitted

_Handler = AnyTask | Callable[[Job], object]

_Runs = Generator[tuple[Callable[[Job], object], Job], object, Any]
"""Yields each handler that is to run, with its Job. It is sent what that gives, or thrown what it raises."""

_DEFAULT_ATTEMPTS = 3


class Attempt(TypedDict, total=False):
    """What a handler finds in its Job, and what happens around it."""

    id: str
    queue: str
    key: str
    labels: dict[str, str]
    attempt: int
    checkpoint: object
    results: Sequence[StepResult]
    """What job.results() gives."""
    retry: Retry
    """The job's, which its steps have by default."""
    signals: Mapping[str, object] | Iterable[tuple[str, object]]
    """Names and values, all sent before the job begins."""
    children: Mapping[str, object]
    """Each child's result, or the exception that it fails with, by the name of its start."""
    handlers: Mapping[str, _Handler]
    """What runs the other children when they are joined, by type."""
    steps_into: list[StoredStep]
    """Is given the steps, even if the handler raises."""
    logs_into: list[str]
    """Is given the lines of the log, even if the handler raises."""


@dataclass(frozen=True)
class Outcome:
    """What a job that succeeded leaves in Sluice."""

    result: Any
    spawned: Recording
    checkpoint: Any
    progress: tuple[int, int] | None
    steps: list[StoredStep] = field(default_factory=list)
    started: Recording = field(default_factory=Recording)
    logs: list[str] = field(default_factory=list)


def run(handler: _Handler, input: object = None, **attempt: Unpack[Attempt]) -> Outcome:
    """Makes one attempt at a job, in this thread, and raises what it raises. All values go through JSON.

    A durable function is suspended and replayed as in a worker, but its sleeps, time-outs and backoffs take no time.
    """
    runs = _Link(handler, input, attempt).runs()
    resume = partial(runs.send, None)
    while True:
        try:
            function, job = resume()
        except StopIteration as end:
            return cast(Outcome, end.value)
        try:
            with logging_to(job.log):
                resume = partial(runs.send, _run_once(function, job))
        except BaseException as error:
            resume = partial(runs.throw, error)


async def arun(handler: _Handler, input: object = None, **attempt: Unpack[Attempt]) -> Outcome:
    """As `run`, with a coroutine on this event loop and a function in a thread."""
    runs = _Link(handler, input, attempt).runs()
    resume = partial(runs.send, None)
    while True:
        try:
            function, job = resume()
        except StopIteration as end:
            return cast(Outcome, end.value)
        try:
            with logging_to(job.log):
                resume = partial(runs.send, await _arun_once(asyncio.to_thread(function, job), job))
        except BaseException as error:
            resume = partial(runs.throw, error)


def _run_once(function: Callable[[Job], object], job: Job) -> object:
    try:
        result = function(job)
        return asyncio.run(_arun_once(result, job)) if is_pending(result) else result
    finally:
        actions.carry_out(job._replay.branches.finish())


async def _arun_once(pending: object, job: Job) -> object:
    # A task of its own, since to suspend a job is to cancel its task.
    task = asyncio.create_task(resolve(pending))
    job._tasks.add(task)
    try:
        return await task
    finally:
        await actions.acarry_out(job._replay.branches.finish(), job._tasks)


class _Link:
    """One job, from its first run to its last."""

    def __init__(self, handler: Any, input: object, attempt: Attempt, type: str = "test") -> None:
        self._handler: Callable[[Job], object] = getattr(handler, "handler", handler)
        self._attempt = attempt
        item = {"id": uuid4().hex, "type": getattr(handler, "type", type), "queue": "default", "attempt": 1}
        given = {name: value for name, value in attempt.items() if name in ("id", "queue", "key", "labels", "attempt")}
        self._item = encode({**item, **given, "input": input})
        self._checkpoint = encode(attempt.get("checkpoint"))
        self._results = encode(list(attempt.get("results", ())))
        self._logs: list[str] = []
        self._children: dict[str, object] = {}
        """The result or the exception of each that has ended, by id."""
        retry = attempt.get("retry") or (handler._options.get("retry") if isinstance(handler, Task) else None) or {}
        signals = attempt.get("signals", ())
        pairs = signals.items() if isinstance(signals, Mapping) else signals
        self.journal = MemoryJournal(pairs, retry.get("attempts", _DEFAULT_ATTEMPTS))

    def save(self, claim: str, checkpoint: object) -> bool:
        self._checkpoint = encode(checkpoint)
        return True

    def results(self, id: str) -> list[StepResult]:
        return list(decode(self._results))

    def log(self, claim: str, text: bytes) -> None:
        self._logs.append(text.decode())

    def runs(self) -> _Runs:
        """Gives the Outcome."""
        progress = None
        try:
            while True:
                state = {
                    "claim": uuid4().hex,
                    "checkpoint": decode(self._checkpoint),
                    "steps": len(self.journal.stored),
                }
                job = Job(decode(self._item) | state, self)
                job._progress = progress
                try:
                    return self._outcome(job, (yield self._handler, job))
                except Suspended as suspended:
                    waiting, progress = self.journal.waiting(suspended.on), job._progress
                yield from self._wake(waiting)
        finally:
            self._attempt.get("steps_into", []).extend(self.journal.stored.values())
            self._attempt.get("logs_into", []).extend(self._logs)

    def _outcome(self, job: Job, result: object) -> Outcome:
        sent = decode(outcomes.succeeded(job._claim, result, job._spawn, job._progress).json)
        return Outcome(
            sent["result"],
            spawned=Recording(map(submitted, sent["spawn"])),
            checkpoint=decode(self._checkpoint),
            progress=job._progress,
            steps=list(self.journal.stored.values()),
            started=Recording(child.job for child in self.journal.children.values()),
            logs=self._logs,
        )

    def _wake(self, waiting: list[StoredStep]) -> _Runs:
        if joins := [entry for entry in waiting if entry["kind"] == "join"]:
            for join in joins:
                yield from self._join(join)
        elif not self.journal.pass_time(waiting):
            names = ", ".join(f'"{entry["name"]}"' for entry in waiting)
            raise AssertionError(
                f"the job would wait for ever for the signal {names}; give it in signals=, or a timeout"
            )

    def _join(self, join: StoredStep) -> _Runs:
        for id in join["children"]:
            if id not in self._children:
                self._children[id] = yield from self._end_of_child(id)
        for id in join["children"]:
            if isinstance(error := self._children[id], Exception):
                self.journal.end(join, error=f"the child {id} failed: {outcomes.failure(error)['error']}")
                return
        self.journal.end(join, decode(encode([self._children[id] for id in join["children"]])))

    def _end_of_child(self, id: str) -> _Runs:
        """Gives its result, or its exception."""
        if id not in self.journal.children:
            raise AssertionError(f"the job joins {id}, which it has not started")
        name, job = self.journal.children[id]
        results, handlers = self._attempt.get("children", {}), self._attempt.get("handlers", {})
        if name in results:
            return results[name]
        if job.type not in handlers:
            raise AssertionError(
                f'the job joins its child "{name}"; give its result in children=, or {job.type} in handlers='
            )
        attempt = cast(Attempt, {**job.options, "id": id, "handlers": handlers})
        try:
            return (yield from _Link(handlers[job.type], job.input, attempt, job.type).runs()).result
        except AssertionError:
            raise
        except Exception as error:
            return error

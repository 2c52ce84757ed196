import hashlib
import inspect
import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol

from .. import _outcomes as outcomes
from .._errors import Halted, StepFailed
from .._values import Duration, Retry, Signal, StoredStep, decode, encode, seconds, spell, text
from .actions import Call, Shielded, Step, current_step
from .branches import Branches

_MOST_BYTES = 1024 * 1024

_log = logging.getLogger("sluice")

Entries = dict[tuple[str, str], StoredStep]
"""By name and kind."""

Answer = Mapping[str, Any]
"""An entry's `state` and `attempts`, with its `value` or `error`."""


class Journal(Protocol):
    """Where a job's entries are kept. No method blocks, and a future raises Halted if the attempt is given up."""

    def entries(self, claim: str, id: str) -> Future[Entries]: ...

    def record(self, claim: str, item: bytes) -> Future[Answer]:
        """Takes an item of POST /v1/claims/steps."""

    def value_at(self, claim: str, id: str, cursor: str) -> Future[Any]: ...


class Replay:
    """The durable calls of one run of a handler. Each gives what is stored, or else does its work and stores that."""

    def __init__(self, item: Mapping[str, Any], journal: Journal, cancelled: threading.Event) -> None:
        self._id: str = item["id"]
        self._type: str = item["type"]
        self._claim: str = item["claim"]
        self._has_entries = bool(item.get("steps"))
        self._journal = journal
        self._cancelled = cancelled
        self._loading = threading.Lock()
        self._entries: Future[Entries] | None = None
        self.branches = Branches(cancelled)

    @property
    def idempotency_key(self) -> str:
        if not (step := self._current_step()):
            raise RuntimeError("job.idempotency_key belongs to a step: read it inside the function given to job.step")
        return f"{self._id}-{_digest(step.name)[:16]}"

    def check_outside_steps(self, what: str) -> None:
        """For a call that a replay has to make again."""
        if step := self._current_step():
            raise self.branches.fail(
                f'{what} is inside the step "{step.name}", which does not run again at a replay; '
                "move it out of the step's function"
            )

    def step(self, name: str, function: Callable[[], object], retry: Retry | None) -> Call[Any]:
        if not callable(function):
            raise TypeError(f'the step "{name}" takes a function, such as a lambda, and not what it gives')
        return self._call("step", name, partial(self._run_step, function, spell({"retry": retry})))

    def sleep(self, name: str, duration: Duration) -> Call[None]:
        return self._ask("sleep", name, {"for": _time_left(duration)})

    def wait(self, names: str | Iterable[str], timeout: Duration | None) -> Call[Signal | None]:
        signals = [names] if isinstance(names, str) else list(names)
        limit = {} if timeout is None else {"for": _time_left(timeout)}
        taken = yield from self._ask("wait", "|".join(signals), {"signals": signals, **limit})
        return Signal(taken["name"], taken.get("value")) if taken else None

    def start(self, name: str, job: Mapping[str, Any]) -> Call[str]:
        return self._ask("start", name, {"job": job})

    def join(self, ids: Iterable[str]) -> Call[list[Any]]:
        if isinstance(ids, str):
            raise TypeError("join takes a list of ids, even for one child")
        if not (children := list(ids)):
            return []
        results: list[Any] = yield from self._ask(
            "join", f"join:{_digest(','.join(children))[:12]}", {"children": children}
        )
        return results

    def _ask(self, kind: str, name: str, fields: Mapping[str, object]) -> Call[Any]:
        """A call whose work is Sluice's."""
        return self._call(kind, name, lambda counted, _: self._record(kind, counted, fields))

    def _call(self, kind: str, name: str, work: Callable[[str, bool], Call[Answer]]) -> Call[Any]:
        """`work` is given the counted name, and whether that has an open entry."""
        self.check_outside_steps(f'the {kind} "{name}"')
        counted, answer = yield Shielded(self._find_out(kind, name, work))
        if answer["state"] == "waiting":
            raise (yield from self.branches.park())
        if answer["state"] == "failed":
            raise StepFailed(counted, answer["error"])
        return answer.get("value")

    def _find_out(self, kind: str, name: str, work: Callable[[str, bool], Call[Answer]]) -> Call[tuple[str, Answer]]:
        counted = self.branches.begin(name)
        answer: Answer = {}
        try:
            stored = yield from self._take_stored(kind, counted)
            if stored and stored["state"] in ("succeeded", "failed"):
                return counted, stored
            answer = yield from work(counted, bool(stored))
            return counted, answer
        finally:
            self.branches.end(name, counted, is_waiting=answer.get("state") == "waiting")

    def _take_stored(self, kind: str, name: str) -> Call[StoredStep | None]:
        if not self._has_entries:
            return None
        with self._loading:
            loading = self._entries = self._entries or self._journal.entries(self._claim, self._id)
        entries: Entries = loading.result() if loading.done() else (yield loading)
        # A run asks for a counted name once, so the caller has the value to itself.
        return entries.pop((name, kind), None)

    def _run_step(self, function: Callable[[], object], retry: Answer, name: str, is_open: bool) -> Call[Answer]:
        attempt = 1
        if is_open:
            answer = yield from self._record("step", name, {})
            if answer["state"] != "running":
                return answer
            attempt += answer["attempts"]
        if self._cancelled.is_set():
            raise Halted
        began = time.monotonic()
        try:
            value = yield Step(self._claim, name, function)
        except Exception as error:
            if self._cancelled.is_set() or error is self.branches.fault:
                raise
            _log.error(
                'try %d of the step "%s" of %s job %s failed', attempt, name, self._type, self._id, exc_info=error
            )
            ending = {**outcomes.failure(error), **retry}
        else:
            ending = {"value": self._through_json(name, value)}
        took = int((time.monotonic() - began) * 1000)
        answer = yield from self._record("step", name, {"attempt": attempt, "took": took, **ending})
        return {**answer, "value": ending.get("value")}

    def _through_json(self, name: str, value: object) -> Any:
        if inspect.iscoroutine(value):
            value.close()
            raise self.branches.fail(f'the step "{name}" gave a coroutine; await job.astep in place of job.step')
        json = self._encode(f'the value of the step "{name}"', value)
        if len(json) > _MOST_BYTES:
            raise self.branches.fail(
                f'the value of the step "{name}" is over 1 MiB; store it elsewhere, and return where it is'
            )
        return decode(json)

    def _encode(self, what: str, value: object) -> bytes:
        try:
            return encode(value)
        except Exception as cause:
            raise self.branches.fail(f"{what} cannot be written as JSON: {cause}; give it plain data") from cause

    def _record(self, kind: str, name: str, fields: Mapping[str, object]) -> Call[Answer]:
        item = self._encode(f'the {kind} "{name}"', {"claim": self._claim, "name": name, "kind": kind, **fields})
        answer: Answer = yield self._journal.record(self._claim, item)
        if answer["status"] == "invalid":
            raise self.branches.fail(f'the {kind} "{name}" was refused: {answer["error"]}')
        if answer["status"] != "held":
            self._cancelled.set()
            raise Halted
        if cursor := answer.get("cursor"):
            return {**answer, "value": (yield self._journal.value_at(self._claim, self._id, cursor))}
        return answer

    def _current_step(self) -> Step | None:
        step = current_step.get()
        return step if step and step.claim == self._claim else None


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


def _time_left(duration: Duration) -> str:
    """The time to a deadline that has passed is none."""
    return text(max(seconds(duration), 0))

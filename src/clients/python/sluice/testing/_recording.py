"""Stands in for Sluice before producers."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, get_args
from uuid import uuid4

from .. import _calls
from .._errors import SluiceError
from .._values import State, decode
from .._worker import AnyTask


@dataclass(frozen=True)
class Submitted:
    """A job as Sluice would have got it."""

    type: str
    input: Any
    options: dict[str, Any]
    """Its other fields, as the API spells them."""


class Recording(list[Submitted]):
    """The jobs that were submitted, in order."""

    def __init__(self, jobs: Iterable[Submitted] = ()) -> None:
        super().__init__(jobs)
        self.signals: list[dict[str, Any]] = []
        """Those that were sent, as the API spells them."""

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
            case "POST", ["signals"]:
                if request.idempotency_key not in self._by_key:
                    self.submitted.signals.append(signal := decode(request.body or b""))
                    self._by_key[request.idempotency_key] = {"job": signal.get("job") or uuid4().hex}
                return self._by_key[request.idempotency_key]
            case "PUT", _:
                return {}
            case _, [_, id, *_] if id not in self._stored:
                raise SluiceError(404, f"nothing with the id {id} was recorded")
            case _, [_, _, "results" | "steps" | "logs"]:
                return {"items": [], "next": None}
            case _, [_, _, "events"]:
                return None
            case _, [_, id, *action]:
                if action == ["cancel"]:
                    self._stored[id] |= {"state": "cancelled", "finishedAt": _now()}
                return dict(self._stored[id])

    def _store_job(self, job: dict[str, Any], batch: str | None = None) -> dict[str, Any]:
        self.submitted.append(submitted(job))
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


def submitted(job: dict[str, Any]) -> Submitted:
    options = dict(job)
    return Submitted(options.pop("type"), options.pop("input", None), options)


def _now() -> str:
    return datetime.now(UTC).isoformat()

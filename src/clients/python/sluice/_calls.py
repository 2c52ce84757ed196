"""A producer's calls, with no I/O: each yields its tries and pauses, which Client and AsyncClient carry out."""

import contextlib
import itertools
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, Unpack, cast
from urllib.parse import quote
from uuid import uuid4

from ._connection import Connection, HangUp, backoff
from ._errors import SluiceError
from ._events import Event
from ._values import (
    Batch,
    Duration,
    JobOptions,
    LogLine,
    Retry,
    StepResult,
    StoredJob,
    StoredStep,
    Unique,
    decode,
    encode,
    seconds,
    spell,
    step,
    text,
)

_T = TypeVar("_T")

_SLICE = 25.0
"""The most seconds that one try waits, which is less than proxies commonly allow."""

_FINAL = ("succeeded", "failed", "cancelled")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: bytes | None = None
    expect: str = "id"
    idempotency_key: str | None = None
    is_stream: bool = False
    last_event_id: str | None = None


Try = Callable[[HangUp | None], Any]
"""Blocks for one request, and gives the answer or the SluiceError."""

Call = Generator[Try | float, Any, _T]
"""Yields tries, and is sent what they give; or yields the seconds to pause."""

Following = Generator[Try | float | Event, Any, None]
"""As a Call, and also yields each event for its caller."""

stand_in: Callable[[Request], Any] | None = None
"""Answers in Sluice's place while a test records."""


class Calls:
    def __init__(self, url: str | None, token: str | None, retry_for: Duration) -> None:
        self._connection = Connection(url, token)
        self._retry_for = seconds(retry_for)

    def submit(
        self,
        type: str,
        input: object = None,
        *,
        wait: Duration = 0,
        idempotency_key: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Call[StoredJob]:
        """Stores a job. `wait` holds the answer until the job is final, or for that long."""
        job = encode(step(type, input, **options))
        return self._store(Request("POST", "/v1/jobs", job, idempotency_key=idempotency_key or str(uuid4())), wait)

    def batch(
        self,
        jobs: Iterable[Mapping[str, Any]],
        *,
        callback: str | Mapping[str, Any] | None = None,
        wait: Duration = 0,
        idempotency_key: str | None = None,
    ) -> Call[Batch]:
        """Stores all the jobs or none. Each is made by `step`, or is spelled as the API does."""
        batch = encode(spell({"jobs": list(jobs), "callback": callback}))
        return self._store(Request("POST", "/v1/batches", batch, idempotency_key=idempotency_key or str(uuid4())), wait)

    def get(self, id: str, *, wait: Duration = 0) -> Call[StoredJob]:
        return self._read(f"/v1/jobs/{_segment(id)}", time.monotonic() + seconds(wait))

    def get_batch(self, id: str, *, wait: Duration = 0) -> Call[Batch]:
        return self._read(f"/v1/batches/{_segment(id)}", time.monotonic() + seconds(wait))

    def cancel(self, id: str) -> Call[StoredJob]:
        return self._send(Request("POST", f"/v1/jobs/{_segment(id)}/cancel"))

    def results(self, id: str) -> Call[list[StepResult]]:
        """The results of the jobs that this one ran after."""
        return self._list(f"/v1/jobs/{_segment(id)}/results")

    def steps(self, id: str) -> Call[list[StoredStep]]:
        """The steps, sleeps, waits, starts and joins of a durable function, oldest first."""
        return self._list(f"/v1/jobs/{_segment(id)}/steps")

    def logs(self, id: str) -> Call[list[LogLine]]:
        """The lines that the job's attempts have logged, oldest first."""
        return self._list(f"/v1/jobs/{_segment(id)}/logs")

    def events(self, id: str) -> Following:
        path = f"/v1/jobs/{_segment(id)}/events"
        last_id = None
        while stream := (yield from self._send(Request("GET", path, is_stream=True, last_event_id=last_id))):
            with contextlib.closing(stream):
                while fields := (yield stream.read):
                    last_id, data = fields["id"], decode(fields["data"].encode())
                    yield cast(Event, {"event": fields["event"], "data": data})
                    if fields["event"] == "state" and data["state"] in _FINAL:
                        return
            # A replica that is shutting down ends a stream at once.
            yield 0.1

    def signal(
        self, id: str | Unique, name: str, value: object = None, *, idempotency_key: str | None = None
    ) -> Call[str]:
        """Sends a job a signal, which is kept until it waits for one of that name. Gives the job's id."""
        signal = encode({**({"job": id} if isinstance(id, str) else id), "name": name, "value": value})
        answer = yield from self._send(Request("POST", "/v1/signals", signal, "job", idempotency_key or str(uuid4())))
        return str(answer["job"])

    def declare(self, type: str, *, timeout: Duration | None = None, retry: Retry | None = None) -> Call[None]:
        """Lets jobs of this type be submitted before any worker has asked for one, and replaces its defaults."""
        defaults = encode(spell({"timeout": timeout, "retry": retry}))
        yield from self._send(Request("PUT", f"/v1/types/{_segment(type)}", defaults, expect="name"))

    def submit_task(self, type: str, input: object, options: Mapping[str, Any]) -> Call[StoredJob]:
        """Submits, and makes the type and the queue if they are missing: the code that defines a task names both."""
        try:
            return (yield from self.submit(type, input, **options))
        except SluiceError as error:
            if error.status != 400 or error.passing:
                raise
            refusal = error
        try:
            yield from self._make(f"/v1/types/{_segment(type)}")
            yield from self._make(f"/v1/queues/{_segment(options.get('queue') or 'default')}")
        except SluiceError as error:
            if error.passing:
                raise
            # The refusal says what to make, and its cause why this token could not.
            raise refusal from error
        # Also if both were there, since another process may just have made them.
        return (yield from self.submit(type, input, **options))

    def _make(self, path: str) -> Call[None]:
        try:
            yield from self._send(Request("GET", path, expect="name"))
        except SluiceError as error:
            if error.status != 404 or error.passing:
                raise
            yield from self._send(Request("PUT", path, b"{}", expect="name"))

    def _list(self, path: str) -> Call[list[Any]]:
        items: list[Any] = []
        query = ""
        while True:
            page = yield from self._send(Request("GET", path + query, expect="items"))
            items += page["items"]
            if not page["next"]:
                return items
            query = f"?cursor={_segment(page['next'])}"

    def _store(self, request: Request, wait: Duration) -> Call[Any]:
        until = time.monotonic() + seconds(wait)
        stored = yield from self._send(request, until)
        if _wait_is_over(stored, until):
            return stored
        path = f"{request.path}/{_segment(stored['id'])}"
        try:
            # Only the submit's answer has a batch's `jobs`.
            return stored | (yield from self._read(path, until))
        except SluiceError as error:
            raise SluiceError(error.status, f"stored as {path}, but the wait for it failed: {error}") from error

    def _read(self, path: str, until: float) -> Call[Any]:
        while True:
            answer = yield from self._send(Request("GET", path), until)
            if _wait_is_over(answer, until):
                return answer
            # A replica that is shutting down answers at once.
            yield 0.05

    def _send(self, request: Request, until: float = 0) -> Call[Any]:
        """Tries until there is an answer. Each try asks Sluice to wait for a slice of the time left to `until`."""
        if stand_in:
            return stand_in(request)
        give_up_at = max(until, time.monotonic()) + self._retry_for
        for failures in itertools.count():
            wait = min(max(until - time.monotonic(), 0), _SLICE)
            answer = yield self._try(request, wait)
            if not isinstance(answer, SluiceError):
                return answer
            pause = backoff(failures, answer)
            # A proxy may cut off every try that waits, so the last is one that does not.
            if not answer.passing or (not wait and time.monotonic() + pause > give_up_at):
                raise answer
            yield min(pause, max(give_up_at - time.monotonic(), 0))

    def _try(self, request: Request, wait: float) -> Try:
        def send(hang_up: HangUp | None) -> Any:
            try:
                if request.is_stream:
                    return self._connection.follow(request.path, request.last_event_id, hang_up)
                return self._connection.send(
                    request.method,
                    request.path + (f"?wait={text(wait)}" if wait else ""),
                    request.body,
                    timeout=wait + 30,
                    idempotency_key=request.idempotency_key,
                    expect=request.expect,
                    hang_up=hang_up,
                )
            except SluiceError as error:
                return error

        return send


def _wait_is_over(answer: Mapping[str, Any], until: float) -> bool:
    ended = answer.get("state") in _FINAL or answer.get("finished")
    return bool(ended or stand_in or time.monotonic() >= until)


def _segment(name: str) -> str:
    if not name.strip("."):
        # The path would be that of another route.
        raise SluiceError(404, f"nothing has the id or the name {name!r}")
    return quote(name, safe="")

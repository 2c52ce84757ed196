import asyncio
import inspect
import logging
import threading
from collections.abc import Awaitable, Callable
from typing import Any

from . import _outcomes as outcomes
from ._errors import Postponed
from ._job import Job

Handler = Callable[[Job], Any]

_CANCEL_TASK_AFTER = 0.5
"""The seconds that a coroutine has to notice `job.cancelled` by itself."""

_log = logging.getLogger("sluice")


class Runner:
    """Runs each function in a thread of its own, and all coroutines on one event loop."""

    def __init__(self, on_end: Callable[[Job, bytes], None]) -> None:
        self._on_end = on_end
        self._loop = asyncio.new_event_loop()
        # Touched only on the loop.
        self._tasks: dict[Job, asyncio.Task[None]] = {}
        threading.Thread(target=self._run_loop, name="sluice-coroutines", daemon=True).start()

    def start(self, job: Job, handler: Handler) -> None:
        # A daemon, so that a handler whose job has been released cannot keep the process alive.
        threading.Thread(target=self._call, args=(job, handler), name=f"sluice-{job.type}", daemon=True).start()

    def cancel(self, job: Job) -> None:
        job._cancelled.set()
        self._loop.call_soon_threadsafe(self._loop.call_later, _CANCEL_TASK_AFTER, self._cancel_task, job)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run_loop(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    def _call(self, job: Job, handler: Handler) -> None:
        try:
            result = handler(job)
            if inspect.isawaitable(result):
                self._loop.call_soon_threadsafe(self._start_task, job, result)
                return
            outcome = _returned(job, result)
        except BaseException as error:
            outcome = _raised(job, error)
        self._on_end(job, outcome)

    def _start_task(self, job: Job, result: Awaitable[object]) -> None:
        self._tasks[job] = self._loop.create_task(self._await(job, result))

    async def _await(self, job: Job, result: Awaitable[object]) -> None:
        try:
            outcome = _returned(job, await result)
        except BaseException as error:
            outcome = _raised(job, error)
        del self._tasks[job]
        self._on_end(job, outcome)

    def _cancel_task(self, job: Job) -> None:
        if task := self._tasks.get(job):
            task.cancel()


def _returned(job: Job, result: object) -> bytes:
    # A handler that was told to give up may have returned half a result.
    if job.cancelled:
        return outcomes.released(job._claim)
    return outcomes.succeeded(job._claim, result, job._spawn, job._progress)


def _raised(job: Job, error: BaseException) -> bytes:
    if job.cancelled:
        return outcomes.released(job._claim)
    if not isinstance(error, Postponed):
        _log.warning("attempt %d of %s job %s failed", job.attempt, job.type, job.id, exc_info=error)
    return outcomes.raised(job._claim, error)

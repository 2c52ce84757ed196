import asyncio
import contextlib
import contextvars
import ctypes
import logging
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

from . import _awaitables
from . import _outcomes as outcomes
from ._awaitables import is_async, is_pending, resolve
from ._durable import actions
from ._errors import Postponed, Suspended
from ._job import Job
from ._log import current_log
from ._outcomes import Outcome

Handler = Callable[[Job], Any]

Middleware = Callable[[Job, Callable[[], Any]], Any]
"""Runs around an attempt. It calls its second argument for the rest, and awaits that if it is a coroutine itself."""

_T = TypeVar("_T")

_CANCEL_TASKS_AFTER = 0.5
"""The seconds that a coroutine has to notice `job.cancelled` by itself."""

_log = logging.getLogger("sluice")

current: contextvars.ContextVar["Attempt | None"] = contextvars.ContextVar("attempt", default=None)


class Abandoned(BaseException):
    """Raised in the threads of a handler that was told to give up, and went on."""


class Attempt:
    """One run of a handler inside its middleware. Functions run in threads and coroutines on the loop, in any order."""

    def __init__(
        self,
        job: Job,
        handler: Handler,
        middleware: Sequence[Middleware],
        threads: Executor,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self.job = job
        self._layers: list[Callable[..., Any]] = [*middleware, handler]
        self._threads = threads
        self._loop = loop
        # Guards the next two, so that a thread is interrupted only while it works for this attempt.
        self._lock = threading.Lock()
        self._thread_ids: set[int] = set()
        self._parts: set[Future[Any]] = set()
        self._tasks = job._tasks
        self._loop_thread_id = 0
        self.is_overdue = False
        self.was_interrupted = False

    def __str__(self) -> str:
        return f"attempt {self.job.attempt} of {self.job.type} job {self.job.id}"

    @property
    def is_on_loop(self) -> bool:
        return bool(self._tasks)

    @property
    def has_the_loop(self) -> bool:
        return asyncio.current_task(self._loop) in self._tasks

    def start(self, may_start: Callable[[], bool], on_end: Callable[[Outcome | None], None]) -> None:
        context = contextvars.copy_context()
        context.run(current.set, self)
        context.run(current_log.set, self.job.log)
        if is_async(self._layers[0]):
            run = context.run(self._on_loop, partial(self._arun, may_start))
        else:
            run = self.in_thread(self._threads, partial(context.run, self._run, may_start))
        run.add_done_callback(lambda _: self._end(None if run.exception() else run.result(), on_end))

    def cancel(self, *, lost: bool) -> None:
        self.is_overdue = lost
        self.job._cancelled.set()
        self._loop.call_soon_threadsafe(self._loop.call_later, _CANCEL_TASKS_AFTER, self._cancel_tasks)

    def interrupt(self) -> None:
        """A thread that is in a call to C gets the exception when that returns."""
        with self._lock:
            self.is_overdue = False
            self.was_interrupted = True
            for id in self._thread_ids:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(id), ctypes.py_object(Abandoned))

    def where(self) -> str:
        frames = sys._current_frames()
        with self._lock:
            ids, tasks = (
                ({self._loop_thread_id}, set()) if self.has_the_loop else (self._thread_ids, self._tasks.copy())
            )
            stacks = [traceback.extract_stack(frames[id]) for id in ids if id in frames]
            stacks += [_stack_of(task) for task in tasks]
        return "\n".join("".join(traceback.format_list(_handlers_part(stack))) for stack in stacks).rstrip()

    def in_thread(self, threads: Executor, work: Callable[[], _T]) -> Future[_T]:
        part = threads.submit(self._interruptible, work)
        with self._lock:
            self._parts.add(part)
        part.add_done_callback(self._drop_part)
        return part

    def _interruptible(self, work: Callable[[], _T]) -> _T:
        try:
            with self._lock:
                self._thread_ids.add(threading.get_ident())
            return work()
        finally:
            with self._lock:
                self._thread_ids.discard(threading.get_ident())

    def _drop_part(self, part: Future[Any]) -> None:
        with self._lock:
            self._parts.discard(part)

    def _end(self, outcome: Outcome | None, on_end: Callable[[Outcome | None], None]) -> None:
        # To cancel a coroutine does not stop what it gave to asyncio.to_thread.
        with self._lock:
            part = next((part for part in self._parts if not part.done()), None) if self.job.cancelled else None
        if part:
            part.add_done_callback(lambda _: self._end(outcome, on_end))
        else:
            on_end(outcome)

    def _run(self, may_start: Callable[[], bool]) -> Outcome | None:
        with _own_sentry_scope():
            try:
                return self._returned(self._call_to_the_end()) if may_start() else None
            except BaseException as error:
                return self._raised(error)

    async def _arun(self, may_start: Callable[[], bool]) -> Outcome | None:
        with _own_sentry_scope():
            try:
                return self._returned(await self._acall_to_the_end()) if may_start() else None
            except BaseException as error:
                return self._raised(error)

    def _call_to_the_end(self) -> object:
        try:
            return self._call(0)
        finally:
            actions.carry_out(self.job._replay.branches.finish())

    async def _acall_to_the_end(self) -> object:
        try:
            return await self._acall(0)
        finally:
            await actions.acarry_out(self.job._replay.branches.finish(), self._tasks)

    def _returned(self, result: object) -> Outcome | None:
        # A handler that was told to give up may have returned half a result.
        job = self.job
        if not job.cancelled:
            return outcomes.succeeded(job._claim, result, job._spawn, job._progress)
        if self.is_overdue:
            _log.error("%s ran past its timeout or lease", str(self))
        return None

    def _raised(self, error: BaseException) -> Outcome | None:
        if isinstance(error, Suspended):
            return outcomes.suspended(self.job._claim, error.on, self.job._progress)
        if self.job.cancelled:
            if self.is_overdue:
                _log.error("%s hangs past its timeout or lease, and was stopped here", str(self), exc_info=error)
            return None
        if not isinstance(outcomes.unwrapped(error), Postponed):
            _log.error("%s failed", str(self), exc_info=error)
        return outcomes.raised(self.job._claim, error)

    def _enter(self, depth: int) -> object:
        layer = self._layers[depth]
        if depth == len(self._layers) - 1:
            return layer(self.job)
        return layer(self.job, partial(self._acall if is_async(layer) else self._call, depth + 1))

    def _call(self, depth: int) -> object:
        result = self._enter(depth)
        return self._on_loop(partial(resolve, result)).result() if is_pending(result) else result

    async def _acall(self, depth: int) -> object:
        if is_async(self._layers[depth]):
            return await resolve(self._enter(depth))
        call = self.in_thread(self._threads, partial(contextvars.copy_context().run, self._call, depth))
        return await resolve(call)

    def _on_loop(self, work: Callable[[], Awaitable[_T]]) -> Future[_T]:
        """As run_coroutine_threadsafe, but a SystemExit goes to the caller and leaves the loop running."""
        answer: Future[_T] = Future()

        async def run() -> None:
            try:
                answer.set_result(await work())
            except BaseException as error:
                answer.set_exception(error)

        def start() -> None:
            self._loop_thread_id = threading.get_ident()
            task = self._loop.create_task(run())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

        self._loop.call_soon_threadsafe(start)
        return answer

    def _cancel_tasks(self) -> None:
        if self._tasks:
            self.was_interrupted = True
            actions.cancel(self._tasks)


def _own_sentry_scope() -> contextlib.AbstractContextManager[object]:
    """Or the user and the tags that one job sets would be reported with the failures of the next."""
    return getattr(sys.modules.get("sentry_sdk"), "isolation_scope", contextlib.nullcontext)()


def _handlers_part(stack: traceback.StackSummary) -> list[traceback.FrameSummary]:
    files = (__file__, actions.__file__, _awaitables.__file__)
    ours = [depth for depth, frame in enumerate(stack) if frame.filename in files]
    return stack[max(ours, default=-1) + 1 :]


def _stack_of(task: asyncio.Task[None]) -> traceback.StackSummary:
    """Task.get_stack gives only the outermost frame."""
    frames = []
    awaited: object = task.get_coro()
    while frame := getattr(awaited, "cr_frame", None):
        frames.append((frame, frame.f_lineno))
        awaited = getattr(awaited, "cr_await", None)
    return traceback.StackSummary.extract(frames)

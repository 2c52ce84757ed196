"""The event loop that a worker's coroutines run on: its own, or the application's."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from ._attempt import current
from ._log import logging_to
from ._threads import Threads

_R = TypeVar("_R")

_SPARE_THREADS = 32
"""As many as asyncio's own executor has at most."""


@contextlib.contextmanager
def own(concurrency: int) -> Iterator[asyncio.AbstractEventLoop]:
    loop = asyncio.new_event_loop()
    closing = threading.Event()

    def run() -> None:
        while not closing.is_set():
            # A task or a callback that raises one of these takes the loop out of run_forever.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                loop.run_forever()
        loop.close()

    def close() -> None:
        closing.set()
        loop.stop()

    threading.Thread(target=run, name="sluice-coroutines", daemon=True).start()
    try:
        with _following_threads(loop, concurrency):
            yield loop
    finally:
        loop.call_soon_threadsafe(close)


@contextlib.contextmanager
def borrowed(concurrency: int) -> Iterator[asyncio.AbstractEventLoop]:
    """The running loop. Only what handlers do on it is treated differently."""
    loop = asyncio.get_running_loop()
    with _following_threads(loop, concurrency), _catching_exits(loop):
        yield loop


@contextlib.contextmanager
def _following_threads(loop: asyncio.AbstractEventLoop, concurrency: int) -> Iterator[None]:
    """Makes what a handler gives to a thread, as by asyncio.to_thread, a part of its attempt."""
    earlier = loop.run_in_executor

    def run_in_executor(executor: Executor | None, work: Callable[..., _R], *args: object) -> asyncio.Future[_R]:
        attempt = current.get()
        if not attempt or not (executor is None or isinstance(executor, ThreadPoolExecutor)):
            return earlier(executor, work, *args)
        logged = logging_to(attempt.job.log)(partial(work, *args))
        return asyncio.wrap_future(attempt.in_thread(executor or threads, logged), loop=loop)

    with Threads(most=concurrency + _SPARE_THREADS) as threads:
        vars(loop)["run_in_executor"] = run_in_executor
        try:
            yield
        finally:
            if vars(loop)["run_in_executor"] is run_in_executor:
                vars(loop)["run_in_executor"] = earlier


@contextlib.contextmanager
def _catching_exits(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """Or sys.exit in a task that a handler made would end the application."""
    earlier = loop.get_task_factory()

    def create_task(loop: asyncio.AbstractEventLoop, coroutine: Any, /, **options: Any) -> asyncio.Future[Any]:
        guarded = _without_exit(coroutine) if current.get() else coroutine
        task = earlier(loop, guarded, **options) if earlier else asyncio.Task(guarded, loop=loop, **options)
        if guarded is not coroutine:
            # A task that is cancelled before it starts never awaits it.
            task.add_done_callback(lambda _: coroutine.close())
        return task

    loop.set_task_factory(create_task)
    try:
        yield
    finally:
        if loop.get_task_factory() is create_task:
            loop.set_task_factory(earlier)


async def _without_exit(coroutine: Coroutine[Any, Any, _R]) -> _R:
    try:
        return await coroutine
    except SystemExit as exit:
        raise RuntimeError(f"a task of the handler raised {exit!r}") from exit

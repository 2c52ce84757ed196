"""The event loop that a worker's coroutines run on: its own, or the application's."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

from ._attempt import current
from ._threads import Threads

_P = ParamSpec("_P")
_R = TypeVar("_R")


@contextlib.contextmanager
def own(concurrency: int) -> Iterator[asyncio.AbstractEventLoop]:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_ThreadsOfAttempts(most=concurrency + 32))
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
        yield loop
    finally:
        loop.call_soon_threadsafe(close)


class _ThreadsOfAttempts(Threads):
    """Makes what a handler gives to asyncio.to_thread a part of its attempt."""

    def submit(self, fn: Callable[_P, _R], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_R]:
        work = partial(fn, *args, **kwargs)
        attempt = current.get()
        return attempt.in_thread(super().submit, work) if attempt else super().submit(work)


@contextlib.contextmanager
def borrowed() -> Iterator[asyncio.AbstractEventLoop]:
    """The running loop, where sys.exit in a task that a handler made would end the application."""
    loop = asyncio.get_running_loop()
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
        yield loop
    finally:
        if loop.get_task_factory() is create_task:
            loop.set_task_factory(earlier)


async def _without_exit(coroutine: Coroutine[Any, Any, _R]) -> _R:
    try:
        return await coroutine
    except SystemExit as exit:
        raise RuntimeError(f"a task of the handler raised {exit!r}") from exit

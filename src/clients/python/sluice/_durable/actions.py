"""What a durable call may have to wait for, and the two ways to wait: by blocking, and on an event loop."""

import asyncio
import contextlib
import contextvars
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from .._awaitables import is_async, resolve
from .._errors import Halted, Suspended

_T = TypeVar("_T")

_THREAD_LULL = 0.01
_LOOP_LULL = 32
"""In turns of the loop. A value takes two or three to pass each gather or task between one call and the next."""


class Step(NamedTuple):
    """To run a step's function."""

    claim: str
    name: str
    function: Callable[[], object]


class Shielded(NamedTuple):
    """To carry out a part of a call to its end, even if the coroutine that made the call is cancelled."""

    part: "Call[Any]"


class Lull:
    """To give the handler's other branches the time to begin a call."""


Action = Future[Any] | Step | Shielded | Lull

Call = Generator[Action, Any, _T]
"""Yields actions. It is sent what each gives, or thrown what it raises."""

Tasks = set[asyncio.Task[Any]]

current_step: contextvars.ContextVar[Step | None] = contextvars.ContextVar("step", default=None)


def carry_out(call: Call[_T]) -> _T:
    resume = partial(call.send, None)
    while True:
        try:
            action = resume()
        except StopIteration as end:
            return cast(_T, end.value)
        try:
            resume = partial(call.send, _do(action))
        except BaseException as error:
            resume = partial(call.throw, error)


def _do(action: Action) -> object:
    match action:
        case Step():
            with _inside(action):
                return action.function()
        case Shielded(part):
            return carry_out(part)
        case Lull():
            time.sleep(_THREAD_LULL)
            return None
    return action.result()


async def acarry_out(call: Call[_T], tasks: Tasks, action: Action | None = None) -> _T:
    """`tasks` are those of the attempt, and `action` is what the call has yielded if it has been begun."""
    resume = partial(call.send, None)
    while True:
        try:
            action = action or resume()
        except StopIteration as end:
            return cast(_T, end.value)
        try:
            resume = partial(call.send, await _ado(action, tasks))
        except BaseException as error:
            resume = partial(call.throw, error)
        action = None


async def acarry_out_or_cancel(call: Call[_T], tasks: Tasks) -> _T:
    """Where a thread would be halted, a coroutine is cancelled: that is what task groups and the like understand."""
    try:
        return await acarry_out(call, tasks)
    except Suspended:
        cancel(tasks)
    except Halted:
        pass
    # If this task is among the cancelled, that comes now, and not again in the midst of its cleaning up.
    await asyncio.sleep(0)
    raise asyncio.CancelledError


def cancel(tasks: Tasks) -> None:
    """Those on the running loop, since a handler's thread may have a loop of its own."""
    for task in tasks.copy():
        if task.get_loop() is asyncio.get_running_loop():
            task.cancel()


async def _ado(action: Action, tasks: Tasks) -> object:
    match action:
        case Step(function=function):
            with _inside(action):
                return await resolve(function() if is_async(function) else await asyncio.to_thread(_call, function))
        case Shielded(part):
            return await _shielded(part, tasks)
        case Lull():
            for _ in range(_LOOP_LULL):
                await asyncio.sleep(0)
            return None
    return action.result() if action.done() else await asyncio.wrap_future(action)


async def _shielded(part: Call[_T], tasks: Tasks) -> _T:
    # Begun here, so that names are counted in the order of the calls, and what is stored needs no task.
    try:
        action = next(part)
    except StopIteration as end:
        return cast(_T, end.value)
    answer: asyncio.Future[_T] = asyncio.get_running_loop().create_future()

    async def run() -> None:
        # The task itself never fails, or Sentry would report a StepFailed that the handler goes on to catch.
        try:
            give = partial(answer.set_result, await acarry_out(part, tasks, action))
        except asyncio.CancelledError:
            raise
        except BaseException as error:
            give = partial(answer.set_exception, error)
        if not answer.cancelled():
            give()

    def on_done(task: asyncio.Task[None]) -> None:
        tasks.discard(task)
        # For a task that was cancelled, maybe before it could start.
        part.close()
        answer.cancel()

    task = asyncio.create_task(run())
    tasks.add(task)
    task.add_done_callback(on_done)
    return await answer


@contextlib.contextmanager
def _inside(step: Step) -> Iterator[None]:
    token = current_step.set(step)
    try:
        yield
    finally:
        current_step.reset(token)


def _call(function: Callable[[], object]) -> object:
    try:
        return function()
    except StopIteration as error:
        # asyncio's futures cannot hold one, so the step would never end.
        raise RuntimeError("the function raised StopIteration") from error

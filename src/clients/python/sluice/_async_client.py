import asyncio
import contextlib
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from ._calls import Call, Calls, Try
from ._connection import HangUp
from ._events import Event
from ._threads import Threads
from ._values import Duration

_P = ParamSpec("_P")
_T = TypeVar("_T")

# Not the loop's own executor, whose few threads the tries that wait would keep from the application.
_threads = Threads()
# To start a thread is to wait for it, which for a thousand calls at once would hold up the loop.
_starter = Threads(most=1)


async def acarry_out(call: Call[_T]) -> _T:
    answer = None
    while True:
        try:
            action = call.send(answer)
        except StopIteration as end:
            return cast(_T, end.value)
        answer = await (_in_a_thread(action) if callable(action) else asyncio.sleep(action))


async def _in_a_thread(send: Try) -> Any:
    hang_up = HangUp()
    try:
        sending = await asyncio.wrap_future(_starter.submit(lambda: _threads.submit(send, hang_up)))
        return await asyncio.wrap_future(sending)
    except asyncio.CancelledError:
        hang_up.now()
        raise


def _awaited(
    start: Callable[Concatenate[Calls, _P], Call[_T]],
) -> "Callable[Concatenate[AsyncClient, _P], Coroutine[Any, Any, _T]]":
    @functools.wraps(start)
    async def method(self: "AsyncClient", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        return await acarry_out(start(self._calls, *args, **kwargs))

    return method


class AsyncClient:
    """Client for asyncio. It never blocks the loop, any number of loops may share one, and it needs no closing.

    A call that is cancelled hangs up. If it was a submit, the job may have been stored.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, retry_for: Duration = 60) -> None:
        self._calls = Calls(url, token, retry_for)

    submit = _awaited(Calls.submit)
    batch = _awaited(Calls.batch)
    get = _awaited(Calls.get)
    get_batch = _awaited(Calls.get_batch)
    cancel = _awaited(Calls.cancel)
    results = _awaited(Calls.results)
    steps = _awaited(Calls.steps)
    logs = _awaited(Calls.logs)
    signal = _awaited(Calls.signal)
    declare = _awaited(Calls.declare)

    async def events(self, id: str) -> AsyncGenerator[Event, None]:
        """Follows a job from what is stored to its final state, which is the last event. It resumes after an outage."""
        answer = None
        with contextlib.closing(self._calls.events(id)) as following, contextlib.suppress(StopIteration):
            while True:
                action = following.send(answer)
                if isinstance(action, dict):
                    yield action
                else:
                    answer = await (_in_a_thread(action) if callable(action) else asyncio.sleep(action))

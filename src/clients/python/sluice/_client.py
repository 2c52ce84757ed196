import contextlib
import functools
import time
from collections.abc import Callable, Generator
from typing import Concatenate, ParamSpec, TypeVar, cast

from ._calls import Call, Calls
from ._events import Event
from ._values import Duration

_P = ParamSpec("_P")
_T = TypeVar("_T")


def carry_out(call: Call[_T]) -> _T:
    answer = None
    while True:
        try:
            action = call.send(answer)
        except StopIteration as end:
            return cast(_T, end.value)
        if callable(action):
            answer = action(None)
        else:
            time.sleep(action)


def _blocking(start: Callable[Concatenate[Calls, _P], Call[_T]]) -> "Callable[Concatenate[Client, _P], _T]":
    @functools.wraps(start)
    def method(self: "Client", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        return carry_out(start(self._calls, *args, **kwargs))

    return method


class Client:
    """Submits and reads jobs. Threads may share one.

    While Sluice is full or away, a call is sent again for up to `retry_for`, and then raises SluiceError.
    By default `url` is SLUICE_URL or else http://localhost:8080, and `token` is SLUICE_TOKEN.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, retry_for: Duration = 60) -> None:
        self._calls = Calls(url, token, retry_for)

    submit = _blocking(Calls.submit)
    batch = _blocking(Calls.batch)
    get = _blocking(Calls.get)
    get_batch = _blocking(Calls.get_batch)
    cancel = _blocking(Calls.cancel)
    results = _blocking(Calls.results)
    steps = _blocking(Calls.steps)
    logs = _blocking(Calls.logs)
    signal = _blocking(Calls.signal)
    declare = _blocking(Calls.declare)

    def events(self, id: str) -> Generator[Event, None, None]:
        """Follows a job from what is stored to its final state, which is the last event. It resumes after an outage."""
        answer = None
        with contextlib.closing(self._calls.events(id)) as following, contextlib.suppress(StopIteration):
            while True:
                action = following.send(answer)
                if isinstance(action, dict):
                    yield action
                elif callable(action):
                    answer = action(None)
                else:
                    time.sleep(action)

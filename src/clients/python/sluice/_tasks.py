import functools
import inspect
import os
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack, cast, overload

from ._async_client import acarry_out
from ._calls import Call, Calls
from ._client import carry_out
from ._job import Job
from ._values import Duration, JobOptions, StoredJob

if TYPE_CHECKING:
    from ._arguments import Arguments
    from ._signatures import checked
else:

    def checked(method):
        return method


_Function = TypeVar("_Function", bound=Callable[..., object], covariant=True)
_F = TypeVar("_F", bound=Callable[..., object])

_BUILT_IN = ("command", "fetch", "http", "report")

defined: "dict[str, Task[Any]]" = {}
"""Every task that has been imported, by type."""


class SubmitOptions(JobOptions, total=False):
    wait: Duration
    idempotency_key: str


# Shared, so that sockets are.
_calls = functools.cache(Calls)


def calls_to(url: str | None = None, token: str | None = None) -> Calls:
    return _calls(url or os.environ.get("SLUICE_URL"), token or os.environ.get("SLUICE_TOKEN"), 60)


find_calls: Callable[[], Calls] = calls_to
"""Where tasks are submitted. The Django application puts its settings here."""


class Submitter(Generic[_Function]):
    """Submits a task with some options."""

    def __init__(self, task: "Task[_Function]", options: SubmitOptions) -> None:
        self._task = task
        self._options = options

    def options(self, **options: Unpack[SubmitOptions]) -> "Submitter[_Function]":
        """Takes what Client.submit does. Each option replaces the task's own."""
        return Submitter(self._task, self._options | options)

    @checked
    def submit(self, /, *args: object, **kwargs: object) -> StoredJob:
        """Stores a job that calls the function with these arguments. Raises TypeError or ValueError for wrong ones."""
        return carry_out(self._call(args, kwargs))

    @checked
    async def asubmit(self, /, *args: object, **kwargs: object) -> StoredJob:
        return await acarry_out(self._call(args, kwargs))

    @checked
    def submit_on_commit(self, /, *args: object, **kwargs: object) -> None:
        """Checks the arguments now, and submits when Django's transaction has committed."""
        import_module("django.db.transaction").on_commit(functools.partial(carry_out, self._call(args, kwargs)))

    def _call(self, args: tuple[object, ...], kwargs: dict[str, object]) -> Call[StoredJob]:
        return find_calls().submit_task(self._task.type, self._task._arguments.write(args, kwargs), self._options)


class Task(Submitter[_Function]):
    """A function that jobs run. To call it is to call the function, here and now."""

    def __init__(self, function: _Function, type: str, options: JobOptions) -> None:
        # Here, since pydantic is an extra.
        from ._arguments import Arguments

        functools.update_wrapper(self, function, updated=())
        super().__init__(self, cast(SubmitOptions, options))
        self.type = type
        self._function = function
        # Read at first use, since an annotation may name a class further down its module.
        self._read_annotations = functools.partial(Arguments, function)

    @property
    def __call__(self) -> _Function:
        return self._function

    @functools.cached_property
    def _arguments(self) -> "Arguments":
        return self._read_annotations()

    @functools.cached_property
    def handler(self) -> Callable[[Job], object]:
        """What a Worker runs."""
        arguments = self._arguments

        def start(job: Job) -> Any:
            bound = arguments.read(job)
            return self._function(*bound.args, **bound.kwargs)

        async def finish(result: Awaitable[object]) -> object:
            return arguments.write_result(await result)

        async def arun(job: Job) -> object:
            return await finish(start(job))

        def run(job: Job) -> object:
            result = start(job)
            if inspect.isawaitable(result):
                return finish(result)
            return arguments.write_result(result.result() if isinstance(result, Future) else result)

        return arun if inspect.iscoroutinefunction(self._function) else run


@overload
def task(function: _F, /, *, type: str | None = None, **options: Unpack[JobOptions]) -> Task[_F]: ...
@overload
def task(*, type: str | None = None, **options: Unpack[JobOptions]) -> Callable[[_F], Task[_F]]: ...
def task(function: _F | None = None, /, *, type: str | None = None, **options: Unpack[JobOptions]) -> object:
    """Makes a function or a coroutine a task. `type` is its name by default, and `options` go with each submit."""

    def define(function: _F) -> Task[_F]:
        if not callable(function):
            raise TypeError(f"@task takes its options by name, as in type={function!r}")
        name = function.__name__ if type is None else type
        _check(function, name, options)
        made = defined[name] = Task(function, name, options)
        return made

    return define if function is None else define(function)


def _check(function: Callable[..., object], type: str, options: JobOptions) -> None:
    if unknown := options.keys() - JobOptions.__optional_keys__:
        known = ", ".join(sorted(JobOptions.__optional_keys__))
        raise TypeError(f"@task has no option {', '.join(sorted(unknown))}; it has type, {known}")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", type):
        rule = "up to 64 letters, digits, '.', '-' or '_', the first a letter or a digit"
        raise ValueError(f"{type!r} cannot be a job's type; give @task a type= of {rule}")
    if type in _BUILT_IN:
        raise ValueError(f"{type} is one of Sluice's own types; give @task another type=")
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(f"the task {type} cannot take {parameter}: each argument needs a name of its own")
    if other := defined.get(type):
        # One file may be run twice, as __main__ and under its name. A function that makes tasks makes a new one.
        first, second = _place(other._function), _place(function)
        if first != second or "<locals>" in function.__qualname__:
            raise ValueError(f"two tasks have the type {type}, at {first} and {second}; give one another type=")


def _place(function: Callable[..., object]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"

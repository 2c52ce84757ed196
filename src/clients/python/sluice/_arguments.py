"""Carries a task's arguments and result through JSON as their annotations say. Only this module needs pydantic."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from typing import Any, Never, NoReturn, NotRequired, get_args, get_origin, get_type_hints

from ._errors import JobError
from ._job import Job
from ._values import decode, encode, refuse_secrets

try:
    from pydantic import ConfigDict, TypeAdapter, ValidationError
    from typing_extensions import TypedDict
except ImportError as missing:
    raise ImportError("@task needs pydantic: pip install 'sluice-client[tasks]'") from missing

_CONFIG = ConfigDict(
    extra="forbid",
    # So that a value of any other class fails its own job, and not the worker's start.
    arbitrary_types_allowed=True,
    ser_json_bytes="base64",
    val_json_bytes="base64",
    # Or else NaN would become null unnoticed.
    ser_json_inf_nan="constants",
)


class Arguments:
    def __init__(self, function: Callable[..., object]) -> None:
        self._name = function.__name__
        self._whole = inspect.signature(function)
        # Job is often imported only for the type checker.
        names = {"Job": Job} | getattr(inspect.unwrap(function), "__globals__", {})
        hints = get_type_hints(function, names, include_extras=True)
        self._jobs = [name for name in self._whole.parameters if _is_job(name, hints)]
        given = [parameter for name, parameter in self._whole.parameters.items() if name not in self._jobs]
        self._given = inspect.Signature(given)
        self._input = _adapter(
            {
                p.name: hints.get(p.name, Any) if p.default is p.empty else NotRequired[hints.get(p.name, Any)]
                for p in given
            }
        )
        self._result = _adapter({"result": _eventual(hints.get("return", Any))})

    def write(self, args: tuple[object, ...], kwargs: Mapping[str, object]) -> object:
        """The input of a submit. Raises TypeError or ValueError for what a worker could not read."""
        try:
            by_name = self._given.bind(*args, **kwargs).arguments
            # Written as given, since a validator that changes its value must take effect only once, in the worker.
            input = self._input.dump_python(by_name, mode="json", by_alias=False, round_trip=True, warnings=False)
            self._validate(decode(encode(input)))
            refuse_secrets(self._input.dump_python(by_name, warnings=False))
        except TypeError as error:
            raise TypeError(f"{self._name}: {error}") from None
        except ValueError as error:
            raise ValueError(f"the arguments do not fit {self._name}: {_by_field(error)}") from None
        return input

    def read(self, job: Job) -> inspect.BoundArguments:
        try:
            by_name = self._validate({} if job.input is None else job.input)
        except ValidationError as error:
            raise JobError(f"the input does not fit {self._name}: {_by_field(error)}", permanent=True) from None
        arguments = self._whole.bind_partial()
        arguments.arguments.update(by_name | dict.fromkeys(self._jobs, job))
        arguments.apply_defaults()
        return arguments

    def write_result(self, result: object) -> object:
        try:
            fitting = self._result.validate_python({"result": result})
            refuse_secrets(self._result.dump_python(fitting, warnings=False))
            return self._result.dump_python(fitting, mode="json", by_alias=True, warnings=False)["result"]
        except Exception as error:
            # The work is done, so another attempt would only do it twice.
            raise JobError(
                f"the result of {self._name} cannot be written: {_by_field(error)}", permanent=True
            ) from error

    def _validate(self, input: object) -> dict[str, object]:
        # A strict model would take no time or UUID from JSON's text.
        return self._input.validate_python(input, strict=False, by_name=True)


def _is_job(name: str, hints: Mapping[str, object]) -> bool:
    return hints[name] in (Job, Job | None) if name in hints else name == "job"


def _eventual(hint: Any) -> Any:
    """What a function of this return type gives in the end."""
    kind = get_origin(hint) or hint
    if isinstance(kind, type) and issubclass(kind, Awaitable | Future):
        return (Any, *get_args(hint))[-1]
    return Any if hint in (Never, NoReturn) else hint


def _adapter(fields: dict[str, Any]) -> TypeAdapter[dict[str, object]]:
    make: Any = TypedDict
    # An adapter takes no config for a bare TypedDict, and that of the TypedDict does not reach what writes its values.
    return TypeAdapter(make("Fields", fields) | None, config=_CONFIG)


def _by_field(error: Exception) -> str:
    """Leaves the values out, which may be large or private."""
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, each['loc'])) or 'input'}: {each['msg']}" for each in error.errors())

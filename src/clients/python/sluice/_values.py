"""What is sent to Sluice and what comes back, and how Python's values are spelled in JSON."""

import dataclasses
import json
import math
import re
from collections import deque
from collections.abc import Mapping, Sequence, Set, ValuesView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, Unpack
from uuid import UUID

Duration = float | timedelta | str
"""Seconds, a timedelta, or text such as "250ms", "30s", "5m", "2h" or "7d"."""

State = Literal["blocked", "scheduled", "queued", "running", "suspended", "succeeded", "failed", "cancelled"]


class Retry(TypedDict, total=False):
    attempts: int
    backoff: Duration
    max_backoff: Duration


class JobOptions(TypedDict, total=False):
    """The API's fields of a job, in snake case."""

    queue: str
    key: str
    delay: Duration
    run_at: datetime | str
    timeout: Duration
    retry: Retry
    callback: str | Mapping[str, Any]
    priority: int
    unique: str
    on_duplicate: Literal["keep", "replace"]
    expires: Duration
    expires_at: datetime | str
    labels: Mapping[str, str]


class StepOptions(JobOptions, total=False):
    name: str
    after: Sequence[str]
    when: Literal["succeeded", "failed", "finished"]


class StoredJob(TypedDict):
    """A job as the API shows it."""

    id: str
    type: str
    queue: str
    key: str | None
    labels: NotRequired[dict[str, str]]
    batch: str | None
    parent: NotRequired[str]
    state: State
    waitingFor: NotRequired[list[dict[str, Any]]]
    input: Any
    result: Any
    error: str | None
    stack: NotRequired[str | None]
    progress: dict[str, int] | None
    attempts: list[dict[str, Any]]
    createdAt: str
    runAt: str
    finishedAt: str | None


class Batch(TypedDict):
    id: str
    jobs: NotRequired[list[str]]
    counts: dict[State, int]
    total: int
    finished: bool
    createdAt: str
    finishedAt: str | None


class StepResult(TypedDict):
    """How a job ended that another ran after."""

    id: str
    name: str | None
    state: State
    result: Any


class StoredStep(TypedDict):
    """An entry of a durable function, as the API shows it."""

    name: str
    kind: Literal["step", "sleep", "wait", "start", "join"]
    state: Literal["waiting", "running", "succeeded", "failed", "cancelled"]
    value: Any
    error: str | None
    attempts: int
    startedAt: str
    endedAt: str | None
    until: str | None
    signals: NotRequired[list[str]]
    children: NotRequired[list[str]]


class LogLine(TypedDict):
    at: str
    attempt: int
    text: str


class Signal(NamedTuple):
    name: str
    value: Any = None


class Unique(TypedDict):
    """Stands for the unfinished job that has this `unique` name."""

    unique: str
    queue: NotRequired[str]


def step(type: str, input: object = None, **options: Unpack[StepOptions]) -> dict[str, Any]:
    """A member of a batch. With `after`, the batch is a workflow."""
    return {"type": type, "input": input, **spell(options)}


_DURATIONS = {"backoff", "delay", "expires", "max_backoff", "retry_after", "timeout"}
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


def spell(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as the API spells them. Sluice itself refuses an unknown one."""
    return {_camel_case(name): _spell(name, value) for name, value in options.items() if value is not None}


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), name)


def _spell(name: str, value: Any) -> object:
    if name == "retry" and isinstance(value, Mapping):
        return spell(value)
    if name in _DURATIONS and not isinstance(value, str):
        return text(seconds(value))
    if isinstance(value, datetime):
        if value.utcoffset() is None:
            raise ValueError(f"{name} needs a time zone, as in datetime.now(UTC)")
        return value.isoformat()
    return value


def seconds(duration: Duration) -> float:
    if isinstance(duration, timedelta):
        return duration.total_seconds()
    if not isinstance(duration, str):
        return duration
    if form := re.fullmatch(r"(\d+(?:\.\d+)?)(ms|s|m|h|d)", duration):
        return float(form[1]) * _SECONDS_IN[form[2]]
    raise ValueError(f"a duration is like 250ms, 30s or 5m, not {duration!r}")


def text(seconds: float) -> str:
    return f"{round(seconds * 1000)}ms"


def encode(value: object) -> bytes:
    """Raises TypeError, ValueError or RecursionError for what JSON cannot hold."""
    try:
        return _ENCODER.encode(value).encode()
    except TypeError:
        # The encoder asks for help with values, but not with keys.
        return _ENCODER.encode(_with_plain_keys(value)).encode()


def decode(json_text: bytes) -> Any:
    return _DECODER.decode(json_text.decode())


def refuse_secrets(value: object) -> None:
    """pydantic would write asterisks in their place."""
    if hasattr(type(value), "get_secret_value"):
        raise ValueError(f"a {type(value).__name__} would be stored in the clear; pass its value, or a name for it")
    if isinstance(value, dict | list | tuple | set | frozenset):
        for each in value.values() if isinstance(value, dict) else value:
            refuse_secrets(each)


def _plain(value: Any) -> object:
    """Spells everyday values as pydantic does, so that a task can read them."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return f"{'-' * (value.days < 0)}PT{Decimal(abs(value) // timedelta.resolution).scaleb(-6).normalize():f}S"
        case Decimal() | UUID() | PurePath():
            return str(value)
        case Enum():
            return value.value
        case Mapping():
            return dict(value)
        case Set() | ValuesView() | deque() | range():
            return list(value)
        case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        case _ if hasattr(value, "model_dump"):
            refuse_secrets(value.model_dump())
            return value.model_dump(mode="json")
    raise TypeError(f"JSON cannot hold a value of the type {type(value).__qualname__}")


def _with_plain_keys(value: object) -> object:
    match value:
        case None | str() | int() | float():
            return value
        case dict():
            return {_with_plain_keys(key): _with_plain_keys(each) for key, each in value.items()}
        case list() | tuple():
            return tuple(map(_with_plain_keys, value))
    return _with_plain_keys(_plain(value))


class _Rounded(float):
    """A number with more digits than a float holds. Its str() has them all, for a Decimal to be made of."""

    digits: str

    def __str__(self) -> str:
        return self.digits


def _number(digits: str) -> float:
    number = float(digits)
    if repr(number) == digits or (math.isfinite(number) and number and Decimal(repr(number)) == Decimal(digits)):
        return number
    rounded = _Rounded(number)
    rounded.digits = digits
    return rounded


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
_DECODER = json.JSONDecoder(parse_float=_number)

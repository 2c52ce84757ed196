"""What happens to a job, as a client that follows it is told."""

from typing import Literal, TypedDict

from ._values import LogLine, State, StoredStep


class StateChange(TypedDict):
    state: State
    attempt: int
    error: str | None


class Progress(TypedDict):
    done: int
    total: int


class StateEvent(TypedDict):
    event: Literal["state"]
    data: StateChange


class ProgressEvent(TypedDict):
    event: Literal["progress"]
    data: Progress


class LogEvent(TypedDict):
    event: Literal["log"]
    data: LogLine


class StepEvent(TypedDict):
    event: Literal["step"]
    data: StoredStep
    """Its `value` is left out if that is over 4 KiB."""


Event = StateEvent | ProgressEvent | LogEvent | StepEvent

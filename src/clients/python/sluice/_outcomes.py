"""The items of a settle."""

import traceback
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._errors import JobError, Postponed, StepFailed
from ._log import Line, spelled
from ._values import Duration, encode, spell

MOST_BYTES = 15 * 1024 * 1024
"""What the outcomes of one call may take, which leaves room for the rest of it."""


class Outcome(NamedTuple):
    claim: str
    json: bytes
    unplanned: bool = False
    """A failure that the handler did not choose, and that a stop may have caused."""
    bare: "Outcome | None" = None
    """The same without its log, if it has one."""

    def with_log(self, lines: list[Line]) -> "Outcome":
        if not lines:
            return self
        return self._replace(json=b'%s,"log":%s}' % (self.json[:-1], encode(spelled(lines))), bare=self)


def succeeded(claim: str, result: object, spawn: list[dict[str, Any]], progress: tuple[int, int] | None) -> Outcome:
    """Raises a permanent JobError if the result cannot be sent, since to do the work again would not mend that."""
    last = _progress(progress)
    try:
        json = encode({"claim": claim, "outcome": "succeeded", "result": result, "spawn": spawn, "progress": last})
    except Exception as cause:
        raise JobError(f"the result or a spawned job cannot be written: {cause}", permanent=True) from cause
    if len(json) > MOST_BYTES:
        raise JobError("the result and the spawned jobs are over 15 MiB", permanent=True)
    return Outcome(claim, json)


def suspended(claim: str, on: list[str], progress: tuple[int, int] | None) -> Outcome:
    return Outcome(claim, encode({"claim": claim, "outcome": "suspended", "on": on, "progress": _progress(progress)}))


def released(claim: str, delay: Duration | None = None) -> Outcome:
    return Outcome(claim, encode({"claim": claim, "outcome": "released", **spell({"delay": delay})}))


def failed(claim: str, error: str, *, unplanned: bool = False, **fields: object) -> Outcome:
    json = encode({"claim": claim, "outcome": "failed", "error": _abridge(error, 2000), **spell(fields)})
    return Outcome(claim, json, unplanned)


def raised(claim: str, error: BaseException) -> Outcome:
    try:
        meant = unwrapped(error)
        if isinstance(meant, Postponed):
            return released(claim, meant.delay)
        stack = _abridge("".join(traceback.format_exception(error)), 16 * 1024)
        step = next((cause.step for cause in _causes(error, set()) if isinstance(cause, StepFailed)), None)
        return failed(claim, stack=stack, step=step, unplanned=not isinstance(meant, JobError), **failure(meant))
    except BaseException as fault:
        return failed(claim, f"{type(error).__qualname__}, which raised {type(fault).__qualname__} when it was read")


def failure(error: BaseException) -> dict[str, Any]:
    """What Sluice is told of the error of an attempt, or of a step's try."""
    summary = _abridge("".join(traceback.format_exception_only(error)).strip(), 2000)
    if isinstance(error, JobError):
        return spell({"error": summary, "permanent": bool(error.permanent), "retry_after": error.retry_after})
    return {"error": summary}


def unwrapped(error: BaseException) -> BaseException:
    """A TaskGroup wraps what its tasks raise, which must not change what a Postponed or a StepFailed means."""
    if not isinstance(error, BaseExceptionGroup):
        return error
    members = list(map(unwrapped, error.exceptions))
    return members[0] if all(isinstance(member, Postponed | StepFailed) for member in members) else error


def _causes(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    if error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        for cause in (error.__cause__, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
            yield from _causes(cause, seen)


def _progress(progress: tuple[int, int] | None) -> dict[str, int] | None:
    return {"done": progress[0], "total": progress[1]} if progress else None


def _abridge(text: str, most_bytes: int) -> str:
    """Keeps both ends, so that a long message does not crowd out the frames, nor a long trace its message."""
    whole = text.encode(errors="backslashreplace")
    half = most_bytes // 2 - 8
    return (whole if len(whole) <= most_bytes else whole[:half] + b" [...] " + whole[-half:]).decode(errors="ignore")

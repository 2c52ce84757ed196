"""The items of a settle, as JSON."""

import traceback
from typing import Any

from ._errors import JobError, Postponed
from ._values import encode

MOST_BYTES = 15 * 1024 * 1024
"""What the outcomes of one call may take, which leaves room for the rest of it."""


def succeeded(claim: str, result: object, spawn: list[dict[str, Any]], progress: tuple[int, int] | None) -> bytes:
    """Raises if the result cannot be sent."""
    last = progress and {"done": progress[0], "total": progress[1]}
    outcome = encode({"claim": claim, "outcome": "succeeded", "result": result, "spawn": spawn, "progress": last})
    if len(outcome) > MOST_BYTES:
        raise ValueError("the result and the spawned jobs are over 15 MiB")
    return outcome


def released(claim: str, **fields: object) -> bytes:
    return encode({"claim": claim, "outcome": "released", **fields})


def failed(claim: str, error: str, **fields: object) -> bytes:
    return encode({"claim": claim, "outcome": "failed", "error": _abridge(error, 2000), **fields})


def raised(claim: str, error: BaseException) -> bytes:
    if isinstance(error, Postponed):
        return released(claim, **error.fields)
    stack = _abridge("".join(traceback.format_exception(error)), 16 * 1024)
    summary = "".join(traceback.format_exception_only(error)).strip()
    return failed(claim, summary, stack=stack, **(error.fields if isinstance(error, JobError) else {}))


def _abridge(text: str, most_bytes: int) -> str:
    """Keeps both ends, so that a long message does not crowd out the frames, nor a long trace its message."""
    whole = text.encode(errors="backslashreplace")
    half = most_bytes // 2 - 8
    return (whole if len(whole) <= most_bytes else whole[:half] + b" [...] " + whole[-half:]).decode(errors="ignore")

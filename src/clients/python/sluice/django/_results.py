"""A job as a TaskResult."""

import builtins
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.tasks import Task, TaskResult, TaskResultStatus
from django.tasks.base import TaskError
from django.utils import timezone

from .._values import StoredJob

_STATUSES = {
    "running": "RUNNING",
    # It has begun, and has not ended.
    "suspended": "RUNNING",
    "succeeded": "SUCCESSFUL",
    "failed": "FAILED",
    "cancelled": "FAILED",
}


def of_input(task: Task, id: str, queue: str, input: Mapping[str, Any]) -> TaskResult:
    """As it was when it was enqueued."""
    run_after = _time(input.get("runAfter"))
    task = task.using(
        backend=input.get("backend"), priority=input.get("priority"), queue_name=queue, run_after=run_after
    )
    return TaskResult(
        task=task,
        id=id,
        status=TaskResultStatus.READY,
        enqueued_at=_time(input.get("enqueuedAt")),
        started_at=None,
        finished_at=None,
        last_attempted_at=None,
        args=input.get("args", []),
        kwargs=input.get("kwargs", {}),
        backend=task.backend,
        errors=[],
        worker_ids=[],
    )


def of_job(task: Task, job: StoredJob) -> TaskResult:
    attempts = job["attempts"]
    return updated(
        of_input(task, job["id"], job["queue"], job["input"] or {}),
        status=TaskResultStatus(_STATUSES.get(job["state"], "READY")),
        enqueued_at=_time(job["createdAt"]),
        started_at=_time(attempts[0]["startedAt"]) if attempts else None,
        last_attempted_at=_time(attempts[-1]["startedAt"]) if attempts else None,
        finished_at=_time(job["finishedAt"]),
        errors=_errors(job),
        worker_ids=[attempt["worker"] for attempt in attempts],
        _return_value=job["result"],
    )


def updated(result: TaskResult, **changes: object) -> TaskResult:
    # It is frozen, and Django's own backends change it this way too.
    for name, value in changes.items():
        object.__setattr__(result, name, value)
    return result


def _errors(job: StoredJob) -> list[TaskError]:
    lines = [each["error"] for each in job["attempts"] if each["error"] and not each["error"].startswith("handed back")]
    if job["state"] == "cancelled":
        lines.append(job["error"] or "cancelled")
        return [_error(line, line) for line in lines]
    # Sluice keeps the stack of the latest failure only.
    return [_error(line, line) for line in lines[:-1]] + [_error(line, job.get("stack") or line) for line in lines[-1:]]


def _error(line: str, traceback: str) -> TaskError:
    """A line that names no exception is Sluice's own, such as of a time-out."""
    name = line.partition(":")[0]
    if isinstance(getattr(builtins, name, None), type):
        path = f"builtins.{name}"
    else:
        path = name if re.fullmatch(r"\w+(\.[\w<>]+)+", name) else "sluice.JobError"
    return TaskError(exception_class_path=path, traceback=traceback)


def _time(text: str | None) -> datetime | None:
    if not text:
        return None
    time = datetime.fromisoformat(text)
    return time if settings.USE_TZ else timezone.make_naive(time)

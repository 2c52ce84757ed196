"""Submit jobs to Sluice, and run them in your own process."""

from ._async_client import AsyncClient
from ._attempt import Middleware
from ._client import Client
from ._errors import JobError, Postponed, SluiceError, StepFailed
from ._events import Event
from ._job import Job
from ._log import LogHandler
from ._tasks import Task, task
from ._values import (
    Batch,
    Duration,
    JobOptions,
    LogLine,
    Retry,
    Signal,
    StepOptions,
    StepResult,
    StoredJob,
    StoredStep,
    Unique,
    step,
)
from ._worker import Worker

__all__ = [
    "AsyncClient",
    "Batch",
    "Client",
    "Duration",
    "Event",
    "Job",
    "JobError",
    "JobOptions",
    "LogHandler",
    "LogLine",
    "Middleware",
    "Postponed",
    "Retry",
    "Signal",
    "SluiceError",
    "StepFailed",
    "StepOptions",
    "StepResult",
    "StoredJob",
    "StoredStep",
    "Task",
    "Unique",
    "Worker",
    "step",
    "task",
]

"""Submit jobs to Sluice, and run them in your own process."""

from ._async_client import AsyncClient
from ._attempt import Middleware
from ._client import Client
from ._errors import JobError, Postponed, SluiceError
from ._job import Job
from ._tasks import Task, task
from ._values import Batch, Duration, JobOptions, Retry, StepOptions, StepResult, StoredJob, step
from ._worker import Worker

__all__ = [
    "AsyncClient",
    "Batch",
    "Client",
    "Duration",
    "Job",
    "JobError",
    "JobOptions",
    "Middleware",
    "Postponed",
    "Retry",
    "SluiceError",
    "StepOptions",
    "StepResult",
    "StoredJob",
    "Task",
    "Worker",
    "step",
    "task",
]

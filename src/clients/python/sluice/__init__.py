"""Submit jobs to Sluice, and run them in your own process."""

from ._client import Client
from ._errors import JobError, Postponed, SluiceError
from ._job import Job
from ._values import Batch, Duration, JobOptions, Retry, StepOptions, StepResult, StoredJob, step
from ._worker import Worker

__all__ = [
    "Batch",
    "Client",
    "Duration",
    "Job",
    "JobError",
    "JobOptions",
    "Postponed",
    "Retry",
    "SluiceError",
    "StepOptions",
    "StepResult",
    "StoredJob",
    "Worker",
    "step",
]

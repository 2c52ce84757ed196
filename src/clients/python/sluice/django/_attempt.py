"""One attempt at a Django task, between its signals."""

import os
import socket
from traceback import format_exception
from typing import Any

from asgiref.sync import sync_to_async
from django.dispatch.dispatcher import Signal
from django.tasks import Task, TaskContext, TaskResultStatus
from django.tasks.base import TaskError
from django.tasks.signals import task_finished, task_started
from django.utils import timezone

from .. import _outcomes
from .._errors import JobError, Postponed
from .._job import Job
from .._values import decode
from ._results import of_input, updated


def run(task: Task, job: Job) -> object:
    attempt = _Attempt(task, job)
    attempt.started()
    try:
        value = attempt.written(attempt.call())
    except BaseException as error:
        attempt.failed(error)
        raise
    attempt.succeeded(value)
    return value


async def arun(task: Task, job: Job) -> object:
    attempt = _Attempt(task, job)
    await sync_to_async(attempt.started)()
    try:
        value = attempt.written(await attempt.call())
    except BaseException as error:
        await sync_to_async(attempt.failed)(error)
        raise
    await sync_to_async(attempt.succeeded)(value)
    return value


class _Attempt:
    def __init__(self, task: Task, job: Job) -> None:
        input = {} if job.input is None else job.input
        if not (
            isinstance(input, dict)
            and isinstance(input.get("args", []), list)
            and isinstance(input.get("kwargs", {}), dict)
        ):
            raise JobError('the input of a Django task is like {"args": [], "kwargs": {}}', permanent=True)
        self._job = job
        self._result = of_input(task, job.id, job.queue, input)

    def started(self) -> None:
        now = timezone.now()
        # A claim does not name the earlier workers, but Django counts the attempts by them.
        workers = [""] * (self._job.attempt - 1) + [f"{socket.gethostname()}:{os.getpid()}"]
        self._send(
            task_started, status=TaskResultStatus.RUNNING, started_at=now, last_attempted_at=now, worker_ids=workers
        )

    def call(self) -> Any:
        result = self._result
        context = [TaskContext(task_result=result)] if result.task.takes_context else []
        return result.task.func(*context, *result.args, **result.kwargs)

    def written(self, value: object) -> object:
        """Raises here what the worker would raise later, so that the signal tells the truth."""
        return decode(_outcomes.succeeded("", value, [], None).json)["result"]

    def succeeded(self, value: object) -> None:
        self._send(task_finished, status=TaskResultStatus.SUCCESSFUL, finished_at=timezone.now(), _return_value=value)

    def failed(self, error: BaseException) -> None:
        if isinstance(_outcomes.unwrapped(error), Postponed) or self._job.cancelled:
            return
        path = f"{type(error).__module__}.{type(error).__qualname__}"
        errors = [TaskError(exception_class_path=path, traceback="".join(format_exception(error)))]
        self._send(task_finished, status=TaskResultStatus.FAILED, finished_at=timezone.now(), errors=errors)

    def _send(self, signal: Signal, **changes: object) -> None:
        # A receiver's fault must not make the work run again.
        signal.send_robust(type(self._result.task.get_backend()), task_result=updated(self._result, **changes))

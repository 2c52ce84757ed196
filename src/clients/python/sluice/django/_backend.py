import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from asgiref.sync import sync_to_async
from django import tasks
from django.core.exceptions import ImproperlyConfigured
from django.tasks import TaskResult, task_backends
from django.tasks.backends.base import BaseTaskBackend
from django.tasks.exceptions import TaskResultDoesNotExist
from django.tasks.signals import task_enqueued
from django.utils import timezone
from django.utils.json import normalize_json

from .._async_client import acarry_out
from .._calls import Call, Calls
from .._client import carry_out
from .._errors import SluiceError
from .._tasks import calls_to
from .._values import StoredJob
from ._discovery import find_task
from ._results import of_job
from ._task import Task

_OPTIONS = ("url", "token", "retry", "timeout", "modules", "middleware", "on_startup", "on_shutdown")


class Backend(BaseTaskBackend):
    task_class = Task
    supports_defer = True
    supports_async_task = True
    supports_get_result = True
    supports_priority = True

    def __init__(self, alias: str, params: Mapping[str, Any]) -> None:
        super().__init__(alias, params)  # type: ignore[no-untyped-call]
        if unknown := self.options.keys() - _OPTIONS:
            known = ", ".join(_OPTIONS)
            raise ImproperlyConfigured(f"TASKS[{alias!r}] has the unknown option {min(unknown)}; it takes {known}")

    @property
    def calls(self) -> Calls:
        return calls_to(self.options.get("url"), self.options.get("token"))

    def enqueue(self, task: tasks.Task, args: Sequence[object], kwargs: Mapping[str, object]) -> TaskResult:
        result = of_job(task, carry_out(self._submit(task, args, kwargs)))
        task_enqueued.send(type(self), task_result=result)
        return result

    async def aenqueue(self, task: tasks.Task, args: Sequence[object], kwargs: Mapping[str, object]) -> TaskResult:
        result = of_job(task, await acarry_out(self._submit(task, args, kwargs)))
        await task_enqueued.asend(type(self), task_result=result)
        return result

    def get_result(self, result_id: str) -> TaskResult:
        return self._result(carry_out(self._get(result_id)))

    async def aget_result(self, result_id: str) -> TaskResult:
        # In a thread, since it may import the project's tasks.
        return await sync_to_async(self._result)(await acarry_out(self._get(result_id)))

    def _submit(self, task: tasks.Task, args: Sequence[object], kwargs: Mapping[str, object]) -> Call[StoredJob]:
        self.validate_task(task)  # type: ignore[no-untyped-call]
        run_after = task.run_after and _aware(task.run_after)
        # The rest is for the TaskResult that a worker makes, which a claim tells too little.
        input = {
            "args": normalize_json(args),
            "kwargs": normalize_json(kwargs),
            "backend": self.alias,
            "priority": task.priority,
            "runAfter": run_after,
            "enqueuedAt": _aware(timezone.now()),
        }
        options = {
            "retry": self.options.get("retry"),
            "timeout": self.options.get("timeout"),
            **getattr(task.func, "sluice_options", {}),
            "queue": task.queue_name,
            # Away from 0, so that any priority still differs from none.
            "priority": int(math.copysign(math.ceil(abs(task.priority) / 10), task.priority)),
            "run_at": run_after,
        }
        return self.calls.submit_task(Task.of(task).type, input, options)

    def _get(self, id: str) -> Call[StoredJob]:
        try:
            return (yield from self.calls.get(str(id)))
        except SluiceError as error:
            if error.status == 404 and error.refused:
                raise TaskResultDoesNotExist(id) from error
            raise

    def _result(self, job: StoredJob) -> TaskResult:
        task = find_task(job["type"], self.options.get("modules"))
        if not task:
            raise TaskResultDoesNotExist(f"{job['id']} is a job of the type {job['type']}, which is no task here")
        return of_job(task, job)


def backends() -> Iterator[Backend]:
    """Those of TASKS that are Sluice's."""
    return (backend for backend in task_backends.all() if isinstance(backend, Backend))


def _aware(time: datetime) -> datetime:
    return time if timezone.is_aware(time) else timezone.make_aware(time)

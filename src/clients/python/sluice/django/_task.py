"""A Django task as a type of job."""

import functools
import hashlib
import inspect
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar, Unpack

from django import tasks
from django.db import transaction
from django.utils.json import normalize_json

from .._job import Job
from .._values import JobOptions
from ._attempt import arun, run

_T = TypeVar("_T")


def options(**options: Unpack[JobOptions]) -> Callable[[_T], _T]:
    """Gives a Django task's jobs more options, such as `retry` and `timeout`. Other backends ignore it."""
    if taken := options.keys() & {"queue", "priority", "run_at"}:
        raise TypeError(f"{', '.join(sorted(taken))} is for Django's own @task or using() to say")

    def mark(task: _T) -> _T:
        function: Any = getattr(task, "func", task)
        function.sluice_options = options
        return task

    return mark


class Task(tasks.Task):
    """What Django's @task makes for this backend."""

    @classmethod
    def of(cls, task: tasks.Task) -> "Task":
        """Also of one that was defined for another backend."""
        return task if isinstance(task, cls) else cls(**{each.name: getattr(task, each.name) for each in fields(task)})

    def enqueue_on_commit(self, /, *args: object, **kwargs: object) -> None:
        """Checks the arguments now, and enqueues when the transaction has committed."""
        transaction.on_commit(functools.partial(self.enqueue, *normalize_json(args), **normalize_json(kwargs)))

    @property
    def type(self) -> str:
        """Its dotted path, or if that cannot be a type's name, a digest and the end of the path."""
        path: str = self.module_path
        if re.fullmatch(r"[A-Za-z0-9][\w.]{0,63}", path, re.ASCII):
            return path
        end = re.sub(r"[^\w.]", "_", path[-55:], flags=re.ASCII)
        return f"{hashlib.sha256(path.encode()).hexdigest()[:8]}-{end}"

    @property
    def handler(self) -> Callable[[Job], object]:
        """What a Worker runs."""
        return functools.partial(arun if inspect.iscoroutinefunction(self.func) else run, self)

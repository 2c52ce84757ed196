"""The Worker in each process of `manage.py sluice_worker`."""

import os
import threading
from collections.abc import Callable
from typing import Any

import django
from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django import db
from django.tasks import task_backends
from django.utils.module_loading import import_string

from .. import _tasks
from .._awaitables import is_async
from .._worker import Worker
from ._discovery import import_tasks, imported_tasks

ALIAS = "SLUICE_DJANGO_BACKEND"
"""The variable in which the command names the backend to its children."""

_thread = threading.local()


def worker() -> Worker:
    django.setup()
    options = task_backends[os.environ[ALIAS]].options
    import_tasks(options.get("modules"))

    def named(option: str) -> list[Any]:
        return [import_string(path) for path in options.get(option, ())]

    made = Worker(
        options.get("url"),
        token=options.get("token"),
        middleware=map(_with_connections, named("middleware")),
        on_startup=named("on_startup"),
        on_shutdown=named("on_shutdown"),
    )
    for tasks in (imported_tasks(), _tasks.defined):
        for type, task in tasks.items():
            made.job(type)(_with_connections(task.handler))
    # No job runs in this thread.
    db.connections.close_all()
    return made


def _with_connections(layer: Callable[..., Any]) -> Callable[..., Any]:
    """Treats an attempt as Django does a request. Its layers may be in several threads; the outermost in each acts."""

    def run(*args: object) -> object:
        if getattr(_thread, "is_looked_after", False):
            return layer(*args)
        try:
            _thread.is_looked_after = True
            _close_stale_connections()
            return layer(*args)
        finally:
            _thread.is_looked_after = False
            db.reset_queries()
            db.close_old_connections()

    async def arun(*args: object) -> object:
        # The queries of this attempt get a thread of their own, which ends with it.
        context: Any = ThreadSensitiveContext()
        async with context:
            try:
                return await layer(*args)
            finally:
                if context.token:
                    await sync_to_async(db.connections.close_all)()

    return arun if is_async(layer) else run


def _close_stale_connections() -> None:
    db.close_old_connections()
    # Whatever CONN_HEALTH_CHECKS says, or a restart of the database would cost an attempt in every thread.
    for connection in db.connections.all(initialized_only=True):
        if connection.connection is not None and not connection.is_usable():
            connection.close()

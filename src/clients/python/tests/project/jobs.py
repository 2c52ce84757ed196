import asyncio
import logging
from decimal import Decimal

import sluice
from asgiref.sync import sync_to_async
from django.db import connection
from django.dispatch import receiver
from django.tasks import task
from django.tasks.signals import task_finished, task_started
from sluice.django import options

events = {}

log = logging.getLogger(__name__)
log.addHandler(sluice.LogHandler())


def start():
    events["hook"] = ["started"]


def count_attempts(job, call_next):
    events.setdefault(job.id, []).append("middleware")
    return call_next()


@receiver([task_started, task_finished])
def note(task_result, **_):
    events.setdefault(task_result.id, []).append(task_result.status)


@task
def events_of(id):
    return events[id]


@task
def add(a, b):
    return a + b


@task(backend="immediate")
def elsewhere():
    return "here"


@task(takes_context=True)
@options(retry={"attempts": 3, "backoff": 0.01})
async def flaky(context, failures):
    await sync_to_async(log.warning)("attempt %d", context.attempt)
    if context.attempt <= failures:
        raise KeyError(context.attempt)
    return context.task_result.id


@options(timeout=0.1)
@task
async def slow():
    await asyncio.sleep(3600)


@task
def unwritable():
    return object()


@sluice.task
def typed(n: Decimal) -> Decimal:
    return n * 2


def query(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


@task
def backend_pid():
    return query("SELECT pg_backend_pid()")[0][0]


@sluice.task
async def async_backend_pid() -> int:
    return await sync_to_async(backend_pid.func)()

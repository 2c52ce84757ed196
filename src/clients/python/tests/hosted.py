"""A Worker in the surroundings that applications give it. WAY names which, and QUEUE its queue."""

import asyncio
import contextvars
import logging
import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from uuid import UUID

from sluice import Worker

way = os.environ["WAY"]
trail = contextvars.ContextVar("trail", default="")
opened = {}


def plain(job, call_next):
    trail.set(trail.get() + "plain ")
    return [call_next(), "plain"]


async def awaiting(job, call_next):
    trail.set(trail.get() + "awaiting ")
    try:
        return [await call_next(), "awaiting"]
    except LookupError:
        return "caught"


def open_on_thread():
    if way == "slow start":
        print("starting", flush=True)
        wait_for_file("never")
    opened["thread"] = threading.get_ident()


async def open_on_loop():
    opened["loop"] = asyncio.get_running_loop()


class Alerts(logging.Handler):
    def emit(self, record):
        print("alert:", record.levelname, repr(record.exc_info[1]), trail.get(), flush=True)


worker = Worker(
    queues=[os.environ["QUEUE"]],
    grace=0,
    middleware=[plain, awaiting] if way == "middleware" else [],
    on_startup=[open_on_thread, open_on_loop],
    on_shutdown=[lambda: print("shut down", flush=True)],
)


@worker.job("function")
def function(job):
    if job.input == "raise":
        raise KeyError("no café")
    return trail.get() or opened["thread"] == threading.get_ident()


@worker.job("coroutine")
async def coroutine(job):
    async def leave():
        sys.exit(3)

    match job.input:
        case "exit":
            await asyncio.gather(leave())
        case "thread":
            await asyncio.to_thread(wait_for_file, "never")
        case "keys":
            return {date(2035, 1, 2): [{UUID(int=1): 1}]}
        case "sleep":
            await asyncio.sleep(3600)
    return trail.get() or opened["loop"] is asyncio.get_running_loop()


@worker.job("sentry")
def sentry(job):
    sentry_sdk.set_tag(job.input, "yes")
    sentry_sdk.capture_message("hello")
    return list(events[-1]["tags"])


def square(number):
    return number * number


@worker.job("pool")
def pool(job):
    with ProcessPoolExecutor(1, multiprocessing.get_context(job.input)) as processes:
        return processes.submit(square, 7).result()


async def application():
    """Has work of its own on the loop, and ends the worker when the gate opens."""
    working = asyncio.create_task(worker.arun())
    await asyncio.to_thread(wait_for_file, os.environ["GATE"])
    print("same loop:", opened["loop"] is asyncio.get_running_loop())
    working.cancel()
    await asyncio.wait([working])
    print("the application goes on")


def wait_for_file(name):
    while not os.path.exists(name):
        threading.Event().wait(0.02)


if way == "sentry":
    import sentry_sdk

    events = []
    sentry_sdk.init(before_send=lambda event, _: events.append(event))
if way == "arun":
    asyncio.run(application())
elif way == "thread":
    threading.Thread(target=worker.run, daemon=True).start()
else:
    logging.getLogger("sluice").addHandler(Alerts(logging.ERROR))
    # With no guard, so that a pool's process comes here too.
    worker.run()

"""The handlers of MisbehaviourIT. With the arguments type, delay and wait, in seconds, it is a producer instead."""

import asyncio
import ctypes
import dataclasses
import enum
import functools
import inspect
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from sluice import Client, JobError, Worker, step

URL, QUEUE = os.environ["SLUICE_URL"], os.environ["QUEUE"]

worker = Worker(
    URL, queues=[QUEUE], concurrency=int(os.environ["CONCURRENCY"]), lease=int(os.environ["LEASE"]), grace=1
)
pool = ThreadPoolExecutor()
of_thread = threading.local()


class Unprintable(Exception):
    def __str__(self):
        raise Unprintable


class Uninitialised(JobError):
    def __init__(self):
        pass


class Unreadable(dict):
    def items(self):
        raise ValueError("no café")


class Colour(enum.Enum):
    RED = "RED"


@dataclasses.dataclass
class Image:
    width: int


def say(event, job):
    os.write(1, f"{event} {job.id}\n".encode())


def handler(function):
    """Makes it the handler of the type of its name, and says each time that it begins."""

    def run(job):
        say("began", job)
        return function(job)

    async def run_on_the_loop(job):
        say("began", job)
        return await function(job)

    worker.job(function.__name__)(run_on_the_loop if inspect.iscoroutinefunction(function) else run)
    return function


@handler
async def healthy(job):
    await asyncio.sleep(job.input)


@handler
def gated(job):
    while not (Path(job.input).exists() or job.cancelled):
        time.sleep(0.02)
    return "through the gate"


@handler
def throws(job):
    match job.input:
        case "unprintable":
            raise Unprintable
        case "uninitialised":
            raise Uninitialised
        case "null":
            raise None  # noqa: B016
        case "no exception":
            raise KeyboardInterrupt
        case "overflow":
            return throws(job)
        case "own cause":
            error = ValueError("no café")
            raise error from error
        case "broken text":
            raise ValueError("no café \0 \ud800")
        case "checkpoint":
            job.save("x" * 70_000)


@handler
async def cancels_itself(job):
    asyncio.current_task().cancel()
    await asyncio.sleep(1)


@handler
async def exits_in_a_task(job):
    async def leave():
        sys.exit(3)

    await asyncio.gather(leave())


@handler
def strays(job):
    threading.Thread(target=lambda: 1 / 0).start()
    time.sleep(0.3)


@handler
def returns(job):
    match job.input:
        case "cycle":
            cycle = []
            cycle.append(cycle)
            return cycle
        case "deep":
            return functools.reduce(lambda inner, _: [inner], range(100), [])
        case "nan":
            return {"mean": float("nan")}
        case "function":
            return {"next": lambda: None}
        case "unreadable":
            return Unreadable(a=1)
        case "bad spawn":
            job.spawn("healthy", 0, priority=99)
        case int(megabytes):
            return "x" * megabytes * 1_000_000
        case text:
            return text


@handler
def writes(job):
    value = {
        "time": datetime(2035, 1, 2, 3, 4, 5, tzinfo=UTC),
        "decimal": Decimal("12345678901234567890.12"),
        "integer": 1970670598291982291123,
        "uuid": uuid.UUID(int=1),
        "set": {1},
        "map": {"a": 1},
        "enum": Colour.RED,
        "record": Image(1),
    }[job.input]
    job.save(value)
    job.spawn("healthy", value, queue=job.queue, key=job.id, delay=3600)
    return value


@handler
def defers(job):
    def later():
        time.sleep(0.1)
        if job.input == "failure":
            raise JobError("hopeless", permanent=True)
        return "late"

    return asyncio.to_thread(later) if job.input == "other kind" else pool.submit(later)


@handler
def reads(job):
    if job.input == "checkpoint":
        return str(job.checkpoint)
    return str(job.results()[0]["result"] if job.input == "result" else job.input)


@handler
def hangs_waiting(job):
    threading.Event().wait()


@handler
def hangs_the_process(job):
    # A call into C that keeps the GIL throughout.
    ctypes.PyDLL(None).sleep(3600)


@handler
async def blocks_the_loop(job):
    time.sleep(job.input)


@handler
def crashes(job):
    time.sleep(0.3)
    os.kill(os.getpid(), signal.SIGKILL)


@handler
def exits(job):
    sys.exit(0)


@handler
async def starts_a_thread(job):
    await asyncio.to_thread(time.sleep, 3600)


@handler
def starts_a_child(job):
    child = subprocess.Popen(["sleep", "3600"])
    say("started a child for", job)
    raise OSError(f"the child ended with {child.wait()}")


@handler
def names_its_thread(job):
    return vars(of_thread).setdefault("name", str(uuid.uuid4()))


def produce(type, delay, wait):
    client = Client(URL, retry_for=3)
    job = client.submit(type, 0, queue=QUEUE, delay=int(delay), wait=int(wait))
    batch = client.batch([step(type, 0, queue=QUEUE, delay=int(delay))], wait=int(wait))
    print(job["state"], "finished" if batch["finished"] else "unfinished")


if __name__ == "__main__":
    if sys.argv[1:]:
        produce(*sys.argv[1:])
    else:
        worker.run()

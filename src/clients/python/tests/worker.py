"""The worker that the black-box suite runs. Arguments: URL, queue, name, concurrency, lease and grace in seconds."""

import asyncio
import ctypes
import multiprocessing
import sys
import time
from pathlib import Path

from sluice import JobError, Postponed, Worker

url, queue, name, concurrency, lease, grace = sys.argv[1:]
worker = Worker(url, queues=[queue], name=name, concurrency=int(concurrency), lease=int(lease), grace=int(grace))


def say(event, job):
    sys.stdout.write(f"{event} {job.id}\n")
    sys.stdout.flush()


@worker.job("echo")
async def echo(job):
    return {"id": job.id, "input": job.input, "attempt": job.attempt, "key": job.key, "labels": job.labels}


@worker.job("misbehave")
def misbehave(job):
    match job.input:
        case "throw":
            raise ValueError("no café " + "é" * 20_000)
        case "permanent":
            raise JobError("hopeless", permanent=True)
        case "retryAfter":
            raise JobError("busy", retry_after=1800)
        case "postpone":
            raise Postponed(1800)


@worker.job("hold")
def hold(job):
    if job.checkpoint:
        return {"resumed": job.checkpoint}
    job.save({"part": 1})
    job.progress(1, 2)
    say("started", job)
    while not Path(job.input).exists():
        if job.cancelled:
            job.save({"part": 2})
            say("gave up", job)
            return "half"
        time.sleep(0.02)
    job.progress(2, 2)
    say("finished", job)
    return "whole"


@worker.job("sleep")
async def sleep(job):
    say("started", job)
    try:
        await asyncio.sleep(3600)
    finally:
        say("gave up", job)


@worker.job("stubborn")
def stubborn(job):
    say("started", job)
    time.sleep(3600)


@worker.job("compute")
def compute(job):
    # To leave a pool is to send its processes SIGTERM.
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.apply(int)  # CPython drops a signal that reaches a child in the middle of its fork.
        pool.apply_async(time.sleep, [3600])
    say("started", job)
    # A call into C that keeps the GIL throughout.
    ctypes.PyDLL(None).sleep(job.input)


@worker.job("split")
def split(job):
    for number in range(job.input):
        job.spawn("echo", number, queue=job.queue)


@worker.job("gather")
def gather(job):
    return sum(step["result"]["input"] for step in job.results() if step["name"] != "split")


worker.run()

"""The module that the black-box suite gives to `sluice worker`."""

import asyncio
import ctypes
import logging.config
import os
import subprocess
import sys
import time
from pathlib import Path

from sluice import Worker


def say(*words):
    """In one write, since several processes share the output."""
    sys.stdout.write(" ".join(map(str, words)) + "\n")


class Alerts(logging.Handler):
    """Stands where Sentry would."""

    def emit(self, record):
        say("alert:", record.getMessage())


# As in Django's settings. It disables the loggers that exist.
logging.config.dictConfig({"version": 1})
logging.getLogger().addHandler(Alerts(logging.ERROR))

worker = Worker(
    on_startup=[lambda: say("up", os.getpid())],
    on_shutdown=[lambda: say("down", os.getpid())],
)
kept = []


@worker.job("pid")
def pid(job):
    """With a gate, it waits for that file."""
    say("began", job.id)
    while job.input and not Path(job.input).exists():
        time.sleep(0.02)
    return os.getpid()


@worker.job("leak")
def leak(job):
    kept.append(b"x" * job.input["megabytes"] * 2**20)
    time.sleep(job.input["seconds"])
    return os.getpid()


@worker.job("litter")
def litter(job):
    """Starts a process that has neither this one's group nor, soon, a parent."""
    subprocess.run(["sh", "-c", 'sleep 3600 & echo "litter $!"'], start_new_session=True, check=True)
    match job.input:
        case "crash":
            ctypes.string_at(0)
        case "hang":
            time.sleep(3600)
        case "block":
            ctypes.PyDLL(None).sleep(3600)


@worker.job("awaits")
async def awaits(job):
    match job.input:
        case "litter":
            child = await asyncio.create_subprocess_exec("sleep", "3600")
            say("litter", child.pid)
            await child.wait()
        case "block":
            say("litter", subprocess.Popen(["sleep", "3600"]).pid)
            time.sleep(3600)
        case "stray":
            asyncio.get_running_loop().call_later(0.01, time.sleep, 3600)


@worker.job("signals")
def signals(job):
    subprocess.run(["sh", "-c", "kill 0"], check=True)


# As a script would, with no guard.
worker.run()

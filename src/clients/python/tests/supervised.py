"""The module that the black-box suite gives to `sluice worker`."""

import ctypes
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

from sluice import Worker


class Alerts(logging.Handler):
    """Stands where Sentry would."""

    def emit(self, record):
        print("alert:", record.getMessage())


logging.getLogger().addHandler(Alerts(logging.ERROR))

worker = Worker(
    on_startup=[lambda: print("up", os.getpid())],
    on_shutdown=[lambda: print("down", os.getpid())],
)
kept = []


@worker.job("pid")
def pid(job):
    """With a gate, it waits for that file."""
    print("began", job.id)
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
            sys.stdout.flush()
            ctypes.PyDLL(None).sleep(3600)


# As a script would, with no guard.
worker.run()

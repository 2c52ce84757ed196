"""What Sluice takes of a machine: time to start, threads and memory."""

import time
from statistics import median

from ..api import http_job
from ..bench import Bench
from ..contenders import ROOMY, start
from ..figures import heading, show
from ..nginx import Nginx
from ..process import wait_until
from ..sink import Sink
from .growth import work_off


def start_up(bench: Bench, _: Nginx) -> None:
    """time to ready and idle memory, the binary against the jar"""
    heading(f"From launch to ready on a new SQLite store, medians of {bench.rounds}")
    ready = {}
    for name in ["jar-sqlite", "native-sqlite"] if bench.binary.exists() else ["jar-sqlite"]:
        seconds, resident = [], []
        for _round in range(bench.rounds):
            with start(bench, name, settings={}) as sluice:
                time.sleep(3)
                seconds.append(sluice.seconds_to_ready)
                resident.append(sluice.process.resident_mb())
        ready[name] = median(seconds)
        show(f"{name}, ready after", ready[name] * 1000, "ms")
        show(f"{name}, resident when idle", median(resident), "MB", most=80 if name == "native-sqlite" else None)
    if "native-sqlite" in ready:
        show("the binary is ready sooner by", ready["jar-sqlite"] / ready["native-sqlite"], "times", least=8)


def in_flight(bench: Bench, _: Nginx) -> None:
    """threads with 5,000 calls open at once"""
    jobs = bench.scaled(5_000)
    settings = {**ROOMY, "sluice.queue.concurrency": jobs, "sluice.queue.key-concurrency": jobs}
    for name in bench.sluices():
        heading(f"{name}: {jobs:,} jobs against a target that does not answer")
        with Sink() as sink, start(bench, name, settings) as sluice:
            batches = sluice.api.fill(http_job(f"{sink.url}/hold", timeout="1h"), jobs)
            wait_until(lambda: sink.held == jobs, f"{jobs:,} open calls")
            show("calls open at the target", sink.held)
            show("threads", sluice.process.threads(), most=59)
            show("resident", sluice.process.resident_mb(), "MB")
            for batch in batches:
                sluice.api.post(f"/v1/batches/{batch}/cancel")


def small_heap(bench: Bench, target: Nginx) -> None:
    """a backlog of 100,000 worked off with a heap of 128 MB"""
    jobs = bench.scaled(100_000)
    for name in bench.sluices():
        heading(f"{name}: a backlog of {jobs:,} under -Xmx128m")
        with start(bench, name, heap="128m") as sluice:
            show("worked off at", work_off(sluice, target, jobs), "jobs/s")
            show("resident at most", sluice.process.peak_resident_mb(), "MB")


def million(bench: Bench, target: Nginx) -> None:
    """memory while 1,000,000 jobs are queued"""
    step = bench.scaled(200_000)
    for name in bench.sluices():
        heading(f"{name}: a paused queue fills, under -Xmx128m")
        with start(bench, name, heap="128m") as sluice:
            sluice.api.pause()
            for _ in range(5):
                sluice.api.fill(http_job(target.hook), step)
                show(f"resident with {sluice.api.count('queued'):,} queued", sluice.process.resident_mb(), "MB")

"""Whether Sluice slows as its store grows."""

import time
from statistics import median

from ..api import http_job
from ..bench import Bench
from ..contenders import Contender, start
from ..figures import heading, show
from ..load import jobs_a_second, warm_up
from ..nginx import Nginx
from ..process import Failure


def backlog(bench: Bench, target: Nginx) -> None:
    """jobs a second out of a backlog of 20,000, and of ten times that"""
    small = bench.scaled(20_000)
    for name in bench.sluices():
        heading(f"{name}: working off a backlog")
        with start(bench, name) as sluice:
            warm_up(bench, sluice, target)
            before = median(work_off(sluice, target, small) for _ in range(bench.rounds))
            show(f"{small:,} jobs, median of {bench.rounds}", before, "jobs/s")
            after = work_off(sluice, target, 10 * small)
            show(f"{10 * small:,} jobs", after, "jobs/s")
            show("kept", 100 * after / before, "%", least=90)


def history(bench: Bench, target: Nginx) -> None:
    """jobs a second with some finished jobs in the store, and with ten times as many"""
    for name in bench.sluices():
        heading(f"{name}: throughput on top of a history, medians of {bench.rounds}")
        with start(bench, name) as sluice:
            warm_up(bench, sluice, target)
            kept, before = _throughput(bench, sluice, target)
            work_off(sluice, target, max(1, 10 * kept - sluice.api.count("succeeded")))
            _, after = _throughput(bench, sluice, target)
            show("kept", 100 * after / before, "%", least=90)


def work_off(sluice: Contender, target: Nginx, jobs: int) -> float:
    """Fills the paused queue, resumes it, and gives the jobs a second until it is empty."""
    sluice.api.await_empty()
    sluice.api.pause()
    succeeded = sluice.api.count("succeeded")
    sluice.api.fill(http_job(f"{target.url}/unlogged"), jobs)
    began = time.perf_counter()
    sluice.api.resume()
    sluice.api.await_empty()
    seconds = time.perf_counter() - began
    if (done := sluice.api.count("succeeded") - succeeded) != jobs:
        raise Failure(f"{done:,} of {jobs:,} jobs succeeded")
    return jobs / seconds


def _throughput(bench: Bench, sluice: Contender, target: Nginx) -> tuple[int, float]:
    finished = sluice.api.count("succeeded")
    rate = median(jobs_a_second(bench, sluice, target) for _ in range(bench.rounds))
    show(f"starting from {finished:,} finished jobs", rate, "jobs/s")
    return finished, rate

"""Whether Sluice slows as its store grows."""

from functools import partial
from statistics import median

from ..api import http_job
from ..bench import Bench
from ..contenders import Contender, start
from ..figures import heading, show
from ..load import jobs_a_second, warm_up
from ..nginx import Nginx
from ..rounds import in_turns, ratio


def backlog(bench: Bench, target: Nginx) -> None:
    """jobs a second out of a backlog of 20,000, and of ten times that"""
    small = bench.scaled(20_000)
    for name in bench.sluices():
        heading(f"{name}: working off a backlog")
        with start(bench, name) as sluice:
            warm_up(bench, sluice, target)
            sizes = small, 10 * small
            short, long = in_turns(bench.rounds, *(partial(work_off, sluice, target, size) for size in sizes))
            show(f"{small:,} jobs", median(short), "jobs/s")
            show(f"{10 * small:,} jobs", median(long), "jobs/s")
            show("kept", 100 * ratio(long, short), "%", least=90)


def history(bench: Bench, target: Nginx) -> None:
    """jobs a second with some finished jobs in the store, and with ten times as many"""
    for name in bench.sluices():
        heading(f"{name}: throughput on top of a history")
        with start(bench, name) as young, start(bench, name) as old:
            warm_up(bench, young, target)
            warm_up(bench, old, target)
            few, many = [], []
            for _ in range(bench.rounds):
                finished = young.api.count("succeeded")
                work_off(old, target, max(1, 10 * finished - old.api.count("succeeded")))
                few.append(jobs_a_second(bench, young, target))
                many.append(jobs_a_second(bench, old, target))
                show(f"from {finished:,} finished jobs", few[-1], "jobs/s")
                show("    from ten times as many", many[-1], "jobs/s")
            show("kept", 100 * ratio(many, few), "%", least=90)


def work_off(sluice: Contender, target: Nginx, jobs: int) -> float:
    return sluice.api.drain(http_job(f"{target.url}/unlogged"), jobs)

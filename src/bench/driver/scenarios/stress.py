"""More work than Sluice can take, for a long time."""

import time
from functools import partial
from statistics import mean

from ..api import Job, http_job
from ..bench import Bench
from ..contenders import Contender, start
from ..figures import heading, show
from ..load import submit, warm_up
from ..nginx import Nginx
from ..process import Failure, Process, repeating
from ..sink import Sink

# Enough that the pause between a connection's requests sets the pace, and the time of an answer hardly does.
CONNECTIONS = 1024
# More than twice, because the time of an answer comes on top of each pause.
OVERLOAD = 2.6


def stress(bench: Bench, target: Nginx) -> None:
    """ten minutes of mixed jobs at twice what it can take, with a heap of 128 MB"""
    settings = {"sluice.queue.when-full": "reject", "sluice.queue.capacity": max(100, bench.scaled(10_000))}
    for name in bench.sluices():
        heading(f"{name}: {bench.stress_seconds} s of too much, under -Xmx128m")
        with Sink() as sink, start(bench, name, settings, heap="128m") as sluice:
            jobs = _mix(target, sink)
            warm_up(bench, sluice, target)
            takes = _jobs_a_second(bench, sluice, jobs)
            show("it takes", takes, "jobs/s")

            samples: list[tuple[float, int]] = []
            with repeating(partial(_sample, sluice.process, samples), 0.5):
                pause_ms = int(1000 * CONNECTIONS / (OVERLOAD * takes))
                answers = submit(bench, sluice, jobs, bench.stress_seconds, CONNECTIONS, pause_ms)
            show("it was offered", answers.statuses.total() / bench.stress_seconds / takes, "times", least=2)
            for status, count in sorted(answers.statuses.items()):
                show(f"answered {status}", count)
            _show_by_fifth(samples)

            sluice.api.await_empty()
            lost = answers.accepted.difference(job["id"] for job in sluice.api.jobs("state=succeeded"))
            show("accepted jobs that did not succeed", len(lost), most=0)
            if lost or set(answers.statuses) - {"202", "429"}:
                raise Failure("every submit should get 202 and succeed, or get 429")


def _mix(target: Nginx, sink: Sink) -> list[Job]:
    """Of ten jobs, six are quick calls for several tenants; then a slow one, a delayed one, a fetch and a report.

    The slow calls set what it can take. If the processor did, wrk would be slowed with it and never fill the queue.
    """
    quick = f"{target.url}/unlogged"
    sales = "region,total\n" + "north,1.50\nsouth,2.25\n" * 100
    return [
        *(http_job(quick, key=f"tenant-{number}") for number in range(6)),
        http_job(f"{sink.url}/slow"),
        http_job(quick, delay="100ms"),
        {"type": "fetch", "input": {"urls": [quick] * 3}},
        {"type": "report", "input": {"csv": sales, "groupBy": ["region"], "metrics": ["sum:total"]}},
    ]


def _jobs_a_second(bench: Bench, sluice: Contender, jobs: list[Job]) -> float:
    """Submits wait for room here, so that none of its time goes on refusals."""
    sluice.api.change_queue(whenFull="wait")
    answers = submit(bench, sluice, jobs, 2 * bench.seconds)
    sluice.api.await_empty()
    seconds = time.time() - answers.began
    sluice.api.change_queue(whenFull="reject")
    return len(answers.accepted) / seconds


def _show_by_fifth(samples: list[tuple[float, int]]) -> None:
    for fifth in range(5):
        resident, files = zip(*samples[fifth * len(samples) // 5 : (fifth + 1) * len(samples) // 5], strict=True)
        show(f"fifth {fifth + 1} of the run, mean resident", mean(resident), "MB")
        show("    most open files", max(files))


def _sample(process: Process, samples: list[tuple[float, int]]) -> None:
    samples.append((process.resident_mb(), process.open_files()))

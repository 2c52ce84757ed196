"""Workers that ask for their jobs."""

import json
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from .. import builds
from ..api import http_job
from ..bench import Bench
from ..contenders import ROOMY, SLUICES, Contender, beside_released, client_of, database_of, start, worker
from ..figures import heading, show, show_against
from ..load import jobs_a_second, pickup_p50, warm_up
from ..nginx import Nginx
from ..process import Failure, figure_of
from ..rounds import in_turns
from ..sink import Sink

# For each store, the rival and how many times its rate Sluice should reach; and likewise the released build's.
RIVALS = {"sqlite": ("bullmq", 3), "memory": ("bullmq", None), "postgres": ("graphile-worker", 1)}
OF_RELEASED = 0.95


def race(bench: Bench, target: Nginx) -> None:
    """one Node process adds and works off 100,000 jobs, against BullMQ and graphile-worker"""
    for name in bench.sluices("sqlite", "postgres"):
        store = name.split("-")[1]
        others = dict([RIVALS[store]]) | {it: OF_RELEASED for it in beside_released(bench, name)[1:]}
        heading(f"{name}: a pull race of {bench.scaled(100_000):,} jobs")
        turns = [partial(race_once, bench, it, target) for it in (*others, name)]
        *theirs, ours, deleting = in_turns(bench.rounds, *turns, partial(_race_at_retention, bench, name, target))
        for (other, least), rates in zip(others.items(), theirs, strict=True):
            show_against(f"{name} against {other}", ours, rates, "jobs/s", least)
        show_against(f"{name} at its retention, against a new store", deleting, ours, "jobs/s")


def race_once(bench: Bench, name: str, target: Nginx, program: str = "sluice") -> float:
    """On a new store. A Sluice is raced through this one of the programs in node/queues."""
    sizes = bench.scaled(5_000), bench.scaled(100_000)
    if name in SLUICES:
        with start(bench, name) as sluice:
            rate = _rate(program, sluice.api.port, sizes, target, client_of(bench, name))
            if (done := sluice.api.count("succeeded")) != sum(sizes) + (program == "sluice-logging"):
                raise Failure(f"{done:,} of {sum(sizes):,} jobs succeeded")
    else:
        with database_of(bench, name) as database:
            rate = _rate(name, database.port, sizes, target)
    show(f"a round of {name}", rate, "jobs/s")
    return rate


def _race_at_retention(bench: Bench, name: str, target: Nginx) -> float:
    """Jobs are kept for a second and the warm-up is a whole race, so jobs are being deleted throughout."""
    jobs = bench.scaled(100_000)
    with start(bench, name, {**ROOMY, "sluice.retention.succeeded": "1s"}) as sluice:
        rate = _rate("sluice", sluice.api.port, (jobs, jobs), target)
        kept = sluice.api.count("succeeded")
    show(f"a round of {name} at its retention, {kept:,} jobs left", rate, "jobs/s")
    return rate


def _rate(queue: str, port: int, sizes: tuple[int, int], target: Nginx, client: Path | None = None) -> float:
    job_input = json.dumps(http_job(target.hook)["input"])
    return figure_of(builds.node("race", queue, port, *sizes, job_input, client=client), 600)


def workers(bench: Bench, target: Nginx) -> None:
    """a worker's pickup time, and what 2,000 idle polls cost"""
    polls = bench.scaled(2_000)
    for name in bench.sluices():
        heading(f"{name}: workers")
        with start(bench, name) as sluice, Sink() as sink:
            warm_up(bench, sluice, target)
            with worker(bench, sluice):
                pickup_p50(bench, sluice, sink, "call")  # Warms the worker up.
                own, workers = in_turns(
                    bench.rounds, *(partial(pickup_p50, bench, sluice, sink, it) for it in ("http", "call"))
                )
            show_against("pickup p50 of a Node worker, against an http job's", workers, own, "ms", most=1.5)

            load = partial(jobs_a_second, bench, sluice, target)
            alone, beside = in_turns(bench.rounds, load, partial(_beside_polls, sluice, polls, load))
            show_against(f"beside {polls:,} idle polls, against none", beside, alone, "jobs/s", least=0.9)


def _beside_polls(sluice: Contender, count: int, load: Callable[[], float]) -> float:
    with ExitStack() as polls:
        for number in range(count):
            polls.enter_context(_idle_poll(sluice, f"idle-{number}"))
        time.sleep(1)  # Their first look for a job is not what is measured.
        rate = load()
    time.sleep(0.5)  # Nor is their hanging up.
    return rate


@contextmanager
def _idle_poll(sluice: Contender, name: str) -> Iterator[None]:
    """A claim that must still be waiting at the end of the block."""
    body = json.dumps({"worker": name, "types": ["idle"], "wait": "5m"})
    head = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", sluice.api.port)) as connection:
        connection.sendall(f"POST /v1/claims HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        yield
        with suppress(BlockingIOError):
            raise Failure(f"an idle poll was answered: {connection.recv(500, socket.MSG_DONTWAIT)!r}")

"""Python's `sluice worker`. The Python that runs the benchmark must have pydantic, Celery and redis-py."""

import json
import sys
from functools import partial

from ..api import BODY
from ..bench import PROJECT, SOURCES, Bench
from ..contenders import Contender, database_of, start
from ..databases import Database
from ..figures import heading, show_against
from ..nginx import Nginx
from ..process import Process, figure_of
from ..rounds import in_turns

NOTHING = {"type": "nothing", "input": {"body": BODY}}
# Some tens of milliseconds.
COMPUTE = {"type": "compute", "input": {"count": 1_000_000}}


def python(bench: Bench, target: Nginx) -> None:
    """sluice worker on two cores against one, and against Celery"""
    for name in bench.sluices():
        heading(f"{name}: sluice worker")
        with start(bench, name) as sluice:
            for job in NOTHING, COMPUTE:
                sluice.api.send("PUT", f"/v1/types/{job['type']}", {})
            two, one = in_turns(bench.rounds, *(partial(_compute, bench, sluice, it) for it in (2, 1)))
            show_against("CPU-bound jobs, two processes against one", two, one, "jobs/s", least=1.7)
            _against_celery(bench, sluice)


def _compute(bench: Bench, sluice: Contender, processes: int) -> float:
    with _worker(bench, sluice, processes):
        sluice.api.drain(COMPUTE, 10)  # Leaves the processes' start out.
        return sluice.api.drain(COMPUTE, bench.scaled(100))


def _against_celery(bench: Bench, sluice: Contender) -> None:
    count = bench.scaled(5_000)
    celery = ["-m", "celery", "--app", "celery_tasks", "worker", "--pool", "prefork", "--concurrency", 2]
    with (
        database_of(bench, "celery") as redis,
        Process([*_with_broker(redis), *celery], bench.new_folder()),
        _worker(bench, sluice, 2),
    ):
        drains = (
            partial(sluice.api.drain, NOTHING, count),
            partial(figure_of, [*_with_broker(redis), "-m", "celery_tasks", count, json.dumps(BODY)], 600),
        )
        in_turns(1, *drains)  # Warms both up.
        ours, theirs = in_turns(bench.rounds, *drains)
    show_against(f"a backlog of {count:,}, two processes against Celery's two", ours, theirs, "jobs/s", least=1.5)


def _worker(bench: Bench, sluice: Contender, processes: int) -> Process:
    command = _python(f"SLUICE_URL=http://127.0.0.1:{sluice.api.port}")
    return Process([*command, "-m", "sluice", "worker", "sluice_tasks", "--processes", processes], bench.new_folder())


def _with_broker(redis: Database) -> list[str]:
    return _python(f"CELERY_BROKER_URL=redis://127.0.0.1:{redis.port}")


def _python(variable: str) -> list[str]:
    return ["env", f"PYTHONPATH={SOURCES / 'python'}:{PROJECT / 'src/clients/python'}", variable, sys.executable]

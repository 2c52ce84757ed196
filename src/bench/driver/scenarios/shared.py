"""A PostgreSQL that others use too: its transactions may be long, and its commits slow."""

import json
from contextlib import ExitStack
from functools import partial

from .. import builds
from ..api import http_job
from ..bench import Bench
from ..contenders import ROOMY, Contender, beside_released, database_of, start
from ..figures import heading, show, show_against
from ..load import jobs_a_second_together, warm_up
from ..nginx import Nginx
from ..process import run
from ..rounds import in_turns

STRETCHES = 5
COMMIT_MILLIS = 20
REPLICAS = 4
# Few, so that the commits set the rate and not the processor.
CLIENTS_EACH = 16


def long_transaction(bench: Bench, target: Nginx) -> None:
    """the database's work for each job, while another connection holds a snapshot"""
    jobs = bench.scaled(20_000)
    for name in beside_released(bench, bench.sluice_on_postgres()):
        heading(f"{name}: {STRETCHES * jobs:,} jobs of 200 keys, kept for 1 s, beside a REPEATABLE READ transaction")
        work = _work_of_stretches(bench, name, jobs, target)
        for number, seconds in enumerate(work, 1):
            show(f"the database's processor time for a job, stretch {number}", 1e6 * seconds / jobs, "µs")
        show("the last stretch against the first", work[-1] / work[0], "times", most=2)


def _work_of_stretches(bench: Bench, name: str, jobs: int, target: Nginx) -> list[float]:
    settings = {**ROOMY, "sluice.retention.succeeded": "1s"}
    with (
        database_of(bench, name) as database,
        start(bench, name, settings, database=database) as sluice,
        database.holding_a_snapshot(bench.new_folder()),
    ):
        stretch = builds.node("race", "sluice-singly", sluice.api.port, 1, jobs, json.dumps(http_job(target.hook)))
        work = []
        for _ in range(STRETCHES):
            before = database.process.family_cpu_seconds()
            run(stretch, 600)
            work.append(database.process.family_cpu_seconds() - before)
        return work


def slow_commits(bench: Bench, target: Nginx) -> None:
    """four replicas on four queues against one, with commits of 20 ms"""
    for name in beside_released(bench, bench.sluice_on_postgres()):
        heading(f"{name}: commits of {COMMIT_MILLIS} ms, and {CLIENTS_EACH} clients for each replica")
        with database_of(bench, name) as database, ExitStack() as running:
            replicas = [running.enter_context(start(bench, name, database=database)) for _ in range(REPLICAS)]
            for number, replica in enumerate(replicas):
                replica.api.send("PUT", f"/v1/queues/queue-{number}", {})
                warm_up(bench, replica, target)
            # Commits that wait together share the delay, as they would a slow disk's or a standby's.
            database.configure(commit_delay=1000 * COMMIT_MILLIS, commit_siblings=0)
            one, four = in_turns(bench.rounds, *(partial(_load, bench, it, target) for it in (replicas[:1], replicas)))
            show_against(f"{REPLICAS} replicas, each on its own queue, against one", four, one, "jobs/s", least=3)


def _load(bench: Bench, replicas: list[Contender], target: Nginx) -> float:
    loads = [(replica, [http_job(target.hook, queue=f"queue-{number}")]) for number, replica in enumerate(replicas)]
    return jobs_a_second_together(bench, loads, target, connections=CLIENTS_EACH)

"""Load while replicas, workers and PostgreSQL fail, and then a check of all that happened."""

import json
import shutil
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from itertools import pairwise

from ..api import Api
from ..bench import PROJECT, Bench
from ..chaos import workload
from ..chaos.checks import CHECKS
from ..chaos.forgeries import forgeries
from ..chaos.history import History, Stored
from ..chaos.victims import LEASE_SECONDS, Victim, inflict
from ..contenders import database_of, start, worker
from ..figures import heading, show
from ..nginx import Nginx
from ..process import Failure, wait_until

REPLICAS = 3


def faults(bench: Bench, _: Nginx) -> None:
    """1,000 kills, freezes and restarts under load, and then a check of the history"""
    name, lease, history = bench.sluice_on_postgres(), f"{LEASE_SECONDS}s", History()
    heading(f"{name}: {bench.faults:,} faults with seed {bench.seed}, on {REPLICAS} replicas with a worker each")
    with ExitStack() as running:
        url = running.enter_context(workload.target(history, bench.seed))
        database = running.enter_context(database_of(bench, name))
        victims = [Victim("PostgreSQL", database.process, database.is_postgres_ready, 3, ("restart", "crash"))]
        ports = []
        for _replica in range(REPLICAS):
            replica = running.enter_context(start(bench, name, {"sluice.lease": lease}, database=database))
            ports.append(replica.api.port)
            victims.append(Victim("replica", replica.process, replica.api.is_ready, 12))
            victims.append(Victim("worker", running.enter_context(worker(bench, replica, lease)), lambda: True, 20))
        try:
            with workload.producing(history, ports, url, bench.seed):
                _under_faults(bench, victims, history)
            _read_store(Api(ports[0]), history)
            _judge(history)
        except Failure:
            _keep_evidence(bench, victims, history)
            raise


def _under_faults(bench: Bench, victims: Sequence[Victim], history: History) -> None:
    began = time.monotonic()

    def report(done: int) -> None:
        print(f"{time.monotonic() - began:4.0f} s: {done:,} faults, {len(history.accepted):,} jobs accepted")

    for kind, count in sorted(inflict(victims, bench.faults, bench.seed, report).items()):
        show(kind, count, "faults")
    times = sorted([began, *(call.ended for call in history.calls if call.succeeded), time.monotonic()])
    show("calls that succeeded meanwhile", (len(times) - 2) / (times[-1] - began), "a s")
    show("the longest time with none", max(later - earlier for earlier, later in pairwise(times)), "s")


def _read_store(api: Api, history: History) -> None:
    def is_drained() -> bool:
        counts = [api.get(f"/v1/queues/{queue}")["counts"] for queue in workload.QUEUES]
        return not any(it.get(state) for it in counts for state in ("blocked", "scheduled", "queued", "running"))

    with suppress(Failure):  # The checks name the jobs that are stuck.
        wait_until(lambda: api.is_ready() and is_drained(), "the queues to empty", every=0.2)
    for queue in workload.QUEUES:
        history.stored.update((job["id"], Stored.of(job)) for job in api.jobs(f"queue={queue}"))
        show(f"jobs in {queue}", len(history.in_queue(queue)))
    show("attempts", sum(len(job.attempts) for job in history.stored.values()))


def _judge(history: History) -> None:
    findings = []
    for name, check in CHECKS.items():
        found = list(check(history))
        show(name, len(found), most=0)
        findings += found[:10]
    if findings:
        raise Failure("\n  ".join(["the history is wrong:", *findings]))
    for forgery, name, forged in forgeries(history):
        finding = next(CHECKS[name](forged), None)
        if not finding:
            raise Failure(f"the checks miss {forgery}")
        print(f"Forged {forgery}, and caught it: {finding}")


def _keep_evidence(bench: Bench, victims: Sequence[Victim], history: History) -> None:
    folder = PROJECT / f"target/bench/faults-{bench.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "history.json").write_text(json.dumps(asdict(history)))
    for place, victim in enumerate(victims):
        shutil.copy(victim.process.log, folder / f"{victim.role}-{place}.log")
    print(f"The history and the logs are in {folder}")

"""Load while replicas, workers and PostgreSQL fail, and then a check of all that happened."""

import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from itertools import pairwise
from typing import TypeVar

from ..api import Api
from ..bench import PROJECT, Bench
from ..chaos import durable, workload
from ..chaos.checks import CHECKS
from ..chaos.forgeries import forgeries
from ..chaos.history import History, Stored
from ..chaos.producers import producing
from ..chaos.victims import LEASE_SECONDS, Victim, inflict
from ..contenders import database_of, start, worker
from ..figures import heading, show
from ..nginx import Nginx
from ..process import Failure, wait_until

REPLICAS = 3
QUEUES = workload.QUEUES | durable.QUEUES
UNFINISHED = "blocked", "scheduled", "queued", "running", "suspended"

H = TypeVar("H", History, durable.History)
Checks = Mapping[str, Callable[[H], Iterator[str]]]


def faults(bench: Bench, _: Nginx) -> None:
    """1,000 kills, freezes and restarts under load, and then a check of the history"""
    name, history, functions = bench.sluice_on_postgres(), History(), durable.History()
    heading(f"{name}: {bench.faults:,} faults with seed {bench.seed}, on {REPLICAS} replicas with two workers each")
    with ExitStack() as running:
        url = running.enter_context(workload.target(history, bench.seed))
        functions_url = running.enter_context(durable.target(functions, bench.seed))
        victims, ports = _start_victims(bench, name, running)
        api = Api(ports[0])
        for queue, limits in QUEUES.items():
            api.send("PUT", f"/v1/queues/{queue}", {**limits, "maxWait": "500ms"})
        producers = workload.producers(history, ports, url, bench.seed)
        producers += durable.producers(functions, ports, functions_url, bench.seed)
        try:
            with producing(producers):
                _under_faults(bench, victims, history)
            _await_end(api)
            _read_jobs(api, history)
            _read_functions(api, functions)
            if findings := _findings(history, CHECKS) + _findings(functions, durable.CHECKS):
                raise Failure("\n  ".join(["the history is wrong:", *findings]))
            _catch(forgeries(history), CHECKS)
            _catch(durable.forgeries(functions), durable.CHECKS)
        except Failure:
            _keep_evidence(bench, victims, history, functions)
            raise


def _start_victims(bench: Bench, name: str, running: ExitStack) -> tuple[list[Victim], list[int]]:
    """Also gives the replicas' ports."""
    database, lease = running.enter_context(database_of(bench, name)), f"{LEASE_SECONDS}s"
    victims = [Victim("PostgreSQL", database.process, database.is_postgres_ready, 3, ("restart", "crash"))]
    ports = []
    for _replica in range(REPLICAS):
        replica = running.enter_context(start(bench, name, {"sluice.lease": lease}, database=database))
        ports.append(replica.api.port)
        victims.append(Victim("replica", replica.process, replica.api.is_ready, 12))
        # Apart, since a job that has lost two workers waits for an empty one, and holds up those behind it meanwhile.
        for types in ("call",), durable.TYPES:
            process = running.enter_context(worker(bench, replica, lease, types))
            victims.append(Victim("worker", process, lambda: True, 10))
    return victims, ports


def _under_faults(bench: Bench, victims: Sequence[Victim], history: History) -> None:
    began = time.monotonic()

    def report(done: int) -> None:
        print(f"{time.monotonic() - began:4.0f} s: {done:,} faults, {len(history.accepted):,} jobs accepted")

    for kind, count in sorted(inflict(victims, bench.faults, bench.seed, report).items()):
        show(kind, count, "faults")
    times = sorted([began, *(call.ended for call in history.calls if call.succeeded), time.monotonic()])
    show("calls that succeeded meanwhile", (len(times) - 2) / (times[-1] - began), "a s")
    show("the longest time with none", max(later - earlier for earlier, later in pairwise(times)), "s")


def _await_end(api: Api) -> None:
    def is_drained() -> bool:
        counts = [api.get(f"/v1/queues/{queue}")["counts"] for queue in QUEUES]
        return not any(it.get(state) for it in counts for state in UNFINISHED)

    with suppress(Failure):  # The checks name the jobs that are stuck.
        wait_until(lambda: api.is_ready() and is_drained(), "the queues to empty", every=0.2)


def _read_jobs(api: Api, history: History) -> None:
    for queue in workload.QUEUES:
        history.stored.update((job["id"], Stored.of(job)) for job in api.jobs(f"queue={queue}"))
        show(f"jobs in {queue}", len(history.in_queue(queue)))
    show("attempts", sum(len(job.attempts) for job in history.stored.values()))


def _read_functions(api: Api, functions: durable.History) -> None:
    for queue in durable.QUEUES:
        functions.stored.update(
            (job["id"], durable.Stored.of(job, api.steps(job["id"]))) for job in api.jobs(f"queue={queue}")
        )
    show("durable functions", len(functions.accepted))
    show("    cancelled", sum(job.cancelled for job in functions.accepted))
    show("    their signals", sum(len(job.signals) for job in functions.accepted))
    show("    their children", sum(bool(job.parent) for job in functions.stored.values()))
    show("stored steps", sum(len(job.outcomes("step")) for job in functions.stored.values()))
    show("runs of steps", len(functions.runs))


def _findings(history: H, checks: Checks[H]) -> list[str]:
    findings = []
    for name, check in checks.items():
        found = list(check(history))
        show(name, len(found), most=0)
        findings += found[:10]
    return findings


def _catch(forged_histories: Iterable[tuple[str, str, H]], checks: Checks[H]) -> None:
    for forgery, name, forged in forged_histories:
        finding = next(checks[name](forged), None)
        if not finding:
            raise Failure(f"the checks miss {forgery}")
        print(f"Forged {forgery}, and caught it: {finding}")


def _keep_evidence(bench: Bench, victims: Sequence[Victim], history: History, functions: durable.History) -> None:
    folder = PROJECT / f"target/bench/faults-{bench.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "history.json").write_text(json.dumps(asdict(history)))
    (folder / "functions.json").write_text(json.dumps(asdict(functions)))
    for place, victim in enumerate(victims):
        shutil.copy(victim.process.log, folder / f"{victim.role}-{place}.log")
    print(f"The history and the logs are in {folder}")

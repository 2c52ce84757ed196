"""Finding jobs, changing many at once, and the outbox."""

import json
import time
from functools import partial

from ..api import Api, Job, http_job
from ..bench import Bench
from ..contenders import ROOMY, Contender, database_of, start
from ..databases import Database
from ..figures import heading, show, show_against
from ..load import p50, p99, submit_millis_during, submits_a_second
from ..nginx import Nginx
from ..process import Failure, wait_until
from ..rounds import in_turns

# Each matches nothing, so that it has to look at all that it cannot rule out.
FRUITLESS = ["error=absent", "to=2001-01-01T00:00:00Z", "label=order:absent", "type=report&key=absent"]


def search(bench: Bench, target: Nginx) -> None:
    """a look-up by label among 1,000,000 jobs, and submits beside slow filters"""
    count, job = bench.scaled(1_000_000), http_job(target.hook)
    for name in bench.sluices():
        heading(f"{name}: {count:,} labelled jobs")
        with start(bench, name) as sluice:
            api = sluice.api
            api.pause()
            api.store({**job, "labels": {"order": str(number)}} for number in range(count))
            orders = range(0, count, max(1, count // 50))
            show("a look-up by label, p50", p50([_look_up_millis(api, order) for order in orders]), "ms", most=10)
            for query in FRUITLESS:
                millis = submit_millis_during(sluice, job, partial(_list_for, api, query, bench.seconds))
                show(f"the slowest submit beside ?{query}", max(millis), "ms", most=250)


def _look_up_millis(api: Api, order: int) -> float:
    began = time.perf_counter()
    found = [job["labels"] for job in api.get(f"/v1/jobs?label=order:{order}")["items"]]
    if found != [{"order": str(order)}]:
        raise Failure(f"the look-up of order {order} gave {found}")
    return 1000 * (time.perf_counter() - began)


def _list_for(api: Api, query: str, seconds: int) -> None:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        api.send("GET", f"/v1/jobs?{query}")


def bulk(bench: Bench, target: Nginx) -> None:
    """a submit's p99 while 100,000 jobs are cancelled, retried and deleted, with a heap of 128 MB"""
    count = bench.scaled(100_000)
    for name in bench.sluices():
        heading(f"{name}: changing {count:,} jobs under -Xmx128m")
        with start(bench, name, heap="128m") as sluice:
            sluice.api.pause()
            sluice.api.fill(http_job(target.hook, key="many"), count)
            for action in "cancel", "retry", "delete":
                millis = submit_millis_during(
                    sluice, http_job(target.hook), partial(_change, sluice.api, action, count)
                )
                show(f"    p99 of {len(millis):,} submits beside it", p99(millis), "ms", most=250)


def _change(api: Api, action: str, count: int) -> None:
    began = time.perf_counter()
    answer = api.post(f"/v1/jobs/{action}", {"filter": {"key": "many"}})
    if answer["changed"] != count:
        raise Failure(f"a bulk {action} of {count:,} jobs gave {answer}")
    show(f"a bulk {action}", time.perf_counter() - began, "s")


def outbox(bench: Bench, target: Nginx) -> None:
    """how fast PostgreSQL's outbox is drained, against submits by REST"""
    name, job, rows = bench.sluice_on_postgres(), http_job(target.hook), bench.scaled(20_000)
    settings = {**ROOMY, "sluice.postgres.schema": "sluice", "sluice.postgres.outbox": "true"}
    heading(f"{name}: into a paused queue")
    with database_of(bench, name) as database, start(bench, name, settings, database=database) as sluice:
        sluice.api.pause()
        turns = partial(submits_a_second, bench, sluice, job), partial(_drained_a_second, sluice, database, job, rows)
        rest, drained = in_turns(bench.rounds, *turns)
        show_against(f"{rows:,} rows of the outbox, against submits by REST", drained, rest, "jobs/s", least=0.5)


def _drained_a_second(sluice: Contender, database: Database, job: Job, rows: int) -> float:
    """From before the insert until the last row is a job."""
    time.sleep(0.2)  # Submits that wrk left unanswered are still being stored.
    expected = sluice.api.count("queued") + rows
    began = time.perf_counter()
    database.execute(f"INSERT INTO sluice.outbox (job) SELECT '{json.dumps(job)}' FROM generate_series(1, {rows})")
    wait_until(lambda: sluice.api.count("queued") >= expected, "the outbox to drain", every=0.02)
    return rows / (time.perf_counter() - began)

"""Many queues, and replicas whose database is far away."""

import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from .. import builds
from ..api import Job, http_job
from ..bench import Bench
from ..contenders import Contender, database_of, start
from ..databases import Database
from ..figures import heading, show, show_against
from ..load import CONNECTIONS, jobs_a_second, jobs_a_second_together, p50, submits_a_second, warm_up
from ..nginx import Nginx
from ..process import Process, free_port, is_listening
from ..rounds import in_turns

MILLIS_EACH_WAY = 5
# PostgreSQL answers these with one byte each: whether it speaks TLS, which here it does not, and GSSAPI.
_GSSENC_REQUEST, _SSL_REQUEST = struct.pack("!II", 8, 80877104), struct.pack("!II", 8, 80877103)


def queues(bench: Bench, target: Nginx) -> None:
    """jobs a second with 1,000 queues against one, on both databases"""
    names = [f"queue-{number}" for number in range(bench.scaled(1_000))]
    spread = [http_job(target.hook, queue=queue) for queue in names]
    for name in bench.sluices("sqlite", "postgres"):
        heading(f"{name}: {len(names):,} queues against one")
        with start(bench, name) as small, start(bench, name) as large:
            large.api.send_each("PUT", (f"/v1/queues/{queue}" for queue in names), {})
            warm_up(bench, small, target)
            warm_up(bench, large, target)
            load = partial(jobs_a_second, bench, target=target)
            turns = partial(load, large), partial(load, small), partial(load, large, jobs=spread)
            idle, one, busy = in_turns(bench.rounds, *turns)
            show_against("with all the jobs in one of them", idle, one, "jobs/s", least=0.9)
            show_against("with the jobs spread over them", busy, one, "jobs/s", least=0.9)


def link(bench: Bench, target: Nginx) -> None:
    """submits and replicas with 5 ms added each way to PostgreSQL"""
    name, job = bench.sluice_on_postgres(), http_job(f"{target.url}/unlogged")
    heading(f"{name}: {MILLIS_EACH_WAY} ms each way to PostgreSQL")
    with database_of(bench, name) as near, _far(bench, near) as far, start(bench, name, database=far) as first:
        trip = p50([_round_trip_millis(far) for _ in range(11)])
        show("a round trip", trip, "ms")
        warm_up(bench, first, target)
        first.api.await_empty()
        millis = p50([first.api.millis("POST", "/v1/jobs", job) for _ in range(bench.scaled(50))])
        show("one client's submit, p50", millis, "ms")
        show("    in round trips", millis / trip, most=6)

        # What is left over is Sluice's own work.
        show("a claim that brings an outcome, in round trips", int(_claim_millis(bench, first) / trip), most=2)

        plain, keyed = in_turns(bench.rounds, *(partial(_submits, bench, first, job, it) for it in (False, True)))
        show_against(f"{CONNECTIONS} clients with an Idempotency-Key, against without", keyed, plain, "a s", least=0.7)

        first.api.send_each("PUT", ["/v1/queues/left", "/v1/queues/right"], {})
        left, right = ([http_job(target.hook, queue=queue)] for queue in ("left", "right"))

        def two_replicas() -> float:
            with start(bench, name, database=far) as second:
                warm_up(bench, second, target)
                return jobs_a_second_together(bench, [(first, left), (second, right)], target)

        one, two = in_turns(bench.rounds, partial(jobs_a_second, bench, first, target, jobs=left), two_replicas)
        show_against("two replicas on separate queues, against one", two, one, "jobs/s", least=1.6)


def _claim_millis(bench: Bench, sluice: Contender) -> float:
    """Each settles the job before, and takes the next from a backlog."""
    jobs = bench.scaled(50)
    sluice.api.send("PUT", "/v1/types/work", {})
    sluice.api.fill({"type": "work"}, jobs)
    claimed: list[Job] = []
    millis = []
    for _ in range(jobs + 1):
        outcomes = [{"claim": item["claim"], "outcome": "succeeded"} for item in claimed]
        began = time.perf_counter()
        claimed = sluice.api.post("/v1/claims", {"worker": "bench", "types": ["work"], "settle": outcomes})["items"]
        millis.append(1000 * (time.perf_counter() - began))
    return p50(millis)


def _submits(bench: Bench, sluice: Contender, job: Job, idempotent: bool) -> float:
    rate = submits_a_second(bench, sluice, job, idempotent)
    sluice.api.await_empty()
    return rate


@contextmanager
def _far(bench: Bench, database: Database) -> Iterator[Database]:
    port = free_port()
    with Process(builds.node("link", port, database.port, MILLIS_EACH_WAY), bench.new_folder()) as process:
        process.await_ready(lambda: is_listening(port))
        yield replace(database, port=port)


def _round_trip_millis(database: Database) -> float:
    """Of the second exchange, since the first also waits for PostgreSQL to fork."""
    with socket.create_connection(("127.0.0.1", database.port), timeout=10) as connection:
        for request in _SSL_REQUEST, _GSSENC_REQUEST:
            began = time.perf_counter()
            connection.sendall(request)
            connection.recv(1)
        return 1000 * (time.perf_counter() - began)

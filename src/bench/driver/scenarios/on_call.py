"""What logs, streams of events and stored figures cost."""

import json
import random
import socket
import sqlite3
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from ..bench import Bench
from ..contenders import Contender, beside_released, start
from ..crowd import Crowd, request
from ..figures import heading, show, show_against
from ..nginx import Nginx
from ..process import Failure
from ..rounds import in_turns
from .pull import race_once

MOST_STREAMS = 2_000
TYPES = 100
HOUR, DAY = 3_600_000, 86_400_000


def logs(bench: Bench, target: Nginx) -> None:
    """the pull race, while one job of its worker logs 10,000 lines a second"""
    for name in bench.sluices("sqlite", "postgres"):
        heading(f"{name}: a handler that logs 10,000 lines a second")
        quiet, logging = in_turns(
            bench.rounds, *(partial(race_once, bench, name, target, it) for it in ("sluice", "sluice-logging"))
        )
        show_against("the other jobs, against none that logs", logging, quiet, "jobs/s", least=0.9)


def streams(bench: Bench, _: Nginx) -> None:
    """1,000 running jobs, each followed, under -Xmx128m; and streams past the limit"""
    count = bench.scaled(1_000)
    for name in bench.sluices("sqlite", "postgres"):
        heading(f"{name}: {count:,} streams of events under -Xmx128m")
        with start(bench, name, heap="128m") as sluice, ExitStack() as followers:
            sluice.api.send("PUT", "/v1/types/followed", {})
            sluice.api.change_queue(concurrency=count, keyConcurrency=count)
            sluice.api.fill({"type": "followed"}, count)
            ask = {"worker": "bench", "types": ["followed"], "max": count, "lease": "10m"}
            jobs = sluice.api.post("/v1/claims", ask)["items"]
            sockets = [followers.enter_context(_follow(sluice, job["id"])) for job in jobs]
            times = [_time_a_line(sluice, jobs, sockets, number) for number in range(1, 21)]
            show("a line for each, until all followers have theirs", median(times), "ms")
            show("peak resident", sluice.process.peak_resident_mb(), "MB")

            more = [request("GET", f"/v1/jobs/{jobs[0]['id']}/events")] * (MOST_STREAMS - len(jobs) + 100)
            with Crowd(sluice.api.port, more) as crowd:
                statuses = crowd.statuses()
            show("streams that are served at once", len(jobs) + statuses["200"], least=1_000, most=MOST_STREAMS)
            show("streams past that, which got 429", statuses["429"], least=len(more) - statuses["200"])


def _follow(sluice: Contender, job: str) -> socket.socket:
    follower = socket.create_connection(("127.0.0.1", sluice.api.port), timeout=60)
    follower.sendall(request("GET", f"/v1/jobs/{job}/events"))
    _await_text(follower, "running")
    return follower


def _await_text(follower: socket.socket, text: str) -> None:
    seen = b""
    while text.encode() not in seen:
        if not (more := follower.recv(65536)) or b"problem+json" in more:
            raise Failure(f"a stream ended before {text!r}: {seen + more!r}")
        seen += more


def _time_a_line(sluice: Contender, jobs: list[dict[str, str]], followers: list[socket.socket], number: int) -> float:
    line = {"number": number, "text": f"line {number}."}
    began = time.perf_counter()
    sluice.api.post("/v1/claims/heartbeat", {"items": [{"claim": job["claim"], "log": [line]} for job in jobs]})
    for follower in followers:
        _await_text(follower, f"line {number}.")
    return (time.perf_counter() - began) * 1000


def stats(bench: Bench, target: Nginx) -> None:
    """reading a month of 100 types' figures; with --released, what keeping them costs the pull race"""
    for name in bench.sluices("sqlite", "postgres"):
        heading(f"{name}: stored figures")
        with start(bench, name) as sluice:
            _store_a_month(sluice)
            month = json.loads(sluice.api.send("GET", "/v1/stats?from=30d"))
            if len(month["items"]) < 30 or month["total"]["accepted"] < 30 * TYPES:
                raise Failure(f"the month is not whole: {month['total']}")
            for what, query, most in ("a month", "from=30d", 100), ("a day", "from=24h", None):
                times = [sluice.api.millis("GET", f"/v1/stats?{query}") for _ in range(21)]
                show(f"{what} of {TYPES} types, the median of 21 reads", median(times), "ms", most=most)
        if len(builds := beside_released(bench, name)) == 2:
            ours, theirs = in_turns(bench.rounds, *(partial(race_once, bench, it, target) for it in builds))
            show_against("the pull race, against a build that keeps none", ours, theirs, "jobs/s", least=0.97)


def _store_a_month(sluice: Contender) -> None:
    """Writes the rows that a month would leave, with times spread over 100 buckets of each histogram."""
    now, dice = int(time.time() * 1000), random.Random(1)
    histogram = [100, *(part for bucket in range(40, 140) for part in (bucket, dice.randint(1, 1000)))]
    figures = _varints([50_000, 49_000, 1_000, 3_000, *histogram, *histogram])
    ranges = [(span, (now - 30 * DAY) // span * span, now) for span in (HOUR, DAY)]
    if sluice.database:
        for span, first, last in ranges:
            sluice.database.execute(
                f"INSERT INTO stats SELECT {span}, began, 'default', 'type-' || n, '\\x{figures.hex()}'"
                f" FROM generate_series({first}, {last}, {span}) AS began, generate_series(1, {TYPES}) AS n"
            )
        return
    rows = (
        (span, began, "default", f"type-{number}", figures)
        for span, first, last in ranges
        for began in range(first, last, span)
        for number in range(TYPES)
    )
    with closing(sqlite3.connect(sluice.process.log.parent / "data/sluice.db", timeout=60)) as database, database:
        database.executemany("INSERT INTO stats VALUES (?, ?, ?, ?, ?)", rows)


def _varints(numbers: Iterable[int]) -> bytes:
    encoded = bytearray()
    for rest in numbers:
        while rest >= 0x80:
            encoded.append(rest & 0x7F | 0x80)
            rest >>= 7
        encoded.append(rest)
    return bytes(encoded)

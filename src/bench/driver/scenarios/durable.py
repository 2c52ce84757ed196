"""Durable functions: what a step costs, and what suspended jobs do."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from statistics import median

from .. import builds
from ..api import BODY, Api
from ..bench import Bench
from ..contenders import Contender, beside_released, client_of, database_of, start, worker
from ..figures import heading, show, show_against
from ..load import pickup_p50, warm_up, warm_up_seconds
from ..nginx import Nginx
from ..process import Failure, run
from ..rounds import in_turns
from ..sink import Sink

CALLERS, STEPS = 100, 10
# How many times the rate of these Sluice should reach. The released build saves a checkpoint for each step.
OF_OTHERS = {"dbos": 5, "released-sqlite": 1.5}

# The most that a call of the workers' protocol takes, and how many such calls fill the store side by side.
ITEMS, FILLERS = 1_000, 4
# What the suspended jobs wait for, in turn.
ENTRIES: list[dict[str, object]] = [
    {"name": "trial", "kind": "sleep", "for": "30d"},
    {"name": "approved", "kind": "wait", "signals": ["approved"], "for": "7d"},
    {"name": "approved", "kind": "wait", "signals": ["approved"]},
]


@dataclass(frozen=True)
class Trial:
    callers: int
    steps: int
    """In each function."""
    seconds: float = 0
    """With none, each caller runs one function."""


@dataclass(frozen=True)
class Figures:
    rate: float
    """Steps a second."""
    step: float
    """The median of the ms that a handler waited for a step."""
    function: float
    """The mean of the ms that a caller waited for a function."""


def steps(bench: Bench, _: Nginx) -> None:
    """100 callers run functions of ten steps, and then one does, against DBOS and job.save"""
    for name in bench.sluices("sqlite", "postgres"):
        others = (["dbos"] if name.endswith("postgres") else []) + beside_released(bench, name)[1:]
        heading(f"{name}: functions of {STEPS} steps")
        *theirs, ours = in_turns(bench.rounds, *(partial(_crowd_and_lone, bench, it) for it in (*others, name)))
        rates, lone_steps, lone_functions = zip(*ours, strict=True)
        if not others:
            show(f"{CALLERS} callers", median(rates), "steps/s")
            show("one caller's step", median(lone_steps), "ms")
        for other, rounds in zip(others, theirs, strict=True):
            their_rates, their_steps, their_functions = zip(*rounds, strict=True)
            against, most = ("against DBOS", 1) if other == "dbos" else (f"against job.save on {other}", None)
            show_against(f"{CALLERS} callers, {against}", rates, their_rates, "steps/s", OF_OTHERS.get(other))
            show_against(f"one caller's step, {against}", lone_steps, their_steps, "ms", most=most)
            show_against(f"one caller's function, {against}", lone_functions, their_functions, "ms")


def _crowd_and_lone(bench: Bench, name: str) -> tuple[float, float, float]:
    crowd, lone = _measure(bench, name, [Trial(callers, STEPS, bench.seconds) for callers in (CALLERS, 1)])
    show(f"a round of {name}, with a lone step of {lone.step:.2f} ms", crowd.rate, "steps/s")
    return crowd.rate, lone.step, lone.function


def long_function(bench: Bench, _: Nginx) -> None:
    """the time of a function of 1,000 steps, and of ten times as many"""
    few = bench.scaled(1_000)
    for name in bench.sluices("sqlite", "postgres"):
        heading(f"{name}: one long function")
        rounds = [_measure(bench, name, [Trial(1, few), Trial(1, 10 * few)]) for _round in range(bench.rounds)]
        short, long = ([it.function / 1000 for it in figures] for figures in zip(*rounds, strict=True))
        # In proportion it would be 10, and a cost that grew with the steps before would near 100.
        show_against(f"{10 * few:,} steps, against {few:,}", long, short, "s", most=12)


def _measure(bench: Bench, name: str, trials: Sequence[Trial]) -> list[Figures]:
    """In one Node process, on a new store."""

    def after_warm_up(engine: str, port: int, seconds: float) -> list[Figures]:
        plan = json.dumps([asdict(it) for it in (Trial(CALLERS, STEPS, seconds), *trials)])
        printed = run(builds.node("steps", engine, port, plan, client=client_of(bench, name)), 600)
        return [Figures(**it) for it in json.loads(printed.splitlines()[-1])[1:]]

    for_node = bench.warm_up / 4
    if name == "dbos":
        with database_of(bench, name) as database:
            return after_warm_up(name, database.port, for_node)
    with start(bench, name) as sluice:
        engine = "sluice-saves" if name.startswith("released-") else "sluice"
        return after_warm_up(engine, sluice.api.port, max(for_node, warm_up_seconds(bench, sluice.process)))


def suspended(bench: Bench, target: Nginx) -> None:
    """memory while 1,000,000 jobs are suspended, and pickup beside them"""
    fifth = bench.scaled(200_000)
    for name in bench.sluices():
        heading(f"{name}: {5 * fifth:,} suspended jobs under -Xmx128m")
        with start(bench, name, heap="128m") as full, start(bench, name, heap="128m") as idle:
            for sluice in full, idle:
                # Submits would wait at a queue with just as many suspended jobs as it may have.
                at_once = ITEMS * FILLERS
                sluice.api.change_queue(suspendedCapacity=10 * fifth, concurrency=at_once, keyConcurrency=at_once)
                sluice.api.send("PUT", "/v1/types/sleeper", {})
            began = time.perf_counter()
            for _ in range(5):
                _fill(full.api, fifth)
                show(f"resident with {full.api.count('suspended'):,} suspended", full.process.resident_mb(), "MB")
            show("submitted, claimed and suspended at", 5 * fifth / (time.perf_counter() - began), "jobs/s")
            _compare_pickup(bench, full, idle, target)
            show("resident at most", full.process.peak_resident_mb(), "MB")
            if (left := full.api.count("suspended")) != 5 * fifth:
                raise Failure(f"{left:,} of {5 * fifth:,} jobs are suspended")


def _fill(api: Api, count: int) -> None:
    with ThreadPoolExecutor(FILLERS) as threads:
        list(threads.map(partial(_suspend, api), (min(ITEMS, count - done) for done in range(0, count, ITEMS))))


def _suspend(api: Api, count: int) -> None:
    """Submits that many jobs, and does for as many what a worker would."""
    api.fill({"type": "sleeper", "input": BODY}, count)
    while count:
        claim = {"worker": "filler", "types": ["sleeper"], "max": count, "lease": "5m", "wait": "1m"}
        if not (jobs := api.post("/v1/claims", claim)["items"]):
            raise Failure("no job came within a minute")
        entries = [{"claim": job["claim"], **ENTRIES[place % len(ENTRIES)]} for place, job in enumerate(jobs)]
        _send_items(api, "/v1/claims/steps", entries, "held")
        outcomes = [{"claim": it["claim"], "outcome": "suspended", "on": [it["name"]]} for it in entries]
        _send_items(api, "/v1/claims/settle", outcomes, "settled")
        count -= len(jobs)


def _send_items(api: Api, path: str, items: Sequence[object], status: str) -> None:
    for answer in api.post(path, {"items": items})["items"]:
        if answer["status"] != status:
            raise Failure(f"{path} answered {answer}")


def _compare_pickup(bench: Bench, full: Contender, idle: Contender, target: Nginx) -> None:
    for sluice in full, idle:
        warm_up(bench, sluice, target)
    with Sink() as sink, worker(bench, full), worker(bench, idle):
        for job_type, whose in ("http", "an http job"), ("call", "a Node worker"):
            pickups = [partial(pickup_p50, bench, it, sink, job_type) for it in (full, idle)]
            in_turns(1, *pickups)  # Warms both up.
            beside, alone = in_turns(bench.rounds, *pickups)
            show_against(f"pickup p50 of {whose}, against an empty queue's", beside, alone, "ms", most=2)

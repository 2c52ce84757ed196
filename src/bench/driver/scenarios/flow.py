"""Whether a claim costs only what it returns, and a workflow only its steps."""

import time
import uuid
from collections.abc import Callable
from functools import partial

from ..api import BATCH, BODY, Api, Job, http_job
from ..bench import Bench
from ..contenders import start
from ..figures import heading, show, show_against
from ..load import p50
from ..nginx import Nginx
from ..process import Failure
from ..rounds import in_turns

JOB: Job = {"type": "work", "input": BODY}
JOBS_A_KEY = 10


def held_back(bench: Bench, _: Nginx) -> None:
    """a worker's claim and pickup beside 100,000 jobs that it should not get"""
    keys = [f"tenant-{number}" for number in range(bench.scaled(100_000 // JOBS_A_KEY))]
    jobs = [{**JOB, "key": key} for key in keys] * JOBS_A_KEY
    cases: dict[str, Callable[[Api, list[Job]], object]] = {
        "of another type": lambda api, jobs: api.store({**job, "type": "other"} for job in jobs),
        "of lower priority": lambda api, jobs: api.store({**job, "priority": -1} for job in jobs),
        "blocked": _block,
        "of paused keys": _pause,
        "of keys with an open breaker": partial(
            _use_up, {"breaker": {"failures": 1, "cooldown": "1h"}}, {"outcome": "failed", "error": "down"}
        ),
        "of keys at their rate": partial(_use_up, {"keyRate": 0.0001}, {"outcome": "succeeded"}),
    }
    for name in bench.sluices():
        heading(f"{name}: p50 beside {len(jobs):,} jobs of {len(keys):,} keys, against an empty queue")
        for case, hold_back in cases.items():
            with start(bench, name) as empty, start(bench, name) as full:
                for api in empty.api, full.api:
                    api.send_each("PUT", ["/v1/types/work", "/v1/types/other"], {})
                hold_back(full.api, jobs)
                turns = (partial(_pick_up, it.api) for it in (empty, full))
                alone, beside = (
                    list(zip(*it, strict=True)) for it in in_turns(bench.scaled(50 * bench.rounds), *turns)
                )
            show_against(f"{case}: from submit to claimed", beside[0], alone[0], "ms", most=2)
            show_against("    the claim alone", beside[1], alone[1], "ms", most=2)


def _block(api: Api, jobs: list[Job]) -> None:
    gate = {**JOB, "name": "gate", "delay": "1h"}
    api.store({**job, "after": ["gate"]} if place % BATCH else gate for place, job in enumerate(jobs))


def _pause(api: Api, jobs: list[Job]) -> None:
    api.store(jobs)
    api.send_each("POST", {f"/v1/queues/default/keys/{job['key']}/pause" for job in jobs})


def _use_up(limit: dict[str, object], outcome: dict[str, object], api: Api, jobs: list[Job]) -> None:
    """Ends one job of each key in a way that makes this limit hold the rest."""
    api.change_queue(keyConcurrency=1, **limit)
    api.store(jobs)
    while items := _claim(api, 1000):
        _settle(api, items, outcome)
    if api.count("queued") < len(jobs) / 2:
        raise Failure(f"{limit} did not hold the jobs back")


def _pick_up(api: Api) -> tuple[float, float]:
    """The milliseconds of a submit and a claim together, and of the claim."""
    began = time.perf_counter()
    job = api.post("/v1/jobs", {**JOB, "key": str(uuid.uuid4())})
    submitted = time.perf_counter()
    items = _claim(api, 1)
    claimed = time.perf_counter()
    if [item["id"] for item in items] != [job["id"]]:
        raise Failure(f"the claim should give {job['id']}, not {items}")
    _settle(api, items, {"outcome": "succeeded"})
    return 1000 * (claimed - began), 1000 * (claimed - submitted)


def _claim(api: Api, most: int) -> list[Job]:
    return api.post("/v1/claims", {"worker": "bench", "types": ["work"], "max": most})["items"]


def _settle(api: Api, items: list[Job], outcome: dict[str, object]) -> None:
    api.post("/v1/claims/settle", {"items": [{"claim": item["claim"], **outcome} for item in items]})


def workflows(bench: Bench, target: Nginx) -> None:
    """the time of a step in workflows of 1,000 and of 10,000 steps: a chain, and a fan-in"""
    small = min(BATCH // 10, max(2, bench.scaled(1_000)))
    step = http_job(f"{target.url}/unlogged")
    for name in bench.sluices():
        heading(f"{name}: workflows, from the submit to the end")
        with start(bench, name) as sluice:
            for shape, build in ("chain", _chain), ("fan-in", _fan_in):
                runs = (partial(_millis_a_step, sluice.api, build(step, size)) for size in (small, 10 * small))
                short, long = in_turns(bench.rounds, *runs)
                show(f"a {shape} of {10 * small:,} steps", p50(long) * 10 * small / 1000, "s")
                show_against(f"    a step of it, against one of {small:,}", long, short, "ms", most=1.5)


def _chain(step: Job, size: int) -> list[Job]:
    return [{**step, "name": f"s{place}", "after": [f"s{place - 1}"] if place else []} for place in range(size)]


def _fan_in(step: Job, size: int) -> list[Job]:
    names = [f"s{place}" for place in range(size - 1)]
    return [*({**step, "name": name} for name in names), {**step, "after": names}]


def _millis_a_step(api: Api, steps: list[Job]) -> float:
    began = time.perf_counter()
    counts = api.post("/v1/batches?wait=5m", {"jobs": steps})["counts"]
    if counts.get("succeeded") != len(steps):
        raise Failure(f"a workflow of {len(steps):,} steps ended as {counts}")
    return 1000 * (time.perf_counter() - began) / len(steps)

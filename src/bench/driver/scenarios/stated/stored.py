"""The most that can be stored."""

import time
from concurrent.futures import ThreadPoolExecutor

from ...api import Api
from ...crowd import request
from ...figures import show
from ...nginx import Nginx
from ...process import wait_until
from .steps import MIB, TYPE, at_once, check, claim, declare, job, refused, settle, timed, work_off

ERROR = "e" * 2000


def names(api: Api, _: Nginx) -> None:
    """10,000 queues that have each run a job, 1,000 types and 10,000 schedules"""
    queues = ["default", *(f"{number:q>64}" for number in range(9_999))]
    types = [TYPE, *(f"{number:t>64}" for number in range(999))]
    schedule = {"cron": "0 0 1 1 *", "job": job()}
    api.send_each("PUT", (f"/v1/queues/{name}" for name in queues), {})
    api.send_each("PUT", (f"/v1/types/{name}" for name in types), {})
    api.send_each("PUT", (f"/v1/schedules/{number:s>64}" for number in range(10_000)), schedule)
    refused(api, "a queue more", 413, "PUT", "/v1/queues/more", {})
    refused(api, "a type more", 413, "PUT", "/v1/types/more", {})
    refused(api, "a schedule more", 413, "PUT", "/v1/schedules/more", schedule)

    api.store({"type": types[number % 1000], "queue": queue} for number, queue in enumerate(queues))
    left = len(queues)
    while left:
        claimed = claim(api, types=types, **({"queues": queues} if left == len(queues) else {}))
        settle(api, claimed)
        left -= len(claimed)

    wait_until(lambda: api.send("GET", "/q/metrics").count(b"\nsluice_queue_capacity{") == 10_000, "gauges", every=1)
    check(api.send("GET", "/q/metrics").count(b"\nsluice_job_run_seconds_count{") == 10_000, "series are missing")
    timed(api, "a scrape", "GET", "/q/metrics")
    at_once(api, "scrapes at once", [request("GET", "/q/metrics")] * 4, "200")
    for path in "/", "/queues", "/schedules", "/v1/queues?limit=1000", "/v1/workers":
        at_once(api, f"{path} at once", [request("GET", path)] * 20, "200", "429", "503")


def histories(api: Api, _: Nginx) -> None:
    """1,000 jobs with 40 long failures that fall due together, and one with 1,000"""
    declare(api)
    api.fill(job(retry={"attempts": 100}), 1000)
    for failure in range(40):
        claimed: list[dict[str, object]] = []
        while len(claimed) < 1000:
            claimed += claim(api)
        settle(api, claimed, "failed", error=ERROR, retryAfter="3s" if failure == 39 else "1ms")
    due = time.monotonic() + 3
    wait_until(lambda: api.count("queued") == 1000, "them to fall due")
    show("from their time until all are queued", max(0.0, time.monotonic() - due), "s")
    at_once(api, "lists of them", [request("GET", "/v1/jobs?limit=1000")] * 20, "200", "429")
    check(len(list(api.jobs("state=queued"))) == 1000, "a list leaves jobs out")
    work_off(api, 1000)

    last = api.post("/v1/jobs", job(retry={"attempts": 1000}))["id"]
    for hundred in range(10):
        began = time.perf_counter()
        work_off(api, 100, "failed", error=ERROR, retryAfter="1ms")
        if hundred in (0, 9):
            show(f"each of the attempts up to {100 * hundred + 100}", (time.perf_counter() - began) * 10, "ms")
    check(len(api.get(f"/v1/jobs/{last}")["attempts"]) == 1000, "attempts are missing")
    for path in f"/v1/jobs/{last}", f"/jobs/{last}":
        at_once(api, "read at once", [request("GET", path)] * 50, "200", "429")


def callbacks(api: Api, target: Nginx) -> None:
    """200 jobs with callbacks of nearly 1 MiB"""
    declare(api)
    heavy = job(delay="5s", callback={"url": f"{target.url}/unlogged", "secret": ["whsec_" + "A" * 32]})
    heavy["callback"]["headers"] = {"x-pad": "x" * (MIB - 1000)}
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: api.post("/v1/jobs", heavy), range(200)))
    wait_until(lambda: api.count("queued") == 200, "them to fall due")
    check(len(list(api.jobs("state=queued"))) == 200, "a list leaves jobs out")
    timed(api, "their page", "GET", "/jobs")
    work_off(api, 100)
    timed(api, "cancelling half of them", "POST", "/v1/jobs/cancel", {"filter": {"type": TYPE}})
    api.await_empty()
    timed(api, "deleting them", "POST", "/v1/jobs/delete", {"filter": {"type": TYPE}})


PARTS = [names, histories, callbacks]

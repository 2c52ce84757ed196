"""The largest requests."""

import json

from ...api import BATCH, Api
from ...crowd import request
from ...figures import show
from ...nginx import Nginx
from .steps import MIB, at_once, check, claim, declare, job, padded, refused, settle, succeeded, timed, work_off


def jobs(api: Api, _: Nginx) -> None:
    """the largest jobs, results and calls of a worker"""
    declare(api)
    timed(api, "a job of 1 MiB", "POST", "/v1/jobs", padded(job(input="PAD"), MIB))
    refused(api, "a byte more", 413, "POST", "/v1/jobs", padded(job(input="PAD"), MIB + 1))
    at_once(api, "at once", [request("POST", "/v1/jobs", job(input="x" * (MIB - 100)))] * 100, "202", "429")
    work_off(api, api.count("queued"), most=3, result="x" * (4 * MIB - 2))

    name, labels = "é" * 256, {f"{number:é>256}": "é" * 256 for number in range(16)}
    widest = job(key=name, labels=labels, timeout="3650d", retry={"attempts": 1000, "backoff": "3650d"})
    api.store([{**widest, "input": json.loads("[" * 60 + "]" * 60)}] * 250)
    at_once(api, "lists of jobs with 16 long labels", [request("GET", "/v1/jobs?limit=1000")] * 50, "200", "429")
    refused(api, "JSON 65 deep", 400, "POST", "/v1/jobs", job(input=json.loads("[" * 64 + "]" * 64)))
    work_off(api, 250)

    api.fill(job(), 1000)
    claimed = claim(api)
    for some in range(0, 1000, 250):
        beats = [{"claim": each["claim"], "checkpoint": "x" * 65_000} for each in claimed[some : some + 250]]
        timed(api, "a heartbeat of 16 MB of checkpoints", "POST", "/v1/claims/heartbeat", {"items": beats})
    settle(api, claimed[:900], "failed", error="e" * 2000, stack="s" * 16_384, retryAfter="1ms")
    settle(api, claimed[900:910], spawn=[job()] * 1000)
    work_off(api, 900 + 10_000)


def batches(api: Api, _: Nginx) -> None:
    """the largest batches, workflows and schedules"""
    declare(api)
    many, large = {"jobs": [job(input="PAD")] * BATCH}, {"jobs": [job(input="PAD")] * 17}
    timed(api, "10,000 jobs in 16 MiB", "POST", "/v1/batches", padded(many, 16 * MIB))
    timed(api, "17 jobs in 16 MiB", "POST", "/v1/batches", padded(large, 16 * MIB))
    refused(api, "a byte more", 413, "POST", "/v1/batches", padded(large, 16 * MIB + 1))
    refused(api, "a job more", 413, "POST", "/v1/batches", {"jobs": [job()] * (BATCH + 1)})
    work_off(api, BATCH + 17)

    first = [job(name=f"a{number}") for number in range(100)]
    after = [job(name=f"b{number}", after=[step["name"] for step in first]) for number in range(1000)]
    timed(api, "a workflow of 100,000 edges", "POST", "/v1/batches", {"jobs": first + after})
    work_off(api, 1100)

    for name, batch in ("many", many), ("large", large):
        path = f"/v1/schedules/{name}"
        timed(api, "a schedule of 16 MiB", "PUT", path, padded({"cron": "0 0 1 1 *", "batch": batch}, 16 * MIB))
        at_once(api, "read at once", [request("GET", path)] * 6, "200", "429")
        at_once(api, "its page at once", [request("GET", f"/schedules/{name}")] * 6, "200", "429")
        at_once(api, "run at once", [request("POST", f"{path}/run")] * 4, "202", "200", "429", "503")


def built_in(api: Api, target: Nginx) -> None:
    """the largest reports and fetches"""
    rows = b"".join(b"group-%05d,1.25\n" % (number % 50_000) for number in range(16 * MIB // 17 - 1))
    result = succeeded(api, "/v1/reports?wait=2m&groupBy=g&metrics=count,sum:n", b"g,n\n" + rows)
    show("groups in an upload of 16 MiB", len(result["groups"]))
    wide = b",".join(b"c%d" % number for number in range(16_384))
    succeeded(api, "/v1/reports?wait=2m&metrics=count", wide + b"\n" + b"x" * MIB + b",1" * 16_383)
    fetch = {"type": "fetch", "input": {"urls": [f"{target.url}/unlogged"] * 1000, "parallelism": 1000}}
    pages = succeeded(api, "/v1/jobs?wait=2m", fetch)["pages"]
    check(not any(page.get("error") for page in pages), "a page failed")
    show("pages of a fetch", len(pages))


PARTS = [jobs, batches, built_in]

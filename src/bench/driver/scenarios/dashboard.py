"""What looking at the queue costs."""

from collections.abc import Callable
from functools import partial
from statistics import median

from ..api import Api, http_job
from ..bench import Bench
from ..contenders import Contender, start
from ..figures import heading, show
from ..load import jobs_a_second, warm_up
from ..nginx import Nginx
from ..process import repeating
from ..rounds import in_turns, ratio

# An open overview asks for nothing but its own page again; see dashboard/live.js.
POLLED = "/"
POLL_SECONDS = 2


def pages(bench: Bench, target: Nginx) -> None:
    """the time of each dashboard page and list with 1,000,000 jobs stored"""
    for name in bench.sluices():
        with start(bench, name) as sluice:
            api = sluice.api
            _store_jobs(bench, api, target)
            stored = api.count("queued", "succeeded", "failed", "cancelled")
            heading(f"{name}: {stored:,} jobs stored, medians of 11 calls")
            job = api.get("/v1/jobs?state=failed&limit=1")["items"][0]
            shown = ["/", "/jobs", "/jobs?state=failed", f"/jobs/{job['id']}", "/batches", "/schedules"]
            filters = ["", "?state=failed", "?key=rare", "?key=absent", "?type=report", f"?batch={job['batch']}"]
            for path in [*shown, *(f"/v1/jobs{query}" for query in filters), "/v1/queues", "/q/metrics"]:
                show(path, median(api.millis("GET", path) for _ in range(11)), "ms", most=100)


def _store_jobs(bench: Bench, api: Api, target: Nginx) -> None:
    """The few failed jobs are the oldest, so that a list which walks from the newest is slow to find them."""
    api.fill(http_job(f"{target.url}/gone", key="rare"), bench.scaled(20))
    api.fill(http_job(target.hook), bench.scaled(49_980))
    api.await_empty()
    api.pause()
    for batch in api.fill(http_job(target.hook), bench.scaled(450_000)):
        api.post(f"/v1/batches/{batch}/cancel")
    api.fill(http_job(target.hook), bench.scaled(500_000))
    api.send("PUT", "/v1/schedules/yearly", {"cron": "0 0 1 1 *", "zone": "UTC", "job": http_job(target.hook)})


def cost(bench: Bench, target: Nginx) -> None:
    """the throughput that an open dashboard costs"""
    for name in bench.sluices():
        heading(f"{name}: with and without a GET of {POLLED} every {POLL_SECONDS} s, medians of {2 * bench.rounds}")
        with start(bench, name) as sluice:
            warm_up(bench, sluice, target)
            load = partial(jobs_a_second, bench, sluice, target)
            closed, opened = in_turns(2 * bench.rounds, load, partial(_while_open, sluice, load))
            show("closed", median(closed), "jobs/s")
            show("open", median(opened), "jobs/s")
            show("cost", 100 * (1 - ratio(opened, closed)), "%", most=3)
            show("the closed rounds differ among themselves by", 100 * (1 - min(closed) / max(closed)), "%")
            show("processor time of one GET", 1000 * _cpu_seconds_a_poll(sluice), "ms")


def _while_open(sluice: Contender, load: Callable[[], float]) -> float:
    with repeating(partial(sluice.api.send, "GET", POLLED), every=POLL_SECONDS):
        return load()


def _cpu_seconds_a_poll(sluice: Contender, polls: int = 1000) -> float:
    """Says what the cost must be where the rounds' noise is larger than it."""
    sluice.api.await_empty()
    before = sluice.process.cpu_seconds()
    for _ in range(polls):
        sluice.api.send("GET", POLLED)
    return (sluice.process.cpu_seconds() - before) / polls

"""The two measurements that most scenarios are made of: jobs a second, and the time from submit to arrival."""

import http.client
import json
import math
import queue
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .api import Job, http_job
from .bench import SOURCES, Bench
from .contenders import Contender
from .nginx import Nginx
from .process import Failure, run
from .sink import Sink

CONNECTIONS = 64


@dataclass(frozen=True)
class Answers:
    began: float
    accepted: set[str]
    statuses: Counter[str]


def submit(
    bench: Bench, to: Contender, jobs: Sequence[Job], seconds: int, connections: int = CONNECTIONS, pause_ms: int = 0
) -> Answers:
    """Has wrk submit these jobs in turn, again and again."""
    bodies, answers = bench.work / "bodies", bench.work / "answers"
    bodies.write_text("".join(json.dumps(job, separators=(",", ":")) + "\n" for job in jobs))
    url = f"http://127.0.0.1:{to.api.port}/v1/jobs"
    wrk = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", SOURCES / "submit.lua", url]
    began = time.time()
    printed = run([*wrk, "--", bodies, answers, pause_ms], timeout=seconds + 60)
    if "Socket errors" in printed:
        raise Failure(f"{to.name} dropped connections:\n{printed}")
    result = Answers(began, set(), Counter())
    with answers.open() as lines:
        for status, location in map(str.split, lines):
            result.statuses[status] += 1
            if status == "202":
                result.accepted.add(location.rpartition("/")[2])
    return result


def jobs_a_second(bench: Bench, to: Contender, target: Nginx, seconds: int = 0, jobs: Sequence[Job] = ()) -> float:
    """From the first submit to the last delivery. Every submit must be accepted, and every job arrive."""
    target.forget()
    answers = submit(bench, to, jobs or [http_job(target.hook)], seconds or bench.seconds)
    if set(answers.statuses) != {"202"}:
        raise Failure(f"{to.name} answered {dict(answers.statuses)}")
    return len(answers.accepted) / (max(target.await_arrivals(answers.accepted).values()) - answers.began)


def warm_up(bench: Bench, contender: Contender, target: Nginx) -> None:
    """In short loads, so that a contender that accepts faster than it delivers is not left with a long backlog."""
    on_the_jvm = "jar" in contender.name
    until = time.monotonic() + (bench.warm_up if on_the_jvm else bench.warm_up / 4)
    while time.monotonic() < until:
        jobs_a_second(bench, contender, target, seconds=min(bench.seconds, 3))


def pickup_millis(to: Contender, sink: Sink, samples: int, **fields: object) -> list[float]:
    """From the submit's first byte to the call's arrival, one job at a time."""
    body = json.dumps(http_job(f"{sink.url}/now", **fields)).encode()
    connection = http.client.HTTPConnection("127.0.0.1", to.api.port, timeout=30)
    millis = []
    for _ in range(samples + 1):
        began = time.perf_counter()
        connection.request("POST", "/v1/jobs", body, {"Content-Type": "application/json"})
        try:
            millis.append((sink.arrivals.get(timeout=30) - began) * 1000)
        except queue.Empty:
            raise Failure(f"{to.name} did not deliver a job within 30 s") from None
        connection.getresponse().read()
        time.sleep(0.005)  # Lets it write the outcome, so that the next job finds it idle.
    connection.close()
    return millis[1:]  # The first one opened the connections.


def p50(values: Sequence[float]) -> float:
    return statistics.median(values)


def p99(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.99 * len(values)) - 1]

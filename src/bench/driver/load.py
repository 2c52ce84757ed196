"""The measurements that most scenarios are made of: jobs a second, and the time from submit to arrival."""

import http.client
import json
import math
import queue
import statistics
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .api import Job, http_job
from .bench import SOURCES, Bench
from .contenders import Contender
from .nginx import Nginx
from .process import Failure, Process, repeating, run
from .sink import Sink

CONNECTIONS = 64


@dataclass(frozen=True)
class Answers:
    began: float
    accepted: set[str]
    statuses: Counter[str]

    def all_accepted(self) -> set[str]:
        if set(self.statuses) != {"202"}:
            raise Failure(f"every submit should get 202, but the answers were {dict(self.statuses)}")
        return self.accepted


def submit(
    bench: Bench,
    to: Contender,
    jobs: Sequence[Job],
    seconds: int,
    connections: int = CONNECTIONS,
    pause_ms: int = 0,
    idempotent: bool = False,
) -> Answers:
    """Has wrk submit these jobs in turn, again and again."""
    bodies, answers = bench.work / f"bodies-{to.api.port}", bench.work / f"answers-{to.api.port}"
    keys = [uuid.uuid4()] if idempotent else []
    bodies.write_text("".join(json.dumps(job, separators=(",", ":")) + "\n" for job in jobs))
    url = f"http://127.0.0.1:{to.api.port}/v1/jobs"
    wrk = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", SOURCES / "submit.lua", url]
    began = time.time()
    printed = run([*wrk, "--", bodies, answers, pause_ms, *keys], timeout=seconds + 60)
    if "Socket errors" in printed:
        raise Failure(f"{to.name} dropped connections:\n{printed}")
    result = Answers(began, set(), Counter())
    with answers.open() as lines:
        for status, location in map(str.split, lines):
            result.statuses[status] += 1
            if status == "202":
                result.accepted.add(location.rpartition("/")[2])
    return result


def submits_a_second(bench: Bench, to: Contender, job: Job, idempotent: bool = False) -> float:
    return len(submit(bench, to, [job], bench.seconds, idempotent=idempotent).all_accepted()) / bench.seconds


def jobs_a_second(bench: Bench, to: Contender, target: Nginx, seconds: int = 0, jobs: Sequence[Job] = ()) -> float:
    return jobs_a_second_together(bench, [(to, jobs or [http_job(target.hook)])], target, seconds)


def jobs_a_second_together(
    bench: Bench,
    loads: Sequence[tuple[Contender, Sequence[Job]]],
    target: Nginx,
    seconds: int = 0,
    connections: int = CONNECTIONS,
) -> float:
    """From the first submit to the last delivery. Every submit must be accepted, and every job arrive."""
    target.forget()
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda load: submit(bench, *load, seconds or bench.seconds, connections), loads))
    accepted = {job for some in answers for job in some.all_accepted()}
    return len(accepted) / (max(target.await_arrivals(accepted).values()) - min(some.began for some in answers))


def warm_up(bench: Bench, contender: Contender, target: Nginx) -> None:
    """In short loads, so that a contender that accepts faster than it delivers is not left with a long backlog."""
    until = time.monotonic() + warm_up_seconds(bench, contender.process)
    while time.monotonic() < until:
        jobs_a_second(bench, contender, target, seconds=min(bench.seconds, 3))


def warm_up_seconds(bench: Bench, process: Process) -> float:
    """A binary has nothing to compile."""
    return {"java": bench.warm_up, "node": bench.warm_up / 4}.get(process.program, min(1, bench.warm_up))


def submit_millis_during(to: Contender, job: Job, work: Callable[[], object]) -> list[float]:
    """The times of one client's submits, 5 ms apart, for as long as the work takes."""
    millis: list[float] = []
    with repeating(lambda: millis.append(to.api.millis("POST", "/v1/jobs", job)), every=0.005):
        work()
    return millis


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
        time.sleep(0.01)  # Lets it write the outcome, so that the next job finds it idle.
    connection.close()
    return millis[1:]  # The first one opened the connections.


def pickup_p50(bench: Bench, to: Contender, sink: Sink, job_type: str) -> float:
    return p50(pickup_millis(to, sink, bench.scaled(100), type=job_type))


def p50(values: Sequence[float]) -> float:
    return statistics.median(values)


def p99(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.99 * len(values)) - 1]

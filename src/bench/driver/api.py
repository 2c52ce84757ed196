"""Sluice's REST API, and the job that every contender is given."""

import http.client
import json
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat
from typing import Any

from .process import Failure, wait_until

Job = dict[str, Any]

BATCH = 10_000

# About 250 bytes.
BODY = {
    "event": "order.paid",
    "order": 7_250_113,
    "customer": {"id": "cus_4f9a1c27", "email": "buyer@example.com", "country": "NL"},
    "lines": [{"sku": "KETTLE-17", "count": 1, "cents": 4995}, {"sku": "TEA-250", "count": 3, "cents": 650}],
}


def http_job(url: str, **fields: object) -> Job:
    return {"type": "http", "input": {"url": url, "body": BODY}, **fields}


class Refused(Failure):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Api:
    def __init__(self, port: int, timeout: float = 330) -> None:
        self.port = port
        self._timeout = timeout

    def send(self, method: str, path: str, body: object = None, idempotency_key: str | None = None) -> bytes:
        """One call on a connection of its own, so that any thread may make it. Any status but 2xx is a failure."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"} if content else {}
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=self._timeout)
        try:
            connection.request(method, path, content, headers)
            reply = connection.getresponse()
            answer = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            detail = answer[:300].decode(errors="replace")
            raise Refused(reply.status, f"{method} {path} gave {reply.status}: {detail}")
        return answer

    def send_each(self, method: str, paths: Iterable[str], body: object = None) -> None:
        """Several at once, so that they share commits."""
        with ThreadPoolExecutor(16) as threads:
            list(threads.map(lambda path: self.send(method, path, body), paths))

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path))

    def post(self, path: str, body: object = None) -> Any:
        return json.loads(self.send("POST", path, body))

    def millis(self, method: str, path: str, body: object = None) -> float:
        began = time.perf_counter()
        self.send(method, path, body)
        return (time.perf_counter() - began) * 1000

    def is_ready(self) -> bool:
        try:
            self.send("GET", "/q/health/ready")
            return True
        except (OSError, http.client.HTTPException, Failure):
            return False

    def fill(self, job: Job, count: int) -> list[str]:
        return self.store(repeat(job, count))

    def store(self, jobs: Iterable[Job]) -> list[str]:
        """Stores them in full batches, and gives the ids of those."""
        rest, batches = iter(jobs), []
        while some := list(islice(rest, BATCH)):
            batches.append(self.post("/v1/batches", {"jobs": some})["id"])
        return batches

    def change_queue(self, **fields: object) -> None:
        self.send("PUT", "/v1/queues/default", {**self.get("/v1/queues/default"), **fields})

    def pause(self) -> None:
        self.send("POST", "/v1/queues/default/pause")

    def resume(self) -> None:
        self.send("POST", "/v1/queues/default/resume")

    def count(self, *states: str) -> int:
        counts = self.get("/v1/queues/default")["counts"]
        return sum(counts.get(state, 0) for state in states)

    def await_empty(self) -> None:
        wait_until(lambda: self.count("scheduled", "queued", "running") == 0, "the queue to empty", 600)

    def drain(self, job: Job, count: int) -> float:
        """Fills the paused queue, resumes it, and gives the jobs a second until it is empty."""
        self.await_empty()
        self.pause()
        earlier = self.count("succeeded")
        self.fill(job, count)
        began = time.perf_counter()
        self.resume()
        self.await_empty()
        seconds = time.perf_counter() - began
        if (done := self.count("succeeded") - earlier) != count:
            raise Failure(f"{done:,} of {count:,} jobs succeeded")
        return count / seconds

    def jobs(self, query: str) -> Iterator[Job]:
        return self._listed(f"/v1/jobs?{query}&limit=1000")

    def steps(self, job: str) -> Iterator[dict[str, Any]]:
        return self._listed(f"/v1/jobs/{job}/steps?limit=1000")

    def _listed(self, path: str) -> Iterator[Any]:
        page = self.get(path)
        while True:
            yield from page["items"]
            if not page["next"]:
                return
            page = self.get(f"{path}&cursor={page['next']}")

"""Sluice's REST API, and the job that every contender is given."""

import http.client
import json
import time
from collections.abc import Iterator
from typing import Any

from .process import Failure, wait_until

Job = dict[str, Any]

BATCH = 10_000

# About 250 bytes.
_BODY = {
    "event": "order.paid",
    "order": 7_250_113,
    "customer": {"id": "cus_4f9a1c27", "email": "buyer@example.com", "country": "NL"},
    "lines": [{"sku": "KETTLE-17", "count": 1, "cents": 4995}, {"sku": "TEA-250", "count": 3, "cents": 650}],
}


def http_job(url: str, **fields: object) -> Job:
    return {"type": "http", "input": {"url": url, "body": _BODY}, **fields}


class Api:
    def __init__(self, port: int) -> None:
        self.port = port

    def send(self, method: str, path: str, body: object = None) -> bytes:
        """One call on a connection of its own, so that any thread may make it. Any status but 2xx is a failure."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=330)
        try:
            connection.request(method, path, content, {"Content-Type": "application/json"} if content else {})
            reply = connection.getresponse()
            answer = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise Failure(f"{method} {path} gave {reply.status}: {answer[:300].decode(errors='replace')}")
        return answer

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
        except (OSError, Failure):
            return False

    def fill(self, job: Job, count: int) -> list[str]:
        """Stores copies of a job, and gives the ids of their batches."""
        sizes = [min(BATCH, count - done) for done in range(0, count, BATCH)]
        return [self.post("/v1/batches", {"jobs": [job] * size})["id"] for size in sizes]

    def pause(self) -> None:
        self.send("POST", "/v1/queues/default/pause")

    def resume(self) -> None:
        self.send("POST", "/v1/queues/default/resume")

    def count(self, *states: str) -> int:
        counts = self.get("/v1/queues/default")["counts"]
        return sum(counts.get(state, 0) for state in states)

    def await_empty(self) -> None:
        wait_until(lambda: self.count("scheduled", "queued", "running") == 0, "the queue to empty", 600)

    def ids(self, state: str) -> Iterator[str]:
        path = f"/v1/jobs?state={state}&limit=500"
        page = self.get(path)
        while True:
            yield from (job["id"] for job in page["items"])
            if not page["next"]:
                return
            page = self.get(f"{path}&cursor={page['next']}")

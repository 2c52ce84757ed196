"""Producers that keep each queue at its limits, and the target that their jobs call."""

import http.client
import itertools
import json
import random
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ..api import Api, Job, Refused
from ..process import Failure
from .history import Accepted, Call, History

QUEUES: dict[str, dict[str, Any]] = {
    "hooks": {"capacity": 60, "concurrency": 6, "keyConcurrency": 2},
    "rated": {"capacity": 40, "rate": 15},
    "ordered": {"capacity": 100, "keyCapacity": 10, "order": "key"},
    "flows": {"capacity": 60, "concurrency": 6},
}
# How many producers each has. Each producer has a key of its own.
_PRODUCERS = {"hooks": 4, "rated": 2, "ordered": 6, "flows": 2}
# Each step, and those that it comes after.
_WORKFLOW = {"split": [], "left": ["split"], "right": ["split"], "merge": ["left", "right"], "publish": ["merge"]}

# Enough attempts that no fault and no 500 makes a job fail for good.
_PATIENT = {"timeout": "10s", "retry": {"attempts": 1000, "backoff": "50ms", "maxBackoff": "200ms"}}


@contextmanager
def target(history: History, seed: int) -> Iterator[str]:
    """Holds each call for a moment, fails one in twenty, and notes all. Gives its URL."""
    chance = random.Random(seed)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle(self) -> None:
            with suppress(ConnectionError):  # Callers are killed.
                super().handle()

        def do_POST(self) -> None:
            began = time.monotonic()
            if not self.rfile.read(int(self.headers.get("Content-Length", 0))):
                return
            time.sleep(chance.uniform(0.01, 0.1))
            succeeded = chance.random() > 0.05
            job, attempt = self.headers["webhook-id"], int(self.headers["sluice-attempt"])
            history.calls.append(Call(job, attempt, began, time.monotonic(), succeeded))
            self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: 0\r\n\r\n" % (200 if succeeded else 500))

    class Server(ThreadingHTTPServer):
        request_queue_size = 1024

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def producing(history: History, ports: Sequence[int], url: str, seed: int) -> Iterator[None]:
    """At the end of the block, each producer still sees its last submit through."""
    for queue, limits in QUEUES.items():
        Api(ports[0]).send("PUT", f"/v1/queues/{queue}", {**limits, "maxWait": "500ms"})
    replicas, done = [Api(port, timeout=1) for port in ports], threading.Event()
    producers = [
        _Producer(history, replicas, url, queue, f"{queue}-{number}", random.Random(f"{seed}-{queue}-{number}"), done)
        for queue, count in _PRODUCERS.items()
        for number in range(count)
    ]
    with ThreadPoolExecutor(len(producers)) as threads:
        running = [threads.submit(producer.run) for producer in producers]
        try:
            yield
        finally:
            done.set()
    for producer in running:
        producer.result()


class _Producer:
    def __init__(
        self,
        history: History,
        replicas: Sequence[Api],
        url: str,
        queue: str,
        key: str,
        chance: random.Random,
        done: threading.Event,
    ) -> None:
        self._accepted, self._replicas, self._chance, self._done = history.accepted, replicas, chance, done
        self._fields = {"queue": queue, "key": key, "input": {"url": url, "body": {"key": key}}, **_PATIENT}
        self._idempotency_keys = (f"{key}-{number}" for number in itertools.count())

    def run(self) -> None:
        previous: tuple[str, ...] = ()
        while not self._done.is_set():
            if self._fields["queue"] == "flows":
                self._submit_workflow()
                continue
            for job in self._submit_jobs():
                self._accepted.append(Accepted(job, previous))
                previous = (job,) if self._fields["queue"] == "ordered" else ()

    def _submit_jobs(self) -> list[str]:
        """One job, or a small batch, which keeps the queue full even while submits are slow."""
        if self._chance.random() < 0.5:
            return [self._submit("/v1/jobs", self._job())["id"]]
        return self._submit("/v1/batches", {"jobs": [self._job() for _ in range(5)]})["jobs"]

    def _submit_workflow(self) -> None:
        steps = [self._job(name=name, after=after) for name, after in _WORKFLOW.items()]
        ids = dict(zip(_WORKFLOW, self._submit("/v1/batches", {"jobs": steps})["jobs"], strict=True))
        for name, after in _WORKFLOW.items():
            self._accepted.append(Accepted(ids[name], tuple(ids[before] for before in after)))

    def _job(self, **fields: object) -> Job:
        """Half are webhooks, and half are for workers."""
        return {"type": self._chance.choice(["http", "call"]), **self._fields, **fields}

    def _submit(self, path: str, body: object) -> Any:
        """Sends it to one replica after another, under one idempotency key, until it is accepted."""
        key, deadline = next(self._idempotency_keys), time.monotonic() + 90
        while time.monotonic() < deadline:
            try:
                return json.loads(self._chance.choice(self._replicas).send("POST", path, body, key))
            except Refused as refusal:
                if refusal.status not in (429, 503):
                    raise
            except (OSError, http.client.HTTPException, json.JSONDecodeError):
                pass
            time.sleep(0.05)
        raise Failure(f"no replica accepted {key} within 90 s")

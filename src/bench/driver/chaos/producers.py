"""What all producers share: calls that outlast any fault, and a thread for each."""

import http.client
import itertools
import json
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from ..api import Api, Refused
from ..process import Failure

# Enough attempts that no fault and no 500 makes a job fail for good.
PATIENT = {"timeout": "10s", "retry": {"attempts": 1000, "backoff": "50ms", "maxBackoff": "200ms"}}


class Sender:
    """One producer's way to the replicas."""

    def __init__(self, ports: Sequence[int], name: str, chance: random.Random) -> None:
        self._replicas, self._chance = [Api(port, timeout=1) for port in ports], chance
        self._idempotency_keys = (f"{name}-{number}" for number in itertools.count())

    def post(self, path: str, body: object = None) -> Any:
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


@contextmanager
def producing(producers: Sequence[Callable[[], None]]) -> Iterator[None]:
    """Calls each again and again, beside the block. At its end, each still sees its last call through."""
    done = threading.Event()

    def repeat(produce: Callable[[], None]) -> None:
        while not done.is_set():
            produce()

    with ThreadPoolExecutor(len(producers)) as threads:
        running = [threads.submit(repeat, produce) for produce in producers]
        try:
            yield
        finally:
            done.set()
    for producer in running:
        producer.result()

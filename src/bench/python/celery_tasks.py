"""What Celery's worker runs in the scenario `python`. Its broker is CELERY_BROKER_URL.

As a program, with a count and a body in JSON, it has a running worker drain such a backlog, and prints the rate.
"""

import json
import sys
import time
from typing import Any

from celery import Celery
from redis import Redis

app = Celery()
app.conf.task_acks_late = True


@app.task(name="nothing")
def nothing(body: dict[str, Any]) -> None:
    pass


def tasks_taken() -> int:
    while not (workers := app.control.inspect(limit=1).stats()):
        pass  # Each question waits a second for a worker that is still starting.
    return sum(stats["total"].get("nothing", 0) for stats in workers.values())


def drain(count: int, body: dict[str, Any]) -> float:
    broker = Redis.from_url(app.conf.broker_url)
    earlier = tasks_taken()
    for _ in range(count):
        nothing.apply_async(kwargs={"body": body}, queue="backlog")

    began = time.perf_counter()
    # The worker gets the whole backlog at once, as when a paused queue is resumed.
    broker.rename("backlog", "celery")
    while broker.exists("celery", "unacked"):
        time.sleep(0.05)
    seconds = time.perf_counter() - began

    if (taken := tasks_taken() - earlier) != count:
        sys.exit(f"Celery ran {taken:,} of {count:,} tasks")
    return count / seconds


if __name__ == "__main__":
    print(drain(int(sys.argv[1]), json.loads(sys.argv[2])))

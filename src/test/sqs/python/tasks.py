"""A Celery app that knows nothing of Sluice. Run as a script, it sends its tasks."""

import os
import time

from celery import Celery

app = Celery("tasks", broker=os.environ["BROKER_URL"])


@app.task(bind=True, max_retries=2)
def flaky(self):
    if self.request.retries < 2:
        raise self.retry(countdown=1)
    print(f"flaky succeeded after {self.request.retries} retries")


@app.task
def later(due):
    print("later ran in time" if time.time() >= due else "later ran early")


if __name__ == "__main__":
    flaky.delay()
    later.apply_async([time.time() + 2], countdown=2)

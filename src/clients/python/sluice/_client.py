from collections.abc import Iterable, Mapping
from typing import Any, Unpack, cast
from urllib.parse import quote
from uuid import uuid4

from ._connection import Connection, resending
from ._values import Batch, Duration, JobOptions, Retry, StepResult, StoredJob, encode, seconds, spell, step, text


class Client:
    """Submits and reads jobs. Threads may share one.

    While Sluice is full or away, a call is sent again for up to `retry_for`, and then raises SluiceError.
    `token` is SLUICE_TOKEN by default.
    """

    def __init__(self, url: str, *, token: str | None = None, retry_for: Duration = 60) -> None:
        self._connection = Connection(url, token)
        self._retry_for = seconds(retry_for)

    def submit(
        self,
        type: str,
        input: object = None,
        *,
        wait: Duration = 0,
        idempotency_key: str | None = None,
        **options: Unpack[JobOptions],
    ) -> StoredJob:
        """Stores a job. `wait` holds the answer until the job is final, or for that long."""
        job = step(type, input, **options)
        return cast(StoredJob, self._call("POST", "/v1/jobs", job, wait, idempotency_key or str(uuid4())))

    def batch(
        self,
        jobs: Iterable[Mapping[str, Any]],
        *,
        callback: str | Mapping[str, Any] | None = None,
        wait: Duration = 0,
        idempotency_key: str | None = None,
    ) -> Batch:
        """Stores all the jobs or none. Each is made by `step`, or is spelled as the API does."""
        batch = spell({"jobs": list(jobs), "callback": callback})
        return cast(Batch, self._call("POST", "/v1/batches", batch, wait, idempotency_key or str(uuid4())))

    def get(self, id: str, *, wait: Duration = 0) -> StoredJob:
        return cast(StoredJob, self._call("GET", f"/v1/jobs/{_segment(id)}", wait=wait))

    def get_batch(self, id: str, *, wait: Duration = 0) -> Batch:
        return cast(Batch, self._call("GET", f"/v1/batches/{_segment(id)}", wait=wait))

    def cancel(self, id: str) -> StoredJob:
        return cast(StoredJob, self._call("POST", f"/v1/jobs/{_segment(id)}/cancel"))

    def results(self, id: str) -> list[StepResult]:
        """The results of the jobs that this one ran after."""
        path = f"/v1/jobs/{_segment(id)}/results"
        page = self._call("GET", path)
        items: list[StepResult] = page["items"]
        while page["next"]:
            page = self._call("GET", f"{path}?cursor={_segment(page['next'])}")
            items += page["items"]
        return items

    def declare(self, type: str, *, timeout: Duration | None = None, retry: Retry | None = None) -> None:
        """Lets jobs of this type be submitted before any worker has asked for one, and replaces its defaults."""
        self._call("PUT", f"/v1/types/{_segment(type)}", spell({"timeout": timeout, "retry": retry}))

    def _call(self, method: str, path: str, value: object = None, wait: Duration = 0, key: str | None = None) -> Any:
        body = None if value is None else encode(value)
        waiting = seconds(wait)
        query = f"?wait={text(waiting)}" if waiting else ""
        return resending(
            lambda: self._connection.send(method, path + query, body, timeout=waiting + 30, idempotency_key=key),
            waiting + self._retry_for,
        )


def _segment(name: str) -> str:
    return quote(name, safe="")

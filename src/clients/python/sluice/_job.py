import operator
import threading
from typing import Any, Protocol, Unpack

from ._values import JobOptions, StepResult, step


class Link(Protocol):
    """What a job needs of whatever runs it."""

    def save(self, claim: str, checkpoint: object) -> bool:
        """Gives whether the claim is still held."""

    def results(self, id: str) -> list[StepResult]: ...


class Job:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, item: dict[str, Any], link: Link) -> None:
        self.id: str = item["id"]
        self.type: str = item["type"]
        self.queue: str = item["queue"]
        self.key: str | None = item.get("key")
        self.labels: dict[str, str] = item.get("labels") or {}
        self.batch: str | None = item.get("batch")
        self.name: str | None = item.get("name")
        """Its name in a workflow."""
        self.input: Any = item.get("input")
        self.attempt: int = item["attempt"]
        """1 for the first."""
        self.checkpoint: Any = item.get("checkpoint")
        """What an earlier attempt saved last, or None."""
        self.traceparent: str | None = item.get("traceparent")
        self.tracestate: str | None = item.get("tracestate")
        self._claim: str = item["claim"]
        self._link = link
        self._cancelled = threading.Event()
        self._progress: tuple[int, int] | None = None
        self._spawn: list[dict[str, Any]] = []

    @property
    def cancelled(self) -> bool:
        """Whether to give up: the job is cancelled, timed out or lost, or a stopping worker's grace is over."""
        return self._cancelled.is_set()

    def progress(self, done: int, total: int) -> None:
        """Takes whole numbers. It is cheap enough for an inner loop."""
        if done < 0 or total < 0:
            raise ValueError(f"progress takes whole numbers from 0, not {done} and {total}")
        self._progress = (operator.index(done), operator.index(total))

    def save(self, checkpoint: object) -> None:
        """Stores up to 64 KiB of JSON for the next attempt. It blocks until that is done."""
        if not self._link.save(self._claim, checkpoint):
            self._cancelled.set()

    def spawn(self, type: str, input: object = None, **options: Unpack[JobOptions]) -> None:
        """Adds a job that is stored if this attempt succeeds, in the same commit."""
        self._spawn.append(step(type, input, **options))

    def results(self) -> list[StepResult]:
        """The results of the jobs that this one ran after, spawned ones included."""
        return self._link.results(self.id)

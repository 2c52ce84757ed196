"""What happened in a run, as three witnesses tell it: the producers, the target, and the store at the end."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from ..api import Job


@dataclass(frozen=True)
class Accepted:
    """A job whose producer got a 202."""

    id: str
    after: tuple[str, ...]
    """The steps that it comes after or, in an ordered queue, its key's previous job."""


@dataclass(frozen=True)
class Call:
    """One attempt's call, by the target's clock."""

    job: str
    attempt: int
    began: float
    ended: float
    succeeded: bool


@dataclass(frozen=True)
class Stored:
    """A job as Sluice lists it, with times by the database's clock."""

    id: str
    queue: str
    key: str
    state: str
    created: float
    finished: float
    attempts: tuple[tuple[float, float], ...]

    @staticmethod
    def of(job: Job) -> "Stored":
        attempts = tuple((_seconds(it["startedAt"]), _seconds(it["endedAt"])) for it in job["attempts"])
        times = _seconds(job["createdAt"]), _seconds(job["finishedAt"])
        return Stored(job["id"], job["queue"], job["key"], job["state"], *times, attempts)


@dataclass(frozen=True)
class History:
    accepted: list[Accepted] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    stored: dict[str, Stored] = field(default_factory=dict)

    @cached_property
    def calls_of(self) -> dict[str, list[Call]]:
        """Only to be read once the run is over."""
        calls = defaultdict(list)
        for call in self.calls:
            calls[call.job].append(call)
        return calls

    def in_queue(self, queue: str) -> list[Stored]:
        return [job for job in self.stored.values() if job.queue == queue]

    def waiting_in(self, queue: str) -> list[Accepted]:
        """Its jobs that come after another."""
        ids = {job.id for job in self.in_queue(queue)}
        return [job for job in self.accepted if job.after and job.id in ids]


def _seconds(time: str | None) -> float:
    return datetime.fromisoformat(time).timestamp() if time else float("inf")

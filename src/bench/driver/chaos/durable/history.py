"""What happened to the durable functions, as the producers, the handlers and the store at the end tell it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...api import Job


@dataclass(frozen=True)
class Accepted:
    """A function whose producer got a 202, and an answer to all that it then sent."""

    id: str
    signals: tuple[str, ...]
    """Their values, in order."""
    cancelled: bool


@dataclass(frozen=True)
class Run:
    """A run of a step's function."""

    job: str
    step: str
    attempt: int
    id: str


@dataclass(frozen=True)
class Answer:
    """What a durable call gave a handler."""

    job: str
    step: str
    outcome: Any
    run: str | None
    """The id of the run that this very call made, if it made one."""


@dataclass(frozen=True)
class Entry:
    kind: str
    outcome: Any
    """Its value or its error."""

    def is_of(self, run: str) -> bool:
        return run in self.outcome


@dataclass(frozen=True)
class Stored:
    """A function or a child, as Sluice lists it."""

    id: str
    parent: str | None
    state: str
    waiting_for: list[Any]
    entries: dict[str, Entry]
    """Those that have ended, by name and oldest first."""

    @staticmethod
    def of(job: Job, steps: Iterable[dict[str, Any]]) -> "Stored":
        entries = {
            it["name"]: Entry(it["kind"], it["value" if it["state"] == "succeeded" else "error"])
            for it in steps
            if it["state"] in ("succeeded", "failed")
        }
        return Stored(job["id"], job.get("parent"), job["state"], job.get("waitingFor", []), entries)

    def outcomes(self, kind: str) -> list[Any]:
        return [entry.outcome for entry in self.entries.values() if entry.kind == kind]


@dataclass(frozen=True)
class History:
    accepted: list[Accepted] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    stored: dict[str, Stored] = field(default_factory=dict)

    def entry(self, job: str, step: str) -> Entry | None:
        return self.stored[job].entries.get(step) if job in self.stored else None

"""Stands in for Sluice before a durable function."""

import copy
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from .._durable.replay import Answer, Entries
from .._values import StoredStep, decode, encode, seconds
from ._recording import Submitted, submitted

_T = TypeVar("_T")

_MOST_ENTRIES = 10_000
_MOST_BYTES = 16 * 1024 * 1024
_LONGEST_NAME = 512


class Child(NamedTuple):
    name: str
    """That of its start."""
    job: Submitted


class MemoryJournal:
    """One job's entries, on a clock that moves only while the job is suspended."""

    def __init__(self, signals: Iterable[tuple[str, object]], attempts: int) -> None:
        """`attempts` are those of a step that names none."""
        self._attempts = attempts
        # Guards all that follows, while the handler runs.
        self._lock = threading.Lock()
        self._signals = decode(encode([{"name": name, "value": value} for name, value in signals]))
        self._now = datetime.now(UTC)
        self._bytes = 0
        self.stored: Entries = {}
        self.children: dict[str, Child] = {}

    def entries(self, claim: str, id: str) -> Future[Entries]:
        with self._lock:
            return _done({key: _copy(entry) for key, entry in self.stored.items()})

    def value_at(self, claim: str, id: str, cursor: str) -> Future[Any]:
        raise LookupError("every value is answered in full, so there is no cursor")

    def record(self, claim: str, item: bytes) -> Future[Answer]:
        call = decode(item)
        key = (call["name"], call["kind"])
        with self._lock:
            self._bytes += len(encode(call.get("value")))
            if refusal := self._refusal(key):
                return _done({"status": "invalid", "error": refusal})
            entry = self.stored[key] = self.stored.get(key) or self._open(call)
            if "attempt" in call:
                self._tried(entry, call)
            return _done({"status": "held", **_copy(entry)})

    def _refusal(self, key: tuple[str, str]) -> str | None:
        if not 0 < len(key[0]) <= _LONGEST_NAME:
            return f"a name has 1 to {_LONGEST_NAME} characters"
        if self._bytes > _MOST_BYTES or len(self.stored) + (key not in self.stored) > _MOST_ENTRIES:
            return f"a job may have {_MOST_ENTRIES} entries, of 16 MiB together"
        return None

    def _open(self, call: dict[str, Any]) -> StoredStep:
        entry = StoredStep(
            name=call["name"],
            kind=call["kind"],
            state="waiting",
            value=None,
            error=None,
            attempts=0,
            startedAt=_text(self._now),
            endedAt=None,
            until=_text(self._now + timedelta(seconds=seconds(call["for"]))) if "for" in call else None,
        )
        match call:
            case {"job": job}:
                self.children[id := uuid4().hex] = Child(call["name"], submitted(job))
                self.end(entry, id)
            case {"signals": names}:
                entry["signals"] = names
                if signal := next((signal for signal in self._signals if signal["name"] in names), None):
                    self._signals.remove(signal)
                    self.end(entry, signal)
            case {"children": ids}:
                entry["children"] = ids
        return entry

    def _tried(self, entry: StoredStep, call: dict[str, Any]) -> None:
        entry["attempts"] = call["attempt"]
        if "error" not in call:
            self.end(entry, call["value"])
        elif call.get("permanent") or call["attempt"] >= call.get("retry", {}).get("attempts", self._attempts):
            self.end(entry, error=call["error"])
        else:
            entry.update({"state": "waiting", "error": call["error"], "until": _text(self._now)})

    def end(self, entry: StoredStep, value: object = None, *, error: str | None = None) -> None:
        entry["state"] = "succeeded" if error is None else "failed"
        entry.update({"value": value, "error": error, "endedAt": _text(self._now), "until": None})

    def waiting(self, names: Iterable[str]) -> list[StoredStep]:
        wanted = set(names)
        return [entry for entry in self.stored.values() if entry["state"] == "waiting" and entry["name"] in wanted]

    def pass_time(self, entries: list[StoredStep]) -> bool:
        """Goes on to the first of their deadlines, so that a race has its true winner. Gives False if there is none."""
        if not (first := min((entry["until"] for entry in entries if entry["until"]), default=None)):
            return False
        self._now = max(self._now, datetime.fromisoformat(first))
        for entry in (entry for entry in entries if entry["until"] == first):
            if entry["kind"] == "step":
                entry["state"] = "running"
            else:
                self.end(entry)
        return True


def _copy(entry: StoredStep) -> StoredStep:
    """So that what a handler does to a value is not seen at the next replay."""
    return {**entry, "value": copy.deepcopy(entry["value"])}


def _text(time: datetime) -> str:
    """Of one length, so that times can be compared as text."""
    return time.isoformat(timespec="milliseconds")


def _done(value: _T) -> Future[_T]:
    future: Future[_T] = Future()
    future.set_result(value)
    return future

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

from ._attempt import Attempt, Handler, Middleware
from ._channel import Channel, Settings
from ._client import Client
from ._connection import Connection, backoff
from ._durable.journal import RemoteJournal
from ._errors import SluiceError
from ._job import Job
from ._log import Feeds
from ._outcomes import Outcome
from ._threads import Threads
from ._values import StepResult, encode

_TICK = 0.1
_FEWEST_HUNG = 10

_log = logging.getLogger("sluice")


class _Link:
    def __init__(self, settings: Settings, is_wanted: Callable[[str], bool], feeds: Feeds) -> None:
        self._feeds = feeds
        self._client = Client(settings.url, token=settings.token)
        self._connection = Connection(settings.url, settings.token)
        # Not those of the handlers, each of which may come to keep a database connection.
        self.threads = Threads()
        self.journal = RemoteJournal(self._connection, self.threads, is_wanted)

    def save(self, claim: str, checkpoint: object) -> bool:
        body = encode({"items": [{"claim": claim, "checkpoint": checkpoint}]})
        failures = 0
        while True:
            try:
                answer = self._connection.send("POST", "/v1/claims/heartbeat", body, expect="items")
                return bool(answer["items"][0]["status"] == "held")
            except SluiceError as error:
                if error.refused:
                    raise
                time.sleep(backoff(failures, error))
                failures += 1

    def results(self, id: str) -> list[StepResult]:
        return self._client.results(id)

    def log(self, claim: str, text: bytes) -> None:
        self._feeds.add(claim, text)


class Runner:
    """Runs the jobs that an agent hands to this process. Threads share its dicts and sets by single operations."""

    def __init__(
        self,
        settings: Settings,
        handlers: Mapping[str, Handler],
        middleware: Sequence[Middleware],
        threads: Executor,
        loop: asyncio.AbstractEventLoop,
        channel: Channel,
    ) -> None:
        self._settings = settings
        self._handlers = handlers
        self._attempt = partial(Attempt, middleware=middleware, threads=threads, loop=loop)
        self._loop = loop
        self._channel = channel
        self._running: dict[str, Attempt] = {}
        self._feeds = Feeds(channel, self._running.__contains__)
        self._link = _Link(settings, self._is_wanted, self._feeds)
        self._abandoned: set[Attempt] = set()
        self._stopping = False
        self._cut_short = False
        self.is_wedged = False
        self.failure: Exception | None = None

    @property
    def left_work(self) -> bool:
        """Whether a job that has been handed back may still have threads or subprocesses here."""
        return self._cut_short or bool(self._running or self._abandoned)

    def run(self, stops: "queue.SimpleQueue[bool]") -> None:
        """Passes on each True in `stops`, and returns when the agent has ended."""
        threading.Thread(target=self._listen, args=(stops,), name="sluice-agent", daemon=True).start()
        self._channel.send("ready", self._settings)
        reported: dict[str, tuple[int, int] | None] = {}
        while True:
            try:
                if not stops.get(timeout=_TICK):
                    return
                self._stop()
            except queue.Empty:
                latest = {claim: attempt.job._progress for claim, attempt in self._running.copy().items()}
                for claim, progress in latest.items():
                    if progress and progress != reported.get(claim):
                        self._channel.send("progress", claim, *progress)
                reported = latest
                self._feeds.flush_all()

    def _is_wanted(self, claim: str) -> bool:
        """An attempt that is told to give up may still store a step, until it has lost its claim or is cut short."""
        attempt = self._running.get(claim)
        return attempt is not None and not (attempt.is_overdue or attempt.was_interrupted)

    def _stop(self) -> None:
        self._stopping = True
        self._channel.send("stop")

    def _listen(self, stops: "queue.SimpleQueue[bool]") -> None:
        try:
            self.failure = self._obey() or self.failure
        except Exception as fault:
            self.failure = fault
        for attempt in self._running.copy().values():
            attempt.cancel(lost=False)
            attempt.interrupt()
        self._link.threads.shutdown()
        stops.put(False)

    def _obey(self) -> Exception | None:
        for message in self._channel:
            match message:
                case ("run", item, start_by):
                    self._start(item, start_by)
                case ("cancel", claim, lost) if attempt := self._running.get(claim):
                    attempt.cancel(lost=lost)
                case ("abandon", claim, hangs) if attempt := self._running.get(claim):
                    self._abandon(attempt, hangs)
                case ("log", level, text):
                    _log.log(level, "%s", text)
                case ("end", failure):
                    return failure if isinstance(failure, Exception) else None
        return RuntimeError("the worker's agent process has ended")

    def _start(self, item: dict[str, Any], start_by: float) -> None:
        claim = item["claim"]

        def may_start() -> bool:
            if in_time := time.monotonic() <= start_by:
                self._channel.send("started", claim)
            return in_time

        def on_end(outcome: Outcome | None) -> None:
            self._cut_short |= self._stopping and attempt.was_interrupted
            self._feeds.flush(claim)
            if self._running.pop(claim, None):
                # A coroutine that timed out and had to be cancelled may have left anything behind.
                forced = attempt.is_overdue and attempt.was_interrupted
                self._channel.send(*(("abandoned", claim) if forced else ("ended", claim, outcome)))
            self._abandoned.discard(attempt)

        attempt = self._running[claim] = self._attempt(Job(item, self._link), self._handlers[item["type"]])
        attempt.start(may_start, on_end)

    def _abandon(self, attempt: Attempt, hangs: bool) -> None:
        claim = attempt.job._claim
        self._abandoned.add(attempt)
        self._feeds.flush(claim)
        if not self._running.pop(claim, None):
            # It has ended after all.
            self._abandoned.discard(attempt)
            return
        if hangs:
            _log.error("%s hangs: it was told to give up, and is still at\n%s", str(attempt), attempt.where())
        attempt.interrupt()
        if len(self._abandoned) >= max(self._settings.concurrency, _FEWEST_HUNG) and not self._stopping:
            self.is_wedged = True
            self.failure = RuntimeError(f"{len(self._abandoned)} handlers hang, so the worker has to be started anew")
            self._stop()
        if hangs and attempt.is_on_loop and not any(other.has_the_loop for other in self._running.copy().values()):
            # If it is the loop that hangs, the agent hears nothing, and kills this process.
            self._loop.call_soon_threadsafe(self._channel.send, "abandoned", claim)
        else:
            self._channel.send("abandoned", claim)

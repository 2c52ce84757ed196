import contextlib
import logging
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import _processes as processes
from .._channel import Settings
from .._connection import Connection
from .agent import Agent
from .child import Child

_EXIT_WITHIN = 5
"""The seconds that a child has for its shutdown hooks."""
_TOO_LARGE_FOR = 1
"""A job that ends this soon after it outgrew its process keeps its outcome."""

_log = logging.getLogger("sluice")


@dataclass(frozen=True)
class Limits:
    processes: int
    max_jobs: float
    max_memory: float


class Supervisor(Agent[Child]):
    """The agent of `sluice worker`. It keeps its children's number up, and replaces each that is unfit or has died.

    A child that is to go is retired: another takes its place at once, and it exits when its jobs have ended.
    """

    def __init__(
        self, settings: Settings, limits: Limits, start: Callable[[], Child], stops: Callable[[], int]
    ) -> None:
        """`stops` tells how often it has been asked to stop."""
        super().__init__(settings, Connection(settings.url, settings.token))
        self._limits = limits
        self._start = start
        self._stops = stops
        self._errors: list[str] = []

    def adopt(self, child: Child) -> None:
        self.processes.append(child)
        threading.Thread(target=self._listen_to, args=(child,), daemon=True).start()

    def _listen_to(self, child: Child) -> None:
        self.listen(child)
        child.has_hung_up = True

    def log(self, level: int, message: str) -> None:
        if level < logging.ERROR or self.stopping:
            _log.log(level, "%s", message)
        else:
            self._errors.append(message)

    def room(self) -> int:
        taken = sum(len(child.places) for child in self.processes)
        return min(super().room(), self._limits.processes * self.settings.concurrency - taken)

    def hear(self, process: Child, message: tuple[Any, ...]) -> None:
        match message:
            case ("ready", settings):
                self._ready(process, settings)
            case ("started", _):
                process.jobs_started += 1
            case ("ended", *_) if self._limits.max_memory != math.inf:
                self._weigh(process, job_ended=True)
            case ("abandoned", _):
                self._retire(process)
            case ("stop",):
                process.was_signalled = True
                self._retire(process)
        if process.jobs_started >= self._limits.max_jobs:
            self._retire(process)
        super().hear(process, message)

    def _ready(self, child: Child, settings: Settings) -> None:
        child.is_ready = True
        child.kill_at = math.inf
        child.bytes_when_ready = child.bytes_inherited = processes.resident_bytes(child.pid)
        if missing := set(self.settings.types) - set(settings.types):
            self.fail(RuntimeError(f"the code has changed, and has no handler of {', '.join(sorted(missing))} now"))
        elif child.bytes_when_ready > self._limits.max_memory:
            self.fail(RuntimeError(f"--max-memory is below the {child.bytes_when_ready >> 20} MiB of an idle process"))
        else:
            child.takes_jobs = not child.is_retired

    def _retire(self, child: Child) -> None:
        child.is_retired = True
        child.takes_jobs = False

    def _weigh(self, child: Child, *, job_ended: bool) -> None:
        """Only jobs that would have outgrown a new process too pay. Those that inherit a leak may finish."""
        size = processes.resident_bytes(child.pid)
        if job_ended:
            child.bytes_inherited = size
        if size > self._limits.max_memory and not child.is_retired:
            _log.warning("replacing the process %d, which has grown to %d MiB", child.pid, size >> 20)
            self._retire(child)
        if size - child.bytes_inherited + child.bytes_when_ready <= self._limits.max_memory:
            child.too_large_since = math.inf
        elif time.monotonic() < child.too_large_since + _TOO_LARGE_FOR:
            child.too_large_since = min(child.too_large_since, time.monotonic())
        else:
            child.how_ended = f"it grew to {size >> 20} MiB of memory, past --max-memory"
            child.kill()

    def kill_blocked(self, process: Child, why: str) -> None:
        self.log(logging.ERROR, why)
        self._retire(process)
        descendants = processes.descendants(process.pid)
        processes.kill_with_stacks(process.pid)
        processes.kill(descendants)
        self.vacate(process)

    def are_processes_done(self) -> bool:
        return not self.processes

    def watch(self) -> None:
        if stops := self._stops():
            self.stop(now=stops > 1)
            # As systemd does, which signals every process of a service, and so the handlers' subprocesses too.
            if any(child.was_signalled for child in self.processes):
                self.excuse_failures(self.settings.grace + 2)
        self._reap()
        for child in list(self.processes):
            self._look_after(child)
        while not self.stopping and sum(not child.is_retired for child in self.processes) < self._limits.processes:
            self.adopt(self._start())
        self._pass_errors_on()

    def _reap(self) -> None:
        """Orphans too, as a container's first process must."""
        with contextlib.suppress(ChildProcessError):
            while (exit := os.waitpid(-1, os.WNOHANG))[0]:
                for child in self.processes:
                    if child.pid == exit[0]:
                        child.ended(exit[1])

    def _look_after(self, child: Child) -> None:
        child.kill_if_late()
        if child.how_ended and child.has_hung_up:
            self._bury(child)
        elif self.stopping and not child.is_ready:
            child.kill()
        elif (child.is_retired or self.stopping) and not child.places and not child.is_dismissed:
            self._retire(child)
            child.is_dismissed = True
            child.tell("end", None)
            child.kill_at = time.monotonic() + _EXIT_WITHIN
        elif child.is_ready and not child.how_ended and self._limits.max_memory != math.inf:
            self._weigh(child, job_ended=not child.places)

    def _bury(self, child: Child) -> None:
        if not child.is_ready and not self.stopping:
            self.fail(RuntimeError(f"a process could not start: {child.how_ended}"))
        elif not child.places and not child.is_retired and not self.stopping:
            self.log(logging.ERROR, f"the idle process {child.pid} was lost: {child.how_ended}")
        self.vacate(child, child.how_ended)
        child.close()
        self.processes.remove(child)

    def _pass_errors_on(self) -> None:
        """To a child, since that is where the application's logging is set up, and such as Sentry listen."""
        child = min((it for it in self.processes if it.takes_jobs), key=lambda it: len(it.places), default=None)
        while self._errors and (child or self.stopping):
            if child:
                child.tell("log", logging.ERROR, self._errors.pop(0))
            else:
                _log.error("%s", self._errors.pop(0))

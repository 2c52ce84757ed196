"""The agent of a Worker, in a child of the worker's process. It talks over its standard input and output."""

import logging
import math
import os
import signal
import sys
import threading
import time
from typing import Any

from .. import _processes as processes
from .._channel import Channel, Settings
from .._connection import Connection
from .agent import Agent
from .process import Process


class _ConnectionOfWorker(Connection):
    """Speaks only for a worker that can still run, so that the leases of a frozen one run out."""

    _worker = os.getppid()

    def send(self, *args: Any, **kwargs: Any) -> Any:
        while processes.is_frozen(self._worker):
            time.sleep(0.1)
        return super().send(*args, **kwargs)


class _Sidecar(Agent[Process]):
    def __init__(self, settings: Settings, worker: Process) -> None:
        super().__init__(settings, _ConnectionOfWorker(settings.url, settings.token))
        self._worker = worker
        self._kill_at = math.inf
        self._signalled = False
        self.processes.append(worker)
        worker.takes_jobs = True

    def signalled(self, *_: object) -> None:
        """The worker decides when this process ends. But a signal that came here has reached its subprocesses too."""
        self._signalled = True

    def log(self, level: int, message: str) -> None:
        if self._worker.takes_jobs:
            self._worker.tell("log", level, message)
        else:
            logging.getLogger("sluice").log(level, "%s", message)

    def is_empty(self, process: Process) -> bool:
        # In a container the agent dies with the worker, and so do the outcomes that it has.
        return super().is_empty(process) and self.all_settled

    def hear(self, process: Process, message: tuple[Any, ...]) -> None:
        if message[0] == "stop":
            # An application that shuts down may cancel the handlers' tasks along with the worker's.
            self.excuse_failures(0.5)
            self.stop(now=self.stopping)
        super().hear(process, message)

    def watch(self) -> None:
        if self._signalled:
            self._signalled = False
            self.excuse_failures(self.settings.grace + 2)
        if self._kill_at != math.inf and (self.all_settled or time.monotonic() > self._kill_at):
            self._kill()
        # The end of the input is not enough: a process that a handler forked may hold the pipe open.
        if os.getppid() != self._worker.pid and self._worker.takes_jobs:
            self.vacate(self._worker, "it exited or was killed")
            self.stop()

    def are_processes_done(self) -> bool:
        return not self._worker.places and self._kill_at == math.inf

    def kill_blocked(self, process: Process, why: str) -> None:
        if processes.is_frozen(process.pid):
            # As by a debugger.
            process.heard_at = time.monotonic()
            return
        self.vacate(process)
        self.log(logging.ERROR, why)
        self.stop()
        # The releases go first, since a container ends with its first process.
        self._kill_at = time.monotonic() + 2

    def _kill(self) -> None:
        self._kill_at = math.inf
        processes.kill(processes.descendants(self._worker.pid) - {os.getpid()})
        processes.kill_with_stacks(self._worker.pid)


def main() -> None:
    channel = Channel(sys.stdin.buffer, sys.stdout.buffer)
    _, settings = next(iter(channel))
    worker = Process(os.getppid(), channel)
    agent = _Sidecar(settings, worker)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, agent.signalled)
    threading.Thread(target=agent.listen, args=(worker,), daemon=True).start()
    agent.run()
    worker.tell("end", agent.failure)
    worker.hang_up()
    worker.await_told()
    os._exit(0)

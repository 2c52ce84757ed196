import contextlib
import json
import logging
import math
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from . import _outcomes as outcomes
from ._client import Client
from ._connection import Connection
from ._errors import SluiceError
from ._job import Job
from ._runner import Handler, Runner
from ._values import Duration, encode, seconds

_H = TypeVar("_H", bound=Handler)

_TICK = 0.1
_WIND_DOWN = 1.0
"""The seconds that a handler which is told to give up has to save a checkpoint and return."""

_START_AGENT = "import sys; sys.path.append(sys.argv[1]); from sluice._agent import main; main()"

_log = logging.getLogger("sluice")


class Worker:
    """Runs your functions as jobs, up to `concurrency` at once.

    `lease` is how long after this process dies its jobs go to others, and `grace` how long running jobs may go on after
    a stop. By default `token` is SLUICE_TOKEN, `queues` are all, and `name` is the host's name and the process's id.
    """

    def __init__(
        self,
        url: str,
        *,
        concurrency: int = 1,
        lease: Duration = 30,
        grace: Duration = 8,
        queues: Sequence[str] | None = None,
        name: str | None = None,
        token: str | None = None,
    ) -> None:
        if concurrency < 1:
            raise ValueError(f"concurrency must be 1 or more, not {concurrency}")
        self._client = Client(url, token=token)
        self._connection = Connection(url, token)
        self._name = name
        self._lease = seconds(lease)
        self._grace = seconds(grace)
        self._settings = {"url": url, "token": token, "queues": queues, "concurrency": concurrency}
        self._handlers: dict[str, Handler] = {}
        # Other threads and signal handlers reach run() only through this, which alone touches what follows.
        self._events: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._running: dict[str, Job] = {}
        self._reported: dict[str, tuple[int, int]] = {}
        self._give_up_at = math.inf

    def job(self, type: str) -> Callable[[_H], _H]:
        """Makes a function or a coroutine the handler of a type. It gives the result, or raises to fail."""

        def register(handler: _H) -> _H:
            if type in self._handlers:
                raise ValueError(f"the type {type} has a handler already")
            self._handlers[type] = handler
            return handler

        return register

    def run(self) -> None:
        """Works until stop(), SIGTERM or SIGINT. Raises SluiceError if Sluice refuses it, as for a wrong token."""
        if not self._handlers:
            raise ValueError("add a handler with @worker.job before run()")
        self._give_up_at = math.inf
        with (
            self._stopping_on_signals(),
            self._running_agent(),
            contextlib.closing(Runner(lambda job, outcome: self._events.put(("ended", (job, outcome))))) as runner,
        ):
            refusal = self._work(runner)
        if refusal:
            raise refusal

    def stop(self) -> None:
        """Makes run() take no more jobs, finish what it can within the grace, release the rest, and return.

        A second call ends the grace.
        """
        self._events.put(("stop", None))

    def _work(self, runner: Runner) -> SluiceError | None:
        refusal = None
        next_tick = 0.0
        while True:
            try:
                event = self._events.get(timeout=_TICK)
            except queue.Empty:
                event = ("tick", None)
            match event:
                case ("claimed", item):
                    self._start(item, runner)
                case ("ended", (job, outcome)):
                    self._settle(job._claim, outcome)
                case ("dropped", claim) if claim in self._running:
                    runner.cancel(self._running[claim])
                case ("log", message):
                    _log.warning("%s", message)
                case ("refused", (status, detail)):
                    refusal = SluiceError(status, detail)
                    self.stop()
                case ("stop", _):
                    self._give_up_at = time.monotonic() + (self._grace if self._give_up_at == math.inf else 0)
                    self._tell(b"stop", b"null")
                case ("stopped", _):
                    return refusal
                case ("exited", code):
                    for job in self._running.values():
                        runner.cancel(job)
                    raise RuntimeError(f"the worker's agent process ended with the code {code}")
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + _TICK / 2
                self._report_progress()
                if not self._wind_down(runner):
                    _log.warning("stopping with jobs unsettled, which will run again")
                    return refusal

    def _start(self, item: dict[str, Any], runner: Runner) -> None:
        job = self._running[item["claim"]] = Job(item, self._client, self._connection)
        if self._give_up_at == math.inf:
            runner.start(job, self._handlers[job.type])
        else:
            self._settle(job._claim, outcomes.released(job._claim))

    def _settle(self, claim: str, outcome: bytes) -> None:
        if self._running.pop(claim, None):
            self._reported.pop(claim, None)
            self._tell(b"settle", outcome)

    def _report_progress(self) -> None:
        for claim, job in self._running.items():
            if (progress := job._progress) and progress != self._reported.get(claim):
                self._reported[claim] = progress
                self._tell(b"progress", encode([claim, *progress]))

    def _wind_down(self, runner: Runner) -> bool:
        """Takes the steps of a stop that are due, and gives whether there is still hope of settling."""
        overdue = time.monotonic() - self._give_up_at
        for claim, job in list(self._running.items()) if overdue >= 0 else ():
            if not job.cancelled:
                runner.cancel(job)
            elif overdue >= _WIND_DOWN:
                self._settle(claim, outcomes.released(claim))
        return overdue < _WIND_DOWN + self._lease + 5

    def _tell(self, kind: bytes, value: bytes) -> None:
        # If the agent is gone, the event that says so is on its way.
        with contextlib.suppress(BrokenPipeError):
            pipe = cast(IO[bytes], self._agent.stdin)
            pipe.write(b"%s %s\n" % (kind, value))
            pipe.flush()

    @contextlib.contextmanager
    def _running_agent(self) -> Iterator[None]:
        """Leaves the talk with Sluice to another process, which no handler can hold up by keeping the GIL."""
        command = [sys.executable, "-P", "-c", _START_AGENT, str(Path(__file__).parents[1])]
        agent = self._agent = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        listener = threading.Thread(target=self._listen, args=(agent,), name="sluice-agent", daemon=True)
        listener.start()
        try:
            name = self._name or f"{socket.gethostname()}:{os.getpid()}"
            settings = {**self._settings, "name": name, "types": list(self._handlers), "lease": self._lease}
            self._tell(b"settings", encode(settings))
            yield
        finally:
            agent.kill()
            listener.join()
            with contextlib.suppress(BrokenPipeError):
                cast(IO[bytes], agent.stdin).close()
            self._events = queue.SimpleQueue()

    def _listen(self, agent: subprocess.Popen[bytes]) -> None:
        with cast(IO[bytes], agent.stdout) as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    kind, value = json.loads(line)
                    self._events.put((kind, value))
        self._events.put(("exited", agent.wait()))

    @contextlib.contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        worker = os.getpid()

        def on_signal(number: int, _: object) -> None:
            if os.getpid() == worker:
                self.stop()
            else:
                # A process that a handler forked, such as one of a pool, must still end when told to.
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)

        with contextlib.ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGTERM, signal.SIGINT):
                    restore.callback(signal.signal, number, signal.signal(number, on_signal))
            yield

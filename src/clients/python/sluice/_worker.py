import asyncio
import contextlib
import dataclasses
import inspect
import logging
import multiprocessing
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import IO, Protocol, TypeVar, cast

from . import _loops as loops
from . import _processes as processes
from ._attempt import Handler, Middleware
from ._channel import Channel, Settings
from ._connection import Connection
from ._runner import Runner
from ._tasks import defined
from ._threads import Threads
from ._values import Duration, seconds

_H = TypeVar("_H", bound=Handler)

Hook = Callable[[], object]

_START_AGENT = "import sys; sys.path.append(sys.argv[1]); from sluice._agent.sidecar import main; main()"

_log = logging.getLogger("sluice")


class AnyTask(Protocol):
    """Sluice's own, or Django's."""

    @property
    def type(self) -> str: ...
    @property
    def handler(self) -> Handler: ...


class Worker:
    """Runs your functions as jobs, up to `concurrency` at once.

    `lease` is how long after this process dies its jobs go to others, and `grace` how long running jobs may go on after
    a stop. By default `url` is SLUICE_URL, `token` SLUICE_TOKEN, `queues` are all, and `name` is the host's name and
    the process's id. The first `middleware` is the outermost. The hooks are functions or coroutines with no arguments,
    and run in each process that runs jobs. With no `tasks` and no handler, it runs every task that is imported.
    """

    _only_importing = False
    """Set while `sluice worker` imports a module, which may call run() as a script would."""

    def __init__(
        self,
        url: str | None = None,
        *,
        concurrency: int = 1,
        lease: Duration = 30,
        grace: Duration = 8,
        queues: Sequence[str] | None = None,
        name: str | None = None,
        token: str | None = None,
        tasks: Iterable[AnyTask] = (),
        middleware: Iterable[Middleware] = (),
        on_startup: Iterable[Hook] = (),
        on_shutdown: Iterable[Hook] = (),
    ) -> None:
        if concurrency < 1:
            raise ValueError(f"concurrency must be 1 or more, not {concurrency}")
        # Refuses a wrong URL here, and not in the agent.
        Connection(url, token)
        named = None if queues is None else list(queues)
        self._settings = Settings(url, token, name, named, [], concurrency, seconds(lease), seconds(grace))
        self._middleware = list(middleware)
        self._on_startup = list(on_startup)
        self._on_shutdown = list(on_shutdown)
        self._handlers: dict[str, Handler] = {}
        # A signal handler may put into this kind of queue.
        self._stops: queue.SimpleQueue[bool] = queue.SimpleQueue()
        # Whether the process is meant to end with the worker.
        self._ends_process = False
        for task in tasks:
            self.job(task.type)(task.handler)

    def job(self, type: str) -> Callable[[_H], _H]:
        """Makes a function or a coroutine the handler of a type. It gives the result, or raises to fail."""

        def register(handler: _H) -> _H:
            if type in self._handlers:
                raise ValueError(f"the type {type} has a handler already")
            self._handlers[type] = handler
            return handler

        return register

    def run(self) -> None:
        """Works until stop(), SIGTERM or SIGINT.

        Raises SluiceError if Sluice refuses it, as for a wrong token, and RuntimeError if too many handlers hang.
        """
        # A pool's process imports the main module again. The attribute is how multiprocessing itself knows that.
        if Worker._only_importing or getattr(multiprocessing.current_process(), "_inheriting", False):
            return
        self._run(_sidecar)

    async def arun(self) -> None:
        """As run(), with coroutines on the running loop. To cancel it is to stop() and wait.

        It leaves a signal to the application if that has a handler for it.
        """
        unhandled = [number for number in (signal.SIGTERM, signal.SIGINT) if signal.getsignal(number) == signal.SIG_DFL]
        threads = Threads()
        with self._stopping_on(unhandled), loops.borrowed(self._settings.concurrency) as loop, threads:
            work = asyncio.wrap_future(threads.submit(self._work, loop, _sidecar))
            cancel = None
            while not work.done():
                try:
                    await asyncio.wait([work])
                except asyncio.CancelledError as cancelled:
                    if not cancel:
                        self.stop()
                    cancel = cancelled
        if failure := work.exception():
            # An application may await its worker only when it shuts down.
            _log.error("the worker has stopped", exc_info=failure)
            raise failure
        if cancel:
            raise cancel

    def stop(self) -> None:
        """Makes run() take no more jobs, finish what it can within the grace, release the rest, and return.

        A second call ends the grace.
        """
        self._stops.put(True)

    def _run(self, agent: Callable[[], contextlib.AbstractContextManager[Channel]]) -> None:
        with self._stopping_on([signal.SIGTERM, signal.SIGINT]), loops.own(self._settings.concurrency) as loop:
            self._work(loop, agent)

    def _work(
        self,
        loop: asyncio.AbstractEventLoop,
        agent: Callable[[], contextlib.AbstractContextManager[Channel]],
    ) -> None:
        self._handlers = self._handlers or {type: task.handler for type, task in defined.items()}
        if not self._handlers:
            raise ValueError("the worker has nothing to run: import a @task, or add a handler with @worker.job")
        name = self._settings.name or f"{socket.gethostname()}:{os.getpid()}"
        is_guest = threading.current_thread() is not threading.main_thread()
        settings = dataclasses.replace(self._settings, name=name, types=list(self._handlers), is_guest=is_guest)
        # dictConfig, and so Django's LOGGING, by default silences every logger that was made before it.
        _log.disabled = False
        earlier = processes.descendants(os.getpid())
        with Threads() as threads, processes.killable_with_stacks():
            if not self._start_up(threads, loop):
                return
            try:
                with agent() as channel:
                    runner = Runner(settings, self._handlers, self._middleware, threads, loop, channel)
                    runner.run(self._stops)
                is_ending = runner.left_work and (self._ends_process or runner.is_wedged)
                if is_ending:
                    processes.kill(processes.descendants(os.getpid()) - earlier)
            finally:
                self._stops, self._ends_process = queue.SimpleQueue(), False
                _call(self._on_shutdown, threads, loop)
        if is_ending:
            processes.exit_soon(1 if runner.failure else 0)
        if runner.failure:
            raise runner.failure

    def _start_up(self, threads: Threads, loop: asyncio.AbstractEventLoop) -> bool:
        """Gives False if a stop comes while a hook keeps it waiting."""
        with Threads() as apart:
            hooks = apart.submit(_call, self._on_startup, threads, loop)
        while not wait([hooks], 1).done:
            if not self._stops.empty():
                return False
        hooks.result()
        return True

    @contextlib.contextmanager
    def _stopping_on(self, signals: list[signal.Signals]) -> Iterator[None]:
        worker = os.getpid()

        def on_signal(number: int, _: object) -> None:
            if os.getpid() == worker:
                self._ends_process = True
                self.stop()
            else:
                # A process that a handler forked, such as one of a pool, must still end when told to.
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)

        with contextlib.ExitStack() as restore:
            for number in signals if threading.current_thread() is threading.main_thread() else ():
                # A handler that C set, as uWSGI does, reads as None.
                restore.callback(signal.signal, number, signal.signal(number, on_signal) or signal.SIG_DFL)
            yield


def _call(hooks: list[Hook], threads: Threads, loop: asyncio.AbstractEventLoop) -> None:
    """Where handlers run, so that these can use what a hook has opened."""
    for hook in hooks:
        result = threads.submit(hook).result()
        if inspect.iscoroutine(result):
            asyncio.run_coroutine_threadsafe(result, loop).result()


@contextlib.contextmanager
def _sidecar() -> Iterator[Channel]:
    # Where Python is embedded, as in uWSGI, sys.executable is the host program.
    python = Path(sys.executable or "")
    if not python.name.lower().startswith(("python", "pypy")):
        python = Path(sys.base_exec_prefix, "bin", f"python{sys.version_info.major}.{sys.version_info.minor}")
    # With -S it runs no sitecustomize, which could print into the channel.
    command = [str(python), "-S", "-P", "-c", _START_AGENT, str(Path(__file__).parents[1])]
    agent = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    channel = Channel(cast(IO[bytes], agent.stdout), cast(IO[bytes], agent.stdin))
    try:
        yield channel
    finally:
        agent.kill()
        agent.wait()
        channel.close()

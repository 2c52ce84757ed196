"""A child of `sluice worker`: it imports the application, and runs its jobs for the supervisor."""

import contextlib
import dataclasses
import importlib
import io
import logging
import os
import pkgutil
import socket
import sys

from . import _processes as processes
from . import _tasks as tasks
from ._agent.child import MARK
from ._channel import Channel
from ._worker import Worker


def main(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    # It stays open until the exit, which the supervisor learns of by it.
    channel = Channel(open(descriptor, "rb", closefd=False), open(descriptor, "wb", closefd=False))  # noqa: SIM115
    _, targets, options = next(iter(channel))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Or a kill would take what a job has printed with it.
        sys.stdout.reconfigure(line_buffering=True)
    try:
        worker = _load(targets)
        name = worker._settings.name or f"{socket.gethostname()}:{os.getppid()}"
        worker._settings = dataclasses.replace(worker._settings, **{"name": name, **options})
        worker._ends_process = True
        if worker._settings.url:
            # So that what its handlers submit goes there too.
            os.environ["SLUICE_URL"] = worker._settings.url
        log_to_stderr()
        worker._run(lambda: contextlib.nullcontext(channel))
    except BaseException:
        # The supervisor, which would see to this, may be what has died.
        processes.kill(processes.with_variable(MARK, os.environ[MARK]) - {os.getpid()})
        processes.exit_soon(1)
        raise


def log_to_stderr() -> None:
    """Unless the application has said where logs go. The root logger is left to it."""
    log = logging.getLogger("sluice")
    if not log.hasHandlers():
        log.addHandler(logging.StreamHandler())
        log.handlers[0].setFormatter(logging.Formatter("%(asctime)s %(levelname)s [%(process)d] sluice: %(message)s"))


def _load(targets: list[str]) -> Worker:
    Worker._only_importing = True
    found = {worker for target in targets for worker in _workers_of(target)}
    Worker._only_importing = False
    if len(found) > 1:
        sys.exit(f"sluice: there are {len(found)} Workers in {', '.join(targets)}. Name one, as in module:worker")
    worker = found.pop() if found else Worker()
    for task in tasks.defined.values():
        worker._handlers.setdefault(task.type, task.handler)
    if not worker._handlers:
        sys.exit(f"sluice: there is no @task, and no Worker with a handler, in {', '.join(targets)}")
    return worker


def _workers_of(target: str) -> list[Worker]:
    if ":" not in target:
        return [value for value in vars(importlib.import_module(target)).values() if issubclass(type(value), Worker)]
    named = pkgutil.resolve_name(target)
    worker = named() if callable(named) else named
    if not isinstance(worker, Worker):
        sys.exit(f"sluice: {target} is neither a Worker nor a function that gives one")
    return [worker]

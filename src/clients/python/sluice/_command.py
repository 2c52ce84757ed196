"""The command `sluice worker`."""

import argparse
import contextlib
import logging
import math
import os
import re
import signal
import sys
import time
from collections.abc import Mapping
from concurrent.futures import wait
from functools import partial
from typing import Any

from ._agent.child import Child
from ._agent.supervisor import Limits, Supervisor
from ._child import log_to_stderr
from ._reload import Sources
from ._threads import Threads
from ._values import seconds

_OF_THE_WORKER = ("url", "name", "queues", "concurrency", "lease", "grace")

_log = logging.getLogger("sluice")


def main() -> None:
    parser = argparse.ArgumentParser(prog="sluice")
    worker = parser.add_subparsers(dest="command", required=True).add_parser(
        "worker", help="run jobs", description="Runs jobs in child processes, and replaces each that hangs or crashes."
    )
    worker.add_argument(
        "modules", nargs="+", metavar="module", help="has the tasks or a Worker, as in shop.tasks or shop.jobs:worker"
    )
    add_arguments(worker)
    options = vars(parser.parse_args())
    sys.path.insert(0, os.getcwd())
    sys.exit(supervise(options["modules"], options))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--processes", type=_count, metavar="N", help="how many run jobs (default: one for each core)")
    add("--concurrency", type=_count, metavar="N", help="the most jobs at once in each process (default: 1)")
    add("--max-memory", type=_size, metavar="SIZE", help="replace a process that grows past this, such as 500M")
    add("--max-jobs", type=_count, metavar="N", help="replace a process after so many jobs")
    add("--reload", action="store_true", help="start anew when a Python file changes")
    add("--queues", type=_names, metavar="A,B", help="where to take jobs from (default: all)")
    add("--url", help="Sluice's address (default: SLUICE_URL, or http://localhost:8080)")
    add("--name", help="how it shows in attempts (default: the host's name and the process's id)")
    add("--lease", type=_duration, metavar="TIME", help="how long after it dies its jobs go to others (default: 30s)")
    add("--grace", type=_duration, metavar="TIME", help="how long jobs may go on after SIGTERM (default: 8s)")


def supervise(targets: list[str], options: Mapping[str, Any]) -> int:
    """Gives the exit code."""
    log_to_stderr()
    _log.disabled = False
    _log.setLevel(_log.level or logging.INFO)
    return _Command(targets, options).run()


class _Command:
    def __init__(self, targets: list[str], options: Mapping[str, Any]) -> None:
        self._targets = targets
        self._settings = {name: options[name] for name in _OF_THE_WORKER if options.get(name) is not None}
        self._limits = Limits(
            options.get("processes") or _cores(),
            options.get("max_jobs") or math.inf,
            options.get("max_memory") or math.inf,
        )
        self._sources = Sources(targets) if options.get("reload") else None
        self._signals = 0
        self._changed = False

    def run(self) -> int:
        if self._sources:
            # A cached module is taken for current if its file has the same size and the same second.
            os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        while True:
            failure = self._supervise()
            if failure:
                _log.error("%s", failure)
            while self._sources and not self._stops():
                time.sleep(0.1)
            if not self._sources or self._signals:
                return 1 if failure else 0
            _log.info("a file has changed, so starting anew")
            self._changed = False

    def _supervise(self) -> Exception | None:
        """One child starts first: it tells what the application has set, and a mistake there is printed once."""
        start = partial(Child, self._targets, self._settings)
        first = start()
        with Threads() as threads:
            reading = threads.submit(next, iter(first.channel), None)
            while not wait([reading], 0.05).done:
                first.kill_if_late()
                if self._stops():
                    first.kill()
        if not (ready := reading.result()):
            first.ended(os.waitpid(first.pid, 0)[1])
            first.close()
            return None if self._stops() else RuntimeError(f"a process could not start: {first.how_ended}")
        settings = ready[1]
        _log.info("running %s (processes: %d)", ", ".join(settings.types), self._limits.processes)
        supervisor = Supervisor(settings, self._limits, start, self._stops)
        with supervisor.lock:
            supervisor.adopt(first)
            supervisor.hear(first, ready)
        supervisor.run()
        return supervisor.failure

    def _on_signal(self, *_: object) -> None:
        self._signals += 1

    def _stops(self) -> int:
        self._changed = self._changed or bool(self._sources and self._sources.have_changed())
        return self._signals + self._changed


def _cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as limit:
        quota, period = map(int, limit.read().split())
        return min(cores, math.ceil(quota / period))
    return cores


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number from 1, not {text!r}")
    return int(text)


def _size(text: str) -> int:
    if sys.platform != "linux":
        raise argparse.ArgumentTypeError("needs Linux")
    if form := re.fullmatch(r"(\d+(?:\.\d+)?)([KMG])(?:I?B|I)?", text.upper()):
        return max(int(float(form[1]) * 2 ** {"K": 10, "M": 20, "G": 30}[form[2]]), 1)
    raise argparse.ArgumentTypeError(f"takes a size such as 500M or 2G, not {text!r}")


def _duration(text: str) -> float:
    try:
        return seconds(f"{text}s" if text[-1:].isdecimal() else text)
    except ValueError as mistake:
        raise argparse.ArgumentTypeError(str(mistake)) from None


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]

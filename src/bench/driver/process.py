"""Programs that the benchmark starts, and what /proc says of them."""

import os
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any


class Failure(Exception):
    """The run cannot go on, or its figures would be worthless."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], bool], what: str, seconds: float = 60, every: float = 0.05) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"waited {seconds:.0f} s for {what}")
        time.sleep(every)


@contextmanager
def repeating(action: Callable[[], object], every: float) -> Iterator[None]:
    """Runs an action now and then at intervals, beside the block. If it fails, so does the block."""
    done = threading.Event()
    failures: list[Exception] = []

    def repeat() -> None:
        try:
            action()
            while not done.wait(every):
                action()
        except Exception as failure:
            failures.append(failure)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    if failures:
        raise failures[0]


def run(command: Sequence[object], timeout: float, **options: Any) -> str:
    """Runs a program to its end, and gives its output."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=timeout, **options
    )
    if done.returncode:
        raise Failure(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}")
    return done.stdout


def figure_of(command: Sequence[object], timeout: float) -> float:
    """Runs a program that ends by printing a number."""
    return float(run(command, timeout).split()[-1])


class Process:
    """A server with a folder and a log of its own. It ends with its `with` block."""

    def __init__(self, command: Sequence[object], folder: Path, stop: int = signal.SIGTERM, **options: Any) -> None:
        words = [str(word) for word in command]
        self.program = Path(words[0]).name
        self.log = folder / "output.log"
        self._stop = stop
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("SLUICE_", "QUARKUS_"))
        }
        self._popen = partial(subprocess.Popen, words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, **options)
        self._launch()

    def _launch(self) -> None:
        with self.log.open("a") as log:
            self._process = self._popen(stdout=log, stderr=log)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.send_signal(self._stop)
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def restart(self, by: int) -> None:
        """Ends it with this signal, if it is running, and launches the same command again."""
        self._process.send_signal(by)
        self._process.wait(60)
        self._launch()

    def freeze(self, seconds: float) -> None:
        self._process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        self._process.send_signal(signal.SIGCONT)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def await_ready(self, is_ready: Callable[[], bool]) -> None:
        wait_until(lambda: self.has_ended() or is_ready(), f"{self.program} to start", every=0.005)
        if self.has_ended():
            raise Failure(f"{self.program} ended:\n{self.log.read_text()[-2000:]}")

    def threads(self) -> int:
        return _field(self._process.pid, "status", "Threads")

    def open_files(self) -> int:
        return len(os.listdir(f"/proc/{self._process.pid}/fd"))

    def cpu_seconds(self) -> float:
        return _cpu_seconds(self._process.pid)

    def family_cpu_seconds(self) -> float:
        """With its children, ended or not."""
        return self._with_children(_cpu_seconds)

    def resident_mb(self) -> float:
        return _field(self._process.pid, "status", "VmRSS") / 1024

    def peak_resident_mb(self) -> float:
        return _field(self._process.pid, "status", "VmHWM") / 1024

    def proportional_mb(self) -> float:
        """With its children, and each shared page counted once: PostgreSQL's processes share their buffers."""
        return self._with_children(lambda pid: _field(pid, "smaps_rollup", "Pss")) / 1024

    def _with_children(self, figure: Callable[[int], float]) -> float:
        pid = self._process.pid
        total = figure(pid)
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            with suppress(OSError):  # It may have ended since.
                total += figure(int(child))
        return total


def _cpu_seconds(pid: int) -> float:
    """With that of the children that have ended."""
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, after_name[11:15])) / os.sysconf("SC_CLK_TCK")


def _field(pid: int, file: str, name: str) -> int:
    for line in Path(f"/proc/{pid}/{file}").read_text().splitlines():
        if line.startswith(f"{name}:"):
            return int(line.split()[1])
    raise ProcessLookupError(f"process {pid} has ended")

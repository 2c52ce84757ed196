"""What Linux tells of processes, and ways to end them. Without /proc, none are found."""

import contextlib
import ctypes
import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path


def is_frozen(pid: int) -> bool:
    return _stat(pid)[:1] == [b"T"]


def resident_bytes(pid: int) -> int:
    return int(b"".join(_stat(pid)[21:22]) or 0) * os.sysconf("SC_PAGE_SIZE")


def descendants(pid: int) -> set[int]:
    parents = {each: int(fields[1]) for each in _all() if (fields := _stat(each))}
    found = {pid}
    while children := {each for each, parent in parents.items() if parent in found} - found:
        found |= children
    return found - {pid}


def with_variable(name: str, value: str) -> set[int]:
    return {pid for pid in _all() if f"{name}={value}".encode() in _read(pid, "environ").split(b"\0")}


def kill(pids: Iterable[int]) -> None:
    """A negative id is a group's."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def kill_with_stacks(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGXCPU)
        time.sleep(0.2)
    kill([pid])


@contextlib.contextmanager
def killable_with_stacks() -> Iterator[None]:
    """Makes SIGXCPU print all stacks and exit.

    Neither step needs the GIL, and both work in a container's first process, which SIGKILL from within does not end.
    """
    if sys.platform == "win32":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.signal.argtypes, libc.signal.restype = (ctypes.c_int, ctypes.c_void_p), ctypes.c_void_p
    earlier = libc.signal(signal.SIGXCPU, libc._exit)
    faulthandler.register(signal.SIGXCPU, file=2, chain=True)
    try:
        yield
    finally:
        faulthandler.unregister(signal.SIGXCPU)
        libc.signal(signal.SIGXCPU, earlier)


def exit_soon(code: int) -> None:
    """Python's own exit waits for threads, which may be at work on a job that has gone to another worker."""

    def exit() -> None:
        try:
            sys.stdout.flush()
        finally:
            os._exit(code)

    timer = threading.Timer(1, exit)
    timer.daemon = True
    timer.start()


def _all() -> list[int]:
    return [int(folder.name) for folder in Path("/proc").glob("[0-9]*")]


def _stat(pid: int) -> list[bytes]:
    """The fields after the name, which may hold anything."""
    return _read(pid, "stat").rpartition(b") ")[2].split()


def _read(pid: int, name: str) -> bytes:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""

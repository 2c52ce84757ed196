"""The process that claims, heartbeats and settles for one worker.

It reads lines of "KIND JSON" from the worker, writes lines of [kind, value] back, and ends when the worker does.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from ._claims import Claims
from ._connection import Connection
from ._leases import Leases


class _ConnectionOfWorker(Connection):
    """Speaks only for a worker that can still run, so that the leases of a frozen or dead one run out."""

    _worker = os.getppid()

    def send(self, *args: Any, **kwargs: Any) -> Any:
        while self._worker_is_frozen():
            time.sleep(0.1)
        return super().send(*args, **kwargs)

    def end_with_worker(self) -> None:
        # The end of the input is not enough: a process that a handler forked may hold the pipe open.
        while os.getppid() == self._worker:
            time.sleep(0.2)
        os._exit(0)

    def _worker_is_frozen(self) -> bool:
        try:
            return Path(f"/proc/{self._worker}/stat").read_bytes().rpartition(b") ")[2].startswith(b"T")
        except OSError:
            return False


# A worker whose handler keeps the GIL reads nothing, so no loop but one may wait on the pipe.
_to_worker: queue.SimpleQueue[tuple[str, object]] = queue.SimpleQueue()


def _tell(kind: str, value: object) -> None:
    _to_worker.put((kind, value))


def _write() -> None:
    while True:
        print(json.dumps(_to_worker.get()), flush=True)


def _exit_on_failure(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not BrokenPipeError:
        traceback.print_exception(failure.exc_value)
    os._exit(1)


def main() -> None:
    # A terminal or systemd signals both processes, and the worker decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    settings = json.loads(sys.stdin.buffer.readline().partition(b" ")[2])
    connection = _ConnectionOfWorker(settings["url"], settings["token"])
    leases = Leases(connection, settings["lease"], _tell)
    claims = Claims(connection, leases, settings, _tell)

    threading.excepthook = _exit_on_failure
    for loop in (_write, claims.claim, claims.settle, leases.watch, leases.report, connection.end_with_worker):
        threading.Thread(target=loop, daemon=True).start()
    for line in sys.stdin.buffer:
        kind, _, value = line.partition(b" ")
        if not value.endswith(b"\n"):
            break
        if kind == b"settle":
            claims.finished(value.rstrip())
        elif kind == b"progress":
            leases.progress(*json.loads(value))
        else:
            claims.stop()
    os._exit(0)

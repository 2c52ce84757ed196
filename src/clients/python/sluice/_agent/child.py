import contextlib
import json
import math
import os
import signal
import socket
import subprocess
import sys
import time
import uuid

from .. import _processes as processes
from .._channel import Channel
from .process import Process

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from sluice._child import main; main(int(sys.argv[2]))"
)

_START_WITHIN = 600
"""The seconds for imports and start-up hooks."""

MARK = "_SLUICE_PROCESS"
"""A variable that all which a child starts inherit, even those that leave its group and outlive their parent."""


class Child(Process):
    """A process of `sluice worker`.

    It is a new interpreter, so it shares no connection or lock with another. It has a session of its own, so a signal
    to the supervisor's group does not reach what its handlers have started.
    """

    def __init__(self, targets: list[str], options: dict[str, object]) -> None:
        self._mark = uuid.uuid4().hex
        self._socket, theirs = socket.socketpair()
        # Each message takes most of a kilobyte of it, and a burst of a job's lines is to fit unread.
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, json.dumps(list(map(str, sys.path))), str(theirs.fileno())],
                env={**os.environ, MARK: self._mark},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        super().__init__(self._process.pid, Channel(self._socket.makefile("rb"), self._socket.makefile("wb")))
        self.tell("load", targets, options)
        self.is_ready = False
        self.is_retired = False
        self.is_dismissed = False
        self.has_hung_up = False
        self.kill_at = time.monotonic() + _START_WITHIN
        self.how_ended: str | None = None
        self.was_signalled = False
        self.jobs_started = 0
        self.bytes_when_ready = 0
        self.bytes_inherited = 0
        """Its size when a job last ended."""
        self.too_large_since = math.inf

    def kill(self) -> None:
        processes.kill([-self.pid, *processes.descendants(self.pid), *processes.with_variable(MARK, self._mark)])

    def kill_if_late(self) -> None:
        if time.monotonic() > self.kill_at:
            self.how_ended = self.how_ended or (None if self.is_ready else f"it took over {_START_WITHIN} s")
            self.kill()

    def ended(self, status: int) -> None:
        code = self._process.returncode = os.waitstatus_to_exitcode(status)
        self.how_ended = self.how_ended or (
            f"it exited with {code}" if code >= 0 else f"it was killed by {_name(-code)}"
        )
        self.takes_jobs = False
        self.kill()
        # What it sent can still be read.
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RD)

    def close(self) -> None:
        self.hang_up()
        self.channel.close()
        self._socket.close()


def _name(number: int) -> str:
    return signal.Signals(number).name if number in set(signal.Signals) else f"the signal {number}"

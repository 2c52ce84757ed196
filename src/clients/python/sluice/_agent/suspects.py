import math
import time

_FIRST_PATIENCE = 10
_MOST_PATIENCE = 300


class Suspects:
    """Makes way for the jobs that must run alone, since they may be what kills a process.

    A worker that meets one stops claiming until it has an empty process. If long jobs keep it from that, it goes back
    to work for a while, and waits longer the next time. So neither the suspect nor the other jobs starve.
    """

    def __init__(self) -> None:
        self._patience: float = _FIRST_PATIENCE
        self._pause_ends = -math.inf
        self._next_pause = -math.inf

    @property
    def pausing(self) -> bool:
        return time.monotonic() < self._pause_ends

    def put_off(self) -> float:
        """Gives the delay with which to release a suspect that cannot start now."""
        now = time.monotonic()
        if now >= self._next_pause:
            self._pause_ends = now + self._patience
            self._next_pause = now + 4 * self._patience
            self._patience = min(2 * self._patience, _MOST_PATIENCE)
        return 0 if self.pausing else self._next_pause - now

    def made_way(self) -> None:
        self._patience = _FIRST_PATIENCE
        self._pause_ends = self._next_pause = -math.inf

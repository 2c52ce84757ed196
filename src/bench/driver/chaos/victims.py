"""The faults, and the processes that suffer them."""

import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event

from ..process import Failure, Process, wait_until

LEASE_SECONDS = 1
_SECONDS_A_FAULT = 0.28
# What a victim is given, once it is back, to get into the middle of something.
_CALM_SECONDS = 0.5
# Most freezes are short, some outlast the lease, and a few the time for which a frozen replica may hold its locks.
_FREEZES = {0.1: 50, 0.4: 30, 1.8 * LEASE_SECONDS: 19, 7: 1}


@dataclass(frozen=True)
class Fault:
    due: float
    kind: str
    seconds: float


@dataclass(frozen=True)
class Victim:
    role: str
    process: Process
    is_ready: Callable[[], bool]
    share: int
    """Of all faults, as a weight."""
    kinds: Sequence[str] = ("kill", "freeze")

    def suffer(self, fault: Fault) -> None:
        if self.process.has_ended():
            raise Failure(f"a {self.role} ended by itself:\n{self.process.log.read_text()[-2000:]}")
        if fault.kind == "freeze":
            self.process.freeze(fault.seconds)
        else:
            # PostgreSQL takes SIGINT as a fast shutdown, and SIGQUIT as a crash that it must recover from.
            self.process.restart(
                {"kill": signal.SIGKILL, "restart": signal.SIGINT, "crash": signal.SIGQUIT}[fault.kind]
            )
            wait_until(self._is_back, f"a {self.role} to come back", 120)

    def _is_back(self) -> bool:
        if self.process.has_ended():  # A replica does not start while PostgreSQL is down.
            self.process.restart(signal.SIGKILL)
        return self.is_ready()


def inflict(victims: Sequence[Victim], count: int, seed: int, report: Callable[[int], None]) -> Counter[str]:
    """Victims suffer independently, so faults overlap. Reports how many are done, and gives their kinds."""
    chance, stopped = random.Random(seed), Event()
    plans: dict[int, list[Fault]] = {place: [] for place in range(len(victims))}
    began = time.monotonic()
    for number in range(count):
        [place] = chance.choices(list(plans), [victim.share for victim in victims])
        [seconds] = chance.choices(list(_FREEZES), list(_FREEZES.values()))
        plans[place].append(Fault(began + number * _SECONDS_A_FAULT, chance.choice(victims[place].kinds), seconds))
    done: list[str] = []

    def follow(victim: Victim, plan: list[Fault]) -> None:
        for fault in plan:
            if stopped.wait(max(_CALM_SECONDS, fault.due - time.monotonic())):
                return
            victim.suffer(fault)
            done.append(f"{victim.role}, {fault.kind}")

    with ThreadPoolExecutor(len(victims)) as threads:
        running = {threads.submit(follow, victims[place], plan) for place, plan in plans.items()}
        try:
            while running:
                ended, running = wait(running, 20, FIRST_EXCEPTION)
                for victim in ended:
                    victim.result()
                report(len(done))
        finally:
            stopped.set()
    return Counter(done)

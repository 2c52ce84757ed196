"""The same work through each contender."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from ..bench import Bench
from ..contenders import NAMES, Contender, is_on_postgres, start
from ..figures import heading, show
from ..load import CONNECTIONS, jobs_a_second, p50, p99, pickup_millis, warm_up
from ..nginx import Nginx
from ..process import repeating
from ..rounds import in_turns, ratio
from ..sink import Sink

# A figure, whose it is, against whose, and the least or most that the ratio should be.
RATIOS = [
    ("throughput", "native-sqlite", "bullmq", 3, None),
    ("throughput", "jar-sqlite", "bullmq", 3, None),
    ("throughput", "native-postgres", "graphile-worker", 6, None),
    ("pickup_p50", "native-sqlite", "bullmq", None, 0.6),
    ("loaded_memory", "native-sqlite", "bullmq", None, 0.6),
    ("throughput", "native-sqlite", "native-memory", 0.7, None),
    ("throughput", "jar-sqlite", "jar-memory", 0.7, None),
    ("throughput", "native-sqlite", "relay-native", 0.7, None),
    ("throughput", "jar-sqlite", "relay-jar", None, None),
    ("throughput", "relay-native", "bullmq", None, None),
    ("throughput", "relay-jar", "bullmq", None, None),
    *(
        (figure, f"{form}-{store}", f"released-{store}", least, most)
        for form in ("native", "jar")
        for store in ("sqlite", "postgres")
        for figure, least, most in (("throughput", 1.15, None), ("pickup_p50", None, 1), ("loaded_memory", None, 1))
    ),
]


@dataclass
class Rounds:
    """One contender's figures."""

    contender: Contender
    idle_memory: float
    throughput: list[float] = field(default_factory=list)
    loaded_memory: list[float] = field(default_factory=list)
    pickup_p50: list[float] = field(default_factory=list)
    pickup_p99: list[float] = field(default_factory=list)

    def load(self, bench: Bench, target: Nginx) -> None:
        samples: list[float] = []
        with repeating(lambda: samples.append(self.contender.memory_mb()), every=0.5):
            self.throughput.append(jobs_a_second(bench, self.contender, target))
        self.loaded_memory.append(max(samples))
        show(f"{self.contender.name}, round {len(self.throughput)}", self.throughput[-1], "jobs/s")

    def pick_up(self, bench: Bench, sink: Sink) -> None:
        millis = pickup_millis(self.contender, sink, bench.scaled(200))
        self.pickup_p50.append(p50(millis))
        self.pickup_p99.append(p99(millis))

    def row(self) -> str:
        return (
            f"{self.contender.name:<18}{median(self.throughput):>8,.0f}"
            f"{median(self.pickup_p50):>8.2f}{median(self.pickup_p99):>8.2f}"
            f"{self.idle_memory:>9.0f}{median(self.loaded_memory):>9.0f}"
            f"   {' '.join(f'{rate:.0f}' for rate in self.throughput)}"
        )


def compare(bench: Bench, target: Nginx) -> None:
    """jobs a second, pickup time and memory, against BullMQ, graphile-worker and a bare relay"""
    names, results = bench.contenders or _everyone(bench), {}
    # Those on PostgreSQL have a heat of their own, because its vacuum would run in the others' turns.
    for on_postgres in False, True:
        results |= _heat(bench, target, [name for name in names if is_on_postgres(name) == on_postgres])

    heading(f"Medians of {bench.rounds} rounds of {bench.seconds} s, over {CONNECTIONS} connections")
    print(f"{'':<18}{'jobs/s':>8}{'p50 ms':>8}{'p99 ms':>8}{'idle MB':>9}{'load MB':>9}   jobs/s by round")
    for rounds in results.values():
        print(rounds.row())
    print("Every accepted job arrived. Memory includes the database's.\n")
    for figure, ours, theirs, least, most in RATIOS:
        if ours in results and theirs in results:
            times = ratio(getattr(results[ours], figure), getattr(results[theirs], figure))
            show(f"{figure.replace('_', ' ')}, {ours} to {theirs}", times, "times", least, most)


def _everyone(bench: Bench) -> list[str]:
    names = [name for name in NAMES if bench.released or "released" not in name]
    if bench.binary.exists():
        return [name for name in names if name != "relay-native"]
    print(f"There is no {bench.binary}, so the binary is left out.")
    return [name for name in names if "native" not in name]


def _heat(bench: Bench, target: Nginx, names: list[str]) -> dict[str, Rounds]:
    """All of them stay up, and one at a time is given work."""
    heat = {}
    with Sink() as sink, ExitStack() as running:
        for name in names:
            print(f"Warming up {name}...")
            contender = running.enter_context(start(bench, name))
            time.sleep(1)
            heat[name] = Rounds(contender, contender.memory_mb())
            warm_up(bench, contender, target)
        in_turns(bench.rounds, *(partial(rounds.load, bench, target) for rounds in heat.values()))
        time.sleep(1)  # Outcomes are still being written after the last arrival.
        in_turns(bench.rounds, *(partial(rounds.pick_up, bench, sink) for rounds in heat.values()))
    return heat

"""The same work through each contender."""

import time
from dataclasses import dataclass
from statistics import median

from ..bench import Bench
from ..contenders import NAMES, start
from ..figures import heading, show
from ..load import CONNECTIONS, jobs_a_second, p50, p99, pickup_millis, warm_up
from ..nginx import Nginx
from ..process import repeating
from ..sink import Sink

# A figure, whose it is, against whose, and the least or most that the ratio should be.
RATIOS = [
    ("throughput", "native-sqlite", "bullmq", 2, None),
    ("throughput", "jar-sqlite", "bullmq", 3, None),
    ("throughput", "native-postgres", "graphile-worker", 4, None),
    ("pickup_p50", "native-sqlite", "bullmq", None, 0.7),
    ("loaded_memory", "native-sqlite", "bullmq", None, 0.6),
    ("throughput", "native-sqlite", "native-memory", 0.7, None),
    ("throughput", "jar-sqlite", "jar-memory", 0.7, None),
    ("throughput", "native-sqlite", "relay-native", None, None),
    ("throughput", "jar-sqlite", "relay-jar", None, None),
]


@dataclass(frozen=True)
class Medians:
    throughput: float
    pickup_p50: float
    pickup_p99: float
    idle_memory: float
    loaded_memory: float
    rounds: list[float]


def compare(bench: Bench, target: Nginx) -> None:
    """jobs a second, pickup time and memory, against BullMQ, graphile-worker and a bare relay"""
    heading(f"Medians of {bench.rounds} rounds of {bench.seconds} s, over {CONNECTIONS} connections")
    names = bench.contenders or _everyone(bench)
    print(f"{'':<16}{'jobs/s':>8}{'p50 ms':>8}{'p99 ms':>8}{'idle MB':>9}{'load MB':>9}   jobs/s by round")
    results = {}
    for name in names:
        results[name] = it = _measure(bench, target, name)
        print(
            f"{name:<16}{it.throughput:>8,.0f}{it.pickup_p50:>8.2f}{it.pickup_p99:>8.2f}"
            f"{it.idle_memory:>9.0f}{it.loaded_memory:>9.0f}   {' '.join(f'{rate:.0f}' for rate in it.rounds)}"
        )
    print("Every accepted job arrived. Memory is the proportional set size, the database's included.\n")
    for figure, ours, theirs, least, most in RATIOS:
        if ours in results and theirs in results:
            ratio = getattr(results[ours], figure) / getattr(results[theirs], figure)
            show(f"{figure.replace('_', ' ')}, {ours} to {theirs}", ratio, "times", least, most)


def _everyone(bench: Bench) -> list[str]:
    if bench.binary.exists():
        return [name for name in NAMES if name != "relay-native"]
    print(f"There is no {bench.binary}, so the binary is left out.")
    return [name for name in NAMES if "native" not in name]


def _measure(bench: Bench, target: Nginx, name: str) -> Medians:
    rates, peaks = [], []
    with Sink() as sink, start(bench, name) as contender:
        time.sleep(1)
        idle = contender.memory_mb()
        warm_up(bench, contender, target)
        for _ in range(bench.rounds):
            samples: list[float] = []
            with repeating(lambda: samples.append(contender.memory_mb()), every=1):
                rates.append(jobs_a_second(bench, contender, target))
            peaks.append(max(samples))
        time.sleep(1)  # Outcomes are still being written after the last arrival.
        pickups = [pickup_millis(contender, sink, bench.scaled(200)) for _ in range(bench.rounds)]
    return Medians(median(rates), median(map(p50, pickups)), median(map(p99, pickups)), idle, median(peaks), rates)

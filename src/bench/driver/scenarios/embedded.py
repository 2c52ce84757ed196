"""The engine inside a Java application, against the libraries that run there."""

from functools import partial
from statistics import median

from .. import builds
from ..bench import Bench
from ..databases import postgres
from ..figures import heading, show, show_against
from ..nginx import Nginx
from ..process import figure_of
from ..rounds import in_turns

# How many times the rate of these Sluice should reach.
OF_OTHERS = {"jobrunr": 3, "db-scheduler": 1.5}
# Four of JobRunr's polls.
SECONDS = 20


def embedded(bench: Bench, _: Nginx) -> None:
    """32 threads enqueue for 100 handlers in one JVM, against JobRunr and db-scheduler"""
    measure = partial(_measure, bench, builds.embedded_race())
    heading("in one JVM, on PostgreSQL")
    names = "sluice", "sluice-in-transactions", *OF_OTHERS
    ours, joined, *theirs = in_turns(bench.rounds, *(partial(measure, name, "jobs/s") for name in names))
    for (other, least), rounds in zip(OF_OTHERS.items(), theirs, strict=True):
        show_against(f"Sluice, against {other}", ours, rounds, "jobs/s", least)
    show("Sluice, with each job in a transaction", median(joined), "jobs/s")
    pickups = [measure("pickup", "ms") for _round in range(bench.rounds)]
    show("from a commit to its handler, p50", median(pickups), "ms", most=10)


def _measure(bench: Bench, program: list[object], name: str, unit: str) -> float:
    """In a new JVM, on a new database."""
    with postgres(bench.new_folder()) as database:
        figure = figure_of([*program, name, database.port, bench.warm_up, max(6, bench.scaled(SECONDS))], 600)
    show(f"a round of {name}", figure, unit)
    return figure

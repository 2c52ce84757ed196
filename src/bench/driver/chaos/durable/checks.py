"""What must hold of the durable functions' history. Each check yields what it finds wrong.

A step may run many times before it is stored, and a frozen attempt may run it even after. But such an attempt is no
later than the one whose run was stored, and its call never returns.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from .history import History


def lost(history: History) -> Iterator[str]:
    for job in history.accepted:
        state = history.stored[job.id].state if job.id in history.stored else "not stored"
        if state != (expected := "cancelled" if job.cancelled else "succeeded"):
            yield f"function {job.id} is {state}, and should be {expected}"
    accepted = {job.id for job in history.accepted}
    for stored in history.stored.values():
        if not stored.parent and stored.id not in accepted:
            yield f"function {stored.id} was never accepted"


def run_again(history: History) -> Iterator[str]:
    kept = {
        (run.job, run.step): run
        for run in history.runs
        if (entry := history.entry(run.job, run.step)) and entry.is_of(run.id)
    }
    for run in history.runs:
        if (stored := kept.get((run.job, run.step))) and run.attempt > stored.attempt:
            yield f"step {run.step} of {run.job} was stored in attempt {stored.attempt}, and ran in {run.attempt}"
    # An attempt that suspends may share its number with the next, which only its answer then gives away.
    for answer in history.answers:
        if answer.run and (entry := history.entry(answer.job, answer.step)) and not entry.is_of(answer.run):
            yield f"step {answer.step} of {answer.job} returned from run {answer.run}, but {entry.outcome} is stored"


def changed(history: History) -> Iterator[str]:
    """A call returns only once its entry is committed, and gives the same at each replay."""
    for answer in history.answers:
        entry = history.entry(answer.job, answer.step)
        if not entry or entry.outcome != answer.outcome:
            yield f"{answer.step} of {answer.job} gave {answer.outcome}, but the store has {entry}"


def signals(history: History) -> Iterator[str]:
    """Each was sent once the one before was acknowledged, so they have an order. A cancel may leave some unread."""
    for job in history.accepted:
        if job.id in history.stored:
            taken = tuple(signal["value"] for signal in history.stored[job.id].outcomes("wait") if signal)
            if taken != (job.signals[: len(taken)] if job.cancelled else job.signals):
                yield f"function {job.id} was sent {job.signals}, and took {taken}"


def children(history: History) -> Iterator[str]:
    of_parent = defaultdict(list)
    for job in history.stored.values():
        of_parent[job.parent].append(job.id)
    for job in history.stored.values():
        started, stored = sorted(job.outcomes("start")), sorted(of_parent[job.id])
        if started != stored:
            yield f"function {job.id} started {started}, but its children are {stored}"


def stranded(history: History) -> Iterator[str]:
    """By the end every signal was sent and every sleep is over, so nothing is left to wait for."""
    for job in history.stored.values():
        if job.state not in ("succeeded", "failed", "cancelled"):
            yield f"job {job.id} is still {job.state}, and waits for {job.waiting_for or 'nothing'}"


CHECKS: dict[str, Callable[[History], Iterator[str]]] = {
    "functions lost or stored twice": lost,
    "stored steps that ran again": run_again,
    "answers that differ from the store": changed,
    "signals lost or taken twice": signals,
    "children lost or stored twice": children,
    "jobs left suspended": stranded,
}

"""Copies of a history, each made wrong in one way, to show that the checks can fail."""

from collections.abc import Iterator
from dataclasses import replace

from ..process import Failure
from .history import History, Stored
from .workload import QUEUES


def forgeries(history: History) -> Iterator[tuple[str, str, History]]:
    """What was done, the check that must find it, and the copy."""

    def with_stored(*jobs: Stored) -> History:
        return replace(history, stored={**history.stored, **{job.id: job for job in jobs}})

    def with_calls_at_first(*jobs: str) -> History:
        return replace(history, calls=[replace(it, began=0, ended=1) if it.job in jobs else it for it in history.calls])

    def once(queue: str, count: int) -> list[Stored]:
        jobs = [job for job in history.in_queue(queue) if len(job.attempts) == len(history.calls_of[job.id]) == 1]
        if len(jobs) < count:
            raise Failure(f"too few jobs of {queue} ran for the history to show anything")
        return jobs[:count]

    [job] = once("hooks", 1)
    others = {other.id: other for other in history.stored.values() if other != job}
    yield "a job gone from the store", "accepted jobs lost", replace(history, stored=others)
    others_calls = [call for call in history.calls if call.job != job.id]
    yield "a success with no call", "accepted jobs lost", replace(history, calls=others_calls)
    yield "a second copy of a job", "jobs stored twice", with_stored(replace(job, id="copy"))

    for queue, check in ("ordered", "jobs out of their key's order"), ("flows", "steps before their turn"):
        waiting = history.stored[history.waiting_in(queue)[-1].id]
        yield f"an early call in {queue}", check, with_calls_at_first(waiting.id)
        yield f"an early start in {queue}", check, with_stored(replace(waiting, attempts=((0, 1),)))

    crowd = once("flows", QUEUES["flows"]["concurrency"] + 1)
    yield "a call too many at once", "limits passed", with_calls_at_first(*(it.id for it in crowd))
    yield (
        "an attempt too many at once",
        "limits passed",
        with_stored(*(replace(it, attempts=((0, 1),)) for it in crowd)),
    )
    burst = once("rated", QUEUES["rated"]["rate"] + 3)
    yield "a burst of starts", "limits passed", with_stored(*(replace(it, attempts=((0, 1),)) for it in burst))
    full = history.in_queue("hooks")[: QUEUES["hooks"]["capacity"] + 1]
    yield "a job over the capacity", "limits passed", with_stored(*(replace(it, created=0, finished=1) for it in full))

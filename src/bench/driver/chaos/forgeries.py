"""Copies of a history, each made wrong in one way, to show that the checks can fail."""

from collections.abc import Iterator
from dataclasses import replace

from ..process import Failure
from .history import Call, History, Stored
from .workload import QUEUES


def forgeries(history: History) -> Iterator[tuple[str, str, History]]:
    """What was done, the check that must find it, and the copy. Forged times lie before all the real ones."""
    if not (history.in_queue("hooks") and history.waiting_in("ordered") and history.waiting_in("flows")):
        raise Failure("too few jobs ran for the history to show anything")

    def with_stored(*jobs: Stored) -> History:
        return replace(history, stored={**history.stored, **{job.id: job for job in jobs}})

    job = history.in_queue("hooks")[0]
    others = {other.id: other for other in history.stored.values() if other != job}
    yield "a job gone from the store", "accepted jobs lost", replace(history, stored=others)
    others_calls = [call for call in history.calls if call.job != job.id]
    yield "a success with no call", "accepted jobs lost", replace(history, calls=others_calls)
    yield "a second copy of a job", "jobs stored twice", with_stored(replace(job, id="copy"))

    for queue, check in ("ordered", "jobs out of their key's order"), ("flows", "steps before their turn"):
        waiting = history.stored[history.waiting_in(queue)[-1].id]
        early_call = Call(waiting.id, 1, 0, 1, succeeded=True)
        yield f"an early call in {queue}", check, replace(history, calls=[early_call, *history.calls])
        yield f"an early start in {queue}", check, with_stored(replace(waiting, attempts=((0, 1),)))

    limit = QUEUES["flows"]["concurrency"]
    one_by_one = _crowd("flows", limit + 1, at_once=False)
    calls = [Call(job.id, 1, 0, 1, succeeded=True) for job in one_by_one]
    yield "a call too many at once", "limits passed", replace(with_stored(*one_by_one), calls=calls + history.calls)
    yield "an attempt too many at once", "limits passed", with_stored(*_crowd("flows", limit + 1))
    yield "a burst of starts", "limits passed", with_stored(*_crowd("rated", QUEUES["rated"]["rate"] + 3))
    over_capacity = _crowd("hooks", QUEUES["hooks"]["capacity"] + 1, at_once=False)
    yield "a job over the capacity", "limits passed", with_stored(*over_capacity)


def _crowd(queue: str, count: int, at_once: bool = True) -> list[Stored]:
    """Jobs that were all unfinished together, and ran at once or one by one."""
    attempts = [(0, 1) if at_once else (place, place + 1) for place in range(count)]
    return [Stored(f"forged-{n}", queue, f"key-{n}", "succeeded", 0, count, (it,)) for n, it in enumerate(attempts)]

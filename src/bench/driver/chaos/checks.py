"""What must hold of a history. Each check yields what it finds wrong.

A job may run twice, and a frozen attempt may make its call after it was taken over. So at the target, order is judged
by each job's first call, and concurrency by the calls of the attempts that ended their jobs. The store's own record of
every attempt is judged as well.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from math import ceil, inf

from .history import History, Stored
from .workload import QUEUES

Span = tuple[float, float]


def lost(history: History) -> Iterator[str]:
    for job in history.accepted:
        state = history.stored[job.id].state if job.id in history.stored else "not stored"
        if state != "succeeded":
            yield f"job {job.id} is {state}"
        elif not any(call.succeeded for call in history.calls_of[job.id]):
            yield f"job {job.id} succeeded, but no call of it did"


def doubled(history: History) -> Iterator[str]:
    """Producers resend until they are answered, so any other job comes of a submit that was stored twice."""
    accepted = {job.id for job in history.accepted}
    yield from (f"job {job} was never accepted" for job in {*history.stored, *history.calls_of} - accepted)
    if len(accepted) < len(history.accepted):
        yield "two submits were given one id"


def early(queue: str, history: History) -> Iterator[str]:
    for job in history.waiting_in(queue):
        called = min((call.began for call in history.calls_of[job.id]), default=inf)
        started = min((start for start, _ in history.stored[job.id].attempts), default=inf)
        for before in job.after:
            if called < min((call.ended for call in history.calls_of[before] if call.succeeded), default=inf):
                yield f"job {job.id} was called before a call of {before} had succeeded"
            if before in history.stored and started < history.stored[before].finished:
                yield f"job {job.id} started before {before} had finished"


def over_limit(history: History) -> Iterator[str]:
    def last_calls(job: Stored) -> list[Span]:
        calls = [call for call in history.calls_of[job.id] if call.attempt == len(job.attempts)]
        # An attempt that was released shares its number with the next.
        return [(call.began, call.ended) for call in calls] if len(calls) == 1 else []

    for queue, limits in QUEUES.items():
        jobs = history.in_queue(queue)
        one_key = 1 if "order" in limits else limits.get("keyConcurrency")
        # A busy queue makes up for 50 ms of lateness, and a window may have a start at each of its ends.
        a_second = ceil(1.05 * limits["rate"]) + 1 if "rate" in limits else None
        measures: list[tuple[str, Callable[[Stored], Iterable[Span]], int | None, int | None]] = [
            ("calls at once", last_calls, limits.get("concurrency"), one_key),
            ("attempts at once", lambda job: job.attempts, limits.get("concurrency"), one_key),
            (
                "unfinished jobs",
                lambda job: [(job.created, job.finished)],
                limits["capacity"],
                limits.get("keyCapacity"),
            ),
            ("starts in a second", lambda job: [(start, start + 1) for start, _ in job.attempts], a_second, None),
        ]
        for what, spans, of_queue, of_key in measures:
            groups = defaultdict(list)
            for job in jobs:
                groups[f"queue {queue}", of_queue].extend(spans(job))
                groups[f"key {job.key}", of_key].extend(spans(job))
            for (whose, limit), group in groups.items():
                most, at = _most_at_once(group)
                if limit and most > limit:
                    yield f"{whose} had {most} {what} at {at:.3f}, over its {limit}"


def _most_at_once(spans: list[Span]) -> tuple[int, float]:
    """And when. One may begin at the very time that another ends."""
    changes = sorted(change for start, end in spans for change in ((start, 1), (end, -1)))
    return max(zip(accumulate(step for _, step in changes), (at for at, _ in changes), strict=True), default=(0, 0))


CHECKS: dict[str, Callable[[History], Iterator[str]]] = {
    "accepted jobs lost": lost,
    "jobs stored twice": doubled,
    "jobs out of their key's order": partial(early, "ordered"),
    "steps before their turn": partial(early, "flows"),
    "limits passed": over_limit,
}

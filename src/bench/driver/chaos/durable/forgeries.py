"""Copies of the durable functions' history, each made wrong in one way, to show that the checks can fail."""

from collections.abc import Iterator
from dataclasses import replace

from ...process import Failure
from .history import Answer, History, Run, Stored


def forgeries(history: History) -> Iterator[tuple[str, str, History]]:
    """What was done, the check that must find it, and the copy."""
    job = next((history.stored[it.id] for it in history.accepted if not it.cancelled), None)
    if not job:
        raise Failure("too few functions ran for the history to show anything")

    def with_stored(forged: Stored) -> History:
        return replace(history, stored={**history.stored, forged.id: forged})

    def without_entry(name: str) -> History:
        return with_stored(replace(job, entries={other: it for other, it in job.entries.items() if other != name}))

    def without_job(gone: str) -> History:
        return replace(history, stored={it.id: it for it in history.stored.values() if it.id != gone})

    def with_answer(answer: Answer) -> History:
        return replace(history, answers=[*history.answers, answer])

    check = "functions lost or stored twice"
    yield "a function gone from the store", check, without_job(job.id)
    yield "a second copy of a function", check, with_stored(replace(job, id="copy"))

    check, value = "stored steps that ran again", job.entries["first"].outcome
    later = Run(job.id, "first", 1 + max(run.attempt for run in history.runs), "forged")
    yield "a stored step's run in a later attempt", check, replace(history, runs=[*history.runs, later])
    yield "a stored step's run in a replay", check, with_answer(Answer(job.id, "first", value, "forged"))

    check = "answers that differ from the store"
    yield "another value in a replay", check, with_answer(Answer(job.id, "first", "forged", None))
    yield "a step that returned and was not stored", check, without_entry("first")

    check = "signals lost or taken twice"
    name, taken = next((name, it) for name, it in job.entries.items() if it.kind == "wait" and it.outcome)
    yield "a signal that no wait took", check, without_entry(name)
    twice = {**job.entries, "forged": taken}
    yield "a signal taken twice", check, with_stored(replace(job, entries=twice))

    check, child = "children lost or stored twice", history.stored[job.outcomes("start")[0]]
    yield "a child gone from the store", check, without_job(child.id)
    yield "a second copy of a child", check, with_stored(replace(child, id="copy"))

    yield "a job that never woke", "jobs left suspended", with_stored(replace(child, state="suspended"))

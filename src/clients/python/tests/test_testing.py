import asyncio
import contextlib
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sluice import AsyncClient, Client, JobError, SluiceError, StepFailed, step, task, testing
from sluice.testing import Submitted


def test_every_way_to_submit_is_recorded_and_reaches_no_server(api, name):
    @task(queue=name)
    def greet(who: str): ...

    with testing.record() as jobs, ThreadPoolExecutor() as threads:
        greet.options(key="acme").submit("ada")
        asyncio.run(greet.asubmit("bob"))
        threads.submit(Client().submit, "plain", Decimal("1.10"), wait=3600).result()
        asyncio.run(AsyncClient().batch([step("first", name="a"), step("second", after=["a"])], wait=3600))

    assert jobs == [
        Submitted("greet", {"who": "ada"}, {"queue": name, "key": "acme"}),
        Submitted("greet", {"who": "bob"}, {"queue": name}),
        Submitted("plain", "1.10", {}),
        Submitted("first", None, {"name": "a"}),
        Submitted("second", None, {"after": ["a"]}),
    ]
    assert (jobs.of(greet), jobs.of("plain")) == (jobs[:2], jobs[2:3])
    with pytest.raises(SluiceError, match="unknown queue"):
        api("GET", f"/v1/queues/{name}")


def test_recorded_job_can_be_read_and_cancelled():
    client = Client()
    with testing.record() as jobs:
        client.declare("plain")
        id = client.submit("plain", delay=60, idempotency_key="once")["id"]
        assert client.submit("plain", delay=60, idempotency_key="once")["id"] == id
        assert len(jobs) == 1
        assert client.get(id, wait=3600)["state"] == "scheduled"
        assert client.cancel(id)["state"] == "cancelled"
        assert client.results(id) == []
        assert client.get_batch(client.batch([step("plain")])["id"])["counts"]["queued"] == 1
        with pytest.raises(SluiceError, match="other"):
            client.get("other")


def test_handler_runs_through_json():
    def handler(job):
        job.save((job.checkpoint, job.attempt))
        job.progress(1, 2)
        job.spawn("next", {1}, key=job.key)
        return job.input, job.results()[0]["result"]

    outcome = testing.run(handler, Decimal(1), checkpoint=(7,), attempt=3, key="acme", results=[{"result": 5}])

    assert outcome == testing.Outcome(["1", 5], [Submitted("next", [1], {"key": "acme"})], [[7], 3], (1, 2))
    with pytest.raises(JobError, match="cannot be written"):
        testing.run(lambda job: object())


def test_arun_keeps_a_coroutine_on_the_tests_loop():
    async def handler(job):
        return id(asyncio.get_running_loop())

    async def test():
        assert (await testing.arun(handler)).result == id(asyncio.get_running_loop())
        assert (await testing.arun(lambda job: job.input, 7)).result == 7

    asyncio.run(test())


def test_signals_are_recorded():
    with testing.record() as jobs:
        id = Client().submit("plain")["id"]
        assert Client().signal(id, "paid", Decimal("1.10")) == id
        asyncio.run(AsyncClient().signal({"unique": "order-7", "queue": "shop"}, "sent"))
        assert Client().steps(id) == []

    assert jobs.signals == [
        {"job": id, "name": "paid", "value": "1.10"},
        {"unique": "order-7", "queue": "shop", "name": "sent", "value": None},
    ]


def test_durable_task_is_replayed_with_no_waiting():
    tops = []

    @task
    def onboard(user: str, job) -> list[object]:
        tops.append(job.checkpoint)
        job.save(len(tops))
        job.step("greet", lambda: user)
        job.sleep("trial", "30d")
        return [job.wait(["no", "yes"]), job.wait("yes").value, job.wait("yes", timeout="7d")]

    outcome = testing.run(onboard, {"user": "ada"}, signals=[("other", 0), ("yes", 1), ("yes", 2)])

    assert (outcome.result, tops) == ([["yes", 1], 2, None], [None, 1, 2])
    assert [(each["name"], each["kind"]) for each in outcome.steps] == [
        ("greet", "step"),
        ("trial", "sleep"),
        ("no|yes", "wait"),
        ("yes", "wait"),
        ("yes#2", "wait"),
    ]


def test_earliest_deadline_wins_a_race():
    async def handler(job):
        racers = {asyncio.create_task(job.asleep(name, name)): name for name in ("2d", "1h", "3d")}
        [winner], _ = await asyncio.wait(racers, return_when=asyncio.FIRST_COMPLETED)
        return racers[winner]

    assert testing.run(handler).result == asyncio.run(testing.arun(handler)).result == "1h"


def test_wait_that_nothing_ends_fails_the_test():
    def handler(job):
        with contextlib.suppress(BaseException):
            job.wait("approved")

    with pytest.raises(AssertionError, match='for ever for the signal "approved"'):
        testing.run(handler, signals={"rejected": None})


@pytest.mark.parametrize(("given", "attempts"), [({}, 5), ({"retry": {"attempts": 2}}, 2)])
def test_step_has_the_jobs_attempts_and_can_be_seen_after_a_failure(given, attempts):
    @task(retry={"attempts": 5})
    def pay(job):
        job.step("charge", lambda: 1 / 0)

    steps = []
    with pytest.raises(StepFailed, match="division by zero"):
        testing.run(pay, steps_into=steps, **given)

    assert [(each["name"], each["state"], each["attempts"]) for each in steps] == [("charge", "failed", attempts)]


def fan_out(job):
    return job.join([job.start("part", "square", n, key="acme") for n in job.input])


def test_children_are_recorded_and_their_results_given_or_computed():
    async def square(job):
        await job.asleep("think", "1h")
        return job.key, job.input**2

    outcome = testing.run(fan_out, [2, 3], children={"part": "given"}, handlers={"square": square})

    assert outcome.result == ["given", ["acme", 9]]
    assert outcome.started == [Submitted("square", 2, {"key": "acme"}), Submitted("square", 3, {"key": "acme"})]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"children": {"part": ValueError("odd")}}, StepFailed, "failed: ValueError: odd"),
        ({"handlers": {"square": lambda job: 1 / 0}}, StepFailed, "failed: ZeroDivisionError"),
        ({}, AssertionError, 'its child "part"; give its result'),
    ],
)
def test_join_fails_with_its_child(given, error, message):
    with pytest.raises(error, match=message):
        testing.run(fan_out, [2], **given)

"""The rules of durable calls that the client keeps by itself. `testing` runs them by the same code as a worker."""

import asyncio
import contextlib
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from conftest import PATIENCE
from sluice import JobError, Postponed, StepFailed, testing


def names(steps):
    return [each["name"] for each in steps]


def test_names_are_counted_over_all_kinds_and_around_literal_ones():
    def handler(job):
        for name in ("poll", "poll#2", "poll", "poll#3"):
            job.step(name, int)
        job.sleep("poll", 0)
        return job.join([])

    assert names(testing.run(handler).steps) == ["poll", "poll#2", "poll#3", "poll#3#2", "poll#4"]


def test_value_goes_through_json_and_is_the_same_at_each_replay():
    seen = []

    def handler(job):
        seen.append(value := job.step("price", lambda: (Decimal("1.10"), len(seen))))
        value.append("changed")
        job.sleep("nap", 1)
        job.sleep("nap", 1)

    testing.run(handler)

    assert seen == [["1.10", 0, "changed"]] * 3


def test_each_try_has_the_same_key_and_the_last_failure_is_raised_alike():
    keys, failures = [], []

    def charge(job):
        keys.append(job.idempotency_key)
        raise ValueError(f"boom {len(keys)}")

    def handler(job):
        job.step("charge", int)
        try:
            job.step("charge", lambda: charge(job), retry={"attempts": 2})
        except StepFailed as failure:
            failures.append((failure.step, failure.error, str(failure), failure.__context__))
        job.sleep("nap", 1)
        return job.idempotency_key

    with pytest.raises(RuntimeError, match="belongs to a step"):
        testing.run(handler, id="7")

    assert keys == [f"7-{hashlib.sha256(b'charge#2').hexdigest()[:16]}"] * 2
    assert failures == [("charge#2", "ValueError: boom 2", 'the step "charge#2" failed: ValueError: boom 2', None)] * 2


def test_postponed_passes_through_a_step_and_an_ordinary_catch():
    def later():
        raise Postponed(60)

    def handler(job):
        with contextlib.suppress(Exception):
            job.step("later", later)

    steps = []
    with pytest.raises(Postponed):
        testing.run(handler, steps_into=steps)

    assert steps == []


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda job: job.sleep("inner", 1), 'the sleep "inner" is inside the step "outer"'),
        (lambda job: object(), 'the step "outer" cannot be written as JSON'),
        (lambda job: "x" * 2**20, 'the step "outer" is over 1 MiB'),
        (lambda job: asyncio.sleep(0), "await job.astep"),
    ],
)
def test_fault_fails_the_job_whatever_the_handler_catches(function, message):
    ran = []

    def handler(job):
        with contextlib.suppress(BaseException):
            job.step("outer", lambda: function(job))
        with contextlib.suppress(BaseException):
            job.step("next", lambda: ran.append("next"))

    steps = []
    with pytest.raises(JobError, match=message) as raised:
        testing.run(handler, steps_into=steps)

    assert (raised.value.permanent, ran, steps) == (True, [], [])


def test_name_that_is_under_way_is_a_fault_and_the_first_use_is_recorded():
    async def handler(job):
        await asyncio.gather(job.astep("twin", int), job.astep("twin", int))

    steps = []
    with pytest.raises(JobError, match='"twin" is used again'):
        testing.run(handler, steps_into=steps)

    assert [(each["name"], each["state"]) for each in steps] == [("twin", "succeeded")]


def test_astep_takes_every_kind_of_function_and_keeps_plain_ones_off_the_loop():
    async def handler(job):
        async def coroutine():
            return job.idempotency_key[:2]

        with pytest.raises(StepFailed, match="StopIteration"):
            await job.astep("empty", iter([]).__next__)
        return [
            await job.astep("coroutine", coroutine),
            await job.astep("awaitable", lambda: coroutine()),
            await job.astep("plain", lambda: job.idempotency_key[:2]),
            await job.astep("thread", threading.get_ident) == threading.get_ident(),
        ]

    assert testing.run(handler, id="7").result == ["7-", "7-", "7-", False]


def test_coroutines_go_on_beside_a_sleep_and_are_then_cancelled_once():
    events = []

    async def handler(job):
        async def sleeper():
            try:
                await job.asleep("nap", 1)
            finally:
                await asyncio.sleep(0)
                events.append("cleaned up")

        async def stepper():
            for _ in range(3):
                await asyncio.gather(asyncio.gather(job.astep("work", lambda: events.append("step"))))

        async with asyncio.TaskGroup() as group:
            group.create_task(sleeper())
            group.create_task(stepper())
        events.append("end")

    testing.run(handler)

    assert events == ["step", "step", "step", "cleaned up", "cleaned up", "end"]


def test_thread_that_sleeps_lets_a_step_under_way_end():
    began, ends = threading.Event(), []

    def handler(job):
        def slow():
            began.set()
            return "slow"

        with ThreadPoolExecutor() as threads:
            step = threads.submit(job.step, "slow", slow)
            began.wait(PATIENCE)
            try:
                job.sleep("nap", 1)
            except Exception:
                ends.append("caught")
        ends.append(step.result())

    assert names(testing.run(handler).steps) in (["slow", "nap"], ["nap", "slow"])
    assert ends == ["slow"]


def test_handler_that_catches_everything_is_suspended_all_the_same():
    ran = []

    def in_a_thread(job):
        with contextlib.suppress(BaseException):
            return job.sleep("nap", 1)
        with contextlib.suppress(BaseException):
            job.step("undo", lambda: ran.append("undo"))
        return "caught"

    async def on_the_loop(job):
        with contextlib.suppress(BaseException):
            return await job.asleep("nap", 1)
        with contextlib.suppress(BaseException):
            await job.astep("undo", lambda: ran.append("undo"))
        raise ValueError

    assert (testing.run(in_a_thread).result, testing.run(on_the_loop).result, ran) == (None, None, [])


def test_step_outlives_its_cancelled_caller_and_its_handler():
    async def handler(job):
        cancelled = asyncio.Event()
        charge = asyncio.create_task(job.astep("charge", cancelled.wait))
        await asyncio.sleep(0)
        charge.cancel()
        asyncio.get_running_loop().call_later(0.01, cancelled.set)

    assert [(each["name"], each["value"]) for each in testing.run(handler).steps] == [("charge", True)]


def test_wait_that_is_cancelled_suspends_nothing():
    async def handler(job):
        racers = [asyncio.create_task(job.await_(name)) for name in ("never", "given")]
        [winner], [loser] = await asyncio.wait(racers, return_when=asyncio.FIRST_COMPLETED)
        loser.cancel()
        await asyncio.sleep(0.05)
        return winner.result().value

    assert testing.run(handler, signals={"given": 7}).result == 7

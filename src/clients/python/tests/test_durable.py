"""What is particular to Python in durable functions that a Worker runs against Sluice."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import reduce

import pytest
from conftest import PATIENCE
from sluice import AsyncClient, Client, Job, Postponed, SluiceError, Worker, task
from sluice._connection import Connection
from sluice._durable.journal import RemoteJournal
from sluice._threads import Threads
from sluice._values import encode


@pytest.fixture
def run(name):
    """Gives the job once it is final."""

    def run(handler, **options):
        worker = Worker(**options)
        worker.job(name)(handler)
        Client().declare(name)
        with ThreadPoolExecutor() as threads:
            working = threads.submit(worker.run)
            try:
                return Client().submit(name, wait=PATIENCE)
            finally:
                worker.stop()
                working.result()

    return run


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]


def test_task_under_arun_takes_signals_and_joins_children(name):
    @task(type=f"{name}.child")
    def child(letters: int) -> str:
        return "x" * letters

    @task(type=name)
    async def parent(total: Decimal, job: Job) -> tuple[Decimal, list[int]]:
        tip = await job.await_("tip")
        ids = [await job.astart("part", child.type, {"letters": letters}) for letters in (1, 5000)]
        return total + Decimal(tip.value), list(map(len, await job.ajoin(ids)))

    async def test():
        client, worker = AsyncClient(), Worker(tasks=[parent, child])
        await client.declare(child.type)
        working = asyncio.create_task(worker.arun())
        id = (await parent.options(unique=name).asubmit(Decimal("1.10")))["id"]
        assert await client.signal({"unique": name}, "tip", Decimal("0.20")) == id
        job = await client.get(id, wait=PATIENCE)
        worker.stop()
        await working
        return job, await client.steps(id)

    job, steps = asyncio.run(test())

    assert job["result"] == ["1.30", [1, 5000]]
    assert [each["kind"] for each in steps] == ["wait", "start", "start", "join"]
    with pytest.raises(SluiceError) as refusal:
        Client().signal(job["id"], "late")
    assert refusal.value.status == 409


@pytest.mark.parametrize("is_handler_async", [False, True])
@pytest.mark.parametrize("is_middleware_async", [False, True])
def test_pause_is_no_error_to_middleware_or_the_log(run, caplog, is_handler_async, is_middleware_async):
    caught, postponements = [], [Postponed(0)]

    def middleware(job, call_next):
        try:
            return call_next()
        except Exception as error:
            caught.append(error)

    async def async_middleware(job, call_next):
        try:
            return await call_next()
        except Exception as error:
            caught.append(error)

    def handler(job):
        job.sleep("nap", 0.3)
        if postponements:
            raise postponements.pop()
        return "woken"

    async def async_handler(job):
        await job.asleep("nap", 0.3)
        async with asyncio.TaskGroup():
            if postponements:
                raise postponements.pop()
        return "woken"

    layer = async_middleware if is_middleware_async else middleware
    job = run(async_handler if is_handler_async else handler, middleware=[layer])

    assert (job["result"], caught, errors(caplog)) == ("woken", [], [])
    assert [attempt.get("paused") for attempt in job["attempts"]] == ["suspended", "postponed", None]


def test_step_that_fails_in_a_task_group_fails_the_job_once_its_sibling_is_stored(run, caplog):
    async def handler(job):
        failed = asyncio.Event()
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(job.astep("sibling", failed.wait))
                group.create_task(job.astep("charge", lambda: 1 / 0, retry={"attempts": 1}))
        finally:
            failed.set()

    job = run(handler)

    assert (job["state"], len(job["attempts"])) == ("failed", 1)
    assert 'the step "charge" failed: ZeroDivisionError' in job["error"]
    assert {each["name"]: each["state"] for each in Client().steps(job["id"])} == {
        "charge": "failed",
        "sibling": "succeeded",
    }
    assert [message.partition(" of ")[0] for message in errors(caplog)] == ["try 1", "attempt 1"]


def test_handlers_thread_may_have_a_loop_of_its_own(run):
    tries = []

    def flaky():
        tries.append(None)
        return 1 / (len(tries) - 1)

    async def main(job):
        return await asyncio.gather(job.astep("flaky", flaky, retry={"backoff": 0.1}), job.asleep("nap", 0.1))

    assert run(lambda job: asyncio.run(main(job)))["result"] == [1, None]
    assert len(tries) == 2


def test_item_that_spoils_a_call_costs_the_others_nothing(api, name):
    Client().declare(name)
    Client().submit(name)
    [claimed] = api("POST", "/v1/claims", {"worker": name, "types": [name], "max": 1})["items"]
    values = [0, 1, reduce(lambda inner, _: [inner], range(200), []), 3, 4]
    item = {"claim": claimed["claim"], "kind": "step", "attempt": 1, "took": 0}

    with Threads(most=1) as threads:
        # Holds the senders back until all the items have gathered.
        threads.submit((gathered := threading.Event()).wait)
        journal = RemoteJournal(Connection(None, None), threads, lambda claim: True)
        answers = [
            journal.record(claimed["claim"], encode(item | {"name": f"s{number}", "value": value}))
            for number, value in enumerate(values)
        ]
        gathered.set()

        assert [answer.result(PATIENCE)["status"] for answer in answers] == ["held", "held", "invalid", "held", "held"]

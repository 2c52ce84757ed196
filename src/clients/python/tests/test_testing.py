import asyncio
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sluice import AsyncClient, Client, JobError, SluiceError, step, task, testing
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

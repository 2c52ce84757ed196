import asyncio
import contextlib
import logging
import multiprocessing
import socket

import pytest
from conftest import PATIENCE
from sluice import AsyncClient, Client, Job, LogHandler, Worker, task, testing


@pytest.fixture
def log(name):
    log = logging.Logger(name)
    log.addHandler(LogHandler())
    return log


def run(worker, type, inputs):
    """Gives the lines of each job."""

    async def work():
        client = AsyncClient()
        await client.declare(type)
        working = asyncio.create_task(worker.arun())
        jobs = await asyncio.gather(*(client.submit(type, input, wait=PATIENCE) for input in inputs))
        working.cancel()
        await asyncio.wait([working])
        assert {job["state"] for job in jobs} == {"succeeded"}
        return [[line["text"] for line in await client.logs(job["id"])] for job in jobs]

    return asyncio.run(work())


def test_record_goes_to_the_job_whose_coroutine_or_thread_logged_it(log, name):
    all_running = asyncio.Barrier(3)

    @task(type=name)
    async def chat(who: str, job: Job):
        job.log(who)
        await all_running.wait()
        log.info("%s in a coroutine", who)
        await asyncio.to_thread(log.info, "%s in a thread", who)
        await asyncio.get_running_loop().run_in_executor(None, log.info, "%s in an executor", who)

    log.info("in no job")
    logs = run(Worker(tasks=[chat], concurrency=3), name, [{"who": who} for who in "abc"])

    assert logs == [[it, f"{it} in a coroutine", f"{it} in a thread", f"{it} in an executor"] for it in "abc"]


def test_forked_process_adds_no_line(log, name):
    worker = Worker()

    @worker.job(name)
    def fork(job):
        child = multiprocessing.get_context("fork").Process(target=log.info, args=["child"])
        child.start()
        child.join()
        log.info("parent")

    assert run(worker, name, [None]) == [["parent"]]


def test_test_reads_the_lines_even_of_a_handler_that_fails(log):
    class Unreadable:
        def __str__(self):
            raise OSError

    def handler(job):
        job.log(Unreadable())
        log.info("dividing by %d", job.input)
        return 1 / job.input

    lines = []
    with pytest.raises(ZeroDivisionError):
        testing.run(handler, 0, logs_into=lines)

    assert lines[0].endswith("Unreadable, which raised when it was read")
    assert lines[1:] == ["dividing by 0"]
    assert asyncio.run(testing.arun(handler, 2)).logs[1:] == ["dividing by 2"]


def test_recorded_job_has_no_lines_and_no_events():
    with testing.record():
        id = Client().submit("plain")["id"]
        assert (Client().logs(id), list(Client().events(id))) == ([], [])


def test_cancelled_follower_hangs_up():
    async def cancel_a_follower(listener):
        events = AsyncClient(f"http://127.0.0.1:{listener.getsockname()[1]}").events("1")
        first = asyncio.ensure_future(anext(events))
        connection, _ = await asyncio.to_thread(listener.accept)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\nid: 1\nevent: log\ndata: {}\n\n")
        await first
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(anext(events), 0.05)
        return connection

    with socket.create_server(("127.0.0.1", 0)) as listener, asyncio.run(cancel_a_follower(listener)) as connection:
        connection.settimeout(40)
        assert connection.makefile("rb").read().startswith(b"GET /v1/jobs/1/events")

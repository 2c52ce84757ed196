import asyncio
import contextlib
import inspect
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from conftest import PATIENCE
from sluice import AsyncClient, Client, Job, SluiceError, Worker, _calls, step, task
from sluice._connection import Connection
from sluice._values import encode, seconds


@contextlib.contextmanager
def proxy(refuses):
    """Gives its URL and the (method, wait) of each request. It answers 504 where `refuses` says so."""
    sluice, requests = Connection(None, None), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            wait = seconds(parse_qs(urlsplit(self.path).query).get("wait", ["0s"])[0])
            requests.append((self.command, wait))
            answer = sluice.send(self.command, self.path, body, idempotency_key=self.headers["Idempotency-Key"])
            self.send_response(504 if refuses(self.command, wait) else 200)
            self.end_headers()
            self.wfile.write(encode(answer))

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.fixture
def type(name):
    Client().declare(name)
    return name


def test_long_wait_is_a_submit_and_then_reads(type, monkeypatch):
    monkeypatch.setattr(_calls, "_SLICE", 0.1)

    def end_at_the_third(method, wait):
        if len(requests) == 3:
            Client().cancel(client.batch(jobs, idempotency_key=type)["jobs"][0])

    jobs = [step(type)]
    with proxy(end_at_the_third) as (url, requests):
        client = Client()
        batch = Client(url).batch(jobs, wait="1h", idempotency_key=type)

    assert requests == [("POST", 0.1), ("GET", 0.1), ("GET", 0.1), ("GET", 0.1)]
    assert (batch["finished"], len(batch["jobs"])) == (True, 1)


def test_wait_ends_with_the_job_if_a_proxy_cuts_off_every_slice(api, type):
    with proxy(lambda method, wait: wait > 0) as (url, _):
        job = Client(url, retry_for=0).submit(type, wait=0.3)

    assert [each["id"] for each in api("GET", f"/v1/jobs?type={type}")["items"]] == [job["id"]]


def test_wait_that_fails_names_the_stored_job(type, monkeypatch):
    monkeypatch.setattr(_calls, "_SLICE", 0.01)
    with (
        proxy(lambda method, wait: method == "GET") as (url, _),
        pytest.raises(SluiceError, match=r"stored as /v1/jobs/\w+, .* not from Sluice"),
    ):
        Client(url, retry_for=0).submit(type, wait=2)


def test_async_client_has_every_call_of_client():
    calls = [name for name in vars(Client) if not name.startswith("_")]
    assert "submit" in calls
    for name in calls:
        is_stream = inspect.isgeneratorfunction(getattr(Client, name))
        assert (inspect.isasyncgenfunction if is_stream else inspect.iscoroutinefunction)(getattr(AsyncClient, name))


def test_async_client_holds_many_waits_on_several_loops(type):
    client = AsyncClient()

    async def wait_and_cancel():
        ids = [job["id"] for job in await asyncio.gather(*(client.submit(type) for _ in range(50)))]
        waits = [asyncio.create_task(client.get(id, wait="1h")) for id in ids]
        for id in ids:
            await client.cancel(id)
        return {job["state"] for job in await asyncio.gather(*waits)}

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(asyncio.run, [wait_and_cancel(), wait_and_cancel()])) == [{"cancelled"}] * 2


def test_cancelled_call_hangs_up():
    async def cancel_a_call(listener):
        call = asyncio.create_task(AsyncClient(f"http://127.0.0.1:{listener.getsockname()[1]}").get("1", wait=20))
        connection, _ = await asyncio.to_thread(listener.accept)
        call.cancel()
        return connection

    with socket.create_server(("127.0.0.1", 0)) as listener, asyncio.run(cancel_a_call(listener)) as connection:
        connection.settimeout(40)
        assert connection.makefile("rb").read().startswith(b"GET /v1/jobs/1?wait=")


def test_task_makes_its_type_and_queue_and_is_run(name):
    @task(type=name, queue=name)
    async def double(n: Decimal, job: Job) -> Decimal:
        return n * 2

    async def submit_and_work():
        id = (await double.asubmit(Decimal("1.10")))["id"]
        working = asyncio.create_task(Worker(tasks=[double]).arun())
        job = await AsyncClient().get(id, wait=PATIENCE)
        working.cancel()
        await asyncio.wait([working])
        return job

    job = asyncio.run(submit_and_work())
    assert (job["queue"], job["result"]) == (name, "2.20")


@pytest.mark.parametrize(("kind", "setting"), [("types", {"timeout": "7s"}), ("queues", {"capacity": 7})])
def test_task_keeps_the_settings_of_what_exists(api, name, kind, setting):
    api("PUT", f"/v1/{kind}/{name}", setting)

    task(lambda: None, type=name, queue=name).submit()

    assert api("GET", f"/v1/{kind}/{name}").items() >= setting.items()


def test_task_is_told_what_to_do_if_its_token_cannot_make_the_queue(type, monkeypatch):
    monkeypatch.setenv("SLUICE_TOKEN", os.environ["SUBMIT_TOKEN"])
    with pytest.raises(SluiceError, match=r"unknown queue.*PUT /v1/queues/"):
        task(lambda: None, type=type, queue=type).submit()


def test_other_refusal_of_a_task_is_raised(name):
    with pytest.raises(SluiceError, match="priority"):
        task(lambda: None, type=name).options(priority=99).submit()

"""A worker of the type `script`, whose input is a list of durable operations, and whose result is their values.

It uses the blocking calls and threads, or with ASYNC=1 the coroutines. What it runs is noted in RUNS/<job id>.
"""

import asyncio
import contextvars
import json
import os
import signal
import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from datetime import UTC, datetime
from pathlib import Path

from sluice import AsyncClient, Client, JobError, Postponed, StepFailed, Worker

RUNS = Path(os.environ["RUNS"])
QUEUE = os.environ.get("QUEUE")

worker = Worker(
    queues=QUEUE.split(",") if QUEUE else None,
    concurrency=int(os.environ.get("CONCURRENCY", "1")),
    lease=int(os.environ.get("LEASE", "30")),
    grace=1,
)
noting = threading.Lock()


class Coroutines:
    def __init__(self, job):
        self.step, self.sleep, self.wait = job.astep, job.asleep, job.await_
        self.start, self.join = job.astart, job.ajoin
        self.signal, self.pause, self.all = AsyncClient().signal, asyncio.sleep, asyncio.gather


class Threads:
    """The blocking calls, dressed as coroutines that never yield, so that one interpreter serves both kinds."""

    def __init__(self, job):
        self.job = job
        calls = (job.sleep, job.wait, job.start, job.join, Client().signal, time.sleep)
        self.sleep, self.wait, self.start, self.join, self.signal, self.pause = map(dressed, calls)

    async def step(self, name, function, retry):
        return self.job.step(name, lambda: finish(function()), retry=retry)

    async def all(self, *branches):
        """As gather, it raises the first failure at once."""
        threads = ThreadPoolExecutor(len(branches) or 1)
        futures = [threads.submit(contextvars.copy_context().run, finish, branch) for branch in branches]
        threads.shutdown(wait=False)
        for future in wait(futures, return_when=FIRST_EXCEPTION).done:
            future.result()
        return [future.result() for future in futures]


def dressed(function):
    async def call(*args, **options):
        return function(*args, **options)

    return call


def finish(coroutine):
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value


class Script:
    def __init__(self, job, calls):
        self.job = job
        self.calls = calls(job)
        self.children = []
        self.note("top")

    def note(self, line):
        """Gives how often the line has been noted."""
        with noting, (RUNS / self.job.id).open("a+", encoding="utf-8") as file:
            file.write(line + "\n")
            file.seek(0)
            return file.read().split("\n").count(line)

    async def run(self, operations):
        return [await self.do(operation) for operation in operations]

    async def do(self, operation):
        match operation:
            case {"step": name}:
                return await self.step(name, operation)
            case {"sleep": name, "ms": ms}:
                await self.calls.sleep(name, ms / 1000)
            case {"wait": names}:
                taken = await self.calls.wait(names, timeout=operation["ms"] / 1000 if "ms" in operation else None)
                return taken and {"name": taken.name, "value": taken.value}
            case {"start": name, "job": child}:
                self.children.append(id := await self.calls.start(name, **child))
                return id
            case {"join": ids}:
                return await self.calls.join(self.children if ids is True else ids)
            case {"all": branches}:
                return await self.calls.all(*map(self.run, branches))
            case {"try": _}:
                return await self.attempt(operation)
            case {"throw": tag, "times": times}:
                if (count := self.note(f"threw {tag}")) <= times:
                    raise RuntimeError(f"boom {count}")
            case {"postpone": ms, "times": times}:
                if self.note("postponed") <= times:
                    raise Postponed(ms / 1000)
            case {"gate": path}:
                self.note("gate")
                await self.pass_gate(path)
            case {"file": path}:
                return await self.run(json.loads(Path(path).read_bytes()))
            case {"repeat": rounds, "do": operations}:
                values = []
                for _ in range(rounds):
                    values = await self.run(operations)
                return values
            case {"signal": {"name": name, **rest}}:
                value = rest.pop("value", None)
                await self.calls.signal(rest.get("job", rest), name, value)
            case {"spawn": {"type": type}}:
                self.job.spawn(type)
            case _:
                raise JobError(f"unknown operation {operation}", permanent=True)

    async def step(self, name, operation):
        async def function():
            count = self.note(f"ran {name}")
            if operation.get("key"):
                self.note(f"key {self.job.idempotency_key}")
            if "gate" in operation:
                await self.pass_gate(operation["gate"])
            await self.run(operation.get("inside", []))
            if "dies" in operation and count <= operation["dies"]:
                os.kill(os.getpid(), signal.SIGKILL)
            if "fails" in operation and count <= operation["fails"]:
                message = f"boom {count}"
                raise JobError(message, permanent=True) if operation.get("permanent") else RuntimeError(message)
            if "bytes" in operation:
                return "x" * operation["bytes"]
            if operation.get("time"):
                return datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC)
            return object() if operation.get("unwritable") else operation.get("value")

        retry = {name.replace("maxB", "max_b"): value for name, value in operation.get("retry", {}).items()}
        value = await self.calls.step(name, function, retry=retry or None)
        if "bytes" in operation:
            return len(value)
        return isinstance(value, str) if operation.get("time") else value

    async def attempt(self, operation):
        caught = BaseException if operation.get("everything") else StepFailed
        try:
            return await self.run(operation["try"])
        except caught as error:
            values = await self.run(operation.get("catch", []))
            if operation.get("rethrow"):
                raise
            step, text = (error.step, error.error) if isinstance(error, StepFailed) else (None, None)
            return {"step": step, "error": text, "values": values}

    async def pass_gate(self, path):
        while not Path(path).exists():
            if self.job.cancelled:
                raise RuntimeError("gave up at the gate")
            await self.calls.pause(0.02)


def in_threads(job):
    return finish(Script(job, Threads).run(job.input))


async def on_the_loop(job):
    return await Script(job, Coroutines).run(job.input)


worker.job("script")(on_the_loop if os.environ.get("ASYNC") == "1" else in_threads)

if __name__ == "__main__":
    worker.run()

import operator
import threading
from collections.abc import Callable, Iterable
from typing import Any, Protocol, Unpack

from ._durable.actions import Tasks, acarry_out_or_cancel, carry_out
from ._durable.replay import Journal, Replay
from ._log import text_of
from ._values import Duration, JobOptions, Retry, Signal, StepResult, step


class Link(Protocol):
    """What a job needs of whatever runs it."""

    @property
    def journal(self) -> Journal: ...

    def save(self, claim: str, checkpoint: object) -> bool:
        """Gives whether the claim is still held."""

    def results(self, id: str) -> list[StepResult]: ...

    def log(self, claim: str, text: bytes) -> None: ...


class Job:
    """One attempt at a job, as its handler sees it.

    `step`, `sleep`, `wait`, `start` and `join` are durable: what each gives is stored under its name. The handler runs
    from the top whenever the job resumes, and a call that has ended then gives the same again.
    """

    def __init__(self, item: dict[str, Any], link: Link) -> None:
        self.id: str = item["id"]
        self.type: str = item["type"]
        self.queue: str = item["queue"]
        self.key: str | None = item.get("key")
        self.labels: dict[str, str] = item.get("labels") or {}
        self.batch: str | None = item.get("batch")
        self.name: str | None = item.get("name")
        """Its name in a workflow."""
        self.input: Any = item.get("input")
        self.attempt: int = item["attempt"]
        """1 for the first."""
        self.checkpoint: Any = item.get("checkpoint")
        """What an earlier attempt saved last, or None."""
        self.traceparent: str | None = item.get("traceparent")
        self.tracestate: str | None = item.get("tracestate")
        self._claim: str = item["claim"]
        self._link = link
        self._cancelled = threading.Event()
        self._progress: tuple[int, int] | None = None
        self._spawn: list[dict[str, Any]] = []
        self._replay = Replay(item, link.journal, self._cancelled)
        # Those of the handler and its steps. Threads share the set by single operations.
        self._tasks: Tasks = set()

    @property
    def cancelled(self) -> bool:
        """Whether to give up: the job is cancelled, timed out or lost, or a stopping worker's grace is over."""
        return self._cancelled.is_set()

    def progress(self, done: int, total: int) -> None:
        """Takes whole numbers. It is cheap enough for an inner loop."""
        if done < 0 or total < 0:
            raise ValueError(f"progress takes whole numbers from 0, not {done} and {total}")
        self._progress = (operator.index(done), operator.index(total))

    def log(self, text: object) -> None:
        """Keeps a line with the job: the last 1,000, up to 256 KiB. It neither waits for Sluice nor raises."""
        self._link.log(self._claim, text_of(text))

    def save(self, checkpoint: object) -> None:
        """Stores up to 64 KiB of JSON for the next attempt. It blocks until that is done."""
        if not self._link.save(self._claim, checkpoint):
            self._cancelled.set()

    def spawn(self, type: str, input: object = None, **options: Unpack[JobOptions]) -> None:
        """Adds a job that is stored if this attempt succeeds, in the same commit."""
        self._replay.check_outside_steps("job.spawn")
        self._spawn.append(step(type, input, **options))

    def results(self) -> list[StepResult]:
        """The results of the jobs that this one ran after, spawned ones included."""
        return self._link.results(self.id)

    @property
    def idempotency_key(self) -> str:
        """Inside a step's function: a key that is the same at each try of that step, and unlike any other's."""
        return self._replay.idempotency_key

    def step(self, name: str, fn: Callable[[], object], *, retry: Retry | None = None) -> Any:
        """Runs `fn` unless it has ended before, and gives its value as read back from JSON.

        A failure is tried again as `retry` says, or else as the job's would be. After the last it raises StepFailed.
        """
        return carry_out(self._replay.step(name, fn, retry))

    def sleep(self, name: str, seconds: Duration) -> None:
        """Suspends the job, which holds no worker meanwhile."""
        carry_out(self._replay.sleep(name, seconds))

    def wait(self, name: str | Iterable[str], *, timeout: Duration | None = None) -> Signal | None:
        """Takes the oldest signal with the name, or one of the names, and is suspended until there is one.

        Gives None after `timeout`.
        """
        return carry_out(self._replay.wait(name, timeout))

    def start(self, name: str, type: str, input: object = None, **options: Unpack[JobOptions]) -> str:
        """Submits a child, once, and gives its id."""
        return carry_out(self._replay.start(name, step(type, input, **options)))

    def join(self, ids: Iterable[str]) -> list[Any]:
        """Waits for all these children, and gives their results in order. Raises StepFailed if one did not succeed."""
        return carry_out(self._replay.join(ids))

    async def astep(self, name: str, fn: Callable[[], object], *, retry: Retry | None = None) -> Any:
        """As `step`. A plain function is called in a thread, and if it gives an awaitable that is awaited here.

        To cancel the call does not stop the step, so a time limit belongs inside `fn`.
        """
        return await acarry_out_or_cancel(self._replay.step(name, fn, retry), self._tasks)

    async def asleep(self, name: str, seconds: Duration) -> None:
        await acarry_out_or_cancel(self._replay.sleep(name, seconds), self._tasks)

    async def await_(self, name: str | Iterable[str], *, timeout: Duration | None = None) -> Signal | None:
        """As `wait`. The underscore is there since `await` is a keyword."""
        return await acarry_out_or_cancel(self._replay.wait(name, timeout), self._tasks)

    async def astart(self, name: str, type: str, input: object = None, **options: Unpack[JobOptions]) -> str:
        return await acarry_out_or_cancel(self._replay.start(name, step(type, input, **options)), self._tasks)

    async def ajoin(self, ids: Iterable[str]) -> list[Any]:
        return await acarry_out_or_cancel(self._replay.join(ids), self._tasks)

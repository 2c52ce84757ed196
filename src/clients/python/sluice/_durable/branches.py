import threading
from concurrent.futures import Future

from .._awaitables import promise
from .._errors import Halted, JobError, Suspended
from .actions import Call, Lull


class Branches:
    """Follows the durable calls that one run of a handler makes side by side: names them, and ends the run.

    A run is over once it is suspended, has a fault, is told to give up, or its handler has ended. No call begins then.
    """

    def __init__(self, cancelled: threading.Event) -> None:
        self._cancelled = cancelled
        # Guards all that follows.
        self._lock = threading.Lock()
        self._uses: dict[str, int] = {}
        self._counted: set[str] = set()
        self._open: set[str] = set()
        """The uncounted names of the calls that are under way or waiting."""
        self._waiting: list[str] = []
        self._under_way = 0
        self._ended = 0
        self._idlers: list[Future[None]] = []
        self._parked: dict[Future[None], None] = {}
        """In order. The first watches for the moment to suspend, and the others wait for their turn."""
        self._has_returned = False
        self._suspension: Suspended | None = None
        self.fault: JobError | None = None

    def begin(self, name: str) -> str:
        """Gives the counted name. The call is under way until `end`."""
        with self._lock:
            if self._is_over():
                raise Halted
            if name not in self._open:
                counted = self._count(name)
                self._open.add(name)
                self._under_way += 1
                return counted
        raise self.fail(
            f'the name "{name}" is used again while its earlier use is under way or waiting; '
            "give calls that run side by side distinct names"
        )

    def _count(self, name: str) -> str:
        uses = self._uses.get(name, 0) + 1
        # A name such as poll#2 may have been given literally.
        while (counted := name if uses == 1 else f"{name}#{uses}") in self._counted:
            uses += 1
        self._uses[name] = uses
        self._counted.add(counted)
        return counted

    def end(self, name: str, counted: str, *, is_waiting: bool) -> None:
        with self._lock:
            if is_waiting:
                self._waiting.append(counted)
            else:
                self._open.remove(name)
            self._under_way -= 1
            self._ended += 1
            while self._idlers and not self._under_way:
                self._idlers.pop().set_result(None)

    def fail(self, message: str) -> JobError:
        """Fails the job for good, whatever the handler does with the error that this gives."""
        with self._lock:
            self.fault = self.fault or JobError(message, permanent=True)
            return self.fault

    def park(self) -> Call[Halted]:
        """Holds a call that is waiting until the run is over, and gives what it is to raise."""
        turn = promise()
        try:
            with self._lock:
                self._parked[turn] = None
                self._give_turn()
            yield turn
            return (yield from self._watch())
        finally:
            # Also when a coroutine is cancelled, as the loser of a race is, which then suspends nothing.
            with self._lock:
                del self._parked[turn]
                self._give_turn()

    def _give_turn(self) -> None:
        if (first := next(iter(self._parked), None)) and not first.done():
            first.set_result(None)

    def _watch(self) -> Call[Halted]:
        while not self._is_over():
            yield from self._until_idle()
            ended = self._ended
            yield Lull()
            with self._lock:
                if not self._under_way and self._ended == ended and not self._is_over():
                    self._suspension = Suspended(self._waiting)
                    return self._suspension
        return Halted()

    def finish(self) -> Call[None]:
        """For when the handler has ended. Waits for the calls under way, and raises what overrules its outcome."""
        with self._lock:
            self._has_returned = True
        yield from self._until_idle()
        if verdict := self._suspension or self.fault:
            raise verdict

    def _until_idle(self) -> Call[None]:
        with self._lock:
            if not self._under_way:
                return
            self._idlers.append(idle := promise())
        yield idle

    def _is_over(self) -> bool:
        return bool(self._suspension or self.fault or self._has_returned or self._cancelled.is_set())

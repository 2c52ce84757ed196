import contextlib
import math
import os
import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")

_Work = tuple[Future[Any], Callable[[], object]]


class Threads(Executor):
    """An executor of daemons, so that work which hangs cannot keep the process alive.

    A thread is idle before its future is done, and the last to become idle is used first. So there are never more
    threads, each with its own database connection, than there was work at once.
    """

    def __init__(self, most: float = math.inf) -> None:
        self._most = most
        self._begin()

    def _begin(self) -> None:
        self._pid = os.getpid()
        # Guards all that follows.
        self._lock = threading.Lock()
        self._idle: list[queue.SimpleQueue[_Work | None]] = []
        self._backlog: deque[_Work] = deque()
        self._closed = False
        self._started = 0

    def submit(self, fn: Callable[_P, _R], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_R]:
        if self._pid != os.getpid():
            # A fork has none of its parent's threads.
            self._begin()
        future: Future[_R] = Future()
        work = (future, partial(fn, *args, **kwargs))
        with self._lock:
            if self._idle:
                self._idle.pop().put(work)
            elif self._started >= self._most:
                self._backlog.append(work)
            else:
                inbox: queue.SimpleQueue[_Work | None] = queue.SimpleQueue()
                inbox.put(work)
                threading.Thread(target=self._serve, args=(inbox,), name="sluice", daemon=True).start()
                self._started += 1
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends each thread once it is idle, and waits for none."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().put(None)

    def _serve(self, inbox: "queue.SimpleQueue[_Work | None]") -> None:
        while self._do(inbox.get(), inbox):
            pass

    def _do(self, work: _Work | None, inbox: "queue.SimpleQueue[_Work | None]") -> bool:
        if not work:
            return False
        future, call = work
        with contextlib.ExitStack() as afterwards:
            if future.set_running_or_notify_cancel():
                try:
                    afterwards.callback(future.set_result, call())
                except BaseException as error:
                    afterwards.callback(future.set_exception, error)
            with self._lock:
                if self._backlog or self._closed:
                    inbox.put(self._backlog.popleft() if self._backlog else None)
                else:
                    self._idle.append(inbox)
        return True

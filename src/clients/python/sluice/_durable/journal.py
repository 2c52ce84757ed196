import itertools
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple
from urllib.parse import urlencode

from .._awaitables import promise
from .._connection import Connection, backoff
from .._errors import Halted, SluiceError
from .._outcomes import MOST_BYTES
from .replay import Answer, Entries

_MOST_ITEMS = 1000
_MOST_CALLS = 2
"""So that Sluice commits one while the jobs of the other run."""


class _Item(NamedTuple):
    claim: str
    json: bytes
    answer: Future[Answer]


class RemoteJournal:
    """Reads and writes the entries of a process's jobs, through outages. Items that gather go in one call."""

    def __init__(self, connection: Connection, threads: Executor, is_wanted: Callable[[str], bool]) -> None:
        """`is_wanted` tells whether a claim's call that has failed is worth another try."""
        self._connection = connection
        self._threads = threads
        self._is_wanted = is_wanted
        # Guards the next two.
        self._lock = threading.Lock()
        self._outbox: deque[_Item] = deque()
        self._senders = 0

    def entries(self, claim: str, id: str) -> Future[Entries]:
        def read() -> Entries:
            pages = [self._page(claim, id, limit=_MOST_ITEMS)]
            while cursor := pages[-1]["next"]:
                pages.append(self._page(claim, id, limit=_MOST_ITEMS, cursor=cursor))
            return {(entry["name"], entry["kind"]): entry for page in pages for entry in page["items"]}

        return self._threads.submit(read)

    def value_at(self, claim: str, id: str, cursor: str) -> Future[Any]:
        return self._threads.submit(lambda: self._page(claim, id, limit=1, cursor=cursor)["items"][0]["value"])

    def _page(self, claim: str, id: str, **query: object) -> Any:
        for failures in itertools.count():
            try:
                return self._connection.send("GET", f"/v1/jobs/{id}/steps?{urlencode(query)}", expect="items")
            except SluiceError as error:
                if error.refused:
                    raise
                time.sleep(backoff(failures, error))
            if not self._is_wanted(claim):
                raise Halted

    def record(self, claim: str, item: bytes) -> Future[Answer]:
        answer = promise()
        with self._lock:
            self._outbox.append(_Item(claim, item, answer))
            if self._senders < _MOST_CALLS:
                self._threads.submit(self._send_all)
                self._senders += 1
        return answer

    def _send_all(self) -> None:
        failures = 0
        while group := self._take():
            if error := self._send(group):
                time.sleep(backoff(failures, error))
                self._try_later([item for item in group if not item.answer.done()])
            failures = failures + 1 if error else 0

    def _take(self) -> list[_Item]:
        """As many as fit one call. A sender that gets none has ended."""
        group: list[_Item] = []
        room = MOST_BYTES
        with self._lock:
            while self._outbox and len(group) < _MOST_ITEMS and (not group or len(self._outbox[0].json) <= room):
                group.append(self._outbox.popleft())
                room -= len(group[-1].json)
            if not group:
                self._senders -= 1
        return group

    def _send(self, group: list[_Item]) -> SluiceError | None:
        """Gives the error that has left some unanswered."""
        body = b'{"items":[%s]}' % b",".join(item.json for item in group)
        try:
            answers = self._connection.send("POST", "/v1/claims/steps", body, expect="items")["items"]
        except SluiceError as error:
            if error.passing or error.status not in (400, 413, 500):
                return error
            if half := len(group) // 2:
                # One item can spoil a whole call, as by nesting too deep. Sent alone, it spoils only itself.
                first, second = self._send(group[:half]), self._send(group[half:])
                return first or second
            if not error.refused:
                return error
            answers = [{"status": "invalid", "error": error.detail}]
        for item, answer in zip(group, answers, strict=True):
            item.answer.set_result(answer)
        return None

    def _try_later(self, items: list[_Item]) -> None:
        for item in items:
            if self._is_wanted(item.claim):
                with self._lock:
                    self._outbox.append(item)
            else:
                item.answer.set_exception(Halted())

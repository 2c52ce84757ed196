"""A target for what nginx cannot do: time an arrival to the microsecond, and be slow."""

import asyncio
import queue
import re
import socket
import threading
import time

SLOW_SECONDS = 1


class Sink:
    """/now answers at once and notes the time, /slow answers after a while, and /hold never does."""

    def __init__(self) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=8192)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.arrivals: queue.SimpleQueue[float] = queue.SimpleQueue()
        self.held = 0  # Written only by the sink's own thread.
        self._closed = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()))

    def __enter__(self) -> "Sink":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._converse, sock=self._socket, backlog=8192)
        await asyncio.to_thread(self._closed.wait)
        server.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                await self._answer(reader, writer)
        except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            writer.close()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        arrived = time.perf_counter()
        if started := re.search(rb"started-nanos: (\d+)", head):  # A worker's handler, on the same monotonic clock.
            arrived = int(started[1]) / 1e9
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        await reader.readexactly(int(length[1]) if length else 0)
        path = head.split()[1]
        if path == b"/hold":
            self.held += 1
            try:
                await reader.read()
            finally:
                self.held -= 1
            return
        if path == b"/slow":
            await asyncio.sleep(SLOW_SECONDS)
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        if path == b"/now":
            self.arrivals.put(arrived)

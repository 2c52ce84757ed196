"""The server that the fault run's jobs call."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def work(chance: random.Random) -> bool:
    """Holds a call for a moment, and says whether it succeeds. One in twenty fails."""
    time.sleep(chance.uniform(0.01, 0.1))
    return chance.random() > 0.05


@contextmanager
def serving(succeeds: Callable[[str, Message, bytes], bool]) -> Iterator[str]:
    """Answers each POST with 200 or 500, given its path, headers and body. Gives its URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle(self) -> None:
            with suppress(ConnectionError):  # Callers are killed.
                super().handle()

        def do_POST(self) -> None:
            if body := self.rfile.read(int(self.headers.get("Content-Length", 0))):
                status = 200 if succeeds(self.path, self.headers, body) else 500
                self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: 0\r\n\r\n" % status)

    class Server(ThreadingHTTPServer):
        request_queue_size = 1024

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()

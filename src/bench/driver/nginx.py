"""The target under load. It logs when each job arrived, and serves the files that reports read."""

import time
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from .process import Failure, Process, free_port, is_listening

# Longer than a first retry's backoff, and than a lease.
_SILENCE_SECONDS = 20

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 16384; }
http {
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  log_format arrivals '$msec $http_webhook_id';
  access_log off;
  keepalive_requests 100000000;
  sendfile on;
  server {
    listen 127.0.0.1:%d backlog=4096;
    root .;
    location = /hook { access_log arrivals.log arrivals buffer=256k flush=100ms; return 204; }
    location = /unlogged { return 204; }
    location = /gone { return 410; }
  }
}
"""


class Nginx:
    def __init__(self, port: int, folder: Path) -> None:
        self.folder = folder
        self.url = f"http://127.0.0.1:{port}"
        self.hook = f"{self.url}/hook"
        self._log = folder / "arrivals.log"

    def forget(self) -> None:
        """Contenders use the same ids, so each load starts on an empty log."""
        self._log.write_text("")

    def await_arrivals(self, ids: Set[str]) -> dict[str, float]:
        """When each of these jobs first arrived. One that does not is lost, which fails the run."""
        arrivals: dict[str, float] = {}
        heard, unfinished_line = time.monotonic(), ""
        with self._log.open() as log:
            while len(arrivals) < len(ids):
                if time.monotonic() - heard > _SILENCE_SECONDS:
                    raise Failure(f"{len(ids) - len(arrivals):,} of {len(ids):,} accepted jobs never arrived")
                time.sleep(0.2)
                *lines, unfinished_line = (unfinished_line + log.read()).split("\n")
                for line in lines:
                    at, job = line.split()
                    if job in ids and job not in arrivals:
                        arrivals[job], heard = float(at), time.monotonic()
        return arrivals


@contextmanager
def nginx(folder: Path) -> Iterator[Nginx]:
    port = free_port()
    (folder / "nginx.conf").write_text(_CONFIGURATION % port)
    with Process(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder) as process:
        process.await_ready(lambda: is_listening(port))
        yield Nginx(port, folder)

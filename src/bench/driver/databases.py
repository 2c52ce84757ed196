"""Throwaway databases. Both put a commit on disk before they answer, as Sluice does."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .process import Failure, Process, free_port, is_listening, run


@dataclass(frozen=True)
class Database:
    port: int
    process: Process

    def is_postgres_ready(self) -> bool:
        probe = [str(_postgres_programs() / "pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(probe).returncode == 0

    def execute(self, sql: str) -> None:
        run(self._psql(sql), timeout=60)

    def configure(self, **settings: object) -> None:
        changes = [f"ALTER SYSTEM SET {name} = {value}" for name, value in settings.items()]
        run(self._psql(*changes, "SELECT pg_reload_conf()"), timeout=60)

    @contextmanager
    def holding_a_snapshot(self, folder: Path) -> Iterator[None]:
        """As a report or a dump does. It keeps the server from removing any row that dies meanwhile."""
        steps = "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 'holding'", "SELECT pg_sleep(86400)"
        with Process(self._psql(*steps), folder, stop=signal.SIGINT) as holder:
            holder.await_ready(lambda: "holding" in holder.log.read_text())
            yield
            if holder.has_ended():
                raise Failure(f"the long transaction ended early:\n{holder.log.read_text()}")

    def _psql(self, *statements: str) -> list[object]:
        url = f"postgres://bench@127.0.0.1:{self.port}/postgres"
        return [_postgres_programs() / "psql", "--no-psqlrc", url, *(f"--command={sql}" for sql in statements)]


@contextmanager
def redis(folder: Path) -> Iterator[Database]:
    port = free_port()
    durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", "", "--maxmemory-policy", "noeviction"]
    with Process(["redis-server", "--bind", "127.0.0.1", "--port", port, *durable], folder) as process:
        process.await_ready(lambda: is_listening(port))
        yield Database(port, process)


@contextmanager
def postgres(folder: Path) -> Iterator[Database]:
    """With default settings. The user `bench` needs no password for the database `postgres`."""
    programs, port, data = _postgres_programs(), free_port(), folder / "data"
    as_user: dict[str, Any] = {}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        as_user = {"user": "nobody"}
        shutil.chown(folder, "nobody")
    cluster = ["--username=bench", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
    run([programs / "initdb", *cluster, data], timeout=60, cwd=folder, **as_user)
    server = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
    with Process(server, folder, stop=signal.SIGQUIT, **as_user) as process:
        database = Database(port, process)
        process.await_ready(database.is_postgres_ready)
        yield database


def _postgres_programs() -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian[-1] if debian else None)
    if not initdb:
        raise Failure("PostgreSQL is not installed")
    return Path(initdb).resolve().parent

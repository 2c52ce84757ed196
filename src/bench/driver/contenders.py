"""Starts each contender behind the same route, POST /v1/jobs."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import builds
from .api import Api
from .bench import Bench
from .databases import Database, postgres, redis
from .process import Failure, Process, free_port

SLUICES = [f"{form}-{store}" for form in ("native", "jar", "released") for store in ("sqlite", "postgres", "memory")]
# In the order of their turns, in which those that are compared stand near each other.
NAMES = [
    *("relay-native", "native-memory", "native-sqlite", "bullmq", "jar-sqlite", "released-sqlite", "jar-memory"),
    *("relay-jar", "native-postgres", "graphile-worker", "jar-postgres", "released-postgres"),
]

# The one setting that differs from Sluice's defaults. The rivals have no bound.
ROOMY = {"sluice.queue.capacity": 10_000_000}


@dataclass(frozen=True)
class Contender:
    name: str
    api: Api
    process: Process
    database: Database | None
    seconds_to_ready: float

    def memory_mb(self) -> float:
        return self.process.resident_mb() + (self.database.process.proportional_mb() if self.database else 0)


def is_on_postgres(name: str) -> bool:
    return name.endswith(("postgres", "graphile-worker", "dbos"))


@contextmanager
def start(
    bench: Bench,
    name: str,
    settings: Mapping[str, object] = ROOMY,
    heap: str | None = None,
    database: Database | None = None,
) -> Iterator[Contender]:
    """Starts a contender on a new database, or as one more replica on the given one."""
    with ExitStack() as stack:
        folder, port = stack.enter_context(_folder(bench)), free_port()
        if not database and (name == "bullmq" or is_on_postgres(name)):
            database = stack.enter_context(database_of(bench, name))

        command: Sequence[object]
        if name in SLUICES:
            command = _sluice(bench, name, port, settings, heap, database)
        elif database:
            command = builds.node("front", name, port, database.port)
        else:
            command = _quarkus(builds.relay(native=name == "relay-native"), port, [])

        api, began = Api(port), time.perf_counter()
        process = stack.enter_context(Process(command, folder))
        process.await_ready(api.is_ready)
        yield Contender(name, api, process, database, time.perf_counter() - began)


@contextmanager
def database_of(bench: Bench, name: str) -> Iterator[Database]:
    with _folder(bench) as folder, (postgres if is_on_postgres(name) else redis)(folder) as database:
        yield database


def worker(bench: Bench, of: Contender, lease: str = "30s", types: Sequence[str] = ("call",)) -> Process:
    """The type `call` takes an http job's input."""
    for job_type in types:
        of.api.send("PUT", f"/v1/types/{job_type}", {})
    return Process(builds.node("worker", of.api.port, lease, *types), bench.new_folder())


def beside_released(bench: Bench, name: str) -> list[str]:
    """This Sluice, and the released build on the same store if one was given."""
    return list(dict.fromkeys([name, f"released-{name.split('-')[1]}"])) if bench.released else [name]


def client_of(bench: Bench, name: str) -> Path | None:
    """The Node client that goes with this contender, unless it is this checkout's."""
    return bench.released_client if name.startswith("released-") else None


def _sluice(
    bench: Bench, name: str, port: int, settings: Mapping[str, object], heap: str | None, database: Database | None
) -> list[object]:
    form, store = name.split("-")
    program = {"jar": bench.jar, "native": bench.binary, "released": bench.released}[form]
    if not program or not program.exists():
        raise Failure(f"{name} needs {program or '--released'}")
    chosen = {"sluice.store": store, **settings}
    if database:
        chosen["sluice.postgres.url"] = f"jdbc:postgresql://127.0.0.1:{database.port}/postgres"
        chosen["sluice.postgres.user"] = "bench"
    options = [f"-D{setting}={value}" for setting, value in chosen.items()] + ([f"-Xmx{heap}"] if heap else [])
    return _quarkus(program, port, options + bench.options)


def _quarkus(program: Path, port: int, options: list[str]) -> list[object]:
    options = [f"-Dquarkus.http.port={port}", *options]
    return ["java", *options, "-jar", program] if program.suffix == ".jar" else [program, *options]


@contextmanager
def _folder(bench: Bench) -> Iterator[Path]:
    folder = bench.new_folder()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)

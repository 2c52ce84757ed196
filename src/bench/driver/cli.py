"""The command line."""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from . import builds
from .bench import PROJECT, Bench
from .contenders import NAMES
from .nginx import Nginx, nginx
from .process import Failure
from .scenarios import (
    compare,
    dashboard,
    durable,
    embedded,
    faults,
    flow,
    footprint,
    growth,
    limits,
    on_call,
    operating,
    pull,
    python,
    reports,
    scale,
    shared,
    sqs,
    stated,
    stress,
)

JAR = PROJECT / "target/quarkus-app/quarkus-run.jar"

SCENARIOS: dict[str, Callable[[Bench, Nginx], None]] = {
    "compare": compare.compare,
    "pull": pull.race,
    "sqs": sqs.sqs,
    "workers": pull.workers,
    "python": python.python,
    "embedded": embedded.embedded,
    "held-back": flow.held_back,
    "workflows": flow.workflows,
    "steps": durable.steps,
    "long-steps": durable.long_function,
    "suspended": durable.suspended,
    "queues": scale.queues,
    "link": scale.link,
    "snapshot": shared.long_transaction,
    "commits": shared.slow_commits,
    "search": operating.search,
    "bulk": operating.bulk,
    "outbox": operating.outbox,
    "logs": on_call.logs,
    "streams": on_call.streams,
    "stats": on_call.stats,
    "start": footprint.start_up,
    "in-flight": footprint.in_flight,
    "small-heap": footprint.small_heap,
    "million": footprint.million,
    "backlog": growth.backlog,
    "history": growth.history,
    "pages": dashboard.pages,
    "dashboard": dashboard.cost,
    "keys": limits.keys,
    "rate": limits.rate,
    "batch": limits.batch,
    "reports": reports.reports,
    "limits": stated.limits,
    "stress": stress.stress,
    "faults": faults.faults,
}

# A round of these is long enough to stand alone.
ONE_ROUND = "pull", "workflows", "long-steps"

DESCRIPTION = """Sluice's benchmark. Everything runs on loopback, in folders that are deleted afterwards.
A lost job fails the run; a missed target is only marked.

Needs Linux, Python 3.11, Java, wrk and nginx; for the rivals and PostgreSQL also Node 20, npm,
redis-server and postgresql; for the scenario python also pydantic, Celery and redis-py.
Build the binary first (./mvnw package -Dnative -DskipTests), or it is left out. The jar is
built if there is neither."""

EXAMPLES = """examples:
  src/bench/run                                the comparison
  src/bench/run -c native-sqlite -r 1          one quick figure
  src/bench/run keys batch -c jar-postgres
  src/bench/run batch --released old/sluice-runner
  src/bench/run faults --faults 100 --seed 7
  src/bench/run all --scale 0.01 -r 1 -s 1     a trial of every scenario"""


def main() -> None:
    arguments = _parse()
    _prepare_process()
    try:
        if not (arguments.jar or JAR.exists() or arguments.binary.exists()):
            builds.sluice_jar()
        with tempfile.TemporaryDirectory(prefix="sluice-bench-", dir=arguments.work_dir.resolve()) as work:
            os.chmod(work, 0o711)  # PostgreSQL may run as another user.
            with nginx(Path(tempfile.mkdtemp(dir=work))) as target:
                for name in SCENARIOS if "all" in arguments.scenarios else arguments.scenarios:
                    began = time.monotonic()
                    SCENARIOS[name](_bench(arguments, name, Path(work)), target)
                    print(f"({name} took {time.monotonic() - began:.0f} s)")
    except (Failure, OSError, subprocess.TimeoutExpired) as failure:
        sys.exit(f"The benchmark failed: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


def _prepare_process() -> None:
    # A kill then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    os.environ["PATH"] += ":/usr/sbin"  # Where Debian keeps nginx.
    sys.stdout.reconfigure(line_buffering=True)


def _bench(arguments: argparse.Namespace, scenario: str, work: Path) -> Bench:
    return Bench(
        jar=(arguments.jar or JAR).resolve(),
        binary=arguments.binary.resolve(),
        released=arguments.released and arguments.released.resolve(),
        released_client=arguments.released_client and arguments.released_client.resolve(),
        contenders=arguments.contenders,
        options=arguments.option,
        rounds=arguments.rounds or (1 if scenario in ONE_ROUND else 3),
        seconds=arguments.seconds,
        warm_up=round(arguments.warm_up * min(1, arguments.scale)),
        stress_seconds=max(5, round(arguments.stress_seconds * arguments.scale)),
        faults=max(1, round(arguments.faults * arguments.scale)),
        seed=arguments.seed,
        scale=arguments.scale,
        work=work,
    )


def _parse() -> argparse.Namespace:
    scenarios = "".join(f"  {name:<12}{scenario.__doc__}\n" for name, scenario in SCENARIOS.items())
    parser = argparse.ArgumentParser(
        prog="src/bench/run",
        description=DESCRIPTION,
        epilog=f"scenarios:\n{scenarios}  all\n\n{EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="*", default=["compare"], metavar="SCENARIO", help="see below (compare)")
    add(
        "-c",
        "--contenders",
        type=lambda names: names.split(","),
        default=[],
        metavar="A,B",
        help=f"of {', '.join(NAMES)}. By default compare runs all but relay-native, which takes minutes to build,"
        " and the other scenarios run the binary, or else the jar",
    )
    add("-r", "--rounds", type=_positive, metavar="N", help=f"to take the median of (3; 1 for {', '.join(ONE_ROUND)})")
    add("-s", "--seconds", type=_positive, default=2, metavar="N", help="of submits in a round (2)")
    add("--warm-up", type=int, default=20, metavar="N", help="seconds on the JVM; a quarter of it for Node (20)")
    add("--stress-seconds", type=_positive, default=600, metavar="N", help="the length of stress (600)")
    add("--faults", type=_positive, default=1000, metavar="N", help="how many the scenario faults makes (1000)")
    add("--seed", type=int, default=1, metavar="N", help="chooses the faults and their load (1)")
    add("--scale", type=float, default=1, metavar="X", help="multiplies sizes, warm-up and stress, for a trial (1)")
    add("--jar", type=Path, metavar="PATH", help="(target/quarkus-app/quarkus-run.jar)")
    add("--binary", type=Path, default=PROJECT / "target/sluice-runner", metavar="PATH", help="(target/sluice-runner)")
    add("--released", type=Path, metavar="PATH", help="a binary or quarkus-run.jar, for the contenders released-*")
    add("--released-client", type=Path, metavar="PATH", help="its src/clients/node, for pull and steps (this one's)")
    add("--option", action="append", default=[], help="for Sluice's command line, as in --option=-Xmx64m; repeatable")
    add("--work-dir", type=Path, default=Path("/var/tmp"), metavar="PATH", help="on a real disk (/var/tmp)")
    arguments = parser.parse_args()
    for given, known in (arguments.scenarios, [*SCENARIOS, "all"]), (arguments.contenders, NAMES):
        for name in set(given) - set(known):
            parser.error(f"{name} is not one of {', '.join(known)}")
    return arguments


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)

"""The command line."""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import builds
from .bench import PROJECT, Bench
from .contenders import NAMES
from .nginx import Nginx, nginx
from .process import Failure
from .scenarios import compare, dashboard, footprint, growth, limits, reports, stress

SCENARIOS: dict[str, Callable[[Bench, Nginx], None]] = {
    "compare": compare.compare,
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
    "stress": stress.stress,
}

DESCRIPTION = """Sluice's benchmark. Everything runs on loopback, in folders that are deleted afterwards.
A lost job fails the run; a missed target is only marked.

Needs Linux, Python 3.10, Java, wrk and nginx; for the rivals and PostgreSQL also Node 20, npm,
redis-server and postgresql. Build the binary first (./mvnw package -Dnative -DskipTests), or
it is left out. The jar is built if there is none."""

EXAMPLES = """examples:
  src/bench/run                                the comparison, in about 15 minutes
  src/bench/run -c native-sqlite -r 1          one quick figure
  src/bench/run keys batch -c jar-postgres
  src/bench/run all --scale 0.01 -r 1 -s 1     a trial of every scenario"""


def main() -> None:
    arguments = _parse()
    _prepare_process()
    try:
        if not arguments.jar and not (PROJECT / "target/quarkus-app/quarkus-run.jar").exists():
            builds.sluice_jar()
        with tempfile.TemporaryDirectory(prefix="sluice-bench-", dir=arguments.work_dir.resolve()) as work:
            os.chmod(work, 0o711)  # PostgreSQL may run as another user.
            bench = _bench(arguments, Path(work))
            with nginx(bench.new_folder()) as target:
                for name in SCENARIOS if "all" in arguments.scenarios else arguments.scenarios:
                    SCENARIOS[name](bench, target)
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


def _bench(arguments: argparse.Namespace, work: Path) -> Bench:
    return Bench(
        jar=(arguments.jar or PROJECT / "target/quarkus-app/quarkus-run.jar").resolve(),
        binary=arguments.binary.resolve(),
        contenders=arguments.contenders,
        options=arguments.option,
        rounds=arguments.rounds,
        seconds=arguments.seconds,
        warm_up=round(arguments.warm_up * min(1, arguments.scale)),
        stress_seconds=max(5, round(arguments.stress_seconds * arguments.scale)),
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
    add("-r", "--rounds", type=_positive, default=5, metavar="N", help="rounds to take the median of (5)")
    add("-s", "--seconds", type=_positive, default=5, metavar="N", help="of submits in a round (5)")
    add("--warm-up", type=int, default=60, metavar="N", help="seconds on the JVM; a quarter of it for the rest (60)")
    add("--stress-seconds", type=_positive, default=600, metavar="N", help="the length of stress (600)")
    add("--scale", type=float, default=1, metavar="X", help="multiplies sizes, warm-up and stress, for a trial (1)")
    add("--jar", type=Path, metavar="PATH", help="(target/quarkus-app/quarkus-run.jar)")
    add("--binary", type=Path, default=PROJECT / "target/sluice-runner", metavar="PATH", help="(target/sluice-runner)")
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

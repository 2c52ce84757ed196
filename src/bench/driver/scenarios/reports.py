"""The compute lane."""

import csv
import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

from ..api import Api, Job, http_job
from ..bench import Bench
from ..contenders import start
from ..figures import heading, show
from ..load import p99
from ..nginx import Nginx
from ..process import Failure, wait_until
from ..rounds import in_turns, ratio

MIB = 1 << 20

Totals = dict[str, tuple[int, Decimal]]


def reports(bench: Bench, target: Nginx) -> None:
    """a 1 GiB CSV under a heap of 128 MB, against Python's csv; two sources at once; answers meanwhile"""
    mib = bench.scaled(128)
    _write_sales(target.folder / "small.csv", mib)
    _write_sales(target.folder / "large.csv", 8 * mib)
    small = f"{target.url}/small.csv"
    expected = _in_python(target.folder / "small.csv")

    for name in bench.sluices():
        heading(f"{name}: count and exact sum by region, under -Xmx128m, download included")
        with start(bench, name, heap="128m") as sluice:
            if _totals(_run(sluice.api, _report([small]))) != expected:
                raise Failure("the report differs from Python's")
            _speed(bench, sluice.api, target, mib)
            _two_at_once(bench, sluice.api, target)
            _answers_while_busy(bench, sluice.api, _report([small] * 200), target)
            show("resident at most", sluice.process.peak_resident_mb(), "MB")


def _speed(bench: Bench, api: Api, target: Nginx, mib: int) -> None:
    python, one, eight = in_turns(
        bench.rounds,
        _timed(_in_python, target.folder / "small.csv"),
        _timed(_run, api, _report([f"{target.url}/small.csv"])),
        _timed(_run, api, _report([f"{target.url}/large.csv"])),
    )
    show(f"{mib:,} MiB", median(one), "s")
    show(f"{8 * mib:,} MiB", median(eight), "s")
    show("eight times the size takes", ratio(eight, one), "times")
    show(f"{mib:,} MiB in Python", median(python), "s")
    show("faster than Python by", ratio(python, one), "times", least=5)


def _two_at_once(bench: Bench, api: Api, target: Nginx) -> None:
    """Python is the control: two virtual cores are often the halves of one, and then no program doubles its speed."""
    urls, files = [f"{target.url}/small.csv"] * 2, [target.folder / "small.csv"] * 2
    in_turn, at_once, one_process, two_processes = in_turns(
        bench.rounds,
        *(_timed(_run, api, _report(urls, parallelism)) for parallelism in (1, 2)),
        *(_timed(_in_processes, files, processes) for processes in (1, 2)),
    )
    show("two sources at parallelism 2 are faster than at 1 by", ratio(in_turn, at_once), "times", least=1.6)
    show("two Python processes are faster than one by", ratio(one_process, two_processes), "times")


def _answers_while_busy(bench: Bench, api: Api, long_report: Job, target: Nginx) -> None:
    running = [api.post("/v1/jobs", long_report)["id"] for _ in os.sched_getaffinity(0)]
    wait_until(lambda: api.count("running") >= len(running), "the reports to start")
    probes, submits = [], []
    for _ in range(bench.scaled(500)):
        probes.append(api.millis("GET", "/q/health/ready"))
        submits.append(api.millis("POST", "/v1/jobs", http_job(target.hook)))
        time.sleep(0.01)
    for job in running:
        # This is refused if the report has ended, and then the cores were not busy throughout.
        api.post(f"/v1/jobs/{job}/cancel")
    show("a probe with every core on reports, p99", p99(probes), "ms", most=100)
    show("a submit, p99", p99(submits), "ms", most=100)


def _report(urls: list[str], parallelism: int = 1) -> Job:
    aggregate = {"groupBy": ["region"], "metrics": ["count", "sum:total"]}
    return {"type": "report", "input": {"urls": urls, "parallelism": parallelism, **aggregate}}


def _run(api: Api, report: Job) -> Any:
    job = api.post("/v1/jobs?wait=5m", report)
    if job["state"] != "succeeded":
        raise Failure(f"a report is {job['state']}: {job.get('error')}")
    return job["result"]


def _timed(action: Callable[..., object], *arguments: object) -> Callable[[], float]:
    return partial(timeit, partial(action, *arguments), number=1)


def _totals(result: Any) -> Totals:
    return {
        group["group"]["region"]: (group["metrics"]["count"], Decimal(str(group["metrics"]["sum:total"])))
        for group in result["groups"]
    }


def _in_processes(files: list[Path], processes: int) -> list[Totals]:
    with ProcessPoolExecutor(processes) as pool:
        return list(pool.map(_in_python, files))


def _in_python(file: Path) -> Totals:
    counts: Counter[str] = Counter()
    sums: defaultdict[str, Decimal] = defaultdict(Decimal)
    with file.open(newline="") as text:
        rows = csv.reader(text)
        header = next(rows)
        region, total = header.index("region"), header.index("total")
        for row in rows:
            counts[row[region]] += 1
            sums[row[region]] += Decimal(row[total])
    return {name: (counts[name], sums[name]) for name in counts}


def _write_sales(file: Path, mib: int) -> None:
    """One seeded mebibyte of rows, repeated."""
    chance, block = random.Random(7), bytearray()
    while len(block) < MIB:
        day = f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        product = chance.choice(["Kettle", "Teapot", '"Tea, green"', "Strainer"])
        total = f"{chance.randint(1, 999)}.{chance.randint(0, 99):02}"
        block += f"{chance.getrandbits(32)},{day},region-{chance.randint(1, 50)},{product},{total}\n".encode()
    with file.open("wb") as out:
        out.write(b"order,day,region,product,total\n")
        for _ in range(mib):
            out.write(block)

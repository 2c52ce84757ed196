"""Sluice at each limit that the manual states."""

import http.client
import time

from ...bench import Bench
from ...contenders import ROOMY, start
from ...figures import heading, show
from ...nginx import Nginx
from ...process import Failure
from . import crowds, sizes, stored

PARTS = [*sizes.PARTS, *stored.PARTS, *crowds.PARTS]
SETTINGS = {**ROOMY, "sluice.sqs.account": "000000000000"}


def limits(bench: Bench, target: Nginx) -> None:
    """each limit that the manual states, and one step past it, with a heap of 128 MB"""
    failed = []
    for name in bench.sluices():
        for part in PARTS:
            heading(f"{name}: {part.__doc__}")
            with start(bench, name, SETTINGS, heap="128m") as sluice:
                began = time.monotonic()
                try:
                    part(sluice.api, target)
                    if not sluice.api.is_ready():
                        raise Failure("it is not ready afterwards")
                    show("most resident", sluice.process.peak_resident_mb(), "MB")
                    show("in all", time.monotonic() - began, "s")
                except (Failure, OSError, http.client.HTTPException) as failure:
                    print(f"FAILED: {failure!r}")
                    failed.append(part.__name__)
                if "OutOfMemory" in sluice.process.log.read_text():
                    print("FAILED: it ran out of memory")
                    failed.append(part.__name__)
    if failed:
        raise Failure(f"not every limit holds: {', '.join(dict.fromkeys(failed))}")

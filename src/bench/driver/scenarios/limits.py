"""Keys, rates and batches."""

import json
from contextlib import ExitStack
from functools import partial
from statistics import median

from ..api import BATCH, http_job
from ..bench import Bench
from ..contenders import ROOMY, Contender, beside_released, start
from ..figures import heading, show, show_against
from ..load import jobs_a_second, p50, p99, pickup_millis, warm_up
from ..nginx import Nginx
from ..process import wait_until
from ..rounds import in_turns, ratio
from ..sink import Sink


def keys(bench: Bench, target: Nginx) -> None:
    """throughput with 10,000 keys, and pickup beside one key's 100,000 jobs"""
    distinct, flood = bench.scaled(10_000), bench.scaled(100_000)
    one_key = [http_job(target.hook, key="tenant")]
    many_keys = [http_job(target.hook, key=f"tenant-{number}") for number in range(distinct)]
    for name in bench.sluices():
        heading(f"{name}: keys")
        with start(bench, name) as sluice, Sink() as sink:
            warm_up(bench, sluice, target)
            load = partial(jobs_a_second, bench, sluice, target)
            one, many = in_turns(bench.rounds, partial(load, jobs=one_key), partial(load, jobs=many_keys))
            show("one key", median(one), "jobs/s")
            show(f"{distinct:,} keys", median(many), "jobs/s")
            show("kept", 100 * ratio(many, one), "%", least=70)

            sluice.api.fill(http_job(f"{sink.url}/hold", key="flood", timeout="1h"), flood)
            wait_until(lambda: sink.held > 0, "the flood's first calls")
            millis = pickup_millis(sluice, sink, bench.scaled(500), key="other")
            show(f"pickup beside {flood:,} jobs of a hanging key, p50", p50(millis), "ms")
            show("p99", p99(millis), "ms", most=50)
            sluice.api.pause()


def rate(bench: Bench, target: Nginx) -> None:
    """how well two replicas on PostgreSQL hold 100 starts a second"""
    name = bench.sluice_on_postgres()
    settings, half = {**ROOMY, "sluice.queue.rate": 100}, max(100, bench.scaled(1_000))
    heading(f"{name}: {2 * half:,} jobs through two replicas, at a rate of 100")
    with start(bench, name, settings) as first, start(bench, name, settings, database=first.database) as second:
        target.forget()
        batches = [it.api.post("/v1/batches", {"jobs": [http_job(target.hook)] * half}) for it in (first, second)]
        times = sorted(target.await_arrivals({job for batch in batches for job in batch["jobs"]}).values())
    show("held", (len(times) - 1) / (times[-1] - times[0]), "jobs/s", least=95, most=105)
    show("most in any one second", max(sum(at <= other < at + 1 for other in times) for at in times), "jobs")


def batch(bench: Bench, target: Nginx) -> None:
    """the time to accept a batch of 10,000, against the released build if one is given"""
    size = min(BATCH, bench.scaled(BATCH))
    body = json.dumps({"jobs": [http_job(target.hook)] * size}).encode()
    for name in bench.sluices():
        heading(f"{name}: a batch of {size:,}")
        with ExitStack() as running:
            sluices = [running.enter_context(start(bench, it)) for it in beside_released(bench, name)]
            accepts = [partial(_accept, sluice, body) for sluice in sluices]
            for sluice, accept in zip(sluices, accepts, strict=True):
                show(f"{sluice.name}, the first after the start", accept(), "ms")
            ours, *released = in_turns(bench.rounds, *accepts)
            show(f"the median of the next {bench.rounds}", median(ours), "ms", most=1000)
            for theirs in released:
                show_against("the released build's", theirs, ours, "ms", least=3)


def _accept(sluice: Contender, batch: bytes) -> float:
    millis = sluice.api.millis("POST", "/v1/batches", batch)
    sluice.api.await_empty()
    return millis

"""More callers than there is memory for."""

from itertools import cycle, islice
from statistics import median

from ...api import Api
from ...crowd import CLOSED, HELD, Crowd, request
from ...figures import show
from ...nginx import Nginx
from .steps import TYPE, at_once, claim, declare, expect, job, settle, timed, work_off

CALLERS = 9_000


def waiting(api: Api, _: Nginx) -> None:
    """9,000 callers that wait, of each kind and of all together"""
    declare(api)
    api.send("PUT", "/v1/queues/full", {"capacity": 1, "maxWait": "5m", "paused": True})
    api.send("PUT", "/v1/queues/slow", {"paused": True})
    stuck = api.post("/v1/jobs", job(queue="full"))["id"]
    at_once(api, "an SQS queue", [request("POST", "/", {"QueueName": "sqs"}, **_sqs("CreateQueue"))], "200")

    def kinds(pad: str = "", **headers: str) -> dict[str, bytes]:
        ask = {"worker": "idle", "types": ["other"], "wait": "5m"}
        receive = {"QueueUrl": "sqs", "WaitTimeSeconds": 20, "Pad": pad}
        return {
            "claims": request("POST", "/v1/claims", ask, **headers),
            "reads": request("GET", f"/v1/jobs/{stuck}?wait=5m", **headers),
            "submits to a full queue": request("POST", "/v1/jobs", job(queue="full", input=pad), **headers),
            "submits with wait": request("POST", "/v1/jobs?wait=5m", job(queue="slow", input=pad), **headers),
            "SQS receives": request("POST", "/", receive, **_sqs("ReceiveMessage"), **headers),
        }

    for what, each in kinds().items():
        _hold(api, what, [each], CALLERS)
    _hold(api, "all together", list(kinds().values()), CALLERS)
    _hold(api, "with a header of 19 KB", list(kinds(pad_header="x" * 19_000).values()), 4000)
    _hold(api, "with 2,000 headers", list(kinds(**{f"h{number}": "1" for number in range(2000)}).values()), 1000)
    _hold(api, "with bodies of 60 KB", list(kinds("x" * 60_000).values()), 4000)
    _hold(api, "with bodies of 1 MB", list(kinds("x" * 1_000_000).values()), 1000)
    _hold(api, "that send nothing", [b""], CALLERS, CLOSED)
    _hold(api, "that stop in their head", [request("GET", "/", pad="x" * 19_000)[:-4]], 4000, CLOSED)
    _hold(api, "that stop in their body", [request("POST", "/v1/jobs", job(input="x" * 60_000))[:-4]], 4000)


def full_keys(api: Api, _: Nginx) -> None:
    """submits beside 5,000 that each wait for their own full key"""
    declare(api)
    api.change_queue(keyCapacity=1, maxWait="5m")
    jobs = [job(key=f"tenant-{number}") for number in range(5000)]
    api.store(jobs)
    alone = median(api.millis("POST", "/v1/jobs", job()) for _ in range(300))
    with Crowd(api.port, (request("POST", "/v1/jobs", each) for each in jobs)) as crowd:
        expect("waiting", crowd.statuses(), HELD)
        beside = median(api.millis("POST", "/v1/jobs", job()) for _ in range(300))
    show("a submit beside them, against one alone", beside / alone, "times", most=2)


def answers(api: Api, _: Nginx) -> None:
    """100 callers for each kind of large answer, quick and slow"""
    declare(api)
    result, small = "x" * 3_900_000, api.post("/v1/jobs", job(delay="1h"))["id"]
    steps = [*(job(name=name, input="x" * 1_000_000) for name in "abc"), job(name="merge", after=[*"abc"])]
    first, *_, merge = api.post("/v1/batches", {"jobs": steps})["jobs"]
    with Crowd(api.port, [request("GET", f"/v1/jobs/{first}?wait=2m")] * 100) as crowd:
        expect("waiting for one result of 3.9 MB", crowd.statuses(), HELD)
        settle(api, claim(api), result=result)
        expect("answered", crowd.read(), "200", "429")
    work_off(api, 1)

    for path in f"/v1/jobs/{first}", f"/v1/jobs/{merge}/results", f"/jobs/{first}":
        with Crowd(api.port, [request("GET", path)] * 100) as crowd:
            crowd.statuses()
            timed(api, f"a small read beside slow readers of {path[:8]}", "GET", f"/v1/jobs/{small}")
            expect("answered", crowd.read(), "200", "429")

    for _ in range(30):
        api.fill(job(input="x" * 1_000_000), 10)
    api.send("PUT", "/v1/types/small", {})
    ask = {"worker": "slow", "types": [TYPE], "max": 1000, "wait": "5s", "lease": "1h"}
    with Crowd(api.port, [request("POST", "/v1/claims", ask)] * 100) as crowd:
        crowd.statuses()
        api.post("/v1/jobs", {"type": "small"})
        timed(api, "a small claim beside slow ones", "POST", "/v1/claims", {"worker": "quick", "types": ["small"]})
        expect("claims of 4 MiB answered", crowd.read(), "200")


def _hold(api: Api, what: str, requests: list[bytes], callers: int, *also: str) -> None:
    with Crowd(api.port, islice(cycle(requests), callers)) as crowd:
        # SQS throttles with a 403, and its longest wait can run out meanwhile.
        expect(what, crowd.statuses(), HELD, "429", *also, *(["403", "200"] if b"SQS" in b"".join(requests) else []))
        api.send("GET", "/q/health/live")
        api.post("/v1/jobs", job())
        work_off(api, 1)


def _sqs(action: str) -> dict[str, str]:
    return {"X_Amz_Target": f"AmazonSQS.{action}"}


PARTS = [waiting, full_keys, answers]

"""What the parts have in common."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ...api import Api, Job, Refused
from ...crowd import Crowd
from ...figures import show
from ...process import Failure

MIB = 1 << 20
TYPE = "work"


def job(**fields: object) -> Job:
    return {"type": TYPE, **fields}


def declare(api: Api) -> None:
    api.send("PUT", f"/v1/types/{TYPE}", {})


def claim(api: Api, most: int = 1000, **fields: object) -> list[Job]:
    ask = {"worker": "bench", "types": [TYPE], "max": most, "lease": "1h", "wait": "30s", **fields}
    claimed: list[Job] = api.post("/v1/claims", ask)["items"]
    check(bool(claimed), "a claim got no job")
    return claimed


def settle(api: Api, claimed: list[Job], outcome: str = "succeeded", **fields: object) -> None:
    items = [{"claim": each["claim"], "outcome": outcome, **fields} for each in claimed]
    answers = api.post("/v1/claims/settle", {"items": items})["items"]
    check(all(each["status"] == "settled" for each in answers), f"not settled: {answers[0]}")


def work_off(api: Api, count: int, outcome: str = "succeeded", most: int = 1000, **fields: object) -> None:
    while count > 0:
        claimed = claim(api, min(most, count))
        settle(api, claimed, outcome, **fields)
        count -= len(claimed)


def padded(body: object, size: int) -> bytes:
    """As JSON of just this size, by widening each text "PAD" in it."""
    parts = json.dumps(body).encode().split(b"PAD")
    each, rest = divmod(size - sum(map(len, parts)), len(parts) - 1)
    return (b"x" * each).join(parts) + b" " * rest


def timed(api: Api, what: str, method: str, path: str, body: object = None) -> None:
    show(what, api.millis(method, path, body), "ms")


def refused(api: Api, what: str, status: int, method: str, path: str, body: object = None) -> None:
    try:
        api.send(method, path, body)
    except Refused as refusal:
        check(refusal.status == status, f"{what}: {refusal}")
        show(f"{what} is refused", status)
    else:
        raise Failure(f"{what} was not refused")


def at_once(api: Api, what: str, requests: Iterable[bytes], *allowed: str) -> None:
    """Some must get the first of the allowed statuses."""
    with Crowd(api.port, requests) as crowd:
        expect(what, crowd.read(), *allowed)


def expect(what: str, statuses: Counter[str], *allowed: str) -> None:
    show(f"{what}: {allowed[0]}", statuses[allowed[0]], f"of {statuses.total():,}")
    check(statuses[allowed[0]] > 0 and set(statuses) <= set(allowed), f"{what}: {dict(statuses)}")


def succeeded(api: Api, path: str, body: object) -> Any:
    ended = api.post(path, body)
    check(ended["state"] == "succeeded", f"{ended['type']} is {ended['state']}: {ended['error']}")
    return ended["result"]


def check(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)

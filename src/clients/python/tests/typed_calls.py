"""For mypy --strict, which reports an `ignore` on a line that has no such error."""

from datetime import datetime
from decimal import Decimal
from typing import Any, assert_type
from uuid import UUID

from sluice import AsyncClient, Client, Job, StoredJob, task


@task(queue="billing", retry={"attempts": 5})
def bill(order: UUID, total: Decimal, at: datetime, job: Job) -> int:
    return 1


@task
async def greet(name: str, extra: object = None) -> str:
    return name


@task
def job_first(job: Job, name: str, times: int = 1) -> None: ...


@task
def job_between(name: str, job: Job, times: int = 1) -> None: ...


@task
def job_by_name(name: str, times: int = 1, *, job: Job) -> None: ...


@task
def job_after_any(data: dict[str, Any], job: Job) -> None: ...


async def right(order: UUID, total: Decimal, now: datetime, job: Job) -> None:
    assert_type(bill.submit(order, total=total, at=now), StoredJob)
    assert_type(await bill.options(key="acme", delay=60).options(wait=1).asubmit(order, total, now), StoredJob)
    assert_type(bill(order, total=total, at=now, job=job), int)
    assert_type(await greet("ada"), str)
    assert_type(greet.submit("ada", 1), StoredJob)
    assert_type(await AsyncClient().submit("greet", key="acme"), StoredJob)
    job_first.submit("ada", times=2)
    job_between.submit(name="ada", times=2)
    job_by_name.submit("ada", times=2)
    job_after_any.submit({})


async def wrong(order: UUID, total: Decimal, now: datetime) -> None:
    bill.submit("7", total=total, at=now)  # type: ignore[arg-type]
    bill.submit(order, total=1.5, at=now)  # type: ignore[arg-type]
    await bill.options(key="acme").asubmit(order, now, total)  # type: ignore[arg-type]
    bill.options(kee="acme")  # type: ignore[call-arg]
    bill.options(priority="high")  # type: ignore[arg-type]
    greet.submit()  # type: ignore[call-arg]
    greet.submit("ada", extar=1)  # type: ignore[call-arg]
    greet.asubmit("ada")  # type: ignore[unused-coroutine]
    job_first.submit("ada", times="2")  # type: ignore[arg-type]
    job_first.submit_on_commit(7)  # type: ignore[arg-type]
    Client().submit("greet", kee="acme")  # type: ignore[call-arg]
    task(retry={"attempts": "5"})  # type: ignore[call-overload]

"""What mypy --strict finds only with the plugin."""

from datetime import datetime
from decimal import Decimal
from uuid import UUID

from sluice import Job, task
from typed_calls import bill, job_after_any, job_between, job_by_name


@task
def all_by_name(*, name: str, job: Job) -> None: ...


async def calls(order: UUID, total: Decimal, now: datetime) -> None:
    all_by_name.submit(name="ada")
    bill.submit(order, total=total)  # type: ignore[call-arg]
    bill.submit(order, total=now, at=now)  # type: ignore[arg-type]
    await bill.options(key="acme").asubmit(order, total, now, when=now)  # type: ignore[call-arg]
    job_between.submit("ada", times="2")  # type: ignore[arg-type]
    job_by_name.submit(7)  # type: ignore[arg-type]
    job_after_any.submit([])  # type: ignore[arg-type]

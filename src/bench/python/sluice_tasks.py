"""What `sluice worker` runs in the scenario `python`."""

from typing import Any

from sluice import task


@task
def nothing(body: dict[str, Any]) -> None:
    pass


@task
def compute(count: int) -> int:
    return sum(number * number % 7 for number in range(count))

import asyncio
import enum
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace
from typing import Annotated
from uuid import UUID, uuid4

import pytest
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr
from sluice import Client, Job, JobError, task, testing
from sluice._values import decode

NOW = datetime(2030, 1, 2, 3, 4, 5, 6, UTC)


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Line:
    price: Decimal
    at: datetime


class Strict(BaseModel):
    model_config = ConfigDict(strict=True)
    order_id: UUID = Field(alias="orderId")


def through_a_job(defined, *args, **kwargs):
    with testing.record() as jobs:
        defined.submit(*args, **kwargs)
    return testing.run(defined, jobs[0].input).result


def task_of(annotation, seen):
    @task
    def take(value: annotation):
        seen.append(value)

    return take


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (Decimal, Decimal("12345678901234567890.10")),
        (int, 2**80),
        (datetime, NOW),
        (timedelta, timedelta(days=-1, microseconds=1)),
        (bytes, b"\xff\x00"),
        (set[Colour], {Colour.RED}),
        (tuple[int, str], (1, "é")),
        (dict[int, list[Line]], {7: [Line(Decimal("1.10"), NOW)]}),
        (Line | None, None),
        (Strict, Strict(orderId=uuid4())),
    ],
)
def test_argument_arrives_as_it_was_given(annotation, value):
    seen = []
    through_a_job(task_of(annotation, seen), value)
    assert (seen, type(seen[0])) == ([value], type(value))


def test_input_is_an_object_of_the_arguments_by_name():
    @task
    def bill(order: UUID, /, total: Decimal, job: Job, note: str = "none", *, at: datetime) -> tuple[str, int, Line]:
        return note, job.attempt, Line(total, at)

    order = uuid4()
    with testing.record() as jobs:
        bill.submit(order, Decimal("1.10"), at=NOW)

    assert jobs[0].input == {"order": str(order), "total": "1.10", "at": "2030-01-02T03:04:05.000006Z"}
    result = testing.run(bill, jobs[0].input, attempt=2).result
    assert result == ["none", 2, {"price": "1.10", "at": jobs[0].input["at"]}]


def test_number_from_another_language_makes_an_exact_decimal():
    seen = []
    item = {"id": "1", "type": "take", "queue": "default", "attempt": 1, "claim": "1"}
    link = SimpleNamespace(journal=None)
    task_of(Decimal, seen).handler(Job(item | {"input": decode(b'{"value": 0.12345678901234567890123}')}, link))
    assert seen == [Decimal("0.12345678901234567890123")]


def test_validator_takes_effect_once():
    seen = []
    through_a_job(task_of(Annotated[int, AfterValidator(lambda n: n * 2)], seen), 3)
    assert seen == [6]


def test_annotation_may_name_what_is_defined_later():
    @task
    def late(line: "Later", job: "Job") -> "Later":  # noqa: F821
        return line

    globals()["Later"] = Line
    assert through_a_job(late, Line(Decimal(1), NOW))["price"] == "1"


@pytest.mark.parametrize(
    ("annotation", "value", "cause"),
    [
        (int, "many", "value: Input should be a valid integer"),
        (list[Line], [Line("dear", NOW)], "value.0.price"),
        (float, float("nan"), "float"),
        (object, [float("inf")], "float"),
        (object, object(), "object"),
    ],
)
def test_bad_argument_is_refused_at_submit(annotation, value, cause):
    with testing.record() as jobs, pytest.raises(ValueError, match=cause):
        task_of(annotation, []).submit(value)
    assert not jobs


def test_missing_or_unknown_argument_is_refused_at_submit():
    take = task_of(int, [])
    with pytest.raises(TypeError, match=r"take: missing .* 'value'"):
        take.submit()
    with pytest.raises(TypeError, match="'other'"):
        take.submit(1, other=2)


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        ({"value": {"price": "x"}}, r"value\.price: .*; value\.at: Field required"),
        (None, "value: Field required"),
        ({"valeu": 1}, "valeu: Extra"),
        ([1], "input: "),
    ],
)
def test_input_that_does_not_fit_fails_for_good_by_field(input, cause):
    with pytest.raises(JobError, match=cause) as raised:
        testing.run(task_of(Line, []), input)
    assert raised.value.permanent


@pytest.mark.parametrize(("annotation", "result"), [(int, "many"), (object, object()), (float, float("nan")), (Job, 1)])
def test_result_that_cannot_be_written_fails_for_good(annotation, result):
    @task
    def give() -> annotation:
        return result

    with pytest.raises(JobError, match="result") as raised:
        testing.run(give)
    assert raised.value.permanent


def test_result_that_comes_later_follows_its_annotation():
    @task
    async def coroutine() -> Line:
        return {"price": 1, "at": NOW}

    @task
    def future() -> Future[Line]:
        (done := Future()).set_result({"price": 1, "at": NOW})
        return done

    @task
    def awaitable():
        return asyncio.sleep(0, Line(Decimal(1), NOW))

    assert [testing.run(each).result["price"] for each in (coroutine, future, awaitable)] == ["1"] * 3


def test_task_can_be_called_directly():
    @task
    def double(n: int) -> int:
        """Doubles."""
        return n * 2

    assert (double(n=2), double.__name__, double.__doc__, double.type) == (4, "double", "Doubles.", "double")


def test_mistake_in_a_definition_is_named():
    def report(): ...
    def spread(*values): ...

    task(type="taken")(report)
    with pytest.raises(ValueError, match=r"two tasks have the type taken, at .*test_arguments"):
        task(type="taken")(lambda: None)
    with pytest.raises(ValueError, match="Sluice's own"):
        task(report)
    with pytest.raises(ValueError, match="cannot be a job's type"):
        task(lambda: None)
    with pytest.raises(TypeError, match=r"cannot take \*values"):
        task(spread)
    with pytest.raises(TypeError, match="type='named'"):
        task("named")
    with pytest.raises(TypeError, match="no option max_retries"):
        task(max_retries=3)(spread)


def test_only_a_task_needs_pydantic():
    code = "import sys; sys.modules.update(pydantic=None, django=None); import sluice.testing; "
    code += "sluice.task(lambda: 0, type='t')"
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.stderr.endswith("ImportError: @task needs pydantic: pip install 'sluice-client[tasks]'\n")


def test_secret_is_refused_rather_than_sent_as_asterisks():
    class Login(BaseModel):
        password: SecretStr

    @task
    def log_in(logins: list[Login]) -> Login:
        return logins[0]

    with testing.record(), pytest.raises(ValueError, match="SecretStr"):
        log_in.submit([Login(password="hunter2")])
    with pytest.raises(JobError, match="SecretStr"):
        testing.run(log_in, {"logins": [{"password": "hunter2"}]})


def test_secret_in_a_model_is_refused_without_a_task_too():
    class Login(BaseModel):
        password: SecretStr | None

    with testing.record() as jobs:
        Client().submit("log_in", [Login(password=None)])
        with pytest.raises(ValueError, match="SecretStr"):
            Client().submit("log_in", [Login(password="hunter2")])

    assert [job.input for job in jobs] == [[{"password": None}]]

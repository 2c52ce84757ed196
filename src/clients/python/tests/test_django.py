import asyncio
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from conftest import PATIENCE
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.tasks import default_task_backend
from django.tasks.exceptions import TaskResultDoesNotExist
from django.tasks.signals import task_enqueued
from sluice import Client, JobError, testing
from sluice.django import Backend

pytestmark = pytest.mark.usefixtures("django_worker")


def ended(result):
    Client().get(result.id, wait=PATIENCE)
    result.refresh()
    return result


def test_result_has_the_value_the_arguments_and_the_times(jobs, name):
    enqueued = jobs.add.using(queue_name=name, priority=37).enqueue(1, b=2)
    assert (enqueued.status, enqueued.attempts, enqueued.started_at) == ("READY", 0, None)

    result = jobs.add.get_result(ended(enqueued).id)

    assert (result.status, result.return_value, result.attempts, result.errors) == ("SUCCESSFUL", 3, 1, [])
    assert (result.task, result.args, result.kwargs) == (jobs.add.using(queue_name=name, priority=37), [1], {"b": 2})
    assert result.enqueued_at <= result.started_at == result.last_attempted_at <= result.finished_at


def test_async_task_is_retried_and_knows_its_context(jobs):
    id = ended(asyncio.run(jobs.flaky.aenqueue(2))).id

    result = asyncio.run(jobs.flaky.aget_result(id))

    assert (result.return_value, result.attempts) == (id, 3)
    assert [error.exception_class for error in result.errors] == [KeyError, KeyError]
    assert [line["text"] for line in Client().logs(id)] == ["attempt 1", "attempt 2", "attempt 3"]


def test_failure_has_its_class_and_traceback(jobs):
    result = ended(jobs.add.enqueue(1, "a"))

    assert (result.status, result.attempts, result.errors[0].exception_class) == ("FAILED", 1, TypeError)
    assert "return a + b" in result.errors[0].traceback


@pytest.mark.parametrize(("task", "cause"), [("slow", "timed out"), ("unwritable", "cannot be written")])
def test_failure_that_sluice_finds_is_a_job_error(jobs, task, cause):
    [error] = ended(getattr(jobs, task).enqueue()).errors

    assert error.exception_class is JobError
    assert cause in error.traceback


def test_deferred_task_waits_and_can_be_cancelled(jobs):
    later = datetime(2035, 1, 1, tzinfo=UTC)
    result = jobs.add.using(run_after=later).enqueue(1, 2)
    assert (result.task.run_after, Client().get(result.id)["state"]) == (later, "scheduled")

    Client().cancel(result.id)

    assert (ended(result).status, len(result.errors)) == ("FAILED", 1)


def test_priorities_keep_their_order_and_sign(jobs):
    with testing.record() as submitted:
        for priority in (-100, -11, -1, 0, 1, 10, 11, 100):
            jobs.add.using(priority=priority).enqueue(1, 2)

    assert [job.options["priority"] for job in submitted] == [-10, -2, -1, 0, 1, 1, 2, 10]


def test_signals_middleware_and_hooks_run(jobs):
    enqueued = []

    def note(task_result, **_):
        enqueued.append(task_result.id)

    task_enqueued.connect(note)
    id = ended(jobs.flaky.enqueue(1)).id

    assert enqueued == [id]
    events = ended(jobs.events_of.enqueue(id)).return_value
    assert events == ["middleware", "RUNNING", "FAILED", "middleware", "RUNNING", "SUCCESSFUL"]
    assert ended(jobs.events_of.enqueue("hook")).return_value == ["started"]


def test_worker_serves_tasks_of_every_kind_and_place(jobs, api, monkeypatch):
    assert ended(jobs.elsewhere.using(backend="default").enqueue()).return_value == "here"
    [type] = [each["name"] for each in api("GET", "/v1/types?limit=1000")["items"] if "too_long" in each["name"]]
    assert default_task_backend.get_result(Client().submit(type, wait=PATIENCE)["id"]).return_value == "found"

    monkeypatch.setenv("SLUICE_URL", "wrong")
    assert jobs.typed.options(wait=PATIENCE).submit(Decimal("1.10"))["result"] == "2.20"


def test_what_is_no_task_has_no_result():
    Client().declare("script.task")
    for id in ("", "missing", Client().submit("script.task")["id"]):
        with pytest.raises(TaskResultDoesNotExist):
            default_task_backend.get_result(id)


def test_input_of_another_shape_fails_for_good(jobs):
    job = Client().submit(jobs.add.type, {"args": "12"}, wait=PATIENCE)

    assert (job["state"], len(job["attempts"])) == ("failed", 1)
    assert "the input of a Django task is like" in job["error"]


def test_submit_waits_for_the_commit_but_its_check_does_not(jobs):
    with testing.record() as submitted:
        for rollback in (True, False):
            with transaction.atomic():
                jobs.add.enqueue_on_commit(1, b=2)
                jobs.typed.submit_on_commit(Decimal(1))
                with pytest.raises(TypeError):
                    jobs.add.enqueue_on_commit(object(), 2)
                with pytest.raises(ValueError, match="n: "):
                    jobs.typed.submit_on_commit("many")
                assert not submitted
                transaction.set_rollback(rollback)

    assert [
        testing.run(task, job.input).result for task, job in zip([jobs.add, jobs.typed], submitted, strict=True)
    ] == [3, "2"]


def test_unknown_option_is_named():
    with pytest.raises(ImproperlyConfigured, match="unknown option URL"):
        Backend("default", {"OPTIONS": {"URL": "http://localhost:8080"}})

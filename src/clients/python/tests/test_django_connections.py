"""Needs psycopg, and a PostgreSQL at PROJECT_POSTGRES_PORT that nothing else uses."""

import time

import pytest
from conftest import PATIENCE
from sluice import Client

pytestmark = pytest.mark.usefixtures("django_worker")

OTHERS = "FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"


def results(ids):
    ended = [Client().get(id, wait=PATIENCE) for id in ids]
    assert {(job["state"], len(job["attempts"])) for job in ended} == {("succeeded", 1)}
    return {job["result"] for job in ended}


def test_jobs_share_as_many_connections_as_run_at_once(jobs):
    assert len(results([jobs.backend_pid.enqueue().id for _ in range(600)])) <= 4


def test_connections_that_the_database_has_ended_cost_no_attempt(jobs):
    before = results([jobs.backend_pid.enqueue().id for _ in range(8)])
    jobs.query(f"SELECT pg_terminate_backend(pid, 60000) {OTHERS}")

    assert before.isdisjoint(results([jobs.backend_pid.enqueue().id for _ in range(8)]))


def test_coroutines_leave_no_connection_open(jobs):
    used = results([jobs.async_backend_pid.submit()["id"] for _ in range(20)])

    deadline = time.monotonic() + PATIENCE
    while used & {pid for (pid,) in jobs.query(f"SELECT pid {OTHERS}")}:
        assert time.monotonic() < deadline

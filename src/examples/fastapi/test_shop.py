from smtplib import SMTPException
from unittest.mock import patch

import pytest
from fastapi.testclient import TestClient
from shop.main import app
from shop.tasks import check_code, count_primes, print_label, send_ticket
from sluice import testing

web = TestClient(app)


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with testing.record() as submitted:
        yield submitted


def test_ticket_is_sent_once_the_mail_server_is_back(jobs):
    web.post("/orders/7/ada@example.com")
    [job] = jobs.of(send_ticket)
    assert job.options["retry"]["attempts"] == 5

    with patch("shop.tasks.SMTP", side_effect=SMTPException), pytest.raises(SMTPException):
        testing.run(send_ticket, job.input)
    with patch("shop.tasks.SMTP") as smtp:
        testing.run(send_ticket, job.input, attempt=2)

    [message] = smtp().__enter__().send_message.call_args.args
    assert (message["To"], message.get_content()) == ("ada@example.com", "You have seat 7.\n")


def test_order_that_is_rolled_back_gets_no_ticket(jobs):
    web.post("/orders/7/ada@example.com")

    assert web.post("/orders/7/bob@example.com").status_code == 409
    assert len(jobs) == 1


def test_primes_are_counted_in_parts(jobs):
    web.post("/primes/260000")

    assert [testing.run(count_primes, job.input).result for job in jobs] == [22044, 793]


def test_code_is_checked_under_a_time_out(jobs):
    web.post("/codes/spring-sale")

    assert jobs[0].options["timeout"] == "2000ms"
    assert testing.run(check_code, jobs[0].input).result is True


def test_label_is_printed(jobs):
    web.post("/labels/fragile")

    assert testing.run(print_label, jobs[0].input).result == "FRAGILE"

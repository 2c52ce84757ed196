from smtplib import SMTPException
from unittest.mock import patch

from django.core import mail
from django.test import TransactionTestCase
from sluice import testing

from .tasks import check_code, count_primes, print_label, send_ticket


class ShopTest(TransactionTestCase):
    def setUp(self):
        self.jobs = self.enterContext(testing.record())

    def test_ticket_is_sent_once_the_mail_server_is_back(self):
        self.client.post("/orders/7/ada@example.com")
        [job] = self.jobs.of(send_ticket)
        self.assertEqual(job.options["retry"]["attempts"], 5)

        with patch("shop.tasks.send_mail", side_effect=SMTPException), self.assertRaises(SMTPException):
            testing.run(send_ticket, job.input)
        testing.run(send_ticket, job.input, attempt=2)

        self.assertEqual([(each.to, each.body) for each in mail.outbox], [(["ada@example.com"], "You have seat 7.")])

    def test_order_that_is_rolled_back_gets_no_ticket(self):
        self.client.post("/orders/7/ada@example.com")

        self.assertEqual(self.client.post("/orders/7/bob@example.com").status_code, 409)
        self.assertEqual(len(self.jobs), 1)

    def test_primes_are_counted_in_parts(self):
        self.client.post("/primes/260000")

        self.assertEqual([testing.run(count_primes, job.input).result for job in self.jobs], [22044, 793])

    def test_code_is_checked_under_a_time_out(self):
        self.client.post("/codes/spring-sale")
        [job] = self.jobs

        self.assertEqual(job.options["timeout"], "2000ms")
        self.assertIs(testing.run(check_code, job.input).result, True)

    def test_label_is_printed(self):
        self.client.post("/labels/fragile")

        self.assertEqual(testing.run(print_label, self.jobs[0].input).result, "FRAGILE")

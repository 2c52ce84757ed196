import math
import os
import re
from email.message import EmailMessage
from smtplib import SMTP

from sluice import task

from .database import transaction

_canvases: list[bytes] = []


@task(queue="mail", retry={"attempts": 5, "backoff": 1})
def send_ticket(order_id: int) -> None:
    """Raises while the mail server is down, and so is retried."""
    with transaction() as database:
        email, seat = database.execute("SELECT email, seat FROM orders WHERE id = ?", [order_id]).fetchone()
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = "Your ticket", "shop@example.com", email
    message.set_content(f"You have seat {seat}.")
    with SMTP("localhost", int(os.environ.get("SMTP_PORT", "1025"))) as smtp:
        smtp.send_message(message)


@task
def count_primes(start: int, stop: int) -> int:
    """Keeps a core busy. The worker has a process for each."""
    return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(max(start, 2), stop))


@task(timeout=2, retry={"attempts": 1})
def check_code(code: str) -> bool:
    """Hangs on a long code that ends in "!", where the pattern backtracks. Its process is then replaced."""
    return bool(re.fullmatch(r"(\w+-?)+", code))


@task
def print_label(text: str) -> str:
    """Leaks 50 MB. Past --max-memory, its process is replaced between two jobs."""
    _canvases.append(b"." * 50_000_000)
    return text.upper()

import math
import re

from django.core.mail import send_mail
from django.tasks import task
from sluice.django import options

from .models import Order

_canvases: list[bytes] = []


@task(queue_name="mail")
@options(retry={"attempts": 5, "backoff": 1})
def send_ticket(order_id: int) -> None:
    """Raises while the mail server is down, and so is retried."""
    order = Order.objects.get(pk=order_id)
    send_mail("Your ticket", f"You have seat {order.seat.number}.", "shop@example.com", [order.email])


@task
def count_primes(start: int, stop: int) -> int:
    """Keeps a core busy. The worker has a process for each."""
    return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(max(start, 2), stop))


@task
@options(timeout=2, retry={"attempts": 1})
def check_code(code: str) -> bool:
    """Hangs on a long code that ends in "!", where the pattern backtracks. Its process is then replaced."""
    return bool(re.fullmatch(r"(\w+-?)+", code))


@task
def print_label(text: str) -> str:
    """Leaks 50 MB. Past --max-memory, its process is replaced between two jobs."""
    _canvases.append(b"." * 50_000_000)
    return text.upper()

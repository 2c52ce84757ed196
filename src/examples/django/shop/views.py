from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, JsonResponse
from django.tasks import TaskResultStatus, default_task_backend
from django.tasks.exceptions import TaskResultDoesNotExist
from django.views.decorators.http import require_POST

from . import tasks
from .models import Order, Seat

PART = 250_000


@require_POST
def order(request: HttpRequest, seat: int, email: str) -> JsonResponse:
    try:
        with transaction.atomic():
            placed = Order.objects.create(email=email)
            tasks.send_ticket.enqueue_on_commit(placed.pk)
            Seat.objects.create(number=seat, order=placed)
    except IntegrityError:
        return JsonResponse({"detail": "the seat is taken"}, status=409)
    return JsonResponse({"order": placed.pk})


@require_POST
async def primes(request: HttpRequest, below: int) -> JsonResponse:
    parts = [await tasks.count_primes.aenqueue(start, min(start + PART, below)) for start in range(0, below, PART)]
    return JsonResponse({"jobs": [part.id for part in parts]})


@require_POST
def code(request: HttpRequest, code: str) -> JsonResponse:
    return JsonResponse({"job": tasks.check_code.enqueue(code).id})


@require_POST
def label(request: HttpRequest, text: str) -> JsonResponse:
    return JsonResponse({"job": tasks.print_label.enqueue(text).id})


def job(request: HttpRequest, id: str) -> JsonResponse:
    try:
        found = default_task_backend.get_result(id)
    except TaskResultDoesNotExist:
        raise Http404 from None
    result = found.return_value if found.status == TaskResultStatus.SUCCESSFUL else None
    return JsonResponse({"state": found.status, "result": result})

from django.apps import AppConfig

from .. import _tasks
from .._calls import Calls
from ._backend import backends


class SluiceConfig(AppConfig):
    name = "sluice.django"
    label = "sluice"

    def ready(self) -> None:
        _tasks.find_calls = _calls_of_first_backend


def _calls_of_first_backend() -> Calls:
    """So that one setting says where both kinds of task go."""
    return next((backend.calls for backend in backends()), None) or _tasks.calls_to()

"""A backend for Django's Tasks API. As an installed application, it also brings `manage.py sluice_worker`."""

from ._backend import Backend
from ._task import Task, options

__all__ = ["Backend", "Task", "options"]

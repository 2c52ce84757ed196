"""Tests code that submits jobs, and the handlers that run them, with no server."""

from ._recording import Recording, Submitted, record
from ._running import Attempt, Outcome, arun, run

__all__ = ["Attempt", "Outcome", "Recording", "Submitted", "arun", "record", "run"]

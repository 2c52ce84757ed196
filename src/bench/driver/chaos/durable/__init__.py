"""The durable functions of the fault run. Their handlers are in src/bench/node/durable.js."""

from .checks import CHECKS
from .forgeries import forgeries
from .history import History, Stored
from .workload import QUEUES, TYPES, producers, target

__all__ = ["CHECKS", "QUEUES", "TYPES", "History", "Stored", "forgeries", "producers", "target"]

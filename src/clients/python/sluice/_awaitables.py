"""Tells functions from coroutines, and results from what is yet to give one."""

import asyncio
import inspect
from concurrent.futures import Future
from typing import Any


def is_async(function: object) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)


def is_pending(result: object) -> bool:
    return inspect.isawaitable(result) or isinstance(result, Future)


async def resolve(result: Any) -> object:
    while is_pending(result):
        result = await (asyncio.wrap_future(result) if isinstance(result, Future) else result)
    return result


def promise() -> Future[Any]:
    """A future that a waiter who is cancelled does not cancel, so its result can always be set."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future

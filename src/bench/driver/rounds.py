"""Comparisons on a machine whose speed changes from one minute to the next, as a virtual one's does."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import TypeVar

T = TypeVar("T")


def in_turns(rounds: int, *measures: Callable[[], T]) -> list[list[T]]:
    """Each measure's figure in each round. Every other round runs backwards, so that a steady drift favours none."""
    figures: list[list[T]] = [[] for _ in measures]
    order = list(enumerate(measures))
    for _ in range(rounds):
        for place, measure in order:
            figures[place].append(measure())
        order.reverse()
    return figures


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The median of the rounds' own ratios."""
    return median(one / other for one, other in zip(ours, theirs, strict=True))

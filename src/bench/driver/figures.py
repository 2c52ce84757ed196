"""How figures are printed."""

from collections.abc import Sequence
from statistics import median

from .rounds import ratio


def heading(text: str) -> None:
    print(f"\n== {text}")


def show_against(
    what: str,
    rounds: Sequence[float],
    base: Sequence[float],
    unit: str,
    least: float | None = None,
    most: float | None = None,
) -> None:
    """A figure, and its ratio to the one that it took turns with."""
    show(what, median(rounds), unit)
    show(f"    against {median(base):,.{0 if median(base) >= 100 else 2}f}", ratio(rounds, base), "times", least, most)


def show(what: str, value: float, unit: str = "", least: float | None = None, most: float | None = None) -> None:
    """One figure, and how it stands to its target if it has one."""
    verdict = ""
    if least is not None:
        verdict += f" at least {least:g}"
    if most is not None:
        verdict += f" at most {most:g}"
    if verdict:
        met = (least is None or value >= least) and (most is None or value <= most)
        verdict += ": met" if met else ": MISSED"
    number = f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.2f}"
    print(f"{what:<62}{number:>10} {unit:<7}{verdict}".rstrip())

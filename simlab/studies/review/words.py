"""Figures in the everyday words of a review."""

from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE
from simlab.stats.wording import number


def size(value: float, unit: str) -> str:
    """Of a difference."""
    if unit == SHARE:
        return f"{100 * value:.1f} wins in 100"
    return f"{number(value, unit)} {unit}"


def some(value: float, unit: str) -> str:
    return size(value, unit) if value > 0 else "nothing"


def ranged(estimate: Estimate, unit: str) -> str:
    """Such as `20.1 wins in 100 (16.7 to 23.5)`."""
    ends = (f"{100 * end:.1f}" if unit == SHARE else number(end, unit) for end in estimate.bounds())
    return f"{size(estimate.value, unit)} ({' to '.join(ends)})"


def fares(value: float | None, unit: str) -> str:
    """Such as `wins 31.0%` or `scores 12.50`."""
    return f"{'wins' if unit == SHARE else 'scores'} {number(value or 0, unit)}"


def at_most(estimate: Estimate, unit: str) -> str:
    return size(max(0, estimate.bounds()[1]), unit)


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."

"""Numbers in words. A share is a percentage; a difference of shares is in points of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simlab.stats.estimates import Estimate

_SUFFIXES = {"points": " points", "rounds": " rounds", "minutes": " minutes", "seconds": " s"}


class Line(NamedTuple):
    """One line of a study's answer in words."""

    text: str
    #: How the short form words it, if otherwise. With '' it is left to the line of open questions.
    shorter: str | None = None
    #: Whether it only tells a finding, which a list of findings need not repeat.
    is_a_finding: bool = False

    @property
    def short(self) -> str:
        return self.text if self.shorter is None else self.shorter


def as_line(line: str | Line) -> Line:
    return line if isinstance(line, Line) else Line(line)


def as_sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def number(value: float, unit: str, signed: bool = False) -> str:
    sign = "+" if signed and value else ""
    if unit == "share":
        gap = min(abs(value), abs(1 - abs(value)))
        digits = min(5, math.ceil(-math.log10(gap)) - 2) if 1e-9 < gap < 0.001 else 1
        return f"{100 * value + 0.0:{sign}.{digits}f}" + ("" if signed else "%")
    digits = {"rating": 0, "minutes": 1, "seconds": 1}.get(unit, 2)
    if unit == "rating":
        value = round(value)
    elif 1e-9 < abs(value) < 10**-digits:  # a small value must not pass for none
        digits = min(6, math.ceil(-math.log10(abs(value))))
    return f"{value + 0.0:{sign}.{digits}f}"


def span(low: float, high: float, unit: str, signed: bool = False) -> str:
    if not (math.isfinite(low) and math.isfinite(high)):
        return "too few games"
    return f"{number(low, unit, signed)} to {number(high, unit, signed)}"


def amount(estimate: Estimate, unit: str, signed: bool = False) -> str:
    """Such as `35.6% (34.3% to 36.9%)` or `+2.1 percentage points (+1.0 to +3.2)`."""
    suffix = " percentage points" if unit == "share" and signed else _SUFFIXES.get(unit, "")
    return (
        f"{number(estimate.value, unit, signed)}{suffix} ({span(*estimate.bounds(), unit, signed)})"
    )


def fares(value: float | None, unit: str) -> str:
    """Such as `wins 31.0%` or `scores 12.50`."""
    return f"{'wins' if unit == 'share' else 'scores'} {number(value or 0, unit)}"


def some_of(names: Sequence[str], most: int = 6) -> str:
    more = len(names) - most
    return f"{', '.join(names[:most])} and {more} more" if more > 0 else ", ".join(names)

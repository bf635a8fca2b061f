"""Numbers in words. A share is a percentage; a difference of shares is in points of it."""

import math
from collections.abc import Mapping
from typing import Any

from simlab.engine.settings import show
from simlab.prose import counted
from simlab.stats.estimates import Estimate

_SUFFIXES = {"points": " points", "rounds": " rounds", "minutes": " minutes", "seconds": " s"}


class Shortened(str):
    """A verdict that the short form words otherwise, or leaves to its line of open questions."""

    short: str

    def __new__(cls, whole: str, short: str = "") -> "Shortened":
        line = super().__new__(cls, whole)
        line.short = short
        return line


def short_form(line: str) -> str:
    return line.short if isinstance(line, Shortened) else line


def reworded(line: str, old: str, new: str) -> str:
    """In its short form too."""
    if isinstance(line, Shortened):
        return Shortened(line.replace(old, new), line.short.replace(old, new))
    return line.replace(old, new)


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


def setting_of(context: Mapping[str, Any]) -> str:
    """Such as `4 players, story red`."""
    return ", ".join(
        counted(v, "player") if k == "players" else f"{k} {show(v)}" for k, v in context.items()
    )


def assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={show(value)}" for key, value in values.items())

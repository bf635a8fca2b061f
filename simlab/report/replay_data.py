"""A game's steps as the JSON that the replay page reads."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from simlab.errors import printable
from simlab.steps import DRAWING_SIZE, Choice, Step

_MOST_BARS = 30


class Bar(NamedTuple):
    option: str
    value: str
    #: From 0 to 100.
    length: int
    is_chosen: bool


class Weighing(NamedTuple):
    """A `Choice`, laid out."""

    deed: str
    bars: list[Bar]
    remark: str
    slipped: bool


def weighing_of(choice: Choice) -> Weighing:
    """The best options come first, and the chosen one is always among those shown."""
    values = choice.values
    allowed = [value for value in values if not math.isnan(value)]
    finite = [value for value in allowed if math.isfinite(value)] or [0.0]
    low, high = min(0.0, *finite), max(finite)
    if low == 0:
        high = max(high, 1.0)  # often they are chances of winning
    is_indifferent = len(allowed) > 1 and min(allowed) == max(allowed)

    def bar(index: int) -> Bar:
        value, text, length = values[index], value_text(values[index]), 0.0
        if choice.slipped and is_indifferent and not math.isnan(value):
            text = ""  # it never looked
        elif value > low:
            length = 1 if value >= high else (value / 2 - low / 2) / (high / 2 - low / 2)
        return Bar(choice.options[index], text, round(100 * length), index == choice.chosen)

    ranked = best_first(values, choice.chosen)
    shown = ranked[:_MOST_BARS]
    if choice.chosen not in shown:
        shown[-1] = choice.chosen
    remarks = []
    if choice.slipped:
        remarks.append("A slip: the dial mistakes made it choose at random.")
    elif is_indifferent:
        remarks.append("All were worth the same to it, so it took one at random.")
    elif allowed.count(values[choice.chosen]) > 1:
        remarks.append("The best were worth the same to it, so it took one of them at random.")
    if len(shown) < len(ranked):
        remarks.append(f"Options not shown: {len(ranked) - len(shown):,}.")
    return Weighing(choice.deed, list(map(bar, shown)), " ".join(remarks), choice.slipped)


def best_first(values: Sequence[float], favoured: int | None = None) -> list[int]:
    """Indexes. Forbidden options come last, and the favoured one first among its equals."""

    def rank(index: int) -> tuple[bool, float, bool]:
        is_forbidden = math.isnan(values[index])
        return is_forbidden, 0 if is_forbidden else -values[index], index != favoured

    return sorted(range(len(values)), key=rank)


def value_text(value: float) -> str:
    if math.isnan(value):
        return "forbidden"
    return f"{value + 0.0:.3f}" if abs(value) < 10 else f"{value:.5g}"


def page_data(steps: Sequence[Step]) -> dict[str, Any]:
    """Most of the table stays as it was from step to step, so each value is stored only once.

    An entry of `values` is a plain value, or a list of indexes of earlier entries. The first of
    those is a list of field names, or null for an array. The last entry is the steps.
    """
    places: dict[Any, int] = {}

    def place_of(value: Any) -> int:
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, dict):
            value = (place_of(list(value)), *map(place_of, value.values()))
        elif isinstance(value, list | tuple):
            value = (place_of(None), *map(place_of, value))
        elif isinstance(value, str):
            value = printable(value)
        return places.setdefault((value, type(value)), len(places))  # or True would pass for 1

    place_of([_laid_out(step) for step in steps if step.narration])
    return {"values": [value for value, _ in places], "drawing_size": DRAWING_SIZE}


def _laid_out(step: Step) -> dict[str, Any]:
    told = [weighing_of(one) if isinstance(one, Choice) else one.strip() for one in step.narration]
    return {"turn": step.turn, "told": told, "areas": step.areas}

"""Reads a wanted difficulty: one range of shares of the maximum, or a curve through a story."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.errors import SimlabError

_NUMBER = r"(\d{1,3}(?:\.\d{1,12})?|\.\d{1,12})"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.\.?|…|[-\u2010-\u2015\u2212~:]|to|and){_NUMBER}")
_AROUND = re.compile(rf"{_NUMBER}(?:±|\+/?-){_NUMBER}")
_OPEN = re.compile(rf"([<>])=?{_NUMBER}")
_BETWEEN_STEPS = re.compile(r"[,;→]|(?<=\d)-?>")
_DECIMAL_COMMA = re.compile(r"(?<=\b0),(?=\d)|(?<=\d),(?=\d(?!\d))")
_FORMS = (
    "Give a share of the maximum (55%), a range (50..60%), or a curve from the first chapter to "
    "the last (80%,50% or 80%,70%,65%,50%)."
)


@dataclass(frozen=True)
class Target:
    low: float
    high: float

    def distance(self, share: float) -> float:
        return max(0.0, self.low - share, share - self.high)

    def __str__(self) -> str:
        ends = dict.fromkeys(f"{round(100 * end, 1):g}%" for end in (self.low, self.high))
        return " to ".join(ends)


def read_difficulty(given: Any) -> list[Target]:
    """The steps of the curve. A plain range is a curve of one step."""
    text = _as_text(given)
    words = re.sub(r"per ?cent|pct", "%", text.casefold())
    if not re.search(r"(?<!\.)\.\d", words):
        words = _DECIMAL_COMMA.sub(".", words)
    bare = re.sub(r"between|from|[%()\[\]]", "", words).strip()
    bare = re.sub(r"\s", "", re.sub(r"(?<=\d)\s+(?=\d)", ",", bare))
    numbers = re.findall(_NUMBER, bare.replace("..", " "))
    whole = 100 if "%" in words or any(float(number) > 1 for number in numbers) else 1
    steps = [_read_step(step, whole, text) for step in _BETWEEN_STEPS.split(bare)]
    first, last = steps[0], steps[-1]
    # A story is not asked to grow easier nearly as often as a range is written as a pair.
    is_pair = len(steps) == 2 and first.low == first.high < last.low == last.high
    return [Target(first.low, last.high)] if is_pair and not re.search("[>→]", bare) else steps


def _as_text(given: Any) -> str:
    if isinstance(given, str) or not np.iterable(given):
        return str(given)
    steps: Sequence[Any] = list(given)
    return ", ".join(
        "..".join(map(str, step)) if isinstance(step, list | tuple) else str(step) for step in steps
    )


def _read_step(step: str, whole: int, text: str) -> Target:
    if re.fullmatch(_NUMBER, step):
        low = high = float(step)
    elif match := _RANGE.fullmatch(step):
        low, high = map(float, match.groups())
    elif match := _AROUND.fullmatch(step):
        low, high = float(match[1]) - float(match[2]), float(match[1]) + float(match[2])
    elif match := _OPEN.fullmatch(step):
        low, high = (0, float(match[2])) if match[1] == "<" else (float(match[2]), whole)
    else:
        raise SimlabError(f"'{text}' is no difficulty. {_FORMS}")
    if not (0 <= low <= whole and high <= whole):
        raise SimlabError(f"The difficulty '{text}' must lie between 0% and 100% of the maximum.")
    if low > high:
        first, last = (Target(end / whole, end / whole) for end in (low, high))
        raise SimlabError(
            f"The difficulty '{text}' runs downwards. For a range, write {last}..{first}. For a "
            f"story that grows harder, write {first},{last}."
        )
    return Target(low / whole, high / whole)


def along_story(steps: Sequence[Target], chapters: int) -> list[Target]:
    """The steps are spread evenly from the first chapter to the last, and joined by lines."""
    places, known = np.linspace(0, 1, chapters), np.linspace(0, 1, len(steps))
    lows = np.interp(places, known, [step.low for step in steps])
    highs = np.interp(places, known, [step.high for step in steps])
    return [Target(*ends) for ends in zip(lows.tolist(), highs.tolist(), strict=True)]

"""A finding is an effect that might matter to a designer, and how it stands. It holds no words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from simlab.stats.estimates import ALPHA, Estimate

#: Where more games than this are capped, a small effect may only mean that few games finish.
MOSTLY_CAPPED = 0.5
#: Advice to play more games than this is noise, so only the column `games_needed` keeps it.
MOST_GAMES_ADVISED = 1_000_000
#: Ranks the findings that have a limit and no margin.
_LEAST_MARGIN = 0.01


class Standing(StrEnum):
    #: The whole interval lies beyond the margin.
    MATTERS = "matters"
    #: Surely there, and estimated at the margin or more, but not shown to exceed it.
    REAL = "real, size uncertain"
    #: The whole interval lies inside the margin.
    FINE = "too small to matter"
    OPEN = "can't tell yet"
    UNCHECKED = "not checked"

    @property
    def stands_out(self) -> bool:
        return self in (Standing.MATTERS, Standing.REAL)


@dataclass(frozen=True, kw_only=True)
class Finding:
    #: What it is about: `seat`, `card`, `chapter`... Reports show one of each topic first.
    topic: str
    #: With topic and context, this identifies it in a repeat of the study.
    subject: str
    context: Mapping[str, Any]
    #: Measured from "no effect".
    effect: Estimate
    #: The least effect that would matter.
    margin: float
    unit: str
    #: The figure to quote if not the effect itself, and what that is set against.
    figure: Estimate | None = None
    reference: float = 0
    #: Whatever else the report needs to word it.
    facts: Mapping[str, Any] = field(default_factory=dict)

    #: How many were tested side by side.
    tests: int = 1
    #: Only an effect above 0 is of interest.
    one_sided: bool = False
    #: What the effect must surely exceed: 0, or a limit.
    allowed: float = 0
    #: The largest effect of its kind, such as any seat's edge. It is fine only if that is.
    largest: Estimate | None = None
    #: In place of what its interval says, where that alone would mislead.
    overruled: Standing | None = None
    #: It only mirrors another finding, or could not have been otherwise.
    is_obvious: bool = False

    #: Who played, and the digests of the set-ups that it rests on.
    policies: tuple[str, ...] = ()
    basis: tuple[str, ...] = ()
    #: The command, and further options, that look closer.
    closer: tuple[str, ...] = ("robust",)
    #: The options that narrow its own study to it.
    narrowing: tuple[str, ...] = ()
    #: The only policies that a closer look needs, if not all of the study's.
    rivals: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str, tuple[Any, ...]]:
        return self.topic, self.subject, tuple(self.context.items())

    @property
    def worst(self) -> Estimate:
        return self.largest or self.effect

    @property
    def standing(self) -> Standing:
        if self.overruled:
            return self.overruled
        found = standing(self.effect, self.margin, self.tests, self.one_sided, self.allowed)
        if found is Standing.FINE and self.worst.bounds()[1] >= self.margin:
            return Standing.OPEN
        return found

    @property
    def stands_out(self) -> bool:
        return self.standing.stands_out

    @property
    def is_reported(self) -> bool:
        return self.stands_out and not self.is_obvious

    @property
    def weight(self) -> float:
        """The least that the effect can be, in margins."""
        low, high = self.effect.bounds(self.tests)
        return max(low, -high, 0) / (self.margin or _LEAST_MARGIN)


def standing(
    effect: Estimate, margin: float, tests: int, one_sided: bool = False, allowed: float = 0
) -> Standing:
    low, high = effect.bounds(tests)
    least, size = (low, effect.value) if one_sided else (max(low, -high), abs(effect.value))
    if least > max(margin, allowed):
        return Standing.MATTERS
    if least > allowed and size >= margin:
        return Standing.REAL
    return Standing.FINE if high < margin and (low > -margin or one_sided) else Standing.OPEN


def standing_within(figure: Estimate, low: float, high: float) -> Standing:
    """Of a figure that should lie in that range."""
    least, most = figure.bounds()
    if low <= least and most <= high:
        return Standing.FINE
    return Standing.MATTERS if most < low or least > high else Standing.OPEN


def games_needed(effect: Estimate, margin: float, tests: int) -> int | None:
    """Roughly how many games per arm would settle it, if any number would."""
    low, high = effect.bounds(tests)
    if not math.isfinite(high - low) or needs_learners(effect, margin, tests):
        return None
    half, room = (high - low) / 2, _room(effect, margin)
    growth = (half / room) ** 2
    if (learners := effect.learners) and len(learners.shown) > 1:
        # Only the deals' part shrinks, and learners that agree closely now need not do so again.
        lasting = learners.lasting_half_width(ALPHA / max(1, tests))
        passing = learners.student(ALPHA / max(1, tests)) * learners.deal_error
        growth = max(passing**2, half**2 - lasting**2) / (room**2 - lasting**2)
    return int(float(f"{effect.deals * max(1.5, 1.2 * growth) + 10:.2g}"))


def needs_learners(effect: Estimate, margin: float, tests: int) -> bool:
    """Whether the luck of training alone would leave it unsettled."""
    if effect.learners is None:
        return False
    return effect.learners.lasting_half_width(ALPHA / max(1, tests)) >= _room(effect, margin)


def _room(effect: Estimate, margin: float) -> float:
    """Half the width of an interval that would settle it."""
    room = max(abs(abs(effect.value) - margin), margin / 4)
    least, most = effect.bounds()
    if least <= 0 <= most and most - least > 2 * margin:
        # The estimate is mostly luck, so count on no effect, and on having to show that.
        room = 0.7 * margin
    return room


def judged(
    effect: Estimate,
    margin: float,
    tests: int,
    games: int = 0,
    capped: float = 0,
    one_sided: bool = False,
) -> dict[str, Any]:
    """The verdict columns of a table. Give `games` if the effect is seen in only some of them.

    Users' programs know three values of `verdict`, so `stands_out` tells real from open.
    """
    effect = replace(effect, deals=games or effect.deals)
    found = standing(effect, margin, tests, one_sided)
    is_hidden = found is Standing.FINE or (found is Standing.OPEN and capped == 1)
    if capped > MOSTLY_CAPPED and is_hidden:
        return without_effect(Standing.OPEN)
    low, high = effect.bounds(tests)
    is_open = found in (Standing.REAL, Standing.OPEN)
    columns = {
        "verdict": str(Standing.OPEN if is_open else found),
        "games_needed": games_needed(effect, margin, tests) if is_open else None,
        "is_real": low > 0 or (high < 0 and not one_sided),
        "stands_out": found.stands_out,
    }
    if effect.learners:
        columns["needs_learners"] = is_open and needs_learners(effect, margin, tests)
    return columns


def without_effect(word: str) -> dict[str, Any]:
    """The verdict columns of a row that is known, or cannot be known, without a test."""
    return {"verdict": str(word), "games_needed": None, "is_real": False, "stands_out": False}


def standing_of(row: Mapping[Any, Any]) -> str:
    """Of a row with the verdict columns."""
    is_real = row["verdict"] == Standing.OPEN and row["stands_out"]
    return str(Standing.REAL) if is_real else row["verdict"]

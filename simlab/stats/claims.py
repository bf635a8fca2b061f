"""A claim is an effect that might matter to a designer, and the verdict on it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from simlab.stats.estimates import ALPHA, Estimate

MATTERS, TOO_SMALL, CANT_TELL = "matters", "too small to matter", "can't tell yet"
#: Surely there, and estimated at the margin or more, but not shown to exceed it.
REAL = "real, size uncertain"
#: The verdicts that make a finding.
STANDING_OUT = (MATTERS, REAL)
SIZE_IN_DOUBT = "This is real, but its size is uncertain: it may be too small to act on."
HOLDS, FADES, REVERSES, UNSURE = "holds", "fades", "reverses", "can't tell"
#: Where more games than this are capped, a small effect may only mean that few games finish.
MOSTLY_CAPPED = 0.5
#: Advice to play more games than this is noise, so only the column `games_needed` keeps it.
MOST_GAMES_ADVISED = 1_000_000


@dataclass(frozen=True)
class Claim:
    #: What it is about: `seat`, `card`, `chapter`... Findings show one of each topic first.
    topic: str
    #: With topic and context, this identifies the claim in a repeat of the study.
    subject: str
    context: Mapping[str, Any]
    #: Measured from "no effect".
    effect: Estimate
    #: The least effect that would matter.
    margin: float
    unit: str
    #: In words, with its size and interval.
    sentence: str
    policies: tuple[str, ...]
    #: The digests of the set-ups that it rests on.
    basis: tuple[str, ...]
    #: How many claims were tested side by side.
    tests: int = 1
    #: Only an effect above 0 is of interest.
    one_sided: bool = False
    #: What the effect must surely exceed: 0, or a limit that the designer set.
    allowed: float = 0
    #: The command, and further options, that look closer.
    closer: tuple[str, ...] = field(default=("robust",))
    #: The options that narrow its own study to this claim.
    narrowing: tuple[str, ...] = ()
    #: The only policies that a closer look needs, if not all of the study's.
    rivals: tuple[str, ...] = ()
    #: It only mirrors another claim, or could not have been otherwise.
    is_obvious: bool = False
    #: What to call it, such as "seat 1's edge", and the figure to quote if not the effect itself.
    title: str = ""
    figure: Estimate | None = None

    @property
    def key(self) -> tuple[str, str, tuple[Any, ...]]:
        return self.topic, self.subject, tuple(self.context.items())

    @property
    def verdict(self) -> str:
        return verdict(self.effect, self.margin, self.tests, self.one_sided, self.allowed)

    @property
    def stands_out(self) -> bool:
        return self.verdict in STANDING_OUT

    @property
    def is_finding(self) -> bool:
        return self.stands_out and not self.is_obvious

    @property
    def told(self) -> str:
        """Its sentence, and the doubt about its size if there is one."""
        return f"{self.sentence} {SIZE_IN_DOUBT}" if self.verdict == REAL else self.sentence

    @property
    def weight(self) -> float:
        """The least that the effect can be, in margins."""
        low, high = self.effect.bounds(self.tests)
        return max(low, -high, 0) / self.margin


def verdict(
    effect: Estimate, margin: float, tests: int, one_sided: bool = False, allowed: float = 0
) -> str:
    low, high = effect.bounds(tests)
    least, size = (low, effect.value) if one_sided else (max(low, -high), abs(effect.value))
    if least > max(margin, allowed):
        return MATTERS
    if least > allowed and size >= margin:
        return REAL
    return TOO_SMALL if high < margin and (low > -margin or one_sided) else CANT_TELL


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

    Users' programs know three values of `verdict`, so `stands_out` tells REAL from CANT_TELL.
    """
    effect = replace(effect, deals=games or effect.deals)
    found = verdict(effect, margin, tests, one_sided)
    if capped > MOSTLY_CAPPED and (found == TOO_SMALL or (found == CANT_TELL and capped == 1)):
        return without_effect(CANT_TELL)
    low, high = effect.bounds(tests)
    is_open = found in (REAL, CANT_TELL)
    columns = {
        "verdict": CANT_TELL if is_open else found,
        "games_needed": games_needed(effect, margin, tests) if is_open else None,
        "is_real": low > 0 or (high < 0 and not one_sided),
        "stands_out": found in STANDING_OUT,
    }
    if effect.learners:
        columns["needs_learners"] = is_open and needs_learners(effect, margin, tests)
    return columns


def without_effect(word: str) -> dict[str, Any]:
    """The verdict columns of a row that is known, or cannot be known, without a test."""
    return {"verdict": word, "games_needed": None, "is_real": False, "stands_out": False}


def verdict_of(row: Mapping[Any, Any]) -> str:
    """Of a row with the verdict columns, as it is told: REAL is one of the values."""
    return REAL if row["verdict"] == CANT_TELL and row["stands_out"] else row["verdict"]


def retest(claim: Claim, again: Estimate, tests: int) -> str:
    """What a repeat on fresh deals does to a finding."""
    along = again.shifted(0, 1 if claim.effect.value > 0 else -1)
    low, high = along.bounds(tests)
    if high < 0 and not claim.one_sided:
        return REVERSES
    if low > claim.allowed and along.value >= claim.margin:
        return HOLDS
    return FADES if high < claim.margin else UNSURE

"""Whether a seat does just as well without some mechanism."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.stats.wording import amount
from simlab.studies.cards.trials import FORBIDDEN
from simlab.studies.review.checks.cards import cards_of
from simlab.studies.review.checks.skill import skill_shows
from simlab.studies.review.probe import UNCHECKED, Check, Picture, Probe, Reading, Remark, Trials
from simlab.studies.review.sitting import TWIN, Sitting, Trial
from simlab.studies.review.words import fares, size

IDLE = "unused mechanism"
_MOST_MECHANISMS = 12


@dataclass(frozen=True, kw_only=True)
class IdleMechanism(Probe):
    heading: ClassVar[str] = "Mechanisms"
    speaks_for_all: ClassVar[bool] = True

    @property
    def trial(self) -> Trial:
        return Trial(FORBIDDEN, self.subject)

    def trials(self) -> Trials:
        return {self.trial: 2, TWIN: 2}

    def read(self, sitting: Sitting) -> Reading:
        change, margin = sitting.change(self.trial), sitting.margin(FORBIDDEN)
        unit = change.measure.unit
        worth = size(-change.estimate.value, unit)
        return Reading(
            effect=change.estimate.shifted(2 * margin),
            margin=margin,
            allowed=margin,
            unit=unit,
            problem=f"these players have no need of '{self.subject}'",
            evidence=(
                f"a seat that is forbidden '{self.subject}' {fares(change.changed, unit)}, and a "
                f"free one {fares(change.baseline, unit)}: "
                f"{amount(change.estimate, unit, signed=True)}"
            ),
            all_clear=f"each counts, and even '{self.subject}' is worth {worth}",
        )

    def picture(self, sitting: Sitting) -> Picture:
        wanted = sitting.yardstick(FORBIDDEN)
        figures = {self.subject: sitting.change(self.trial).estimate.shifted(0, -1)}
        return Picture("What a seat loses without it", wanted.unit, figures, 0, "nothing")

    def example(self, sitting: Sitting) -> int:
        return sitting.turned_game(self.trial, TWIN)

    def study(self) -> tuple[str, ...]:
        return ("restrict", "--only", self.subject)


def _mechanisms(game: Game, setup: Setup) -> list[str]:
    """What can be forbidden, and is no card."""
    cards = {card.name for card in cards_of(game, setup)}
    with suppress(SimlabError):
        return [found.name for found in game.restrictions_in(setup) if found.name not in cards]
    return []


def _trials(game: Game, setup: Setup) -> Trials:
    bans = [Trial(FORBIDDEN, name) for name in _mechanisms(game, setup)[:_MOST_MECHANISMS]]
    return dict.fromkeys([*bans, TWIN], 1) if bans else {}


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    names, heading = _mechanisms(game, sitting.first_arm.setup), IdleMechanism.heading
    if not names:
        yield Remark(heading, UNCHECKED, "the game's `tags` name none, other than cards")
    elif not skill_shows(sitting):
        yield Remark(heading, UNCHECKED, "these players are no better than chance")
    else:
        for name in names[:_MOST_MECHANISMS]:
            yield IdleMechanism(topic=IDLE, subject=name, players=sitting.players)
        if left := names[_MOST_MECHANISMS:]:
            yield Remark(heading, UNCHECKED, f"{len(left)} more, which `simlab restrict` tries")


CHECK = Check(_trials, _suspect)

"""Whether a seat does just as well without some mechanism."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.stats.finding import Finding, Standing
from simlab.studies.design import FORBIDDEN, NO_BAN, Treatment, Treatments
from simlab.studies.hypothesis import Hypothesis, Note, Picture
from simlab.studies.review.check import Check
from simlab.studies.review.checks.cards import cards_of
from simlab.studies.review.checks.skill import skill_shows
from simlab.studies.sample import Example, Sample

IDLE = "unused mechanism"
_MOST_MECHANISMS, _WEIGHT_OF_ALL = 12, 5
#: A ban on a choice that comes up in fewer of the games costs little, however good that choice is.
_USUALLY = 0.5


@dataclass(frozen=True, kw_only=True)
class IdleMechanism(Hypothesis):
    kind: ClassVar[str] = "idle mechanism"

    @property
    def ban(self) -> Treatment:
        return Treatment(FORBIDDEN, (self.subject,))

    def treatments(self) -> Treatments:
        return {self.ban: 2, NO_BAN: 2}

    def measure(self, sample: Sample) -> Finding:
        change, margin = sample.change(self.ban), sample.margin(FORBIDDEN)
        return self.finding(
            sample,
            effect=change.estimate.shifted(2 * margin),
            margin=margin,
            allowed=margin,
            unit=change.measure.unit,
            figure=change.estimate.shifted(0, -1),
            closer=("restrict", "--only", self.subject),
        )

    def picture(self, sample: Sample) -> Picture:
        loss = sample.change(self.ban).estimate.shifted(0, -1)
        return Picture({self.subject: loss}, 0, sample.payoff.unit)

    def example(self, sample: Sample) -> Example:
        return sample.turned_game(self.ban, NO_BAN)


def _mechanisms(game: Game, setup: Setup) -> list[str]:
    """What can be forbidden, and is no card."""
    cards = {card.name for card in cards_of(game, setup)} | {
        card.name for card in game.cards(setup)
    }
    with suppress(SimlabError):
        return [found.name for found in game.restrictions_in(setup) if found.name not in cards]
    return []


def _treatments(game: Game, setup: Setup) -> Treatments:
    bans = [Treatment(FORBIDDEN, (name,)) for name in _mechanisms(game, setup)[:_MOST_MECHANISMS]]
    return {NO_BAN: 1, **dict.fromkeys(bans, min(1, _WEIGHT_OF_ALL / len(bans)))} if bans else {}


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    names = _mechanisms(game, sample.first_arm.setup)
    tried, left = names[:_MOST_MECHANISMS], names[_MOST_MECHANISMS:]
    seldom = []
    if names and "tags" in sample.arms(NO_BAN)[0].tables:  # a ban on a forced move bans nothing
        rates, games = sample.use_rates, sample.result(NO_BAN).deals
        seldom = [name for name in tried if name in rates and rates[name].deals < _USUALLY * games]
        tried = [name for name in tried if name in rates and name not in seldom]
    if seldom:
        yield Note(IDLE, Standing.UNCHECKED, "seldom a choice", {"names": seldom})
    if not (tried or seldom):
        yield Note(IDLE, Standing.UNCHECKED, "no mechanisms")
    elif tried and not skill_shows(sample):
        yield Note(IDLE, Standing.UNCHECKED, "no skill")
    else:
        yield from (IdleMechanism(topic=IDLE, subject=one, players=sample.players) for one in tried)
        if left:
            yield Note(IDLE, Standing.UNCHECKED, "more mechanisms", {"names": left})


CHECK = Check(_treatments, _hypotheses, (IdleMechanism,))

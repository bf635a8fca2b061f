"""Overpowered and dead cards, as the card study finds them."""

from collections.abc import Iterator
from contextlib import suppress

from simlab.engine.game import Game, StudiedCard
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.stats.finding import Standing
from simlab.studies.cards import screening
from simlab.studies.cards.hypotheses import DEAD, KINDS, OVERPOWERED
from simlab.studies.design import Treatments
from simlab.studies.hypothesis import Hypothesis, Note
from simlab.studies.review.check import Check
from simlab.studies.sample import Sample


def cards_of(game: Game, setup: Setup) -> list[StudiedCard]:
    with suppress(SimlabError):
        return game.studied_cards(setup)
    return []


def _treatments(game: Game, setup: Setup) -> Treatments:
    return screening.treatments(game, cards_of(game, setup), in_every_way=False)


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    arms = sample.arms(sample.usage) or [sample.first_arm]
    cards = cards_of(game, arms[0].setup)
    if any(map(screening.judged_by, cards)):
        yield from screening.Screening(game, sample, cards).hypotheses()
        return
    for topic in (OVERPOWERED, DEAD):
        reason = "untagged cards" if cards else "no cards"
        yield Note(topic, Standing.UNCHECKED, reason, {"cards": [card.name for card in cards]})


CHECK = Check(_treatments, _hypotheses, KINDS)

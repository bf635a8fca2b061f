"""What the cards of a family are usually worth: all alike under bans, and by cost as gifts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

import numpy as np

from simlab.engine.game import StudiedCard
from simlab.stats.estimates import Estimate
from simlab.stats.regression import Line, ridge_slopes, robust_line
from simlab.studies.design import FORBIDDEN, GIVEN

FEWEST_CARDS, _FEWEST_ON_A_CURVE, _CARDS_TO_WEIGH_A_COST = 3, 5, 4
#: A gift stands out from this many times the others' scatter.
_SCATTERS = 2.5
_PEERS = 2
#: The share of a tolerated gap by which the usual worth may be off, if no peers play.
_KNOWN_TO = 0.25
_ERRORS_IN_AN_INTERVAL = 2 * 1.96


@dataclass(frozen=True)
class Norm:
    how: str
    cards: Mapping[str, StudiedCard]
    worths: Mapping[str, Estimate]
    #: By heading: what a unit of each cost adds to a card's price. Empty unless it is a curve.
    weights: Mapping[str, float]

    def price(self, card: str) -> float:
        costs = self.cards[card].costs
        return sum(weight * costs.get(heading, 0) for heading, weight in self.weights.items())

    @cached_property
    def line(self) -> Line:
        prices = [self.price(card) for card in self.cards]
        worths = [self.worths[card].value for card in self.cards]
        line = robust_line(prices, worths)
        # Being cheap excuses no card's strength.
        return line if line.slope >= 0 else robust_line([0] * len(worths), worths)

    @cached_property
    def _usual_copies(self) -> float:
        return median(card.copies for card in self.cards.values())

    def expected(self, card: str) -> float:
        """A ban on more copies takes more away."""
        usual = self.line.at(self.price(card))
        if self.how == FORBIDDEN and usual > 0:
            return usual * max(1, self.cards[card].copies / self._usual_copies)
        return usual

    def gap(self, card: str) -> float:
        return self.worths[card].value - self.expected(card)

    def reach(self, card: str) -> float:
        """A card must be missed twice as much as usual. Gifts, being free, differ by design."""
        return max(0, self.expected(card)) if self.how == FORBIDDEN else _SCATTERS * self._scatter

    @cached_property
    def _scatter(self) -> float:
        """Without the luck of the figures, or few games would excuse any card."""
        bounds = (self.worths[card].bounds() for card in self.cards)
        luck = median(high - low for low, high in bounds) / _ERRORS_IN_AN_INTERVAL
        return math.sqrt(max(0, self.line.scatter**2 - luck**2))

    def is_slight(self, card: str, tolerance: float) -> bool:
        """Whether what it should be worth is surely small, and well enough known to stand in."""
        worths = [self.worths[name] for name in self.cards]
        room = math.hypot(*(worth.bounds()[1] - worth.value for worth in worths)) / len(worths)
        most = max(self.expected(card), fmean(worth.value for worth in worths)) + room
        return most < tolerance and room < _KNOWN_TO * tolerance

    def peers(self, card: str) -> list[str]:
        """They are near the norm, and near its price."""
        others = sorted((c for c in self.cards if c != card), key=lambda c: abs(self.gap(c)))
        ordinary = others[: max(_PEERS, len(others) // 2)]
        return sorted(ordinary, key=lambda peer: abs(self.price(peer) - self.price(card)))[:_PEERS]

    def scale(self, card: str) -> float:
        copies = fmean(self.cards[peer].copies for peer in self.peers(card))
        return max(1, self.cards[card].copies / copies) if self.how == FORBIDDEN else 1

    def offset(self, card: str) -> float:
        return self.line.slope * (self.price(card) - fmean(map(self.price, self.peers(card))))


def norms_of(how: str, cards: Sequence[StudiedCard], worths: Mapping[str, Estimate]) -> list[Norm]:
    """Of one family. What a ban costs is net of the price, so only gifts make a curve."""
    priced = [card for card in cards if card.costs] if how == GIVEN else []
    if len(priced) < _FEWEST_ON_A_CURVE or len({(*card.costs.values(),) for card in priced}) < 2:
        priced = []
    others = [card for card in cards if not (priced and card.costs)]
    priced = _without_a_lone_dear_card(priced)
    groups = [(priced, _cost_weights(priced, worths)), (others, {})]
    return [
        Norm(how, {card.name: card for card in group}, worths, weights)
        for group, weights in groups
        if len(group) >= FEWEST_CARDS
    ]


def _without_a_lone_dear_card(cards: list[StudiedCard]) -> list[StudiedCard]:
    """If all the others cost the same, it would draw the curve through itself."""
    costs = sorted(sum(card.costs.values()) for card in cards)
    if not (costs and costs[0] == costs[-2] < costs[-1]):
        return cards
    return [card for card in cards if sum(card.costs.values()) < costs[-1]]


def _cost_weights(cards: Sequence[StudiedCard], worths: Mapping[str, Estimate]) -> dict[str, float]:
    """They average 1. With too few cards to tell them apart, all costs count alike."""
    headings = list(dict.fromkeys(heading for card in cards for heading in card.costs))
    costs = np.array([[card.costs.get(heading, 0) for heading in headings] for card in cards])
    weights = np.ones(len(headings))
    if 1 < len(headings) <= len(cards) / _CARDS_TO_WEIGH_A_COST and np.ptp(costs, axis=0).all():
        slopes = ridge_slopes(costs, np.array([worths[card.name].value for card in cards]))
        if (slopes > 0).all():
            weights = slopes / slopes.mean()
    return dict(zip(headings, weights.tolist(), strict=True))

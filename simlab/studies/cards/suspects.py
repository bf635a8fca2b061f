"""Cards whose worth stands out: picked in the screening, and set against ordinary ones afresh.

Any useful card is missed when it is forbidden, and welcome when it is given. So a card is judged
by its gap to others, which is nil in a deck of identical cards.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from simlab.engine.game import StudiedCard
from simlab.stats.estimates import Estimate
from simlab.stats.lines import Line, robust_line
from simlab.studies.cards.trials import FORBIDDEN, GIVEN, SIGNS, Trial, Trials

FEWEST_CARDS, _FEWEST_ON_A_CURVE = 3, 5
#: A card stands out from this many times the others' scatter.
_SCATTERS = 2.5
#: The screening is rough, so a card is a suspect from this share of the way there.
_SUSPICIOUS = 0.7
_MOST_SUSPECTS = {FORBIDDEN: 4, GIVEN: 3}
#: For each kind of trial, this many of the cards that might yet stand out get more deals.
_MOST_OPEN = 6
_PEERS = 2
#: A weighted sum of a seat's results, by the cards that it is given or forbidden.
SumOf = Callable[[Mapping[tuple[str, ...], float]], Estimate]


@dataclass(frozen=True)
class Suspect:
    card: str
    how: str
    #: The ordinary cards that it is set against.
    peers: Sequence[str]
    #: It should be worth `scale` times their mean, for its copies, plus `offset` for its cost.
    scale: float
    offset: float
    #: The least gap that stands out from the others' scatter.
    reach: float
    #: 1 if it seems worth more than that, and -1 if less.
    side: int
    is_on_curve: bool

    @property
    def trials(self) -> list[Trial]:
        return [(self.how, (card,)) for card in (self.card, *self.peers)]

    def band(self, trials: Trials) -> float:
        return max(self.reach, trials.margin)

    def gap(self, trials: Trials, stage: str) -> Estimate:
        return self.gap_by(partial(trials.sum_of, stage, self.how))

    def gap_by(self, sum_of: SumOf) -> Estimate:
        """Allowing for copies may only narrow it, though the peers be worth less than nothing."""
        gaps = (self._gap(sum_of, scale) for scale in dict.fromkeys((self.scale, 1)))
        return min(gaps, key=lambda gap: gap.bounds()[0])

    def _gap(self, sum_of: SumOf, scale: float) -> Estimate:
        weights: dict[tuple[str, ...], float] = {(self.card,): 1, (): scale - 1}
        weights |= {(peer,): -scale / len(self.peers) for peer in self.peers}
        return sum_of(weights).shifted(-self.offset, SIGNS[self.how])


@dataclass(frozen=True)
class Norm:
    """What some cards are usually worth: by their cost if it is a curve, and else all alike."""

    how: str
    cards: Mapping[str, StudiedCard]
    worths: Mapping[str, Estimate]
    line: Line
    is_curve: bool
    margin: float

    @property
    def band(self) -> float:
        return max(_SCATTERS * self.line.scatter, self.margin)

    def cost(self, card: str) -> float:
        return (self.cards[card].cost or 0) if self.is_curve else 0

    def expected(self, card: str) -> float:
        return self.line.at(self.cost(card))

    def gap(self, card: str) -> float:
        return self.worths[card].value - self.expected(card)

    def excess(self, card: str) -> float:
        """In bands. Too little worth counts only on a curve of gifts, as no ban costs below nil."""
        gap = self.gap(card) / self.band
        return abs(gap) if self.is_curve and self.how == GIVEN else gap

    def is_open(self, card: str) -> bool:
        """Whether the edge of the band lies within the luck of its figure."""
        low, high = self.worths[card].bounds()
        return abs(self.excess(card) - 1) * self.band < (high - low) / 2

    def suspect(self, card: str, cost: float | None = None) -> Suspect:
        """Its peers are near the norm, and near its cost, or near the one that is given."""
        cost = self.cost(card) if cost is None else cost
        others = sorted((c for c in self.cards if c != card), key=lambda c: abs(self.gap(c)))
        ordinary = others[: max(_PEERS, (len(others) + 1) // 2)]
        peers = sorted(ordinary, key=lambda peer: abs(self.cost(peer) - cost))[:_PEERS]
        offset = self.line.slope * (cost - fmean(map(self.cost, peers)))
        scale = 1.0
        if self.how == FORBIDDEN:
            scale = max(1, self.cards[card].copies / fmean(self.cards[p].copies for p in peers))
        reach, side = _SCATTERS * self.line.scatter, 1 if self.gap(card) > 0 else -1
        return Suspect(card, self.how, peers, scale, offset, reach, side, self.is_curve)


def norms_of(
    how: str,
    cards: Sequence[StudiedCard],
    worths: Mapping[str, Estimate],
    margin: float,
    wants_curve: bool,
) -> list[Norm]:
    """One for the cards with a cost, if they make a curve, and one for the rest."""
    priced = [card for card in cards if card.cost is not None]
    if not wants_curve or len(priced) < _FEWEST_ON_A_CURVE or len({c.cost for c in priced}) < 2:
        priced = []
    norms = []
    for group, is_curve in ((priced, True), ([c for c in cards if c not in priced], False)):
        if len(group) >= FEWEST_CARDS:
            costs = [(card.cost or 0) if is_curve else 0 for card in group]
            line = robust_line(costs, [worths[card.name].value for card in group])
            norms.append(Norm(how, {c.name: c for c in group}, worths, line, is_curve, margin))
    return norms


def _ranked(norms: Sequence[Norm], how: str) -> list[tuple[Norm, str]]:
    cards = [(norm, card) for norm in norms if norm.how == how for card in norm.cards]
    return sorted(cards, key=lambda entry: -entry[0].excess(entry[1]))


def open_cases(norms: Sequence[Norm]) -> list[Trial]:
    found: list[Trial] = []
    for how in _MOST_SUSPECTS:
        cards = [card for norm, card in _ranked(norms, how) if norm.is_open(card)]
        found += [(how, (card,)) for card in cards[:_MOST_OPEN]]
    return found


def pick_suspects(norms: Sequence[Norm]) -> list[Suspect]:
    return [
        norm.suspect(card)
        for how, most in _MOST_SUSPECTS.items()
        for norm, card in _ranked(norms, how)[:most]
        if norm.excess(card) >= _SUSPICIOUS
    ]

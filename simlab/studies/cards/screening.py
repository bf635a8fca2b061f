"""What the first arms of a designer's card study suggest. Fresh deals must confirm it."""

from collections.abc import Sequence
from statistics import fmean

from simlab.engine.game import Game, StudiedCard
from simlab.stats.estimates import Estimate
from simlab.studies.cards.budget import NARROWING, SCREENING
from simlab.studies.cards.suspects import FEWEST_CARDS, Norm, norms_of, pick_suspects
from simlab.studies.cards.trials import FORBIDDEN, GIVEN, Trials, names_by_trial

#: A card is unused below this share of the usual take rate, and below this rate in any case.
_SHARE_OF_THE_USUAL, _HIGHEST_UNUSED_RATE = 0.2, 0.05


def unused_below(usual_take_rate: float) -> float:
    return min(_SHARE_OF_THE_USUAL * usual_take_rate, _HIGHEST_UNUSED_RATE)


def _worth(trials: Trials, how: str, card: str, is_first_look: bool) -> Estimate:
    """Over all the deals so far. The interval keeps its first width, as it only helps to pick."""
    first = trials.worth(SCREENING, how, card)
    if is_first_look or not trials.has(NARROWING, how, card):
        return first
    second = trials.worth(NARROWING, how, card)
    weight = second.deals / (first.deals + second.deals)
    return first.shifted(weight * (second.value - first.value))


class Screening:
    def __init__(
        self, game: Game, trials: Trials, cards: Sequence[StudiedCard], is_first_look: bool = False
    ) -> None:
        """A first look ignores the narrowing, which a resumed run may hold already."""
        self.trials, self.cards = trials, cards
        self.worths = {
            how: {name: _worth(trials, how, name, is_first_look) for name in names}
            for how, names in names_by_trial(cards).items()
        }
        self.rates = {name: rate.value for name, rate in trials.take_rates(SCREENING).items()}
        # Of all the game's cards, whichever of them are studied.
        names = (card.name for card in game.studied_cards(trials.ordinary))
        self.usual_take_rate = fmean([self.rates[n] for n in names if n in self.rates] or [0])
        self.unused = [card.name for card in cards if self._is_unused(card.name)]
        self.norms = [norm for how in self.worths for norm in self._norms(how)]
        self.curve = next((norm for norm in self.norms if norm.is_curve), None)
        self.suspects = pick_suspects(self.norms)

    def _is_unused(self, card: str) -> bool:
        """A card that is seldom taken, but missed when forbidden, has its niche."""
        is_rare = self.rates.get(card, 1) < unused_below(self.usual_take_rate)
        return is_rare and self.worths[FORBIDDEN][card].bounds(len(self.cards))[0] <= 0

    def _norms(self, how: str) -> list[Norm]:
        """The curve is of gifts if there are any, since what a ban costs is net of the price."""
        cards = [card for card in self.cards if card.name in self.worths[how]]
        if how == FORBIDDEN:  # a ban on what is never taken says nothing of an ordinary card
            cards = [card for card in cards if card.name in self.rates]
            in_use = [card for card in cards if card.name not in self.unused]
            cards = in_use if len(in_use) >= FEWEST_CARDS else cards
        wants_curve = how == GIVEN or GIVEN not in self.worths
        return norms_of(how, cards, self.worths[how], self.trials.margin, wants_curve)

    def norm_of(self, how: str, card: str) -> Norm | None:
        return next((n for n in self.norms if n.how == how and card in n.cards), None)

    @property
    def ordinary_gifts(self) -> list[str]:
        """Suspects that are shown to be nothing special when given."""
        found = []
        for card in (suspect.card for suspect in self.suspects if suspect.how == FORBIDDEN):
            if norm := self.norm_of(GIVEN, card):
                most = norm.worths[card].bounds()[1] - norm.expected(card)
                if most < norm.band and norm.gap(card) < max(norm.margin, norm.line.scatter / 2):
                    found.append(card)
        return found

    @property
    def helpful_gifts(self) -> list[str]:
        """Unused cards that help when given, and are not shown to help less than the others."""
        found = []
        for card in self.unused:
            if worth := self.worths.get(GIVEN, {}).get(card):
                norm, most = self.norm_of(GIVEN, card), worth.bounds(len(self.cards))[1]
                if worth.bounds()[0] > 0 and (norm is None or most >= norm.expected(card)):
                    found.append(card)
        return found

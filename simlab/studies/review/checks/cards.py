"""Overpowered and dead cards. Bans are screened where there are any, as only they feel a price."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any, ClassVar

from simlab.engine.game import Game, StudiedCard
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.prose import counted, listed
from simlab.stats.estimates import Estimate, largest_gap
from simlab.stats.measures import SHARE
from simlab.stats.wording import amount, number
from simlab.studies.cards.findings import DEAD, OVERPOWERED
from simlab.studies.cards.screening import unused_below
from simlab.studies.cards.suspects import FEWEST_CARDS, Norm, Suspect, norms_of
from simlab.studies.cards.trials import FORBIDDEN, GIVEN, SIGNS
from simlab.studies.common.subject import is_own_game
from simlab.studies.review.budget import CHOOSING, CONFIRMING, DOSING, PROBING
from simlab.studies.review.checks.skill import skill_shows
from simlab.studies.review.hints import hints_of
from simlab.studies.review.probe import (
    FINE,
    SURELY_UNDER,
    UNCHECKED,
    Check,
    Picture,
    Probe,
    Reading,
    Remark,
    Trials,
)
from simlab.studies.review.sitting import NO_GIFT, TWIN, Sitting, Trial
from simlab.studies.review.words import ranged, size, some

#: The screening is rough, so a card is a suspect from this share of the way to standing out.
_SUSPICIOUS = 0.7
_MOST_SUSPECTS = 3
#: Gifts only tell an overpowered card from a needed one, and a dead card from an overlooked one.
_WEIGHT_OF_A_GIFT = 0.4
#: Neighbouring doses differ by a few wins in 100.
_WEIGHT_OF_A_SEARCH = 2
_WEIGHT_OF_WEAKNESS = 2
#: All the cards' arms together get no more than this weight.
_WEIGHT_OF_ALL = 24
_NEVER = Estimate(0, 0, lambda _: (0, 1))


def cards_of(game: Game, setup: Setup) -> list[StudiedCard]:
    with suppress(SimlabError):
        if is_own_game(game.name):
            return game.studied_cards(setup)
        gifts = (trial for trial in game.card_trials(setup)[1] if trial.how == GIVEN)
        return [StudiedCard(trial.card, True, False) for trial in gifts]
    return []


def gift_settings(game: Game, setup: Setup, card: str) -> Mapping[str, Any]:
    """Without a card, those of the control."""
    if is_own_game(game.name):
        return game.giving([card]) if card else {}
    control, trials = game.card_trials(setup)
    return next((t.settings for t in trials if (t.card, t.how) == (card, GIVEN)), control)


def use_rates(sitting: Sitting) -> dict[str, Estimate]:
    return sitting.means(hints_of(sitting.scope.study.game).use, TWIN)


def _worth(sitting: Sitting, how: str, card: str) -> Estimate:
    return sitting.change(Trial(how, card)).estimate.shifted(0, SIGNS[how])


def _either_way(gap: Estimate) -> Estimate:
    """Too weak is no cure, and counts the more since other cards gain as this one weakens."""
    return largest_gap([gap if gap.value > 0 else gap.shifted(0, _WEIGHT_OF_WEAKNESS)], 0)


def _after_a_cure(gap: Estimate) -> str:
    low, high = gap.bounds()
    if high < 0:
        return "That is on the weak side, so a milder change may do."
    return "It is still a good card, but no longer stands out." if low > 0 else ""


@dataclass(frozen=True, kw_only=True)
class _CardProbe(Probe):
    is_about_a_component: ClassVar[bool] = True
    how: str
    #: The use rate of the average card.
    usual_use: float
    #: A card of about its cost, if both can be given as well as forbidden.
    gift_peer: str = ""

    @property
    def trial(self) -> Trial:
        return Trial(self.how, self.subject)

    def confirming_trials(self) -> Trials:
        gifts = [NO_GIFT, Trial(GIVEN, self.subject), Trial(GIVEN, self.gift_peer)]
        return {
            **dict.fromkeys(gifts if self.gift_peer else (), _WEIGHT_OF_A_GIFT),
            **self.trials(),
        }

    def gift_lead(self, sitting: Sitting) -> Estimate | None:
        """How much more a free copy is worth than a free copy of the peer."""
        own, peer = Trial(GIVEN, self.subject), Trial(GIVEN, self.gift_peer)
        is_played = self.gift_peer and sitting.has(own) and sitting.has(peer)
        return sitting.change(own, peer).estimate if is_played else None


@dataclass(frozen=True, kw_only=True)
class StrongCard(_CardProbe):
    heading: ClassVar[str] = "Overpowered cards"
    #: As a `Suspect` has them.
    peers: Sequence[str]
    scale: float
    offset: float
    reach: float

    def trials(self) -> Trials:
        cards = [Trial(self.how, card) for card in (self.subject, *self.peers)]
        return dict.fromkeys([*cards, self.trial.control], 1)

    def searching_trials(self) -> Trials:
        """A cure hardly changes what the peers are worth."""
        return dict.fromkeys([self.trial, self.trial.control], _WEIGHT_OF_A_SEARCH)

    def read(self, sitting: Sitting) -> Reading:
        card, unit = self.subject, sitting.yardstick(self.how).unit
        band, worth = max(self.reach, sitting.margin(self.how)), _worth(sitting, self.how, card)
        is_search = sitting.stage in (PROBING, DOSING, CHOOSING)
        of_peers = replace(sitting, stage=CONFIRMING, rules="") if is_search else sitting
        usual = fmean(_worth(of_peers, self.how, peer).value for peer in self.peers)
        suspect = Suspect(card, self.how, self.peers, self.scale, self.offset, self.reach, 1, False)
        if is_search:
            gap = worth.shifted(-self.scale * usual - self.offset)
        else:
            gap = suspect.gap_by(partial(sitting.sum_of, self.how))
        deed = f"being denied {card} costs" if self.how == FORBIDDEN else f"a free {card} gains"
        reading = Reading(
            effect=gap,
            largest=_either_way(gap) if is_search else None,
            margin=band,
            # At the edge of the ordinary cards' reach, a card is not yet shown to be ordinary.
            surely_under=max(self.reach, SURELY_UNDER * sitting.margin(self.how)),
            unit=unit,
            problem=f"{card} is too strong",
            evidence=(
                f"{deed} a seat {ranged(worth, unit)}, against {some(usual, unit)} "
                "for an ordinary card"
            ),
            all_clear=f"{card} was suspected, and is cleared",
            afterword=_after_a_cure(gap),
        )
        lead = self.gift_lead(sitting)
        if lead and lead.bounds()[1] < band and lead.value < sitting.margin(GIVEN):
            excuse = f"seats rely on {card}, but a free copy is nothing special"
            return replace(reading, excuse=excuse)
        if self.how == FORBIDDEN:
            if use_rates(sitting).get(card, _NEVER).value < unused_below(self.usual_use):
                return replace(reading, overdone=f"{card} is then hardly ever taken")
        return reading

    def picture(self, sitting: Sitting) -> Picture:
        worths = {card: _worth(sitting, self.how, card) for card in (self.subject, *self.peers)}
        axis = "Loss when denied it" if self.how == FORBIDDEN else "Gain when given it"
        return Picture(axis, sitting.yardstick(self.how).unit, worths, 0, "nothing")

    def example(self, sitting: Sitting) -> int:
        if self.how == FORBIDDEN:
            return sitting.turned_game(TWIN, self.trial)
        return sitting.turned_game(self.trial, NO_GIFT)

    def study(self) -> tuple[str, ...]:
        return ("cards", "--only", ",".join([self.subject, *self.peers]))


@dataclass(frozen=True, kw_only=True)
class DeadCard(_CardProbe):
    heading: ClassVar[str] = "Dead cards"
    needs_new_learners: ClassVar[bool] = True
    #: The worth beyond which a card is overpowered.
    ceiling: float
    #: Whether it costs more than its `gift_peer`, and so ought to be the better gift.
    is_dearer: bool

    def trials(self) -> Trials:
        return dict.fromkeys([self.trial, self.trial.control, TWIN], 0.5)

    def read(self, sitting: Sitting) -> Reading:
        card, rate = self.subject, use_rates(sitting).get(self.subject, _NEVER)
        lack = 1 - unused_below(self.usual_use) / self.usual_use
        used = hints_of(sitting.scope.study.game).use_in_words
        reading = Reading(
            effect=rate.shifted(1, -1 / self.usual_use),
            margin=lack,
            allowed=lack,
            unit=SHARE,
            problem=f"{card} is a dead card",
            evidence=(
                f"{used.format(card=card, share=amount(rate, SHARE))}, against "
                f"{number(self.usual_use, SHARE)} for the average card"
            ),
            all_clear=f"{card} was suspected, and is cleared",
        )
        worth, lead = _worth(sitting, self.how, card), self.gift_lead(sitting)
        if worth.value > self.ceiling:
            reading = replace(reading, overdone=f"{card} is then too strong")
        if worth.bounds()[0] > sitting.margin(self.how):
            return replace(reading, excuse=f"{card} is seldom used, but counts when it is")
        is_good_value = lead and lead.value >= 0 and not self.is_dearer
        if is_good_value and _worth(sitting, GIVEN, card).bounds()[0] > 0:
            excuse = f"{card} is seldom taken, yet good when free, so the players may overlook it"
            return replace(reading, excuse=excuse)
        return reading

    def picture(self, sitting: Sitting) -> Picture:
        figures = {self.subject: use_rates(sitting).get(self.subject, _NEVER)}
        axis = hints_of(sitting.scope.study.game).use.label
        return Picture(axis, SHARE, figures, self.usual_use, "the average card")

    def example(self, sitting: Sitting) -> int:
        use = hints_of(sitting.scope.study.game).use
        return sitting.telling_game(TWIN, use, self.subject, -1)

    def study(self) -> tuple[str, ...]:
        return ("cards", "--only", self.subject)


def _how(cards: Sequence[StudiedCard]) -> str:
    return FORBIDDEN if all(card.can_be_forbidden for card in cards) else GIVEN


def _screened(game: Game, setup: Setup) -> list[StudiedCard]:
    cards = cards_of(game, setup)
    return [card for card in cards if card.can_be_given or _how(cards) == FORBIDDEN]


def _trials(game: Game, setup: Setup) -> Trials:
    if not (cards := _screened(game, setup)):
        return {}
    trials = [Trial(_how(cards), card.name) for card in cards]
    weight = min(1, _WEIGHT_OF_ALL / len(cards))
    return {**dict.fromkeys([*trials, trials[0].control], weight), TWIN: 1}


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    if not (cards := _screened(game, sitting.first_arm.setup)):
        yield Remark("Cards", UNCHECKED, "that needs a method `tags` or `give`")
        return
    how, rates = _how(cards), use_rates(sitting)
    usual = fmean([rates[card.name].value for card in cards if card.name in rates] or [0])
    unused = [c for c in cards if c.name in rates and rates[c.name].value < unused_below(usual)]
    # A ban on what is never taken says nothing of an ordinary card.
    in_use = [c for c in cards if how == GIVEN or (c.name in rates and c not in unused)]
    compared = in_use if len(in_use) >= FEWEST_CARDS else cards
    worths = {card.name: _worth(sitting, how, card.name) for card in compared}
    norms = norms_of(how, compared, worths, sitting.margin(how), wants_curve=how == GIVEN)

    def shared(card: StudiedCard) -> dict[str, Any]:
        peer = _gift_peer(card, in_use, worths) if how == FORBIDDEN else ""
        where = {"subject": card.name, "players": sitting.players}
        return {**where, "how": how, "usual_use": usual, "gift_peer": peer}

    if not norms:
        yield Remark(StrongCard.heading, UNCHECKED, f"there are fewer than {FEWEST_CARDS} cards")
    for norm in norms:
        yield from _strong_cards(sitting, norm, shared)
    if not rates:
        yield Remark(DeadCard.heading, UNCHECKED, "that needs a method `tags`")
    elif not skill_shows(sitting):
        yield Remark(DeadCard.heading, UNCHECKED, "these players are no better than chance")
    else:
        ceiling = max((n.expected(name) + n.band for n in norms for name in n.cards), default=1)
        costs = {card.name: card.cost or 0 for card in cards}
        for fields in map(shared, unused):
            is_dearer = costs[fields["subject"]] > costs.get(fields["gift_peer"], 0)
            yield DeadCard(topic=DEAD, ceiling=ceiling, is_dearer=is_dearer, **fields)
        yield from _remarks_on_use(cards, rates, unused)


def _strong_cards(
    sitting: Sitting, norm: Norm, shared: Callable[[StudiedCard], dict[str, Any]]
) -> Iterator[Probe | Remark]:
    ranked = sorted(norm.cards, key=norm.gap, reverse=True)
    suspects = [c for c in ranked[:_MOST_SUSPECTS] if norm.gap(c) >= _SUSPICIOUS * norm.band]
    for suspect in map(norm.suspect, suspects):
        yield StrongCard(
            topic=OVERPOWERED,
            peers=list(suspect.peers),
            scale=suspect.scale,
            offset=suspect.offset,
            reach=suspect.reach,
            **shared(norm.cards[suspect.card]),
        )
    if others := ranked[len(suspects) :]:
        most = max(norm.worths[card].bounds()[1] - norm.expected(card) for card in others)
        unit, further = sitting.yardstick(norm.how).unit, " other" * bool(suspects)
        text = f"none of {len(others)}{further} cards is over {size(most, unit)} above the usual"
        yield Remark(StrongCard.heading, FINE, text)


def _gift_peer(
    card: StudiedCard, cards: Sequence[StudiedCard], worths: Mapping[str, Estimate]
) -> str:
    """The nearest in cost of the weaker half of the cards in use."""
    others = [other for other in cards if other != card and other.can_be_given]
    others.sort(key=lambda other: worths[other.name].value)
    ordinary = others[: (len(others) + 1) // 2] if card.can_be_given else []
    nearest = min(ordinary, key=lambda c: abs((c.cost or 0) - (card.cost or 0)), default=None)
    return nearest.name if nearest else ""


def _remarks_on_use(
    cards: Sequence[StudiedCard], rates: Mapping[str, Estimate], unused: Sequence[StudiedCard]
) -> Iterator[Remark]:
    if used := [card for card in cards if card.name in rates and card not in unused]:
        noun = "other card" if unused else "card"
        yield Remark(DeadCard.heading, FINE, f"the players use {counted(len(used), noun)}")
    if never := [card.name for card in cards if card.name not in rates]:
        yield Remark(DeadCard.heading, UNCHECKED, f"{listed(never)} never came up as a choice")


CHECK = Check(_trials, _suspect)

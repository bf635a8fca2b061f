"""What can be wrong with a card: it is worth far more, or less, than others, or it is dead.

Any useful card is missed when it is forbidden, and welcome when it is given. So a card is judged
by its gap to ordinary ones, which is nil in a deck of identical cards.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

from simlab.stats.estimates import Estimate, exactly, largest_gap, mean_of
from simlab.stats.finding import Finding, Standing
from simlab.stats.measures import SHARE, Measure, of_first_policy
from simlab.studies.design import (
    FORBIDDEN,
    GIVEN,
    NO_BAN,
    REQUIRED,
    RIVAL_FORBIDDEN,
    Treatment,
    Treatments,
)
from simlab.studies.hypothesis import Hypothesis, Picture, Survey
from simlab.studies.race import CONFIRMING, PROVING, SCREENING
from simlab.studies.sample import SIGNS, Example, Sample

OVERPOWERED, NEEDED, DEAD, COST = "overpowered card", "needed card", "dead card", "card cost"
#: A card is unused below this share of the usual take rate, and below this rate in any case.
_SHARE_OF_THE_USUAL, _HIGHEST_UNUSED_RATE = 0.2, 0.05
#: Gifts only tell an overpowered card from a needed one. Neighbouring cures differ by little.
_WEIGHT_OF_A_GIFT, _WEIGHT_OF_A_SEARCH = 0.3, 2
#: Beside mirrored bans, the arm without a ban only shows how the card is used.
_SHARE_OF_THE_CONTROL = 0.5
#: Too weak is no cure, and counts the more since other cards gain as this one weakens.
_WEIGHT_OF_WEAKNESS = 2
_NEVER = Estimate(0, 0, lambda _: (0, 1))
_OBEYED = of_first_policy(
    Measure("obeyed", "Took it", "tags", lambda rows: rows["taken"] > 0, ("tag",), per_game=True)
)


def unused_below(usual_use: float) -> float:
    return min(_SHARE_OF_THE_USUAL * usual_use, _HIGHEST_UNUSED_RATE)


def tolerance(sample: Sample, how: str, reach: float) -> float:
    """The least gap that stands out: two margins, or fewer where more seats share the wins."""
    is_shared = sample.outcome(how).unit == SHARE and not sample.shape.is_cooperative
    margins = max(1, 4 / max(2, sample.players)) if is_shared else 2
    return max(reach, margins * sample.margin(how))


def _worth(sample: Sample, how: str, card: str) -> Estimate:
    worth = sample.worth(how, card)
    assert worth, "only a sample that has its games is asked"
    return worth


def _is_under_a_cure(sample: Sample) -> bool:
    return sample.stage not in (SCREENING.name, CONFIRMING.name)


def _only(*cards: str) -> tuple[str, ...]:
    """--only cannot name a card with a comma in it."""
    return ("cards",) if "," in "".join(cards) else ("cards", "--only", ",".join(cards))


class Price(NamedTuple):
    """One cost of a card on a curve of gifts."""

    now: float
    #: What each unit of it should buy.
    slope: float
    highest: float


@dataclass(frozen=True, kw_only=True)
class OutlyingCard(Hypothesis):
    kind: ClassVar[str] = "outlying card"
    is_about_a_component: ClassVar[bool] = True

    how: str
    #: The ordinary cards that it is set against. It has none if their worth is small, and known.
    peers: Sequence[str]
    #: Of two rivals, one gains what the other loses. So giving each the ban in turn shows twice the
    #: effect that a control would, and needs a third of the games.
    is_mirrored: bool = False
    #: It should be worth `scale` times their mean, for its copies, plus `offset` for its cost.
    scale: float = 1
    offset: float = 0
    #: A gap must exceed this, whatever the margin.
    reach: float
    #: 1 if it seems worth more than that, and -1 if less.
    side: int = 1
    is_on_curve: bool = False
    #: By setting, as the fields of a `Price`.
    prices: Mapping[str, Sequence[float]] = field(default_factory=dict)
    is_dearer_than_any: bool = False
    #: The use rate of the average card, if its own is known.
    usual_use: float = 0
    #: An ordinary card that costs no more. If that is as good a gift, this one is only needed.
    gift_peer: str = ""

    def _arm(self, card: str) -> Treatment:
        return Treatment(self.how, (card,))

    def _against(self, card: str) -> Treatment:
        return Treatment(RIVAL_FORBIDDEN, (card,)) if self.is_mirrored else self._arm(card).control

    def _arms(self, cards: Sequence[str], weight: float) -> Treatments:
        arms = {arm: weight for card in cards for arm in (self._arm(card), self._against(card))}
        arms.setdefault(self._arm(self.subject).control, _SHARE_OF_THE_CONTROL * weight)
        return arms

    def treatments(self) -> Treatments:
        if not self.peers:
            return self.searching_treatments()
        return self._arms([self.subject, *self.peers], 2 / 3 if self.is_mirrored else 1)

    def searching_treatments(self) -> Treatments:
        """A cure hardly changes what the peers are worth."""
        return self._arms([self.subject], _WEIGHT_OF_A_SEARCH)

    def confirming_treatments(self) -> Treatments:
        return {**dict.fromkeys(self._gifts, _WEIGHT_OF_A_GIFT), **self.treatments()}

    @property
    def _gifts(self) -> list[Treatment]:
        cards = (self.subject, self.gift_peer) if self.gift_peer else ()
        return [Treatment(GIVEN, (card,)) for card in cards]

    def is_in(self, sample: Sample) -> bool:
        return all(sample.worth(self.how, card) for card in (self.subject, *self.peers))

    def slack(self, finding: Finding) -> float:
        return finding.margin / 2

    def under(self, change: Mapping[str, Any]) -> Hypothesis:
        """A gift is free, so a new cost only changes what it should be worth."""
        prices = {key: Price(*fields) for key, fields in self.prices.items() if key in change}
        shift = sum(price.slope * (change[key] - price.now) for key, price in prices.items())
        is_dearer = any(change[key] > price.highest for key, price in prices.items())
        return replace(self, offset=self.offset + shift, is_dearer_than_any=is_dearer)

    def measure(self, sample: Sample) -> Finding:
        gap, worth = self._gap(sample), _worth(sample, self.how, self.subject)
        effect, margin = gap.shifted(0, self.side), tolerance(sample, self.how, self.reach)
        facts: dict[str, Any] = {"how": self.how, "peers": self.peers, "side": self.side}
        facts["is_on_curve"], largest = self.is_on_curve, None
        if _is_under_a_cure(sample):
            facts |= self._overdone(sample)
            if sample.stage != PROVING.name or self.is_on_curve:
                largest = largest_gap([effect if effect.value > 0 else self._weakness(effect)], 0)
        return self.finding(
            sample,
            topic=NEEDED if self._is_only_needed(sample, margin) else self.topic,
            effect=effect,
            margin=margin,
            allowed=margin / 2,
            largest=largest,
            unit=sample.outcome(self.how).unit,
            figure=worth,
            reference=worth.value - gap.value,
            facts=facts,
            closer=("cards",) if self.is_on_curve else _only(self.subject, *self.peers),
        )

    def _weakness(self, effect: Estimate) -> Estimate:
        """Of a card that seems weaker than others. Off a curve, some is put down to luck."""
        room = (effect.bounds()[1] - effect.value) / 2
        luck = 0 if self.is_on_curve else min(room, -effect.value)
        return effect.shifted(luck).shifted(0, _WEIGHT_OF_WEAKNESS)

    def _gap(self, sample: Sample) -> Estimate:
        """Allowing for copies may only narrow it, though the peers be worth less than nothing."""
        if not self.peers:
            return _worth(sample, self.how, self.subject).shifted(-self.offset)
        if sample.has(*self.treatments()):
            gaps = (self._paired_gap(sample, scale) for scale in dict.fromkeys((self.scale, 1)))
            return min(gaps, key=lambda gap: gap.bounds()[0])
        is_search = _is_under_a_cure(sample)
        of_peers = self.sample(sample.scope, CONFIRMING.name) if is_search else sample
        usual = mean_of([_worth(of_peers, self.how, peer) for peer in self.peers])
        usual = usual.shifted(self.offset, self.scale if usual.value > 0 else 1)
        worth = _worth(sample, self.how, self.subject)
        return worth.shifted(-usual.value) if is_search else worth.minus(usual)

    def _paired_gap(self, sample: Sample, scale: float) -> Estimate:
        shares = {self.subject: 1, **dict.fromkeys(self.peers, -scale / len(self.peers))}
        weights: dict[Treatment, float] = defaultdict(float)
        for card, share in shares.items():
            weights[self._arm(card)] += share
            weights[self._against(card)] -= share
        factor = SIGNS[self.how] / (2 if self.is_mirrored else 1)
        return sample.sum_of(self.how, weights).shifted(-self.offset, factor)

    def _is_only_needed(self, sample: Sample, margin: float) -> bool:
        if not (self._gifts and sample.stage == CONFIRMING.name and sample.has(*self._gifts)):
            return False
        lead = sample.change(*self._gifts).estimate
        return lead.bounds()[1] < margin and lead.value < sample.margin(GIVEN)

    def _overdone(self, sample: Sample) -> dict[str, str]:
        if self.side < 0 and _worth(sample, self.how, self.subject).value < 0:
            return {"overdone": "harmful"}
        if not self.usual_use:
            return {"overdone": "dearest"} if self.is_dearer_than_any else {}
        is_unused = sample.use_rates.get(self.subject, _NEVER).value < unused_below(self.usual_use)
        return {"overdone": "unused"} if is_unused else {}

    def picture(self, sample: Sample) -> Picture:
        worths = {card: _worth(sample, self.how, card) for card in (self.subject, *self.peers)}
        worths |= {} if self.peers else {"an ordinary card": exactly(self.offset)}
        return Picture(worths, 0, sample.outcome(self.how).unit)

    def example(self, sample: Sample) -> Example:
        own = self._arm(self.subject)
        with_it, without = (own.control, own) if self.how == FORBIDDEN else (own, own.control)
        return sample.turned_game(with_it, without)


@dataclass(frozen=True, kw_only=True)
class DeadCard(Hypothesis):
    """The players hardly take it, and do worse when they are made to."""

    kind: ClassVar[str] = "dead card"
    is_about_a_component: ClassVar[bool] = True
    needs_new_learners: ClassVar[bool] = True

    how: str
    #: The use rate of the average card.
    usual_use: float
    #: The worth beyond which it would be overpowered.
    ceiling: float
    #: Any order costs a seat something, so it is set against the order to take this card.
    peer: str = ""
    #: How many cards are tried so.
    among: int = 1
    #: Why these players cannot tell: `script`, `narrow` or `plan`.
    doubt: str = ""

    @property
    def _orders(self) -> list[Treatment]:
        cards = (self.subject, self.peer) if self.peer else ()
        return [Treatment(REQUIRED, (card,)) for card in cards]

    def treatments(self) -> Treatments:
        own = Treatment(self.how, (self.subject,))
        return dict.fromkeys([own.control, own], 0.5)

    def confirming_treatments(self) -> Treatments:
        return dict.fromkeys([NO_BAN, *self._orders], 1) if self.peer else self.treatments()

    def is_in(self, sample: Sample) -> bool:
        orders = self._orders if sample.stage == CONFIRMING.name else []
        return sample.has(sample.usage, *orders)

    def measure(self, sample: Sample) -> Finding:
        rate = sample.use_rates.get(self.subject, _NEVER)
        lack = 1 - unused_below(self.usual_use) / self.usual_use
        finding = self.finding(
            sample,
            effect=rate.shifted(1, -1 / self.usual_use),
            margin=lack,
            allowed=lack,
            unit=SHARE,
            figure=rate,
            reference=self.usual_use,
            closer=("cards",),
        )
        worth = sample.worth(self.how, self.subject)
        if _is_under_a_cure(sample):
            is_strong = worth and worth.value > self.ceiling
            return replace(finding, facts={"overdone": "strong"}) if is_strong else finding
        if finding.standing is Standing.FINE:
            return finding
        if self.doubt:
            return replace(finding, overruled=Standing.OPEN, facts={"why": self.doubt})
        if worth and worth.bounds()[0] > sample.margin(self.how):
            return replace(finding, overruled=Standing.FINE, facts={"why": "niche"})
        if self._orders and sample.has(*self._orders):
            return self._under_orders(sample, finding)
        return replace(finding, is_obvious=bool(self.peer))  # the rate alone proves nothing

    def _under_orders(self, sample: Sample, finding: Finding) -> Finding:
        own, ordinary = (self._harm(sample, order) for order in self._orders)
        if own is None:
            return replace(finding, overruled=Standing.OPEN)
        excess = own.minus(ordinary) if ordinary and ordinary.value > 0 else own
        facts: dict[str, Any] = {"harm": own, "harm_unit": sample.payoff.unit}
        margin = sample.margin(FORBIDDEN)
        if excess.bounds(self.among)[0] > 0 and excess.value >= margin:
            return replace(finding, facts=facts)
        if excess.bounds()[1] < margin:
            return replace(finding, overruled=Standing.FINE, facts={**facts, "why": "overlooked"})
        return replace(finding, overruled=Standing.OPEN, facts=facts)

    def _harm(self, sample: Sample, order: Treatment) -> Estimate | None:
        """What the order costs, in the games in which the seat could obey it."""
        obeyed = sample.means(_OBEYED, order).get(order.names[0], _NEVER).value
        return sample.change(order).estimate.shifted(0, -1 / obeyed) if obeyed else None

    def picture(self, sample: Sample) -> Picture:
        rate = sample.use_rates.get(self.subject, _NEVER)
        return Picture({self.subject: rate}, self.usual_use, SHARE)

    def example(self, sample: Sample) -> Example:
        if self._orders and sample.has(*self._orders):
            return sample.turned_game(NO_BAN, self._orders[0])
        return sample.extreme_game(sample.usage, sample.profile.card_use, self.subject, -1)


@dataclass(frozen=True, kw_only=True)
class NoOtherIsStrong(Survey):
    kind: ClassVar[str] = "no other is strong"
    how: str
    #: By card: what it should be worth, and the reach of its gap.
    norms: Mapping[str, Sequence[float]]

    def is_in(self, sample: Sample) -> bool:
        return all(sample.worth(self.how, card) for card in self.norms)

    def measure(self, sample: Sample) -> Finding:
        gaps, margins = {}, {}
        for card, (expected, reach) in self.norms.items():
            gaps[card] = _worth(sample, self.how, card).shifted(-expected)
            margins[card] = tolerance(sample, self.how, reach)
        excess = {card: gap.bounds()[1] - margins[card] for card, gap in gaps.items()}
        nearest = max(excess, key=excess.__getitem__)
        unsettled = [card for card in excess if excess[card] >= 0]
        return self.finding(
            sample,
            effect=gaps[nearest],
            margin=margins[nearest],
            unit=sample.outcome(self.how).unit,
            overruled=Standing.OPEN if unsettled else Standing.FINE,
            facts={"cards": len(gaps), "open": unsettled},
        )


@dataclass(frozen=True, kw_only=True)
class NoOtherIsDead(Survey):
    kind: ClassVar[str] = "no other is dead"
    #: By card: the use rate of the average one of its family.
    usual_use: Mapping[str, float]

    def is_in(self, sample: Sample) -> bool:
        return sample.has(sample.usage)

    def measure(self, sample: Sample) -> Finding:
        rates = sample.use_rates
        lacks = {
            card: rates.get(card, _NEVER).shifted(unused_below(usual), -1)
            for card, usual in self.usual_use.items()
        }
        unsettled = [card for card, lack in lacks.items() if lack.bounds()[1] > 0]
        rare = [card for card in unsettled if lacks[card].value > 0]
        return self.finding(
            sample,
            effect=max(lacks.values(), key=lambda lack: lack.bounds()[1]),
            margin=0,
            unit=SHARE,
            overruled=Standing.OPEN if unsettled else Standing.FINE,
            facts={"cards": len(lacks), "open": unsettled, "rare": rare},
        )


KINDS = (OutlyingCard, DeadCard, NoOtherIsStrong, NoOtherIsDead)

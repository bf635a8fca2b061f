"""The first games of a card study, and what they suggest. The review calls it too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean, median_low
from typing import Any

from simlab.engine.game import Game, StudiedCard
from simlab.engine.setup import Policy
from simlab.runner.fielding import trained_on
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Standing
from simlab.studies.cards.hypotheses import (
    COST,
    DEAD,
    OVERPOWERED,
    DeadCard,
    NoOtherIsDead,
    NoOtherIsStrong,
    OutlyingCard,
    Price,
    tolerance,
    unused_below,
)
from simlab.studies.cards.norms import FEWEST_CARDS, Norm, norms_of
from simlab.studies.design import (
    BANS,
    FORBIDDEN,
    GIVEN,
    MOVED_BANS,
    NO_BAN,
    NO_GIFT,
    REPLACED,
    Design,
    Treatment,
    Treatments,
)
from simlab.studies.hypothesis import Hypothesis, Note
from simlab.studies.race import Race
from simlab.studies.sample import Sample

_FEWEST_FOR_RANDOM_BANS = 4
#: A gift needs an arm for each card, so a longer list gets none where bans can judge it.
_MOST_FURTHER_GIFTS = 60
#: Of each arm of random bans: a sixth for each card, within these.
_LEAST_WEIGHT, _MOST_WEIGHT = 3, 12
_WEIGHT_OF_ALL_ARMS, _WEIGHT_OF_A_STAPLE = 24, 0.25
_MOST_SUSPECTS, _MOST_UNUSED = 5, 4
#: Where more are in doubt, a suspect must seem to have this share of the gap that stands out.
_LEAST_SUSPECT = 0.75
#: Players who ignore more of a family than this have not explored it. A script has less leeway.
_MOST_IGNORED, _MOST_IGNORED_BY_A_SCRIPT = 0.6, 0.34
#: A card is out of reach if it is a choice in under this share of the deals in which the middle
#: card of its family is one, and those are at least so many.
OUT_OF_REACH, _SHARE_OF_THE_OFFERS, _FEWEST_OFFERS = "out of reach", 0.05, 60


def judged_by(card: StudiedCard) -> str:
    """Only a ban feels a card's price. Empty if nothing can be done with it."""
    return FORBIDDEN if card.can_be_forbidden else GIVEN if card.can_be_given else ""


def treatments(game: Game, cards: Sequence[StudiedCard], in_every_way: bool) -> Treatments:
    """The controls come first. Without `in_every_way`, only what the cards are judged by."""
    banned = [card for card in cards if judged_by(card) == FORBIDDEN]
    at_random = tuple(card.name for card in banned if not card.is_staple)
    if not _FEWEST_FOR_RANDOM_BANS <= len(at_random) <= game.most_ordered_tags:
        at_random = ()
    has_further_gifts = in_every_way and len(banned) <= _MOST_FURTHER_GIFTS
    arms = {}
    for card in cards:
        is_tried = {
            FORBIDDEN: card.can_be_forbidden and (card.is_staple or not at_random),
            GIVEN: card.can_be_given and (has_further_gifts or judged_by(card) == GIVEN),
            REPLACED: card.can_be_replaced and in_every_way,
        }
        for how in filter(is_tried.get, is_tried):
            arms[Treatment(how, (card.name,))] = _WEIGHT_OF_A_STAPLE if card.is_staple else 1
    scale = min(1, _WEIGHT_OF_ALL_ARMS / (sum(arms.values()) or 1))
    found: dict[Treatment, float] = {NO_BAN: 1} if banned else {}
    if any(treatment.control == NO_GIFT for treatment in arms):
        found[NO_GIFT] = 1 if not banned else scale
    for how in (BANS, MOVED_BANS) if at_random else ():
        found[Treatment(how, at_random)] = min(_MOST_WEIGHT, max(_LEAST_WEIGHT, len(at_random) / 6))
    return found | {treatment: scale * weight for treatment, weight in arms.items()}


class Screening:
    def __init__(self, game: Game, sample: Sample, cards: Sequence[StudiedCard]) -> None:
        self.game, self.sample, self.cards = game, sample, cards
        self.rates = sample.use_rates
        setup = sample.arms(sample.usage)[0].setup
        self._is_a_duel = setup.players == 2 and game.is_zero_sum(setup)
        self._player, self._listed = setup.lineup[-1], {c.name: c for c in game.cards(setup)}
        # Of all the game's cards, whichever of them are studied.
        self._families: dict[str, list[str]] = defaultdict(list)
        for card in game.studied_cards(setup):
            if card.name in self.rates and not card.is_staple:
                self._families[card.family].append(card.name)
        self._usual_use = {
            family: fmean(self.rates[name].value for name in names)
            for family, names in self._families.items()
        }
        self._blamable = [card for card in cards if not card.is_staple]

    def _is_rare(self, name: str, family: str) -> bool:
        usual = self._usual_use.get(family, 0)
        return name in self.rates and self.rates[name].value < unused_below(usual)

    @cached_property
    def _unused(self) -> list[StudiedCard]:
        """The rarest first. One that is seldom taken, but missed when forbidden, has its niche."""

        def has_a_niche(card: StudiedCard) -> bool:
            loss = self.sample.worth(FORBIDDEN, card.name)
            return loss is not None and loss.bounds(len(self.cards))[0] > 0

        rare = (card for card in self._blamable if self._is_rare(card.name, card.family))
        found = [card for card in rare if judged_by(card) and not has_a_niche(card)]
        return sorted(found, key=lambda card: self.rates[card.name].bounds()[1])

    @cached_property
    def norms(self) -> list[Norm]:
        families = dict.fromkeys(card.family for card in self._blamable)
        ways = ((how, family) for how in (FORBIDDEN, GIVEN) for family in families)
        return [norm for how, family in ways for norm in self._norms(how, family)]

    def _norms(self, how: str, family: str) -> list[Norm]:
        worths: dict[str, Estimate] = {}
        for card in self._blamable:
            is_testable = card.family == family and (how == GIVEN or card.name in self.rates)
            if is_testable and (worth := self.sample.worth(how, card.name)):
                worths[card.name] = worth
        cards = [card for card in self._blamable if card.name in worths]
        # A ban on what is never taken says nothing of an ordinary card.
        unused = {card.name for card in self._unused} if how == FORBIDDEN else set()
        in_use = [card for card in cards if card.name not in unused]
        return norms_of(how, in_use if len(in_use) >= FEWEST_CARDS else cards, worths)

    def hypotheses(self, of_costs: bool = False) -> Iterator[Hypothesis | Note]:
        """`of_costs` adds the cards that only lie off the cost curve."""
        for how in (FORBIDDEN, GIVEN):
            yield from self._strong(how)
        if of_costs:
            yield from self._off_the_curve()
        yield from self._dead()
        yield from self._out_of_reach()
        yield from self._unchecked()

    def _room(self, norm: Norm, card: str, side: int = 1) -> float:
        """How far its gap may lie beyond what is tolerated."""
        gap = norm.worths[card].shifted(-norm.expected(card)).shifted(0, side)
        return gap.bounds()[1] - tolerance(self.sample, norm.how, norm.reach(card))

    def _seeming(self, norm: Norm, card: str) -> float:
        """Its gap, as a share of what is tolerated."""
        return norm.gap(card) / tolerance(self.sample, norm.how, norm.reach(card))

    def _strong(self, how: str) -> Iterator[Hypothesis]:
        judged = [
            (norm, name)
            for norm in self.norms
            for name, card in norm.cards.items()
            if norm.how == how == judged_by(card)
        ]
        judged.sort(key=lambda pair: -self._seeming(*pair))
        suspects = [pair for pair in judged if self._room(*pair) >= 0]
        if len(suspects) > _MOST_SUSPECTS:  # clearing a few would settle nothing
            suspects = [p for p in suspects[:_MOST_SUSPECTS] if self._seeming(*p) >= _LEAST_SUSPECT]
        yield from (self._outlying(norm, card, OVERPOWERED, 1) for norm, card in suspects)
        named = {card for _, card in suspects}
        if others := [(norm, card) for norm, card in judged if card not in named]:
            norms = {card: [norm.expected(card), norm.reach(card)] for norm, card in others}
            yield NoOtherIsStrong(topic=OVERPOWERED, how=how, norms=norms, **self._place)

    def _off_the_curve(self) -> Iterator[Hypothesis]:
        strays = []
        for norm in (norm for norm in self.norms if norm.weights):
            for name, card in norm.cards.items():
                side = 1 if norm.gap(name) > 0 else -1
                is_judged_already = side > 0 and judged_by(card) == GIVEN
                least = tolerance(self.sample, GIVEN, norm.reach(name))
                if not is_judged_already and abs(norm.gap(name)) >= least:
                    strays.append((norm, name, side))
        strays.sort(key=lambda stray: -self._room(*stray))
        for norm, name, side in strays[:_MOST_SUSPECTS]:
            yield self._outlying(norm, name, COST, side)

    @property
    def _place(self) -> dict[str, Any]:
        return {"players": self.sample.players, "rules": self.sample.rules}

    def _outlying(self, norm: Norm, name: str, topic: str, side: int) -> OutlyingCard:
        card, is_ban = norm.cards[name], norm.how == FORBIDDEN
        needs_peers = not (is_ban and norm.is_slight(name, tolerance(self.sample, norm.how, 0)))
        return OutlyingCard(
            topic=topic,
            subject=name,
            how=norm.how,
            peers=norm.peers(name) if needs_peers else (),
            is_mirrored=is_ban and self._is_a_duel,
            scale=norm.scale(name),
            offset=norm.offset(name) if needs_peers else max(0, norm.expected(name)),
            reach=norm.reach(name),
            side=side,
            is_on_curve=bool(norm.weights),
            prices=self._prices(norm, name),
            usual_use=self._usual_use[card.family] if name in self.rates else 0,
            gift_peer=self._gift_peer(norm, card) if needs_peers else "",
            **self._place,
        )

    def _prices(self, norm: Norm, name: str) -> dict[str, Sequence[float]]:
        keys, found = self._listed[name].cell_keys if name in self._listed else {}, {}
        for heading, weight in norm.weights.items():
            if heading in keys:
                highest = max(card.costs.get(heading, 0) for card in norm.cards.values())
                now = norm.cards[name].costs[heading]
                found[keys[heading]] = list(Price(now, weight * norm.line.slope, highest))
        return dict(found)

    def _gift_peer(self, norm: Norm, card: StudiedCard) -> str:
        """Where no ordinary card is as cheap, a gift could not excuse it."""
        if norm.how != FORBIDDEN or not card.can_be_given:
            return ""
        cost = sum(card.costs.values())
        peers = (norm.cards[name] for name in norm.peers(card.name))
        fitting = (p.name for p in peers if p.can_be_given and sum(p.costs.values()) <= cost)
        return next(fitting, "")

    def _dead(self) -> Iterator[Hypothesis | Note]:
        suspects = self._unused[:_MOST_UNUSED]
        for card in suspects:
            how = judged_by(card)
            yield DeadCard(
                topic=DEAD,
                subject=card.name,
                how=how,
                usual_use=self._usual_use[card.family],
                ceiling=self._ceiling(how),
                peer=self._usually_taken(card.family) if how == FORBIDDEN else "",
                among=len(suspects),
                doubt=self._doubt(card.family) if how == FORBIDDEN else "",
                **self._place,
            )
        rare = {card.name for card in self._unused}
        others = {
            card.name: self._usual_use[card.family]
            for card in self._blamable
            if card.name in self.rates and card not in suspects
            if card.name in rare or not self._is_rare(card.name, card.family)
        }
        if others:
            yield NoOtherIsDead(topic=DEAD, usual_use=others, **self._place)

    def _ceiling(self, how: str) -> float:
        limits = (
            norm.expected(card) + tolerance(self.sample, how, norm.reach(card))
            for norm in self.norms
            for card in norm.cards
            if norm.how == how
        )
        return max(limits, default=1)

    def _usually_taken(self, family: str) -> str:
        names = [name for name in self._families[family] if not self._is_rare(name, family)]
        return median_low((self.rates[name].value, name) for name in names)[1]

    def _doubt(self, family: str) -> str:
        """A script cannot learn to use a card, so it counts only if the user chose it."""
        names = self._families[family]
        ignored = sum(self._is_rare(name, family) for name in names) / len(names)
        if self._player.weights:
            return "narrow" if ignored > _MOST_IGNORED else ""
        is_named = bool(self.sample.scope.study.part.policies)
        return "" if is_named and ignored <= _MOST_IGNORED_BY_A_SCRIPT else "script"

    def _out_of_reach(self) -> Iterator[Note]:
        """As by its price. No order can make a seat take it, and better players might reach it."""
        offers: dict[str, dict[str, int]] = defaultdict(dict)
        for card in self._blamable:
            if judged_by(card) == FORBIDDEN:
                rate = self.rates.get(card.name)
                offers[card.family][card.name] = rate.deals if rate else 0
        names = [
            name
            for family in offers.values()
            if (usual := median_low(family.values())) >= _FEWEST_OFFERS
            for name, deals in family.items()
            if deals < _SHARE_OF_THE_OFFERS * usual
        ]
        if names:
            yield Note(DEAD, Standing.OPEN, OUT_OF_REACH, {"cards": names})

    def _unchecked(self) -> Iterator[Note]:
        compared = {
            name
            for norm in self.norms
            for name, card in norm.cards.items()
            if norm.how == judged_by(card)
        }
        compared |= {card.name for card in self._unused}
        reasons = defaultdict(list)
        for card in self._blamable:
            if not judged_by(card):
                reasons[OVERPOWERED, "untagged cards"].append(card.name)
            elif card.name not in self.rates and judged_by(card) == FORBIDDEN:
                reasons[OVERPOWERED, "never a choice"].append(card.name)
            elif card.name not in compared:
                reasons[OVERPOWERED, "too few cards"].append(card.name)
            if card.name not in self.rates:
                reasons[DEAD, "never a choice" if self.rates else "no tags"].append(card.name)
        for (topic, reason), names in reasons.items():
            yield Note(topic, Standing.UNCHECKED, reason, {"cards": names})

    def curves(self) -> dict[str, dict[str, Any]]:
        """By card with a cost: its price, and what it should be worth. Gifts come before bans."""
        found = {}
        for norm in self.norms:
            for name, card in norm.cards.items():
                if card.costs and (norm.weights or norm.how == FORBIDDEN):
                    cost = norm.price(name) if norm.weights else sum(card.costs.values())
                    found[name] = {"how": norm.how, "cost": cost, "expected": norm.expected(name)}
                    found[name]["reach"] = norm.reach(name)
        return found


def catalogue(cards: Sequence[StudiedCard]) -> list[dict[str, Any]]:
    """What a reader of the run must know of them, without loading the game."""
    return [
        {"card": card.name, "how": judged_by(card), "family": card.family, "staple": card.is_staple}
        | {"cost": sum(card.costs.values()) if card.costs else None}
        for card in cards
    ]


def with_practice(
    race: Race, design: Design, hypotheses: Sequence[Hypothesis]
) -> tuple[list[Hypothesis], Policy | None]:
    """Learners practise with the cards that they ignore, before those are judged."""
    drills = [one for one in hypotheses if isinstance(one, DeadCard) and one.peer and not one.doubt]
    setup = design.setup(design.counts[-1])
    if not (drills and setup.lineup[0].weights):
        return list(hypotheses), None
    names = list(dict.fromkeys(one.subject for one in drills))
    player, seconds, openers = trained_on(setup.lineup[0], setup, setup, race.workers, names)
    race.spent += seconds

    def practised(one: Hypothesis) -> Hypothesis:
        if not (isinstance(one, DeadCard) and one in drills):
            return one
        return replace(one, is_practised=True, doubt="plan" if one.subject in openers else "")

    return list(map(practised, hypotheses)), player

"""The settings that hold a designer's own rules, and the rules that a set-up plays."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from simlab.engine.house_rules import Clause, HouseRuleSetting, house_rule_key, read_back
from simlab.engine.settings import Setting
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.games.woodlands import deck
from simlab.games.woodlands.board import MAX_PLAYERS
from simlab.games.woodlands.data.treasure import Card
from simlab.games.woodlands.limits import MAX_CLAUSES, MAX_PIECES, MAX_POINTS, MAX_SECONDS
from simlab.games.woodlands.vocabulary import OFF_CARDS, ON_CARDS, VOCABULARY
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import is_blank


class _Replacement(HouseRuleSetting):
    def parse(self, given: Any) -> str:
        """Doing without a printed rule is a choice, so results must have a word for it."""
        return super().parse(given) or "none"


class _TimerReward(_Replacement):
    def parse(self, given: Any) -> str:
        """Here the trigger goes without saying."""
        text = str(given)
        is_whole = ":" in text.partition(";")[0] or is_blank(Cell(text.strip(), self.key))
        return super().parse(text if is_whole else f"timer: {text}")


CATCH_UP = _Replacement(
    "rules.catch_up",
    "leading: chalice",
    "Replaces the chalice, such as `trailing: seconds 20` or `none`.",
    vocabulary=OFF_CARDS,
)
TIMER_REWARD = _TimerReward(
    "rules.timer_reward",
    "timer: white_gem 1",
    "Replaces the white gem, such as `points 2` or `none`.",
    vocabulary=OFF_CARDS,
)
FOR_ALL = HouseRuleSetting(
    "rules.house_rule", "", "A further rule for every player.", vocabulary=OFF_CARDS
)
#: Each is named as its effect.
_HANDICAPS = (
    Setting(
        "seconds",
        0,
        "Starts each chapter so much early; late if negative.",
        -MAX_SECONDS,
        MAX_SECONDS,
    ),
    Setting("points", 0, "Points to start with. They count for the lead.", -MAX_POINTS, MAX_POINTS),
    Setting("keys", 0, "Keys to start with.", 0, MAX_PIECES),
)
HANDICAP_DIALS = tuple(replace(setting, key=f"handicap_{setting.key}") for setting in _HANDICAPS)


@dataclass(frozen=True)
class Rule:
    """It is for every player, unless it names a seat (from 0), a slot of the line-up or a card."""

    owner: str
    clauses: tuple[Clause, ...]
    seat: int | None = None
    slot: int | None = None
    card: Card | None = None
    is_printed: bool = False


def _seat_settings(number: int) -> Iterator[Setting]:
    for setting in _HANDICAPS:
        yield replace(setting, key=f"seat.{number}.{setting.key}")
    key = house_rule_key("seat", str(number))
    yield HouseRuleSetting(key, "", "A rule for this seat alone.", vocabulary=OFF_CARDS)


def house_settings(cards: Iterable[Card]) -> Iterator[Setting]:
    yield from (CATCH_UP, TIMER_REWARD, FOR_ALL)
    for number in range(1, MAX_PLAYERS + 1):
        yield from _seat_settings(number)
    for card in cards:
        key, meaning = house_rule_key("card", card.name), f"What {card.name} does besides."
        yield HouseRuleSetting(key, card.house_rule, meaning, vocabulary=ON_CARDS)


def check_house_rules(setup: Setup) -> None:
    for number in range(setup.players + 1, MAX_PLAYERS + 1):
        for setting in _seat_settings(number):
            if setup.settings[setting.key] != setting.default:
                raise SimlabError(
                    f"{setting.key} is set, but there is no seat {number} with {setup.players} "
                    f"players. Play it with --players {number}."
                )
    if (count := sum(len(rule.clauses) for rule in played_rules(setup))) > MAX_CLAUSES:
        raise SimlabError(f"The house rules have {count} effects; the limit is {MAX_CLAUSES}.")


def played_rules(setup: Setup) -> list[Rule]:
    """In the order in which they fire. The printed chalice and white gem are among them."""
    settings, rules = setup.settings, []
    for setting, owner in ((CATCH_UP, "Catch-up rule"), (TIMER_REWARD, "Timer's reward")):
        text = settings[setting.key]
        rules.append(Rule(owner, VOCABULARY.parse(text), is_printed=text == setting.default))
    rules.append(Rule("For all", VOCABULARY.parse(settings[FOR_ALL.key])))
    for seat in range(setup.players):
        own = VOCABULARY.parse(settings[house_rule_key("seat", str(seat + 1))])
        handicap = _handicap(settings, f"seat.{seat + 1}.")
        rules.append(Rule(f"Seat {seat + 1}", handicap + own, seat=seat))
    for slot, policy in enumerate(setup.lineup):
        rules.append(Rule(f"Policy {policy.name}", _handicap(policy.dials, "handicap_"), slot=slot))
    gift = deck.gift(setup)
    for card in deck.played_deck(setup):
        if card.copies or card == gift:
            rules.append(Rule(f"Card {card.name}", VOCABULARY.parse(card.house_rule), card=card))
    return [rule for rule in rules if rule.clauses]


def _handicap(values: Mapping[str, Any], prefix: str) -> tuple[Clause, ...]:
    """An older run is checked before its policies have been given today's dials."""
    seconds, points, keys = (values.get(prefix + setting.key, 0) for setting in _HANDICAPS)
    text = f"chapter: seconds {seconds}; start: points {points}; start: keys {keys}"
    return tuple(clause for clause in VOCABULARY.parse(text) if clause.amount)


def rules_in_words(setup: Setup) -> list[str]:
    rules = played_rules(setup)
    lines = [
        card_in_words(rule.card) if rule.card else read_back(rule.owner, rule.clauses)
        for rule in rules
        if not rule.is_printed
    ]
    if not leader_owes_chalice(rules):
        lines.append("The leader does not owe the chalice.")
    if not _has(rules, "timer", "white_gem"):
        lines.append("The timer brings no white gem.")
    return list(dict.fromkeys(lines))


def card_in_words(card: Card) -> str:
    return read_back(f"Card {card.name}, for its holder", VOCABULARY.parse(card.house_rule))


def _has(rules: Iterable[Rule], when: str, effect: str) -> bool:
    clauses = (clause for rule in rules for clause in rule.clauses)
    return any((clause.when.name, clause.effect.name) == (when, effect) for clause in clauses)


def leader_owes_chalice(rules: Iterable[Rule]) -> bool:
    return _has(rules, "leading", "chalice")

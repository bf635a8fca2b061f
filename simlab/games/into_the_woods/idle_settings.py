"""The settings and house rules that can do nothing in a set-up."""

from collections.abc import Iterator

from simlab.engine.game import Idle
from simlab.engine.house_rules import Clause, house_rule_key
from simlab.engine.settings import copies_key
from simlab.engine.setup import Setup
from simlab.games.into_the_woods.deck import opening_hand, played_deck
from simlab.games.into_the_woods.house_rules.settings import Owner, changed_starts, owners, start_of
from simlab.games.into_the_woods.limits import MAX_PLAYERS
from simlab.games.into_the_woods.settings import NUMBERS

_DEFAULTS = {setting.key: setting.default for setting in NUMBERS}
_SQUARES = ("rules.cards_per_square", "rules.cards_per_square_two_players")


def idle_settings(setup: Setup) -> list[Idle]:
    return [*_of_the_deal(setup), *_of_the_cures(setup), *_of_effects(setup)]


def _of_the_deal(setup: Setup) -> Iterator[Idle]:
    given, key = setup.settings, "rules.opening_hand"
    if given[key] not in (dealt := opening_hand(setup), _DEFAULTS[key]):
        why = f"{key}={given[key]} deals only {dealt} cards: raise rules.hand_limit_1 as well."
        yield Idle(key, max(dealt, int(_DEFAULTS[key])), why)
    key, used = _SQUARES if setup.players == 2 else reversed(_SQUARES)
    if given[key] != _DEFAULTS[key]:
        why = f"{key} does nothing with {setup.players} players, who go by {used}."
        yield Idle(key, _DEFAULTS[key], why)


def _of_the_cures(setup: Setup) -> Iterator[Idle]:
    if setup.settings["rules.tie_break"] != "shared" and not setup.settings["rules.finish_round"]:
        why = "rules.tie_break does nothing without rules.finish_round=true."
        yield Idle("rules.tie_break", "shared", why)
    for seat, start, _ in changed_starts(setup, range(setup.players + 1, MAX_PLAYERS + 1)):
        key = f"seat.{seat}.{start.name}"
        yield Idle(key, start.default, f"{key} does nothing with {setup.players} players.")


def _of_effects(setup: Setup) -> Iterator[Idle]:
    for owner in owners(setup):
        reasons = {clause: _why_idle(setup, owner, clause) for clause in owner.clauses}
        rest = "; ".join(str(clause) for clause in owner.clauses if not reasons[clause])
        for clause, reason in reasons.items():
            if reason:
                why = f"{owner.key}: '{clause}' does nothing for {owner.title}: {reason}."
                yield Idle(owner.key, rest, why)
    for card in played_deck(setup):
        if not card.copies and setup.settings[key := house_rule_key("card", card.name)]:
            yield Idle(key, "", f"{key} does nothing while {copies_key(card.name)} is 0.")


def _why_idle(setup: Setup, owner: Owner, clause: Clause) -> str:
    when = clause.when.name
    if clause.effect.name == "storage" and setup.settings["rules.storage"] == "one_per_stop":
        return "rules.storage=one_per_stop has no limit to raise"
    if owner.kind == "level" and when == "setup":
        levels = {start_of(setup, seat)["level"] for seat in range(1, setup.players + 1)}
        return "" if owner.place in levels else "nobody starts at that level"
    if owner.kind == "card":
        card = played_deck(setup)[owner.place]
        if when == "move" and not card.numbers:
            return "the card has no number to move with"
        if when == "played" and card.type == "junk":
            return "junk is never played"
    return ""

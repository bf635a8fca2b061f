"""Writes a set-up's rules into the table of clauses that the compiled game reads."""

from collections.abc import Sequence
from typing import Any

from simlab.engine.house_rules import Clause
from simlab.engine.records import fill
from simlab.games.woodlands.board import COLOURS
from simlab.games.woodlands.data.treasure import Card
from simlab.games.woodlands.house_rules import Rule
from simlab.games.woodlands.playing.clauses import CHALICE
from simlab.games.woodlands.scoring.sheet import NONE
from simlab.games.woodlands.view import GREEN, YELLOW, Action, Effect
from simlab.games.woodlands.vocabulary import EFFECT_NAMED, EFFECTS, Target, When

_AFFLICTIONS = {effect.name.lower(): effect for effect in Effect if effect >= Effect.UPSIDE_DOWN}
_GEMS = {f"{colour}_gem": index for index, colour in enumerate((*COLOURS, "white"))}
_WHICH = {**_AFFLICTIONS, **_GEMS, "chalice": CHALICE}


def load_house(game: Any, clauses: Sequence[tuple[Rule, Clause]], cards: Sequence[Card]) -> None:
    """`cards` has an entry for each copy."""
    kinds = {name: kind for kind, name in enumerate(dict.fromkeys(card.name for card in cards))}
    kept = {rule.card for rule, clause in clauses if clause.when.name != "drawn"}
    fill(
        game.treasure,
        kinds=[kinds[card.name] for card in cards],
        kept=[card in kept for card in cards],
    )
    game.house.count = len(clauses)
    for row, (rule, clause) in zip(game.house.clauses, clauses, strict=False):
        effect = EFFECT_NAMED[clause.effect.name]
        fill(
            row,
            when=When[clause.when.name.upper()],
            effect=EFFECTS.index(effect),
            target=Target[clause.target.name.upper()] if clause.target else Target.SELF,
            amount=clause.amount,
            which=_WHICH.get(effect.name, NONE),
            seat=NONE if rule.seat is None else rule.seat,
            slot=NONE if rule.slot is None else rule.slot,
            kind=kinds[rule.card.name] if rule.card else NONE,
        )
        _show_to_policies(row, clause)


def _show_to_policies(row: Any, clause: Clause) -> None:
    effect, aim = EFFECT_NAMED[clause.effect.name], row.aim
    if effect.gain:
        row.gain[effect.gain] = clause.amount
    fill(
        aim,
        action=Action.AIM_CARD,
        is_house_rule=True,
        helps=effect.helps == (clause.amount >= 0),
        effect=_AFFLICTIONS.get(effect.name, Effect.BLANK),
        **{name: row.gain[name] for name in ("points", "keys", "cards")},
    )
    if effect.name in _GEMS:
        aim.gems[_GEMS[effect.name]] = clause.amount
    elif effect.name == "return_gem":
        aim.gems[[GREEN, YELLOW]] = -clause.amount

"""The words of house rules. A new effect is a line in `EFFECTS`, and its function in `effects`."""

import ast
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

from simlab.engine.house_rules import Clause, Effect, Vocabulary, Word
from simlab.engine.policy_file import parse_code
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.games.into_the_woods.limits import MAX_EXTRA_STEPS, MAX_OWN_EFFECTS
from simlab.inputs.text import fold


class Trigger(IntEnum):
    SETUP = 0
    TURN_START = 1
    PLAYED = 2
    MOVE = 3
    ALTAR = 4
    VILLAGE = 5
    TAKEN = 6
    ALWAYS = 7


class Target(IntEnum):
    ME = 0
    RIVAL = 1
    RIVALS = 2
    HERE = 3
    ALL = 4


class Pick(IntEnum):
    """Who chooses a card from their hand, as often as the effect's amount says."""

    NOBODY = 0
    TARGET = 1
    OWNER = 2


class Power(IntEnum):
    """The effects that last. They need no function: the rules ask `powers` about them."""

    EXTRA_STEPS = 0
    NO_BLOCK = 1
    HAND_LIMIT = 2
    STORAGE = 3
    NO_THEFT = 4


NO_POWER = -1
_TRIGGERS = {
    "setup": "before the first turn",
    "turn_start": "as the owner's turn starts",
    "played": "after the owner plays a card",
    "move": "when the owner moves",
    "altar": "after a move of the owner's that enters the altar",
    "village": "after a move of the owner's that enters the village",
    "taken": "after the owner takes a card",
    "always": "at all times",
}
_TRIGGERS_ON_A_CARD = _TRIGGERS | {
    "played": "after the owner plays this card",
    "move": "when the owner moves with this card",
    "taken": "after the owner takes this card",
    "always": "while this card is in the owner's hand",
}
_TARGETS = {
    "me": "the owner",
    "rival": "a rival of the owner's choice",
    "rivals": "each rival",
    "here": "each rival on the owner's square",
    "all": "each seat",
}
_FEW = (1, 5)
_ME = tuple(_TARGETS)
_RIVAL = ("rival", "me", "rivals", "here", "all")
_OTHERS = ("rival", "rivals", "here")
_MOMENTS = tuple(name for name in _TRIGGERS if name != "always")


@dataclass(frozen=True)
class Instant(Effect):
    """An effect that is done at a moment, and is then over."""

    triggers: tuple[str, ...] = _MOMENTS
    picks: Pick = Pick.NOBODY


EFFECTS = (
    Instant("draw", "{target} draws {amount} card{s}", _FEW, _ME),
    Instant("discard", "{target} discards {amount} card{s}", _FEW, _ME, picks=Pick.TARGET),
    Instant("steal", "the owner steals {amount} random card{s} from {target}", _FEW, _OTHERS),
    Instant(
        "swap", "the owner swaps {amount} card{s} with {target}", _FEW, _OTHERS, picks=Pick.OWNER
    ),
    Instant("forward", "{target} goes {amount} step{s} forward", (1, 40), _ME),
    Instant("back", "{target} goes {amount} step{s} back", (1, 40), _RIVAL),
    Instant("level_up", "{target} goes up {amount} level{s}", (1, 3), _ME),
    Instant("level_down", "{target} goes down {amount} level{s}", (1, 3), _ME),
    Effect("extra_steps", "a move may be up to {amount} step{s} longer", (1, MAX_EXTRA_STEPS)),
    Effect("no_block", "the owner cannot be blocked"),
    Effect("hand_limit", "the hand limit of {target} changes by {amount}", (-9, 9), _ME),
    Effect("storage", "the owner may keep {amount} more stored card{s}", (1, 9)),
    Effect("no_theft", "nobody can steal from the owner, or swap with the owner"),
)


def power_of(effect: Effect) -> int:
    is_lasting = not isinstance(effect, Instant)
    return Power[effect.name.upper()].value if is_lasting else NO_POWER


class _Words(Vocabulary):
    def refuse_misfit(self, clause: Clause) -> None:
        is_always, name = clause.when.name == "always", clause.effect.name
        if clause.is_optional and (is_always or not clause.effect.targets):
            raise SimlabError(f"There is no moment at which to decline {name}. Leave out 'may'.")
        if is_always and clause.target and clause.target.name != "me":
            raise SimlabError(f"With 'always', {name} is for its owner. Leave out the target.")


@cache
def vocabulary(effects_file: Source | None, on_a_card: bool = False) -> Vocabulary:
    triggers = _TRIGGERS_ON_A_CARD if on_a_card else _TRIGGERS
    return _Words(
        tuple(Word(*entry) for entry in triggers.items()),
        (*EFFECTS, *(own_effects(effects_file) if effects_file else ())),
        tuple(Word(*entry) for entry in _TARGETS.items()),
        has_optional_effects=True,
    )


def own_effects(file: Source) -> list[Instant]:
    """The file's functions of (view, act). Reading them executes nothing."""
    if not file.is_code:
        raise SimlabError(f"components.effects must be a Python file, not {file.name}.")
    found: dict[str, Instant] = {}
    for node in parse_code(file, "an effect", "Use roll(act, sides).").body:
        if isinstance(node, ast.FunctionDef) and _is_an_effect(node):
            if fold(node.name) in (*found, *(effect.name for effect in EFFECTS), "may"):
                raise SimlabError(
                    f"{file.name}, line {node.lineno}: the name '{node.name}' is taken. Rename it."
                )
            meaning = " ".join((ast.get_docstring(node) or "").split("\n\n")[0].split()).rstrip(".")
            meaning = meaning[:1].lower() + meaning[1:] or "{amount} for {target}"
            found[fold(node.name)] = Instant(node.name, f"{meaning} ({node.name})", (-99, 99), _ME)
    if not 0 < len(found) <= MAX_OWN_EFFECTS:
        raise SimlabError(
            f"{file.name} must define 1 to {MAX_OWN_EFFECTS} effects, as `def NAME(view, act)`."
        )
    return list(found.values())


def _is_an_effect(function: ast.FunctionDef) -> bool:
    arguments = [argument.arg for argument in function.args.args]
    return arguments == ["view", "act"] and not function.name.startswith("_")


def with_duration(clause: Clause) -> Clause:
    """For reading back: a lasting effect says how long it lasts."""
    power, when = power_of(clause.effect), clause.when.name
    if power == NO_POWER or when == "always":
        return clause
    if when == "setup":
        duration = "for the whole game"
    elif when in ("move", "played") and power in (Power.EXTRA_STEPS, Power.NO_BLOCK):
        duration = "in that turn"
    else:
        duration = "until that seat has next moved"
    meaning = f"{clause.effect.meaning}, {duration}"
    return clause._replace(effect=replace(clause.effect, meaning=meaning))

"""The players that every turn game has, which policies think, and which dials a policy has."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from simlab.engine.game import Game
from simlab.engine.orders import REQUIRED_ONCE
from simlab.engine.policy_file import describe, shared_source
from simlab.engine.settings import Setting, find_setting, resolve
from simlab.engine.setup import USUAL_LEARNERS, Policy, Setup, Source, Weights
from simlab.inputs.quoted_names import text_of
from simlab.players.rollouts import ROLLOUTS
from simlab.players.thinker import Thinker

Presets = Mapping[str, tuple[Source, Mapping[str, Any]]]


SEARCH_SOURCE = shared_source("search")
LEARNED_SOURCE = shared_source("learned")
#: Never plays: before the first game, it gives way to the winner of a short match.
STRONG_SOURCE = shared_source("strong")

#: Imported when needed, since reading most runs does not need them.
_THINKERS = {
    SEARCH_SOURCE: "simlab.players.search:SEARCH",
    LEARNED_SOURCE: "simlab.players.learned:LEARNED",
}
#: The dials of a learned player that say how it is trained.
TRAINING_DIALS = ("training", "learners", "training_seed")
THINKING = Setting(
    "thinking", 1.0, "How much it may think per move, as a multiple of the usual.", 0.1, 100
)
_STRONG_SAMPLES = 8
_EFFORT_OF_A_GLANCE = 0.3
_PRESETS: Presets = {
    "search": (SEARCH_SOURCE, {"about": "Searches a tree of imagined games. Needs no training."}),
    "learned": (
        LEARNED_SOURCE,
        {"about": "Has learned the game by playing itself."},
    ),
    "casual": (
        LEARNED_SOURCE,
        {
            "about": "Plays like learned, but never looks ahead and sometimes slips.",
            "look": 0,
            "mistakes": 0.05,
        },
    ),
    "strong": (
        STRONG_SOURCE,
        {"about": "The best player that simlab can field, chosen by a short match. Slow."},
    ),
}


def with_shared_players(own: Presets, learners: int = USUAL_LEARNERS) -> Presets:
    """A turn game's own policies, and then those that every turn game has."""
    presets = dict(own)
    for name, (source, dials) in _PRESETS.items():
        if source != SEARCH_SOURCE and learners != USUAL_LEARNERS:
            dials = {**dials, "learners": learners}
        presets.setdefault(name, (source, dials))
    return presets


def is_practising(policy: Policy) -> bool:
    """In `Engine.practise`, the seats of the learner in training are those without weights."""
    return policy.source == LEARNED_SOURCE and policy.weights is None


def thinker_of(policy: Policy) -> Thinker | None:
    if policy.source in _THINKERS:
        return resolve_name(_THINKERS[policy.source])
    return ROLLOUTS if policy.dials.get("rollouts") else None


def own_dials(source: Source) -> tuple[Setting, ...]:
    """A thinker's dials, or the keyword arguments of a policy's function."""
    if source == STRONG_SOURCE:
        training = [dial for dial in own_dials(LEARNED_SOURCE) if dial.key in TRAINING_DIALS]
        return (THINKING, *training)
    if source in _THINKERS:
        return resolve_name(_THINKERS[source]).dials
    return describe(source).dials


def dials_of(source: Source, of_every_policy: Iterable[Setting]) -> list[Setting]:
    """All of a policy's dials. One of its own that is named like the game's sets that default."""
    dials = {dial.key: dial for dial in of_every_policy}
    for own in own_dials(source):
        dial = dials[own.key].with_default(own.default) if own.key in dials else own
        dials[own.key] = replace(dial, plausible=own.plausible or dial.plausible)
    return list(dials.values())


def make_policy(
    game: Game, name: str, source: Source, turned: Mapping[str, Any] | None = None
) -> Policy:
    """With every dial at its default but those that are `turned`."""
    return Policy(name, source, resolve(dials_of(source, game.dials), turned or {}))


def preset_policy(game: Game, name: str) -> Policy:
    source, preset = game.presets()[name]
    turned = {key: value for key, value in preset.items() if key != "about"}
    return make_policy(game, name, source, turned)


def learned_policy(game: Game, name: str, weights: Weights | None, plan: str = "") -> Policy:
    """As it comes, or ordered to use the tag `plan` once."""
    turned = {REQUIRED_ONCE.key: text_of([plan])} if plan else {}
    return replace(make_policy(game, name, LEARNED_SOURCE, turned), weights=weights)


def strongest_dials(source: Source, players: int, thinking: float) -> dict[str, Any]:
    """What `strong` turns up in a learned or a searching player."""
    if source == LEARNED_SOURCE:
        return {"look": players + 1, "samples": max(2, round(_STRONG_SAMPLES * thinking))}
    budget = find_setting("simulations", own_dials(source))
    return {budget.key: round(min(budget.high, int(budget.default) * thinking))}


def looks_further(policy: Policy) -> bool:
    return policy.source == LEARNED_SOURCE and policy.dials["samples"] > 1


def was_chosen(policy: Policy) -> bool:
    """Whether it is the player that a match put in the place of `strong`, whose dials it keeps."""
    if policy.source.origin != "built-in" or THINKING.key not in policy.dials:
        return False
    return all(dial.key != THINKING.key for dial in own_dials(policy.source))


def is_ready(policy: Policy) -> bool:
    """False until a learned player has its weights, and until `strong` has been chosen."""
    if policy.source == LEARNED_SOURCE:
        return policy.weights is not None
    return policy.source != STRONG_SOURCE


def learned_effort(setup: Setup, can_redraw: bool) -> float:
    """What its learned players cost, roughly: 1 is a whole table of `learned` as it comes."""
    total = 0.0
    for policy in setup.lineup:
        dials = policy.dials
        if policy.source == STRONG_SOURCE:  # not chosen yet, so reckoned as the favourite
            dials = strongest_dials(LEARNED_SOURCE, setup.players, dials[THINKING.key])
        elif policy.source != LEARNED_SOURCE:
            continue
        total += max(_EFFORT_OF_A_GLANCE, dials["look"] * dials["samples"]) if can_redraw else 1
    return total / len(setup.lineup)

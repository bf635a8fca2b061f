"""A goal in words that can be read out at the table."""

from collections.abc import Iterable, Iterator

from simlab.games.woodlands.data.stories import HERO, Condition, Goal

_GROUND = {
    "path": "on path",
    "forest": "in forest",
    "burns": "off the path",
    "printed": "under the overlay's print",
}
_WAY = {"path": "by path", "forest": "by forest", "own": "by the ground that it stands on"}


def spaced(word: str) -> str:
    return word.replace("_", " ")


def _either(kinds: Iterable[str]) -> str:
    return " or ".join("the hero" if kind == HERO else spaced(kind) for kind in kinds)


def goal_in_words(goal: Goal) -> str:
    return f"{_counted(goal)}: {'; '.join([*_effects(goal), *_terms(goal)])}."


def _counted(goal: Goal) -> str:
    kinds = _either(goal.kinds)
    if goal.on:
        tiles = {"empty": "Empty tile space", "unused": "Enchanted tile not laid"}
        return tiles.get(goal.terrain) or f"{kinds.capitalize()} {_GROUND[goal.terrain]}"
    if goal.link:
        return f"{kinds.capitalize()} joined to {_either(goal.to)} {_WAY[goal.terrain]}"
    return {
        "visit": f"{kinds.capitalize()} visited",
        "enter": f"Step onto {kinds}",
        "along": f"{kinds.capitalize()} walked from end to end with its arrow",
        "against": f"Run of steps against the arrow of {kinds}",
    }[goal.counter]


def _effects(goal: Goal) -> list[str]:
    effects = {
        f"{goal.pays(1):+} each": isinstance(goal.points, int),
        "its printed points": goal.points == "printed",
        ", ".join(_tiers(goal)): goal.table,
        "the chapter scores 0": goal.wipes_out,
        _gain(goal): goal.gain,
        "lose a green and a yellow gem, once": goal.steals,
        "leads from the path into the forest, with no way back": goal.passage,
        f"at most {goal.limit}, and any more bar the way": goal.limit is not None,
    }
    return [words for words, applies in effects.items() if applies and words] or ["pick it up"]


def _tiers(goal: Goal) -> Iterator[str]:
    for tier, points in sorted(goal.table.items()):
        yield f"{f'{points:+}' if points else 0} for {f'{tier} or more' if tier else 'none'}"


def _gain(goal: Goal) -> str:
    if goal.gain == "card":
        return "draw a treasure card"
    return "take it" if goal.gain in goal.kinds else f"take a {spaced(goal.gain or '')}"


def _terms(goal: Goal) -> list[str]:
    def met(condition: Condition | None) -> str:
        return f"{_either(condition.on)} lies {_GROUND[condition.terrain]}" if condition else ""

    terms = {
        f"one for each {_either(goal.to)}": goal.paired,
        f"only after {_either(goal.needs)}": goal.needs,
        f"uses up one {spaced(goal.spends or '')}": goal.spends,
        f"only if {met(goal.only_if)}": goal.only_if,
        f"not if {met(goal.unless)}": goal.unless,
    }
    return [words for words, applies in terms.items() if applies]

"""A story may use the words of the common goals. Those goals then go by other words."""

from collections.abc import Collection, Mapping
from typing import Any

from simlab.games.woodlands.data.stories import COUNTERS, Goal

#: Stored rows are read by these names, so they never give way.
_FIXED_GOAL_NAMES = ("chalice", "missing_tiles", "unused_enchanted_tiles")


def free_word(word: str, taken: Collection[str], prefix: str) -> str:
    while word in taken:
        word = f"{prefix}_{word}"
    return word


def common_goal_name(name: str, taken: Collection[str], prefix: str) -> str:
    return name if name in _FIXED_GOAL_NAMES else free_word(name, taken, prefix)


def with_kinds(goal: Goal, names: Mapping[str, str]) -> Goal:
    """The goal with some of its kinds renamed."""

    def renamed(kinds: list[str]) -> list[str]:
        return [names.get(kind, kind) for kind in kinds]

    changes: dict[str, Any] = {key: renamed(getattr(goal, key)) for key in (*COUNTERS, "to")}
    for key in ("only_if", "unless"):
        if condition := getattr(goal, key):
            changes[key] = condition.model_copy(update={"on": renamed(condition.on)})
    return goal.model_copy(update=changes)

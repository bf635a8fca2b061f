"""Mended faults that change Woodlands games. None touches a shipped story."""

from simlab.engine.game import Correction
from simlab.engine.setup import Setup
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.data.stories import FEATURES, Goal


def _goals(setup: Setup) -> list[Goal]:
    chapters = (c for story in stories(setup.components).values() for c in story.chapter)
    return [goal for chapter in chapters for goal in chapter.goals_under_any_reading]


CORRECTIONS = (
    Correction(
        "link-to-another",
        "A goal that links a kind to itself counted an item as joined to itself.",
        lambda setup: any(set(goal.link) & set(goal.to) for goal in _goals(setup)),
    ),
    Correction(
        "own-kinds",
        "A story's own kind, such as dwarf, was taken for the figure on an enchanted tile.",
        lambda setup: any(set(goal.mentions) & set(FEATURES) for goal in _goals(setup)),
    ),
)

"""Makes overlays to a wanted difficulty, and confirms it on fresh deals."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlab.engine.game import Components
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.experiment.setups import Setups
from simlab.games.woodlands.analysis.chapter_arms import chapter_alone
from simlab.games.woodlands.analysis.measures import chapters_of
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.drafts import Draft
from simlab.games.woodlands.generator import first_line
from simlab.games.woodlands.workspace.difficulty_outcomes import Outcome, in_words
from simlab.games.woodlands.workspace.difficulty_search import SLACK, Found, Task, search
from simlab.games.woodlands.workspace.difficulty_targets import Target, along_story, read_difficulty
from simlab.games.woodlands.workspace.share_table import Table
from simlab.runner.pool import work_through
from simlab.runner.progress import progress, tracked
from simlab.stats.estimates import Estimate, Moments
from simlab.workspace.game_files import Measured

_BOARDS_TO_CONFIRM = 2400
#: Of play in one chapter's search, by the game's own rough cost, which is no measurement.
_SECONDS_OF_PLAY, _FEWEST_DEALS = 30, 2000


def make_to_difficulty(
    setups: Setups, components: Components, difficulty: Any, seed: int, workers: int
) -> Measured:
    steps = read_difficulty(difficulty)
    if len(setups.part.players) > 1:
        raise SimlabError("Overlays are made to a difficulty for one player count. Name only one.")
    tasks = [
        task
        for context in setups.contexts([max(setups.game.player_counts)])
        for task in _tasks(setups, components, context, steps, seed)
    ]
    first = tasks[0]  # compiles here, where the user can be told of it
    with progress(2, 2, "Preparing", "parts of the search prepared") as advance:
        Table(first.setup, [first.chapter], 0).shares(boards=0)
        advance(1)
        first.draft(random.Random(seed), {}).mend(layouts=1)
    found = _search_all(tasks, workers)
    in_story = _play_stories(tasks, found, f"check {seed}")
    again = []  # where the other chapters have moved the share out of its range
    for task in tasks:
        alone, share = found[task.chapter], in_story[task.chapter].value
        if task.target.distance(share) > SLACK >= task.target.distance(alone.share):
            again.append(replace(task, start=alone, offset=share - alone.share))
    found |= _search_all(again, workers)
    confirmed = _play_stories(tasks, found, f"confirm {seed}")
    outcomes = [Outcome(task, found[task.chapter], confirmed[task.chapter]) for task in tasks]
    overlays = {}
    for outcome in outcomes:
        chapter = outcome.task.chapter
        note = "\n# ".join([first_line(seed), *outcome.record(setups)])
        overlays[f"overlays.{chapter}"] = _written(outcome.task, outcome.found, note)
    table = pd.DataFrame([outcome.row() for outcome in outcomes])
    return Measured(overlays, table, list(in_words(outcomes, steps)))


def _tasks(
    setups: Setups,
    components: Components,
    context: Mapping[str, Any],
    steps: Sequence[Target],
    seed: int,
) -> Iterator[Task]:
    chapters = list(stories(components)[context["story"]].chapters)
    # A set-up needs an overlay for each chapter, so scattered items stand in until one is found.
    scattered = {
        f"overlays.{name}": Draft(components, name, random.Random(seed)).written("")
        for name in chapters
    }
    generated = {"tiles": components["tiles"], **scattered}
    as_given = setups.make(context, generated=generated).settings
    setup = setups.make(context, chapter_alone(setups.part.set), generated=generated)
    per_deal = setups.game.seconds_per_game(setup) / len(chapters)
    most_deals = max(_FEWEST_DEALS, int(_SECONDS_OF_PLAY / per_deal))
    for name, target in zip(chapters, along_story(steps, len(chapters)), strict=True):
        if not printed_puzzle(setup.components, setup.settings, name).maximum():
            raise SimlabError(f"{name} is worth nothing with these settings, so has no difficulty.")
        yield Task(setup, as_given, name, target, seed, most_deals)


def _written(task: Task, found: Found, note: str = "") -> Source:
    draft = task.draft(random.Random(task.seed), found.counts)
    draft.go_back_to(found.items, found.faces)
    return draft.written(note)


def _search_all(tasks: Sequence[Task], workers: int) -> dict[str, Found]:
    found: dict[str, Found] = {}

    def receive(result: tuple[str, Found]) -> None:
        found.update([result])
        advance(1)

    if tasks:
        with progress(len(tasks), len(tasks), "Searching", "overlays made") as advance:
            work_through(tasks, search, receive, workers, threads=False)
    return found


def _play_stories(
    tasks: Sequence[Task], found: Mapping[str, Found], deals: str
) -> dict[str, Estimate]:
    """Each chapter's share in its whole story, as `chapters` has it, on deals of that name."""
    overlays = {f"overlays.{task.chapter}": _written(task, found[task.chapter]) for task in tasks}
    shares, seed = {}, random.Random(deals).getrandbits(60)
    setups = {task.setup.settings["story"]: task.setup for task in tasks}.values()
    for setup in tracked(setups, "Measuring", "stories measured"):
        chapters = chapters_of(setup)
        played = replace(setup, components={**setup.components, **overlays})
        sums = Table(played, chapters, seed).shares(_BOARDS_TO_CONFIRM).sum(axis=2)
        for chapter, by_deal in zip(chapters, sums.T, strict=True):
            moments = Moments()
            moments.add(by_deal, np.full(len(by_deal), setup.players))
            shares[chapter] = moments.mean(is_share=True, rows_apart=True)
    return shares

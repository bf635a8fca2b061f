"""Recognises Woodlands score sheets, and judges them by their story."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from simlab.engine.setup import Setup
from simlab.errors import Problems, unknown
from simlab.games.woodlands.data import loading
from simlab.games.woodlands.playtests.audit import (
    Components,
    Settings,
    chapter_limits,
    check_chapter_numbers,
    check_scores,
    check_sums,
)
from simlab.games.woodlands.playtests.details import read_details
from simlab.games.woodlands.playtests.entries import gather
from simlab.games.woodlands.playtests.labels import Stories
from simlab.games.woodlands.playtests.model import ScoreSheet
from simlab.games.woodlands.playtests.score_lists import export_columns, list_columns, list_entries
from simlab.games.woodlands.playtests.score_pads import label_column, pad_entries
from simlab.inputs.sheets import Sheet
from simlab.inputs.text import fold
from simlab.playtests.model import Playtests
from simlab.playtests.reader import Evidence, Layout, Reader

#: The components and settings under which a story's scores are judged.
Rules = tuple[Components, Settings]
_MOST_GAMES_NAMED = 8


class ScoreSheetReader(Reader[ScoreSheet]):
    forms = (
        "A Woodlands score sheet has the columns game, story, player, chapter and points, or "
        "players across and rows called Chapter 1, Chapter 2 and so on."
    )
    telltales = ("player", "chapter", "points")

    def __init__(self, setups: Sequence[Setup], given: Mapping[str, str]) -> None:
        """The given `story` is that of the games which name none."""
        files = {
            kind: Path(given[f"components.{kind}"])
            for kind in ("stories", "overlays")
            if f"components.{kind}" in given
        }
        components = loading.load(files)
        self._rules: dict[str, Rules] = {
            name: (components, {}) for name in loading.stories(components)
        }
        for setup in reversed(setups):
            self._rules[setup.settings["story"]] = setup.components, setup.settings
        self._stories = {name: loading.stories(own)[name] for name, (own, _) in self._rules.items()}
        story = given.get("story")
        self._default_story = story and fold(story)
        if story and self._default_story not in self._stories:
            raise unknown("story", story, self._stories)

    def layout_of(self, sheet: Sheet) -> Layout[ScoreSheet] | None:
        listed = list_columns(sheet, self._stories)
        if columns := listed or export_columns(sheet):

            def read_list(tests: Playtests, problems: Problems) -> list[ScoreSheet]:
                return gather(list_entries(sheet, columns, self._stories, problems), problems)

            # Any game's export has scores, so only its title can make it this one's.
            return Layout(Evidence.WHOLE_HEADER if listed else Evidence.ONE_LABEL, read_list)
        if (column := label_column(sheet, self._stories)) is not None:

            def read_pad(tests: Playtests, problems: Problems) -> list[ScoreSheet]:
                return gather(pad_entries(sheet, column, self._stories, problems), problems)

            return Layout(Evidence.ONE_LABEL, read_pad)
        return None

    def audit(self, tests: Playtests[ScoreSheet]) -> None:
        _name_stories(tests, self._default_story)
        _audit_scores(tests, self._rules, self._stories)
        read_details(tests)


def _name_stories(tests: Playtests[ScoreSheet], story: str | None) -> None:
    unnamed = [sitting for sitting in tests.sittings if sitting.story is None]
    for sitting in unnamed:
        sitting.story = story
    if unnamed and not story:
        labels = [sitting.label for sitting in unnamed[:_MOST_GAMES_NAMED]]
        if len(unnamed) > len(labels):
            labels.append("...")
        tests.notes.append(
            f"No story is named for: {'; '.join(labels)}. Those scores can be neither held against "
            "a maximum nor compared. Name it in the file, or with --story."
        )


def _audit_scores(
    tests: Playtests[ScoreSheet], rules: Mapping[str, Rules], stories: Stories
) -> None:
    played = {sitting.story for sitting in tests.sittings if sitting.story}
    limits = {name: chapter_limits(*rules[name], name) for name in played}
    for sitting in tests.sittings:
        if sitting.story:
            sitting.lines = set(range(1, len(stories[sitting.story].chapter) + 1))
        check_chapter_numbers(tests, sitting)
    check_sums(tests)
    for sitting in tests.sittings:
        settings = rules[sitting.story][1] if sitting.story else {}
        gem_worth = settings.get("rules.gem_points", 1) + settings.get("rules.set_bonus", 1) // 4
        own = limits.get(sitting.story or "", {})
        sitting.maxima = {number: most for number, (most, _) in own.items()}
        check_scores(tests, sitting, own, len(sitting.lines) if sitting.story else None, gem_worth)

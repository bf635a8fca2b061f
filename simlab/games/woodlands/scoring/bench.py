"""The scorer as Python uses it: one puzzle, on which landscapes are laid and scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from simlab.compile.chance import start
from simlab.compile.jit import EntryPoint, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record, fill
from simlab.errors import SimlabError
from simlab.games.woodlands import board
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.data.stories import FEATURES, LOOT
from simlab.games.woodlands.digest import RULES_DIGEST
from simlab.games.woodlands.limits import MAX_GOALS, MAX_WALK_STATES
from simlab.games.woodlands.scoring.fields import to_slot
from simlab.games.woodlands.scoring.goals import WIPE_OUT, set_present
from simlab.games.woodlands.scoring.laying import (
    Board,
    Layout,
    TileSet,
    clear_board,
    lay_all,
    lay_at_random,
)
from simlab.games.woodlands.scoring.loading import feature_index, load_sheet, slot
from simlab.games.woodlands.scoring.outcomes import Scorer, find_outcomes, itemise
from simlab.games.woodlands.scoring.sheet import CARD, KEY, LOOT_KINDS, NONE
from simlab.games.woodlands.scoring.tracing import trace_walk


class Workspace(Record):
    board: Board
    scorer: Scorer
    luck: Stream
    absent: int
    keys: int
    immune: bool
    #: Replace the layouts with random ones, or else lay them as given.
    at_random: bool
    #: The outcome to itemise afterwards, or `NONE`.
    itemised: int
    by_goal: Annotated[list[int], MAX_GOALS]


class Trial(Record):
    layout: Layout
    #: Of the outcome with the most points, and among those the most loot.
    points: int
    raw_points: int
    loot: int


def score_trials(workspaces: Any, sheets: Any, tile_sets: Any, trials: Any) -> bool:
    """Scores each trial's layout or, given none, the scene as it is. False past the limits."""
    work, sheet, tiles = workspaces[0], sheets[0], tile_sets[0]
    scene, scorer = work.board.scene, work.scorer
    if len(trials):
        clear_board(sheet, tiles, work.board, work.absent, 0)
        scene.held[KEY] = work.keys
    else:
        set_present(sheet, scene, scene.present, 0)
    for index in range(max(1, len(trials))):
        if len(trials) and work.at_random:
            start(work.luck, work.luck.key + 1)
            lay_at_random(tiles, work.board, work.luck)
            trials[index].layout = work.board.layout
        elif len(trials):
            lay_all(tiles, work.board, trials[index].layout)
        if not find_outcomes(sheet, scene, scorer, work.immune):
            return False
        if len(trials):
            _note_best(scorer, trials[index])
    if work.itemised != NONE:
        itemise(sheet, scene, scorer, scorer.outcomes[work.itemised], work.by_goal)
    return True


@rule
def _note_best(scorer: Scorer, trial: Trial) -> None:
    trial.points = NONE
    for index in range(scorer.outcome_count):
        outcome, loot = scorer.outcomes[index], 0
        for kind in range(LOOT_KINDS):
            loot += outcome.loot[kind] * (2 if kind == CARD else 1)
        if outcome.points > trial.points or (outcome.points == trial.points and loot > trial.loot):
            trial.points, trial.raw_points, trial.loot = outcome.points, outcome.raw_points, loot


_SCORE_TRIALS = EntryPoint(score_trials, RULES_DIGEST, "the Woodlands scorer")
_NO_TRIALS, _NO_TILES = Trial.zeros(0), TileSet.zeros()


def too_large(what: str) -> SimlabError:
    return SimlabError(
        f"{what} offers too many different walks to score exactly (the limit is "
        f"{MAX_WALK_STATES:,} partial walks). Use fewer hazards, streets or chests."
    )


@dataclass(frozen=True)
class Result:
    points: int
    #: The net change in each kind of `LOOT`.
    loot: Mapping[str, int]
    #: The index of the item that the immunity card removes, or `NONE`.
    removed: int


class Bench:
    def __init__(self, puzzle: Puzzle, tile_sets: Any = _NO_TILES) -> None:
        self.puzzle = puzzle
        self.sheets = load_sheet(puzzle)
        self._tile_sets = tile_sets
        #: The same as `work`, as an array of one, whose fields are quicker to reach.
        self.workspaces = Workspace.zeros()
        self.work = self.workspaces[0]
        fill(self.work, itemised=NONE, absent=self.sheets[0].chalices)

    def _score(self, trials: Any) -> None:
        if not _SCORE_TRIALS(self.workspaces, self.sheets, self._tile_sets, trials):
            raise too_large(self.puzzle.name)

    def score(self, trials: Any) -> Any:
        self.workspaces["at_random"] = False
        self._score(trials)
        return trials

    def score_layout(self, faces: Sequence[int]) -> Any:
        trials = Trial.zeros()
        trials["layout"]["faces"][0] = faces
        return self.score(trials)[0]

    def random_trials(self, count: int, key: int) -> Any:
        trials = Trial.zeros(count)
        self.work["at_random"], self.work["luck"]["key"] = True, key
        self._score(trials)
        return trials

    def set_scene(
        self,
        terrain: Sequence[str],
        *,
        absent: int,
        gaps: int = 0,
        unused_tiles: int = 0,
        features: Mapping[str, int] = {},
        held: Sequence[int] = (),
        immune: bool = False,
    ) -> None:
        sheet = self.sheets[0]
        self.work.board["scene"] = sheet.blank
        scene, (path, brambles) = self.work.board.scene, board.terrain_bits(terrain)
        present = int(sheet.overlay_and_spaces)
        for kind in FEATURES:
            if kind in features:
                place = slot([features[kind]])
                fill(scene.places[feature_index(kind)], fields=place, anchor=place)
                present |= 1 << feature_index(kind)
        present &= ~absent
        fill(scene, path=to_slot(path), brambles=to_slot(brambles), gaps=gaps, present=present)
        fill(scene, unused_tiles=unused_tiles, held=list(held))
        self.work["immune"] = immune

    def outcomes(self) -> list[Result]:
        """Every undominated result of the scene."""
        self._score(_NO_TRIALS)
        found = self.work.scorer.outcomes[: self.work.scorer.outcome_count]
        return [
            Result(
                int(o["points"]),
                dict(zip(LOOT, o["loot"].tolist(), strict=True)),
                int(o["removed"]),
            )
            for o in found
        ]

    def itemised(self, index: int) -> list[int]:
        """That outcome's points by goal. The scorer then holds its walk, and what was counted."""
        self.workspaces["itemised"] = index
        self._score(_NO_TRIALS)
        self.workspaces["itemised"] = NONE
        return list(self.workspaces["by_goal"][0, : len(self.puzzle.goals)].tolist())

    def explain(self, index: int) -> tuple[dict[str, int | str], list[int]]:
        """That outcome's points by goal, and its walk, field by field."""
        by_goal: dict[str, int | str] = {
            name: "wipes out" if points < WIPE_OUT // 2 else points
            for name, points in zip(self.puzzle.goals, self.itemised(index), strict=True)
            if points
        }
        last_step = int(self.work.scorer.outcomes[index].walk)
        return by_goal, trace_walk(self.puzzle.hero, self.sheets[0], self.work.scorer, last_step)

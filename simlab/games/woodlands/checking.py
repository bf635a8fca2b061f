"""Looks an overlay over before it is trusted: can it be scored exactly, and can it be solved?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simlab.compile.chance import start
from simlab.compile.jit import EntryPoint
from simlab.engine.records import Record, fill
from simlab.engine.setup import Setup, Source
from simlab.games.woodlands.board import COLOURS, PATH, SIDE
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.digest import RULES_DIGEST
from simlab.games.woodlands.limits import MAX_WALK_STATES
from simlab.games.woodlands.playing.estimate import POINT_LEVELS, mark_wanted_ground
from simlab.games.woodlands.playing.thinking import Mind, reconsider, solve
from simlab.games.woodlands.scoring.bench import Bench, too_large
from simlab.games.woodlands.scoring.laying import clear_board, lay_at_random
from simlab.games.woodlands.scoring.loading import load_tile_sets
from simlab.games.woodlands.scoring.outcomes import Scorer

_PROBES = 300
#: An overlay must stay this far inside the limit on the landscapes that are tried at loading.
_HEADROOM = 4
LAYOUTS_SEARCHED = 1_000_000
RANDOM_LAYOUTS = 20_000
_probed: set[str] = set()


def refuse_explosions(setup: Setup, puzzles: Sequence[Puzzle]) -> None:
    """Scores the open board, where a walk has the most choices, and some ordinary landscapes."""
    for puzzle in puzzles:
        if (key := repr((puzzle, setup.components["tiles"].digest))) not in _probed:
            probe(puzzle, setup.components["tiles"])
            _probed.add(key)


def side_in_use(puzzle: Puzzle, tiles: Source) -> Any:
    return load_tile_sets(tiles)[int(puzzle.on_backs) :]


def probe(puzzle: Puzzle, tiles: Source) -> None:
    bench = Bench(puzzle, side_in_use(puzzle, tiles))
    bench.set_scene([PATH * SIDE] * SIDE, absent=0, held=[1] * (len(COLOURS) + 1))
    bench.outcomes()
    if bench.work.scorer.found.count > MAX_WALK_STATES // _HEADROOM:
        raise too_large(puzzle.name)
    fill(bench.work, absent=0, keys=1)
    bench.random_trials(_PROBES, 0)


class _Search(Record):
    mind: Mind
    scorer: Scorer
    layouts: int
    key: int
    absent: int


def search_layouts(searches: Any, sheets: Any, tile_sets: Any) -> bool:
    search, sheet, tiles = searches[0], sheets[0], tile_sets[0]
    mind = search.mind
    clear_board(sheet, tiles, mind.board, search.absent, 0)
    start(mind.luck, search.key)
    mark_wanted_ground(sheet, mind.board.scene, mind.wishes)
    lay_at_random(tiles, mind.board, mind.luck)
    reconsider(sheet, mind)
    return solve(sheet, tiles, mind, search.scorer, search.layouts)


_SEARCH_LAYOUTS = EntryPoint(search_layouts, RULES_DIGEST, "the search for layouts")


def searched_layout(
    bench: Bench, side: Any, maximum: int, layouts: int, key: int, absent: int
) -> list[int]:
    """The faces that score most among so many tries. It stops at the maximum."""
    searches = _Search.zeros()
    top = max(1, min(POINT_LEVELS - 1, maximum))
    fill(searches[0], layouts=layouts, key=key, absent=absent)
    fill(searches[0].mind.wishes, top=top, points=list(range(top + 1)))
    if not _SEARCH_LAYOUTS(searches, bench.sheets, side):
        raise too_large(bench.puzzle.name)
    return list(searches[0].mind.plan.faces.tolist())


@dataclass(frozen=True)
class BestLayout:
    faces: list[int]
    points: int
    #: Of `RANDOM_LAYOUTS`, how many score the maximum, with an expert overlay's points.
    random_hits: int


def best_layout(puzzle: Puzzle, tiles: Source, witness: Sequence[int] | None = None) -> BestLayout:
    """The better of the witness and a long search. Below the maximum, it proves nothing."""
    side = side_in_use(puzzle, tiles)
    bench, maximum = Bench(puzzle, side), puzzle.maximum() + puzzle.maximum("expert")
    candidates = [list(witness)] if witness else []
    if not witness or bench.score_layout(witness).points < maximum:
        chalices = int(bench.sheets[0].chalices)
        candidates.append(searched_layout(bench, side, maximum, LAYOUTS_SEARCHED, 1, chalices))
    points, faces = max((int(bench.score_layout(faces).points), faces) for faces in candidates)
    hits = (bench.random_trials(RANDOM_LAYOUTS, 0)["points"] >= maximum).sum()
    return BestLayout(faces, points, int(hits))

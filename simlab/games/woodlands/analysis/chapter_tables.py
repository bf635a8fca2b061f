"""The chapter study's tables for the components in use: scores, ranks, stories and variants."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simlab.experiment.plan import Cell
from simlab.games.woodlands.analysis.chapter_arms import CHAPTER_VARIANTS, VARIANT
from simlab.games.woodlands.analysis.chapter_cells import ChapterCells, Row, Shares
from simlab.games.woodlands.analysis.measures import (
    CHAPTER_SHARE,
    DIFFICULTY,
    OVERALL_SHARE,
    POINTS_LOST,
    chapters_gaining_a_variant,
)
from simlab.games.woodlands.data.loading import stories
from simlab.stats.batches import batches
from simlab.stats.measures import SHARE, contrast, measure
from simlab.stats.scope import Scope, estimate_columns


def describe(scope: Scope, cell: Cell) -> Iterator[tuple[str, Row]]:
    """Rows about one skill's scores, each with its table's name."""
    arm = scope.arm(cell)
    for found in measure(scope.run, [arm], [*DIFFICULTY, POINTS_LOST]):
        numbers = estimate_columns(found.estimate, found.measure.unit)
        if found.measure is POINTS_LOST:
            yield "points_lost", {"chapter": found.group[0], "goal": found.group[1], **numbers}
        else:
            named = {"measure": found.measure.name, "label": found.measure.label}
            yield "chapters", {"chapter": found.group[0], **named, **numbers}
    counts: Counter[tuple[str, int, int]] = Counter()
    examples: dict[tuple[str, int, int], dict[str, Any]] = {}
    for batch in batches(scope.run, arm):
        frame = batch["chapters"].frame(
            "chapter", "points", "max_points", "game_id", "seat", "layout", "tile_backs"
        )
        keys = ["chapter", "points", "max_points"]
        counts.update(frame.groupby(keys, observed=True).size().to_dict())
        for row in frame.drop_duplicates(keys).to_dict("records"):
            examples.setdefault((row["chapter"], row["points"], row["max_points"]), row)
    for chapter in dict.fromkeys(key[0] for key in examples):
        keys_of = sorted(key for key in counts if key[0] == chapter)
        running = np.cumsum([counts[key] for key in keys_of])
        for key in keys_of:
            yield (
                "score_distribution",
                {
                    "chapter": chapter,
                    "points": key[1],
                    "max_points": key[2],
                    "boards": counts[key],
                    "share": counts[key] / running[-1],
                },
            )
        for board, key in (
            ("best", keys_of[-1]),
            ("typical", keys_of[np.searchsorted(running, running[-1] / 2)]),
        ):
            yield "boards", {"board": board, "arm": arm.name, **examples[key]}


def _labels(cells: ChapterCells) -> dict[str, str]:
    told = (
        story for setup in cells.setups.values() for story in stories(setup.components).values()
    )
    return {story.story: story.difficulty for story in told}


def rank(chapter: str, shares: Shares) -> int:
    """1 is the hardest."""
    return 1 + sum(other.value < shares[chapter].value for other in shares.values())


def ranks(cells: ChapterCells) -> Iterator[Row]:
    """A rank's range leaves out only chapters that surely differ."""
    shares = cells.in_use
    bounds = {chapter: share.bounds(len(shares)) for chapter, share in shares.items()}
    labels = _labels(cells)
    for chapter, (low, high) in bounds.items():
        story, _, place = chapter.rpartition("-")
        beside = [
            bounds[name] for step in (-1, 1) if (name := f"{story}-{int(place) + step}") in bounds
        ]
        is_spike = len(beside) == 2 and all(other[0] > high for other in beside)
        is_dip = len(beside) == 2 and all(other[1] < low for other in beside)
        yield {
            "chapter": chapter,
            **estimate_columns(shares[chapter], SHARE),
            "rank": rank(chapter, shares),
            "rank_low": 1 + sum(other[1] < low for other in bounds.values()),
            "rank_high": len(bounds) - sum(other[0] > high for other in bounds.values()),
            "shape": "spike" if is_spike else "dip" if is_dip else "",
            "rulebook_label": labels[story],
        }


def story_shares(cells: ChapterCells) -> Iterator[Row]:
    scope, labels = cells.scope, _labels(cells)
    for cell in cells.typical:
        for found in measure(scope.run, [scope.arm(cell)], [OVERALL_SHARE]):
            story = cell.context["story"]
            yield {
                "story": story,
                "rulebook_label": labels[story],
                **estimate_columns(found.estimate, SHARE),
            }


def _costed(scope: Scope, cell: Cell, typical: Sequence[Cell]) -> list[str]:
    """The chapters in which that cell measures the cost of its variant."""
    [(changed, baseline)] = scope.pairs([cell], typical)
    return chapters_gaining_a_variant(changed.setup, baseline.setup)


def variant_costs(cells: ChapterCells) -> Iterator[Row]:
    scope = cells.scope
    for cell in cells.with_role(VARIANT):
        chapters = _costed(scope, cell, cells.typical)
        for found in contrast(scope.run, scope.pairs([cell], cells.typical), [CHAPTER_SHARE]):
            if found.group[0] in chapters:
                yield {
                    "chapter": found.group[0],
                    "variant": cell.role[VARIANT],
                    **estimate_columns(found.estimate, SHARE),
                }


def variants_left_out(cells: ChapterCells) -> Iterator[str]:
    for variant in CHAPTER_VARIANTS if cells.scope.study.part.options.variants else ():
        trials = [cell for cell in cells.with_role(VARIANT) if cell.role[VARIANT] == variant]
        costed = {name for cell in trials for name in _costed(cells.scope, cell, cells.typical)}
        if names := [name for name in cells.setups if name not in costed]:
            yield (
                f"No cost is given for the variant '{variant}'"
                + (f" in {', '.join(names)}" if costed else "")
                + ": the settings already decide it there, or it does not fit the story."
            )

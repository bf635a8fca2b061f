"""Whether the rules, the overlay or the tiles make a chapter hard, and what was varied to tell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from simlab.games.woodlands.analysis.chapter_arms import (
    KEPT,
    OVERLAY_SET,
    TILE_SET,
    may_vary_tiles,
)
from simlab.games.woodlands.analysis.chapter_cells import ChapterCells, Row, Samples
from simlab.games.woodlands.analysis.chapter_searches import Searches
from simlab.games.woodlands.analysis.split import EASY, HARD, UNSURE, Parts, side, split
from simlab.games.woodlands.data.chapters import find_chapter
from simlab.prose import counted
from simlab.stats.estimates import Estimate, of_samples
from simlab.stats.measures import SHARE
from simlab.stats.scope import estimate_columns

RULES, RULES_AND_TILES, TILES, OVERLAY = "rules", "rules and tiles", "tiles", "overlay"
DEPENDS = "depends on the search"


class Causes:
    def __init__(self, cells: ChapterCells, searches: Searches) -> None:
        self._cells, self._searches, varied = cells, searches, cells.regenerated
        self._here = cells.samples(varied, OVERLAY_SET)
        self._elsewhere = cells.samples(varied, TILE_SET)
        self._kept = cells.samples(list(cells.in_use), TILE_SET, KEPT)
        self._own_tiles = not any(map(may_vary_tiles, cells.setups.values()))
        self._parts: dict[str, Parts] = {}
        if self._here:
            in_use = [cells.in_use[chapter] for chapter in varied]
            found = split(in_use, self._here.values, self._elsewhere.values)
            self._parts = dict(zip(varied, found, strict=True))

    @property
    def _can_blame_rules(self) -> bool:
        """Stand-in tiles that were not varied may be the cause just as well."""
        return self._own_tiles or bool(self._elsewhere)

    def rules(self, chapter: str) -> str:
        is_known = chapter in self._parts and self._can_blame_rules
        return self._with_both_searches(chapter) if is_known else UNSURE

    def _with_both_searches(self, chapter: str) -> str:
        verdict = self._parts[chapter].verdict
        return DEPENDS if self._searches.overturns(chapter, verdict) else verdict

    # Tables

    def tables(self) -> dict[str, list[Row]]:
        return {
            "overlay_sets": list(self._overlay_sets()),
            "tile_sets": list(self._tile_sets()),
            "difficulty_parts": list(self._difficulty_parts()),
        }

    def _overlay_sets(self) -> Iterator[Row]:
        for chapter, own in self._cells.in_use.items():
            about = {"in_use": own.value, "rules": self.rules(chapter)}
            if chapter in self._parts:
                index = self._here.chapters.index(chapter)
                one_more = of_samples(self._here.values, predicting=True)[index]
                (least, most), (low, high) = one_more.bounds(len(self._parts)), own.bounds()
                verdict = (
                    HARD if high < least else EASY if low > most else "not shown to be unusual"
                )
                yield {**_spread(self._here, chapter, "overlays"), **about, "overlay": verdict}
            elif self._is_supplied(chapter) and self._cells.scope.study.part.options.overlay_sets:
                alone = {"overlays": 1, "hardest": own.value, "easiest": own.value}
                numbers = {**estimate_columns(own, SHARE), **alone}
                yield {"chapter": chapter, **numbers, **about, "overlay": "yours, not varied"}

    def _tile_sets(self) -> Iterator[Row]:
        for chapter in self._kept.chapters if self._kept else ():
            kept = _spread(self._kept, chapter, "tile_sets")
            is_made = bool(self._elsewhere) and chapter in self._parts
            yield {
                **(_spread(self._elsewhere, chapter, "tile_sets") if is_made else kept),
                "overlays": "made for each" if is_made else "the one in use",
                "in_use": self._cells.in_use[chapter].value,
                "same_overlay_hardest": kept["hardest"],
                "same_overlay_easiest": kept["easiest"],
                "rules": self.rules(chapter),
            }

    def _difficulty_parts(self) -> Iterator[Row]:
        for chapter, own in self._cells.in_use.items():
            if parts := self._parts.get(chapter):
                sets = self._elsewhere or self._here
                name = RULES if self._can_blame_rules else RULES_AND_TILES
                verdict = self._with_both_searches(chapter)
                yield {**self._part(chapter, name, parts.rules, sets), "verdict": verdict}
                if parts.tiles:
                    yield self._part(chapter, TILES, parts.tiles, self._elsewhere)
                yield self._part(chapter, OVERLAY, parts.overlay, self._here)
            elif self._kept:
                elsewhere = of_samples(self._kept.values)[self._kept.chapters.index(chapter)]
                yield self._part(chapter, TILES, own.minus(elsewhere), self._kept)

    def _part(self, chapter: str, part: str, change: Estimate, sets: Samples) -> Row:
        return {
            "chapter": chapter,
            "part": part,
            **estimate_columns(replace(change, deals=sets.deals[chapter]), SHARE),
            "sets": len(sets.numbers),
            "in_use": self._cells.in_use[chapter].value,
            "average": sets.values.mean() if part in (RULES, RULES_AND_TILES) else np.nan,
            "verdict": side(change, len(self._cells.in_use)),
        }

    # Words

    def verdicts(self, parts: Sequence[Row]) -> Iterator[str]:
        if self._parts:
            yield " ".join([self._on_the_rules(), *self._on_the_other_search()])
        for part, what in ((TILES, "tiles in use make"), (OVERLAY, "overlay in use makes")):
            rows = [row for row in parts if row["part"] == part and row["chapter"] in self._parts]
            if sides := _sides({row["chapter"]: row["verdict"] for row in rows}):
                yield f"Against the mean of generated ones, the {what} these {sides}."
        yield " ".join(self._what_was_varied())

    def _on_the_rules(self) -> str:
        verdicts = {chapter: self._with_both_searches(chapter) for chapter in self._parts}
        hard = ", ".join(chapter for chapter, verdict in verdicts.items() if verdict == HARD)
        over = f"{counted(len(self._here.numbers), 'generated overlay')} each"
        if not self._can_blame_rules:
            return (
                f"Over {over}, {hard or 'no chapter'} can be shown to be hard on these stand-in "
                "tiles. No other tiles were played, so nothing here tells the rules from the tiles."
            )
        tile_sets = counted(len(self._elsewhere.numbers), "generated tile set")
        over = f"{over} on your tiles" if self._own_tiles else f"{tile_sets} and their overlays"
        if not hard:
            more = "--overlay-sets" if self._own_tiles else "--tile-sets"
            return (
                f"Over {over}, no chapter is shown to be hard by its rules alone; more ({more}) "
                "might show one."
            )
        return (
            f"Over {over}, the rules (with the counts of hazards in the story's file) make these "
            f"harder than the average of the {len(verdicts)} chapters: {hard}."
        )

    def _on_the_other_search(self) -> Iterator[str]:
        seem_hard = [chapter for chapter, parts in self._parts.items() if parts.verdict == HARD]
        checked = [chapter for chapter in seem_hard if self._searches.rules(chapter)]
        overturned = [chapter for chapter in checked if self._searches.overturns(chapter, HARD)]
        confirmed = [chapter for chapter in checked if self._searches.rules(chapter) == HARD]
        open_ones = [chapter for chapter in checked if chapter not in overturned + confirmed]
        if confirmed:
            yield f"Another way of searching confirms it for {', '.join(confirmed)}."
        if open_ones:
            yield f"Another way of searching leaves it open for {', '.join(open_ones)}."
        if overturned:
            yield (
                "These are hard for one way of searching, but much less so for the other, so the "
                f"cause may be our search: {', '.join(overturned)}."
            )

    def _is_supplied(self, chapter: str) -> bool:
        overlay = self._cells.setups[chapter].components[f"overlays.{chapter}"]
        return overlay.origin == "supplied"

    def _what_was_varied(self) -> Iterator[str]:
        overlays = counted(len(self._here.numbers), "overlay")
        tiles = counted(len(self._kept.numbers), "tile set")
        varied = [f"{overlays} per chapter on the tiles in use"] * bool(self._here)
        varied += [f"{tiles} under the overlays in use"] * bool(self._kept)
        varied += [f"{len(self._elsewhere.numbers)} under overlays made for them"] * bool(
            self._elsewhere
        )
        if varied:
            yield f"Varied: {'; '.join(varied)}."
        fixed = [chapter for chapter in self._cells.in_use if chapter not in self._parts]
        yours = [chapter for chapter in fixed if self._is_supplied(chapter)]
        others = [chapter for chapter in fixed if chapter not in yours]
        held = [] if self._kept else ["your tiles" if self._own_tiles else "the stand-in tiles"]
        held += [f"your overlays for {', '.join(yours)}"] * bool(yours)
        held += [f"the stand-in overlays{_for(others, self._cells.in_use)}"] * bool(others)
        yield f"Not varied: {'; '.join([*held, 'the assumed dials of the players'])}."
        if fixed:
            yield "Where the overlay is not varied, nothing tells the rules from the overlay."
        if fixed and self._kept:
            yield "On other tiles, such an overlay may have no perfect layout."
        if names := ", ".join(filter(self._lacks_print_table, others)):
            yield f"No other overlays could be generated for {names}, for want of a `print` table."

    def _lacks_print_table(self, chapter: str) -> bool:
        return not find_chapter(self._cells.setups[chapter].components, chapter).print


def _for(some: Sequence[str], chapters: Mapping[str, Estimate]) -> str:
    return f" for {', '.join(some)}" if len(some) < len(chapters) else ""


def _sides(verdicts: Mapping[str, str]) -> str:
    """Such as `harder: red-1; and these easier: red-2`."""
    named = {
        word: [chapter for chapter, verdict in verdicts.items() if verdict == wanted]
        for wanted, word in ((HARD, "harder"), (EASY, "easier"))
    }
    return "; and these ".join(f"{word}: {', '.join(own)}" for word, own in named.items() if own)


def _spread(sets: Samples, chapter: str, count: str) -> Row:
    """The set is the unit: the interval is for the mean over all that could be generated."""
    index = sets.chapters.index(chapter)
    mean = estimate_columns(of_samples(sets.values)[index], SHARE)
    return {
        "chapter": chapter,
        **mean,
        "low": np.clip(mean["low"], 0, 1),
        "high": np.clip(mean["high"], 0, 1),
        "deals": sets.deals[chapter],
        count: len(sets.numbers),
        "hardest": sets.values[:, index].min(),
        "easiest": sets.values[:, index].max(),
    }

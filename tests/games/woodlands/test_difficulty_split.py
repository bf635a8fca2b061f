"""The split into rules, tiles and overlay, against simulated chapters whose truth is known."""

import numpy as np
import pytest

from simlab.games.woodlands.analysis.split import HARD, UNSURE, split
from simlab.stats.estimates import Estimate

CHAPTERS, OVERLAYS, TILE_SETS, STUDIES = 18, 6, 12, 250
#: Chapters differ in how much a tile set, and an overlay, moves them.
TILE_SPREADS = np.geomspace(0.02, 0.12, CHAPTERS)
OVERLAY_SPREADS = np.geomspace(0.08, 0.02, CHAPTERS)


def study(chance, rules, tiles_in_use, overlay_in_use=0.0):
    def overlays(count):
        return chance.normal(0, OVERLAY_SPREADS, (count, CHAPTERS))

    # A tile set moves all chapters together, and each in its own way.
    tile_sets = chance.normal(0, 0.1, (TILE_SETS, 1))
    tile_sets = tile_sets + chance.normal(0, TILE_SPREADS, (TILE_SETS, CHAPTERS))
    here = 0.7 + rules + tiles_in_use
    in_use = [Estimate(share, 300, lambda _, s=share: (s, s)) for share in here + overlay_in_use]
    return split(in_use, here + overlays(OVERLAYS), 0.7 + rules + tile_sets + overlays(TILE_SETS))


def only(chapter, change):
    return np.eye(CHAPTERS)[chapter] * change


@pytest.mark.parametrize("chapter", [0, CHAPTERS - 1])
def test_each_part_is_covered(chapter):
    chance, rules = np.random.default_rng(chapter), np.linspace(-0.1, 0.1, CHAPTERS)
    truth = {"rules": rules[chapter], "tiles": -0.08, "overlay": 0.05}
    found = [study(chance, rules, -0.08, 0.05)[chapter] for _ in range(STUDIES)]
    for name, value in truth.items():
        parts = [getattr(parts, name) for parts in found]
        covered = np.mean([low <= value <= high for low, high in map(Estimate.bounds, parts)])
        assert 0.92 <= covered < 1, name
        assert np.mean([part.value for part in parts]) == pytest.approx(value, abs=0.01)


def test_tiles_that_make_a_chapter_hard_are_not_taken_for_its_rules():
    chance, blamed, seen = np.random.default_rng(1), [], []
    for _ in range(STUDIES):
        found = study(chance, np.zeros(CHAPTERS), only(5, -0.3))
        blamed.append(any(parts.verdict != UNSURE for parts in found))
        seen.append(found[5].tiles.bounds(CHAPTERS)[1] < 0)
    assert np.mean(blamed) <= 0.06
    assert np.mean(seen) > 0.9


def test_hard_rules_are_found_unless_the_tiles_in_use_undo_them():
    chance = np.random.default_rng(2)
    assert np.mean([study(chance, only(9, -0.15), 0)[9].verdict == HARD for _ in range(50)]) > 0.9
    assert study(chance, only(9, -0.2), only(9, 0.35))[9].verdict == UNSURE

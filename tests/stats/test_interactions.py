"""The screening of pairs, and the robust line."""

import numpy as np
import pytest

from simlab.stats.interactions import covering_sets, strongest_interactions, usual_interaction
from simlab.stats.regression import robust_line


def design(things, size, most):
    sets = [(), *((thing,) for thing in range(things)), *covering_sets(things, size, 5, most)]
    return np.array([[thing in members for thing in range(things)] for members in sets])


def test_two_pairs_among_sixty_things_are_found_in_few_sets():
    held, chance = design(60, 18, 240), np.random.default_rng(1)
    assert len(held) == 1 + 60 + 120 and (held.T @ held).all()
    results = held @ chance.normal(0, 1, 60) + chance.normal(0, 0.2, len(held))
    results += 3 * (held[:, 7] & held[:, 41]) - 2 * (held[:, 12] & held[:, 13])
    found = strongest_interactions(held, results, np.ones(len(held)), 3)
    assert [pair for _, *pair in found[:2]] == [[7, 41], [12, 13]]


def test_the_usual_interaction_is_that_of_one_pair():
    held = design(10, 4, 40)
    sizes = held.sum(axis=1)
    changes = held @ np.arange(10) - 0.5 * sizes * (sizes - 1) / 2
    assert usual_interaction(held, changes, np.ones(len(held))) == pytest.approx(-0.5)


def test_a_wild_point_does_not_bend_the_line():
    line = robust_line([1, 2, 2, 3, 4, 9], [3, 5, 5, 7, 9, -100])
    assert line[:2] == pytest.approx((1, 2))
    assert robust_line([1, 2, 2, 3, 4, 9], [3, 5, 5, 7, 9, 100]) == pytest.approx((1, 2, 0))
    assert robust_line([2, 2, 2], [1, 5, 100])[:2] == (5, 0)

"""The race's error rate and power, on effects whose truth is known. No game is played."""

import numpy as np
import pytest
from scipy import stats

from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding
from simlab.studies.race import Budget, finalists, second_looks, share_games

MARGIN, RACES = 2, 1500


def drawn(chance, truth, error):
    return known(chance.normal(truth, error), error)


def known(value, error):
    def interval(alpha):
        half = Z[alpha] * error
        return value - half, value + half

    return Estimate(value, 100, interval)


Z = {0.05 / tests: stats.norm.isf(0.025 / tests) for tests in range(1, 41)}


def finding(effect, tests=1):
    fields = {"topic": "", "subject": "", "context": {}, "unit": "points", "one_sided": True}
    return Finding(effect=effect, margin=MARGIN, tests=tests, **fields)


def confirmed(chance, truths, error):
    """The places that a race confirms, if its fresh deals are four times as many."""
    looks = second_looks([finding(drawn(chance, truth, error)) for truth in truths])
    again = {
        place: finding(drawn(chance, truths[place], error / 2 / np.sqrt(share)), tests)
        for place, (share, tests) in looks.items()
    }
    return {place for place, one in again.items() if one.stands_out}


@pytest.mark.parametrize(("candidates", "error"), [(1, 8), (10, 3), (40, 8)])
def test_of_races_among_nothing_but_noise_at_most_one_in_twenty_confirms_any(candidates, error):
    chance = np.random.default_rng(1)
    false = sum(bool(confirmed(chance, [0] * candidates, error)) for _ in range(RACES))
    assert 0 < false <= stats.binom.ppf(0.99, RACES, 0.05)


def test_seats_keep_the_deals_that_picked_them_and_still_seldom_give_a_fluke():
    """Six pairs of seats. The one that leads in the screening is suspected."""
    chance, false = np.random.default_rng(3), 0
    for _ in range(RACES):
        first = [abs(chance.normal(0, 4)) for _ in range(6)]
        screened = [finding(known(value, 4)) for value in first]
        pooled = (
            finding(known((3 * first[place] + chance.normal(0, 4 * 3**0.5)) / 4, 2 * 3**0.5), tests)
            for place, (_, tests) in second_looks(screened, [2] * 6).items()
        )
        false += any(one.stands_out for one in pooled)
    assert 0 < false <= stats.binom.ppf(0.99, RACES, 0.025)


def test_one_true_effect_among_forty_is_confirmed():
    chance, truths = np.random.default_rng(2), [3 * MARGIN] + [0] * 39
    assert sum(0 in confirmed(chance, truths, 2) for _ in range(200)) >= 190


def test_what_the_screening_has_cleared_gets_no_more_games():
    chance = np.random.default_rng(4)
    screened = [
        finding(drawn(chance, *truth)) for truth in ((0, 0.01), (-2, 5), (30, 0.01), (3, 0.01))
    ]
    assert second_looks(screened) == {1: (0.5, 2), 2: (0.5, 2), 3: (2, 2)}


def test_the_hopeless_drop_out_and_the_best_seldom_does():
    chance, truths = np.random.default_rng(4), {"best": 0, "near": 1, "far": 12}
    kept = [finalists({k: drawn(chance, t, 1) for k, t in truths.items()}, 3) for _ in range(300)]
    assert all("best" in own and "far" not in own for own in kept)


def test_games_follow_the_weights_and_keep_to_the_budget():
    weights, costs = [1, 3, 1], [0.01, 0.01, 0.06]
    assert share_games(weights, costs, Budget(100)) == [1000, 3000, 1000]
    assert share_games(weights, costs, Budget(100, most_games=600)) == [200, 600, 200]

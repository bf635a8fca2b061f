"""Intervals against figures from other sources, and verdicts on either side of each threshold."""

import numpy as np
import pytest
from scipy import stats

from simlab.stats.estimates import Estimate, largest_gap, median, of_samples
from simlab.stats.finding import Finding, Standing, judged, standing
from simlab.studies.robust.repeats import FADES, HOLDS, REVERSES, UNSURE, retest

MARGIN = 2


def normal(value, error):
    return Estimate(value, 1000, lambda alpha: stats.norm.interval(1 - alpha, value, error))


def between(low, value, high):
    return Estimate(value, 1000, lambda alpha: (low, high))


@pytest.mark.parametrize(("tests", "z"), [(1, 1.960), (5, 2.576), (50, 3.291)])
def test_several_tests_share_the_five_percent(tests, z):
    assert normal(0, 1).bounds(tests) == pytest.approx((-z, z), abs=5e-4)


def test_the_largest_of_five_gaps_has_a_99_percent_interval():
    shares = [normal(share, 0.01) for share in (0.1, 0.2, 0.22, 0.24, 0.24)]
    gap = largest_gap(shares, 0.2)
    assert (gap.value, *gap.bounds()) == pytest.approx((0.1, 0.07424, 0.12576), abs=1e-5)


def test_the_median_of_a_hundred_lies_between_the_40th_and_the_61st():
    estimate = median(dict.fromkeys(range(1, 101), 1))
    assert (estimate.value, estimate.bounds()) == (50.5, (40, 61))


@pytest.mark.parametrize(("predicting", "half"), [(False, 1.963), (True, 4.809)])
def test_students_intervals_for_the_mean_and_for_one_more_value(predicting, half):
    """t = 2.776 and a variance of 2.5, times 1/5 for the mean and 6/5 for one more."""
    (estimate,) = of_samples(np.array([[1], [2], [3], [4], [5]]), predicting)
    assert estimate.bounds() == pytest.approx((3 - half, 3 + half), abs=5e-4)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ((2.1, 3, 4), Standing.MATTERS),
        ((2, 3, 4), Standing.REAL),
        ((0.1, 2, 4), Standing.REAL),
        ((0, 2, 4), Standing.OPEN),
        ((0.1, 1.9, 4), Standing.OPEN),
        ((0.1, 1, 2), Standing.OPEN),
        ((0.1, 1, 1.9), Standing.FINE),
        ((-1.9, 0, 1.9), Standing.FINE),
    ],
)
def test_the_verdict_at_each_threshold(effect, expected, sign):
    assert standing(between(*effect).shifted(0, sign), MARGIN, 1) == expected


def test_a_one_sided_claim_ignores_the_other_side_and_respects_what_is_allowed():
    assert standing(between(-5, -4, -3), MARGIN, 1, one_sided=True) == Standing.FINE
    assert standing(between(1, 3, 5), MARGIN, 1, one_sided=True, allowed=0.9) == Standing.REAL
    assert standing(between(2.1, 3, 5), MARGIN, 1, one_sided=True, allowed=0.9) == Standing.MATTERS
    assert standing(between(2.1, 3, 5), MARGIN, 1, one_sided=True, allowed=2.5) == Standing.OPEN
    assert standing(between(1, 3, 5), MARGIN, 1, one_sided=True, allowed=1) == Standing.OPEN


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("again", "expected"),
    [
        ((0.1, 2, 4), HOLDS),
        ((0.1, 1.9, 4), UNSURE),
        ((0, 2, 4), UNSURE),
        ((-4, -1, 2), UNSURE),
        ((-3, -1, 1.9), FADES),
        ((-3, -1, -0.1), REVERSES),
    ],
)
def test_a_retest_at_each_threshold(again, expected, sign):
    claim = Finding(
        topic="seat",
        subject="1",
        context={},
        effect=normal(5 * sign, 1),
        margin=MARGIN,
        unit="points",
    )
    assert retest(claim, between(*again).shifted(0, sign), 1) == expected


def test_an_effect_is_real_only_after_the_correction_for_many_tests():
    assert [judged(normal(2.2, 1), MARGIN, tests)["is_real"] for tests in (1, 5)] == [True, False]


@pytest.mark.parametrize(("capped", "expected"), [(0.5, Standing.FINE), (0.51, Standing.OPEN)])
def test_nothing_is_too_small_where_most_games_are_capped(capped, expected):
    assert judged(normal(0, 0.1), MARGIN, 1, capped=capped)["verdict"] == expected

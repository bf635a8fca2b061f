"""Intervals cover the luck of training, checked against a known truth."""

import numpy as np
import pytest

from simlab.engine.setup import learner_of
from simlab.stats.estimates import Moments, median_across
from simlab.stats.finding import judged
from simlab.stats.learners import PlayedBy
from simlab.stats.ratings import ratings


def share(chance, rates, deals=1000, lineages=0):
    who, moments = learner_of(np.arange(deals), len(rates)), Moments()
    played_by = PlayedBy(who == np.arange(len(rates))[:, None], lineages)
    moments.add(chance.random(deals) < np.array(rates)[who], np.ones(deals), played_by=played_by)
    return moments.mean(is_share=True)


def covers(estimate, truth, tests=1):
    low, high = estimate.bounds(tests)
    return low <= truth <= high


@pytest.mark.parametrize("luck", [0, 0.025, 0.07])
def test_a_share_is_covered_in_the_tails_too(luck):
    chance = np.random.default_rng(1)
    found = [share(chance, chance.normal(0.3, luck, 4)) for _ in range(1500)]
    assert 0.935 <= np.mean([covers(estimate, 0.3) for estimate in found]) <= 0.995
    assert np.mean([covers(estimate, 0.3, tests=10) for estimate in found]) >= 0.99


@pytest.mark.parametrize(("luck", "least"), [(0, 0.95), (0.025, 0.9), (0.07, 0.84)])
def test_forks_of_two_lineages_do_not_pass_for_four_learners(luck, least):
    chance = np.random.default_rng(6)
    rates = [np.repeat(chance.normal(0.3, luck, 2), 2) for _ in range(1500)]
    assert np.mean([covers(share(chance, own, lineages=2), 0.3) for own in rates]) >= least
    if luck > 0.05:
        assert np.mean([covers(share(chance, own), 0.3) for own in rates]) < 0.8


def test_luck_that_two_arms_share_cancels_in_their_difference():
    who, moments = learner_of(np.arange(4000), 4), Moments()
    wins = np.random.default_rng(2).random(4000) < np.array([0.1, 0.2, 0.4, 0.5])[who]
    ones = np.ones(4000)
    moments.add(wins, ones, wins, ones, played_by=PlayedBy(who == np.arange(4)[:, None]))
    assert moments.difference(is_share=True).bounds() == pytest.approx((0, 0), abs=0.002)


def test_a_median_is_covered():
    chance, covered = np.random.default_rng(3), []
    for _ in range(400):
        lengths = [np.rint(chance.normal(centre, 2, 300)) for centre in chance.normal(12, 1.5, 4)]
        histograms = [
            dict(zip(*np.unique(own, return_counts=True), strict=True)) for own in lengths
        ]
        covered.append(covers(median_across(histograms), 12))
    assert 0.94 <= np.mean(covered) < 1
    assert median_across([{9: 100, 10: 800, 11: 100}] * 4).bounds() == (10, 10)


def test_ratings_widen_when_the_learners_differ():
    def width(rates):
        match = share(np.random.default_rng(4), rates, 20_000)
        best, _ = ratings({("learned", "rival"): match})
        return best["high"] - best["low"]

    assert width([0.6] * 4) < 20 and width([0.45, 0.55, 0.65, 0.75]) > 130


def test_no_number_of_games_is_promised_against_training_luck():
    chance = np.random.default_rng(5)
    apart = judged(share(chance, [0.42, 0.5, 0.52, 0.6], 8000).shifted(-0.5), 0.02, 1)
    alike = judged(share(chance, [0.5] * 4).shifted(-0.5), 0.02, 1)
    assert apart["needs_learners"] and apart["games_needed"] is None
    assert not alike["needs_learners"] and alike["games_needed"] > 10_000

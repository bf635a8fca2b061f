"""The estimators against simulated games whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from simlab.pipeline.precision import next_look
from simlab.stats.estimates import Moments, largest_gap, median, of_samples, wilson
from simlab.stats.finding import Standing, games_needed, standing

STUDIES = 3000


def mean(values, counts=None, is_share=True):
    moments = Moments()
    moments.add(values, np.ones(len(values)) if counts is None else counts)
    return moments.mean(is_share)


def difference(changed, baseline, is_share=True):
    moments, ones = Moments(), np.ones(len(changed))
    moments.add(changed, ones, baseline, ones)
    return moments.difference(is_share)


def coverage(study, truth, studies=STUDIES):
    chance = np.random.default_rng(5)
    bounds = np.array([study(chance).bounds() for _ in range(studies)])
    return ((bounds[:, 0] <= truth) & (truth <= bounds[:, 1])).mean()


def paired_wins(chance, deals, gain, loss):
    throw = chance.random(deals)
    baseline = throw < 0.3
    return difference((baseline & (throw >= loss)) | (throw >= 1 - gain), baseline)


def paired_points(chance):
    baseline = chance.normal(40, 9, 300).round()
    return difference(baseline + 1.5 + chance.normal(0, 4, 300), baseline, is_share=False)


def clustered_boards(chance):
    """Four seats share their deal's luck, so counting them as independent would undercover."""
    luck = chance.beta(2, 2, 300)
    return mean(chance.binomial(4, luck), np.full(300, 4))


def sometimes_seated(chance):
    seats = chance.integers(0, 3, 400)
    return mean(chance.binomial(seats, 0.25), seats)


ORDINARY = {
    "yes or no": (lambda c: mean(c.random(300) < 0.3), 0.3),
    "split ties": (lambda c: mean(c.choice([0, 0.5, 1], 300, p=[0.6, 0.2, 0.2])), 0.3),
    "seats of one deal": (clustered_boards, 0.5),
    "a varying number of seats": (sometimes_seated, 0.25),
    "skewed rounds": (lambda c: mean(4 + c.geometric(0.3, 2000), is_share=False), 4 + 1 / 0.3),
    "paired wins": (lambda c: paired_wins(c, 400, 0.15, 0.1), 0.05),
    "paired points": (paired_points, 1.5),
    "unpaired": (lambda c: mean(c.random(300) < 0.4).minus(mean(c.random(300) < 0.3)), 0.1),
}


@pytest.mark.parametrize("design", ORDINARY)
def test_intervals_cover_93_to_97_percent(design):
    assert 0.93 <= coverage(*ORDINARY[design]) <= 0.97


@pytest.mark.parametrize("rate", [0.0006, 0.002, 0.005, 0.01, 0.02, 0.04])
def test_rare_outcomes_and_differences_are_covered(rate):
    assert coverage(lambda c: mean(c.random(300) < rate), rate, 1500) >= 0.93
    assert coverage(lambda c: mean(0.5 * (c.random(300) < rate)), rate / 2, 1500) >= 0.93
    assert coverage(lambda c: paired_wins(c, 300, rate, 0), rate, 1500) >= 0.93


def test_rare_differences_in_points_are_covered():
    def study(chance):
        baseline = chance.normal(40, 9, 300).round()
        return difference(baseline + 8 * (chance.random(300) < 0.005), baseline, is_share=False)

    assert coverage(study, 0.04, 1500) >= 0.93


def test_no_interval_collapses():
    same = np.full(200, 0.25)
    for estimate in (mean(np.zeros(200)), mean(np.ones(200)), mean(same), difference(same, same)):
        low, high = estimate.bounds()
        assert low <= estimate.value <= high and high - low > 0.005


def test_wilson_agrees_with_scipy():
    expected = stats.binomtest(81, 263).proportion_ci(method="wilson")
    assert wilson(81, 263) == pytest.approx(tuple(expected))


def test_batches_add_up_to_the_whole():
    values, in_batches = np.random.default_rng(1).random(500), Moments()
    for part in np.split(values, [100, 130]):
        in_batches.add(part, np.ones(len(part)))
    assert in_batches.mean(True).bounds() == pytest.approx(mean(values).bounds())


def test_twenty_four_blank_cards_seldom_raise_a_finding():
    def finds_something(chance, tests):
        effects = (
            difference(chance.random(200) < 0.25, chance.random(200) < 0.25) for _ in range(24)
        )
        return any(standing(effect, 0.02, tests).stands_out for effect in effects)

    chance = np.random.default_rng(2)
    assert np.mean([finds_something(chance, 24) for _ in range(400)]) <= 0.05
    assert np.mean([finds_something(chance, 1) for _ in range(100)]) > 0.4  # without the correction


def test_the_three_verdicts_and_the_games_that_would_tell():
    def edge(share, deals):
        return mean(np.arange(deals) < share * deals).shifted(-0.5)

    assert standing(edge(0.56, 5000), 0.02, 1) == Standing.MATTERS
    assert standing(edge(0.505, 50_000), 0.02, 1) == Standing.FINE
    assert standing(edge(0.54, 100), 0.02, 1) == Standing.OPEN
    assert standing(edge(0.54, games_needed(edge(0.54, 100), 0.02, 1)), 0.02, 1) == Standing.MATTERS


def test_playing_to_a_precision_keeps_coverage():
    def study(chance):
        wins = chance.random(500) < 0.2
        while True:
            low, high = (estimate := mean(wins)).bounds()
            if (more := next_look(len(wins), (high - low) / 2, 0.02, 10**6)) == len(wins):
                assert high - low <= 0.04
                return estimate
            wins = np.append(wins, chance.random(more - len(wins)) < 0.2)

    assert 0.93 <= coverage(study, 0.2, 1500) <= 0.97


def test_the_largest_gap_allows_for_having_been_picked():
    def study(chance):
        winners = chance.integers(0, 4, 400)
        return largest_gap([mean(winners == seat) for seat in range(4)], 0.25)

    assert coverage(study, 0, 500) >= 0.93


def test_median():
    estimate = median({3: 40, 4: 15, 9: 45})
    assert (estimate.value, estimate.bounds()) == (4, (3, 9))


def test_a_mean_over_few_overlays_is_covered_though_chapters_vary_unequally():
    spreads = np.linspace(0.02, 0.08, 18)

    def study(chance):
        return of_samples(chance.normal(0.7, spreads, (4, 18)))[chance.integers(18)]

    assert 0.93 <= coverage(study, 0.7, 1500) <= 0.98


@pytest.mark.parametrize("overlays", [2, 6])
def test_the_most_variable_chapter_is_covered_too(overlays):
    spreads = np.geomspace(0.025, 0.11, 18)

    def study(chance):
        return of_samples(chance.normal(0.7, spreads, (overlays, 18)))[-1]

    assert coverage(study, 0.7, 1500) >= 0.93


@pytest.mark.parametrize("wipe_out", [0.002, 0.02, 0.3])
@pytest.mark.parametrize("deals", [30, 150])
def test_a_steady_share_of_boards_is_covered_despite_rare_wipe_outs(deals, wipe_out):
    chance, hits, widths = np.random.default_rng(deals), [], []
    for _ in range(1000):
        boards = chance.uniform(0.9, 1, (deals, 4)) * (chance.random((deals, 4)) > wipe_out)
        alone, paired, counts = Moments(), Moments(), np.full(deals, 4)
        alone.add(boards.sum(axis=1), counts)
        paired.add(boards.sum(axis=1), counts, 0.95 * counts, counts)
        (low, high), (least, most) = (
            found.bounds() for found in (alone.mean(True, True), paired.difference(True, True))
        )
        hits.append((low <= 0.95 * (1 - wipe_out) <= high, least <= -0.95 * wipe_out <= most))
        widths.append((high - low) / np.ptp(alone.mean(True).bounds()))
    assert np.mean(hits, axis=0).min() >= 0.93
    assert np.mean(widths) < 1

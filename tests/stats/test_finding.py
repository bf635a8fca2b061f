"""What may be said of a claim, and how many games would settle it."""

import pytest
from harness.studies import rate
from scipy.stats import binom

from simlab.stats.finding import Standing, games_needed, judged, standing, standing_of


def test_a_lucky_game_does_not_promise_that_a_dozen_would_tell():
    assert games_needed(rate(1, 1).shifted(-0.5), 0.02, 1) > 1000
    assert games_needed(rate(34, 60).shifted(-0.5), 0.02, 1) > 2400


def chance_of(verdicts, edge, deals):
    """Summed over the likely numbers of wins, so it has no luck of its own."""
    wins = binom(deals, 0.5 + edge)
    least, most = map(int, wins.interval(0.9999))
    counts = range(least, most + 1)
    told = [n for n in counts if standing(rate(n, deals).shifted(-0.5), 0.02, 1) in verdicts]
    return wins.pmf(told).sum()


@pytest.mark.parametrize("deals", [200, 2000, 5000])
@pytest.mark.parametrize("edge", [0.015, -0.015, 0.02])
def test_an_edge_within_the_margin_is_seldom_said_to_matter(edge, deals):
    assert chance_of([Standing.MATTERS], edge, deals) < 0.03


def test_a_real_edge_is_still_found_and_a_large_one_matters():
    assert chance_of([Standing.MATTERS, Standing.REAL], 0.015, 5000) > 0.19
    assert chance_of([Standing.MATTERS], 0.05, 5000) > 0.98


def test_the_verdict_column_keeps_its_three_values():
    effect = rate(1070, 2000).shifted(-0.5)
    row = judged(effect, 0.02, 1)
    assert (row["verdict"], row["stands_out"], standing_of(row)) == (
        Standing.OPEN,
        True,
        Standing.REAL,
    )
    more = row["games_needed"]
    assert standing(rate(round(0.535 * more), more).shifted(-0.5), 0.02, 1) == Standing.MATTERS

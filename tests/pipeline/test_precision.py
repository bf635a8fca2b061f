"""Playing on until the intervals are narrow enough."""

import pytest

import simlab


def test_precision_stops_on_a_complete_prefix_or_says_that_it_hit_the_cap(coin):
    run = coin(precision=0.02)
    rates, deals = simlab.win_rates(run), run.table("games")["deal"]
    assert ((rates["high"] - rates["low"]) / 2).max() <= 0.02
    assert deals.tolist() == list(range(len(deals))) and len(deals) < 3000 and not run.partial
    capped = coin(precision=0.001, max_games=700)
    assert capped.games_played == 700 and not capped.plan.studies[0].outcome["precision_reached"]


def test_precision_gives_up_when_no_game_has_a_winner(play):
    keys = {"policies": "runner,human", "set": {"rules.max_rounds": 1}, "ladder": {}, "players": 2}
    run = play("into-the-woods", precision=0.01, **keys)
    assert run.games_played == 500 and not run.plan.studies[0].outcome["precision_reached"]


@pytest.mark.parametrize(
    "study",
    [
        {"sweep": {"rules.length": "1..50", "rules.padding": "0..3"}, "precision": 0.001},
        {
            "tune": {"move": {"rules.length": "1..50"}, "goals": {"rounds": "<3"}},
            "games": 4_000_000,
        },
    ],
)
def test_hours_of_precision_or_search_are_announced(coin, caplog, monkeypatch, study):
    monkeypatch.setattr("simlab.pipeline.execution.prepare", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        coin(**study)
    assert "hours" in caplog.text

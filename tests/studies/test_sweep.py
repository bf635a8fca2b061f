"""A grid of settings."""

import re

import numpy as np
import pytest
from harness.studies import COIN, verdicts

import simlab


def test_a_sweep_traces_the_truth(coin):
    run = coin(sweep={"rules.edge": "0..0.3:0.1", "rules.length": [3, 4]}, games=500)
    table = simlab.results(run)["sweep"]
    first = table.query("label == 'Win share of seat 1'")
    assert len(first) == 8 and (first["estimate"] - 0.5 - first["rules.edge"]).abs().max() < 0.06
    assert (table.query("measure == 'rounds'").eval("estimate == `rules.length`")).all()


def test_a_sweep_sees_past_its_first_and_last_value(coin):
    unordered = coin(sweep={"rules.edge": [0, 0.3, 0.001]}, games=300)
    assert "from 0 to 0.3: worse" in verdicts(unordered)
    choices = coin({"edge": 0.3}, sweep={"rules.edge_is": "kept,gone,flipped"}, games=300)
    assert "from kept to gone: better" in verdicts(choices)
    assert "nothing to compare" in verdicts(coin(sweep={"rules.length": 4}, games=5))


def test_a_sweep_finds_a_peak_between_equal_ends(play, tmp_path):
    path = tmp_path / "peaked.py"
    path.write_text(
        COIN.read_text().replace(
            '+ self.rules["rules.padding"]', '+ 4 * (self.rules["rules.idle"] == 2)'
        )
    )
    run = play(path, players=2, sweep={"rules.idle": "0..4"}, games=100)
    assert "from 0 to 2: different" in verdicts(run)


def test_a_huge_grid_is_refused_and_a_long_one_announced(coin, caplog, monkeypatch):
    grid = {"rules.length": "1..50", "rules.padding": "0..50", "rules.edge": "0..1:0.01"}
    with pytest.raises(simlab.SimlabError, match="257,550 arms; the limit is 2,000"):
        coin(sweep=grid)
    monkeypatch.setattr("simlab.pipeline.execution.prepare", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        coin(sweep={"rules.length": "1..50"}, games=10**6)
    assert re.search(r"50 arms and 50,000,000 games: roughly \d+ minutes on 1 core\.", caplog.text)


@pytest.mark.parametrize("values", [range(5, 8), (5, 6, 7), np.arange(5, 8), [*np.arange(5, 8)]])
def test_a_notebooks_values_will_do(values, coin):
    run = coin({"idle": np.int64(2)}, sweep={"rules.length": values}, games=3)
    assert set(run.table("games")["rounds"]) == {5, 6, 7}

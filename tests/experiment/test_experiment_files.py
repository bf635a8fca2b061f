"""Experiment files, the shipped ones among them."""

import pytest

from simlab.experiment.files import make_experiment
from simlab.report.answers import answers
from simlab.shipped import shipped

EXPERIMENTS = {path.name for path in shipped("experiments").glob("*.toml")}
THAT_TRAIN = (
    "a-longer-race.toml",
    "is-transforming-worth-it.toml",
    "which-cure-makes-the-seats-fair.toml",
    "do-character-powers-stay-balanced.toml",
    "does-it-work-with-five.toml",
)
#: Each has hundreds of Woodlands arms, most of them repeats under other assumptions.
THAT_RETEST = (
    "does-skill-win.toml",
    "does-the-chalice-slow-the-leader.toml",
    "is-the-timer-worth-grabbing.toml",
    "no-attack-cards.toml",
    "which-catch-up-rule-suits-woodlands.toml",
)


# The test of the tour plays the demo, and asks the same of it.
@pytest.mark.parametrize("name", sorted(EXPERIMENTS - {"demo.toml"}))
@pytest.mark.slow
def test_every_shipped_experiment_runs(play, name, monkeypatch):
    monkeypatch.setattr("simlab.runner.strong._SECONDS_OF_MATCH", 0)
    monkeypatch.setattr("simlab.runner.matches._FEWEST_GAMES", 2)
    monkeypatch.setattr("simlab.players.roster._STRONG_SAMPLES", 2)
    smaller = {"set": {"policy.all.training": 0}} if name in THAT_TRAIN else {}
    if name in THAT_RETEST:  # their `only` is still checked, and the unchanged repeat played
        smaller = {"set": {"story": "red"}}
        monkeypatch.setattr("simlab.studies.robust.variations.is_chosen", lambda *_: False)
        monkeypatch.setattr("simlab.studies.robust.points.is_chosen", lambda *_: False)
    run = play(name, games=6, jobs=2, **smaller)
    assert not run.partial and all(answer.results.tables for answer in answers(run))


def test_every_path_in_a_file_is_relative_to_it(tmp_path):
    (path := tmp_path / "e.toml").write_text("""
        game = "into-the-woods"
        policy.rival.like = "thief"
        [[run]]
        sweep.components.deck = "a.csv, b.csv"
        [[run]]
        policy.rival.file = "mine.py"
        tune = { move.components.deck = ["a.csv", "b.csv"], goals.rounds = "1..2" }
    """)
    sweep, tune = make_experiment(str(path), {}).run
    decks = {"components.deck": [str(tmp_path / "a.csv"), str(tmp_path / "b.csv")]}
    assert sweep.sweep == tune.tune.move == decks
    assert (sweep.policy["rival"].like, tune.policy["rival"].like) == ("thief", None)

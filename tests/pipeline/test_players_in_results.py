"""What results say of their players: training luck, weakness, and tiers of skill."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from harness.studies import COIN, rate, verdicts

import simlab
from simlab.engine.setup import Weights, learner_of
from simlab.pipeline import precision
from simlab.report.answers import answers
from simlab.report.document import Table, Text
from simlab.report.full_form import summary_blocks
from simlab.stats.finding import Finding
from simlab.store.run import Run
from simlab.studies.robust.tiers import tier_findings

STORED = Path(__file__).parent.parent / "stored" / "release-0.1.0"


def as_if_learned(run, learners=4):
    for arm in run.plan.arms:
        weights = Weights("made-up", learners, b"")
        lineup = tuple(replace(policy, weights=weights) for policy in arm.setup.lineup)
        arm.setup = replace(arm.setup, lineup=lineup)
    return run


@pytest.fixture
def moody(play, tmp_path):
    """Seat 1 wins 30%, 40%, 60% or 70% of the games, by the deal's learner."""
    path = tmp_path / "moody.py"
    text = COIN.read_text().replace(
        "        self.throw =",
        "        self.mood = (-0.2, -0.1, 0.1, 0.2)[learner_of(chance.deal, 4)]\n"
        "        self.throw =",
    )
    text = text.replace("first = 1 /", "first = self.mood + 1 /")
    path.write_text(f"from simlab.engine.setup import learner_of\n{text}")
    return lambda **keys: play(path, players=2, **keys)


def test_learners_that_disagree_widen_the_interval_and_are_named_once(moody):
    run = moody(games=2000)
    assert "learners" not in simlab.win_rates(run)
    seat = simlab.win_rates(as_if_learned(run)).iloc[0]
    games = run.table("games")
    won = run.table("players").query("seat == 1")["win_share"].to_numpy()
    own = games.assign(won=won).groupby(learner_of(games["deal"].to_numpy(), 4))["won"].mean()
    assert (seat["learners_low"], seat["learners_high"]) == pytest.approx((own.min(), own.max()))
    assert seat["high"] - seat["low"] == pytest.approx(3.182 * own.std(), rel=0.02)
    told = verdicts(run)
    assert told.count("the 4 learners give") == 1
    assert "policy.scissors.learners" in told and "would tell" not in told
    tables = [block for block in summary_blocks(run, answers(run)) if isinstance(block, Table)]
    assert any("Learners give" in block.cells for block in tables)


def test_learners_that_agree_are_not_mentioned_but_a_lone_one_is(coin):
    run = coin(games=500)
    assert "train" not in verdicts(as_if_learned(run))
    assert "Only one scissors player was trained" in verdicts(as_if_learned(run, 1))


def test_precision_stops_where_games_cannot_help(moody, monkeypatch):
    monkeypatch.setattr(precision, "Run", lambda folder: as_if_learned(Run(folder)))
    run = as_if_learned(moody(precision=0.03))
    assert run.games_played == 1068 and run.plan.studies[0].outcome["needs_learners"]
    texts = [block.text for block in summary_blocks(run, answers(run)) if isinstance(block, Text)]
    assert any("short of --precision" in text and ".learners" in text for text in texts)


def test_a_weak_player_is_named_with_a_command_for_a_stronger_one(coin):
    run = coin({"edge": 0.3}, policies="random", games=200)
    assert shlex.split(verdicts(run).partition("Ask a stronger one: ")[2]) == [
        *("simlab", "run", str(COIN), "--players", "2", "--policies", "strong"),
        *("--set", "rules.edge=0.3"),
    ]
    assert "rests on random" in simlab.findings(run)["caution"][0]
    assert "weak" not in verdicts(coin(games=20))
    assert "these players only" in verdicts(coin(policies="random,rock", games=20))
    assert "these players" not in verdicts(coin(policies="random,rock", games=20, ladder={}))


def test_the_releases_runs_warn_of_the_planner(command):
    studies = json.loads(command("summary", STORED / "into-the-woods", "--json").stdout)["studies"]
    last = {study["kind"]: study["verdicts"][-1] for study in studies}
    for kind in ("restrict", "cards"):
        assert f"Ask a stronger one: simlab {kind} into-the-woods" in last[kind]
    assert "weak" not in last["ladder"]


def test_robust_tells_an_edge_among_casual_players_only(play, tmp_path):
    path = tmp_path / "tiers.py"
    text = COIN.read_text().replace("tries_skill_tiers = False", "")
    text = text.replace(
        "{hand: _favouring(hand) for hand in HANDS}",
        'dict(zip(("casual", "strong", "usual"), map(_favouring, HANDS)))',
    )
    # Only those who throw rock first give seat 1 its edge.
    text = text.replace(
        'if ending == "tie":',
        'if not self.hands:\n            return None\n        if ending == "tie":',
    )
    path.write_text(text.replace("+ sign *", "+ (self.hands[0] == 0) * sign *"))
    run = play(path, players=2, set={"rules.edge": 0.2}, robust={"only": "policies"}, games=800)
    (finding,) = simlab.findings(run).to_dict("records")
    assert "seat 1's edge shows among casual players only: " in finding["finding"]
    assert finding["finding"].endswith("among strong ones.") and finding["subject"] == "1"
    assert finding["estimate"] == pytest.approx(0.2, abs=0.05)
    assert finding["finding"] in verdicts(run)


@pytest.mark.parametrize(
    ("strong", "how"),
    [
        (rate(5000, 10_000), "only"),
        (rate(5400, 10_000), "larger"),
        (rate(4500, 10_000), "reversed"),
        (rate(25, 50), ""),
    ],
)
def test_only_is_said_just_where_the_difference_is_shown(strong, how):
    def claim(share):
        place = {"topic": "seat", "subject": "1", "context": {"players": 2}}
        return Finding(**place, effect=share.shifted(-0.5), margin=0.02, unit="share")

    casual = claim(rate(6000, 10_000))
    found = {"casual": {casual.key: casual}, "strong": {casual.key: claim(strong)}}
    (one,) = tier_findings([claim(rate(50, 100))], found, ("casual", "strong"))
    assert (one.facts["tier"].players, one.facts["tier"].how) == ("casual", how)

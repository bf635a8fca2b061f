"""Sides, co-operation, own measures and lead changes, in games whose answers are known."""

import random
from pathlib import Path

import pytest

import simlab
from simlab.adapters import registry
from simlab.engine.turns import OVER
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

HARNESS = Path(__file__).parents[2] / "harness"
AMBUSH, FLOOD = HARNESS / "ambush.py", HARNESS / "flood.py"
LEAPFROG = """
from simlab import TurnGame

class Leapfrog(TurnGame):
    name = "leapfrog"
    def __init__(self, players, settings, chance):
        self.gains, self.points = [1, 0, 0, 2, 1, 0, 2, 0, 0, 1], [0, 0]
    def seat_to_move(self): return len(self.gains) % 2
    def options(self): return ["go"]
    def view(self, seat): return seat
    def play(self, option):
        seat = self.seat_to_move()
        self.points[seat] += self.gains.pop(0)
    def scores(self): return self.points
    def winners(self): return None if self.gains else [0]
"""


def covers(row, truth):
    slack = (row.high - row.low) / 2  # twice the interval, so that no fair seed fails
    return row.low - slack <= truth <= row.high + slack and slack < 0.06


def edited(game, folder, old, new):
    assert old in game.read_text()
    (folder / game.name).write_text(game.read_text().replace(old, new))
    return folder / game.name


def rates(run, by, **targets):
    return simlab.win_rates(run, targets).query("by == @by").set_index("group")


def topics(run, **targets):
    return list(simlab.findings(run, targets=targets).topic)


def test_one_against_many_is_judged_by_sides_and_not_by_seats(play, tmp_path, monkeypatch):
    run = play(AMBUSH, games=1000)
    seats = run.table("players")
    assert seats.side.tolist()[:4] == ["Wolf", "Village", "Village", "Village"]
    assert (seats.won == (seats.win_share > 0)).all()
    monkeypatch.setattr(registry, "_from_file", None)  # reading executes nothing
    run = simlab.load(run.path)
    wolf = rates(run, "side").loc["Wolf"]
    assert covers(wolf, 0.7) and wolf.par == 0.5
    (finding,) = simlab.findings(run).itertuples()
    assert (finding.topic, finding.subject) == ("side", "Wolf")
    assert "the target is 50.0%, an equal share" in finding.finding
    assert topics(run, side={"wolf": "60..80%"}) == []
    assert topics(run, side={"wolf": "<40%"}) == topics(run, side={"wolf": 0.9}) == ["side"]
    assert rates(run, "side", side={"wolf": "70%"}).par.tolist() == pytest.approx([0.3, 0.7])
    simlab.write_report(run, out=tmp_path / "report.md")


def test_targets_come_from_flags(command):
    done = command("run", AMBUSH, "--jobs", 1, "--out", "a", "--target", "side.wolf=60%..80%")
    assert "the target is 60.0% to 80.0%. On target." in done.stdout
    said = command("summary", "a", "--target", "side.Wolf=30%", "--target", "side.wolv=1%").stdout
    assert "the target is 30.0%. Off target." in said
    assert "side.wolv is not used" in said
    for wrong in ("side.wolf=40", "side=40%", "lost=60%..40%", "lost=many"):
        assert command("summary", "a", "--target", wrong).returncode == 2


def test_with_hidden_teams_a_seat_is_judged_given_its_sides(play):
    fair = play(AMBUSH, games=4000, set={"rules.hidden": True}, seed=2)
    assert topics(fair) == ["side"]
    unfair = play(AMBUSH, games=4000, set={"rules.hidden": True, "rules.wolf": 3, "rules.first": 6})
    first = rates(unfair, "seat").loc["1"]
    assert covers(first, 0.9 / 4 + 3 / 4 * 0.7 / 3) and first.verdict == "matters"
    assert first.par == pytest.approx(0.25, abs=0.02)


def test_sides_and_own_measures_are_compared_swept_and_tuned(play):
    run = play(AMBUSH, games=600, compare={"rules.wolf": 5})
    found = simlab.results(run)["differences"].set_index("label")
    assert covers(found.loc["Win rate of side Wolf"], -0.2)
    assert found.direction["Win rate of side Wolf"] == "better"
    assert found.estimate["Margin of roll"] == pytest.approx(-2)
    assert found.verdict["Margin of roll"] == "matters" and found.baseline["bites"] == 2
    assert "seat" not in set(found.measure)
    assert run.table("players").bites.isna().mean() == 0.75

    swept = simlab.results(play(AMBUSH, games=50, sweep={"rules.wolf": [0, 10]}))["sweep"]
    assert swept.query("label == 'Win rate of side Wolf'").estimate.tolist() == [0, 1]
    assert swept.query("measure == 'Margin of roll'").estimate.diff().iloc[1] == pytest.approx(10)

    goals = {"side.wolf": "45%..55%", "margin of roll": "-1..0", "side_edge": "<5%"}
    tuned = play(AMBUSH, games=400, tune={"move": {"rules.wolf": "4..7"}, "goals": goals})
    assert tuned.plan.studies[0].outcome["best"] == {"rules.wolf": 5}


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"bites"', '"Score"', "cannot call a measure 'Score'"),
        ('"bites"', '"margin_of_roll"', "has both"),
        ('"bites"', 'f"bites {self.die}"', r"line \d+, must give the same names every time"),
        ("else None}", 'else "none"}', "a number for 'bites', not 'none'"),
        ("self.needed - self.die", "self.neded", r"ambush.py, line \d+ .*AttributeError"),
        ('self.wolf else "Village"\n\n', "self.wolf else None\n\n", r"side\(\), at line \d+"),
        ("            return None", "            return []", "None while the game goes on"),
    ],
)
def test_a_mistake_in_a_member_is_named(old, new, told, play, tmp_path):
    with pytest.raises(simlab.SimlabError, match=told):
        play(edited(AMBUSH, tmp_path, old, new), games=20)


def test_a_side_that_is_no_name_is_left_alone(play, command, tmp_path):
    game = edited(
        FLOOD, tmp_path, "    def scores", "    def side(self, seat): return 1\n    def scores"
    )
    assert "side" not in play(game, games=2).table("players")
    assert "no use of the method `side`" in command("check", game).stdout


@pytest.mark.parametrize("roles", ["", "    def side(self, seat): return f'role {seat}'\n"])
def test_a_cooperative_game_gives_its_losses_by_player_count(roles, play, command, tmp_path):
    run = play(edited(FLOOD, tmp_path, "    def scores", f"{roles}    def scores"), games=600)
    assert set(run.table("games").outcome) == {"won", "shared", "lost"}
    tables = simlab.results(run)
    assert tables["losses"].players.tolist() == [1, 2, 3] and "win_rates" not in tables
    assert all(covers(row, 1 - 0.8**row.players) for row in tables["losses"].itertuples())
    assert set(tables["health"].query("measure == 'capped'").estimate) == {0}
    assert topics(run) == []
    (finding,) = simlab.findings(run, targets={"lost": "30%..55%"}).finding
    assert finding.startswith("With 1 player, ")
    lost = run.table("games").query("outcome == 'lost'").game_id.iloc[0]
    assert "The game is lost after" in command("replay", run.path, lost, "--trust").stdout


def test_cooperating_policies_each_get_a_table(play):
    run = play(FLOOD, games=600, players=2, policies=["bailer", "random"], ladder={})
    assert covers(simlab.results(run)["leads"].iloc[0], 0.8**2 - 0.65**2)


def test_search_seeks_the_common_win_and_not_its_own_score(play):
    run = play(FLOOD, games=6, players=3, policies=["search"], set={"rules.leaks": 0})
    assert run.table("players").won.all() and not run.table("players").score.any()


@pytest.mark.parametrize(
    ("game", "players", "payoffs"),
    [(FLOOD, 2, {(0, 0), (1, 1)}), (AMBUSH, 4, {(1, 0, 0, 0), (0, 1, 1, 1)})],
)
def test_a_learner_is_paid_in_full_for_its_teams_win(game, players, payoffs):
    setups = Setups(Part(game=str(game), policies=["random"]))
    engine = setups.game.engine(setups.make({"players": players}))
    environment, paid, picks = engine.environment(), set(), random.Random(1)
    for deal in range(30):
        with environment.dealt(1, deal):
            while environment.to_move() != OVER:
                environment.play(picks.choice(environment.options))
            paid.add(tuple(environment.payoffs()))
    assert paid == payoffs


def test_scores_give_lead_changes_and_their_spread(play, tmp_path):
    (tmp_path / "leapfrog.py").write_text(LEAPFROG)  # 1:0, 1:2, 2:2, 4:2, 4:3
    run = play(tmp_path / "leapfrog.py", games=10)
    game = run.table("games").iloc[0]
    assert (game.rounds, game.lead_changes, game.settled_round, game.comeback) == (5, 2, 4, True)
    tables = simlab.results(run)
    health = tables["health"].set_index("measure").estimate
    assert health[["settled", "top_score", "score_gap"]].tolist() == pytest.approx([0.8, 4, 1])
    spread = tables["score_spread"].iloc[0]
    assert (spread.estimate, spread.lowest, spread.highest) == (0.5, 3, 4)
    simlab.write_report(run, out=tmp_path / "report.html")


def test_scores_that_change_the_game_are_not_asked_for_in_play(play, tmp_path):
    text = LEAPFROG.replace("return self.points", "self.points[1] += 1; return self.points")
    (tmp_path / "leapfrog.py").write_text(text)
    run = play(tmp_path / "leapfrog.py", games=1)
    assert run.table("players").score.tolist() == [4, 4]
    assert "lead_changes" not in run.table("games")

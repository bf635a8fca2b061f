"""The match that chooses `strong`. The fake learner picks 6 after a tenth of its training."""

from dataclasses import replace

import pytest
from training.conftest import PICK

import simlab
from simlab import SimlabError
from simlab.players.search import SEARCH

TRAINED, UNTRAINED = {"policy.strong.training": 0.1}, {"policy.strong.training": 0}


def strong(run):
    return run.plan.arms[0].setup.lineup[0]


@pytest.mark.parametrize("players", [1, 2, 3])
def test_the_better_player_is_chosen(players, pick):
    assert strong(pick(policies="strong", players=players, set=TRAINED)).weights.learners == 4

    run = pick(policies="strong", players=players, set=UNTRAINED)
    assert (strong(run).name, strong(run).source.name) == ("strong", "steady")
    assert (strong(run).weights, list(run.path.glob("*.npz"))) == (None, [])
    assert set(run.table("players")["score"]) == {1}


@pytest.mark.parametrize(
    ("training", "source", "dials"),
    [
        (0.125, "simlab.learned", {"look": 3, "samples": 4}),
        (0, "simlab.search", {"simulations": SEARCH.dials[0].default // 2}),
    ],
)
def test_a_game_that_can_be_redrawn_has_candidates_that_look_ahead(
    training, source, dials, play, stages, tmp_path
):
    text = PICK.read_text().replace('name = "pick"', 'name = "pick"\n    open_information = True')
    turned = {"policy.strong.training": training, "policy.strong.thinking": 0.5}
    (tmp_path / "open.py").write_text(text)  # the picks are not in the view, so copies would cheat
    run = play(tmp_path / "open.py", policies="strong", players=2, games=2, set=turned)
    assert strong(run).source.name != "simlab.search" and strong(run).dials.get("samples", 1) == 1
    (tmp_path / "open.py").write_text(text.replace("return self.highest", "return self.picks"))
    run = play(tmp_path / "open.py", policies="strong", players=2, games=2, set=turned)
    assert strong(run).source.name == source
    assert dials.items() <= strong(run).dials.items()
    assert set(run.table("players")["score"]) == {5}


def test_the_favourite_stays_after_a_draw(pick):
    run = pick(policies="strong", set={"policy.strong.training": 0.025})
    assert strong(run).source.name == "simlab.learned"


def test_the_choice_is_told_once_per_player_count_and_cached(pick, caplog):
    keys = {"policies": "strong", "set": UNTRAINED, "players": [1, 2]}
    run = pick(sweep={"rules.highest": "3..5"}, **keys)
    solo, duel = (line for line in run.plan.games["pick"].caveats if "strong is" in line)
    assert solo.startswith("With 1 player, strong is the game's own 'steady', at roughly 0.000")
    assert "led learned by 1 in mean score" in solo
    assert "led learned by 100 points of win share" in duel
    assert duel in caplog.text
    pick(sweep={"rules.highest": "3..5"}, seed=5, **keys)
    assert caplog.text.count("Choosing strong") == 2


def test_its_dials_carry_over_and_are_held_to_on_resuming(pick):
    keys = {"policies": "strong", "players": 2, "jobs": 1}
    run = pick(set={**UNTRAINED, "policy.strong.mistakes": 0.5}, **keys)
    assert (strong(run).dials["mistakes"], strong(run).dials["aim"]) == (0.5, 1)

    respelt = {"policy.all.training": 0, "policy.all.mistakes": 0.5}
    longer = simlab.run(PICK, out=run.path, resume=True, set=respelt, games=12, **keys)
    assert (longer.games_played, strong(longer)) == (12, strong(run))
    with pytest.raises(SimlabError, match=r"policy\.strong\.mistakes was 0\.5 and is now 0\. "):
        simlab.run(PICK, out=run.path, resume=True, set=UNTRAINED, **keys)


def test_arms_that_come_later_get_the_same_player(pick, caplog):
    tune = {"move": {"rules.highest": "4..6"}, "goals": {"median_rounds": "5..6"}, "trials": 2}
    run = pick(policies="strong", set=TRAINED, tune=tune)
    *tried, baseline, _ = (arm.setup.lineup for arm in run.plan.arms)
    assert all(lineup == (strong(run),) for lineup in tried)
    assert replace(baseline[0], weights=None) == replace(strong(run), weights=None)
    assert {arm.games for arm in run.plan.arms} == {8, 32}
    assert caplog.text.count("strong is") == 1

"""A setting or change that can do nothing says so, and is not advised more games."""

import pytest
from harness.studies import COIN, verdicts

import simlab
from simlab.adapters.registry import game_of
from simlab.experiment.builder import Builder
from simlab.experiment.files import make_experiment
from simlab.experiment.setups import Setups
from simlab.pipeline.planning import make_plan
from simlab.runner.training_groups import rules_of
from simlab.studies.registry import load_study

WOODS = "into-the-woods"


def planned(game, **keys):
    return make_plan(make_experiment(str(game), keys))


def test_a_hand_beyond_its_limit_names_the_limit(play, caplog):
    run = play(WOODS, compare={"rules.opening_hand": 6}, policies=["random"], games=40)
    cause = "rules.opening_hand=6 deals only 4 cards: raise rules.hand_limit_1 as well."
    assert cause in caplog.text
    assert f"in 40 deals, every game went exactly the same. {cause}" in verdicts(run)
    assert simlab.results(run)["differences"]["games_needed"].isna().all()


@pytest.mark.parametrize(
    ("games", "verdict"), [(20, "can't tell yet"), (150, "too small to matter")]
)
def test_a_setting_that_a_game_never_reads_needs_no_more_games(coin, games, verdict):
    run = coin(compare={"rules.idle": 3}, games=games)
    rows = simlab.results(run)["differences"]
    assert f"It touches at most {3 / games:.1%} of games" in verdicts(run)
    assert rows["games_needed"].isna().all() and "would tell" not in verdicts(run)
    assert set(rows.query("measure == 'seat'")["verdict"]) == {verdict}


def test_a_change_that_one_game_felt_is_not_called_idle(coin):
    assert "exactly the same" not in verdicts(coin(compare={"rules.edge": 0.02}, games=200))


@pytest.mark.parametrize(
    ("game", "settings", "told"),
    [
        (WOODS, {"rules.cards_per_square": 5}, "who go by rules.cards_per_square_two_players"),
        (WOODS, {"copies.potion": 0, "card.potion.house_rule": "played: draw"}, "potion is 0"),
        ("woodlands", {"story": "red", "rules.coach": "optional"}, "rules.coach does nothing"),
        ("woodlands", {"rules.treasure_cards": False, "policy.all.card_worth": 9}, "card_worth"),
        ("woodlands", {"rules.treasure_cards": False, "copies.red-gem": 9}, "cards is false"),
    ],
)
def test_an_idle_setting_is_named_before_anything_is_played(game, settings, told, caplog):
    plan = planned(game, players=[2], set=settings)
    assert told in caplog.text and told in " ".join(plan.games[game].caveats)


def test_a_setting_that_works_in_one_story_is_not_called_idle(caplog):
    planned("woodlands", players=[2], set={"rules.coach": "optional"})
    planned(WOODS, set={"rules.opening_hand": 5, "rules.hand_limit_1": 5})
    assert not caplog.text


@pytest.mark.parametrize(
    "change", [{"rules.opening_hand": 6}, {"level.3.house_rule": "setup: draw"}]
)
def test_a_learner_is_not_trained_for_an_idle_change(change):
    setups = [arm.setup for arm in planned(WOODS, compare=change).arms]
    assert setups[0] != setups[1]
    assert rules_of(game_of(setups[0]), setups[0]) == rules_of(game_of(setups[1]), setups[1])


@pytest.mark.parametrize(("key", "is_told"), [("rules.idle", True), ("rules.length", False)])
def test_learners_cannot_hide_that_an_own_game_ignores_a_setting(key, is_told, caplog):
    plan = planned(COIN, compare={key: 3}, policies=["learned"], games=10)
    (study,) = plan.studies
    load_study("compare").check(Builder(plan, Setups(study.part)), study)
    assert (f"{key} changed nothing in 200 games of random play" in caplog.text) == is_told

"""Who is trained, on what and for how long. The learner itself is a fake."""

import shutil
from collections import Counter

import numpy as np
import pytest
from training import fake_learner
from training.conftest import PICK

import simlab
from simlab import SimlabError
from simlab.adapters.registry import find_game
from simlab.engine.game import PolicyFailure
from simlab.players.weights import pack, unpack
from simlab.runner.training_groups import default_rules, rules_of

#: The stages that each learner has had at the usual effort, and those of all learners together.
OF_EACH, IN_ALL, FOR_A_CHANGE = 31, 66, 16
QUICK = {"policy.learned.training": 0.1}


def weights(run):
    return [arm.setup.lineup[0].weights for arm in run.plan.arms]


def aims(run):
    return [int(unpack(found)[0]["aim"]) for found in weights(run)]


def caveats(run):
    return " ".join(run.plan.games["pick"].caveats)


def highest_in(stage):
    return sorted({settings["rules.highest"] for settings in stage.settings})


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(find_game(str(PICK)), "compiled", True)


@pytest.fixture
def shipped(tmp_path, monkeypatch, compiled):
    """Four learners that have had two stages each."""
    found = pack([{"aim": np.array(2), "trail": np.array(number)} for number in range(4)])
    (tmp_path / "2.npz").write_bytes(found.data)
    monkeypatch.setattr(find_game(str(PICK)), "shipped_weights", lambda _: tmp_path / "2.npz")
    return found


def test_a_game_is_learned_from_nothing_once(pick, stages, caplog):
    run = pick()
    assert (aims(run), len(stages), weights(run)[0].learners) == ([OF_EACH], IN_ALL, 4)
    assert set(unpack(weights(run)[0])[3]) == {"aim", "trail", "rows"}
    assert len({int(learner["trail"]) for learner in unpack(weights(run)[0])}) == 4
    assert set(run.table("players")["score"]) == {5}
    assert caplog.text.count("Training the learned player of pick from nothing") == 1

    again = pick(seed=7, games=20, policies="casual")
    assert (weights(again), len(stages)) == (weights(run), IN_ALL)
    assert caplog.text.count("Training") == 1


def test_the_dials_set_effort_learners_and_luck(pick, stages):
    quick = {**QUICK, "policy.learned.learners": 2}
    run = pick(set=quick)
    assert sum(stage.phase.work for stage in stages) == pytest.approx(IN_ALL / 2 / 10)
    assert weights(run)[0].learners == 2
    assert weights(run) != weights(pick(set={**quick, "policy.learned.training_seed": 1}))


def test_one_network_plays_all_player_counts(pick, stages):
    run = pick(players=[2, 3])
    assert (len(set(weights(run))), len(stages)) == (1, IN_ALL)
    assert {stage.counts for stage in stages} == {(2, 3)}


def test_a_compiled_game_has_learners_for_each_count_within_one_budget(pick, stages, compiled):
    assert aims(pick(players=[2, 3])) == [25, 25]
    assert Counter(stage.counts for stage in stages) == {(2,): 100, (3,): 100}


@pytest.mark.parametrize("kind", ["plain", "compiled", "shipped"])
def test_an_arm_has_the_players_of_a_plain_run_of_it(kind, pick, learner_cache, request):
    if kind != "plain":
        request.getfixturevalue(kind)
    compared = weights(pick(compare={"rules.highest": 9}))
    shutil.rmtree(learner_cache)
    assert compared == [*weights(pick()), *weights(pick(set={"rules.highest": 9}))]
    assert len(set(compared)) == 2


def test_a_change_trains_on_from_the_unchanged_game_and_is_no_better_trained(pick, stages):
    pick()
    stages.clear()
    run = pick(sweep={"rules.highest": "5..7"})
    assert aims(run) == [OF_EACH] * 3
    assert Counter(str(highest_in(one)) for one in stages) == dict.fromkeys(
        ["[6]", "[7]"], FOR_A_CHANGE
    )
    assert "habits carry" not in caveats(run)


def test_from_starts_with_another_runs_learners(pick, stages, command, tmp_path):
    before = pick()
    stages.clear()
    edited = tmp_path / "edited.py"
    edited.write_text(PICK.read_text().replace('"rules.highest", 5', '"rules.highest", 40'))
    words = ("run", edited, "--policies", "learned", "--players", 2, "--games", 8, "--jobs", 1)
    assert command(*words, "--from", before.path, "--out", "after").returncode == 0
    assert (aims(simlab.load(tmp_path / "after")), len(stages)) == ([OF_EACH + 6], FOR_A_CHANGE)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("nowhere", "does not exist"),
        ("scripted", "no trained player played in"),
        ("another game", "is a run of .*, not of pick"),
        ("another kind", "are of another kind"),
    ],
)
def test_from_refuses_a_run_without_fitting_learners(other, message, pick, coin, monkeypatch):
    def of_a_compiled_game():
        with monkeypatch.context() as patch:
            patch.setattr(find_game(str(PICK)), "compiled", True)
            return pick(set=QUICK).path

    folder = {
        "nowhere": lambda: "nowhere",
        "scripted": lambda: pick(policies="steady").path,
        "another game": lambda: coin(games=4).path,
        "another kind": of_a_compiled_game,
    }[other]()
    with pytest.raises(SimlabError, match=message):
        pick(from_run=str(folder))


def test_ignored_tags_get_lineages_and_the_best_plan_takes_over(pick, stages, monkeypatch):
    monkeypatch.setattr(fake_learner, "PLANS", {"dull": 3.0, "high": 2.0, "untried": 1.0})
    with monkeypatch.context() as patch:
        patch.setattr(fake_learner, "LOWEST_AIM", 19)  # so that the game has room for better play
        run = pick()
    assert Counter(stage.phase.plan for stage in stages) == {
        "": IN_ALL - 40,
        "dull": 20,
        "high": 20,
    }
    assert {int(one["aim"]) for one in unpack(weights(run)[0])} == {OF_EACH + 20}
    assert run.plan.games["pick"].report_cards[0].plans == {"dull": 0, "high": 1}
    assert {stage.phase.league.learners for stage in stages if stage.phase.league} == {2}


def test_more_training_buys_more_plans_and_longer_lineages(pick, stages, monkeypatch):
    monkeypatch.setattr(fake_learner, "PLANS", dict.fromkeys("abcdef", 1.0))
    (aim,) = aims(pick(set={"policy.learned.training": 4}))
    assert {stage.phase.plan for stage in stages} == {"", *"abcd"}
    assert sum(stage.phase.work for stage in stages) == pytest.approx(4 * IN_ALL)
    assert aim > 3 * OF_EACH


def test_shipped_weights_need_no_training_and_are_where_it_starts(pick, stages, shipped):
    assert (weights(pick()), stages) == ([shipped], [])
    assert aims(pick(compare={"rules.highest": 6})) == [2, 2 + 6]
    assert highest_in(stages[0]) == [6]


def test_shipped_learners_are_never_counted_twice(pick, shipped):
    run = pick(set={"policy.learned.learners": 8})
    assert weights(run) == [shipped]
    assert "the 4 shipped learners" in caveats(run)


def test_repeats_share_the_studys_learners_unless_their_rules_differ(pick, stages, shipped):
    run = pick(robust={"only": ["rules.reading"]})
    assert aims(run) == [2, 2, 8]
    (settings,) = stages[0].settings
    assert (settings["rules.highest"], settings["rules.reading"]) == (5, 1)


def test_a_search_trains_once_on_a_spread_of_its_settings(pick, stages, shipped):
    tune = {"move": {"rules.highest": "2..40"}, "goals": {"median_rounds": "5..6"}, "trials": 3}
    run = pick(tune=tune)
    *tried, baseline, winner = weights(run)
    assert len(tried) > 1 and len(set(tried)) == 1
    best = run.plan.studies[0].outcome["best"]
    spread = highest_in(stages[0])
    assert (spread[0], spread[-1], len(spread)) == (2, 40, 12)
    assert sum(len(stage.settings) > 1 for stage in stages) == 4 * 18
    assert "habits carry" in caveats(run)
    assert [baseline, winner] == [shipped, *weights(pick(set=best))]


def test_some_settings_are_nothing_to_a_learner():
    game = find_game("into-the-woods")
    default = default_rules(game, 2)

    def is_default(changes):
        changed = default_rules(game, 2)
        changed.settings.update(changes)
        return rules_of(game, changed) == default

    assert is_default({"rules.max_rounds": 30, "study.opening_card": "Potion"})
    assert not is_default({"rules.board_length": 8})


def test_no_training_from_nothing_is_a_caveat(pick, stages):
    run = pick(set={"policy.learned.training": 0})
    assert "not trained for these rules. It knows nothing" in caveats(run)
    assert (set(run.table("players")["score"]), stages) == ({0}, [])


def test_no_training_is_a_caveat_only_for_other_rules(pick, stages, shipped):
    assert "not trained" not in caveats(pick(set={"policy.learned.training": 0}))
    run = pick(set={"policy.learned.training": 0, "rules.highest": 9})
    assert "not trained for these rules" in caveats(run)
    assert (weights(run), stages) == ([shipped], [])


def test_stopping_loses_no_stage_and_changes_no_weight(pick, stages, learner_cache, caplog):
    unbroken = weights(pick())
    for file in learner_cache.iterdir():
        file.unlink()
    stages.clear()
    fake_learner.FAILURES[35] = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        pick()
    assert "the same command goes on" in caplog.text
    assert (weights(pick()), len(stages)) == (unbroken, IN_ALL)


def test_the_weights_are_the_same_for_any_jobs(pick, learner_cache, compiled):
    """Only threads see the fake."""
    alone = weights(pick(set=QUICK))
    shutil.rmtree(learner_cache)
    assert weights(pick(set=QUICK, jobs=3)) == alone


def test_a_damaged_cache_is_made_again(pick, stages, learner_cache):
    first = pick()
    for damaged in [*learner_cache.glob("*-snapshot"), *learner_cache.glob("match-*")]:
        damaged.write_bytes(damaged.read_bytes()[:-9])
    again = pick()
    assert (weights(again), len(stages)) == (weights(first), IN_ALL + 40)
    assert again.plan.games["pick"].report_cards == first.plan.games["pick"].report_cards


def test_a_failure_in_training_is_a_clear_error(pick):
    fake_learner.FAILURES[3] = PolicyFailure(0, "The game failed in pick_game.py, line 3.")
    with pytest.raises(SimlabError, match=r"cannot be trained\. The game failed in pick_game"):
        pick()

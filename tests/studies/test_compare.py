"""A change against its baseline."""

import pytest
from harness.studies import verdicts

import simlab
from simlab.report.answers import answers
from simlab.report.full_form import summary_blocks


def test_compare_says_better_worse_or_cannot_tell(coin):
    assert ": worse" in verdicts(coin(compare={"rules.edge": 0.1}, games=1500))
    assert ": better" in verdicts(coin({"edge": 0.1}, compare={"rules.edge": 0}, games=1500))
    assert "can't tell yet" in verdicts(coin(compare={"rules.edge": 0.05}, games=40))
    assert "not shown to be better" in verdicts(coin(compare={"rules.length": 9}, games=100))


@pytest.mark.parametrize("game", ["into-the-woods", "woodlands"])
def test_a_set_up_against_itself_differs_by_exactly_nothing(play, game):
    change = {"rules.max_rounds": 100} if game == "into-the-woods" else {"rules.chalice_penalty": 3}
    run = play(game, compare=change, games=60)
    assert (simlab.results(run)["differences"]["estimate"] == 0).all()
    assert "no difference at all" in verdicts(run)


def test_a_set_up_against_itself_leaves_nothing_undecided(coin):
    rows = simlab.results(coin(compare={"rules.edge": 0}, games=20))["differences"]
    assert set(rows["verdict"]) == {"too small to matter"}


def test_a_change_leaves_the_games_it_cannot_touch_alone(play):
    games = play("woodlands", compare={"points.robin-3.abbey": 20}, games=40).table("games")
    for story, rows in games.drop(columns=["game_id", "arm"]).groupby("story"):
        before, after = (rows.iloc[n : n + 40].reset_index(drop=True) for n in (0, 40))
        assert before.equals(after) == (story != "robin")


def test_a_comparison_names_its_baseline_and_notices_no_change(coin):
    assert "rules.length=9 (was 5)" in verdicts(coin(compare={"rules.length": 9}, games=9))
    assert "does not touch this set-up" in verdicts(coin(compare={"rules.length": 5}, games=9))


@pytest.mark.parametrize(("key", "advice"), [("players", "--players"), ("policies", "ladder")])
def test_comparing_what_is_no_setting_points_the_way(coin, key, advice):
    with pytest.raises(simlab.SimlabError, match=advice):
        coin(compare={key: 3})


@pytest.mark.parametrize(
    ("length", "changed", "direction"),
    [(5, 11, "better"), (7, 16, "worse"), (7, 12, "up"), (4, 15, "up"), (2, 4, "better")],
)
def test_a_length_is_better_nearer_its_target_range(length, changed, direction, coin):
    keys = {"compare": {"rules.length": changed}, "targets": {"rounds": "6..13"}, "games": 50}
    rows = simlab.results(coin({"length": length}, **keys))["differences"]
    assert rows.query("measure == 'rounds'")["direction"].tolist() == [direction]


def test_capping_games_makes_no_seat_fairer(stalling):
    run = stalling(set={"rules.edge": 0.2}, compare={"rules.stalls": 0.3}, games=1000)
    rows = simlab.results(run)["differences"]
    assert rows.query("direction != ''")["measure"].tolist() == ["capped"]
    assert ": worse" in verdicts(run)
    assert "judged on the games with a winner" in str([*summary_blocks(run, answers(run))])


def test_side_effects_leave_room_for_fairness_and_length(play):
    run = play(
        "into-the-woods",
        compare={"rules.level_one_target": "two_each"},
        games=300,
        policies="adaptive",
    )
    topics = simlab.findings(run)["topic"]
    assert {"side effect", "change in rounds"} <= set(topics[:5])
    assert not topics.str.contains("winners_at").any()


def test_a_change_to_one_chapter_leads_with_that_chapter(play):
    change = {"expert.red-2": "troll"}
    run = play("woodlands", games=100, set={"story": "red"}, compare=change)
    first = simlab.results(run)["differences"].iloc[0]
    boards = run.table("chapters").query("chapter == 'red-2' and game_id < 1_000_000_000")
    assert first["label"] == "red-2: share of the maximum" and first["verdict"] == "matters"
    assert first["baseline"] == pytest.approx(
        (boards["points"] / (boards["max_points"] + boards["max_bonus"])).mean()
    )


def test_a_real_effect_near_the_margin_is_called_real(coin, command):
    run = coin(compare={"rules.edge": 0.1}, games=2000)
    size = abs(simlab.results(run)["differences"].iloc[0]["estimate"])
    said = command("summary", run.path, "--full", "--target", f"margin={size + 0.001:.3f}").stdout
    assert "Real, but seemingly small: Win share of seat 1" in said
    assert f"The margin is {100 * round(size + 0.001, 3):g} percentage points" in said

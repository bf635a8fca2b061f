"""The review, on toy games in which the truth is planted."""

import json
import re
import shlex
import shutil
import textwrap
from pathlib import Path

import pytest
from harness.studies import found as found_in
from harness.studies import review_of, standings

import simlab
from simlab.engine.game import ListedCard
from simlab.inputs.card_sheets import read_card_sheet
from simlab.report.answers import answers
from simlab.runner.replay import replay
from simlab.studies.cards.levers import likeliest_change
from simlab.studies.race import PROVING, Race
from simlab.studies.review import stages
from simlab.studies.review.checks import cards, fairness, mechanisms, runaway, skill, targets

HARNESS = Path(__file__).parent.parent / "harness"
ORCHARD = HARNESS / "orchard.py"
STRONG = "<b>Apple & co"
PLANTED = (
    "name,copies,cost,points\n"
    f"{STRONG},1,2,9\nPear,1,2,3\nPlum,1,2,3\nQuince,1,2,3\nMedlar,1,2,3\nSloe,1,8,3\n"
)
QUICK = {"players": 2, "policies": "picker", "review": {"effort": 0.02}}
JARGON = ("interval", "significan", "paired", "bonferroni", " arm", "p-value", "variance", "95%")


def rows(run, name):
    return answers(run)[0].results.tables[name].to_dict("records")


def only_checks(monkeypatch, *modules):
    """Fairness is always among them, as its games tell the game's shape."""
    monkeypatch.setattr(stages, "CHECKS", [module.CHECK for module in (*modules, fairness)])


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "fruit.csv").write_text(PLANTED)
    flaws = {"components.fruit": str(folder / "fruit.csv"), "rules.first_points": 4}
    keys = {**QUICK, "review": {"effort": 0.06}, "set": flaws}
    return simlab.run(ORCHARD, out=folder / "run", jobs=1, **keys)


def test_the_three_plants_are_found_and_cured(planted):
    assert found_in(planted) == {("overpowered card", STRONG), ("dead card", "Sloe"), ("seat", "1")}
    problems = {row["topic"]: row for row in rows(planted, "problems")}
    assert {row["result"] for row in problems.values()} == {"cured"}
    assert problems["seat"]["settings"] == {"rules.first_points": 0}
    assert all("sloe" in key for key in problems["dead card"]["settings"])


@pytest.mark.slow
def test_nothing_is_found_in_the_mended_game(planted, play, unrendered):
    mended = dict(planted.plan.studies[0].part.set)
    for row in rows(planted, "problems"):
        mended |= row["settings"]
    assert found_in(play(ORCHARD, **QUICK, set=mended, seed=2)) == set()


def test_no_stage_judges_by_the_deals_of_another(planted):
    (study,) = planted.plan.studies
    deals = {}
    for cell in study.cells:
        arm = planted.plan.arms[cell.arm]
        deals.setdefault(cell.role["stage"], set()).update(
            range(arm.first_deal, arm.first_deal + arm.games)
        )
    assert set(deals) == {"screening", "confirming", "audition", "searching", "run-off", "proving"}
    assert sum(map(len, deals.values())) == len(set().union(*deals.values()))


def test_the_terminal_gets_forty_lines_of_plain_words(planted, command):
    printed = command("summary", planted.path).stdout
    assert f"{STRONG} is too strong." in printed and "Side effects" in printed
    assert re.search(r"[\d.]+ (wins|games) in 100 \([\d.]+ to [\d.]+\)", printed)
    assert sum(len(textwrap.wrap(line, 80)) or 1 for line in printed.splitlines()) <= 40
    assert [word for word in JARGON if word in printed.lower()] == []


def test_the_report_opens_with_the_answer_and_has_a_picture_and_a_game_for_each(planted):
    page = (planted.path / "report.html").read_text("utf-8")
    opening = page[page.index("<body>") : page.index("<nav")]
    opening = re.sub(r'base64,[^"]*', "", opening)
    for words in (
        "&lt;b&gt;Apple &amp; co is too strong",
        "Cure:",
        "Fine:",
        "Could not be",
        "<figure",
    ):
        assert words in opening
    assert "<b>" not in page and [word for word in JARGON if word in opening.lower()] == []
    for part in (
        "The cards",
        "Seats and set-ups",
        "How games go",
        "What winners do",
        "Ways to play",
    ):
        assert f">{part}</h2>" in page
    for rank in (1, 2, 3):
        assert f'href="problem-{rank}.html"' in opening
        assert (planted.path / f"problem-{rank}.html").exists()


def test_the_game_to_watch_shows_the_problem(planted):
    (seat,) = (row for row in rows(planted, "problems") if row["topic"] == "seat")
    seats = planted.table("players").query(f"game_id == {seat['game_id']}")
    assert seats.query("win_share == 1")["seat"].tolist() == [1]


def test_only_the_seat_with_the_ban_is_called_restricted_in_the_games_to_watch(planted):
    (card,) = (row for row in rows(planted, "problems") if row["subject"] == STRONG)
    free = planted.path / card["replay"]
    banned = free.with_stem(f"{free.stem}-other")
    assert "is restricted" in banned.read_text() and "restricted" not in free.read_text()
    named, renamed = (
        "\n".join(replay(planted, card["game_id"], None, bool, subject=name).lines)
        for name in ("", "restricted")
    )
    assert named.replace("restricted", "picker") == renamed != named


def test_a_cures_command_plays_the_cure(planted, command, tmp_path):
    (seat,) = (row for row in rows(planted, "problems") if row["topic"] == "seat")
    done = command(*shlex.split(seat["command"])[1:], "--games", 10, "--jobs", 1, "--out", "again")
    assert done.returncode == 0, done.stderr
    (arm,) = simlab.load(tmp_path / "again").plan.arms
    proved = {key: to for row in rows(planted, "problems") for key, to in row["settings"].items()}
    assert len(proved) == 3 and arm.setup.players == 2
    assert {key: arm.setup.settings[key] for key in proved} == proved


def test_the_command_for_all_the_cures_reviews_the_mended_game(planted, command):
    lines = command("summary", planted.path).stdout.splitlines()
    again = lines[lines.index("To review the mended game:") + 1]
    assert "simlab review" in again and "--effort 0.06" in again
    assert "rules.first_points=0" in again and "rules.first_points=4" not in again


def test_json_lists_the_findings_by_name(planted, command):
    data = json.loads(command("summary", planted.path, "--json").stdout)
    assert {row["subject"] for row in data["findings"]} == {STRONG, "Sloe", "1"}


@pytest.mark.parametrize(
    ("keys", "check", "topic", "cure"),
    [
        ({"set": {"rules.snowball": 4}}, runaway, "runaway leader", "rules.snowball"),
        ({"set": {"rules.frost": 0.2}}, targets, "capped", "rules.frost"),
        (
            {"set": {"rules.shaking": 0}, "games": 120},
            mechanisms,
            "unused mechanism",
            "rules.shaking",
        ),
        ({"targets": {"rounds": "6..8"}}, targets, "length", "rules.rounds"),
    ],
)
@pytest.mark.slow
def test_other_problems_are_traced_to_their_setting(
    play, unrendered, monkeypatch, keys, check, topic, cure
):
    """`rules.fragile` breaks the game at any other value, and must be passed over."""
    only_checks(monkeypatch, skill, check)
    run = play(ORCHARD, **{**QUICK, "games": 60, **keys})
    (problem,) = (row for row in rows(run, "problems") if row["topic"] == topic)
    assert list(problem["settings"]) == [cure] and problem["result"] in ("cured", "helped")


def test_it_says_so_if_nothing_cures(tmp_path, play, unrendered, monkeypatch):
    only_checks(monkeypatch)
    built_in_edge = ORCHARD.read_text().replace('[settings["rules.first_points"]]', "[60]")
    (tmp_path / "orchard.py").write_text(built_in_edge)
    shutil.copy(HARNESS / "orchard.csv", tmp_path)
    run = play(tmp_path / "orchard.py", **{**QUICK, "review": {}, "games": 20})
    (seat,) = (row for row in rows(run, "problems") if row["topic"] == "seat")
    assert seat["cure"].startswith("No cure") and not seat["command"]


@pytest.mark.slow
def test_a_number_with_a_nought_too_many_is_brought_back_to_the_others(
    play, unrendered, monkeypatch
):
    only_checks(monkeypatch, cards)
    run = play(ORCHARD, **QUICK, set={"card.pear.points": 30})
    assert rows(run, "problems")[0]["settings"] == {"card.pear.points": 3}


def test_a_dead_card_gets_what_makes_the_others_used():
    """Cards are used by their points. Weight does nothing, and no cost could make up for none."""
    rows = [(2, 0, 5), (2, 2, 1), (3, 3, 4), (3, 4, 2), (4, 5, 5), (4, 6, 1), (5, 7, 3)]
    keys = {heading: heading for heading in ("cost", "points", "weight")}
    cards = [
        ListedCard(str(number), "deck", 1, dict(zip(keys, row, strict=True)), "", keys)
        for number, row in enumerate(rows)
    ]
    rates = {card.name: 1 / (1 + 2.7 ** (4.5 - card.cells["points"])) for card in cards}
    assert likeliest_change(cards[0], cards, rates, ["cost"]) in [("points", 4), ("points", 5)]


def test_each_cure_is_tried_alone_too_and_all_cards_are_screened_again(planted):
    assert {row["alone"] for row in rows(planted, "problems")} <= {
        "works",
        "helps",
        "only together",
    }
    again = [one.finding for one in review_of(planted).tested.values() if one.hypothesis.rules]
    assert {finding.topic for finding in again} == {"overpowered card", "dead card"}


def test_the_mended_list_is_read_back_as_the_mended_game(planted):
    cards = {
        one.cells["name"]: one.cells
        for one in read_card_sheet(planted.path / "mended-fruit.csv", "")
    }
    assert len(cards) == 6 and cards["Pear"] == {"name": "Pear", "cost": 2, "points": 3}
    for row in (row for row in rows(planted, "problems") if row["subject"] in cards):
        ((key, value),) = row["settings"].items()
        assert cards[row["subject"]][key.rpartition(".")[2]] == value


def test_the_table_of_cards_has_them_all_with_the_best_first(planted):
    cards = rows(planted, "cards")
    assert len(cards) == 6 and cards[0]["card"] == STRONG and cards[0]["low"] > cards[1]["high"]
    assert {row["card"]: row["taken"] for row in cards}["Sloe"] == 0


@pytest.mark.parametrize(
    ("game", "keys"), [("into-the-woods", {}), ("woodlands", {"set": {"story": "red"}})]
)
def test_each_built_in_game_gets_a_review_with_its_pictures(
    game, keys, play, unrendered, monkeypatch
):
    monkeypatch.setattr(stages, "levers_for", lambda *_: [])
    run = play(game, review={}, players=2, games=12, **keys)
    assert {"cards", "win_rates", "progress", "endings", "winners", "match_ups"} <= set(
        simlab.results(run)
    )
    assert standings(run)["Overpowered cards"] != "fine" and not run.partial
    assert ">Ways to play</h2>" in (run.path / "report.html").read_text("utf-8")


def test_a_plan_that_needs_no_thought_is_dominant(coin, unrendered):
    """Against players who always show rock, paper always wins."""
    run = coin({"ending": "hands"}, policies="rock", review={}, games=30)
    assert ("dominant strategy", "paper") in found_in(run)
    assert ("dominant strategy", "scissors") not in found_in(run)


@pytest.mark.slow
def test_a_stopped_review_resumes_to_the_same_answer(play, tmp_path, monkeypatch, unrendered):
    keys = {**QUICK, "review": {}, "games": 25, "set": {"rules.first_points": 9}, "jobs": 1}
    only_checks(monkeypatch, skill)
    whole, enter = play(ORCHARD, **keys), Race.enter

    def stopping(race, stage, *rest):
        if stage == PROVING:
            raise KeyboardInterrupt
        return enter(race, stage, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Race, "enter", stopping)
        simlab.run(ORCHARD, out=tmp_path / "run", **keys)
    stopped = simlab.load(tmp_path / "run")
    assert stopped.partial and found_in(stopped) == {("seat", "1")}
    assert "was stopped, and this is what it has so far" in (
        stopped.path / "report.html"
    ).read_text("utf-8")
    resumed = simlab.run(ORCHARD, out=tmp_path / "run", resume=True, **keys)
    assert rows(resumed, "problems") == rows(whole, "problems")
    assert resumed.table("games").equals(whole.table("games"))


def test_the_better_of_two_named_players_plays(play, unrendered, monkeypatch):
    only_checks(monkeypatch)
    run = play(ORCHARD, players=2, policies="random,picker", review={}, games=40)
    assert run.plan.studies[0].outcome["players"] == {"2": "picker"}


def test_a_side_off_its_target_is_traced_to_its_setting(play, unrendered, monkeypatch):
    """The wolf wins 7 games in 10, by a setting that counts the sides of a die."""
    only_checks(monkeypatch, targets)
    run = play(HARNESS / "ambush.py", policies="random", review={}, games=150)
    (side,) = rows(run, "problems")
    assert (side["subject"], side["settings"]) == ("Wolf", {"rules.wolf": 5})


def test_a_cooperative_game_is_judged_by_its_losses_and_not_by_seats(play, unrendered):
    keys = {"players": 3, "policies": "bailer", "review": {}, "games": 60}
    run = play(HARNESS / "flood.py", **keys, targets={"lost": "20..35%"})
    (lost,) = rows(run, "problems")
    assert "too hard" in lost["problem"] and lost["settings"] == {"rules.leaks": 1}
    assert "Seats" not in {row["heading"] for row in rows(run, "checks")}


def test_games_that_never_end_are_no_cure_for_losing(play, unrendered, monkeypatch, tmp_path):
    """With fewer leaks the boat floats on for ever, and nobody wins."""
    only_checks(monkeypatch, targets)
    source = (HARNESS / "flood.py").read_text()
    source = source.replace("return self.turn\n", "return 0\n").replace(
        "loot[self.turn]", "loot[0]"
    )
    source = source.replace("open_information = True", "max_moves = 30")
    source = source.replace("list(range(self.turn)) if self.turn == len(self.loot) else ", "")
    (tmp_path / "flood.py").write_text(source)
    run = play(tmp_path / "flood.py", players=1, policies="bailer", review={}, games=200)
    (lost,) = rows(run, "problems")
    assert lost["topic"] == "lost" and lost["result"] not in ("cured", "helped")


def test_a_cure_that_leaves_some_of_the_problem_says_so(play, unrendered, monkeypatch):
    """The die gives the wolf 40% or 50%, and either is within the margin of the target."""
    only_checks(monkeypatch, targets)
    wanted = {"side": {"Wolf": "44%"}, "margin": 0.09}
    run = play(HARNESS / "ambush.py", policies="random", review={}, games=300, targets=wanted)
    (side,) = rows(run, "problems")
    assert side["result"] == "cured" and "A little of the problem remains" in side["outcome"]


@pytest.mark.slow
def test_diff_tells_which_of_a_reviews_findings_went(planted, play, unrendered, monkeypatch):
    monkeypatch.setattr(stages, "levers_for", lambda *_: [])  # cures take most of a review's time
    flaws = {**planted.plan.studies[0].part.set, "rules.first_points": 0}
    fairer = play(ORCHARD, **{**QUICK, "review": {"effort": 0.065}}, set=flaws)
    changed = simlab.diff(planted, fairer).findings.set_index("subject")["status"]
    assert changed["1"] == "went" and changed[STRONG] in ("stayed", "moved")

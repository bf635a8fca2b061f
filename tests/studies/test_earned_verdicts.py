"""A review clears nothing that it had no power to see, and blames no game for its players."""

import json
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from harness.studies import found, review_of, standings, table_of

import simlab
from simlab.experiment.plan import Grade
from simlab.runner import fielding
from simlab.stats.finding import Standing
from simlab.studies.design import FORBIDDEN, Treatment
from simlab.studies.review.checks.runaway import baseline

HARNESS = Path(__file__).parent.parent / "harness"
DICE, ORCHARD = HARNESS / "dice_rounds.py", HARNESS / "orchard.py"
STRONG, DEAD = "overpowered card", "dead card"
FAIR = [(name, 2, 3) for name in "ABCDEF"]


@pytest.fixture(autouse=True)
def no_pages(monkeypatch):
    monkeypatch.setattr("simlab.pipeline.execution._write_files", lambda run: None)


@pytest.fixture
def orchard(play, tmp_path):
    """Reviews it with those cards, and with one piece of its code replaced."""

    def review(cards=FAIR, edit=("", ""), more="", study="review", **keys):
        rows = [f"name,cost,points{more}", *(",".join(map(str, card)) for card in cards)]
        (tmp_path / "orchard.csv").write_text("\n".join(rows))
        assert edit[0] in ORCHARD.read_text()
        (tmp_path / "orchard.py").write_text(ORCHARD.read_text().replace(*edit, 1))
        keys = {study: {}, "players": 2, "policies": "picker", "games": 150, **keys}
        return play(tmp_path / "orchard.py", **keys)

    return review


@pytest.fixture
def no_cures(monkeypatch):
    monkeypatch.setattr("simlab.studies.review.stages.levers_for", lambda *_: [])


def test_a_card_that_is_too_cheap_is_found_alike_by_a_review_and_a_card_study(orchard, no_cures):
    """Given free, it is as good as any other."""
    cards = [*FAIR, ("Bargain", -1, 3)]
    for study in ("review", "cards"):
        assert (STRONG, "Bargain") in found(orchard(cards, study=study))


def test_half_the_cards_being_broken_excuses_none(orchard, no_cures):
    cards = [*FAIR[:3], *((name, 1, 12) for name in "XYZ")]
    assert {(STRONG, name) for name in "XYZ"} <= found(orchard(cards))


def test_few_games_clear_neither_cards_nor_seats(orchard):
    run = orchard(games=20)
    assert not found(run) and {standings(run)[name] for name in ("Overpowered cards", "Seats")} == {
        "unsettled"
    }


def test_cards_that_no_tag_names_are_judged_as_gifts(orchard, no_cures):
    vague = ('else [option if option == SHAKE else option["name"]]', 'else ["pick"]')
    run = orchard([*FAIR, ("Melon", 1, 30)], vague)
    assert (STRONG, "Melon") in found(run) and standings(run)["Dead cards"] == "not checked"
    assert "No tag names a card" in run.plan.games["orchard"].warnings[0]


def test_a_card_that_can_never_be_afforded_is_named_on_the_first_screen(orchard, no_cures, command):
    only_cheap = ("if name != SHAKE)", 'if name != SHAKE and self.kinds[name]["cost"] < 9)')
    run = orchard([*FAIR, ("Truffle", 9, 10)], only_cheap)
    assert standings(run)["Dead cards"] == "unsettled"
    assert "Out of reach? Truffle" in command("summary", run.path).stdout
    assert "Out of reach" not in command("summary", orchard(edit=only_cheap).path).stdout


def test_a_strong_card_that_is_not_confirmed_is_named_as_a_suspect(
    orchard, no_cures, command, monkeypatch
):
    run = orchard([*FAIR, ("Bargain", -1, 3)])
    assert "Too strong?" not in command("summary", run.path).stdout
    # As when the learners disagree, and so widen its range.
    monkeypatch.setattr("simlab.stats.finding.Finding.stands_out", False)
    assert "Too strong? Bargain." in command("summary", run.path).stdout


def test_a_mechanism_that_is_seldom_a_choice_is_not_called_unused(orchard, no_cures):
    seldom = ("SHAKE, WAIT]", "*[SHAKE] * (self.today[SHAKE] > 4.9), WAIT]")
    assert standings(orchard(edit=seldom))["Mechanisms"] == "not checked"


def test_the_only_dear_card_is_not_cleared_by_a_curve_of_its_own_making(orchard, no_cures):
    run = orchard([*FAIR, ("Melon", 3, 30)], ("def tags(", "def no_tags("), games=20)
    (note,) = (note for note in review_of(run).notes if note.topic == STRONG)
    assert (note.standing, note.facts["cards"]) == (Standing.UNCHECKED, ["Melon"])


def test_a_card_whose_tag_is_misspelt_is_not_cleared(orchard):
    short = ('else option["name"]]', 'else option["name"][:3]]')
    run = orchard([*FAIR, ("Laboratory", 1, 30)], short)
    (note,) = (note for note in review_of(run).notes if note.topic == STRONG)
    assert (note.standing, note.facts["cards"]) == (Standing.UNCHECKED, ["Laboratory"])
    assert standings(run)["Overpowered cards"] != "fine"
    assert "'Lab'" in run.plan.games["orchard"].warnings[0]


def test_a_staple_is_shown_and_never_blamed(orchard):
    cards = [*((*card, "no") for card in FAIR), ("Gold", 1, 12, "yes"), ("Curse", 9, 0, "yes")]
    run = orchard(cards, more=",staple", games=80)
    assert not found(run) & {(STRONG, "Gold"), (DEAD, "Curse")}
    assert table_of(run, "cards").iloc[0][["card", "staple"]].tolist() == ["Gold", True]


def test_cards_are_compared_within_their_family(orchard):
    cards = [(*card, "fruit") for card in FAIR[:4]] + [(name, 2, 7, "nut") for name in "XYZ"]
    assert not {topic for topic, _ in found(orchard(cards, more=",family"))} & {STRONG, DEAD}


def test_a_good_card_that_the_player_shuns_is_not_dead(orchard):
    is_shunned = 'o not in (WAIT, SHAKE) and o["name"] == "A"'
    snob = f'"picker": lambda view, o: picker(view, o) - 99 * ({is_shunned})'
    run = orchard([("A", 2, 5), *FAIR[1:]], ('"picker": picker', snob))
    (dead,) = (
        one.finding for one in review_of(run).tested.values() if one.finding.key[:2] == (DEAD, "A")
    )
    assert dead.figure.value == 0 and (dead.standing, dead.facts["why"]) == (
        Standing.FINE,
        "overlooked",
    )


def test_where_most_games_never_end_only_that_is_judged(orchard, no_cures):
    run = orchard([*FAIR, ("Melon", 1, 30)], set={"rules.frost": 0.95}, games=100)
    assert found(run) == {("capped", "")} and "fine" not in standings(run).values()


def test_nothing_is_cleared_or_confirmed_by_players_who_fail_their_report_card(
    orchard, learner_cache, monkeypatch, command
):
    graded = fielding.report_cards

    def failed(*arguments):
        poor = [Grade("random", "random", 50, 100), Grade("stalls", "itself", 0, 100)]
        return [replace(card, grades=poor) for card in graded(*arguments)]

    monkeypatch.setattr(fielding, "report_cards", failed)
    dials = {"policy.learned.training": 0.01, "rules.first_points": 20}
    run = orchard(policies="learned", set=dials, games=40)
    assert not found(run) and not {"fine", "wrong"} & set(standings(run).values())
    first, second, *_ = command("summary", run.path).stdout.splitlines()
    assert "have not learned this game" in first and "Train it longer" in second


def test_the_best_script_plays_and_no_card_is_dead_for_its_sake(orchard, learner_cache):
    """The learner has hardly trained, and often slips. The script never takes F, rightly."""
    dials = {"policy.learned.training": 0.001, "policy.learned.mistakes": 0.5}
    run = orchard([*FAIR[:5], ("F", 9, 0)], policies=[], set=dials, games=100)
    review = review_of(run)
    assert review.outcome["players"] == {"2": "picker"} and not review.doubts
    (dead,) = (one.finding for one in review.tested.values() if one.finding.key[:2] == (DEAD, "F"))
    assert (dead.standing, dead.facts["why"]) == (Standing.OPEN, "script")


@pytest.mark.parametrize(
    ("players", "settings", "topics"),
    [
        (6, {"study.snow": 1}, {"runaway leader"}),
        (6, {}, set()),
        (2, {"study.lead": 10}, {"seat"}),
        (2, {"study.stuck": 0.017}, {"capped"}),
    ],
)
def test_each_flaw_of_a_games_course_gets_its_own_finding_and_no_other(
    play, players, settings, topics
):
    games = 2000 if "study.stuck" in settings else 300
    run = play(DICE, review={}, policies="random", players=players, set=settings, games=games)
    assert {topic for topic, _ in found(run)} == topics


def test_the_baseline_of_a_runaway_is_that_of_a_random_walk():
    """After one of two steps, a walk's sign is its last with a chance of 3 in 4."""
    assert baseline(2, {2: 1}) == pytest.approx(0.75, abs=0.01)
    assert baseline(6, {8: 1}) < 0.4 < baseline(2, {8: 1})


def test_a_race_that_shows_no_lead_is_not_cleared(play):
    run = play(DICE, review={}, policies="random", players=2, set={"study.hidden": True}, games=100)
    assert standings(run)["Runaway leaders"] == "not checked"


def test_openspiels_returns_are_no_running_scores(play):
    run = play("openspiel:tic_tac_toe", review={}, policies="random", games=20)
    assert standings(run)["Runaway leaders"] == "not checked"


def test_a_new_target_judges_a_stored_review_again(play, command, no_cures):
    keys = {"players": 3, "policies": "bailer", "review": {}, "games": 150, "jobs": 1}
    run = play(HARNESS / "flood.py", **keys)
    assert not found(run) and standings(run)["Difficulty"] == "fine"
    printed = command("summary", run.path, "--json", "--target", "lost=5%..15%").stdout
    assert [row["topic"] for row in json.loads(printed)["findings"]] == ["lost"]
    keys |= {"out": run.path, "resume": True, "targets": {"lost": "5%..15%"}}
    assert found(simlab.run(HARNESS / "flood.py", **keys)) == {("lost", "")}


def test_a_slow_game_gets_few_games_and_the_budget_is_stated(play, monkeypatch, caplog):
    monkeypatch.setattr("simlab.adapters.plain.adapter.PlainGame.seconds_per_game", lambda *_: 0.2)
    with caplog.at_level(logging.INFO, "simlab"):
        run = play(ORCHARD, review={}, policies="picker", players=2)
    assert "about 9 minutes on 1 core" in caplog.text
    assert 100 < 0.2 * run.games_played <= 360


@pytest.mark.slow
def test_a_run_grows_in_step_with_the_card_list(play, tmp_path):
    shutil.copy(ORCHARD, tmp_path)
    sizes = []
    for cards in (150, 450):
        rows = ["name,cost,points", *(f"Card {number},2,3" for number in range(cards))]
        (tmp_path / "orchard.csv").write_text("\n".join(rows))
        run = play(tmp_path / "orchard.py", review={}, policies="picker", players=2, games=10)
        sizes.append((run.path / "manifest.json").stat().st_size)
        assert len(run.plan.arms) < 40 and len(table_of(run, "cards")) == cards
    assert sizes[1] < 4 * sizes[0] and sizes[1] < 1_000_000


def test_a_ban_on_either_rival_gives_the_worth_that_a_control_does_but_more_sharply(
    orchard, no_cures
):
    run = orchard([*FAIR, ("Melon", 2, 7)])
    (melon,) = (one for one in review_of(run).tested.values() if one.hypothesis.subject == "Melon")
    mirrored = melon.sample.worth(FORBIDDEN, "Melon")
    plain = melon.sample.change(Treatment(FORBIDDEN, ("Melon",))).estimate.shifted(0, -1)
    assert melon.hypothesis.is_mirrored and melon.finding.stands_out
    (low, high), (sharp_low, sharp_high) = plain.bounds(), mirrored.bounds()
    assert low < mirrored.value < high and sharp_high - sharp_low < 0.6 * (high - low)

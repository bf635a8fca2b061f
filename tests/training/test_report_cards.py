"""A run says how good its learned players are, and leads with that if they are weak."""

import json

import pytest
from training import fake_learner

import simlab
from simlab.experiment.plan import Grade, ReportCard
from simlab.stats.report_cards import marks_of

WIDE = {"rules.highest": 40}


def grades(run):
    (card,) = simlab.load(run.path).plan.games["pick"].report_cards
    return {grade.rival: grade.hits / grade.deals for grade in card.grades}


def test_the_card_is_stored_with_the_run(pick):
    found = grades(pick(set=WIDE))
    assert found.pop("random") == pytest.approx(31.5 / 41, abs=0.08)
    assert found == {"steady": 1, "itself at half its training": 1, "itself": 0}


def test_sound_players_get_no_warning(pick, command):
    printed = command("summary", pick().path).stdout
    assert "weak" not in printed and "Report card of the learned player" in printed


def test_a_result_on_weak_players_says_so_first(pick, command, monkeypatch, tmp_path, unrendered):
    monkeypatch.setattr(fake_learner, "LOWEST_AIM", 1000)
    run = pick()
    for words in ([], ["--full"]):
        printed = " ".join(command("summary", run.path, *words).stdout.split())
        assert printed.startswith("pick. This rests on weak players")
        assert printed.count("wins only 0% (0% to 1%) against steady") == 1
    (study,) = json.loads(command("summary", run.path, "--json").stdout)["studies"]
    assert study["verdicts"][0].startswith("This rests on weak players")
    page = simlab.write_report(run, out=tmp_path / "r.md").read_text()
    first = page.partition("# Balance report: pick")[2].strip().splitlines()[0]
    assert "This rests on weak players" in first


def test_a_review_on_weak_players_says_so_first(pick, command, monkeypatch, unrendered):
    monkeypatch.setattr(fake_learner, "LOWEST_AIM", 1000)
    run = pick(review={}, games=20)
    assert command("summary", run.path).stdout.startswith("pick: the players have not learned")


@pytest.mark.parametrize(
    ("kind", "hits", "is_poor"),
    [
        ("random", 130, False),
        ("random", 108, True),
        ("script", 90, False),
        ("script", 70, True),
        ("halfway", 150, False),
        ("halfway", 170, True),
        ("handicapped", 190, False),
        ("stalls", 10, False),
        ("stalls", 30, True),
    ],
)
def test_a_grade_is_poor_only_beyond_doubt(kind, hits, is_poor):
    (mark,) = marks_of(ReportCard("", 2, [Grade(kind, "", hits, 200)], {}))
    assert mark.is_poor == is_poor

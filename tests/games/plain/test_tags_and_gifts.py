"""Forbidding a seat some tags, counting their use, and giving a seat cards."""

from pathlib import Path

import pytest

import simlab
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.inputs.quoted_names import names_in, text_of

STALL = Path(__file__).parents[2] / "harness" / "fruit_stall.py"
PLUM, PEAR, FIG = "Plum, ripe", "pear", '["fig"]'


@pytest.mark.parametrize("names", [[], [PLUM], [FIG], [" a "], [PLUM, FIG, "é\n\\🂡'"]])
def test_any_names_fit_in_one_text(names):
    assert names_in(text_of(names).strip()) == names


@pytest.mark.parametrize(
    ("forbidden", "score"), [([], 9), ([PLUM], 6), ([PLUM, PEAR], 3), (["fruit"], 9)]
)
def test_a_seat_avoids_its_forbidden_tags_unless_it_cannot(play, forbidden, score):
    run = play(STALL, games=4, set={"policy.all.forbidden": text_of(forbidden)})
    assert set(run.table("players").score) == {score}


@pytest.mark.parametrize("policy", ["random", "search"])
def test_shared_players_obey_any_number_of_tags(play, policy):
    forbidden = text_of([*(f"spare {number}" for number in range(70)), PLUM, FIG])
    run = play(STALL, games=2, policies=[policy], set={"policy.all.forbidden": forbidden})
    assert set(run.table("players").score) == {6}


def test_detail_counts_the_tags_that_could_be_avoided(play):
    rows = play(STALL, games=2, detail=True).table("tags")
    assert len(rows) == 2 * 2 * 3
    counts = set(zip(rows.tag, rows.offered, rows.taken, strict=True))
    assert counts == {(PLUM, 3, 3), (PEAR, 3, 0), (FIG, 3, 0)}


def test_the_subject_is_given_its_cards(play):
    seats = play(STALL, games=4, set={"study.opening_card": text_of([PLUM, FIG])}).table("players")
    assert seats[seats.subject].seat.tolist() == [1, 2, 1, 2]
    assert set(zip(seats.subject, seats.score, strict=True)) == {(True, 13), (False, 9)}


def test_a_game_lists_its_tags_and_doubts_others():
    setups = Setups(Part(game=str(STALL), set={"policy.all.forbidden": "peer"}))
    setup = setups.make({"players": 2})
    assert setups.game.tags(setup) == [PLUM, FIG, "fruit", PEAR]
    assert "tag 'peer'. Did you mean 'pear'?" in setups.game.warnings(setup)[0]


def test_a_game_that_means_something_else_by_these_names_is_left_alone(play, tmp_path):
    text = STALL.read_text().replace("give(self, seat, card)", "give(self, seat, coins)")
    text = text.replace("POINTS[card]", "POINTS[coins]").replace('[option, "fruit"]', "7")
    (tmp_path / "other.py").write_text(text)
    run = play(tmp_path / "other.py", games=2, detail=True)
    assert "subject" not in run.table("players")
    with pytest.raises(simlab.SimlabError):
        run.table("tags")

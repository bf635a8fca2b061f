"""Findings re-tested under other assumptions."""

import pytest
from harness.studies import COIN, RIVALS, verdicts

import simlab


def test_robust_reports_a_planted_reversal_and_names_its_cause(coin, tmp_path):
    run = coin({"edge": 0.2}, robust={}, games=1500)
    tables = simlab.results(run)
    assert set(tables["robustness"]["verdict"]) == {"reverses"}
    assert set(tables["robustness"]["causes"]) == {"rules.edge_is=flipped"}
    retests = tables["retests"].query("subject == '1'").set_index("assumption")["verdict"]
    assert retests["rules.idle=1"] == "holds" and retests["rules.edge_is=gone"] != "holds"
    deals = run.table("games").groupby("arm")["deal"].agg(set)
    assert not deals["2p"] & deals["2p deals=fresh"]
    # A finding of another run carries the verdict only if it rests on the same set-up.
    same, other = coin({"edge": 0.2}, games=500, seed=9), coin({"edge": 0.3}, games=500)
    found = simlab.findings(same, other, run)["robustness"]
    assert found.str.contains("reverses under rules.edge_is=flipped").sum() == 1
    assert found.str.contains("untested").sum() == 1


def test_robust_names_the_reading_under_which_a_fair_game_turns_unfair(coin):
    run = coin({"edge": 0.3, "edge_is": "gone"}, robust={}, games=1000)
    tables = simlab.results(run)
    assert "robustness" not in tables
    favoured = tables["appearing"].set_index("assumption")
    assert favoured["subject"].to_dict() == {
        "rules.edge_is=kept": "1",
        "rules.edge_is=flipped": "2",
    }
    assert favoured["estimate"].tolist() == pytest.approx([0.3, 0.3], abs=0.04)
    assert "do show under rules.edge_is=" in verdicts(run)


@pytest.mark.parametrize(
    ("change", "policies", "untried"),
    [
        ("policy.rock.mistakes", ["rock"], "policies="),
        ("policy.all.mistakes", RIVALS[:2], "policy.all"),
    ],
)
def test_robust_leaves_out_what_would_replace_the_change(change, policies, untried, coin):
    run = coin(compare={change: 0.1}, policies=policies, robust={}, games=20)
    assert f"Not tried: {untried}" in verdicts(run)
    assert not [arm for arm in run.table("games")["arm"].unique() if untried in arm]


def test_nothing_appears_in_a_game_that_is_fair_under_every_reading(coin):
    assert "appearing" not in simlab.results(coin({"edge": 0}, robust={}, games=300))


def test_a_finding_can_hold_or_fade(coin):
    holding = coin({"edge": 0.2}, robust={"only": "rules.idle"}, games=500)
    assert set(simlab.results(holding)["robustness"]["verdict"]) == {"holds"}
    run = coin({"edge": 0.3}, robust={"only": "rules.edge_is"}, games=2000, targets={"margin": 0.1})
    assert set(
        simlab.results(run)["retests"].query("assumption == 'rules.edge_is=gone'")["verdict"]
    ) == {"fades"}


def test_a_finding_does_not_hold_in_repeats_that_were_never_played(stopped):
    run = stopped(2, COIN, players=2, set={"rules.edge": 0.3}, robust={}, games=150)
    assert set(simlab.results(run)["robustness"]["verdict"]) == {"can't tell"}


def test_a_change_of_copies_is_retested_on_decks_that_had_other_numbers(play):
    robust = {"only": "components.deck", "generated_sets": 2}
    run = play(
        "into-the-woods",
        compare={"copies.potion": 25},
        robust=robust,
        games=300,
        policies="adaptive",
    )
    assert set(simlab.results(run)["robustness"]["repeats"]) == {3}

"""A round-robin between policies."""

from harness.studies import RIVALS, rate, verdicts

import simlab
from simlab.report.studies import ladder
from simlab.stats.finding import Finding


def test_a_ladder_names_cycles_and_dominance(coin):
    assert "paper beats rock beats scissors beats paper" in verdicts(
        coin({"ending": "hands"}, policies=RIVALS, ladder={}, games=60)
    )
    run = coin({"ending": "hands"}, policies=["rock", "paper"], ladder={}, games=60)
    assert "paper is dominant" in verdicts(run)
    assert simlab.results(run)["ratings"]["policy"].tolist() == ["paper", "rock"]


def test_an_edge_too_small_to_matter_is_no_dominance():
    def told(margin):
        lead, facts = rate(505_000, 10**6).shifted(-0.5), {"pair": ("a", "b")}
        place = {"topic": "match", "subject": "a v b", "context": {}}
        match = Finding(**place, effect=lead, margin=margin, unit="share", facts=facts)
        return " ".join(ladder._verdicts(["a", "b"], [match], ()))

    assert "dominant" not in told(0.02) and "a is dominant" in told(0.002)


def test_beating_random_is_no_finding_of_a_ladder(play):
    run = play("into-the-woods", policies="random,runner,human", players=2, games=200, ladder={})
    assert simlab.findings(run)["subject"].tolist() == ["runner against human"]


def test_a_ladder_plays_every_player_count_and_three_seats_are_fair(coin):
    """Seat 1 always wins, so a policy's share is how often it sits there, per seat that it has."""
    run = coin({"edge": 1}, players=[], policies=["rock", "paper"], ladder={}, games=60)
    shares = simlab.results(run)["match_ups"].set_index("players")["estimate"]
    assert shares.to_dict() == {2: 0.5, 3: 0.5, 4: 0.5}

"""`cards` and `restrict` for a designer's own game, where the truth was planted."""

import json
from pathlib import Path

import pytest
from harness.studies import COIN, found, table_of, verdicts

import simlab
from simlab.players.ppo import training
from simlab.report.answers import answers, findings
from simlab.store.writer import RunWriter

WRITE_CHUNK = RunWriter.write_chunk

PEDLAR = Path(__file__).parent.parent / "harness" / "pedlar.py"
#: Name, cost and points. Each gives one point more than it costs.
FAIR = [
    (name, cost, cost + 1) for name, cost in zip("ABCDEFGH", (0, 1, 1, 2, 2, 3, 3, 4), strict=True)
]
COMBINATION = {"card.b.partner": "G", "card.g.partner": "B", "card.b.bonus": 8, "card.g.bonus": 8}


@pytest.fixture
def pedlar(tmp_path):
    """The game's file, with those cards, and without some of its members."""

    def write(cards=FAIR, without=(), for_points=False):
        text = PEDLAR.read_text()
        for member in without:
            text = text.replace(f"def {member}(", f"def no_{member}(")
        if for_points:
            text += '\n    plays_for = "score"\n'
        rows = [
            f"{name},{copies[0] if copies else 1},{cost},{points},none,0"
            for name, cost, points, *copies in cards
        ]
        (tmp_path / "pedlar.csv").write_text(
            "\n".join(["name,copies,cost,points,partner,bonus", *rows])
        )
        (tmp_path / "pedlar.py").write_text(text)
        return tmp_path / "pedlar.py"

    return write


def proof_of(run):
    (proof,) = answers(run)[0].results.data.proofs.values()
    return proof


def test_a_strong_and_a_dead_card_are_found_and_repriced(play, pedlar):
    planted = {"card.c.points": 5, "card.g.points": 1}
    run = play(pedlar(for_points=True), cards={}, set=planted, policies="shrewd", games=60)
    assert found(run) == {
        ("overpowered card", "C"),
        ("dead card", "G"),
    }
    tables = simlab.results(run)
    gifts = tables["card_effects"].query("how == 'given'").set_index("card")
    assert gifts["estimate"][["A", "C", "G"]].tolist() == pytest.approx([1, 5, 1])
    assert set(gifts["unit"]) == {"points"}
    assert tables["card_usage"].set_index("card")["estimate"][["C", "G"]].tolist() == [1, 0]
    assert tables["cost_curve"].query("is_off_curve")["card"].tolist() == ["C", "G"]
    assert tables["cost_curve"].eval("curve - cost").tolist() == pytest.approx([1] * 8)
    costs = tables["new_costs"].set_index("card")
    assert costs["new_cost"].to_dict() == {"C": 4, "G": 0} and costs["is_confirmed"].all()
    assert not run.partial
    assert {row["policies"] for row in findings(answers(run))} == {"shrewd"}


def test_a_card_that_stands_out_at_every_player_count_leaves_room_for_the_next(play, pedlar):
    keys = {"set": {"card.c.points": 12, "card.e.points": 6}, "policies": "shrewd", "games": 5}
    game = pedlar([(name, 1, 2) for name in "ABCDE"], without=["tags"], for_points=True)
    run = play(game, cards={}, players=[1, 2], **keys)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simlab.report.answers.MOST_FINDINGS", 2)
        assert [row["subject"] for row in findings(answers(run))] == ["C", "E", "C", "E"]


@pytest.mark.slow
@pytest.mark.parametrize("without", ["give", "tags"])
def test_either_member_is_enough(without, play, pedlar):
    keys = {"set": {"card.c.points": 6, "rules.luck": 20}, "policies": "shrewd", "games": 100}
    run = play(pedlar(without=[without]), cards={}, **keys)
    assert found(run) == {("overpowered card", "C")}
    tables = simlab.results(run)
    assert set(tables["card_effects"]["how"]) == {"given" if without == "tags" else "forbidden"}
    assert 4 <= tables["new_costs"]["new_cost"].item() <= 6


def test_a_cost_that_kills_the_card_is_no_cure(play, pedlar):
    """At the highest prices nobody buys it, so its ban costs nothing."""
    game = pedlar(without=["give"], for_points=True)
    run = play(game, cards={}, set={"card.c.points": 5.4}, policies="shrewd", games=60)
    tried = {label: one.facts.get("overdone") for label, one in proof_of(run).tried()}
    assert tried["change C's cost from 1 to 7"] == "unused"
    assert "overdone" not in proof_of(run).after.facts


def test_a_price_that_nobody_pays_is_not_read_off_a_shallow_curve(play, pedlar):
    """The curve would put C at 12, which is more than it gives."""
    game = pedlar([(name, cost, 6 + cost / 4) for name, cost, _ in FAIR], for_points=True)
    run = play(game, cards={}, set={"card.c.points": 9}, policies="shrewd", games=40)
    assert 2 <= simlab.results(run)["new_costs"].set_index("card")["new_cost"]["C"] <= 5


def test_gifts_alone_cannot_confirm_a_price_above_all_others(play, pedlar):
    game = pedlar(without=["tags"], for_points=True)
    run = play(game, cards={}, set={"card.c.points": 10}, policies="shrewd", games=20)
    (cost,) = table_of(run, "new_costs").itertuples()
    assert (cost.new_cost, cost.is_confirmed) == (9, False)
    assert proof_of(run).after.facts["overdone"] == "dearest"


def test_a_card_whose_ban_helps_is_named_as_a_trap(play, pedlar):
    """The players see points, but not costs."""
    game = pedlar([("A", 0, 2), ("B", 0, 2), ("C", 9, 3)], without=["give"], for_points=True)
    game.write_text(game.read_text().replace(' - self.cards[name]["cost"] for', " for"))
    said = verdicts(play(game, cards={}, policies="shrewd", games=40))
    assert "do better without C" in said and said.count("do better without") == 1


def test_a_card_that_no_cost_can_mend_is_not_confirmed(play, pedlar):
    """Free, it would be worth a point on the curve, but it is worth nothing."""
    game = pedlar(without=["tags"], for_points=True)
    run = play(game, cards={}, set={"card.h.points": 0}, policies="shrewd", games=20)
    (cost,) = table_of(run, "new_costs").itertuples()
    assert (cost.card, cost.new_cost, cost.is_confirmed) == ("H", 0, False)


def test_a_good_card_that_the_player_shuns_is_not_called_dead(play, pedlar):
    run = play(pedlar(for_points=True), cards={}, policies="snob", games=60)
    conclusions = table_of(run, "card_suspects").set_index("card")["conclusion"]
    assert not found(run) and conclusions["A"] == "overlooked by these players"


def test_no_price_is_confirmed_for_a_card_that_harms_even_when_free(play, pedlar):
    game = pedlar([*FAIR[:-1], ("H", 4, -1)], without=["tags"], for_points=True)
    proof = proof_of(play(game, cards={}, policies="shrewd", games=60))
    assert proof.after.facts["overdone"] == "harmful" and not proof.works


def test_the_only_card_worth_buying_is_needed_and_not_overpowered(play, pedlar):
    """All give the same, but only one can be had at a profit. No column is called cost."""
    game = pedlar([("A", 0, 3), *((name, 2.4, 3) for name in "BCDE")], for_points=True)
    for file in (game, game.with_suffix(".csv")):
        file.write_text(file.read_text().replace("cost", "toll"))
    assert found(play(game, cards={}, policies="shrewd", games=60)) == {("needed card", "A")}


@pytest.mark.slow
@pytest.mark.parametrize("copies", [(1, 1, 1, 1), (6, 1, 2, 1)])
def test_identical_cards_seldom_give_a_finding(copies, play, pedlar):
    """Most screenings this short have suspects, which the fresh deals must clear."""
    game = pedlar([(name, 1, 3, count) for name, count in zip("ABCD", copies, strict=True)])
    runs = [play(game, cards={}, policies="random", games=40, seed=seed) for seed in range(20)]
    assert sum(bool(found(run)) for run in runs) <= 1
    assert sum("card_suspects" in simlab.results(run) for run in runs) >= 5


@pytest.mark.slow
@pytest.mark.parametrize("without", ["give", "tags"])
def test_a_planted_combination_is_found(without, play, pedlar):
    keys = {"set": COMBINATION, "policies": "shrewd"}
    run = play(pedlar(without=[without], for_points=True), cards={"pairs": True}, games=120, **keys)
    assert [subject for topic, subject in found(run) if topic == "combination"] == ["B + G"]
    assert simlab.results(run)["card_pairs"].set_index("pair")["low"]["B + G"] > 0
    reading = "of less use without the other" if without == "give" else "a seat that is given both"
    assert "B and G are worth more together" in verdicts(run) and reading in verdicts(run)


def test_two_strong_cards_are_no_pair_for_sharing_a_ceiling(play, pedlar):
    game = pedlar([("A", 9, 4), ("B", 9, 4)], without=["tags"])
    run = play(game, cards={"pairs": True}, policies="shrewd", games=150)
    effects = simlab.card_effects(run)["estimate"]
    assert effects.min() > 0.4 and effects.sum() > 0.8 and not found(run)


def test_a_stopped_study_resumes_to_the_same_answer(stopped, play, pedlar):
    keys = {"cards": {"pairs": True, "only": ["A", "B", "C", "D", "E"]}, "policies": "shrewd"}
    keys |= {"set": {"card.c.points": 6}, "games": 20}
    game = pedlar(for_points=True)
    whole = simlab.run(game, out=game.parent / "whole", jobs=1, **keys)
    run = stopped(15, game, **keys)
    assert run.partial and "nothing is confirmed yet" in verdicts(run) and not found(run)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simlab.store.writer.RunWriter.write_chunk", WRITE_CHUNK)
        run = simlab.run(game, out=run.path, resume=True, jobs=1, **keys)
    assert verdicts(run) == verdicts(whole) and ("overpowered card", "C") in found(run)
    keys["games"] = 40
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simlab.store.writer.RunWriter.write_chunk", WRITE_CHUNK)
        extended = simlab.run(game, out=run.path, resume=True, jobs=1, **keys)
        assert verdicts(extended) == verdicts(play(game, **keys))


def test_the_command_gives_json_and_a_report(command, pedlar):
    words = ["--policies", "shrewd", "--games", 20, "--jobs", 1, "--set", "card.c.points=6"]
    played = command("cards", pedlar(for_points=True), "--pairs", *words, "--out", "run", "--json")
    (study,) = json.loads(played.stdout)["studies"]
    assert {"card_effects", "card_usage", "cost_curve", "card_pairs"} <= set(study["tables"])
    assert command("report", "run", "--out", "report.html").returncode == 0
    report = Path("report.html").read_text()
    assert "worth against cost" in report and "overpowered card (by the ban)" in report
    assert "which played other deals" in report


def test_robust_repeats_a_finding(play, pedlar):
    keys = {"set": {"card.c.points": 6}, "policies": "shrewd", "games": 40}
    run = play(pedlar(for_points=True), cards={"only": [*"ABC"]}, robust={}, **keys)
    assert set(simlab.results(run)["robustness"]["verdict"]) == {"holds"}


@pytest.mark.slow
def test_with_no_policy_named_learners_play_who_have_practised_under_bans(
    play, pedlar, learner_cache, monkeypatch
):
    bans, practice_orders = set(), training.practice_orders

    def noting(*arguments):
        orders = practice_orders(*arguments)
        bans.update(orders.forbidden)
        return orders

    monkeypatch.setattr(training, "practice_orders", noting)
    dials = {"policy.learned.training": 0.02}
    run = play(pedlar(for_points=True), cards={}, set={"card.c.points": 8, **dials}, games=30)
    assert bans == set("ABCDEFGH")
    assert ("overpowered card", "C") in found(run)
    assert "so learned played" in verdicts(run) and "after more training" in verdicts(run)
    first, *_, last = (arm.setup.lineup[0].weights for arm in run.plan.arms)
    assert first != last


@pytest.mark.parametrize("players", [1, 2])
def test_restrict_forbids_each_tag(players, play, pedlar):
    keys = {"set": {"card.c.points": 6}, "policies": "shrewd", "players": players, "games": 100}
    run = play(pedlar(for_points=True), restrict={"only": ["c", "d"]}, **keys)
    rows = simlab.results(run)["restrictions"].set_index("forbidden")
    # In three turns it is shown about once, and is four points better than the rest.
    assert rows["estimate"].to_dict() == pytest.approx({"C": -4, "D": 0}, abs=0.7)
    assert found(run) == {("mechanism", "C")} and "'C' scores" in verdicts(run)
    assert [row["policies"] for row in findings(answers(run))] == ["shrewd"]


def test_a_team_is_judged_by_its_whole_win(play, pedlar):
    game = pedlar([("A", 0, 50), ("B", 9, 0), ("C", 9, 0)], without=["tags"])
    rivalry = "[seat for seat, points in enumerate(self.points) if points == max(self.points)]"
    game.write_text(game.read_text().replace(rivalry, "[0, 1] if sum(self.points) > 200 else []"))
    run = play(game, cards={}, policies="shrewd", games=100)
    effect = simlab.card_effects(run).set_index("card").loc["A"]
    wins = run.table("games").assign(won=lambda games: games["outcome"] != "lost")
    wins = wins.groupby("arm", observed=True)["won"].mean()
    gain = wins["2p stage=screening how=given what=A"] - wins["2p stage=screening how=given"]
    assert gain > 0.1 and effect["estimate"] == pytest.approx(gain)


@pytest.mark.parametrize(
    ("target", "keys", "told"),
    [
        (COIN, {"cards": {}}, r"def tags\(self, option\).*def give\(self, seat, card\)"),
        (COIN, {"restrict": {}}, r"names no mechanisms.*def tags\(self, option\)"),
        (PEDLAR, {"cards": {"only": "Z"}}, "card 'Z'"),
        (PEDLAR, {"cards": {"only": "A", "pairs": True}}, "at least two cards"),
        (PEDLAR, {"cards": {}, "policies": ["shrewd", "snob"]}, "name one policy"),
        (PEDLAR, {"cards": {}, "set": {"study.opening_card": "A"}}, "sets study.opening_card"),
        ("woodlands", {"cards": {"pairs": True}}, "two cards together"),
    ],
)
def test_what_cannot_be_studied_is_refused(target, keys, told, play):
    with pytest.raises(simlab.SimlabError, match=told):
        play(target, **keys)

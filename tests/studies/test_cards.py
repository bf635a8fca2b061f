"""What each card is worth, where the truth was planted."""

import pytest

import simlab
from simlab.report.answers import answers
from simlab.report.full_form import summary_blocks


def test_a_planted_card_is_recovered_and_a_blank_is_worth_nothing(play, tmp_path):
    deck = tmp_path / "treasure.csv"
    deck.write_text("name,effect,copies\nRuby,red_gem,1\nNothing,blank,23\n")
    settings = {"components.treasure": str(deck), "rules.gem_points": 4, "rules.set_bonus": 0}
    run = play(
        "woodlands", cards={}, set={**settings, "story": "robin"}, policies="random", games=300
    )
    margins = simlab.card_effects(run).query("measure == 'margin'").set_index("card")
    assert margins.loc["Ruby", ["estimate", "verdict"]].tolist() == [pytest.approx(4), "matters"]
    assert margins.loc["Nothing", "estimate"] == 0


def test_holders_of_a_blank_look_strong_though_it_does_nothing(play, tmp_path):
    deck = tmp_path / "treasure.csv"
    deck.write_text("name,effect,copies\nNothing,blank,24\n")
    settings = {"components.treasure": str(deck), "story": "red"}
    run = play(
        "woodlands", cards={}, set=settings, policies=["random", "family"], players=2, games=300
    )
    tables = simlab.results(run)
    assert tables["card_usage"].query("measure == 'holder_win_share'")["low"].item() > 0.8
    assert (tables["card_effects"]["estimate"] == 0).all()


def test_a_card_study_with_only_its_control_has_no_answer_yet(stopped):
    run = stopped(1, "into-the-woods", cards={"only": "potion"}, games=20, policies="adaptive")
    assert "No finished games" in str([*summary_blocks(run, answers(run))])


def test_effects_are_broken_down_as_the_game_allows(play):
    keys = {"set": {"story": "red"}, "policies": "random", "games": 60}
    run = play("woodlands", cards={"only": "Red gem", "by": "chapter"}, **keys)
    rows = simlab.results(run)["card_breakdown"]
    assert rows["after_chapter"].tolist() == [1, 2, 3] and rows["deals"].sum() == 60
    with pytest.raises(simlab.SimlabError, match="no stories or chapters for --by"):
        play("into-the-woods", cards={"by": "story"})


def test_pairs_of_into_the_woods_are_screened_by_opening_hands(play):
    only = ["Berry 1", "Herb 2", "Move 4", "Potion"]
    keys = {"policies": "adaptive", "games": 200}
    run = play("into-the-woods", cards={"only": only, "pairs": True}, **keys)
    tables = simlab.results(run)
    assert len(tables["card_pairs"]) == 3 and set(tables["card_pairs"]["deals"]) == {800}
    plain = play("into-the-woods", cards={"only": only}, **keys)
    assert simlab.card_effects(plain).equals(tables["card_effects"])
    assert not (run.partial or plain.partial or plain.plan.studies[0].outcome["pairs"])


def test_a_seat_of_into_the_woods_can_be_given_two_cards(play):
    keys = {"policies": "random", "players": 4, "games": 60, "detail": True}
    run = play("into-the-woods", set={"study.opening_card": '["Berry 1", "potion"]'}, **keys)
    dealt = run.table("cards").query("event == 'dealt'").merge(run.table("players"))
    hands = dealt.query("subject").groupby("game_id")["card"].agg(list)
    assert len(hands) == 60 and all({"Berry 1", "Potion"} <= set(hand) for hand in hands)
    assert dealt.groupby(["game_id", "seat"]).size().nunique() == 1
    with pytest.raises(simlab.SimlabError, match="two different ones"):
        play("into-the-woods", set={"study.opening_card": '["Potion", "potion"]'}, **keys)


def test_two_ingredients_that_win_only_together_are_found_as_a_pair(play, tmp_path):
    """A lap is four steps, so a hand with both can win at once."""
    deck, recipes = tmp_path / "deck.csv", tmp_path / "recipes.csv"
    rows = [f"{kind},ingredient,{kind},1,4" for kind in ("berry", "herb")]
    rows += [f"Move {steps},number,,{steps},14" for steps in ("4", "1 or 4", "2 or 4", "3")]
    deck.write_text("\n".join(["name,type,ingredient,numbers,copies", *rows]))
    rows = [f"{character},berry,herb" for character in ("Bear", "Deer", "Fox", "Owl")]
    recipes.write_text("\n".join(["character,first_ingredient,second_ingredient", *rows]))
    settings = {"components.deck": str(deck), "components.recipes": str(recipes)}
    keys = {"set": {**settings, "rules.board_length": 2}, "policies": "adaptive", "games": 200}
    run = play("into-the-woods", cards={"pairs": True}, **keys)
    pairs = simlab.results(run)["card_pairs"].query("verdict == 'matters'")
    assert pairs["pair"].tolist() == ["berry + herb"] and pairs["low"].item() > 0.1

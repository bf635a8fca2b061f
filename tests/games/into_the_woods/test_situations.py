"""The rulebook's examples, and the situations in which a rule is most easily got wrong.

The mover needs berry and herb.
"""

import pytest
from harness.into_the_woods import HOMEWARD, OUTWARD, Situation

from simlab.games.into_the_woods.state import Happening

BERRY, HERB, THREE, FOUR = "Berry 2", "Herb 2", "Feather 3", "Move 4"
JUNK = ["Feather 1", "Feather 2", "Mushroom 1", "Mushroom 2"]


def mover(*where, **holding):
    return Situation().place(0, *where, **holding)


def counted(game, happening):
    return game.game.tallies["of"][: game.table.players, happening].tolist()


def test_rulebook_four_from_square_five_bounces_back_to_five():
    game = mover(5, OUTWARD, hand=[FOUR, BERRY]).play("move", FOUR, 4)
    assert game.position == (5, HOMEWARD)
    assert game.move_again().play("move", BERRY, 2).position == (3, HOMEWARD)


def test_rulebook_three_from_square_two_passes_the_village():
    assert mover(2, HOMEWARD, hand=[THREE]).play("move", THREE, 3).position == (1, OUTWARD)


def test_passing_the_village_refills_but_neither_wins_nor_stores():
    game = mover(2, HOMEWARD, hand=[BERRY, HERB, THREE]).play("move", THREE, 3)
    assert [square.count for square in game.table.squares[:8]] == [0] + [3] * 7
    assert len(game.hand) == 4
    assert not game.rest_of_turn()
    assert not game.game.over


@pytest.mark.parametrize(("held", "missed"), [([BERRY, HERB], 1), ([BERRY, FOUR], 0)])
def test_a_landing_is_missed_only_by_one_who_could_have_won(held, missed):
    game = mover(2, HOMEWARD, hand=[*held, THREE]).play("move", THREE, 3)
    assert counted(game, Happening.OVERSHOT) == [missed, 0, 0]


def test_a_needed_ingredient_must_be_played_and_then_does_not_count():
    game = mover(2, HOMEWARD, hand=[BERRY, HERB])
    game.stack_deck(BERRY)
    assert game.offers("move") == {("move", BERRY, 2), ("move", HERB, 2)}
    game.play("move", BERRY, 2).rest_of_turn()
    assert game.position == (0, OUTWARD)
    assert not game.game.over


def test_the_free_step_gets_no_bonus():
    game = mover(3, level=2, hand=["Potion", "Potion"])
    assert game.offers("move") == {("move", None, 1)}
    assert game.play("move", None, 1).position == (4, OUTWARD)


@pytest.mark.parametrize(
    ("held", "stored", "wins"),
    [
        ([BERRY, HERB], None, False),
        ([BERRY, HERB], "Berry 1", True),
        ([BERRY, BERRY], "Berry 1", False),
    ],
)
def test_level_two_needs_three_of_both_kinds_on_arrival(held, stored, wins):
    game = mover(3, HOMEWARD, level=2, hand=[*held, THREE], stored=stored)
    game.fill_squares()
    game.stack_deck("Berry 3")
    game.play("move", THREE, 3).rest_of_turn()
    assert game.has_won == wins
    assert ("Berry 3" in game.hand) != wins


@pytest.mark.parametrize(("level", "cards", "discards"), [(1, 4, 1), (1, 3, 0), (2, 3, 0)])
def test_advancing_discards_only_down_to_the_limit(level, cards, discards):
    game = mover(1, level=level, hand=JUNK[:cards]).play("advance")
    if discards:
        assert game.next_decision() == (0, [("discard", card) for card in JUNK])
        game.play("discard", JUNK[0])
    assert game.offers("move")
    assert (game.me.level, len(game.hand), game.table.discards.count) == (level + 1, 3, discards)


@pytest.mark.parametrize(("level", "steps"), [(1, {3}), (2, {3, 4}), (3, {3}), (4, {3})])
def test_only_level_two_has_the_extra_step(level, steps):
    assert {move[2] for move in mover(1, level=level, hand=[THREE]).offers("move")} == steps


@pytest.mark.parametrize(("level", "end"), [(1, 6), (3, 4)])
def test_a_blocker_lets_a_lower_level_leave_but_not_come_back_through(level, end):
    game = mover(6, OUTWARD, level=level, hand=[FOUR]).place(1, 6, level=3)
    assert game.play("move", FOUR, 4).position == (end, HOMEWARD)


def test_a_block_is_credited_to_the_blocker_and_to_no_bystander():
    game = mover(1, hand=[FOUR]).place(1, 3, level=2).place(2, 3, level=3).play("move", FOUR, 4)
    assert counted(game, Happening.BLOCKED) == [0, 0, 1]


def test_being_blocked_in_the_village_wins():
    game = mover(1, HOMEWARD, hand=[BERRY, HERB, THREE]).place(1, 0, level=3)
    assert game.play("move", THREE, 3).has_won


def by_the_altar(square, facing, level, steps):
    card = {2: "Feather 2", 3: THREE}[steps]
    game = mover(square, facing, level=level, hand=[card])
    game.put(game.table.discards, BERRY, FOUR)
    game.put(game.table.squares[5], HERB, "Potion")
    return game.play("move", card, steps)


def test_the_altar_offers_the_discards_without_the_card_just_played():
    game = by_the_altar(6, OUTWARD, level=1, steps=3)
    assert game.offers("altar") == {("altar", BERRY), ("altar", FOUR)}


@pytest.mark.parametrize("pick", [("altar", BERRY), ("take", HERB)])
def test_cards_come_from_the_altar_or_the_square_never_both(pick):
    game = by_the_altar(6, OUTWARD, level=1, steps=3).play(*pick)
    assert game.rest_of_turn() == {pick[0]: 1}


@pytest.mark.parametrize("move", [(7, HOMEWARD, 1, 2), (6, OUTWARD, 2, 3)])
def test_no_discards_for_starting_on_the_altar_or_above_level_one(move):
    assert by_the_altar(*move).rest_of_turn() == {"take": 2}


def test_a_thief_robs_no_higher_level_and_never_the_stored_card():
    stolen = set()
    for earlier_steals in range(12):
        game = mover(1, level=2, hand=[THREE, *JUNK[:2]])
        game.place(1, 4, level=2, hand=[BERRY, HERB], stored=FOUR)
        game.place(2, 4, level=3, hand=["Potion"])
        game.put(game.table.squares[4], "Herb 1")
        game.game.steals = earlier_steals
        assert game.play("move", THREE, 3).offers("steal") == {("steal", 1)}
        assert not game.play("steal", 1).rest_of_turn()
        (card,) = set(game.hand) - set(JUNK)
        assert sorted([card, *game.names(game.table.seats[1].hand)]) == [BERRY, HERB]
        stolen.add(card)
    assert stolen == {BERRY, HERB}


def test_level_four_shifts_one_neighbouring_square_once():
    game = Situation(players=4).place(0, 3, level=4, hand=["Berry 1"])
    game.place(1, 4, hand=JUNK).place(2, 4, level=4).place(3, 3, level=2)
    assert game.offers("meddle") == {("meddle", 4, 1), ("meddle", 4, -1)}
    game.play("meddle", 4, 1)
    assert game.next_decision() == (1, [("discard", card) for card in JUNK])
    game.play("discard", JUNK[0])
    assert game.table.seats["level"][:4].tolist() == [4, 2, 4, 2]
    assert game.names(game.table.seats[1].hand) == JUNK[1:]
    assert "meddle" not in game.play("move", "Berry 1", 1).rest_of_turn()


def test_level_four_may_shift_after_moving_instead():
    game = mover(3, level=4, hand=["Berry 1"]).place(1, 3, level=2).play("move", "Berry 1", 1)
    assert game.offers("meddle") == {("meddle", 3, 1), ("meddle", 3, -1)}


def test_a_stored_card_is_outside_the_hand_limit():
    game = mover(3, HOMEWARD, level=2, hand=[THREE, BERRY, FOUR])
    game.play("move", THREE, 3).play("store", BERRY)
    assert (len(game.hand), game.me.stored_count) == (3, 1)
    assert BERRY not in game.hand


def test_the_last_card_goes_to_a_square_and_the_played_card_is_not_yet_drawn():
    game = mover(3, HOMEWARD, level=2, hand=[THREE, BERRY, FOUR])
    game.stack_deck(HERB, and_no_more=True)
    game.play("move", THREE, 3).play("store", BERRY).rest_of_turn()
    assert game.names(game.table.squares[1]) == [HERB]
    assert game.hand == [FOUR]
    assert game.table.deck_count == 1

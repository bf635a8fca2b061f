"""The published examples play by their rulebooks, and as their hand-written twins do."""

import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from harness.table_games import EXAMPLES, dealt, load_game, random_moves

from simlab import Pile, check_game
from simlab.adapters.registry import find_game

sys.path.append(str(Path(__file__).parents[3] / "benchmarks"))
from table_twins import GAMES, laid_out

MOST_LINES = {"lost_cities": 50, "love_letter": 110, "six_nimmt": 60, "dominion": 350}
Dominion, LoveLetter, SixNimmt = (
    load_game(EXAMPLES / f"{name}.py") for name in ("dominion", "love_letter", "six_nimmt")
)


@pytest.mark.other_processes
@pytest.mark.parametrize("name", MOST_LINES)
def test_an_example_is_short_and_passes_the_check(name, monkeypatch):
    path = EXAMPLES / f"{name}.py"
    assert len(path.read_text().splitlines()) <= MOST_LINES[name]
    monkeypatch.setattr(game := find_game(str(path)), "player_counts", game.player_counts[:2])
    assert check_game(game) == []


def same_shuffle(cards, name=str):
    """It depends on nothing but which cards there are, so both twins get the same."""
    cards = sorted(cards, key=name)
    random.Random(f"{same_shuffle.deal} {list(map(name, cards))}").shuffle(cards)
    return cards


def shuffle_pile(pile):
    list.__setitem__(pile, slice(None), same_shuffle(pile))
    pile._mix(keeping=0)


def in_step(name, players, deal, monkeypatch, tmp_path):
    """Plays both with the same choices, which must be on offer in both. Gives them at the end."""
    file = laid_out(name, tmp_path)
    dealt(file, players, deal), dealt(GAMES / f"{name}.py", players, deal)
    translate = sys.modules[find_game(str(file)).rules.__module__].twins_option
    with monkeypatch.context() as patch:
        same_shuffle.deal, picks = deal, random.Random(deal)
        patch.setattr(Pile, "shuffle", shuffle_pile)
        patch.setattr(
            "simlab.engine.turn_game.Chance.stream", lambda _, name: SameShuffles(f"{deal} {name}")
        )
        ours, twin = dealt(file, players, deal), dealt(GAMES / f"{name}.py", players, deal)
        for _ in range(400):
            while twin.winners() is None and len(twin.options()) == 1:
                twin.play(twin.options()[0])
            if ours.winners() is not None:
                break
            options = {translate(option): option for option in ours.options()}
            assert ours.seat_to_move() == twin.seat_to_move()
            assert set(options) == set(twin.options())
            assert ours.scores() == twin.scores()
            choice = picks.choice(sorted(options, key=str))
            ours.play(options[choice])
            twin.play(choice)
    assert (ours.winners(), ours.scores()) == (twin.winners(), twin.scores())
    return ours.winners()


class SameShuffles(random.Random):
    def shuffle(self, cards):
        cards[:] = same_shuffle(cards)


@pytest.mark.parametrize(
    ("name", "players"), [("lost_cities", 2), ("dominion", 2), ("dominion", 4)]
)
@pytest.mark.slow
def test_it_plays_move_for_move_as_its_twin(name, players, monkeypatch, tmp_path):
    endings = [in_step(name, players, deal, monkeypatch, tmp_path) for deal in range(12)]
    assert any(endings)


def turn_with(hand, deck=(), answers=(), rivals_hand=("Copper",) * 5, rivals_deck=()):
    """Seat 1 plays the first card of that hand, in Dominion."""
    game = Dominion.for_test(settings={"pick.kingdom": "Village,Smithy,Witch"})
    me, rival = game.players
    for pile, cards in zip(
        (me.hand, me.deck, rival.hand, rival.deck),
        (hand, deck, rivals_hand, rivals_deck),
        strict=True,
    ):
        game.arrange(pile, *cards)
    card = me.hand[0]
    me.hand.move(card, me.in_play)
    with game.answering(*answers) as unanswered:
        game.resolve(me, card)
    assert unanswered == []
    return game, me, rival


def test_throne_room_doubles_a_throne_room():
    hand = ["Throne Room", "Throne Room", "Smithy", "Festival"]
    game, me, _ = turn_with(hand, ["Copper"] * 9, ["Throne Room", "Smithy", "Festival"])
    assert (len(me.hand), game.coins, game.actions, game.buys) == (6, 4, 4, 2)


def test_a_moat_stops_an_attack_and_is_seen():
    game, me, rival = turn_with(["Witch"], answers=[True], rivals_hand=["Moat", "Gold"])
    assert "Curse" not in rival.cards and game.view(me).rivals[0].hand.names == ["Moat"]
    assert "Curse" in turn_with(["Witch"], answers=[None], rivals_hand=["Moat"])[2].cards


def test_bandit_takes_the_treasure_that_its_victim_chooses():
    game, me, rival = turn_with(["Bandit"], answers=["Silver"], rivals_deck=["Gold", "Silver"])
    assert (game.trash.names, rival.discards.names, me.discards.names) == (
        ["Silver"],
        ["Gold"],
        ["Gold"],
    )


def test_bureaucrat_shows_the_card_that_goes_on_the_deck():
    game, me, _ = turn_with(["Bureaucrat"], rivals_hand=["Estate", "Gold"], rivals_deck=["Gold"])
    view = game.view(me)
    assert view.me.deck.top.name == "Silver" and view.rivals[0].deck.names == ["Estate"]


def test_library_sets_actions_aside_until_it_is_done():
    _, me, _ = turn_with(["Library"], [*["Copper"] * 7, "Smithy", "Village"], [True, None])
    assert Counter(me.hand.names) == {"Copper": 6, "Smithy": 1} and me.discards.names == ["Village"]


def test_sentry_looks_at_two_that_the_rival_does_not_see():
    game, me, rival = turn_with(["Sentry"], ["Gold", "Curse", "Copper"], ["Curse", None, None])
    assert game.trash.names == ["Curse"] and game.view(me).me.deck.names == ["Gold"]
    assert game.view(rival).rivals[0].deck == (None,)


@pytest.mark.parametrize(
    ("hand", "deck", "answers", "held", "coins"),
    [
        (
            ["Cellar", "Estate", "Estate", "Gold"],
            ["Silver"] * 2,
            ["Estate", "Estate", None],
            "Gold Silver Silver",
            0,
        ),
        (["Mine", "Silver"], [], ["Silver", "Gold"], "Gold", 0),
        (["Moneylender", "Copper", "Gold"], [], [True], "Gold", 3),
        (["Artisan", "Estate"], [], ["Witch", "Estate"], "Witch", 0),
        (["Vassal"], ["Gold", "Village"], [True], "Gold", 2),
        (["Poacher", "Estate"], ["Gold"], [], "Estate Gold", 1),
    ],
)
def test_what_a_card_leaves_in_hand(hand, deck, answers, held, coins):
    game, me, _ = turn_with(hand, deck, answers)
    assert (" ".join(sorted(me.hand.names)), game.coins) == (held, coins)


def test_merchants_add_to_the_first_silver_and_gardens_count_the_deck():
    game = Dominion.for_test()
    me = game.players[0]
    game.arrange(me.hand, "Merchant", "Merchant", "Silver", "Silver", "Gardens")
    game.arrange(me.deck, *["Gardens"] * 15)
    with game.answering("Merchant", "Merchant"):
        game.take_turn(me)
    assert (game.coins, game.score(me)) == (6, 16 * 2)


def test_no_card_of_dominion_is_made_or_lost():
    for deal in range(6):
        totals = set()
        for rules in random_moves(dealt(EXAMPLES / "dominion.py", 3, deal), deal):
            piles = [held() for held in rules.referee.piles]
            totals.add(sum(len(pile) for pile in piles if pile))
        assert len(totals) == 1


def letters(*hands, deck=("Guard", "Guard")):
    game = LoveLetter.for_test(players=len(hands))
    with game.answering():
        game.deal()
    game.arrange(game.deck, *deck)
    for player, card in zip(game.players, hands, strict=True):
        game.arrange(player.hand, card)
    return game, *game.players


def test_a_priest_is_remembered_until_that_card_is_played():
    game, first, second, third = letters("Priest", "Handmaid", "Baron", deck=["King", "Guard"])
    with game.answering("Priest", second):
        game.take_turn(first)
    assert game.view(first).rivals[0].hand.names == ["Handmaid"]
    assert game.view(third).players[1].hand == (None,)
    with game.answering("Handmaid"):
        game.take_turn(second)
    assert game.view(first).rivals[0].hand == (None,)


def test_a_king_swaps_hands_and_both_know_both():
    game, first, second, third = letters("King", "Princess", "Baron")
    with game.answering("King", second):
        game.take_turn(first)
    assert first.hand.names == ["Princess"] == game.view(second).players[0].hand.names
    assert game.view(first).players[1].hand.names == ["Guard"]
    assert game.view(third).players[0].hand == (None,)


@pytest.mark.parametrize(
    ("hands", "drawn", "answers", "out"),
    [
        (("Guard", "King"), "Baron", ["Guard", "King"], [False, True]),
        (("Baron", "King"), "Priest", ["Baron"], [True, False]),
        (("Prince", "Princess"), "Guard", ["Prince", "seat 2"], [False, True]),
        (("Prince", "Princess"), "Countess", [], [False, False]),
    ],
)
def test_who_is_knocked_out(hands, drawn, answers, out):
    game, first, _ = letters(*hands, deck=["Guard", drawn])
    with game.answering(*answers):
        game.take_turn(first)
    assert [player.is_out for player in game.players] == out


def test_the_sixth_card_or_the_lowest_takes_a_row():
    game = SixNimmt.for_test()
    player = game.players[0]
    with game.answering():
        game.deal()
    for row, cards in zip(game.rows, ["10 11 12 13 55", "60", "70", "80"], strict=True):
        game.arrange(row, *cards.split())
    game.arrange(player.played, "56", "1")
    with game.answering(game.rows[2]):
        game.place(player, player.played[0])
        game.place(player, player.played[0])
    assert player.bulls == (3 + 5 + 1 + 1 + 7) + 3
    assert [row.names for row in game.rows] == [["56"], ["60"], ["1"], ["80"]]

"""No view, choice or imagined game changes when something that a seat cannot know does."""

import inspect
import random
from collections import Counter
from itertools import islice

import pytest
from harness.table_games import EXAMPLES, dealt, random_moves

import simlab
from simlab import Chance, Dice, Pile, Secret, SimlabError, TableGame, check_game
from simlab.adapters.plain.contents import contents
from simlab.adapters.table.observations import Observation, Reader
from simlab.players.ppo.encoder import Encoder


def offer(rules, seat):
    """All that any player is given: the view, the options and the learner's tokens."""
    players = len(rules.game.players)
    observation = Observation(Reader([]), rules.game, seat)
    tokens = Encoder(players, {}).encode(observation, seat, rules.options())
    return contents(rules.view(seat)), rules.options(), tokens


def redrawn(rules, key):
    copy = rules.simlab_copy()
    copy.redraw(rules.seat_to_move(), random.Random(key))
    return copy


@pytest.mark.parametrize("name", ["lost_cities", "love_letter", "six_nimmt", "dominion"])
def test_a_seat_cannot_tell_a_game_from_one_with_other_hidden_cards(name):
    differing = 0
    for deal in range(2):
        game = dealt(EXAMPLES / f"{name}.py", 2 if name == "lost_cities" else 3, deal)
        for move, rules in islice(enumerate(random_moves(game, deal)), 0, 90, 5):
            seat, before = rules.seat_to_move(), contents(rules)
            twin = redrawn(rules, move)
            assert offer(twin, seat) == offer(rules, seat)
            differing += contents(twin) != before
            # What is imagined does not depend on what is really hidden.
            first, second = redrawn(rules, 1), redrawn(twin, 1)
            assert contents(first.game) == contents(second.game)
            assert contents(rules) == before
    assert differing > 20


class Village(TableGame):
    """Hidden roles, hidden dice, a secret bid in turn, and then votes at once."""

    name = "village"
    player_counts = (3,)

    def set_up(self):
        roles = Pile(["wolf", "seer", "farmer"], seen_by="nobody")
        roles.shuffle()
        self.pot = 0
        for player in self.players:
            player.role, player.dice = Pile(seen_by="owner"), Dice(2, seen_by="owner")
            player.bid, player.vote = Secret(0), None
            roles.deal(player.role)

    def play(self):
        for player in self.turns(rounds=1):
            player.bid = player.choose_secretly("bid", range(4))
        with self.at_once():
            votes = {}
            for player in self.players:
                votes[player] = player.vote = player.choose("vote", player.rivals)
                self.pot += 1 + player.vote.seat
        hanged = Counter(votes.values()).most_common(1)[0][0]
        is_caught = "wolf" in hanged.role
        return [player for player in self.players if ("wolf" in player.role) != is_caught]

    def side(self, player):
        return "wolf" if "wolf" in player.role else "village"


def village(deal, *indexes):
    rules = Village.as_turn_game()(3, {}, Chance(0, deal))
    for index in indexes:
        rules.play(rules.options()[index])
    return rules


def test_roles_dice_bids_and_votes_of_others_change_nothing_that_a_seat_is_given():
    offers = {}
    for deal in range(200):
        picks = random.Random(deal)
        rules = village(
            deal, picks.randrange(4), picks.randrange(4), 0, picks.randrange(2), picks.randrange(2)
        )
        me = rules.game.players[2]
        offers.setdefault((me.role.top, *me.dice), []).append(offer(rules, 2))
    assert all(own.count(own[0]) == len(own) for own in offers.values())
    assert max(map(len, offers.values())) > 3 and len(
        {own[0][0] for own in offers.values()}
    ) == len(offers)


def test_a_copy_imagines_every_secret_afresh():
    rules = village(0, 3, 3, 1, 0, 0)
    copies = [redrawn(rules, key).game for key in range(60)]
    firsts = [game.players[0] for game in copies]
    assert {player.role.top for player in firsts} == {"wolf", "seer", "farmer"} - {
        rules.game.players[2].role.top
    }
    assert {player.bid.value for player in firsts} == {0, 1, 2, 3}
    assert {player.dice[0] for player in firsts} == {1, 2, 3, 4, 5, 6}
    assert {player.vote.seat for player in firsts} == {1, 2}
    assert {game.players[2].bid.value for game in copies} == {1}
    assert check_game(Village) == []


class Pennies(TableGame):
    name = "pennies"

    def play(self):
        with self.at_once():
            first, second = [player.choose("show", ["heads", "tails"]) for player in self.players]
        return self.players[first == second]


def test_search_gains_nothing_from_choosing_second(play, tmp_path):
    (tmp_path / "pennies.py").write_text(
        f"from simlab import TableGame\n{inspect.getsource(Pennies)}"
    )
    run = play(
        tmp_path / "pennies.py", policies="search", games=200, set={"policy.search.simulations": 10}
    )
    assert simlab.win_rates(run).query("by == 'seat'").estimate.tolist() == pytest.approx(
        [0.5, 0.5], abs=0.11
    )


class Draws(TableGame):
    """Each player draws two at once with the other, and keeps one. The higher wins."""

    name = "draws"

    def set_up(self):
        self.deck = Pile(range(12), seen_by="nobody")
        self.deck.shuffle()
        for player in self.players:
            player.hand, player.kept = Pile(seen_by="owner"), Pile()

    def play(self):
        with self.at_once():
            for player in self.players:
                self.deck.deal(player.hand, 2)
                player.hand.move(self.keep(player), player.kept)

    def keep(self, player):
        return player.choose("keep", player.hand)

    def score(self, player):
        return sum(player.kept)


class OffersAHiddenHand(Draws):
    def keep(self, player):
        player.choose("name", self.deck)


class OffersWhatWasLeft(Draws):
    def keep(self, player):
        taken = player.rivals[0].kept
        player.choose("bet", [number for number in range(12) if number not in taken])
        return player.hand[0]


class OffersByTheTopCard(Draws):
    def play(self):
        for player in self.turns(rounds=3):
            player.choose("bet", range(2 + self.deck.top))
        return self.players[0]


class KeepsItInAVariable(Draws):
    def play(self):
        is_high = self.deck.top > 5
        return self.players[self.players[0].choose("guess", [True, False]) != is_high]


def test_a_card_drawn_at_once_is_seen_by_its_owner_and_stays_in_copies():
    rules = Draws.as_turn_game()(2, {}, Chance(0, 0))
    rules.play(rules.options()[0])
    view, real = rules.view(1), rules.game.players[1].hand
    assert view.me.hand == tuple(real) and view.rivals[0].kept == ()
    copies = [redrawn(rules, key).game for key in range(30)]
    assert {tuple(game.players[1].hand) for game in copies} == {tuple(real)}
    assert len({game.players[0].kept.top for game in copies}) > 6
    assert check_game(Draws) == []


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        (OffersAHiddenHand, r"line \d+ .*would show seat 1 cards that it cannot see"),
        (OffersWhatWasLeft, "options of 'bet' for seat 2 depend on a choice that another player"),
        (OffersByTheTopCard, r"in deal \d, .* depend on something that it cannot see"),
    ],
)
def test_options_that_give_a_secret_away_are_refused(game, complaint):
    with pytest.raises(SimlabError, match=complaint):
        check_game(game)


def test_a_secret_in_a_variable_is_named():
    assert "`is_high`, a variable of play, holds something" in check_game(KeepsItInAVariable)[0]


def test_a_seat_that_saw_one_of_two_equal_cards_cannot_tell_which_was_played():
    game = Draws.for_test(players=3)
    holder, first, second = game.players
    game.arrange(game.deck, 7, 7)
    first.look_at(game.deck, 1)
    game.deck.deal(holder.hand)
    second.look_at(game.deck, 1)
    game.deck.deal(holder.hand)
    assert [game.view(seat).players[0].hand for seat in (first, second)] == [(7, None)] * 2
    holder.hand.move(7, holder.kept)
    assert [game.view(seat).players[0].hand for seat in (first, second)] == [(None,)] * 2


def test_a_seat_forgets_a_hand_from_which_an_unseen_card_goes():
    game = Draws.for_test()
    holder, rival = game.players
    game.arrange(holder.hand, 3, 4)
    holder.hand.reveal(3)
    assert game.view(rival).rivals[0].hand == (3, None)
    holder.hand.move(4, game.deck)
    assert game.view(rival).rivals[0].hand == (None,) and game.view(rival).deck.top is None
    assert game.view(holder).deck.top == 4
    game.deck.shuffle()
    assert game.view(holder).deck.known == []

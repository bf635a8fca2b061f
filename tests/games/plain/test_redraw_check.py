"""`check` passes sound redraws, and catches those that would let a player cheat."""

import random as global_random
from pathlib import Path

import pytest
from harness.card_duel import CardDuel

from simlab import SimlabError, TurnGame, check_game

SOURCE = (Path(__file__).parents[2] / "harness" / "card_duel.py").read_text()
GENERATORS = []


class KeepsNotes(CardDuel):
    """Its notes of the deal are hidden and never redrawn, but have no part in play."""

    def __init__(self, players, settings, chance):
        super().__init__(players, settings, chance)
        self.notes = [list(hand) for hand in self.hands]


class ShufflesByHand(CardDuel):
    def redraw(self, seat, rng):
        rivals = [hand for other, hand in enumerate(self.hands) if other != seat]
        self.deck += [card for hand in rivals for card in hand]
        self.deck.sort(key=lambda card: rng.random())
        for hand in rivals:
            hand[:] = [self.deck.pop() for _ in hand]


class DoesNothing(CardDuel):
    def redraw(self, seat, random):
        pass


class ForgetsTheHands(CardDuel):
    def redraw(self, seat, random):
        random.shuffle(self.deck)


class ForgetsTheDeck(CardDuel):
    player_counts = (3,)

    def redraw(self, seat, random):
        first, second = (hand for other, hand in enumerate(self.hands) if other != seat)
        cards = random.sample(first + second, 6)
        first[:], second[:] = cards[:3], cards[3:]


class RedealsAll(CardDuel):
    def redraw(self, seat, random):
        super().redraw(None, random)


class UsesGlobalChance(CardDuel):
    def redraw(self, seat, random):
        super().redraw(seat, global_random)


class KeepsItsOwnChance(CardDuel):
    shuffler = global_random.Random(1)

    def redraw(self, seat, random):
        super().redraw(seat, self.shuffler)


class TouchesTheRealGame(CardDuel):
    def __init__(self, players, settings, chance):
        super().__init__(players, settings, chance)
        type(self).latest = self

    def redraw(self, seat, random):
        super().redraw(seat, random)
        random.shuffle(self.latest.deck)


class LosesCards(CardDuel):
    def redraw(self, seat, random):
        self.deck = []


class CannotBeCopied(CardDuel):
    def __init__(self, players, settings, chance):
        super().__init__(players, settings, chance)
        self.phases = (phase for phase in "ab")


class UsesTheDie(CardDuel):
    def redraw(self, seat, random):
        super().redraw(seat, self.die)


class PlaysFaceDown(CardDuel):
    def view(self, seat):
        return sorted(self.hands[seat]), len(self.trick), tuple(self.taken)


class KnowsItsOwnDeck(TurnGame):
    """Each deck begins in order, and is shuffled only when it has run out."""

    name = "own-deck"

    def __init__(self, players, settings, chance):
        self.luck, self.decks = chance.stream("decks"), [[*range(6)], [*range(6)]]
        self.points, self.turn = [0, 0], 0

    def seat_to_move(self):
        return self.turn % 2

    def options(self):
        return [True, False]

    def view(self, seat):
        return self.points, sorted(self.decks[seat]), self.turn

    def play(self, is_low):
        seat = self.seat_to_move()
        self.points[seat] += (self.decks[seat].pop() < 3) == is_low
        self.decks[seat] = self.decks[seat] or self.luck.sample(range(6), 6)
        self.turn += 1

    def winners(self):
        return [self.points.index(max(self.points))] if self.turn == 40 else None

    def redraw(self, seat, random):
        random.shuffle(self.decks[1 - seat])


class OpenAndFaceDown(KnowsItsOwnDeck):
    """The second seat wins by matching a choice that it has not seen."""

    open_information, redraw = True, None

    def view(self, seat):
        return seat

    def play(self, option):
        self.points[self.turn] = option
        self.turn += 1

    def winners(self):
        return [int(self.points[0] == self.points[1])] if self.turn == 2 else None


class CalledOpen(CardDuel):
    open_information, redraw = True, None


class YieldsItsOptions(CardDuel):
    """No generator is freed, so none is at the address of the one before."""

    def options(self):
        GENERATORS.append(option for option in CardDuel.options(self))
        return GENERATORS[-1]


@pytest.mark.parametrize("game", [CardDuel, KeepsNotes, ShufflesByHand, YieldsItsOptions])
def test_a_sound_redraw_passes(game):
    assert check_game(game, games=2) == []


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        (DoesNothing, r"keeps something of `self\.(deck|hands)`"),
        (ForgetsTheHands, r"keeps something of `self\.(deck|hands)`"),
        (ForgetsTheDeck, r"keeps something of `self\.deck`"),
        (RedealsAll, "changes `view`"),
        (UsesGlobalChance, "`redraw` draws on .* global random numbers"),
        (KeepsItsOwnChance, "two different games for the same `random`"),
        (TouchesTheRealGame, "changes the real game"),
        (LosesCards, "a redrawn copy failed .*IndexError"),
        (CannotBeCopied, "cannot be copied .* generator"),
    ],
)
def test_a_broken_redraw_is_caught(game, complaint):
    with pytest.raises(SimlabError, match=complaint):
        check_game(game, games=2)


@pytest.mark.parametrize(
    ("game", "warning"),
    [
        (UsesTheDie, "draws on the stream 'die'"),
        (PlaysFaceDown, "`self.trick`, which changes in play"),
        (KnowsItsOwnDeck, "`self.decks`, which changes in play"),
        (OpenAndFaceDown, "`open_information` is set, but `self.points` changes in play"),
        (CalledOpen, "`open_information` is set, but `self."),
    ],
)
def test_a_doubtful_game_gets_a_warning(game, warning):
    assert warning in check_game(game, games=2)[0]


def test_check_and_a_run_of_search_both_show_the_warning(command, tmp_path):
    (tmp_path / "open.py").write_text(f"{SOURCE}\n    open_information, redraw = True, None\n")
    quick = ["--set", "policy.search.simulations=3", "--games", 2, "--jobs", 1, "--players", 2]
    for words in (["check", "open.py"], ["run", "open.py", "--policies", "search", *quick]):
        done = command(*words)
        assert done.returncode == 0
        assert "is dealt at the start" in " ".join(done.stdout.split())

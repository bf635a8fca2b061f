"""Steps the compiled Into the Woods, the very code that runs use, one decision at a time."""

import ctypes
from collections import Counter
from functools import cache

import numpy as np
from harness.engines import engine_for, rules
from harness.reference_play import reference_cards

from simlab.adapters.compiled.engine import Batch
from simlab.engine.records import fill
from simlab.games.into_the_woods import piles
from simlab.games.into_the_woods.rules import begin_turn
from simlab.games.into_the_woods.view import INDEX_SHIFT, NO_CARD, Action, Option, face

GAME = "into-the-woods"
PASS = ("pass",)
OUTWARD, HOMEWARD = "outward", "homeward"
_CARD_VERBS = {
    Action.DISCARD: "discard",
    Action.DRINK: "drink",
    Action.STORE: "store",
    Action.TAKE: "take",
    Action.TAKE_AT_ALTAR: "altar",
}


def option_namer(engine):
    """A function from an option's raw bytes to the tuple by which the reference knows it."""

    @cache
    def name(raw):
        option = np.frombuffer(raw, Option.dtype)[0]
        action, card = Action(option["action"]), int(option["card"])
        card_name = None if card == NO_CARD else engine.deck[face(card) - 1].name
        if action in _CARD_VERBS:
            return (_CARD_VERBS[action], card_name)
        if action == Action.EFFECT:
            victim = int(option["victim"])
            return ("give", card_name) if card_name else ("effect", None if victim < 0 else victim)
        details = {
            Action.MOVE: (card_name, int(option["steps"])),
            Action.MEDDLE: (int(option["square"]), int(option["shift"])),
            Action.STEAL: (int(option["victim"]),),
        }
        return (action.name.lower(), *details.get(action, ()))

    return name


def stepped(engine, seed, first_deal, games=1):
    """A batch that pauses after each decision, and the iterator that plays it."""
    batch = engine.batch(seed, range(first_deal, first_deal + games))
    batch.session.pauses_after_moves = True
    return batch, engine.steps(batch)


def twin_of(batch):
    return Batch(batch.session.base.copy()[0], batch.results.copy(), batch.measured.copy())


def traced_games(engine, seed, games):
    """For each game: its decisions as (seat, options, choice), and hands and levels by turn."""
    batch, steps = stepped(engine, seed, 0, games)
    session = batch.session.base
    name, size = option_namer(engine), Option.dtype.itemsize
    cards = [(card.name, card.copy) for card in reference_cards(engine.deck)]
    # Views of single fields, because reading through nested records is slow.
    game, table = session["state"], session["state"]["table"]
    in_game, choice, over = session["in_game"], session["choice"], game["over"]
    turn, count, me = game["turn"]["number"], game["option_count"], table["me"]
    seats = table["seats"][0, : engine.setup.players]
    levels, hands, options = seats["level"], seats["hand"]["cards"], game["options"][0].view("u1")
    decisions, turns = [], []
    for _ in steps:
        if not in_game[0]:
            break
        if count[0] > 1:
            raw = options[: count[0] * size].tobytes()
            offered = [name(raw[at : at + size]) for at in range(0, len(raw), size)]
            decisions.append((int(me[0]), offered, offered[choice[0]]))
        if over[0] or turn[0] > len(turns) + 1:
            held = [sorted(cards[c >> INDEX_SHIFT] for c in hand if c) for hand in hands.tolist()]
            turns.append({"hands": held, "levels": levels.tolist()})
        if over[0]:
            yield decisions, turns
            decisions, turns = [], []


def cards_in_sight(game):
    table = game["table"]
    places = (
        game["deck"][: table["deck_count"]],
        table["discards"]["cards"],
        table["squares"]["cards"].ravel(),
        table["seats"]["hand"]["cards"].ravel(),
        table["seats"]["last_stored"],
        [game["played_card"], game["played_potion"]],
    )
    cards = np.concatenate(places)
    return np.sort(cards[cards != NO_CARD])


@cache
def _engine(players, settings):
    return engine_for(GAME, players, ["random"], {"policy.random.mistakes": 0, **dict(settings)})


class Situation:
    """A position set up by hand, with seat 0 to move. Everyone needs berry and herb.

    Squares, discards and hands hold only what is put there; the deck has the rest, potions on top.
    Rivals wait at level I on the altar. The situation stands in for the engine's line-up, so that
    the test makes the choices.
    """

    def __init__(self, players=3, house=None, **changes):
        self._engine = _engine(players, tuple({**rules(**changes), **(house or {})}.items()))
        self._batch, steps = stepped(self._engine, 1, 0)
        next(steps)
        self._name, self._wanted = option_namer(self._engine), None
        self._callback = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_void_p] * 3)(self._value)
        self.game = self._batch.session.state
        self.table, self.me = self.game.table, self.game.table.seats[0]
        cards = self.game.box.cards[: self.game.box.card_count].tolist()
        self._set_deck(cards)
        for pile in (*self.table.squares, *(seat.hand for seat in self.table.seats)):
            piles.clear(pile)
        needs = [1 << 16 + self._engine.ingredients.index(kind) for kind in ("berry", "herb")]
        for seat in range(players):
            fill(self.table.seats[seat], needs=needs)
            self.place(seat, self.table.rules.board_length, HOMEWARD)
        self.game.turn.number = 0
        begin_turn(self.game)

    # Setting up

    def place(self, seat, square, facing=OUTWARD, level=1, hand=(), stored=None):
        player = self.table.seats[seat]
        to_go = square if facing == HOMEWARD else self.table.rules.lap - square
        fill(player, level=level, square=square, to_go=to_go)
        self.put(player.hand, *hand)
        if stored:
            card = self._from_deck(stored)
            counts = [int(card & need != 0) for need in player.needs]
            fill(player, stored_count=1, last_stored=card, stored_needs=counts)
        return self

    def put(self, pile, *names):
        for name in names:
            piles.add(pile, self._from_deck(name))

    def fill_squares(self):
        for square in self.table.squares[1 : self.table.rules.board_length + 1]:
            piles.top_up(self.game, square, self.table.rules.cards_per_square)

    def stack_deck(self, *top_first, and_no_more=False):
        top = [self._from_deck(name) for name in reversed(top_first)]
        self._set_deck(top if and_no_more else self._deck() + top)

    def _deck(self):
        return self.game.deck[: self.table.deck_count].tolist()

    def _set_deck(self, cards):
        fill(self.game, deck=cards)
        self.table.deck_count = len(cards)

    def _from_deck(self, name):
        deck = self._deck()
        card = next(card for card in deck if self._card_name(card) == name)
        self._set_deck([other for other in deck if other != card])
        return card

    # Looking

    def _card_name(self, card):
        return self._engine.deck[face(card) - 1].name

    def names(self, pile):
        return sorted(self._card_name(card) for card in pile.cards[: pile.count])

    @property
    def hand(self):
        return self.names(self.me.hand)

    @property
    def position(self):
        homeward = self.me.to_go <= self.table.rules.board_length
        return self.me.square, HOMEWARD if homeward else OUTWARD

    @property
    def has_won(self):
        return bool(self.game.over and self.game.winner == 0)

    @property
    def turn_is_over(self):
        return bool(self.game.over or self.game.turn.number > 1)

    def next_decision(self):
        """The seat to choose and its options, found by letting a copy of the game play on."""
        twin = twin_of(self._batch)
        next(self._engine.steps(twin, self))
        game = twin.session.state
        return game.table.me, [self._name(o.tobytes()) for o in game.options[: game.option_count]]

    # Playing

    def connect(self, slot, callback):
        callback["function"] = ctypes.cast(self._callback, ctypes.c_void_p).value

    def _value(self, view, option, dials):
        return float(self._name(ctypes.string_at(option, Option.dtype.itemsize)) == self._wanted)

    def _choose(self, option):
        assert option in self.next_decision()[1]
        self._wanted = option
        next(self._engine.steps(self._batch, self))

    def settle(self):
        """Lets effects that need no choice happen."""
        while (options := self.next_decision()[1]) == [("effect", None)]:
            self._choose(*options)
        return self

    def offers(self, verb):
        """Passes until options of that kind come up in this turn, and returns them."""
        while not self.turn_is_over:
            if found := {option for option in self.next_decision()[1] if option[0] == verb}:
                return found
            self._choose(PASS)
        return set()

    def play(self, *option):
        assert option in self.offers(option[0])
        self._choose(option)
        return self

    def rest_of_turn(self):
        """Passes to the end of the turn, and counts the kinds of option that were declined."""
        declined = Counter()
        while not self.turn_is_over:
            declined.update(option[0] for option in self.next_decision()[1] if option != PASS)
            self._choose(PASS)
        return declined

    def move_again(self):
        self.rest_of_turn()
        self.table.mover = self.game.turn.number = 0
        begin_turn(self.game)
        return self

"""Saltmarsh, a deck-builder. Two harbours have ten seasons in which to grow famous.

    simlab run examples/saltmarsh.py

Each starts with seven skiffs. On your turn you draw five cards and play them all. Then you buy what
you like from the row, and keep your change. The oldest card left in the row sails away, and the row
is filled up. The most fame wins, and coins break a tie.

The cards are in saltmarsh.csv. saltmarsh_draft.csv has three flaws, for a card study to find.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

SKIFF, SAVE = "Skiff", "save the rest"


class Card(NamedTuple):
    """A row of the spreadsheet. A blank cell counts as 0."""

    name: str
    cost: int
    coins: int  # gained each time that the card is played
    fame: int  # likewise
    draw: int  # more cards to draw and play
    scrap: int  # skiffs played with it that leave your deck for good
    renown: int  # fame gained once, when you buy it
    partner: str
    bonus: int  # more fame each time, if you own the partner


@dataclass
class Harbour:
    """One player's belongings. Piles hold the names of cards."""

    luck: Random
    to_draw: list[str] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    coins: int = 0
    fame: int = 0

    def draw(self, count: int) -> list[str]:
        if len(self.to_draw) < count:
            self.luck.shuffle(self.discards)
            self.to_draw, self.discards = self.to_draw + self.discards, []
        drawn, self.to_draw = self.to_draw[:count], self.to_draw[count:]
        return drawn


class View(NamedTuple):
    """What a player knows. simlab's learner reads it too, so it says what the position means."""

    seasons_left: int
    coins: int
    lead: int
    rival_coins: int
    deck_size: int
    skiffs: int
    bought: frozenset[str]
    rival_bought: frozenset[str]
    row: tuple[str, ...]


def trader(view: View, option: Any, thrift: float = 0.5) -> float:
    """Buys the card that should bring the most fame for its price. `thrift` values a coin kept."""
    if option == SAVE:
        return 0
    plays = 4 * view.seasons_left / (view.deck_size + view.seasons_left / 2)
    usual_card = 2
    each_play = option.coins + option.fame + usual_card * (option.draw - 1)
    each_play += option.scrap * view.skiffs * view.seasons_left / 50
    if option.partner in view.bought:
        each_play += option.bonus
    price = thrift * option.cost if view.seasons_left else 0
    return plays * each_play + option.renown - price


class Saltmarsh(TurnGame):
    name = "saltmarsh"
    card_lists: ClassVar = {"market": "saltmarsh.csv"}
    settings = (
        Setting("rules.seasons", 10, "Turns for each player.", low=1, high=30),
        Setting("rules.hand", 5, "Cards drawn each turn.", low=1, high=10),
        Setting("rules.row", 5, "Cards on sale.", low=1, high=10),
        Setting("seat.1.coins", 0, "Coins with which the first player starts.", low=0, high=20),
        Setting("seat.2.coins", 0, "Coins with which the second player starts.", low=0, high=20),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"trader": trader}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.seasons, self.hand_size = settings["rules.seasons"], settings["rules.hand"]
        self.row_size = settings["rules.row"]
        market = settings["components.market"]  # one entry for each copy of a card
        kinds = {row["name"]: row for row in market}
        self.cards = {name: Card(*(row[c] for c in Card._fields)) for name, row in kinds.items()}
        self.supply = [row["name"] for row in market]
        chance.stream("supply").shuffle(self.supply)
        # A stream for each deck keeps one player's luck the same when the other's cards change.
        self.harbours = [Harbour(chance.stream(f"deck {seat}"), [SKIFF] * 7) for seat in (0, 1)]
        for seat, harbour in enumerate(self.harbours, start=1):
            harbour.coins = settings[f"seat.{seat}.coins"]
        self.row: list[str] = []
        self.turn = 0
        self.start_turn()

    # The routine of a turn. Nobody has a choice here, so simlab never sees it.

    def start_turn(self) -> str:
        while self.supply and len(self.row) < self.row_size:
            self.row.append(self.supply.pop())
        me = self.harbours[self.seat_to_move()]
        owned = {*me.to_draw, *me.discards}
        hand, to_scrap = me.draw(self.hand_size), 0
        for name in hand:  # the hand grows as cards are drawn
            if name == SKIFF:
                me.coins += 1
                continue
            card = self.cards[name]
            me.coins += card.coins
            me.fame += card.fame + (card.bonus if card.partner in owned else 0)
            hand += me.draw(card.draw)
            to_scrap += card.scrap
        me.discards += hand
        for _ in range(min(to_scrap, hand.count(SKIFF))):
            me.discards.remove(SKIFF)
        return f"The next player plays {', '.join(hand)}: {me.coins} coins, {me.fame} fame."

    def end_turn(self) -> str:
        if self.row:
            self.supply.insert(0, self.row.pop(0))
        self.turn += 1
        return self.start_turn() if self.winners() is None else "The last season ends."

    # What every game needs.

    def seat_to_move(self) -> int:
        return self.turn % 2

    def options(self) -> Sequence[Any]:
        coins = self.harbours[self.seat_to_move()].coins
        on_sale = (self.cards[name] for name in dict.fromkeys(self.row))
        return [*(card for card in on_sale if card.cost <= coins), SAVE]

    def view(self, seat: int) -> View:
        me, rival = self.harbours[seat], self.harbours[1 - seat]
        deck = me.to_draw + me.discards
        return View(
            seasons_left=self.seasons - 1 - self.turn // 2,
            coins=me.coins,
            lead=me.fame - rival.fame,
            rival_coins=rival.coins,
            deck_size=len(deck),
            skiffs=deck.count(SKIFF),
            bought=frozenset(deck) - {SKIFF},
            rival_bought=frozenset(rival.to_draw + rival.discards) - {SKIFF},
            row=tuple(self.row),
        )

    def play(self, option: Any) -> str | None:
        if option == SAVE:
            return self.end_turn()
        self.harbours[self.seat_to_move()].coins -= option.cost
        self.row.remove(option.name)
        self.give(self.seat_to_move(), option.name)
        return None

    def winners(self) -> Sequence[int] | None:
        if self.turn < 2 * self.seasons:
            return None
        standings = [(harbour.fame, harbour.coins) for harbour in self.harbours]
        return [seat for seat in (0, 1) if standings[seat] == max(standings)]

    # Optional. Each lets simlab answer more.

    def scores(self) -> list[int]:
        return [harbour.fame for harbour in self.harbours]

    def redraw(self, seat: int, random: Random) -> None:
        """Nobody knows the order of the supply or of a deck. Strong players try moves on this."""
        random.shuffle(self.supply)
        for harbour in self.harbours:
            cards, count = harbour.to_draw + harbour.discards, len(harbour.to_draw)
            random.shuffle(cards)
            harbour.to_draw, harbour.discards = cards[:count], cards[count:]

    def tags(self, option: Any) -> list[str]:
        """The card that an option uses. The card study counts these, and forbids them."""
        return [] if option == SAVE else [option.name]

    def give(self, seat: int, card: str) -> None:
        """The card study also hands a seat a card for nothing, to see what it is worth."""
        self.harbours[seat].discards.append(card)
        self.harbours[seat].fame += self.cards[card].renown

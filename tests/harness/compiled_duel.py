"""A compiled card game with teams and hidden hands, which uses every optional member."""

from enum import Enum
from random import Random
from typing import Annotated, NamedTuple

from simlab import Chance, CompiledGame, Setting

CARDS = ["copper"] * 8 + ["silver"] * 5 + ["gold"] * 2 + ["thief"] * 3
WORTH = {"copper": 1, "silver": 2, "gold": 6, "thief": 0}
RIVALS = [[1, 3], [0, 2], [1, 3], [0, 2]]


class Phase(Enum):
    EARLY = 0
    LATE = 1


class Move(NamedTuple):
    card: str
    target: int


def greedy(view, option, thrift=0.5):
    return WORTH[option.card] - thrift * view[0].count(option.card)


class Duel(CompiledGame):
    name = "duel"
    player_counts = (2, 4)
    settings = (
        Setting("rules.hand", 3, "Cards in hand.", 1, 4),
        Setting("rules.theft", "half", "What a thief takes.", choices=("half", "one")),
    )
    policies = {"greedy": greedy}
    ROUNDS = 6

    players: int
    theft: str
    chance: Chance
    luck: Random
    deck: Annotated[list[str], 20]
    played: Annotated[list[str], 20]
    hands: Annotated[list[list[str]], 4, 6]
    coins: Annotated[list[float], 4]
    last: Move
    phase: Phase = Phase.EARLY
    turn: int = 0

    def __init__(self, players, settings, chance):
        self.players, self.theft, self.chance = players, settings["rules.theft"], chance
        self.luck, self.last = chance.stream("deck"), Move("", 0)
        self.deck = list(CARDS)
        self.coins = [0.0] * players
        self.played = []
        self.luck.shuffle(self.deck)
        self.hands = [[self.deck.pop() for _ in range(settings["rules.hand"])] for _ in self.coins]

    @property
    def hand(self):
        return self.hands[self.seat_to_move()]

    def seat_to_move(self):
        return self.turn % self.players

    def options(self):
        for card in WORTH:
            if card == "thief" and card in self.hand:
                rivals = RIVALS[self.seat_to_move()]
                yield from (Move(card, rival) for rival in rivals if rival < self.players)
            elif card in self.hand:
                yield Move(card, self.seat_to_move())

    def view(self, seat):
        return self.hands[seat], self.coins, self.last, self.phase, self.turn

    def play(self, option):
        self.hand.remove(option.card)
        self.played += [option.card]
        loot = 0.0
        if option.card == "thief":
            loot = self.coins[option.target] / 2 if self.theft == "half" else 1.0
            self.coins[option.target] -= loot
        tip = self.chance.stream(f"tips {self.seat_to_move()}").randrange(2)
        self.coins[self.seat_to_move()] += WORTH[option.card] + loot + tip
        if not self.deck:
            self.deck[:] = self.played
            self.played.clear()
            self.luck.shuffle(self.deck)
            self.phase = Phase.LATE
        self.hand.insert(0, self.deck.pop(0))
        self.last, self.turn = option, self.turn + 1
        return f"It now has {', '.join(self.hands[0])}." if loot else None

    def winners(self):
        if self.turn < self.ROUNDS * self.players:
            return None
        teams = [sum(self.coins[team::2]) for team in range(2)]
        return [seat for seat in range(self.players) if teams[seat % 2] == max(teams)]

    def redraw(self, seat, random):
        others = [other for other in range(self.players) if other != seat]
        for other in others:
            self.deck.extend(self.hands[other])
        self.deck += self.played
        random.shuffle(self.deck)
        for other in others:
            self.hands[other][:] = [self.deck.pop() for _ in self.hands[other]]
        self.played[:] = [self.deck.pop() for _ in self.played]

    def scores(self):
        return self.coins

    def side(self, seat):
        return "odd" if seat % 2 else "even"

    def measures(self, seat):
        golds = sum(card == "gold" for card in self.hands[seat])
        return {"golds": golds, "late": 1 if self.phase == Phase.LATE else None}

    def tags(self, option):
        return [option.card]

    def give(self, seat, card):
        self.hands[seat].append(card)

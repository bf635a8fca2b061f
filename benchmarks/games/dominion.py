"""Dominion, base set, with one fixed kingdom. The numbers are in dominion.csv.

Treasures are played automatically when the action phase ends.

simlab is not affiliated with the designer or publisher of Dominion.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame


class Move(NamedTuple):
    verb: str  # play, buy, gain, trash, discard, reveal, reshuffle, done
    card: str = ""


DONE = Move("done")


class Step(NamedTuple):
    """Something still to be resolved, in the middle of a card."""

    kind: str
    seat: int
    number: int = 0  # cards left to trash, or the most that a gained card may cost
    attack: str = ""


@dataclass
class Player:
    luck: Random
    deck: list[str] = field(default_factory=list)
    hand: list[str] = field(default_factory=list)
    table: list[str] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    turns: int = 0

    def draw(self, count: int) -> None:
        for _ in range(count):
            if not self.deck:
                self.deck, self.discards = self.discards, []
                self.luck.shuffle(self.deck)
            if self.deck:
                self.hand.append(self.deck.pop())

    def cards(self) -> list[str]:
        return self.deck + self.hand + self.table + self.discards


class View(NamedTuple):
    phase: str
    turn: int
    actions: int
    buys: int
    coins: int
    hand: dict[str, int]
    owned: dict[str, int]
    deck_size: int
    draw_pile: int
    supply: dict[str, int]
    empty_piles: int
    points: int
    lead: int
    rivals_own: dict[str, int]


# The scripted players

JUNK_FIRST = ["Curse", "Estate", "Duchy", "Province", "Copper", "Smithy", "Silver", "Witch", "Gold"]


def money(view: View, option: Move, action: str | None = None, most: int = 0) -> float:
    verb, card = option
    if verb == "done":
        return 0
    if verb in ("play", "reveal"):
        return 1
    if verb == "discard":
        return -JUNK_FIRST.index(card) if card in JUNK_FIRST else -5
    if verb != "buy":
        return -1
    provinces = view.supply["Province"]
    if card == "Province":
        return 10
    if card == "Duchy":
        return 9 if provinces <= 4 else 4.5 if provinces <= 5 else -1
    if card == "Estate":
        return 8 if provinces <= 2 else -1
    if card == action and view.owned.get(card, 0) < most:
        return 7.5 if card == "Witch" and card not in view.owned else 5
    return {"Gold": 7, "Silver": 4}.get(card, -1)


def big_money(view: View, option: Move) -> float:
    return money(view, option)


def smithy_money(view: View, option: Move) -> float:
    return money(view, option, "Smithy", 1 + (view.deck_size >= 16))


def witch_money(view: View, option: Move) -> float:
    return money(view, option, "Witch", 2)


def chapel_witch(view: View, option: Move) -> float:
    """Thins its deck first, and only then builds. Each step alone is a loss."""
    verb, card = option
    owned, is_late = view.owned, view.supply["Province"] <= 4
    coins = owned.get("Copper", 0) + 2 * owned.get("Silver", 0) + 3 * owned.get("Gold", 0)
    if verb == "play":
        junk = sum(view.hand.get(name, 0) for name in ("Curse", "Estate", "Copper"))
        return {"Laboratory": 4, "Witch": 2, "Chapel": 3 if junk >= 3 else 1}.get(card, 1)
    if verb == "trash":
        copper = 1 if coins > 6 and not is_late else -1
        return {"Curse": 3, "Estate": -1 if is_late else 2, "Copper": copper}.get(card, -1)
    if verb == "buy":
        if card == "Chapel":
            return 4.2 if card not in owned and view.coins <= 3 + (view.turn > 1) else -1
        if card == "Province" and coins < 12 and not is_late:
            return 6
        if card == "Laboratory":
            return 4.8
    return money(view, option, "Witch", 1)


class Dominion(TurnGame):
    name = "dominion"
    player_counts = (2, 3, 4)
    card_lists = {"supply": "dominion.csv"}
    settings = (
        Setting("rules.hand", 5, "Cards drawn at clean-up.", low=3, high=8),
        Setting("rules.coppers", 7, "Coppers in a starting deck.", low=4, high=10),
        Setting("rules.estates", 3, "Estates in a starting deck.", low=0, high=6),
        Setting("rules.empty_piles", 3, "Empty piles that end the game.", low=1, high=6),
        Setting("rules.equal_turns", False, "Finish the round when the game ends."),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {
        "big_money": big_money,
        "smithy_money": smithy_money,
        "witch_money": witch_money,
        "chapel_witch": chapel_witch,
    }

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.hand_size = settings["rules.hand"]
        self.piles_to_end = settings["rules.empty_piles"]
        self.equal_turns = settings["rules.equal_turns"]
        box = settings["components.supply"]
        self.cards = {card["name"]: card for card in box}
        self.supply = dict(Counter(card["name"] for card in box))
        for name, card in self.cards.items():
            if card["type"] == "victory" and players <= 2:
                self.supply[name] = self.supply[name] * 2 // 3
        self.supply["Curse"] = self.supply["Curse"] * (players - 1) // 3
        self.supply["Copper"] -= players * settings["rules.coppers"]
        start = ["Copper"] * settings["rules.coppers"] + ["Estate"] * settings["rules.estates"]
        self.players = [
            Player(chance.stream(f"deck {s}"), discards=list(start)) for s in range(players)
        ]
        for player in self.players:
            player.draw(self.hand_size)
        self.steps: list[Step] = []  # a stack: the last is resolved first
        self.over = False
        self.start_turn(0)

    # The routine of a turn

    def start_turn(self, seat: int) -> None:
        self.current, self.phase = seat, "action"
        self.actions, self.buys, self.coins = 1, 1, 0
        self.players[seat].turns += 1
        self.settle()

    def start_buying(self) -> None:
        me = self.players[self.current]
        for name in [n for n in me.hand if self.cards[n]["type"] == "treasure"]:
            me.hand.remove(name)
            me.table.append(name)
            self.coins += self.cards[name]["coins"]
        self.phase = "buy"

    def end_turn(self) -> None:
        me = self.players[self.current]
        me.discards += me.hand + me.table
        me.hand, me.table = [], []
        me.draw(self.hand_size)
        following = (self.current + 1) % len(self.players)
        ending = self.supply["Province"] == 0 or self.empty_piles() >= self.piles_to_end
        if ending and (following == 0 or not self.equal_turns):
            self.over = True
        else:
            self.start_turn(following)

    def settle(self) -> None:
        """Goes on until somebody has a choice to make."""
        while self.steps:
            step = self.steps[-1]
            hand = self.players[step.seat].hand
            if step.kind == "react" and "Moat" not in hand:
                self.steps.pop()
                self.suffer(step.seat, step.attack)
            elif step.kind == "militia" and len(hand) <= 3:
                self.steps.pop()
            elif step.kind == "chapel" and (step.number == 0 or not hand):
                self.steps.pop()
            elif step.kind == "remodel" and not hand:
                self.steps.pop()
            elif step.kind == "gain" and not self.on_sale(step.number):
                self.steps.pop()
            else:
                return
        if self.phase == "action" and not (self.actions and self.playable()):
            self.start_buying()
        if self.phase == "buy" and self.buys == 0:
            self.end_turn()

    def playable(self) -> list[str]:
        hand = self.players[self.current].hand
        return sorted({n for n in hand if self.cards[n]["type"] == "action"})

    def on_sale(self, most: int) -> list[str]:
        return [n for n, left in self.supply.items() if left > 0 and self.cards[n]["cost"] <= most]

    def empty_piles(self) -> int:
        return sum(left <= 0 for left in self.supply.values())

    def gain(self, seat: int, name: str) -> None:
        if self.supply[name] > 0:
            self.supply[name] -= 1
            self.players[seat].discards.append(name)

    # The cards

    def play_action(self, name: str) -> None:
        seat, card = self.current, self.cards[name]
        me = self.players[seat]
        me.hand.remove(name)
        me.table.append(name)
        me.draw(card["cards"])
        self.actions += card["actions"] - 1
        self.buys += card["buys"]
        self.coins += card["coins"]
        if name == "Chapel":
            self.steps.append(Step("chapel", seat, 4))
        elif name == "Remodel":
            self.steps.append(Step("remodel", seat))
        elif name == "Chancellor":
            self.steps.append(Step("chancellor", seat))
        elif name in ("Militia", "Witch"):
            count = len(self.players)
            for offset in range(count - 1, 0, -1):
                self.steps.append(Step("react", (seat + offset) % count, attack=name))

    def suffer(self, seat: int, attack: str) -> None:
        if attack == "Witch":
            self.gain(seat, "Curse")
        else:
            self.steps.append(Step("militia", seat))

    def answer(self, step: Step, move: Move) -> None:
        player = self.players[step.seat]
        if step.kind == "react":
            if move == DONE:
                self.suffer(step.seat, step.attack)
        elif step.kind == "militia":
            player.hand.remove(move.card)
            player.discards.append(move.card)
            self.steps.append(step)
        elif step.kind == "chapel":
            if move != DONE:
                player.hand.remove(move.card)
                self.steps.append(step._replace(number=step.number - 1))
        elif step.kind == "remodel":
            player.hand.remove(move.card)
            self.steps.append(Step("gain", step.seat, self.cards[move.card]["cost"] + 2))
        elif step.kind == "gain":
            self.gain(step.seat, move.card)
        elif step.kind == "chancellor" and move != DONE:
            player.discards += player.deck
            player.deck = []

    # What simlab needs

    def seat_to_move(self) -> int:
        return self.steps[-1].seat if self.steps else self.current

    def options(self) -> list[Move]:
        if not self.steps:
            if self.phase == "action":
                return [Move("play", n) for n in self.playable()] + [DONE]
            return [Move("buy", n) for n in self.on_sale(self.coins)] + [DONE]
        step = self.steps[-1]
        hand = sorted(set(self.players[step.seat].hand))
        if step.kind == "react":
            return [Move("reveal", "Moat"), DONE]
        if step.kind == "militia":
            return [Move("discard", n) for n in hand]
        if step.kind == "chapel":
            return [Move("trash", n) for n in hand] + [DONE]
        if step.kind == "remodel":
            return [Move("trash", n) for n in hand]
        if step.kind == "gain":
            return [Move("gain", n) for n in self.on_sale(step.number)]
        return [Move("reshuffle"), DONE]

    def play(self, option: Move) -> None:
        if self.steps:
            self.answer(self.steps.pop(), option)
        elif option.verb == "play":
            self.play_action(option.card)
        elif option.verb == "buy":
            self.coins -= self.cards[option.card]["cost"]
            self.buys -= 1
            self.gain(self.current, option.card)
        elif self.phase == "action":
            self.start_buying()
        else:
            self.buys = 0
        self.settle()

    def view(self, seat: int) -> View:
        me, scores = self.players[seat], self.scores()
        rivals = [s for s in range(len(self.players)) if s != seat]
        return View(
            phase=self.steps[-1].kind if self.steps else self.phase,
            turn=me.turns,
            actions=self.actions,
            buys=self.buys,
            coins=self.coins,
            hand=dict(Counter(sorted(me.hand))),
            owned=dict(Counter(sorted(me.cards()))),
            deck_size=len(me.cards()),
            draw_pile=len(me.deck),
            supply=dict(self.supply),
            empty_piles=self.empty_piles(),
            points=scores[seat],
            lead=scores[seat] - max((scores[s] for s in rivals), default=0),
            rivals_own=dict(Counter(sorted(n for s in rivals for n in self.players[s].cards()))),
        )

    def scores(self) -> list[int]:
        return [sum(self.cards[n]["points"] for n in p.cards()) for p in self.players]

    def winners(self) -> list[int] | None:
        if not self.over:
            return None
        standings = [
            (score, -p.turns) for score, p in zip(self.scores(), self.players, strict=True)
        ]
        return [seat for seat, standing in enumerate(standings) if standing == max(standings)]

    def rounds(self) -> int:
        return self.players[0].turns

    def measures(self, seat: int) -> dict[str, int]:
        owned = Counter(self.players[seat].cards())
        return {f"own_{name.lower()}": owned[name] for name in self.cards}

    def redraw(self, seat: int, random: Random) -> None:
        random.shuffle(self.players[seat].deck)
        for other, player in enumerate(self.players):
            if other != seat:
                unseen = player.hand + player.deck
                random.shuffle(unseen)
                player.hand, player.deck = unseen[: len(player.hand)], unseen[len(player.hand) :]

    def tags(self, option: Move) -> list[str]:
        return [option.card] if option.verb in ("buy", "gain") else []

    def give(self, seat: int, card: str) -> None:
        self.players[seat].discards.append(card)

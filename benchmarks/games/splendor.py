"""Splendor: take gems, buy cards that discount later ones, attract nobles, reach 15 points.

The card list is from memory, and may differ from the published one.

simlab is not affiliated with the designer or publisher of Splendor.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

COLOURS = ("white", "blue", "green", "red", "black")

Card = Mapping[str, Any]
Option = tuple[Any, ...]  # a verb, then its gems, card, noble or tier


@dataclass
class Merchant:
    gems: dict[str, int] = field(default_factory=lambda: dict.fromkeys((*COLOURS, "gold"), 0))
    bonus: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COLOURS, 0))
    reserved: list[Card] = field(default_factory=list)
    secret: list[Card] = field(default_factory=list)  # reserved from the top of a deck
    points: int = 0
    nobles: int = 0

    def short(self, card: Card) -> int:
        return sum(max(0, card[c] - self.bonus[c] - self.gems[c]) for c in COLOURS)


class Seen(NamedTuple):
    points: int
    gems: dict[str, int]
    bonus: dict[str, int]
    reserved: tuple[Card, ...]
    face_down: int


class View(NamedTuple):
    me: Seen
    rivals: tuple[Seen, ...]
    bank: dict[str, int]
    market: tuple[Card, ...]
    nobles: tuple[Card, ...]


# The scripted player


def worth(view: View, card: Card) -> float:
    """Points, plus a discount that fades as the game goes on, plus progress to nobles."""
    me, colour = view.me, card["bonus"]
    early = max(0, 1 - max(me.points, *(r.points for r in view.rivals)) / 13)
    cards = view.market + me.reserved
    wanted = sum(c["points"] for c in cards if c[colour] > me.bonus[colour] + 1)
    value = card["points"] + early * (0.9 + wanted / 20)
    for noble in view.nobles:
        if noble[colour] > me.bonus[colour]:
            value += 3 / sum(max(0, noble[c] - me.bonus[c]) for c in COLOURS) ** 1.5
    return value


def shortfall(player: Seen, card: Card) -> int:
    """The gems that a player lacks for a card, less its gold."""
    lacking = sum(max(0, card[c] - player.bonus[c] - player.gems[c]) for c in COLOURS)
    return lacking - player.gems["gold"]


def prospects(view: View, gems: Mapping[str, int], without: Card | None = None) -> float:
    rates = []
    for card in view.market + view.me.reserved:
        if card != without:
            need = [max(0, card[c] - view.me.bonus[c] - gems[c]) for c in COLOURS]
            turns = max(0, (sum(need) - gems["gold"]) / 2.5, max(need) - gems["gold"])
            rates.append(worth(view, card) / (1 + turns) ** 1.5)
    rates.sort(reverse=True)
    return sum(rate * weight for rate, weight in zip(rates, (0.6, 0.2, 0.1), strict=False))


def regular(view: View, option: Option) -> float:
    """Aims at the cards that give most for the turns they take, and buys points late."""
    (verb, *what), gems = option, dict(view.me.gems)
    if verb == "buy":
        card = what[0]
        paid = sum(max(0, card[c] - view.me.bonus[c]) for c in COLOURS)
        return worth(view, card) + 0.6 - 0.1 * paid + 100 * (view.me.points + card["points"] >= 15)
    if verb in ("take", "return"):
        for gem in what:
            gems[gem] += 1 if verb == "take" else -1
        held = sum(gems.values())
        return prospects(view, gems) + 0.08 * min(held, 10) - 0.15 * max(0, held - 10) - 0.4
    if verb == "reserve":  # for the gold, for a good card, or to stop a rival's winning buy
        card, rival = what[0], view.rivals[0]
        gems["gold"] += view.bank["gold"] > 0
        block = 10 * (shortfall(rival, card) <= 0 and rival.points + card["points"] >= 15)
        good = 0.1 * worth(view, card) / (1 + max(0, shortfall(view.me, card)))
        value = block + good + prospects(view, gems) + 0.08 * min(sum(gems.values()), 10)
        return value - 0.55 - 0.1 * len(view.me.reserved)
    return -1


class Splendor(TurnGame):
    name = "splendor"
    player_counts = (2, 3, 4)
    card_lists = {"cards": "splendor.csv", "nobles": "splendor_nobles.csv"}
    max_moves = 600
    settings = (
        Setting("rules.goal", 15, "Points that end the game.", low=5, high=30),
        Setting("rules.gem_limit", 10, "Gems that a player may hold.", low=6, high=15),
        Setting("rules.reserve_limit", 3, "Cards that a player may reserve.", low=0, high=5),
        Setting("rules.gold", 5, "Gold in the bank.", low=0, high=10),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"regular": regular}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.n, self.goal = players, settings["rules.goal"]
        self.gem_limit = settings["rules.gem_limit"]
        self.reserve_limit = settings["rules.reserve_limit"]
        cards, nobles = settings["components.cards"], settings["components.nobles"]
        chance.stream("cards").shuffle(cards)
        chance.stream("nobles").shuffle(nobles)
        self.decks = {tier: [c for c in cards if c["tier"] == tier] for tier in (1, 2, 3)}
        self.market = [self.decks[tier].pop() for tier in (1, 2, 3) for _ in range(4)]
        self.nobles = nobles[: players + 1]
        self.bank = dict.fromkeys(COLOURS, {2: 4, 3: 5, 4: 7}[players])
        self.bank["gold"] = settings["rules.gold"]
        self.merchants = [Merchant() for _ in range(players)]
        self.turn, self.passes, self.phase = 0, 0, "act"

    def seat_to_move(self) -> int:
        return self.turn % self.n

    def visitors(self, me: Merchant) -> list[Card]:
        return [noble for noble in self.nobles if all(me.bonus[c] >= noble[c] for c in COLOURS)]

    def options(self) -> list[Option]:
        me = self.merchants[self.seat_to_move()]
        if self.phase == "return":
            return [("return", gem) for gem, count in me.gems.items() if count]
        if self.phase == "noble":
            return [("noble", noble) for noble in self.visitors(me)]
        there = [c for c in COLOURS if self.bank[c]]
        handfuls = combinations(there, min(3, len(there)))
        moves: list[Option] = [("take", *gems) for gems in handfuls if gems]
        moves += [("take", c, c) for c in there if self.bank[c] >= 4]
        on_offer = self.market + me.reserved + me.secret
        moves += [("buy", card) for card in on_offer if me.short(card) <= me.gems["gold"]]
        if len(me.reserved + me.secret) < self.reserve_limit:
            moves += [("reserve", card) for card in self.market]
            moves += [("reserve blind", tier) for tier, deck in self.decks.items() if deck]
        return moves or [("pass",)]

    def move_gems(self, me: Merchant, gem: str, count: int) -> None:
        me.gems[gem] += count
        self.bank[gem] -= count

    def replace(self, card: Card) -> None:
        at, deck = self.market.index(card), self.decks[card["tier"]]
        self.market[at : at + 1] = [deck.pop()] if deck else []

    def play(self, option: Option) -> str | None:
        me, (verb, *what) = self.merchants[self.seat_to_move()], option
        self.passes = self.passes + 1 if verb == "pass" else 0
        if verb in ("take", "return"):
            for gem in what:
                self.move_gems(me, gem, 1 if verb == "take" else -1)
        elif verb == "buy":
            card = what[0]
            self.move_gems(me, "gold", -me.short(card))
            for c in COLOURS:
                self.move_gems(me, c, -min(me.gems[c], max(0, card[c] - me.bonus[c])))
            if card in self.market:
                self.replace(card)
            else:
                (me.reserved if card in me.reserved else me.secret).remove(card)
            me.bonus[card["bonus"]] += 1
            me.points += card["points"]
        elif verb == "reserve":
            me.reserved.append(what[0])
            self.replace(what[0])
        elif verb == "reserve blind":
            me.secret.append(self.decks[what[0]].pop())
        if verb.startswith("reserve") and self.bank["gold"]:
            self.move_gems(me, "gold", 1)

        if sum(me.gems.values()) > self.gem_limit:
            self.phase = "return"
            return None
        visitors = what if verb == "noble" else self.visitors(me)
        if len(visitors) > 1:
            self.phase = "noble"
            return None
        for noble in visitors:
            self.nobles.remove(noble)
            me.points += noble["points"]
            me.nobles += 1
        self.turn, self.phase = self.turn + 1, "act"
        gems, cards = list(me.gems.values()), list(me.bonus.values())
        visits = "".join(f", {noble} visits" for noble in visitors)
        return f"{me.points} points, gems {gems}, cards {cards}{visits}"

    def view(self, seat: int) -> View:
        def seen(m: Merchant, own: bool) -> Seen:
            reserved = tuple(m.reserved + m.secret * own)
            return Seen(m.points, dict(m.gems), dict(m.bonus), reserved, len(m.secret))

        rivals = tuple(seen(self.merchants[(seat + k) % self.n], False) for k in range(1, self.n))
        return View(
            me=seen(self.merchants[seat], True),
            rivals=rivals,
            bank=dict(self.bank),
            market=tuple(self.market),
            nobles=tuple(self.nobles),
        )

    def winners(self) -> list[int] | None:
        round_over = self.turn % self.n == 0 and self.phase == "act"
        if not (round_over and max(self.scores()) >= self.goal) and self.passes < self.n:
            return None
        standing = [(m.points, -sum(m.bonus.values())) for m in self.merchants]
        return [seat for seat in range(self.n) if standing[seat] == max(standing)]

    def scores(self) -> list[int]:
        return [m.points for m in self.merchants]

    def measures(self, seat: int) -> dict[str, int]:
        me = self.merchants[seat]
        return {"cards_bought": sum(me.bonus.values()), "nobles": me.nobles}

    def redraw(self, seat: int, random: Random) -> None:
        rivals = [m for s, m in enumerate(self.merchants) if s != seat]
        for m in rivals:
            for card in m.secret:
                self.decks[card["tier"]].append(card)
        for deck in self.decks.values():
            random.shuffle(deck)
        for m in rivals:
            m.secret = [self.decks[card["tier"]].pop() for card in m.secret]

    def tags(self, option: Option) -> list[str]:
        verb, *what = option
        if verb == "buy":
            return [what[0]["name"], f"tier {what[0]['tier']}"]
        if verb.startswith("reserve"):
            return ["reserve"]
        return ["take two"] if verb == "take" and len(what) == 2 and what[0] == what[1] else []

    def give(self, seat: int, card: str) -> None:
        me = self.merchants[seat]
        for pile in (self.market, *self.decks.values()):
            for found in [c for c in pile if c["name"] == card]:
                if pile is self.market:
                    self.replace(found)
                else:
                    pile.remove(found)
                me.bonus[found["bonus"]] += 1
                me.points += found["points"]

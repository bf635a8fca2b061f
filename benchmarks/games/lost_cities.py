"""Lost Cities, one deal: play or discard a card, then draw. An expedition costs 20 to start.

simlab is not affiliated with the designer or publisher of Lost Cities.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

COLOURS = ("yellow", "blue", "white", "green", "red")

Card = Any  # a row of the card list: a mapping that sorts by its name
Piles = dict[str, list[Card]]  # by colour
Option = tuple[str, Any]  # "play" or "discard" and a card, or "draw" and "deck" or a colour


class View(NamedTuple):
    hand: tuple[Card, ...]
    mine: dict[str, tuple[int, ...]]  # colour: values played, 0 for a wager
    theirs: dict[str, tuple[int, ...]]
    discards: dict[str, tuple[int, ...]]
    rival_holds: tuple[Card, ...]  # cards that I saw the rival pick up
    deck: int
    scores: tuple[int, int]


# The scripted player


def fits(trip: Sequence[int], value: int) -> bool:
    return value >= max(trip, default=0)


def outlook(view: View, colour: str, trip: Sequence[int], hand: Sequence[int]) -> float:
    """What an expedition should end at: the cards in hand, and a share of those still unseen."""
    top = max(trip, default=0)
    held = [v for v in hand if v >= top and v]
    gone = {*view.mine[colour], *view.theirs[colour], *view.discards[colour], *hand, *trip}
    unseen = [v for v in range(max(2, top + 1), 11) if v not in gone]
    share = 0.75 * (view.deck / 2) / (view.deck + 8)
    held = sorted(held)[-max(1, view.deck // 3) :]
    return (sum(trip) + sum(held) + share * sum(unseen) - 20) * (1 + trip.count(0))


def regular(view: View, option: Option) -> float:
    """Opens only what should pay, skips few numbers, feeds the rival nothing, minds the clock."""
    verb, what = option
    opened = [c for c in view.hand if view.mine[c["colour"]]]
    waiting = [c["value"] for c in opened if fits(view.mine[c["colour"]], c["value"])]
    waiting.sort(reverse=True)
    hurry = len(waiting) >= (view.deck + 1) // 2
    if what == "deck":
        return 0
    colour = what if verb == "draw" else what["colour"]
    mine, theirs = view.mine[colour], view.theirs[colour]
    hand = [c["value"] for c in view.hand if c["colour"] == colour]
    now = outlook(view, colour, mine, hand)
    if verb == "draw":
        v = view.discards[colour][-1]
        useful = v and fits(mine, v) and (mine or outlook(view, colour, mine, hand + [v]) > 6)
        return v if useful else 0.5 if len(waiting) > view.deck // 2 and view.deck < 12 else -1
    v = what["value"]
    hand.remove(v)
    if verb == "play":
        after = outlook(view, colour, (*mine, v), hand)
        if hurry and mine:
            has_time = waiting.index(v) < (view.deck + 1) // 2 - 1
            skips = any(v > h >= max(mine) for h in hand)
            return v * (1 + mine.count(0)) + (0 if has_time and skips else 20)
        return after - (now if mine else max(now, 0) + 2) + 1
    gift = (v or 5) * (1 + theirs.count(0)) * (0.8 if theirs else 0.2) * fits(theirs, v)
    wanted = 1 if mine else 0.8 if now > 0 else 0.2
    loss = (v or 2) * (1 + mine.count(0)) * fits(mine, v) * wanted
    return -gift - loss


class LostCities(TurnGame):
    name = "lost-cities"
    player_counts = (2,)
    card_lists = {"deck": "lost_cities.csv"}
    max_moves = 400
    settings = (
        Setting("rules.cost", 20, "What an expedition costs.", low=0, high=40),
        Setting("rules.bonus", 20, "Bonus for eight cards or more.", low=0, high=40),
        Setting("rules.hand", 8, "Cards in hand.", low=4, high=12),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"regular": regular}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.cost, self.bonus = settings["rules.cost"], settings["rules.bonus"]
        self.deck = settings["components.deck"]
        chance.stream("deck").shuffle(self.deck)
        self.hands = [[self.deck.pop() for _ in range(settings["rules.hand"])] for _ in range(2)]
        self.known: list[list[Card]] = [[], []]
        self.trips: list[Piles] = [{c: [] for c in COLOURS} for _ in range(2)]
        self.discards: Piles = {c: [] for c in COLOURS}
        self.seat, self.drawing = 0, False
        self.just_discarded: str | None = None

    def seat_to_move(self) -> int:
        return self.seat

    def options(self) -> list[Option]:
        if self.drawing:
            piles = [c for c in COLOURS if self.discards[c] and c != self.just_discarded]
            return [("draw", pile) for pile in ("deck", *piles)]
        hand, trips = list(dict.fromkeys(sorted(self.hands[self.seat]))), self.trips[self.seat]
        plays = [
            ("play", c)
            for c in hand
            if not trips[c["colour"]] or c["value"] >= trips[c["colour"]][-1]["value"]
        ]
        return plays + [("discard", c) for c in hand]

    def play(self, option: Option) -> str | None:
        verb, what = option
        hand, known = self.hands[self.seat], self.known[self.seat]
        if verb == "draw":
            hand.append(self.deck.pop() if what == "deck" else self.discards[what].pop())
            if what != "deck":
                known.append(hand[-1])
            self.seat, self.drawing = 1 - self.seat, False
            return f"Draws {hand[-1]}. Scores {self.scores()}."
        hand.remove(what)
        if what in known:
            known.remove(what)
        (self.trips[self.seat] if verb == "play" else self.discards)[what["colour"]].append(what)
        self.drawing, self.just_discarded = True, what["colour"] if verb == "discard" else None
        return None

    def trip_score(self, cards: Sequence[Card]) -> int:
        if not cards:
            return 0
        values = [card["value"] for card in cards]
        return (sum(values) - self.cost) * (1 + values.count(0)) + self.bonus * (len(values) >= 8)

    def scores(self) -> list[int]:
        return [sum(map(self.trip_score, trips.values())) for trips in self.trips]

    def winners(self) -> list[int] | None:
        if self.deck:
            return None
        scores = self.scores()
        return [seat for seat in (0, 1) if scores[seat] == max(scores)]

    def view(self, seat: int) -> View:
        def values(piles: Piles) -> dict[str, tuple[int, ...]]:
            return {c: tuple(card["value"] for card in pile) for c, pile in piles.items()}

        scores = self.scores()
        return View(
            hand=tuple(sorted(self.hands[seat])),
            mine=values(self.trips[seat]),
            theirs=values(self.trips[1 - seat]),
            discards=values(self.discards),
            rival_holds=tuple(sorted(self.known[1 - seat])),
            deck=len(self.deck),
            scores=(scores[seat], scores[1 - seat]),
        )

    def measures(self, seat: int) -> dict[str, int]:
        return {"expeditions": sum(map(bool, self.trips[seat].values()))}

    def redraw(self, seat: int, random: Random) -> None:
        hand, known = self.hands[1 - seat], self.known[1 - seat]
        for card in known:
            hand.remove(card)
        self.deck += hand
        random.shuffle(self.deck)
        hand[:] = known + [self.deck.pop() for _ in hand]

    def tags(self, option: Option) -> list[str]:
        verb, what = option
        if verb == "play":
            return [what["name"]] + ["wager"] * (what["value"] == 0)
        return ["take a discard"] if verb == "draw" and what != "deck" else []

    def give(self, seat: int, card: str) -> None:
        """Swaps the card into the opening hand, wherever it lies."""
        hand = self.hands[seat]
        for pile in (hand, self.deck, self.hands[1 - seat]):
            for at, found in enumerate(pile):
                if found["name"] == card:
                    pile[at], hand[0] = hand[0], found
                    return

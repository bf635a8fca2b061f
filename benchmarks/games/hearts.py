"""Hearts, one deal for four: pass three cards, then avoid the hearts and the queen of spades.

The rules are the usual ones, from memory. The two of clubs leads. No penalty card may fall on the
first trick, and no heart may be led before one has been played, unless the hand holds nothing else.
A player who takes every penalty card shoots the moon: the others get the points. A match to 100 is
simplified to one deal, so the direction of the pass is a setting.

Hearts is a traditional game. simlab is not affiliated with any designer or publisher of it.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

SUITS = CLUBS, DIAMONDS, SPADES, HEARTS = "clubs", "diamonds", "spades", "hearts"
SEATS = range(4)
QUEEN, ACE = 12, 14
DIRECTIONS = {"left": 1, "across": 2, "right": 3}

Card = Mapping[str, Any]
Option = tuple[str, Card]  # "pass" or "play"


class View(NamedTuple):
    """Whatever is given by seat has mine first, then the others in the order of play."""

    passing: bool
    hand: tuple[Card, ...]
    passed: tuple[Card, ...]
    passed_to: int
    received: tuple[Card, ...]
    trick: tuple[Card, ...]  # the lead first
    played: tuple[tuple[Card, ...], ...]  # by seat, with this trick's cards
    voids: tuple[tuple[str, ...], ...]  # by seat, the suits that it is known to lack
    penalties: tuple[int, ...]  # by seat
    hearts_broken: bool


def in_order(cards: Sequence[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (SUITS.index(card["suit"]), card["rank"]))


def is_queen(card: Card) -> bool:
    return card["suit"] == SPADES and card["rank"] == QUEEN


def is_opener(card: Card) -> bool:
    return card["suit"] == CLUBS and card["rank"] == 2


def best_card(trick: Sequence[Card]) -> Card:
    return max((c for c in trick if c["suit"] == trick[0]["suit"]), key=lambda c: c["rank"])


# The scripted player


def held(view: View, suit: str) -> list[int]:
    return [card["rank"] for card in view.hand if card["suit"] == suit]


def outstanding(view: View, suit: str) -> list[int]:
    """The ranks of a suit that are in the other three hands."""
    gone = {c["rank"] for cards in (view.hand, *view.played) for c in cards if c["suit"] == suit}
    return [rank for rank in range(2, ACE + 1) if rank not in gone]


def shooter(view: View) -> int | None:
    """The seat that has all the penalties so far, once there are enough to worry about."""
    most = max(view.penalties)
    if most == sum(view.penalties) and (most >= 18 or 7 <= most < 13):
        return view.penalties.index(most)
    return None


def can_shoot(view: View) -> bool:
    """Nobody else has a penalty, and my hand is all but sure to take the rest."""
    if any(view.penalties[1:]) or not view.penalties[0]:
        return False
    losers = 0
    for suit in SUITS:
        mine, others = held(view, suit)[::-1], outstanding(view, suit)[::-1]
        losers += sum(rank < others[0] for rank in mine[: len(others)])
    return losers <= (view.penalties[0] >= 18)


def pass_value(view: View, card: Card) -> float:
    suit, rank = card["suit"], card["rank"]
    ranks = held(view, suit)
    if suit == SPADES:
        # Low spades guard the high ones, so they always stay.
        guards = sum(other < QUEEN for other in ranks)
        if rank < QUEEN:
            return rank - 20
        return 4 if guards >= 4 else 30 if rank == QUEEN else 25
    cover = sum(other <= 5 for other in ranks if other < rank)
    can_void = suit != HEARTS and len(ranks) <= 3 - len(view.passed)
    return rank - 2 * cover + 4 * can_void + 2 * (suit == HEARTS) - 0.4 * len(ranks)


def liability(view: View, card: Card) -> float:
    """How glad I should be to be rid of a card."""
    suit, rank = card["suit"], card["rank"]
    mine, others = held(view, suit), outstanding(view, suit)
    if is_queen(card):
        return 10
    if suit == SPADES and rank > QUEEN and QUEEN in others:
        return 4 if sum(other < QUEEN for other in mine) < 3 else 1
    if suit == SPADES and rank < QUEEN and (QUEEN in others or max(mine) >= QUEEN):
        return rank / 100 - 0.3
    if not others:
        return 0
    height = sum(other < rank for other in others) / len(others)
    # A high card is less of a worry with low ones beside it to duck with.
    cover = sum(other < others[len(others) // 2] for other in mine)
    return height * (1.3 if suit == HEARTS else 1) * 0.85**cover + 0.3 / len(mine)


def trick_cost(view: View, card: Card) -> float:
    """The penalties to expect from leading a card, or from putting it on top of the trick."""
    suit, rank = card["suit"], card["rank"]
    others = outstanding(view, suit)
    behind = range(1, 4 - len(view.trick))
    holders = [seat for seat in (1, 2, 3) if suit not in view.voids[seat]]
    lower = sum(other < rank for other in others) / max(1, len(others))
    queen_out = QUEEN in outstanding(view, SPADES)
    suspects = [seat for seat in (1, 2, 3) if SPADES not in view.voids[seat]]
    if any(map(is_queen, view.passed)):
        suspects = [view.passed_to]
    points, wins = float(sum(c["penalty"] for c in (*view.trick, card))), 1.0
    for seat in behind:
        length = len(others) / len(holders) if seat in holders else 0
        void = (1 - 1 / len(holders)) ** len(others) if length else 1.0
        # A rival overtakes only if it has nothing lower.
        wins *= void + (1 - void) * (1 - (1 - lower) ** max(1, length))
        queen = 13 / len(suspects) if queen_out and seat in suspects else 0
        if suit == SPADES:
            points += void + queen * (rank > QUEEN)
        elif view.played[0]:
            points += void * (1 + queen) + (1 - void) * (suit == HEARTS)
    if is_queen(card) and behind:
        wins = max(wins, 0.5 * bool(lower))
    # Late in the deal the lead is a burden in itself.
    return wins * (points + 0.6 * (len(view.hand) <= 7))


def lead_value(view: View, card: Card) -> float:
    suit, spades = card["suit"], held(view, SPADES)
    value = 0.8 * min(liability(view, card), 1) - trick_cost(view, card)
    if not outstanding(view, suit):
        return value - 5  # everybody would discard on it
    if QUEEN in spades:
        # Keep the guards, and empty a side suit to throw the queen on.
        return value + (-1.5 if suit == SPADES else 1 / len(held(view, suit)))
    if suit == SPADES and QUEEN in outstanding(view, SPADES):
        return value + (1.5 if max(spades) < QUEEN else -0.7)  # smoke the queen out
    return value


def regular(view: View, option: Option) -> float:
    """Passes danger, counts cards, ducks high, smokes out the queen and watches for the moon."""
    _, card = option
    if view.passing:
        return pass_value(view, card)
    follows = not view.trick or card["suit"] == view.trick[0]["suit"]
    if can_shoot(view):
        if not follows:
            return -card["rank"] - 20 * card["penalty"]
        return card["rank"] / 100 - sum(r > card["rank"] for r in outstanding(view, card["suit"]))
    if not view.trick:
        return lead_value(view, card)
    best, threat = best_card(view.trick), shooter(view)
    winning_seat = 4 - len(view.trick) + view.trick.index(best)
    value = liability(view, card) + card["rank"] / 1000
    if follows and card["rank"] > best["rank"]:
        points = sum(c["penalty"] for c in (*view.trick, card))
        stops_moon = bool(threat) and 0 < points < 13
        return min(value, 2) + 6 * stops_moon - trick_cost(view, card)
    if threat and card["suit"] == HEARTS:
        # Give a heart to anyone else, and keep a high one to stop the shooter with.
        return value + 2 if winning_seat != threat else -value
    return value + 0.2 * (card["suit"] == HEARTS and not follows)


class Hearts(TurnGame):
    name = "hearts"
    player_counts = (4,)
    card_lists = {"deck": "hearts.csv"}
    settings = (
        Setting("rules.cards_passed", 3, "Cards that each player passes.", low=0, high=5),
        Setting("rules.direction", "left", "Where the cards go.", choices=tuple(DIRECTIONS)),
        Setting("rules.moon", True, "Whether taking every penalty gives them to the others."),
        Setting("rules.safe_first_trick", True, "Whether the first trick is free of penalties."),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"regular": regular}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.cards_passed = settings["rules.cards_passed"]
        self.direction = DIRECTIONS[settings["rules.direction"]]
        self.moon = settings["rules.moon"]
        self.safe_first_trick = settings["rules.safe_first_trick"]
        deck = settings["components.deck"]
        if len(deck) % 4 or not any(map(is_opener, deck)):
            raise ValueError("The deck must deal out evenly, and hold the two of clubs.")
        chance.stream("deck").shuffle(deck)
        self.hands = [in_order(deck[seat::4]) for seat in SEATS]
        self.passed: list[list[Card]] = [[] for _ in SEATS]
        self.played: list[list[Card]] = [[] for _ in SEATS]
        self.voids: list[list[str]] = [[] for _ in SEATS]
        self.trick: list[Card] = []
        self.penalties = [0] * 4
        self.seat = self.tricks = 0
        self.passing, self.hearts_broken = True, False
        if not self.cards_passed:
            self.hand_over()

    def passed_by_neighbour(self, seat: int) -> list[Card]:
        return self.passed[(seat - self.direction) % 4]

    def hand_over(self) -> None:
        self.hands = [in_order(self.hands[s] + self.passed_by_neighbour(s)) for s in SEATS]
        self.seat = next(s for s in SEATS if any(map(is_opener, self.hands[s])))
        self.passing = False

    def seat_to_move(self) -> int:
        return self.seat

    def options(self) -> list[Option]:
        hand = self.hands[self.seat]
        if self.passing:
            return [("pass", card) for card in hand]
        if self.trick:
            cards = [card for card in hand if card["suit"] == self.trick[0]["suit"]]
            if not cards and not self.tricks and self.safe_first_trick:
                cards = [card for card in hand if not card["penalty"]]
        elif self.tricks:
            cards = [card for card in hand if self.hearts_broken or card["suit"] != HEARTS]
        else:
            cards = [card for card in hand if is_opener(card)]
        return [("play", card) for card in cards or hand]

    def play(self, option: Option) -> str | None:
        _, card = option
        self.hands[self.seat].remove(card)
        if self.passing:
            self.passed[self.seat].append(card)
            if len(self.passed[self.seat]) == self.cards_passed:
                self.seat += 1
                if self.seat == 4:
                    self.hand_over()
            return None
        self.note_voids(card)
        self.hearts_broken |= card["suit"] == HEARTS
        self.played[self.seat].append(card)
        self.trick.append(card)
        self.seat = (self.seat + 1) % 4
        if len(self.trick) < 4:
            return None
        best = best_card(self.trick)
        self.seat = (self.seat + self.trick.index(best)) % 4
        self.penalties[self.seat] += sum(c["penalty"] for c in self.trick)
        self.trick, self.tricks = [], self.tricks + 1
        return f"The {best} takes the trick. Penalties: {self.penalties}."

    def note_voids(self, card: Card) -> None:
        """Records what the table learns about a hand from the card that it plays."""
        lacks = list(self.voids[self.seat])
        if not self.trick:
            if card["suit"] == HEARTS and not self.hearts_broken:
                lacks += [CLUBS, DIAMONDS, SPADES]
        elif card["suit"] != self.trick[0]["suit"]:
            lacks.append(self.trick[0]["suit"])
        self.voids[self.seat] = [suit for suit in SUITS if suit in lacks]

    def view(self, seat: int) -> View:
        seats = [(seat + step) % 4 for step in SEATS]
        return View(
            passing=self.passing,
            hand=tuple(self.hands[seat]),
            passed=tuple(in_order(self.passed[seat])),
            passed_to=self.direction,
            received=() if self.passing else tuple(in_order(self.passed_by_neighbour(seat))),
            trick=tuple(self.trick),
            played=tuple(tuple(self.played[s]) for s in seats),
            voids=tuple(tuple(self.voids[s]) for s in seats),
            penalties=tuple(self.penalties[s] for s in seats),
            hearts_broken=self.hearts_broken,
        )

    def shot_the_moon(self, seat: int) -> bool:
        return self.moon and not any(self.hands) and 0 < self.penalties[seat] == sum(self.penalties)

    def scores(self) -> list[int]:
        if any(map(self.shot_the_moon, SEATS)):
            return [points - sum(self.penalties) for points in self.penalties]
        return [-points for points in self.penalties]

    def winners(self) -> list[int] | None:
        if any(self.hands):
            return None
        scores = self.scores()
        return [seat for seat in SEATS if scores[seat] == max(scores)]

    def rounds(self) -> int:
        return self.tricks

    def measures(self, seat: int) -> dict[str, int]:
        return {"moons": int(self.shot_the_moon(seat))}

    def tags(self, option: Option) -> list[str]:
        verb, card = option
        if self.passing or not self.trick:
            verb = "pass" if self.passing else "lead"
        elif card["suit"] != self.trick[0]["suit"]:
            verb = "discard"
        return [card["name"], f"{verb} {card['suit']}"]

    def redraw(self, seat: int, random: Random) -> None:
        rivals = [other for other in SEATS if other != seat]
        if self.passing:
            piles = [pile for rival in rivals for pile in (self.hands[rival], self.passed[rival])]
            cards = [card for pile in piles for card in pile]
            random.shuffle(cards)
            for pile in piles:
                pile[:] = in_order([cards.pop() for _ in pile])
            return
        self.redeal(seat, rivals, random)
        for giver in rivals:
            taker = (giver + self.direction) % 4
            if taker != seat:
                cards = self.hands[taker] + self.played[taker]
                self.passed[giver] = random.sample(cards, self.cards_passed)

    def redeal(self, seat: int, rivals: list[int], random: Random) -> None:
        """Deals the rivals' hands afresh, true to their voids and to the cards that seat passed."""

        def may_hold(card: Card) -> set[int]:
            if card in self.passed[seat]:
                return {(seat + self.direction) % 4}
            if is_opener(card):
                return {self.seat}
            return {rival for rival in rivals if card["suit"] not in self.voids[rival]}

        cards = [card for rival in rivals for card in self.hands[rival]]
        random.shuffle(cards)
        holders = [may_hold(card) for card in cards]
        room = {rival: len(self.hands[rival]) for rival in rivals}
        # Each group of rivals must keep room for the cards that can go nowhere else.
        spare = {
            group: sum(room[r] for r in group) - sum(who.issubset(group) for who in holders)
            for size in (1, 2)
            for group in combinations(rivals, size)
        }
        hands: dict[int, list[Card]] = {rival: [] for rival in rivals}
        for card, who in zip(cards, holders, strict=True):
            squeezed = [group for group in spare if not who.issubset(group)]
            full = {rival for group in squeezed if not spare[group] for rival in group}
            taker = random.choice([r for r in sorted(who - full) for _ in range(room[r])])
            hands[taker].append(card)
            room[taker] -= 1
            for group in squeezed:
                spare[group] -= taker in group
        for rival in rivals:
            self.hands[rival] = in_order(hands[rival])

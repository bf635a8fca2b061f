"""Plain-Python reference implementation of Into the Woods.

This is the oracle for the compiled engine and shares no code with it. All randomness and all
decisions come from the caller, so two implementations given the same sources play the same game:

* ``chance.shuffle(cards)`` returns a new list, top card first.
* ``chance.steal(cards)`` returns the card lost from that hand.
* ``choose(seat, options)`` returns one of two or more distinct option tuples.

Options refer to cards by name. Among equally named cards in one place, the lowest copy moves.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

VILLAGE = 0
PASS = ("pass",)

Option = tuple[Any, ...]


class Card(NamedTuple):
    name: str
    copy: int
    ingredient: str | None
    numbers: tuple[int, ...]
    potion: bool


@dataclass(frozen=True)
class Rules:
    """The points on which the rules can be read in more than one way, and the game's sizes."""

    level_one_target: Literal["one_each", "two_each"] = "one_each"
    ingredients_needed: int = 3
    win_check: Literal["on_arrival", "after_refill", "end_of_turn"] = "on_arrival"
    exact_stop: bool = True
    traits: Literal["exclusive", "cumulative"] = "exclusive"
    storage: Literal["one", "replaceable", "one_per_stop"] = "one"
    village_passing: Literal["at_once", "after_taking"] = "at_once"
    blocking: Literal["everywhere", "woods_only"] = "everywhere"
    meddling: Literal["once", "before_and_after", "any_move"] = "once"
    redeal_potions: int = 4
    opening_hand: int = 4
    hand_limits: tuple[int, int, int, int] = (4, 3, 3, 3)
    cards_per_square: int = 3
    cards_per_square_two_players: int = 2
    board_length: int = 7
    max_rounds: int = 100


class Chance(Protocol):
    def shuffle(self, cards: list[Card]) -> list[Card]: ...

    def steal(self, cards: list[Card]) -> Card: ...


@dataclass
class Player:
    seat: int
    recipe: tuple[str, str]
    level: int = 1
    square: int = VILLAGE
    heading: int = 1  # +1 towards the altar, -1 towards the village
    hand: list[Card] = field(default_factory=list)
    stored: list[Card] = field(default_factory=list)


@dataclass
class Move:
    """What happened during one walk along the board."""

    level: int
    start: int
    steps: int
    blocked: bool = False
    entered_altar: bool = False
    passed_village: bool = False
    stopped_in_village: bool = False


def _named(verb: str, cards: Iterable[Card]) -> list[Option]:
    """One option for each distinct card name."""
    return [(verb, name) for name in sorted({card.name for card in cards})]


def _remove(cards: list[Card], name: str) -> Card:
    """Remove and return the lowest copy of the named card."""
    card = min((card for card in cards if card.name == name), key=lambda card: card.copy)
    cards.remove(card)
    return card


def _shifted(level: int, change: int) -> int:
    return max(1, min(4, level + change))


class Game:
    """One game, with a seat for each recipe. Call ``play`` once."""

    def __init__(
        self,
        cards: list[Card],
        recipes: list[tuple[str, str]],
        rules: Rules,
        chance: Chance,
        choose: Callable[[int, list[Option]], Option],
    ) -> None:
        self.rules = rules
        self.chance = chance
        self.choose = choose
        self.players = [Player(seat, recipe) for seat, recipe in enumerate(recipes)]
        self.deck = list(cards)  # top card first
        self.discards: list[Card] = []
        self.played: list[Card] = []  # out of reach until the turn ends
        # Indexed by square; the village's pile stays empty.
        self.squares: list[list[Card]] = [[] for _ in range(rules.board_length + 1)]
        self.rounds = 0
        self.decisions = 0
        self.turns: list[dict[str, Any]] = []

    def play(self) -> int | None:
        """Return the winner's seat, or None if the round limit is reached first."""
        self._set_up()
        while self.rounds < self.rules.max_rounds:
            self.rounds += 1
            for player in self.players:
                if self._turn(player):
                    return player.seat
        return None

    # Dealing

    def _set_up(self) -> None:
        size, too_many = self.rules.opening_hand, self.rules.redeal_potions
        self.deck = self.chance.shuffle(self.deck)
        for player in self.players:
            self._fill(player.hand, size)
        for player in self.players:
            while sum(card.potion for card in player.hand) >= too_many:
                pile = self.deck + player.hand
                fewest_potions = max(0, len(player.hand) - sum(not card.potion for card in pile))
                if fewest_potions >= too_many:
                    raise ValueError(f"no redeal can give seat {player.seat} a legal opening hand")
                player.hand.clear()
                self.deck = self.chance.shuffle(pile)
                self._fill(player.hand, size)
        self._fill_squares()

    def _reshuffle_if_empty(self) -> None:
        if not self.deck and self.discards:
            self.deck = self.chance.shuffle(self.discards)
            self.discards = []

    def _fill(self, cards: list[Card], size: int) -> None:
        """Draw into ``cards`` until there are ``size`` of them or nothing is left to draw."""
        while len(cards) < size:
            self._reshuffle_if_empty()
            if not self.deck:
                return
            cards.append(self.deck.pop(0))

    def _fill_squares(self) -> None:
        rules = self.rules
        two_players = len(self.players) == 2
        size = rules.cards_per_square_two_players if two_players else rules.cards_per_square
        for pile in self.squares[1:]:
            self._fill(pile, size)

    def _refill(self, player: Player) -> None:
        """Give the village's refills to a player who does not stop there."""
        self._fill_squares()
        self._fill(player.hand, self._limit(player))

    # Queries

    def _ask(self, player: Player, options: list[Option]) -> Option:
        if len(options) == 1:
            return options[0]
        self.decisions += 1
        option = self.choose(player.seat, list(options))
        if option not in options:
            raise ValueError(f"seat {player.seat} chose {option!r}, which is not in {options!r}")
        return option

    def _limit(self, player: Player) -> int:
        return self.rules.hand_limits[player.level - 1]

    def _has_trait(self, player: Player, level: int) -> bool:
        """Whether the player has the extra step (level 2) or the block (level 3)."""
        if self.rules.traits == "cumulative":
            return player.level >= level
        return player.level == level

    def _has_ingredients(self, player: Player) -> bool:
        kinds = [card.ingredient for card in player.hand + player.stored]
        counts = [kinds.count(kind) for kind in player.recipe]
        if player.level == 1:
            return min(counts) >= (2 if self.rules.level_one_target == "two_each" else 1)
        return min(counts) >= 1 and sum(counts) >= self.rules.ingredients_needed

    def _wins_at(self, moment: str, player: Player) -> bool:
        return self.rules.win_check == moment and self._has_ingredients(player)

    def _occupants(self, square: int) -> list[Player]:
        return [player for player in self.players if player.square == square]

    def _meets_blocker(self, player: Player) -> bool:
        if player.square == VILLAGE and self.rules.blocking == "woods_only":
            return False
        return any(
            other.level > player.level and self._has_trait(other, 3)
            for other in self._occupants(player.square)
        )

    # A turn

    def _turn(self, player: Player) -> bool:
        """Play and record one turn, and return whether it won the game."""
        self._offer_advance(player)
        self._offer_potion(player)
        meddled = self._meddling_window(player, spent=set())
        move = self._walk(player, self._play_move_card(player))
        won = move.stopped_in_village and self._stop_in_village(player)
        if not won:
            spent = set() if self.rules.meddling == "before_and_after" else meddled
            self._meddling_window(player, spent)
            self._take_cards(player, move.entered_altar)
            if move.stopped_in_village:
                won = self._wins_at("end_of_turn", player)
            elif move.passed_village and self.rules.village_passing == "after_taking":
                self._refill(player)
        if not won:
            self.discards += self.played
            self.played = []
            self._reshuffle_if_empty()
        self._record(player, move)
        return won

    def _record(self, player: Player, move: Move) -> None:
        self.turns.append(
            {
                "seat": player.seat,
                "level": move.level,
                "start": move.start,
                "end": player.square,
                "steps": move.steps,
                "blocked": move.blocked,
                "hand_size": len(player.hand),
                "hands": [sorted((c.name, c.copy) for c in p.hand) for p in self.players],
                "levels": [p.level for p in self.players],
            }
        )

    # Changing level

    def _shift_levels(self, players: list[Player], change: int) -> None:
        """Shift all the players first; those who changed level then discard down, in order."""
        changed = [p for p in players if _shifted(p.level, change) != p.level]
        for player in changed:
            player.level += change
        for player in changed:
            while len(player.hand) > self._limit(player):
                _, name = self._ask(player, _named("discard", player.hand))
                self.discards.append(_remove(player.hand, name))

    def _offer_advance(self, player: Player) -> None:
        if player.level < 4 and self._ask(player, [PASS, ("advance",)]) != PASS:
            self._shift_levels([player], +1)

    def _offer_potion(self, player: Player) -> None:
        if player.level == 1:
            return
        option = self._ask(player, [PASS, *_named("drink", (c for c in player.hand if c.potion))])
        if option != PASS:
            self.played.append(_remove(player.hand, option[1]))
            self._shift_levels([player], -1)

    def _meddling_window(self, mover: Player, spent: set[int]) -> set[int]:
        """Offer the level IV trait to eligible seats not in ``spent``; return those that use it."""
        players = [mover]
        if self.rules.meddling == "any_move":
            players = self.players[mover.seat :] + self.players[: mover.seat]
        used = set()
        for player in players:
            if player.level == 4 and player.seat not in spent and self._offer_meddling(player):
                used.add(player.seat)
        return used

    def _offer_meddling(self, player: Player) -> bool:
        options = [
            ("meddle", square, change)
            for square in (player.square - 1, player.square + 1)
            for change in (+1, -1)
            if any(_shifted(p.level, change) != p.level for p in self._occupants(square))
        ]
        option = self._ask(player, [PASS, *options])
        if option == PASS:
            return False
        _, square, change = option
        self._shift_levels(self._occupants(square), change)
        return True

    # Moving

    def _play_move_card(self, player: Player) -> int:
        """Spend a numbered card if there is one, and return the number of steps."""
        bonuses = (0, 1) if self._has_trait(player, 2) else (0,)
        options = {
            ("move", card.name, number + bonus)
            for card in player.hand
            for number in card.numbers
            for bonus in bonuses
        }
        if not options:
            return 1
        _, name, steps = self._ask(player, sorted(options))
        self.played.append(_remove(player.hand, name))
        return steps

    def _walk(self, player: Player, steps: int) -> Move:
        rules = self.rules
        move = Move(player.level, player.square, steps)
        for remaining in reversed(range(steps)):
            player.square += player.heading
            in_village = player.square == VILLAGE
            if in_village:
                player.heading = 1
            elif player.square == rules.board_length:
                player.heading = -1
                move.entered_altar = True

            # A player who would halt here anyway loses nothing to a blocker.
            halts = remaining == 0 or (
                in_village and not rules.exact_stop and self._has_ingredients(player)
            )
            move.blocked = not halts and self._meets_blocker(player)
            if halts or move.blocked:
                move.stopped_in_village = in_village
                break
            if in_village:
                move.passed_village = True
                if rules.village_passing == "at_once":
                    self._refill(player)
        return move

    def _stop_in_village(self, player: Player) -> bool:
        """Resolve a stop in the village, and return whether it won the game."""
        if self._wins_at("on_arrival", player):
            return True
        self._fill_squares()
        self._offer_storage(player)
        self._fill(player.hand, self._limit(player))
        return self._wins_at("after_refill", player)

    def _offer_storage(self, player: Player) -> None:
        if player.stored and self.rules.storage == "one":
            return
        option = self._ask(player, [PASS, *_named("store", player.hand)])
        if option == PASS:
            return
        if self.rules.storage == "replaceable":
            self.discards += player.stored
            player.stored = []
        player.stored.append(_remove(player.hand, option[1]))

    # Taking cards

    def _take_cards(self, player: Player, entered_altar: bool) -> None:
        sources = {"take": self.squares[player.square]}
        if entered_altar and player.level == 1:
            sources["altar"] = self.discards
        steals = [
            ("steal", other.seat)
            for other in self._occupants(player.square)
            if other is not player and other.level <= player.level and other.hand
        ]
        while len(player.hand) < self._limit(player):
            picks = [option for verb, pile in sources.items() for option in _named(verb, pile)]
            option = self._ask(player, [PASS, *picks, *steals])
            if option == PASS:
                return
            verb, target = option
            if verb == "steal":
                victim = self.players[target]
                card = self.chance.steal(list(victim.hand))
                victim.hand.remove(card)
                sources.pop("altar", None)
            else:
                card = _remove(sources[verb], target)
                sources = {verb: sources[verb]}
            player.hand.append(card)
            steals = []

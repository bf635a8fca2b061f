"""Plain-Python reference implementation of Into the Woods.

This is the oracle for the compiled engine and shares no code with it. All randomness and all
decisions come from the caller, so two implementations given the same sources play the same game:

* ``chance.shuffle(cards)`` returns a new list, top card first.
* ``chance.steal(cards)`` returns the card lost from that hand.
* ``choose(seat, options)`` returns one of two or more distinct option tuples.

Options refer to cards by name. Among equally named cards in one place, the lowest copy moves.
"""

from collections.abc import Callable
from typing import Any

from reference.into_the_woods_effects import Effects
from reference.into_the_woods_parts import (
    MAX_HAND,
    NO_HOUSE_RULES,
    PASS,
    VILLAGE,
    Card,
    Chance,
    Clause,
    HouseRules,
    Move,
    Option,
    Player,
    Rules,
    named,
    remove,
    shifted,
)

__all__ = ["PASS", "VILLAGE", "Card", "Chance", "Clause", "Game", "HouseRules", "Option", "Rules"]

MAX_TAKEN = 10


class Game:
    """One game, with a seat for each recipe. Call ``play`` once."""

    def __init__(
        self,
        cards: list[Card],
        recipes: list[tuple[str, str]],
        rules: Rules,
        chance: Chance,
        choose: Callable[[int, list[Option]], Option],
        house: HouseRules = NO_HOUSE_RULES,
    ) -> None:
        self.rules = rules
        self.chance = chance
        self.choose = choose
        self.house = house
        self.players = [Player(seat, recipe) for seat, recipe in enumerate(recipes)]
        self.deck = list(cards)  # top card first
        self.discards: list[Card] = []
        self.played: list[Card] = []  # out of reach until the turn ends
        # Indexed by square; the village's pile stays empty.
        self.squares: list[list[Card]] = [[] for _ in range(rules.board_length + 1)]
        self.rounds = 0
        self.decisions = 0
        self.turns: list[dict[str, Any]] = []
        self.home: dict[int, int] = {}  # by seat, its merit in the tie-break on coming home
        self.winners: list[int] = []
        self.stopped_chains = 0
        self.effects = Effects(self)

    def play(self) -> int | None:
        """Return the sole winner's seat, or None if the win is shared or the game is capped."""
        self._set_up()
        while not self.home and self.rounds < self.rules.max_rounds:
            self._round()
        best = max(self.home.values(), default=None)
        self.winners = sorted(seat for seat, merit in self.home.items() if merit == best)
        return self.winners[0] if len(self.winners) == 1 else None

    def _round(self) -> None:
        self.rounds += 1
        for player in self.players:
            if self._turn(player):
                self.home[player.seat] = self._merit(player)
                if not self.rules.finish_round:
                    return

    def _merit(self, player: Player) -> int:
        cards = player.hand + player.stored
        return {
            "shared": 0,
            "most_ingredients": sum(card.ingredient in player.recipe for card in cards),
            "highest_level": player.level,
            "lowest_level": -player.level,
            "last_home": player.seat,
        }[self.rules.tie_break]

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
        for player in self.players:
            player.level = self.house.level.get(player.seat, 1)
            self.effects.push(player, self.house.head_start.get(player.seat, 0))
            self.draw(player, self.house.extra_cards.get(player.seat, 0))
        self.effects.before_first_turn()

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

    def draw(self, player: Player, count: int) -> None:
        self._fill(player.hand, min(MAX_HAND, len(player.hand) + count))

    def _fill_hand(self, player: Player) -> None:
        """Draw card by card, since each card may change the limit."""
        while len(player.hand) < self._limit(player) and (self.deck or self.discards):
            self.draw(player, 1)

    def _fill_squares(self) -> None:
        rules = self.rules
        two_players = len(self.players) == 2
        size = rules.cards_per_square_two_players if two_players else rules.cards_per_square
        for pile in self.squares[1:]:
            self._fill(pile, size)

    def _refill(self, player: Player) -> None:
        """Give the village's refills to a player who does not stop there."""
        self._fill_squares()
        self._fill_hand(player)

    # Queries

    def ask(self, player: Player, options: list[Option]) -> Option:
        if len(options) == 1:
            return options[0]
        self.decisions += 1
        option = self.choose(player.seat, list(options))
        if option not in options:
            raise ValueError(f"seat {player.seat} chose {option!r}, which is not in {options!r}")
        return option

    def _limit(self, player: Player) -> int:
        usual = self.rules.hand_limits[player.level - 1]
        return max(1, min(MAX_HAND, usual + self.effects.total(player, "hand_limit")))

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
        """Play and record one turn, and return whether the player came home."""
        self.effects.at_turn_start(player)
        self._offer_advance(player)
        self._offer_potion(player)
        meddled = self._meddling_window(player, spent=set())
        card, steps, unblockable = self._choose_move(player)
        move = self._walk(player, steps, unblockable)
        won = move.stopped_in_village and self._stop_in_village(player)
        if not won:
            self.effects.after_move(player, card, move)
            spent = set() if self.rules.meddling == "before_and_after" else meddled
            self._meddling_window(player, spent)
            self._take_cards(player, move.entered_altar)
            if player.stayed_in_village:
                won = self._wins_at("end_of_turn", player)
            elif move.passed_village and self.rules.village_passing == "after_taking":
                self._refill(player)
        if not won or self.rules.finish_round:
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
                "end": move.end,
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
        changed = [p for p in players if shifted(p.level, change) != p.level]
        for player in changed:
            player.level += change
        for player in changed:
            self.discard_down(player)

    def discard_down(self, player: Player) -> None:
        while len(player.hand) > self._limit(player):
            self.discard_one(player)

    def discard_one(self, player: Player) -> None:
        _, name = self.ask(player, named("discard", player.hand))
        self.discards.append(remove(player.hand, name))

    def _offer_advance(self, player: Player) -> None:
        if player.level < 4 and self.ask(player, [PASS, ("advance",)]) != PASS:
            self._shift_levels([player], +1)

    def _offer_potion(self, player: Player) -> None:
        if player.level == 1:
            return
        option = self.ask(player, [PASS, *named("drink", (c for c in player.hand if c.potion))])
        if option != PASS:
            potion = remove(player.hand, option[1])
            self.played.append(potion)
            player.level -= 1
            self.effects.after_drinking(player, potion)
            self.discard_down(player)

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
            if any(shifted(p.level, change) != p.level for p in self._occupants(square))
        ]
        option = self.ask(player, [PASS, *options])
        if option == PASS:
            return False
        _, square, change = option
        self._shift_levels(self._occupants(square), change)
        return True

    # Moving

    def _choose_move(self, player: Player) -> tuple[Card | None, int, bool]:
        """Spend a numbered card if there is one. Return it, the steps, and if blocks are void."""
        trait_step = 1 if self._has_trait(player, 2) else 0
        options: set[Option] = {
            ("move", card.name, number + bonus)
            for card in player.hand
            for number in card.numbers
            for bonus in range(trait_step + self.effects.extra_steps(player, card) + 1)
        }
        if not options:
            bonuses = range(self.effects.extra_steps(player, None) + 1)
            _, _, steps = self.ask(player, [("move", None, 1 + bonus) for bonus in bonuses])
            return None, steps, self.effects.ignores_blocks(player, None)
        _, name, steps = self.ask(player, sorted(options))
        chosen = next(card for card in player.hand if card.name == name)
        unblockable = self.effects.ignores_blocks(player, chosen)  # while it is still held
        card = remove(player.hand, name)
        self.played.append(card)
        return card, steps, unblockable

    def _walk(self, player: Player, steps: int, unblockable: bool) -> Move:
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
            move.blocked = not halts and not unblockable and self._meets_blocker(player)
            if halts or move.blocked:
                move.stopped_in_village = in_village
                break
            if in_village:
                move.passed_village = True
                if rules.village_passing == "at_once":
                    self._refill(player)
        move.end = player.square
        player.stayed_in_village = move.stopped_in_village
        return move

    def _stop_in_village(self, player: Player) -> bool:
        """Resolve a stop in the village, and return whether it won the game."""
        if self._wins_at("on_arrival", player):
            return True
        self._fill_squares()
        self._offer_storage(player)
        self._fill_hand(player)
        return self._wins_at("after_refill", player)

    def _offer_storage(self, player: Player) -> None:
        full = len(player.stored) >= 1 + self.effects.total(player, "storage")
        if full and self.rules.storage == "one":
            return
        option = self.ask(player, [PASS, *named("store", player.hand)])
        if option == PASS:
            return
        if full and self.rules.storage == "replaceable":
            self.discards.append(player.stored.pop())
        player.stored.append(remove(player.hand, option[1]))

    # Taking cards

    def _take_cards(self, player: Player, entered_altar: bool) -> None:
        verbs = ["take", "altar"] if entered_altar and player.level == 1 else ["take"]
        steals = [
            ("steal", other.seat)
            for other in self._occupants(player.square)
            if other is not player and other.level <= player.level and self.can_be_robbed(other)
        ]
        for _ in range(MAX_TAKEN):
            if len(player.hand) >= self._limit(player):
                return
            # An effect may have moved the piece or reshuffled the discards since the last pick.
            piles = {"take": self.squares[player.square], "altar": self.discards}
            picks = [option for verb in verbs for option in named(verb, piles[verb])]
            option = self.ask(player, [PASS, *picks, *steals])
            if option == PASS:
                return
            verb, target = option
            if verb == "steal":
                card = self.rob(self.players[target])
            else:
                card = remove(piles[verb], target)
            player.hand.append(card)
            verbs = ["altar"] if verb == "altar" else ["take"]
            steals = []
            self.effects.after_taking(player, card)

    def can_be_robbed(self, victim: Player) -> bool:
        return bool(victim.hand) and not self.effects.has(victim, "no_theft")

    def rob(self, victim: Player) -> Card:
        """Remove and return a random card of the victim's hand."""
        card = self.chance.steal(list(victim.hand))
        victim.hand.remove(card)
        return card

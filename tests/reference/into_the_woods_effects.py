"""House rules for the plain-Python Into the Woods: when they happen and what they do."""

from collections import defaultdict, deque
from typing import TYPE_CHECKING

from reference.into_the_woods_parts import (
    MAX_HAND,
    NO_HOUSE_RULES,
    PASS,
    VILLAGE,
    Card,
    Clause,
    Move,
    Option,
    Player,
    named,
    remove,
    shifted,
)

if TYPE_CHECKING:
    from reference.into_the_woods import Game

MAX_JOINED = 20
MAX_EXTRA_STEPS = 12
ABOUT_ONE_CARD = ("played", "move", "taken")
SHAPES_A_MOVE = ("extra_steps", "no_block")
LASTING = (*SHAPES_A_MOVE, "hand_limit", "storage", "no_theft")


class Effects:
    """Plays the house rules of one game."""

    def __init__(self, game: "Game") -> None:
        self.game = game
        self.house = game.house
        # The lasting effects that each seat is under, besides those of `always` rules.
        self.for_the_game: dict[int, list[Clause]] = defaultdict(list)
        self.until_next_move: dict[int, list[Clause]] = defaultdict(list)
        self.line: deque[tuple[Player, Clause]] = deque()
        self.joined = 0

    # Whose rules, and on whom

    def _rules(self, owner: Player, trigger: str, card: Card | None = None) -> list[Clause]:
        """The owner's rules for a trigger, in order. ``card`` was played, moved with or taken."""
        if trigger in ABOUT_ONE_CARD:
            names = [card.name] if card else []
        else:
            names = sorted((held.name for held in owner.hand), key=str.casefold)
        clauses = [
            *self.house.characters.get(owner.seat, []),
            *self.house.levels.get(owner.level, []),
            *(clause for name in names for clause in self.house.cards.get(name, [])),
        ]
        return [clause for clause in clauses if clause.when == trigger]

    def _move_rules(self, player: Player, card: Card | None) -> list[Clause]:
        """The rules that a move sets off wherever it goes. The free step has no card."""
        played = self._rules(player, "played", card) if card else []
        return played + self._rules(player, "move", card)

    def _targets(self, owner: Player, target: str | None) -> list[Player]:
        """The seats that a target means without any choice, in turn order from the owner."""
        players = self.game.players
        rivals = players[owner.seat + 1 :] + players[: owner.seat]
        match target:
            case "me" | None:
                return [owner]
            case "rivals":
                return rivals
            case "here":
                return [rival for rival in rivals if rival.square == owner.square]
            case "all":
                return [owner, *rivals]
        raise ValueError(f"the target {target!r} cannot be settled here")

    # Lasting effects

    def _in_force(self, player: Player) -> list[Clause]:
        if self.house == NO_HOUSE_RULES:
            return []
        always = [
            clause
            for owner in self.game.players
            for clause in self._rules(owner, "always")
            if player in self._targets(owner, clause.target)
        ]
        return always + self.for_the_game[player.seat] + self.until_next_move[player.seat]

    def total(self, player: Player, effect: str) -> int:
        return sum(clause.amount for clause in self._in_force(player) if clause.effect == effect)

    def has(self, player: Player, effect: str) -> bool:
        return any(clause.effect == effect for clause in self._in_force(player))

    def extra_steps(self, player: Player, card: Card | None) -> int:
        clauses = self._in_force(player) + self._move_rules(player, card)
        steps = sum(clause.amount for clause in clauses if clause.effect == "extra_steps")
        return min(MAX_EXTRA_STEPS, steps)

    def ignores_blocks(self, player: Player, card: Card | None) -> bool:
        clauses = self._in_force(player) + self._move_rules(player, card)
        return any(clause.effect == "no_block" for clause in clauses)

    # Moments

    def before_first_turn(self) -> None:
        players = self.game.players
        self._moment([(owner, rule) for owner in players for rule in self._rules(owner, "setup")])

    def at_turn_start(self, player: Player) -> None:
        self._moment([(player, rule) for rule in self._rules(player, "turn_start")])

    def after_drinking(self, player: Player, potion: Card) -> None:
        self._moment([(player, rule) for rule in self._rules(player, "played", potion)])

    def after_move(self, player: Player, card: Card | None, move: Move) -> None:
        self.until_next_move[player.seat].clear()
        rules = [r for r in self._move_rules(player, card) if r.effect not in SHAPES_A_MOVE]
        if move.entered_altar:
            rules += self._rules(player, "altar")
        if move.passed_village or move.stopped_in_village:
            rules += self._rules(player, "village")
        self._moment([(player, rule) for rule in rules])

    def after_taking(self, player: Player, card: Card) -> None:
        self._moment([(player, rule) for rule in self._rules(player, "taken", card)])

    def _moment(self, lined_up: list[tuple[Player, Clause]]) -> None:
        if self.house == NO_HOUSE_RULES:
            return  # the plain game discards only on a change of level
        self.line = deque(lined_up)
        self.joined = 0
        while self.line:
            owner, clause = self.line.popleft()
            for target in self._start(owner, clause):
                self._apply(owner, clause, target)
        for player in self.game.players:
            self.game.discard_down(player)

    def _start(self, owner: Player, clause: Clause) -> list[Player]:
        """Let the owner decline the effect or pick its rival, and return its targets."""
        players = self.game.players
        options: list[Option] = [PASS] if clause.optional else []
        if clause.target == "rival":
            options += [("effect", rival.seat) for rival in players if rival is not owner]
        else:
            options.append(("effect", None))
        option = self.game.ask(owner, options)
        if option == PASS:
            return []
        _, seat = option
        return self._targets(owner, clause.target) if seat is None else [players[seat]]

    # What effects do

    def _apply(self, owner: Player, clause: Clause, target: Player) -> None:
        amount = clause.amount
        match clause.effect:
            case "draw":
                self.game.draw(target, amount)
            case "discard":
                for _ in range(min(amount, len(target.hand))):
                    self.game.discard_one(target)
            case "forward":
                self.push(target, amount)
            case "back":
                self.push(target, -amount)
            case "level_up":
                target.level = shifted(target.level, amount)
            case "level_down":
                target.level = shifted(target.level, -amount)
            case "steal":
                for _ in range(amount):
                    self._steal(owner, target)
            case "swap":
                for _ in range(amount):
                    self._swap(owner, target)
            case effect if effect in LASTING:
                lasting = self.for_the_game if clause.when == "setup" else self.until_next_move
                lasting[target.seat].append(clause)
            case effect:
                raise ValueError(f"unknown effect {effect!r}")

    def push(self, player: Player, steps: int) -> None:
        """Move a piece along its lap, backwards if ``steps`` is negative, but never out of it."""
        altar = self.game.rules.board_length
        lap = 2 * altar
        progress = player.square if player.heading == 1 else lap - player.square
        progress = max(0, min(lap - 1, progress + steps))
        if progress < altar:
            player.square, player.heading = progress, 1
        else:
            player.square, player.heading = lap - progress, -1
        if player.square != VILLAGE:
            player.stayed_in_village = False

    def _steal(self, owner: Player, victim: Player) -> None:
        if len(owner.hand) < MAX_HAND and self.game.can_be_robbed(victim):
            self._gain(owner, self.game.rob(victim))

    def _swap(self, owner: Player, victim: Player) -> None:
        if owner.hand and self.game.can_be_robbed(victim):
            _, name = self.game.ask(owner, named("give", owner.hand))
            card = self.game.rob(victim)
            victim.hand.append(remove(owner.hand, name))
            self._gain(owner, card)

    def _gain(self, owner: Player, card: Card) -> None:
        """Give the owner a rival's card, and line up the rules that it sets off."""
        owner.hand.append(card)
        for clause in self._rules(owner, "taken", card):
            if self.joined < MAX_JOINED:
                self.joined += 1
                self.line.append((owner, clause))
            else:
                self.game.stopped_chains += 1

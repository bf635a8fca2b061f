"""Qwixx, a roll-and-write game: cross off numbers from left to right in four coloured rows.

The rules are from memory, with one simplification: the players decide on the white dice openly
and in turn, starting with the roller, and not all at once. A row still closes only after all have
decided, so several players can lock it together.

simlab is not affiliated with the game's designer or publisher.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from simlab import Chance, Setting, TurnGame

UP, DOWN = tuple(range(2, 13)), tuple(range(12, 1, -1))
ROWS = {"red": UP, "yellow": UP, "green": DOWN, "blue": DOWN}
PASS = ("pass",)

Option = tuple[Any, ...]  # ("cross", colour, number) or PASS


class Sheet(NamedTuple):
    rows: dict[str, tuple[int, ...]]  # the numbers crossed off, by colour
    penalties: int


class Rules(NamedTuple):
    penalty: int
    most_penalties: int
    crosses_to_lock: int
    locks_to_end: int


class View(NamedTuple):
    step: str  # "white" or "colour"
    my_roll: bool
    roller_has_crossed: bool
    white: tuple[int, int]
    coloured: dict[str, int]  # a locked row's die is out of the game
    locked: tuple[str, ...]
    sheets: tuple[Sheet, ...]  # mine first, then clockwise
    scores: tuple[int, ...]
    rules: Rules


def boxes_left(colour: str, row: tuple[int, ...]) -> tuple[int, ...]:
    numbers = ROWS[colour]
    return numbers[numbers.index(row[-1]) + 1 :] if row else numbers


def is_finished(colour: str, row: tuple[int, ...]) -> bool:
    return ROWS[colour][-1] in row


def crosses(colour: str, row: tuple[int, ...]) -> int:
    """The lock counts as one more."""
    return len(row) + is_finished(colour, row)


def score(sheet: Sheet, rules: Rules) -> int:
    counts = [crosses(colour, row) for colour, row in sheet.rows.items()]
    return sum(n * (n + 1) // 2 for n in counts) - rules.penalty * sheet.penalties


def legal_crosses(sheet: Sheet, sums: Mapping[str, Sequence[int]], rules: Rules) -> list[Option]:
    return [
        ("cross", colour, number)
        for colour, numbers in sums.items()
        for number in boxes_left(colour, sheet.rows[colour])
        if number in numbers
        and (number != ROWS[colour][-1] or len(sheet.rows[colour]) >= rules.crosses_to_lock)
    ]


def colour_sums(white: tuple[int, int], coloured: Mapping[str, int]) -> dict[str, list[int]]:
    return {colour: [die + other for other in white] for colour, die in coloured.items()}


def marked(sheet: Sheet, option: Option, must_cross: bool) -> Sheet:
    if option == PASS:
        return sheet._replace(penalties=sheet.penalties + must_cross)
    _, colour, number = option
    return sheet._replace(rows={**sheet.rows, colour: (*sheet.rows[colour], number)})


def closed_rows(sheets: Sequence[Sheet]) -> tuple[str, ...]:
    return tuple(c for c in ROWS if any(is_finished(c, sheet.rows[c]) for sheet in sheets))


def is_over(sheets: Sequence[Sheet], rules: Rules) -> bool:
    return len(closed_rows(sheets)) >= rules.locks_to_end or any(
        sheet.penalties >= rules.most_penalties for sheet in sheets
    )


# The scripted player


def room(colour: str, row: tuple[int, ...]) -> float:
    """The boxes still open, by how often they are rolled: skipping a 2 costs less than a 7."""
    return sum(0.3 + 0.7 * (6 - abs(number - 7)) / 4 for number in boxes_left(colour, row))


def share_to_fill(view: View) -> float:
    """The share of its open boxes that a sheet may hope to fill. It falls as the end nears."""
    rules, clocks = view.rules, [1.0]
    for sheet in view.sheets:
        rooms = [room(c, row) for c, row in sheet.rows.items() if c not in view.locked]
        clocks.append(0.35 + sum(rooms) / 20)
        clocks.append(0.25 + 0.3 * (rules.most_penalties - sheet.penalties))
    return 0.53 * min(clocks) * 0.75 ** len(view.locked)


def outlook(view: View, sheet: Sheet, share: float) -> float:
    """The score that my sheet is heading for."""
    sheets, rules = (sheet, *view.sheets[1:]), view.rules
    if is_over(sheets, rules):
        # End the game when ahead, and never when behind.
        lead = score(sheet, rules) - max(view.scores[1:])
        return lead + (500 if lead > 0 else -500)
    total = float(-rules.penalty * sheet.penalties)
    for colour, row in sheet.rows.items():
        count = float(crosses(colour, row))
        if colour not in view.locked:
            count += share * room(colour, row)
            if len(row) >= rules.crosses_to_lock and not is_finished(colour, row):
                count += share  # the hope of a lock
        total += count * (count + 1) / 2
    return total


def regular(view: View, option: Option) -> float:
    """Skips few and unlikely numbers, fattens long rows, and gets less fussy towards the end."""
    share = share_to_fill(view)
    must_cross = view.step == "colour" and not view.roller_has_crossed
    sheet = marked(view.sheets[0], option, must_cross)
    sheets = (sheet, *view.sheets[1:])
    if view.step == "colour" or not view.my_roll or is_over(sheets, view.rules):
        return outlook(view, sheet, share)
    # The roller plans both crosses together.
    dice = {c: die for c, die in view.coloured.items() if c not in closed_rows(sheets)}
    seconds = [PASS, *legal_crosses(sheet, colour_sums(view.white, dice), view.rules)]
    return max(outlook(view, marked(sheet, then, option == PASS), share) for then in seconds)


class Qwixx(TurnGame):
    name = "qwixx"
    player_counts = (2, 3, 4)
    open_information = True
    settings = (
        Setting("rules.penalty", 5, "Points lost by a roller who crosses nothing.", low=0, high=15),
        Setting("rules.most_penalties", 4, "Penalties that end the game.", low=1, high=8),
        Setting("rules.crosses_to_lock", 5, "Crosses needed before the last box.", low=0, high=9),
        Setting("rules.locks_to_end", 2, "Locked rows that end the game.", low=1, high=4),
    )
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"regular": regular}

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.rules = Rules(*(settings[f"rules.{name}"] for name in Rules._fields))
        self.players = players
        self.dice = chance.stream("dice")
        self.sheets = [Sheet(dict.fromkeys(ROWS, ()), 0) for _ in range(players)]
        self.locked: tuple[str, ...] = ()
        self.turn = 0
        self.over = False
        self.roll()

    def roll(self) -> None:
        self.roller = self.seat = self.turn % self.players
        self.step, self.roller_has_crossed = "white", False
        self.white = (self.dice.randint(1, 6), self.dice.randint(1, 6))
        self.coloured = {c: self.dice.randint(1, 6) for c in ROWS if c not in self.locked}

    def seat_to_move(self) -> int:
        return self.seat

    def options(self) -> list[Option]:
        if self.step == "white":
            sums = {colour: [sum(self.white)] for colour in self.coloured}
        else:
            sums = colour_sums(self.white, self.coloured)
        return [PASS, *legal_crosses(self.sheets[self.seat], sums, self.rules)]

    def must_cross(self) -> bool:
        return self.step == "colour" and not self.roller_has_crossed

    def play(self, option: Option) -> str:
        must_cross = self.must_cross()
        self.sheets[self.seat] = marked(self.sheets[self.seat], option, must_cross)
        if option == PASS:
            told = "A penalty." if must_cross else ""
        else:
            told = f"The row is {self.sheets[self.seat].rows[option[1]]}."
            self.roller_has_crossed |= self.seat == self.roller
        if self.step == "white":
            self.seat = (self.seat + 1) % self.players
            if self.seat != self.roller:
                return told
        self.locked = closed_rows(self.sheets)
        self.coloured = {c: die for c, die in self.coloured.items() if c not in self.locked}
        if is_over(self.sheets, self.rules):
            self.over = True
        elif self.step == "white":
            self.step = "colour"
        else:
            self.turn += 1
            self.roll()
            told += f" The next roll is white {self.white}, {self.coloured}."
        return told.strip()

    def view(self, seat: int) -> View:
        sheets = tuple(self.sheets[seat:] + self.sheets[:seat])
        return View(
            step=self.step,
            my_roll=seat == self.roller,
            roller_has_crossed=self.roller_has_crossed,
            white=self.white,
            coloured=dict(self.coloured),
            locked=self.locked,
            sheets=sheets,
            scores=tuple(score(sheet, self.rules) for sheet in sheets),
            rules=self.rules,
        )

    def scores(self) -> list[int]:
        return [score(sheet, self.rules) for sheet in self.sheets]

    def winners(self) -> list[int] | None:
        if not self.over:
            return None
        scores = self.scores()
        return [seat for seat, points in enumerate(scores) if points == max(scores)]

    def rounds(self) -> int:
        return self.turn // self.players + 1

    def measures(self, seat: int) -> dict[str, int]:
        sheet = self.sheets[seat]
        return {"penalties": sheet.penalties, "locks": len(closed_rows([sheet]))}

    def tags(self, option: Option) -> list[str]:
        if option == PASS:
            return ["penalty"] if self.must_cross() else []
        _, colour, number = option
        return [colour, f"{self.step} dice"] + ["lock"] * (number == ROWS[colour][-1])

"""Connect Four, compiled. Drop a disc into a column: four in a line win.

simlab ladder examples/compiled/connect_four.py --policies random,search
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from simlab import Chance, CompiledGame

COLUMNS, ROWS = 7, 6
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class ConnectFour(CompiledGame):
    name = "connect-four"
    open_information = True

    #: Whose discs lie in each column, from the bottom up.
    columns: Annotated[list[list[int]], COLUMNS, ROWS]
    discs: int
    has_four: bool

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.columns = [[] for _ in range(COLUMNS)]
        self.discs, self.has_four = 0, False

    def seat_to_move(self) -> int:
        return self.discs % 2

    def options(self) -> Sequence[int]:
        return [column for column in range(COLUMNS) if len(self.columns[column]) < ROWS]

    def view(self, seat: int) -> list[list[int]]:
        return self.columns

    def play(self, option: int) -> None:
        self.columns[option].append(self.seat_to_move())
        self.has_four = any(
            self.run(option, right, up) + self.run(option, -right, -up) >= 3
            for right, up in DIRECTIONS
        )
        self.discs += 1

    def run(self, column: int, right: int, up: int) -> int:
        """How many of the mover's discs follow the column's top one, in that direction."""
        row = len(self.columns[column]) - 1
        for count in range(3):
            column, row = column + right, row + up
            is_filled = 0 <= column < COLUMNS and 0 <= row < len(self.columns[column])
            if not is_filled or self.columns[column][row] != self.seat_to_move():
                return count
        return 3

    def winners(self) -> Sequence[int] | None:
        if self.has_four:
            return [1 - self.seat_to_move()]
        return [0, 1] if self.discs == COLUMNS * ROWS else None

"""Connect Four, compiled. Drop a disc into a column: four in a line win.

simlab ladder examples/compiled/connect_four.py --policies random,search
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from simlab import Chance, CompiledGame

COLUMNS, ROWS = 7, 6
SQUARES = [(column, row) for column in range(COLUMNS) for row in range(ROWS)]
LINES = [
    [(column + right * step, row + up * step) for step in range(4)]
    for column, row in SQUARES
    for right, up in ((0, 1), (1, 0), (1, 1), (1, -1))
    if (column + right * 3, row + up * 3) in SQUARES
]
#: By column and row, the numbers of the lines that pass through a square.
LINES_THROUGH = [
    [[n for n, line in enumerate(LINES) if (column, row) in line] for row in range(ROWS)]
    for column in range(COLUMNS)
]


class ConnectFour(CompiledGame):
    name = "connect-four"
    open_information = True

    #: Whose discs lie in each column, from the bottom up.
    columns: Annotated[list[list[int]], COLUMNS, ROWS]
    #: How many discs each seat has in each line.
    held: Annotated[list[list[int]], 2, len(LINES)]
    discs: int
    has_four: bool

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.columns = [[] for _ in range(COLUMNS)]
        self.held = [[0] * len(LINES) for _ in range(players)]
        self.discs, self.has_four = 0, False

    def seat_to_move(self) -> int:
        return self.discs % 2

    def options(self) -> Sequence[int]:
        return [column for column in range(COLUMNS) if len(self.columns[column]) < ROWS]

    def view(self, seat: int) -> list[list[int]]:
        return self.columns

    def play(self, option: int) -> None:
        seat, row = self.seat_to_move(), len(self.columns[option])
        for line in LINES_THROUGH[option][row]:
            self.held[seat][line] += 1
            self.has_four |= self.held[seat][line] == 4
        self.columns[option].append(seat)
        self.discs += 1

    def winners(self) -> Sequence[int] | None:
        if self.has_four:
            return [1 - self.seat_to_move()]
        return [0, 1] if self.discs == COLUMNS * ROWS else None

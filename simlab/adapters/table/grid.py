"""A board of squares."""

from typing import Any


class Grid(dict[tuple[int, int], Any]):
    """A dict of what lies on each square, by column and row from (0, 0)."""

    def __init__(self, width: int, height: int, fill: Any = None) -> None:
        """`fill` may be a function, such as `Pile`, which is called for each square."""
        squares = ((column, row) for row in range(height) for column in range(width))
        super().__init__((square, fill() if callable(fill) else fill) for square in squares)

    def neighbours(self, square: tuple[int, int], diagonal: bool = False) -> list[tuple[int, int]]:
        steps = [(0, -1), (-1, 0), (1, 0), (0, 1)]
        if diagonal:
            steps += [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        beside = ((square[0] + across, square[1] + down) for across, down in steps)
        return [other for other in beside if other in self]

"""Writes `--image`, through a game's extra `draw_boards`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from matplotlib.figure import Figure

from simlab.adapters.registry import find_game, plug_ins
from simlab.engine.game import Game
from simlab.errors import SimlabError
from simlab.outputs import write_outputs
from simlab.report.charts import render

#: Takes the boards of a `Retelling`, and how many go in a row.
DrawBoards = Callable[[Sequence[Any], int], Figure]


@runtime_checkable
class HasBoards(Protocol):
    def board_drawer(self) -> DrawBoards: ...


def write_image(game: Game, boards: Sequence[Any], path: Path, columns: int) -> None:
    if not (boards and isinstance(game, HasBoards)):
        titles = " and ".join(find_game(name).title for name in plug_ins(HasBoards))
        raise SimlabError(f"There is no board to draw: --image is for {titles}.")
    if path.suffix.lower() not in (".png", ".svg"):
        raise SimlabError(f"An image's name must end in .png or .svg, not '{path.name}'.")
    draw = game.board_drawer()
    write_outputs({path: render(lambda: draw(boards, columns), path.suffix.lower()[1:])})

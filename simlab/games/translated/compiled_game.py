"""The protocol for a designer's own game that is to be compiled."""

from simlab.engine.turn_game import TurnGame


class CompiledGame(TurnGame):
    """A `TurnGame` that declares its fields, and keeps to the Python that Numba compiles.

        class Pig(CompiledGame):
            mover: int
            banked: Annotated[list[int], 2]  # a list with room for two

    A field is an `int`, `float`, `bool`, `str`, an `Enum`, a tuple of those, a `random.Random`
    from `chance.stream`, the `Chance`, or a list with one size for each level. All options are of
    one kind. It needs `open_information` or `redraw`. With SIMLAB_INTERPRET=1 in the environment,
    Python plays the same games.
    """

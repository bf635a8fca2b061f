"""Takes any option: all are worth the same, and simlab breaks ties at random."""

from simlab.games.woodlands.view import Option, View


def value(view: View, option: Option) -> float:
    return 0.0

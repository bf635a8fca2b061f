"""Scores a file of Woodlands positions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.settings import resolve
from simlab.games.setup import Source
from simlab.games.woodlands.positions import read_positions, score_position
from simlab.inputs.text import fold


def woodlands_with(given: Mapping[str, str]) -> tuple[dict[str, Source], dict[str, Any]]:
    """The components and the settings of every story, after `--set`."""
    setups = Setups(Part(game="woodlands"))
    components = setups.components(given)
    plain = {key: value for key, value in given.items() if not fold(key).startswith("components.")}
    return components, resolve(setups.game.settings(components), plain)


def score_file(path: Path, given: Mapping[str, str]) -> list[dict[str, Any]]:
    components, settings = woodlands_with(given)
    return [score_position(position, components, settings) for position in read_positions(path)]


def score_lines(scored: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for result in scored:
        title = f"{result['name']} ({result['chapter']})"
        yield f"{title}: {result['points']} points, {result['gems']} gems"
        goals = ", ".join(f"{name} {points}" for name, points in result["goals"].items())
        yield f"  goals: {goals or 'none'}"
        yield f"  walk: {' '.join(result['walk'])}"
        for other in result["trade_offs"] if len(result["trade_offs"]) > 1 else ():
            yield f"  trade-off: {', '.join(f'{kind} {count}' for kind, count in other.items())}"

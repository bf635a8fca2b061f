"""Scores a file of Woodlands positions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simlab.engine.settings import resolve
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.woodlands.data.overlays import Position
from simlab.games.woodlands.positions import read_positions, score_position
from simlab.inputs.text import fold
from simlab.runner.progress import tracked
from simlab.workspace.scorer import Scorer


def woodlands_with(given: Mapping[str, str]) -> tuple[dict[str, Source], dict[str, Any]]:
    """The components and the settings of every story, after `--set`."""
    setups = Setups(Part(game="woodlands"))
    components = setups.components(given)
    plain = {key: value for key, value in given.items() if not fold(key).startswith("components.")}
    return components, resolve(setups.game.settings(components), plain)


def named_positions(path: Path) -> list[Position]:
    return [
        position.model_copy(update={"name": position.name or f"no. {number}"})
        for number, position in enumerate(read_positions(path), start=1)
    ]


@contextmanager
def placed(path: Path, position: Position) -> Iterator[None]:
    """Makes an error say which position of which file it is about."""
    try:
        yield
    except SimlabError as error:
        which = "" if f"'{position.name}'," in str(error) else f", position '{position.name}'"
        raise SimlabError(f"{path}{which}: {error}") from None


def score_file(path: Path, given: Mapping[str, str]) -> list[dict[str, Any]]:
    components, settings = woodlands_with(given)
    scored = []
    for position in tracked(named_positions(path), "Scoring", "positions scored"):
        with placed(path, position):
            scored.append(score_position(position, components, settings))
    return scored


def score_lines(scored: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for result in scored:
        title = f"{result['name']} ({result['chapter']})"
        yield f"{title}: {result['points']} points, {result['gems']} gems"
        goals = ", ".join(f"{name} {points}" for name, points in result["goals"].items())
        yield f"  goals: {goals or 'none'}"
        yield f"  walk: {' '.join(result['walk'])}"
        for other in result["trade_offs"] if len(result["trade_offs"]) > 1 else ():
            yield f"  trade-off: {', '.join(f'{kind} {count}' for kind, count in other.items())}"


SCORER = Scorer("position", score_file, score_lines)

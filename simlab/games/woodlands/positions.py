"""Scores finished landscapes that a designer has typed in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simlab.engine.setup import Source
from simlab.errors import unknown
from simlab.games.woodlands.board import COLOURS, field_name
from simlab.games.woodlands.data.chapters import NO_EXPERT, bare_puzzle
from simlab.games.woodlands.data.overlays import Position, Positions
from simlab.games.woodlands.scoring.bench import Bench, Result
from simlab.games.woodlands.scoring.sheet import CARD, KEY
from simlab.inputs.text import read_text
from simlab.inputs.toml import parse_toml, validate


def read_positions(path: Path) -> list[Position]:
    return validate(Positions, parse_toml(read_text(path), str(path)), str(path)).position


def set_up(
    position: Position,
    components: Mapping[str, Source],
    settings: Mapping[str, Any],
    with_theft: bool = True,
) -> Bench:
    puzzle = bare_puzzle(components, settings, position.chapter, position.expert or NO_EXPERT)
    bench = Bench(puzzle.with_print(position.hero, position.printed, f"Position '{position.name}'"))
    for colour in position.gems:
        if colour not in COLOURS:
            raise unknown("gem colour", colour, COLOURS)
    sheet = bench.sheets[0]
    absent = (0 if position.leader else sheet.chalices) | (0 if with_theft else sheet.thieves)
    if not settings.get("rules.treasure_cards", True):
        absent |= sheet.loot[KEY] | sheet.loot[CARD]
    first_fields = {item.kind: item.fields[0] for item in position.printed}
    bench.set_scene(
        position.terrain,
        absent=int(absent),
        gaps=position.missing_tiles,
        features={
            feature: first_fields[kind]
            for feature, kind in puzzle.features.items()
            if kind in first_fields
        },
        held=[*(position.gems.get(colour, 0) for colour in COLOURS), position.keys],
        immune=position.immunity,
    )
    return bench


def _gems(result: Result) -> int:
    return sum(result.loot[f"{colour}_gem"] for colour in COLOURS)


def score_position(
    position: Position, components: Mapping[str, Source], settings: Mapping[str, Any]
) -> dict[str, Any]:
    """The walk with the most points and then the most gems, theft aside, and the alternatives."""
    bench = set_up(position, components, settings, with_theft=False)
    results = bench.outcomes()
    best = max(results, key=lambda result: (result.points, _gems(result), result.loot["card"]))
    by_goal, walk = bench.explain(results.index(best))
    trade_offs = (
        set_up(position, components, settings).outcomes() if bench.sheets[0].thieves else results
    )
    return {
        "name": position.name,
        "points": best.points,
        "gems": _gems(best),
        "chapter": position.chapter,
        "max_points": bench.puzzle.maximum(),
        "goals": by_goal,
        "walk": [field_name(field) for field in walk],
        "trade_offs": [
            {"points": result.points, **{kind: n for kind, n in result.loot.items() if n}}
            for result in sorted(trade_offs, key=lambda result: -result.points)
        ],
    }

"""Overlays and scored positions: where the hero starts and where each item is printed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from simlab.engine.setup import Source
from simlab.errors import Problems, suggestion
from simlab.games.woodlands.board import SIDE, SPACES, distance, field_name, parse_grid
from simlab.games.woodlands.data.stories import (
    UNPRINTED,
    FieldIndex,
    Goal,
    Keyed,
    Mark,
    Points,
)
from simlab.games.woodlands.limits import MAX_PRINTED_ITEMS, MAX_ROUTE
from simlab.inputs.toml import Model, Name, Whole, listed, parse_toml, validate

Route = Annotated[list[FieldIndex], Field(max_length=MAX_ROUTE)]
Held = Annotated[Whole, Field(ge=0, le=100)]


@dataclass(frozen=True)
class Item:
    kind: str
    fields: tuple[int, ...]
    line: tuple[int, ...] = ()
    points: int | None = None


class _Entry(Model):
    at: FieldIndex | None = None
    fields: Route = []
    line: Route = []
    points: Points | None = None

    @model_validator(mode="after")
    def _has_one_place(self) -> "_Entry":
        if (self.at is None) == (not self.fields):
            raise ValueError("needs either `at` or `fields`")
        return self


def _entry(value: Any) -> Any:
    return value if isinstance(value, dict) else {"at": value}


class _Printed(Model):
    chapter: Name
    items: Annotated[
        dict[
            str,
            Annotated[list[Annotated[_Entry, BeforeValidator(_entry)]], BeforeValidator(listed)],
        ],
        Keyed,
    ] = {}

    @property
    def printed(self) -> list[Item]:
        """Sorted by kind, so that the order of a file's lines changes no game."""
        return [
            Item(kind, tuple(e.fields) if e.at is None else (e.at,), tuple(e.line), e.points)
            for kind in sorted(self.items)
            for e in self.items[kind]
        ]


class Overlay(_Printed):
    origin: Mark = "supplied"
    hero: FieldIndex
    #: A layout that scores the maximum, if one is known.
    witness: str = ""


class Position(_Printed):
    name: str = ""
    expert: Name | None = None
    leader: bool = False
    missing_tiles: Annotated[Whole, Field(ge=0, le=SPACES)] = 0
    hero: FieldIndex
    terrain: Annotated[tuple[str, ...], BeforeValidator(lambda text: parse_grid(str(text), SIDE))]
    keys: Held = 0
    gems: Annotated[dict[str, Held], Keyed] = {}
    immunity: bool = False
    expect: Any = None


class Positions(Model):
    position: Annotated[list[Position], Field(min_length=1, max_length=10_000)]


@lru_cache(maxsize=512)
def read_overlay(source: Source) -> Overlay:
    return validate(Overlay, parse_toml(source.text, source.name), source.name)


def check_items(
    items: Sequence[Item], goals: Mapping[str, Goal], scenery: Sequence[str], where: str
) -> None:
    problems = Problems()
    known = [kind for goal in goals.values() for kind in goal.mentions if kind not in UNPRINTED]
    known += scenery
    if len(items) > MAX_PRINTED_ITEMS:
        problems.add(where, f"has {len(items)} items; the limit is {MAX_PRINTED_ITEMS}.")
    street_fields: set[int] = set()
    for item in items[:MAX_PRINTED_ITEMS]:
        place = f"{where}, {item.kind} at {field_name(item.fields[0])}"
        if item.kind not in known:
            problems.add(place, f"no goal here uses this kind. {suggestion(item.kind, known)}")
            continue
        for fault in item_faults(item, goals, '{ at = "C3", points = -2 }'):
            problems.add(place, fault)
        if any(item.kind in (*goal.along, *goal.against) for goal in goals.values()):
            if street_fields & set(item.fields):
                problems.add(place, "streets may not share a field.")
            street_fields |= set(item.fields)
    problems.raise_if_any()


def item_faults(item: Item, goals: Mapping[str, Goal], with_points: str) -> Iterator[str]:
    """Where its form does not fit its goals. `with_points` shows how points are written."""
    own = [goal for goal in goals.values() if item.kind in goal.kinds]
    if any(goal.points == "printed" for goal in own) != (item.points is not None):
        need = "takes no points" if item.points is not None else "needs its printed points"
        yield f"{need}. The full form is {with_points}."
    if len({*item.fields, *item.line}) < len(item.fields) + len(item.line):
        yield "names a field twice."
    is_street = any(goal.along or goal.against for goal in own)
    if is_street and (item.line or any(distance(*step) != 1 for step in pairwise(item.fields))):
        yield "a street's fields must each lie next to the one before."
    if len(item.fields) > 1 and any(goal.passage for goal in own):
        yield "a passage is one field."


def overlay_text(chapter: str, hero: int, items: Sequence[Item], witness: str, note: str) -> str:
    def quoted(fields: Sequence[int]) -> str:
        return ", ".join(f'"{field_name(field)}"' for field in fields)

    def entry(item: Item) -> str:
        keys = [
            f"at = {quoted(item.fields)}"
            if len(item.fields) == 1
            else f"fields = [{quoted(item.fields)}]"
        ]
        keys += [f"line = [{quoted(item.line)}]"] if item.line else []
        keys += [] if item.points is None else [f"points = {item.points}"]
        return (
            quoted(item.fields)
            if len(keys) == len(item.fields) == 1
            else f"{{ {', '.join(keys)} }}"
        )

    lines = [
        note,
        f'chapter = "{chapter}"',
        'origin = "stand-in"',
        f"hero = {quoted([hero])}",
    ]
    lines += [f'witness = "{witness}"', "", "[items]"]
    for kind in dict.fromkeys(item.kind for item in items):
        key = kind if kind.isascii() and kind.isidentifier() else json.dumps(kind)
        entries = [entry(item) for item in items if item.kind == kind]
        if len(", ".join(entries)) < 80:
            lines.append(f"{key} = [{', '.join(entries)}]")
        else:
            lines += [f"{key} = [", *(f"    {text}," for text in entries), "]"]
    return "\n".join(lines) + "\n"

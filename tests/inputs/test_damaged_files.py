"""Seeded damage to every kind of input gives a result or a SimlabError, and nothing else."""

import csv
import io
import json
import tomllib
from copy import deepcopy
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlab
from simlab.engine.settings import Setting
from simlab.errors import SimlabError
from simlab.experiment.files import shipped_experiments
from simlab.experiment.values import bounds_of, values_of
from simlab.games.into_the_woods.components import FOLDER as WOODS
from simlab.games.woodlands.checking import BestLayout
from simlab.games.woodlands.data.loading import FOLDER as WOODLANDS
from simlab.games.woodlands.scoring.bench import Bench
from simlab.games.woodlands.scoring.loading import load_tile_sets
from simlab.games.woodlands.workspace import board_checks
from simlab.games.woodlands.workspace.position_files import score_file
from simlab.workspace.check import check_file

SEEDED = settings(max_examples=40, derandomize=True, database=None, deadline=None)
GAMES = Path(simlab.__file__).parent / "games"
LISTS = [WOODS / "deck.csv", WOODS / "recipes.csv", WOODLANDS / "treasure.csv"]
LISTS += sorted(GAMES.glob("*/workspace/templates/playtests/*.csv"))
POSITION = f"""\
[[position]]
name = "a street"
chapter = "dracula-2"
expert = "troll"
leader = true
missing_tiles = 1
keys = 1
gems = {{ red = 1 }}
hero = "A1"
terrain = "{" ".join(["......#x~"] * 9)}"
[position.items]
coach = ["B1"]
street = [{{ fields = ["C2", "C3"] }}]
root = [{{ at = "D4", points = -2 }}]
"""
TOML_FILES = [
    WOODLANDS / "tiles.toml",
    *(WOODLANDS / "stories" / f"{name}.toml" for name in ("robin", "dracula")),
    *(WOODLANDS / "overlays" / f"{name}.toml" for name in ("robin-3", "dracula-2", "troll")),
    *(shipped_experiments()[f"{name}.toml"] for name in ("a-longer-race", "handicap-for-a-novice")),
]
TOMLS = {path.name: path.read_text("utf-8") for path in TOML_FILES} | {"position.toml": POSITION}
CELLS = [
    *("", "-", "?", "0", "1", "2", "5", "-1", "99", "9" * 30, "1e9", "2,5", "x3", "2/3", "\u00b2"),
    *("=A1", "#REF!", "# note", '"', "\n", "Total", "Subtotal", "Gems", "Chapter 1", "Chapter 0"),
    *("Chapter 99", "robin-9", "red", "story", "game", "player", "players", "seat", "winner"),
    *("chapter", "points", "name", "copies", "yes", "none", "potion", "berry", "Player 1"),
]
VALUES = [
    *(0, 1, -1, 3, 64, 10**30, 0.5, float("inf"), True, "", " ", "all", "A1", "I9", "J0", "\0"),
    *("hero", "start", "tile_space", "key", "chalice", "dwarf", "printed", "forest", "red-1"),
    *("unicorn", "1..3", "x.py", [], [[]], [1, 2], ["A1", "A1"], ["A1", "B1"], [{}], {}),
    *({"at": "A1"}, {"1": 2}, {"visit": "key"}, {"on": "start", "terrain": "path"}),
]
KEYS = [
    *("on", "link", "to", "visit", "enter", "along", "needs", "spends", "limit", "table", "gain"),
    *("points", "only_if", "steals", "at", "fields", "line", "chapter", "hero", "witness", "dwarf"),
    *("chalice", "set", "run", "seed", "cards", "chapters", "robust", "compare", "policy", ""),
]


@pytest.fixture(scope="module")
def survives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")

    def attempt(name, data):
        (path := folder / name).write_bytes(data)
        try:
            assert check_file(path, {}).lines
            assert name != "position.toml" or score_file(path, {})
        except SimlabError as error:
            assert len(str(error)) > 20
        assert path.read_bytes() == data

    # A million layouts for each overlay would take minutes, and would read nothing more.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(board_checks, "best_layout", any_layout)
        yield attempt


def any_layout(puzzle, tiles, witness):
    faces = witness or list(range(16, 52, 4))
    return BestLayout(
        faces, int(Bench(puzzle, load_tile_sets(tiles)).score_layout(faces).points), 0
    )


def damaged_rows(path, chance):
    rows = list(csv.reader(io.StringIO(path.read_text("utf-8"))))
    for _ in range(chance.randint(1, 4)):
        at, harm = chance.randrange(len(rows)), chance.randrange(8)
        column = chance.randrange(len(rows[at]) + 1)
        if harm == 0:
            rows.insert(chance.randrange(len(rows)), list(rows[at]))
        elif harm == 1:
            rows = rows[:at] + rows[at + chance.choice((1, 3, 99)) :] or [[]]
        elif harm == 2:
            rows = [row[:column] + row[column + 1 :] for row in rows]
        else:
            rows[at][column : column + 1] = [chance.choice(CELLS)]
    return rows


@pytest.mark.parametrize("path", LISTS, ids=lambda path: path.name)
@SEEDED
@given(chance=st.randoms(use_true_random=True))
def test_damaged_cells(survives, path, chance):
    out = io.StringIO()
    csv.writer(out, delimiter=chance.choice(",;\t")).writerows(damaged_rows(path, chance))
    survives(path.name, out.getvalue().encode())


@SEEDED
@given(chance=st.randoms(use_true_random=True))
def test_damaged_workbooks(survives, chance):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in damaged_rows(chance.choice(LISTS), chance):
        book.active.append(row)
    book.save(out)
    data = out.getvalue()
    cut = chance.randrange(2 * len(data))
    survives("book.xlsx", data[:cut] + data[cut + 9 :])


@settings(SEEDED, max_examples=4 * SEEDED.max_examples)
@given(chance=st.randoms(use_true_random=True), noise=st.binary(max_size=6))
def test_damaged_bytes(survives, chance, noise):
    files = [(path.name, path.read_text("utf-8")) for path in LISTS] + list(TOMLS.items())
    name, text = chance.choice(files)
    data = text.encode(chance.choice(("utf-8", "utf-8", "utf-16")))
    at = chance.randrange(len(data))
    survives(name, data[:at] + noise + data[at + chance.choice((0, 1, 5, 999)) :])


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def as_toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(pairs(value))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return str(value) if isinstance(value, float) else json.dumps(value)


def pairs(table):
    return (f"{json.dumps(key)} = {as_toml(value)}" for key, value in table.items())


@pytest.mark.slow
@pytest.mark.parametrize("name", TOMLS)
@SEEDED
@given(chance=st.randoms(use_true_random=True))
def test_damaged_toml(survives, name, chance):
    document = tomllib.loads(TOMLS[name])
    for _ in range(chance.randint(1, 2)):
        holder, key = chance.choice(list(places(document)))
        harm, value = chance.randrange(4), deepcopy(chance.choice(VALUES))
        if harm == 0:
            del holder[key]
        elif harm == 1 and isinstance(holder, dict):
            holder[chance.choice(KEYS)] = chance.choice((value, holder.pop(key)))
        else:
            holder[key] = value
    survives(name, "\n".join(pairs(document)).encode())


PIECES = ["0", "1", "7", "-", ".", "..", ":", ",", " ", "%", "<", ">", "e9", "nan", "all", "9" * 18]
TYPED = st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=5)


@settings(SEEDED, max_examples=6 * SEEDED.max_examples)
@given(typed=TYPED | st.lists(TYPED | st.floats(), max_size=2), default=st.sampled_from([1, 0.5]))
def test_sweep_values_are_in_range_or_refused(typed, default):
    try:
        values = values_of(Setting("size", default, low=0, high=20), typed)
        assert values and all(type(v) is type(default) and 0 <= v <= 20 for v in values)
    except SimlabError as error:
        assert "size" in str(error)
    try:
        low, high = bounds_of("size", typed)
        assert low <= high
    except SimlabError as error:
        assert "size" in str(error)


@pytest.mark.parametrize(
    ("typed", "values"),
    [("2..4", [2, 3, 4]), ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]), ("5, 1..2, 5", [5, 1, 2])],
)
def test_sweep_values_as_typed(typed, values):
    assert values_of(Setting("size", 0.5), typed) == values

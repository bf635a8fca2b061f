"""Works out what kind of input a file is, checks it, and shows how it was read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simlab.adapters.registry import game_of, is_open_spiel, plug_ins
from simlab.errors import Problems, SimlabError
from simlab.inputs.sheets import Sheet, read_sheets
from simlab.inputs.tables import heading_key, tables_with
from simlab.inputs.text import fold, read_text, visible_files
from simlab.inputs.toml import parse_toml
from simlab.playtests.description import flag_lines, game_lines, headline
from simlab.playtests.files import holds_playtests, read_playtests, suggests_playtests
from simlab.workspace.code_check import check_code
from simlab.workspace.game_check import check_own_game, check_own_list, own_list_titles
from simlab.workspace.game_files import CardList, GameFiles, Given, HasFiles

_DATA_SUFFIXES = (".toml", ".csv", ".tsv", ".txt", ".xlsx")
_EXPERIMENT_KEYS = {"game", "run", "games", "players", "policies", "set"}
_CARD_LIST_WORDS = {"type", "effect", "copies", "qty"}
_IF_OWN_LIST = (
    "It was read as a list of one of simlab's games, since no game beside it names it. For a game "
    "of your own, use: simlab check GAME.py --set components.LIST=FILE"
)
_MOST_FILES = 500
_MOST_ARMS_NAMED = 6
_ROWS_SEARCHED = 30


@dataclass
class Checked:
    lines: list[str] = field(default_factory=list)
    #: What `--image` can draw, by game.
    boards: dict[str, list[Any]] = field(default_factory=dict)


def check_file(path: Path, given: Given) -> Checked:
    if is_open_spiel(str(path)):
        return Checked(check_own_game(str(path), given))
    if path.is_dir():
        return _folder(path, given)
    if path.suffix.lower() == ".py":
        return Checked(_code(path, given))
    if path.suffix.lower() == ".toml":
        return _toml(path, given)
    return Checked(_sheets(path, given))


def _games() -> Mapping[str, GameFiles]:
    return {name: game.files() for name, game in plug_ins(HasFiles).items()}


def _folder(path: Path, given: Given) -> Checked:
    """Every data file in it or below it, with all their problems at once. Code is not run."""
    files = [file for file in visible_files(path) if file.suffix.lower() in _DATA_SUFFIXES]
    if not 0 < len(files) <= _MOST_FILES:
        raise SimlabError(f"{path} must hold 1 to {_MOST_FILES} data files; it has {len(files)}.")
    related: dict[Path, dict[str, str]] = {}
    for game in _games().values():
        related |= game.related_files(files)
    checked, problems = Checked(), Problems()
    for file in files:
        beside = {
            key: other
            for key, other in related.get(file, {}).items()
            if key not in map(fold, given)
        }
        try:
            one = check_file(file, {**beside, **given})
        except SimlabError as error:
            lines = str(error).split("\n- ")
            for line in lines[1:] or lines:
                is_placed = any(str(named) in line for named in (file, *beside.values()))
                problems.found.append(line if is_placed else f"{file}: {line}")
            continue
        used = [f"Checked with {' and '.join(beside.values())}."] if beside else []
        checked.lines += [*one.lines, *used, ""]
        for name, boards in one.boards.items():
            checked.boards.setdefault(name, []).extend(boards)
    problems.found = list(dict.fromkeys(problems.found))
    problems.raise_if_any()
    return checked


def _code(path: Path, given: Given) -> list[str]:
    for game in _games().values():
        if lines := game.check_code(path, given):
            return lines
    return check_code(path, given)


def _toml(path: Path, given: Given) -> Checked:
    keys = set(map(fold, parse_toml(read_text(path), str(path))))
    if keys & _EXPERIMENT_KEYS:
        return Checked(_experiment(path, given))
    for name, game in _games().items():
        if told := game.check_toml(path, keys, given):
            return Checked(told.lines, {name: told.boards} if told.boards else {})
    forms = ["An experiment has the key `game`"]
    forms += [game.toml_forms for game in _games().values() if game.toml_forms]
    raise SimlabError(f"{path} is none of simlab's files. {', '.join(forms)}.")


def _experiment(path: Path, given: Given) -> list[str]:
    # Imported late: the studies load pandas and SciPy, which would double any other check's time.
    from simlab.experiment.files import make_experiment
    from simlab.pipeline.planning import make_plan

    plan = make_plan(make_experiment(str(path), {"set": dict(given)}))
    lines = [
        f"{path} is a valid experiment: {len(plan.arms):,} arms, "
        f"{sum(a.games for a in plan.arms):,} games."
    ]
    for study in plan.studies:
        arms = [plan.games[study.game].arms[index] for index in study.arm_indexes]
        names = "; ".join(arm.name for arm in arms[:_MOST_ARMS_NAMED])
        if len(arms) > _MOST_ARMS_NAMED:
            names += "; ..."
        lines.append(f"  {study.kind} {study.game}: {names}")
    rules = (rule for arm in plan.arms for rule in game_of(arm.setup).house_rules(arm.setup))
    lines += [f"  House rule. {rule}" for rule in dict.fromkeys(rules)]
    return lines


def _sheets(path: Path, given: Given) -> list[str]:
    readings = read_sheets(path)
    held, own_titles = _card_lists_in(readings), own_list_titles(path)
    if own_titles:
        return check_own_list(path, own_titles)
    if not held:
        if holds_playtests(readings):
            return _playtests(path, given)
        if own_titles is not None:  # most likely another version of that game's list
            return check_own_list(path, own_titles)
        # No header is complete: the likeliest kind says what is missing.
        words = _opening_words(path, readings)
        if words.isdisjoint(_CARD_LIST_WORDS) and suggests_playtests(words):
            return _playtests(path, given)
        try:
            return _built_in_lists(path, _likeliest_card_list(words), given)
        except SimlabError as error:
            raise SimlabError(f"{error} {_IF_OWN_LIST}") from None
    return _built_in_lists(path, held, given)


def _built_in_lists(path: Path, held: dict[str, list[CardList]], given: Given) -> list[str]:
    return [
        line
        for name in sorted(held)
        for line in _games()[name].check_card_lists(path, held[name], given)
    ]


def _card_lists() -> Iterator[tuple[str, CardList]]:
    for name, game in _games().items():
        for kind in game.card_lists:
            yield name, kind


def _card_lists_in(readings: list[list[Sheet]]) -> dict[str, list[CardList]]:
    """By game. A workbook may hold several kinds, but each sheet is of one game.

    A list may have spare columns that another game would read, so the fullest header wins.
    """
    held: dict[str, list[CardList]] = {}
    taken: list[tuple[str, Sheet]] = []
    for name, kind in sorted(_card_lists(), key=lambda pair: -_required_columns(pair[1])):
        of_others = [sheet for owner, sheet in taken if owner != name]
        sheets = [table.sheet for table in tables_with(readings, kind.columns)]
        if own := [sheet for sheet in sheets if sheet not in of_others]:
            held.setdefault(name, []).append(kind)
            taken += [(name, sheet) for sheet in own]
    return held


def _required_columns(kind: CardList) -> int:
    return sum(column.required for column in kind.columns)


def _opening_words(path: Path, readings: Sequence[Sequence[Sheet]]) -> set[str]:
    sheets = [sheet for reading in readings for sheet in reading]
    rows = [row for sheet in sheets for row in sheet.rows[:_ROWS_SEARCHED]]
    if not rows and not any(sheet.fault for sheet in sheets):
        raise SimlabError(f"{path} is empty.")
    return {heading_key(cell.text) for row in rows for cell in row}


def _likeliest_card_list(words: set[str]) -> dict[str, list[CardList]]:
    given_away = [(name, kind) for name, kind in _card_lists() if words & set(kind.telltales)]
    last_guesses = [(name, kind) for name, kind in _card_lists() if not kind.telltales]
    name, kind = (given_away or last_guesses)[0]
    return {name: [kind]}


def _playtests(path: Path, given: Given) -> list[str]:
    tests = read_playtests(path, given=given)
    return [headline(tests), *game_lines(tests), *flag_lines(tests)]

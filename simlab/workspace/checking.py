"""Works out what kind of input a file is, checks it, and shows how it was read."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from simlab.errors import SimlabError
from simlab.experiment.files import make_experiment
from simlab.experiment.model import Part
from simlab.experiment.planning import make_plan
from simlab.experiment.setups import Setups
from simlab.games.into_the_woods import components as lists
from simlab.games.into_the_woods.deck import hopeless_characters, played_deck
from simlab.games.protocol import PolicyFailure, Retelling
from simlab.games.registry import BUILT_IN, find_game
from simlab.games.woodlands.data import treasure
from simlab.inputs.sheets import read_sheets
from simlab.inputs.tables import has_table, heading_key
from simlab.inputs.text import fold, read_text
from simlab.inputs.toml import parse_toml

Given = Mapping[str, str]
_TRIAL_GAMES = 20


def check_file(path: Path, given: Given) -> Retelling:
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
        checked = [check_file(file, given) for file in files]
        lines = [line for one in checked for line in (*one.lines, "")]
        return Retelling(
            lines or [f"{path} holds no files."], [board for one in checked for board in one.boards]
        )
    if path.suffix.lower() == ".py":
        return Retelling(_code(path, given))
    if path.suffix.lower() != ".toml":
        return Retelling(_card_list(path, given))
    keys = set(map(fold, parse_toml(read_text(path), str(path))))
    if keys & {"game", "run", "games", "players", "policies", "set"}:
        return Retelling(_experiment(path, given))
    from simlab.workspace.checking_boards import check_board_file

    return check_board_file(path, keys, given)


def _experiment(path: Path, given: Given) -> list[str]:
    plan = make_plan(make_experiment(str(path), {"set": dict(given)}))
    lines = [
        f"{path} is a valid experiment: {len(plan.arms):,} arms, {sum(a.games for a in plan.arms):,} games."
    ]
    for study in plan.studies:
        arms = [plan.games[study.game].arms[index] for index in study.arm_indexes]
        names = "; ".join(arm.name for arm in arms[:6]) + "; ..." * (len(arms) > 6)
        lines.append(f"  {study.kind} {study.game}: {names}")
    return lines


def _code(path: Path, given: Given) -> list[str]:
    text = read_text(path)
    if "TurnGame" in text:
        from simlab.games.conformance import check_game

        game = find_game(str(path))
        check_game(game)
        return [
            f"{path} is a valid game, '{game.name}', with the policies {', '.join(game.presets())}."
        ]
    named = [name for name in BUILT_IN if fold(name) in text or name in path.resolve().parts]
    failures = []
    for name in named or BUILT_IN:
        setups = Setups(Part(game=name, policies=[str(path)], set=dict(given)))
        setup = setups.make(setups.contexts([2])[0])
        try:
            (engine := setups.game.engine(setup)).play(0, range(_TRIAL_GAMES), False)
        except PolicyFailure as failure:
            failures.append(f"In {name}: {failure.explanation}")
            continue
        how = "compiled" if engine.compiled else "interpreted"
        dials = ", ".join(f"{key}={value}" for key, value in setup.lineup[0].dials.items())
        return [
            f"{path} is a valid policy for {name}: it played {_TRIAL_GAMES} games, {how}.",
            f"Its dials: {dials}",
        ]
    raise SimlabError(" ".join(failures))


def _card_list(path: Path, given: Given) -> list[str]:
    readings = read_sheets(path)
    rows = [row for sheets in readings for sheet in sheets for row in sheet.rows[:30]]
    words = {heading_key(cell.text) for row in rows for cell in row}
    is_deck, is_recipes = (
        has_table(readings, columns) for columns in (lists.DECK_COLUMNS, lists.RECIPE_COLUMNS)
    )
    if (
        not is_deck
        and not is_recipes
        and (has_table(readings, treasure.COLUMNS) or words & set(treasure.EFFECTS))
    ):
        setups = Setups(Part(game="woodlands"))
        cards = treasure.stored_cards(
            setups.components({"components.treasure": str(path)})["treasure"]
        )
        lines = [
            f"{path} is a valid Woodlands treasure deck of {sum(card.copies for card in cards)} cards."
        ]
        return lines + [f"  {card.copies:3} x {card.name} ({card.effect})" for card in cards]
    is_recipes |= not is_deck and "character" in words
    own = {"components.recipes": str(path)} if is_recipes else {}
    own |= {"components.deck": str(path)} if is_deck or not is_recipes else {}
    return _deck(path, {**given, **own})


def _deck(path: Path, given: Given) -> list[str]:
    setups = Setups(Part(game="into-the-woods", set=dict(given)))
    setup = setups.make({"players": min(setups.game.player_counts)})
    problems = [
        f"{name} cannot win: the deck lacks the ingredients." for name in hopeless_characters(setup)
    ]
    for players in setups.game.player_counts[1:]:
        try:
            setups.game.complete(replace(setup, players=players))
        except SimlabError as error:
            problems.append(str(error))
    if problems:
        raise SimlabError(f"{path} can be read, but: {' '.join(problems)}")
    deck = played_deck(setup)
    lines = [
        f"{path} is valid: {sum(card.copies for card in deck)} cards. Set-up can be dealt, and every character can win."
    ]
    for card in deck:
        shows = [card.ingredient or card.type, " or ".join(map(str, card.numbers))]
        lines.append(f"  {card.copies:3} x {card.name} ({', '.join(filter(None, shows))})")
    recipes = lists.stored_recipes(setup.components["recipes"])
    return lines + [
        f"  {recipe.character} needs {' and '.join(recipe.needs)}" for recipe in recipes
    ]

"""Checks a deck and its recipes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simlab.engine.game import PolicyFailure
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.model import Part
from simlab.experiment.setups import Setups
from simlab.games.into_the_woods.components import DECK_COLUMNS, RECIPE_COLUMNS, stored_recipes
from simlab.games.into_the_woods.deck import hopeless_characters, played_deck
from simlab.games.into_the_woods.house_rules.settings import in_words
from simlab.games.into_the_woods.house_rules.vocabulary import own_effects
from simlab.games.into_the_woods.idle_settings import idle_settings
from simlab.games.into_the_woods.limits import MAX_PLAYERS
from simlab.inputs.sheets import read_sheets
from simlab.inputs.tables import has_table
from simlab.inputs.text import read_text
from simlab.workspace.game_files import CardList, GameFiles, Given, only_file

_DECK = CardList("components.deck", DECK_COLUMNS)
_RECIPES = CardList(
    "components.recipes", RECIPE_COLUMNS, ("character", "first_ingredient", "ingredient_1")
)
_AN_EFFECT = re.compile(r"^def \w+\(\s*view[^,]*,\s*act\b", re.MULTILINE)
_TRIAL_GAMES = 5


class IntoTheWoodsFiles(GameFiles):
    card_lists = (_DECK, _RECIPES)

    def check_card_lists(self, path: Path, held: Sequence[CardList], given: Given) -> list[str]:
        return _check_deal(path, {**given, **{kind.setting: str(path) for kind in held}})

    def check_code(self, path: Path, given: Given) -> list[str] | None:
        return _check_effects(path, given) if _AN_EFFECT.search(read_text(path)) else None

    def related_files(self, files: Sequence[Path]) -> dict[Path, dict[str, str]]:
        """A deck goes with the recipes in its folder, and they with it."""
        held = {file: _lists_in(file) for file in files}
        related = {}
        for kind, partner in ((_DECK, _RECIPES), (_RECIPES, _DECK)):
            partners = [file for file in files if held[file] == [partner]]
            for file in (file for file in files if held[file] == [kind]):
                beside = [other for other in partners if other.parent == file.parent]
                related[file] = only_file(partner.setting, beside)
        return related


def _lists_in(file: Path) -> list[CardList]:
    if file.suffix.lower() == ".toml":
        return []
    try:
        readings = read_sheets(file)
        return [kind for kind in (_DECK, _RECIPES) if has_table(readings, kind.columns)]
    except SimlabError:  # its own check will say why
        return []


def _check_deal(path: Path, given: Given) -> list[str]:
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
        f"{path} is valid: {sum(card.copies for card in deck)} cards. "
        "Set-up can be dealt, and every character can win."
    ]
    for card in deck:
        shows = [card.ingredient or card.type, " or ".join(map(str, card.numbers))]
        lines.append(f"  {card.copies:3} x {card.name} ({', '.join(filter(None, shows))})")
    recipes = stored_recipes(setup.components["recipes"])
    lines += [f"  {recipe.character} needs {' and '.join(recipe.needs)}" for recipe in recipes]
    return lines + _house_rule_lines(setup)


def _house_rule_lines(setup: Setup) -> list[str]:
    fullest = replace(setup, players=MAX_PLAYERS)  # so that every seat's start is read back
    lines = [f"  House rule. {rule}" for rule in in_words(fullest)]
    return lines + [f"  Warning: {idle.why}" for idle in idle_settings(fullest)]


def _check_effects(path: Path, given: Given) -> list[str]:
    """Each effect is tried as a rule of level I, where every game starts."""
    given = {**given, "components.effects": str(path)}
    setups = Setups(Part(game="into-the-woods", policies=["random"], set=dict(given)))
    effects, is_compiled = own_effects(setups.components(given)["effects"]), True
    for effect in effects:
        rule = f"turn_start: {effect.name} 1; move: {effect.name} 2 rivals"
        for players in setups.game.player_counts:
            setup = setups.make({"players": players}, {"level.1.house_rule": rule})
            engine = setups.game.engine(setup)
            is_compiled &= engine.compiled
            try:
                engine.play(0, range(_TRIAL_GAMES), False)
            except PolicyFailure as failure:
                raise SimlabError(failure.explanation) from None
    how = "compiled" if is_compiled else "interpreted"
    return [
        f"{path} is a valid file of effects: each played some games, {how}.",
        *(f"  {effect.name} N: {effect.in_words('N', 'the target')}" for effect in effects),
        *_house_rule_lines(setups.make({"players": min(setups.game.player_counts)})),
    ]


FILES = IntoTheWoodsFiles()

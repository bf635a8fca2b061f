"""Compiles a game's rules, and each of its policies, into a C function of the table."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any

from numba import types
from numba.extending import overload

from simlab.compile.callbacks import consult
from simlab.compile.games import access, dice
from simlab.compile.games.answering import Answering, Silent
from simlab.compile.games.kinds import Field
from simlab.compile.games.layout import Layout
from simlab.compile.games.lists import OPTIONS
from simlab.compile.games.numba_types import WHOLE, Chances, Fields, refusal
from simlab.compile.games.places import line_in_words
from simlab.compile.games.table import REDRAWING, Option, Request, Table, Token
from simlab.compile.games.translation import GameTranslation
from simlab.compile.games.words import words_of
from simlab.compile.translation import Untranslatable
from simlab.compile.user_files import compile_entry, entry_module
from simlab.engine.bots import Callback
from simlab.engine.digest import code_digest
from simlab.engine.records import Record
from simlab.engine.setup import Source
from simlab.engine.turn_game import Chance, TurnGame
from simlab.errors import SimlabError
from simlab.notices import notice

DIGEST = code_digest("players", "adapters/compiled", "adapters/plain", "adapters/translated")
MAX_SETTINGS = 1024
HOW_TO_INTERPRET = "With SIMLAB_INTERPRET=1 in the environment, Python plays the same games."
_POSITION = Table.offset_of("position")


class Dials(Record):
    """The settings of a game, or the dials of a policy."""

    #: What a policy leaves its failures to.
    python: Callback
    words: Annotated[list[int], MAX_SETTINGS]


#: A move is by far the commonest request, so it does not wait behind the others.
_RULES = """def entry(table, argument, dials):
    try:
        if table.request == Request.PLAY:
            move(table, argument)
        else:
            answer(table, argument, dials)
    except Exception:
        return 0.0
    return 1.0

def move(table, argument):
    play(game_in(table), option_in(argument))
    say_how_it_stands(table, game_in(table))

def answer(table, argument, dials):
    game, request, seat = game_in(table), table.request, table.subject
    if request == Request.SET_UP:
        set_up(game, table.facts.players, dials_in(dials), chance_in(table))
{changes}
    else:
        game = seen_in(table)
{questions}
        return
    say_how_it_stands(table, game)

def say_how_it_stands(table, game):
    table.own_rounds = {rounds}
    winners(table, game)
    if table.answer.count == 0 or table.answer.tokens[0] == Token.NOTHING:
        table.mover, table.option_count = whole(seat_to_move(game), -1), 0
        options(table, game)
"""
_GIVE = """    elif request == Request.GIVE:
        give(game, seat, text_in(argument))"""
_REDRAW = """    elif request == Request.REDRAW:
        redraw(game, seat, numbered(chance_in(table), REDRAWING))
        return"""
_QUESTION = """        if request == Request.{request}:
            {name}(table, game{argument})"""
_ARGUMENTS = {
    "view": ", seat",
    "features": ", seat",
    "scores": "",
    "tags": ", option_in(argument)",
    "side": ", seat",
    "measures": ", seat",
}
_POLICY = """def entry(table, argument, dials):
    try:
        value = answer(table, argument, dials)
    except Exception:
        value = nan
    return consult(dials.python, table, argument) if isnan(value) else value

def answer(table, argument, dials):
    return 1.0 * policy(view(seen_in(table), table.seat), option_in(argument){dials})
"""


def whole(number: Any, for_none: int) -> int:
    raise NotImplementedError("only compiled code calls it")


@overload(whole, **OPTIONS)
def _whole(number: Any, for_none: Any) -> Any:
    if isinstance(number, types.NoneType):
        return lambda number, for_none: for_none
    if not isinstance(getattr(number, "type", number), WHOLE):
        raise refusal("`seat_to_move` and `rounds` must give whole numbers")
    if isinstance(number, types.Optional):
        return lambda number, for_none: for_none if number is None else number + 0
    return lambda number, for_none: number + 0


@cache
def compiled_rules(layout: Layout, methods: frozenset[str], code: Source) -> Any:
    """`methods` are the optional ones that the game has."""
    rules, translation = layout.rules, GameTranslation(layout)
    asked = {name: argument for name, argument in _ARGUMENTS.items() if name in (*methods, "view")}
    called = {
        "seat_to_move": True,
        "give": "give" in methods,
        "redraw": "redraw" in methods,
        "rounds": rules.rounds is not TurnGame.rounds,
    }
    text = _RULES.format(
        changes="\n".join([_GIVE] * called["give"] + [_REDRAW] * called["redraw"]),
        questions="\n".join(
            _QUESTION.format(request=Request[name.upper()].name, name=name, argument=argument)
            for name, argument in asked.items()
        ),
        rounds="whole(rounds(game), 0)" if called["rounds"] else 0,
    )
    try:
        manners: dict[str, Any] = {name: None for name, is_there in called.items() if is_there}
        manners |= {name: Answering(offers=False) for name in (*asked, "winners")}
        manners |= {"play": Silent(), "options": Answering(offers=True)}
        twins = {n: translation.twin_of(getattr(rules, n), how) for n, how in manners.items()}
        twins["set_up"] = _with_defaults(layout, translation)
        return _compile(translation, text, twins, layout.settings, code.name)
    except Untranslatable as error:
        raise SimlabError(f"{_explained(error, code)} {HOW_TO_INTERPRET}") from None


def _with_defaults(layout: Layout, translation: GameTranslation) -> Any:
    """`__init__`, after the fields that have a value in the class have been given it."""
    set_up = translation.twin_of(layout.rules.__init__)
    for field in layout.defaults():
        value = getattr(layout.rules, field.name)
        translation.note(words_of(field.kind, value))
        set_up = translation.registered(_after(access.setter(field, value), set_up))
    return set_up


def _after(first: Any, set_up: Any) -> Any:
    def both(game: Any, players: int, settings: Any, chance: Any) -> None:
        first(game)
        set_up(game, players, settings, chance)

    return both


@cache
def compiled_policy(
    layout: Layout, name: str, function: Any, dials: tuple[Field, ...], code: Source
) -> Any:
    """None if it cannot be compiled."""
    translation = GameTranslation(layout)
    text = _POLICY.format(dials="".join(f", {d.name}=dials_in(dials).{d.name}" for d in dials))
    what = f"the policy `{name}` of {code.name}"
    try:
        twins = {
            "policy": translation.twin_of(function),
            "view": translation.twin_of(layout.rules.view),
        }
        return _compile(translation, text, twins, dials, what)
    except Untranslatable as error:
        place = line_in_words(error.filename, error.line, code) if error.line else "it or `view`"
        notice(
            f"The policy `{name}` runs interpreted: the same results, but hundreds of times "
            f"slower. That is because {place} cannot be compiled: {error}."
        )
        return None


def _compile(
    translation: GameTranslation,
    text: str,
    twins: Mapping[str, Any],
    dials: tuple[Field, ...],
    what: str,
) -> Any:
    translation.note(DIGEST, text, dials)
    module = entry_module(
        f"game_{translation.finished()}", text, _scope(translation.layout, dials) | dict(twins)
    )
    for step in (vars(module)[name] for name in re.findall(r"\ndef (\w+)", text)):
        translation.registered(step, math.inf if step is module.answer else 0)
    records = [record.dtype for record in (Table, Option, Dials)]
    return compile_entry(module, records, f"Compiling {what}.", translation.files, cache=True)


def _scope(layout: Layout, dials: tuple[Field, ...]) -> dict[str, Any]:
    return {
        "game_in": access.pointing(Fields(layout.fields), _POSITION),
        "seen_in": access.pointing(Fields(layout.fields, is_fixed=True), _POSITION),
        "chance_in": access.pointing(Chances(Chance), _POSITION + 8 * layout.size),
        "dials_in": access.pointing(Fields(dials, is_fixed=True), Dials.offset_of("words")),
        "option_in": access.reading(layout.option),
        "text_in": access.reading(str),
        "Request": Request,
        "Token": Token,
        "REDRAWING": REDRAWING,
        "nan": math.nan,
        **{function.__name__: function for function in (whole, consult, dice.numbered, math.isnan)},
    }


def _explained(error: Untranslatable, code: Source) -> str:
    place = line_in_words(error.filename, error.line, code) if error.line else code.name
    return f"{place} cannot be compiled: {error}."

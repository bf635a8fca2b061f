"""Asks a game's rules. Where the compiled ones fail, Python has the last word."""

import math
from typing import Any

import numpy as np

from simlab.compile.callbacks import consult
from simlab.compile.games.table import (
    FIRST_STREAM,
    STREAM_COUNT,
    STREAM_WORDS,
    Answer,
    Option,
    Position,
    Request,
    Table,
    Token,
)
from simlab.compile.jit import inlined, rule
from simlab.compile.record_copies import copy_first_bytes

BYTES_PER_WORD, BYTES_PER_OPTION = 8, Option.dtype.itemsize


@inlined
def copy_position(into: Position, position: Position, field_words: int) -> None:
    streams = position.words[field_words + STREAM_COUNT]
    in_use = field_words + FIRST_STREAM + STREAM_WORDS * streams
    copy_first_bytes(into, position, BYTES_PER_WORD * in_use)


@inlined
def number_at(answer: Answer, place: int) -> float:
    """Not a number, unless one stands there."""
    word: Any = np.int64(answer.words[place])
    if answer.tokens[place] == Token.WHOLE:
        return float(word)
    return word.view(np.float64) if answer.tokens[place] == Token.FRACTION else math.nan


@inlined
def has_ended(answer: Answer) -> bool:
    """Just after a move, the answer is what `winners()` gave."""
    return answer.count > 0 and answer.tokens[0] != Token.NOTHING


@rule
def _are_seats(answer: Answer, players: int) -> bool:
    for place in range(1, answer.count - 1):
        if answer.tokens[place] != Token.WHOLE or not 0 <= answer.words[place] < players:
            return False
    return answer.tokens[0] == Token.OPEN


@inlined
def _stands_soundly(table: Table) -> bool:
    if table.own_rounds < 0:
        return False
    if has_ended(table.answer):
        return _are_seats(table.answer, table.facts.players)
    return 0 <= table.mover < table.facts.players and table.option_count > 0


@inlined
def _is_sound(table: Table, request: Request) -> bool:
    answer = table.answer
    if request == Request.SCORES:
        for place in range(1, answer.count - 1):
            if not math.isfinite(number_at(answer, place)):
                return False
        return answer.count == table.facts.players + 2
    if request == Request.TAGS:
        for place in range(answer.count):
            if answer.tokens[place] == Token.WHOLE or answer.tokens[place] == Token.FRACTION:
                return False
    if request == Request.MEASURES:
        return _are_measures(table)
    return True


@rule
def _are_measures(table: Table) -> bool:
    """Each name in its order, and then its value."""
    answer, facts = table.answer, table.facts
    for index in range(facts.measure_count):
        name, value = 2 * index + 1, 2 * index + 2
        if answer.words[name] != facts.measure_names[index] or answer.tokens[value] == Token.TEXT:
            return False
        if math.isinf(number_at(answer, value)):
            return False
    return answer.count == 2 * facts.measure_count + 2


@inlined
def _compiled_answers(table: Table, argument: Option) -> bool:
    table.answer.count, compiled = 0, table.facts.compiled
    return compiled.function != 0 and consult(compiled, table, argument) == 1


@rule
def _ask_python(table: Table) -> None:
    """Should it fail too, the game ends here, and the engine raises what Python found."""
    if consult(table.facts.python, table, table.argument) != 1:
        table.is_over, table.answer.count = True, 0


@inlined
def _compiled_changes(table: Table, argument: Option) -> bool:
    if not _compiled_answers(table, argument):
        return False
    return table.request == Request.REDRAW or _stands_soundly(table)


@rule
def _change_with_care(table: Table, argument: Option) -> None:
    copy_first_bytes(table.argument, argument, BYTES_PER_OPTION)  # a move lists new options
    copy_position(table.before, table.position, table.facts.field_words)
    if not _compiled_changes(table, table.argument):
        copy_position(table.position, table.before, table.facts.field_words)
        _ask_python(table)


@inlined
def change(table: Table, request: Request, argument: Option) -> None:
    table.request = request.value
    if not table.is_hasty:
        _change_with_care(table, argument)
    elif not _compiled_changes(table, argument):
        _ask_python(table)


@inlined
def ask(table: Table, request: Request, seat: int) -> Answer:
    table.request, table.subject = request.value, seat
    if not (_compiled_answers(table, table.argument) and _is_sound(table, request)):
        _ask_python(table)
    return table.answer

"""Any `CompiledGame` in the terms of the turn protocol. It keeps count as `plain` does."""

from typing import Any

from simlab.adapters.compiled.rules import COMPILED, CompiledRules
from simlab.adapters.translated import features as sight
from simlab.adapters.translated import log, results
from simlab.adapters.translated.requests import (
    BYTES_PER_OPTION,
    ask,
    change,
    copy_position,
    has_ended,
)
from simlab.compile.chance import deal_key, derive, start
from simlab.compile.games.table import (
    CHANCE_KEY,
    FIRST_STREAM,
    STREAM_COUNT,
    STREAM_DRAWN,
    STREAM_KEY,
    STREAM_NAME,
    STREAM_WORDS,
    Option,
    Request,
    Table,
    Token,
)
from simlab.compile.jit import inlined, rule
from simlab.compile.policies import Interface
from simlab.compile.record_copies import copy_first_bytes
from simlab.engine.bots import Stream
from simlab.engine.digest import code_digest
from simlab.engine.turns import OVER, TurnRules

_BYTES_BEFORE_POSITION = Table.offset_of("position")
#: Keeps the seats' ties and mistakes apart from the game's own chance.
_OF_THE_GAME = 1 << 20


@rule
def _set_up(table: Table, seed: int, deal: int, forbidden: Any) -> None:
    key, chance = deal_key(seed, deal), table.facts.field_words
    table.deal, table.moves, table.turns, table.seat = deal, 0, 0, OVER
    table.is_over, table.is_lost, table.winners, table.most_turns = False, False, 0, 0
    for seat in range(table.facts.players):
        table.turns_by_seat[seat] = 0
        start(table.luck[seat], derive(key, seat))
    for word in range(chance):
        table.position.words[word] = 0
    table.position.words[chance + CHANCE_KEY] = derive(key, _OF_THE_GAME)
    table.position.words[chance + STREAM_COUNT] = 0
    change(table, Request.SET_UP, table.gift)


@rule
def _give(table: Table, seat: int, gift: int) -> None:
    for place in range(table.facts.gift_count):
        table.subject, table.gift.words[0] = seat, table.facts.gifts[place]
        change(table, Request.GIVE, table.gift)


@inlined
def _settle(table: Table) -> None:
    """Takes in how the rules say that the game stands."""
    answer = table.answer
    if table.is_over:
        return
    if has_ended(answer):
        for place in range(1, answer.count - 1):
            table.winners |= 1 << answer.words[place]
        table.is_over, table.is_lost = True, table.winners == 0
    elif table.moves >= table.facts.max_moves:
        table.is_over = True
    elif table.mover != table.seat:
        table.seat = table.mover
        table.turns += 1
        table.turns_by_seat[table.seat] += 1
        table.most_turns = max(table.most_turns, table.turns_by_seat[table.seat])


@inlined
def _to_move(table: Table) -> int:
    return OVER if table.is_over else table.seat


@inlined
def _options(table: Table) -> int:
    return table.option_count


@inlined
def _option(table: Table, index: int) -> Option:
    return table.options.of[index]


@rule
def _tags(table: Table, option: Option) -> int:
    copy_first_bytes(table.argument, option, BYTES_PER_OPTION)
    answer, facts, bits = ask(table, Request.TAGS, table.seat), table.facts, 0
    for place in range(answer.count):
        for bit in range(facts.forbidden_count):
            if answer.tokens[place] == Token.TEXT and answer.words[place] == facts.forbidden[bit]:
                bits |= 1 << bit
    return bits


@inlined
def _view(table: Table, seat: int) -> Table:
    """A policy's function asks the game for the view itself."""
    return table


@inlined
def _luck(table: Table, seat: int) -> Stream:
    return table.luck[seat]


@inlined
def _play(table: Table, option: Option) -> None:
    if table.notes_offers:
        log.note_offers(table, option)
    change(table, Request.PLAY, option)
    table.moves += 1
    _settle(table)


@inlined
def _copy(into: Table, table: Table) -> None:
    copy_first_bytes(into, table, _BYTES_BEFORE_POSITION)
    copy_position(into.position, table.position, table.facts.field_words)
    copy_first_bytes(into.options, table.options, BYTES_PER_OPTION * table.option_count)


@rule
def _redraw(table: Table, seat: int, key: int) -> None:
    words, chance = table.position.words, table.facts.field_words
    words[chance + CHANCE_KEY] = key
    for index in range(words[chance + STREAM_COUNT]):
        stream = chance + FIRST_STREAM + STREAM_WORDS * index
        words[stream + STREAM_KEY] = derive(key, words[stream + STREAM_NAME])
    if table.facts.hides:
        table.subject = seat
        change(table, Request.REDRAW, table.gift)


@inlined
def _surprises(table: Table) -> int:
    """Where something is hidden, any move may bring it to light."""
    if table.facts.hides:
        return table.moves
    words, chance, draws = table.position.words, table.facts.field_words, 0
    for index in range(words[chance + STREAM_COUNT]):
        draws += words[chance + FIRST_STREAM + STREAM_WORDS * index + STREAM_DRAWN]
    return draws


@inlined
def _turns(table: Table) -> int:
    if table.facts.players == 1:
        return table.own_rounds or table.moves + 1
    return table.turns


@inlined
def _plays_for_score(table: Table) -> bool:
    return table.facts.plays_for_score


RULES = CompiledRules(
    "compiled games",
    TurnRules(
        COMPILED,
        set_up=_set_up,
        give=_give,
        begin=_settle,
        to_move=_to_move,
        options=_options,
        option=_option,
        tags=_tags,
        view=_view,
        luck=_luck,
        play=_play,
        rounds=results.rounds,
        shares=results.shares,
        watch=log.watch,
        measures=log.measures,
        copy=_copy,
        redraw=_redraw,
        surprises=_surprises,
        turns=_turns,
        situation=sight.situation,
        score=results.score,
        payoff=results.payoff,
        features=sight.features,
        plays_for_score=_plays_for_score,
    ),
    state=Table,
    log=log.Log,
    measured=log.GameRow,
    interface=Interface(
        Table, Option, code_digest("players", "adapters/compiled", "adapters/translated")
    ),
)

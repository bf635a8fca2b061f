"""Into the Woods in the terms of the turn protocol."""

from simlab.adapters.compiled.rules import COMPILED, CompiledRules
from simlab.compile.chance import derive
from simlab.compile.jit import inlined, rule
from simlab.compile.policies import Interface
from simlab.compile.record_copies import copy_first_bytes
from simlab.engine.bots import Stream
from simlab.engine.turns import OVER, TurnRules
from simlab.games.into_the_woods import RULES_DIGEST, dealing, log
from simlab.games.into_the_woods.features import features
from simlab.games.into_the_woods.house_rules.records import Effects, Waiting
from simlab.games.into_the_woods.house_rules.vocabulary import Power
from simlab.games.into_the_woods.last_round import share_of_the_win
from simlab.games.into_the_woods.options import list_options
from simlab.games.into_the_woods.piles import shuffle_deck
from simlab.games.into_the_woods.rules import play_option
from simlab.games.into_the_woods.seat_notes import mixed
from simlab.games.into_the_woods.state import FIRST_LEVEL_TAG, Game
from simlab.games.into_the_woods.view import INDEX_SHIFT, Action, Discards, Option, Pile, View, face

_DRAWS_PER_TURN = 1024
_BYTES_BEFORE_SQUARES, _BYTES_PER_SQUARE = Game.offset_of("table", "squares"), Pile.dtype.itemsize
_BYTES_BEFORE_CARDS, _BYTES_PER_CARD = Discards.offset_of("cards"), 8
_BYTES_BEFORE_LINE, _BYTES_PER_RULE = Effects.offset_of("line"), Waiting.dtype.itemsize
_POWERS = len(Power)


@inlined
def _to_move(game: Game) -> int:
    if game.over:
        return OVER
    list_options(game)
    return game.table.me


@inlined
def _options(game: Game) -> int:
    return game.option_count


@inlined
def _option(game: Game, index: int) -> Option:
    return game.options[index]


@inlined
def _tags(game: Game, option: Option) -> int:
    if option.action == Action.ADVANCE:
        return 1 << (FIRST_LEVEL_TAG + game.table.seats[game.table.me].level + 1)
    return 1 << option.action


@inlined
def _view(game: Game, seat: int) -> View:
    return game.table


@inlined
def _luck(game: Game, seat: int) -> Stream:
    """Each turn starts at a fixed place in the stream, which keeps paired games in step."""
    stream = game.choice_luck[seat]
    stream.drawn = max(stream.drawn, game.turn.number * _DRAWS_PER_TURN)
    return stream


@inlined
def _rounds(game: Game) -> int:
    return game.table.round_number


@inlined
def _copy(into: Game, game: Game) -> None:
    """Leaves out the empty room on the board, in the discards and the deck, and what follows."""
    squares = game.table.rules.board_length + 1
    copy_first_bytes(into, game, _BYTES_BEFORE_SQUARES + _BYTES_PER_SQUARE * squares)
    old, new = into.table.discards, game.table.discards
    copy_first_bytes(old, new, _BYTES_BEFORE_CARDS + _BYTES_PER_CARD * max(old.count, new.count))
    for place in range(game.table.deck_count):
        into.deck[place] = game.deck[place]
    if game.has_house_rules:
        in_use = _BYTES_BEFORE_LINE + _BYTES_PER_RULE * game.effects.count
        copy_first_bytes(into.effects, game.effects, in_use)


@rule
def _redraw(game: Game, seat: int, key: int) -> None:
    """Hands lie face up, so only the deck's order and the luck of a theft are unknown."""
    game.key = key
    shuffle_deck(game)


@inlined
def _surprises(game: Game) -> int:
    return game.surprises


@inlined
def _turns(game: Game) -> int:
    return game.turn.number


@inlined
def _situation(game: Game, seat: int) -> int:
    """A quick hash. A pile that is no hand counts by what it shows, which is nearly as telling."""
    table = game.table
    key = mixed(mixed(game.turn.number, table.decision), table.me)
    key = mixed(key, game.taken_by * 4 + game.entered_altar * 2 + game.has_meddled[table.me])
    for index in range(table.players):
        player = table.seats[index]
        key = mixed(mixed(key, player.to_go * 8 + player.level), face(player.last_stored))
        for place in range(player.hand.count):
            key += derive(index, face(player.hand.cards[place]))
    for square in range(1, table.rules.board_length + 1):
        key = mixed(key, _look_of(table.squares[square]))
    if game.has_house_rules or game.home:
        key = _with_house_rules(game, key)
    return derive(key, _look_of(table.discards))


@rule
def _with_house_rules(game: Game, key: int) -> int:
    effects = game.effects
    key = mixed(mixed(key, game.home), game.winners)
    if game.home:
        key = mixed(key, game.best_merit)
    key = mixed(mixed(key, game.stage), effects.moment)
    key = mixed(mixed(key, effects.takes), effects.targets)
    if effects.targets:
        key = mixed(mixed(key, effects.deed.rule), effects.picks_left)
    for place in range(effects.started, effects.count):
        key = mixed(key, effects.line[place].rule)
    for index in range(game.table.players):
        key = mixed(key, game.table.seats[index].stored_count)
        for power in range(_POWERS):
            key = mixed(key, effects.lapsing[index].of[power])
            key = mixed(key, effects.lasting[index].of[power])
    return key


@inlined
def _look_of(pile: Pile | Discards) -> int:
    return pile.shows << (64 - INDEX_SHIFT) | pile.count


@inlined
def _score(game: Game, seat: int) -> float:
    return -1.0 * log.steps_from_winning(game, seat)


@inlined
def _plays_for_score(game: Game) -> bool:
    return False


RULES = CompiledRules(
    "Into the Woods",
    TurnRules(
        COMPILED,
        set_up=dealing.set_up,
        give=dealing.give,
        begin=dealing.begin,
        to_move=_to_move,
        options=_options,
        option=_option,
        tags=_tags,
        view=_view,
        luck=_luck,
        play=play_option,
        rounds=_rounds,
        shares=share_of_the_win,
        watch=log.watch,
        measures=log.measures,
        copy=_copy,
        redraw=_redraw,
        surprises=_surprises,
        turns=_turns,
        situation=_situation,
        score=_score,
        payoff=share_of_the_win,
        features=features,
        plays_for_score=_plays_for_score,
    ),
    state=Game,
    log=log.Log,
    measured=log.GameRow,
    interface=Interface(View, Option, RULES_DIGEST),
)

"""A designer's `TurnGame` in the terms of the turn protocol."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from statistics import fmean
from typing import TYPE_CHECKING, Any

from simlab.adapters.plain.answers import (
    GAME_ERRORS,
    are_scores,
    checked_winners,
    decision_in,
    options_of,
    own_rounds,
    wrong_answer,
)
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.copying import Copier
from simlab.adapters.plain.game_settings import OPENING_CARD, for_one_game, settings_for_game
from simlab.adapters.plain.imagined_chance import ImaginedChance
from simlab.adapters.plain.members import Members
from simlab.adapters.plain.running import running
from simlab.adapters.plain.tags import TagBits, Usage
from simlab.engine.python_runtime import PYTHON, SeatLuck
from simlab.engine.setup import Setup
from simlab.engine.turn_game import Chance, TurnGame
from simlab.engine.turns import OVER, TurnRules
from simlab.errors import SimlabError
from simlab.inputs.quoted_names import names_in

if TYPE_CHECKING:
    from simlab.adapters.plain.leads import ScoreHistory

#: How much is played at random, at most, to see whether the seats always win or lose together.
_GAMES_PROBED, _MOVES_PROBED = 40, 20_000
#: Each move's seat, number of options, choice and words.
Trail = list[tuple[int, int, int, str | None]]


class ViewWritten(Exception):
    """The policy of the seat to move has changed the game, through its view or an option."""


class Table:
    """A game in progress, and what simlab keeps count of beside it."""

    game: TurnGame
    chance: Chance

    def __init__(self, rules: type[TurnGame], setup: Setup, members: Members | None = None) -> None:
        self.rules, self.setup = rules, setup
        self.members = members or Members(rules, setup.components)
        self.seats = range(setup.players)
        self.plays_for_score = self.members.plays_for_score(setup.players)
        self.seed = 0
        self.luck: dict[int, SeatLuck] = {}
        self.moves = self.turns = 0
        self.turns_by_seat = [0] * setup.players
        #: In all the games and copies that the table has held.
        self.moves_ever = 0
        self.seat = OVER
        self.options: Sequence[Any] = ()
        self.option_count = 0
        #: Set in a copy while its options are still those of the original.
        self.copier: Copier | None = None
        self.told: str | None = None
        self.winners: Sequence[int] = ()
        #: Set in a real game whose use of tags is to be stored.
        self.usage: Usage | None = None
        #: Set in a real game whose lead changes are to be stored.
        self.history: ScoreHistory | None = None
        #: Whether it has ended by its rules, and without a winner.
        self.is_lost = False
        #: In a game that looks out for policies that write: the view last shown, and what it held.
        self.guards_views = False
        self.shown: tuple[Any, str] | None = None

    @cached_property
    def settings(self) -> dict[str, Any]:
        return settings_for_game(self.rules, self.setup.settings, self.setup.components)

    @cached_property
    def is_cooperative(self) -> bool:
        setup, known = self.setup, self.members.cooperative
        rules = (setup.players, *setup.settings.items(), *setup.components.values())
        if rules not in known:
            with running(self.rules):
                known[rules] = setup.players > 1 and _shares_one_fate(self)
        return known[rules]

    def scores_if_any(self) -> list[float] | None:
        """A game that is not played for points may mean something else by `scores()`."""
        try:
            scores: Any = self.members.scores(self.game) if self.members.has_scores else None
        except GAME_ERRORS:
            return None
        return list(map(float, scores)) if are_scores(scores, len(self.seats)) else None

    @cached_property
    def tag_bits(self) -> TagBits:
        return TagBits(self.setup)

    @cached_property
    def gifts(self) -> list[str]:
        """The cards that the subject seat is given."""
        if not self.members.has_give:
            return []
        return names_in(self.setup.settings.get(OPENING_CARD.key, ""))


def _set_up(table: Table, seed: int, deal: int, forbidden: Any) -> None:
    _deal(table, seed, Chance(seed, deal))


def _deal(table: Table, seed: int, chance: Chance) -> None:
    table.chance = chance
    table.game = table.rules(table.setup.players, for_one_game(table.settings), table.chance)
    table.seed, table.luck, table.copier = seed, {}, None
    table.moves = table.turns = 0
    table.turns_by_seat = [0] * len(table.seats)
    table.seat = OVER


def _to_move(table: Table) -> int:
    game = table.game
    winners = game.winners()
    if winners is not None or table.moves >= table.rules.max_moves:
        _end(table, winners)
        return OVER
    seat, options = decision_in(game, table.seats)
    table.options, table.option_count, table.copier = options, len(options), None
    if seat != table.seat:
        table.seat = seat
        table.turns += 1
        table.turns_by_seat[seat] += 1
    if table.history:
        _follow_scores(table, table.history)
    return seat


def _end(table: Table, winners: Any) -> None:
    if winners is None:
        table.winners, table.is_lost = (), False
        return
    table.winners = checked_winners(table.game, winners, len(table.seats))
    table.is_lost = not table.winners
    if table.is_lost and table.moves == 0:
        others = (deal_with(table, Chance(0, deal)) for deal in range(_GAMES_PROBED))
        if all(other.game.winners() is not None for other in others):
            wanted = "None while the game goes on ([] says that everyone has lost)"
            raise wrong_answer(table.game, "winners", wanted, winners)


def _follow_scores(table: Table, history: "ScoreHistory") -> None:
    """A game that cannot tell its rounds or scores before its end has no lead to follow."""
    try:
        rounds = _rounds(table)
    except GAME_ERRORS:
        table.history = None
        return
    if history.is_behind(rounds):
        if scores := table.scores_if_any():
            history.reach(rounds, scores)
        else:
            table.history = None


def _luck(table: Table, seat: int) -> SeatLuck:
    if seat not in table.luck:
        table.luck[seat] = SeatLuck(table.seed, table.chance.deal, seat)
    return table.luck[seat]


def _view(table: Table, seat: int) -> Any:
    view = table.game.view(seat)
    if table.guards_views:
        table.shown = view, contents((view, table.options))
    return view


def _check_view(table: Table) -> None:
    """Writing to a view that was made afresh does the game no harm."""
    assert table.shown
    (view, before), table.shown = table.shown, None
    if contents((view, table.options)) == before:
        return
    if contents((table.game.view(table.seat), options_of(table.game))) != before:
        raise ViewWritten


def _play(table: Table, option: Any) -> None:
    if table.shown:
        _check_view(table)
    if table.usage and table.option_count > 1:
        tags, game = table.members.tags, table.game
        of_options = [tags(game, offered) for offered in table.options]
        table.usage.note(table.seat, of_options, tags(game, option), lambda: _round_so_far(table))
    if table.copier:  # the option may be a piece of the original, such as a card in a hand
        option, table.copier = table.copier.copy(option), None
    table.told = table.game.play(option)
    table.moves += 1
    table.moves_ever += 1


def _rounds(table: Table) -> int:
    """A lone player never hands over, so each of its moves is a turn."""
    by_default = max(table.turns_by_seat) if len(table.seats) > 1 else table.moves
    return own_rounds(table.game) or by_default


def _round_so_far(table: Table) -> int:
    try:
        return max(1, _rounds(table))
    except GAME_ERRORS:  # the game can tell its rounds only at its end
        return table.turns_by_seat[table.seat]


def _shares(table: Table, seat: int) -> float:
    return 1 / len(table.winners) if seat in table.winners else 0.0


def _watch(table: Table, choice: int, trail: Trail) -> bool:
    trail.append((table.seat, table.option_count, choice, table.told))
    return False


def _copy(into: Table, table: Table) -> None:
    if own_copy := getattr(table.game, "simlab_copy", None):  # its options fit any copy
        into.game, into.chance, into.copier = own_copy(), ImaginedChance(table.chance.deal), None
    else:
        copier = Copier(table.chance, table.members.constants)
        into.game, into.chance, into.copier = copier.copy_whole(table.game), copier.chance, copier
    into.seed, into.luck = getattr(into.chance, "key", 0), {}
    into.moves, into.turns = table.moves, table.turns
    into.turns_by_seat = table.turns_by_seat.copy()
    into.seat, into.winners, into.is_lost = table.seat, table.winners, table.is_lost
    into.options, into.option_count = table.options, table.option_count
    if table.copier:
        into.options = table.copier.copy(table.options)


def _redraw(table: Table, seat: int, key: int) -> None:
    chance, members = table.chance, table.members
    assert isinstance(chance, ImaginedChance), "only a copy is redrawn"
    if not members.can_redraw:
        raise SimlabError("it has neither `open_information` nor `redraw(seat, random)`.")
    chance.reseed(key)
    table.seed, table.luck = key, {}
    if members.redraw:
        members.redraw(table.game, seat, chance.for_redrawing())


def deal_with(like: Table, chance: Chance) -> Table:
    """A new game of the same set-up."""
    table = Table(like.rules, like.setup, like.members)
    table.settings = like.settings  # making the cards of a long list takes longer than a game
    _deal(table, 0, chance)
    return table


def random_game(like: Table, deal: int, most_moves: int, with_end: bool = False) -> Iterator[Table]:
    """A new game, before each of its random moves. It is the same table every time."""
    table, picks = deal_with(like, Chance(0, deal)), random.Random(deal)
    while table.moves < most_moves and _to_move(table) != OVER:
        yield table
        _play(table, picks.choice(table.options))
    if with_end:
        yield table


def redrawn(table: Table, seat: int, key: int) -> Table:
    copy = Table(table.rules, table.setup, table.members)
    _copy(copy, table)
    _redraw(copy, seat, key)
    return copy


def _surprises(table: Table) -> int:
    """Where something is hidden, any move may bring it to light. Only copies count their draws."""
    chance = table.chance
    if table.members.redraw or not table.members.open_information:
        return table.moves
    if not isinstance(chance, ImaginedChance):
        return 0
    return chance.draws + table.moves if chance.generators else chance.draws


def _mover(game: TurnGame) -> int:
    return game.seat_to_move() if game.winners() is None else OVER


def _turns(table: Table) -> int:
    if len(table.seats) == 1:
        return own_rounds(table.game) or table.moves + 1
    has_passed_on = _mover(table.game) not in (table.seat, OVER)
    return table.turns + 1 if has_passed_on else table.turns


def _situation(table: Table, seat: int) -> int:
    game = table.game
    seen = contents(game.view(seat))
    if _mover(game) == seat:  # a roll of the dice may show in nothing but the options
        seen += contents(options_of(game))
    return int.from_bytes(hashlib.blake2b(seen.encode(), digest_size=8).digest()) >> 1


def _score(table: Table, seat: int) -> float:
    """Where a win is sought, the scores must not set a seat against its own partners.

    Without `scores()`, all seats stand alike.
    """
    if not table.members.has_scores:
        return 0.0
    scores = table.members.scores(table.game)
    if not are_scores(scores, len(table.seats)):
        raise wrong_answer(table.game, "scores", "a number for each seat", scores)
    if table.plays_for_score:
        return float(scores[seat])
    if table.is_cooperative:
        return 0.0
    if table.members.has_sides:
        sides = [table.members.side_so_far(table.game, other) for other in table.seats]
        if sides[seat] is not None:
            return fmean(scores[other] for other in table.seats if sides[other] == sides[seat])
    return float(scores[seat])


def _sides(table: Table) -> list[str]:
    return [table.members.side(table.game, seat) for seat in table.seats]


def _payoff(table: Table, seat: int) -> float:
    """A win is shared with rivals only, so a team's or a whole table's is a full one."""
    if table.plays_for_score:
        return _score(table, seat)
    if seat not in table.winners:
        return 0.0
    if len(table.winners) == len(table.seats) and table.is_cooperative:
        return 1.0
    if table.members.has_sides:
        sides = _sides(table)
        return 1 / len({sides[winner] for winner in table.winners})
    return _shares(table, seat)


def _shares_one_fate(like: Table) -> bool:
    """Whether no random game divides the seats, and some are lost or all have one side only."""
    has_one_side, was_lost, moves = like.members.has_sides, False, 0
    try:
        for deal in range(_GAMES_PROBED):
            *_, table = random_game(like, deal, like.rules.max_moves + 1, with_end=True)
            if 0 < len(table.winners) < len(table.seats):
                return False
            has_one_side = has_one_side and len(set(_sides(table))) == 1
            was_lost |= table.is_lost
            moves += table.moves
            if moves > _MOVES_PROBED:
                break
    except GAME_ERRORS:
        return False  # playing the game will say what is wrong with it
    return has_one_side or was_lost


def _nothing(*_: Any) -> None:
    pass


def _give(table: Table, seat: int, gift: int) -> None:
    for card in table.gifts:
        table.members.give(table.game, seat, card)


def _tags(table: Table, option: Any) -> int:
    if table.copier:
        option = table.copier.copy(option)
    return table.tag_bits.of(table.members.tags(table.game, option))


RULES = TurnRules(
    PYTHON,
    set_up=_set_up,
    give=_give,
    begin=_nothing,
    to_move=_to_move,
    options=attrgetter("option_count"),
    option=lambda table, index: table.options[index],
    tags=_tags,
    view=_view,
    luck=_luck,
    play=_play,
    rounds=_rounds,
    shares=_shares,
    watch=_watch,
    measures=_nothing,
    copy=_copy,
    redraw=_redraw,
    surprises=_surprises,
    turns=_turns,
    situation=_situation,
    score=_score,
    payoff=_payoff,
    plays_for_score=attrgetter("plays_for_score"),
)

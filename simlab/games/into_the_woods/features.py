"""What a position means, as inputs for the learner. All of it lies open on the table.

Cards are described by what they do for a seat, never by name, so weights carry to other decks.
Seats count from the one that is to choose. Shipped weights and stored runs depend on each input's
place and meaning, so new inputs go after the last seat's.
"""

from itertools import count, islice
from math import prod

from simlab.compile.bits import highest_bit, lowest_bit
from simlab.compile.chance import derive
from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.house_rules.powers import (
    card_rules,
    character_rules,
    hand_limit,
    passes_blocks,
    with_extra_steps,
)
from simlab.games.into_the_woods.house_rules.records import MARKS
from simlab.games.into_the_woods.house_rules.vocabulary import Power
from simlab.games.into_the_woods.limits import LEVELS, MAX_BOARD_LENGTH, MAX_PLAYERS, MAX_VARIANTS
from simlab.games.into_the_woods.options import reach
from simlab.games.into_the_woods.rules import OPEN_ROAD, steps_before_block
from simlab.games.into_the_woods.seat_notes import (
    Description,
    Means,
    key_of_finds,
    key_of_seat,
    mixed,
    renewed,
    show_all,
)
from simlab.games.into_the_woods.state import FIRST_LEVEL_TAG, Game
from simlab.games.into_the_woods.view import (
    NO_CARD,
    RUNNING_LEVEL,
    Decision,
    Pile,
    Seat,
    View,
    has_trait,
    is_potion,
    missing,
    numbers,
    shortfall,
    square_at,
    to_go_after,
)
from simlab.players.brain import BIAS, Inputs
from simlab.players.network import show

#: Steps that count as within reach, and the places on the longest lap.
_NEAR, _PLACES = 5, 2 * MAX_BOARD_LENGTH + 1
_RIVALS = MAX_PLAYERS - 1
#: Those of the printed rules, which have the first inputs.
_DECISIONS, _ACTIONS = 8, 10
_POWERS = len(Power)


def _block(inputs: count, *sizes: int) -> int:
    """Claims an input for every combination of values, and gives the first."""
    first, *_ = islice(inputs, prod(sizes))
    return first


_of_table = count(BIAS + 1)
_VARIANT = _block(_of_table, MAX_VARIANTS)
_DECISION = _block(_of_table, _DECISIONS, LEVELS, 2)
_NOT_MY_TURN = _block(_of_table, _RIVALS + 1)
_TAKEN_BY = _block(_of_table, _ACTIONS, 2)
_MEDDLED = _block(_of_table, 1)
_WANTED_HERE = _block(_of_table, 3, 4)
_NUMBER_HERE = _block(_of_table, _NEAR + 1)
_LANDING_HERE = _block(_of_table, 2)
_POTION_HERE = _block(_of_table, LEVELS)
_FIRST_SEAT = next(_of_table)

_of_seat = count()
_PROGRESS = _block(_of_seat, LEVELS, 4, 3)
_INGREDIENTS = _block(_of_seat, 3, 4, 2, 2)
_PLACE_BY_LEVEL = _block(_of_seat, _PLACES, LEVELS)
_PLACE_BY_LACK = _block(_of_seat, _PLACES, 3)
_SPARES = _block(_of_seat, 5, 2, 2)
_POTIONS = _block(_of_seat, 3, LEVELS)
_ROOM = _block(_of_seat, 4)
_SPARE_STEPS = _block(_of_seat, _NEAR + 1)
_DEAR_STEPS = _block(_of_seat, _NEAR + 1)
_LANDING = _block(_of_seat, 5, 2, 3, LEVELS)
_RANGE = _block(_of_seat, 2 * _NEAR + 1, 3)
_ROUTE = _block(_of_seat, 3, 3, 2, 2)
_BLOCKED = _block(_of_seat, _NEAR + 1, 2)
_WANTED_NEAR = _block(_of_seat, _NEAR + 1, 3, 3)
_WANTED_ON_THE_WAY = _block(_of_seat, 4, 4, 2)
_WANTED_AT_ALTAR = _block(_of_seat, 2, 2)
_FORBIDDEN = _block(_of_seat, FIRST_LEVEL_TAG + LEVELS + 1)
_RIVAL_NEAR = _block(_of_seat, _RIVALS, _NEAR + 1, 2, 2, 2, 2)
_PER_SEAT = next(_of_seat)

# A house rule is known by the marks of its words, so a new effect needs no input of its own.
_of_house = count(_FIRST_SEAT + MAX_PLAYERS * _PER_SEAT)
_RULES_HELD = _block(_of_house, MAX_PLAYERS, MARKS)
_RULES_HERE = _block(_of_house, MARKS)
_RULES_NEAR = _block(_of_house, MARKS)
_RULE_UNDER_WAY = _block(_of_house, MARKS)
_GRANTED = _block(_of_house, MAX_PLAYERS, _POWERS)
_PLACE_IN_ROUND = _block(_of_house, MAX_PLAYERS)
_IS_WINNING = _block(_of_house, MAX_PLAYERS)
INPUTS = next(_of_house)


@rule
def features(game: Game, me: int, inputs: Inputs) -> None:
    table = game.table
    for place in range(game.box.variant_count):
        show(inputs, _VARIANT + game.box.variants[place])
    about_to_win = 0  # a set of seats
    for index in range(table.players):
        seat = table.seats[index]
        if seat.to_go <= _NEAR and missing(table.rules, seat, NO_CARD) == 0:
            about_to_win |= 1 << index
    finds = key_of_finds(table)
    for place in range(table.players):
        index, first = _after(table, me, place), _FIRST_SEAT + place * _PER_SEAT
        means = _show_seat(game, index, finds, inputs, first)
        _show_rivals(table, index, means, about_to_win, inputs, first)
        _show_set(inputs, first + _FORBIDDEN, game.forbidden[index])
        if index == me:
            _show_turn(game, table.seats[me], means, inputs)
    if game.has_house_rules:
        _show_house_rules(game, me, inputs)
    if table.rules.finish_round:
        _show_last_round(game, me, inputs)


@inlined
def _after(table: View, seat: int, places: int) -> int:
    return seat + places if seat + places < table.players else seat + places - table.players


@inlined
def _holds(members: int, member: int) -> int:
    return members >> member & 1


@inlined
def _show_set(inputs: Inputs | Description, first: int, members: int) -> None:
    while members:
        show(inputs, first + lowest_bit(members))
        members &= members - 1


@inlined
def _near(steps: int) -> int:
    return steps & ((2 << _NEAR) - 1)


@inlined
def _show_seat(game: Game, index: int, finds: int, inputs: Inputs, first: int) -> Means:
    """Works out only what has changed. With house rules, anything may have."""
    table, seat, notes = game.table, game.table.seats[index], game.seat_notes[index]
    means = notes.means
    means.free_way = steps_before_block(table, seat)
    if passes_blocks(game, index, NO_CARD):
        means.free_way = OPEN_ROAD
    is_winning = _holds(game.winners, index)
    key = mixed(key_of_seat(seat, means.free_way), is_winning)
    if key != notes.of_seat.key or game.has_house_rules:
        _show_hand(game, index, means, renewed(notes.of_seat, key))
        if is_winning:
            _show_arrival(seat, notes.of_seat)
        else:
            _show_way(table, seat, means, notes.of_seat)
    key = derive(key, finds)
    if key != notes.of_finds.key or game.has_house_rules:
        _show_finds(table, seat, means, renewed(notes.of_finds, key))
    show_all(inputs, first, notes.of_seat)
    show_all(inputs, first, notes.of_finds)
    return means


@inlined
def _show_hand(game: Game, index: int, means: Means, inputs: Description) -> None:
    rules, seat = game.table.rules, game.table.seats[index]
    level, hand = seat.level, seat.hand
    ones, others = seat.stored_needs[0], seat.stored_needs[1]
    has_stored_need = min(1, ones + others)
    for place in range(hand.count):
        ones += hand.cards[place] & seat.needs[0] != 0
        others += hand.cards[place] & seat.needs[1] != 0
    lacks = shortfall(rules, level, ones, others)
    wanted = dear = 0
    for kind in range(2):
        one, other = 1 - kind, kind
        if lacks == 0 or shortfall(rules, level, ones + one, others + other) < lacks:
            wanted |= seat.needs[kind]
        if shortfall(rules, level, ones - one, others - other) > lacks:
            dear |= seat.needs[kind]

    spares = potions = spare_steps = dear_steps = two_spare_steps = spare_range = 0
    for place in range(hand.count):
        card = hand.cards[place]
        steps = reach(card, has_trait(rules, level, RUNNING_LEVEL))
        steps = with_extra_steps(game, index, card, steps)
        potions += is_potion(card)
        if card & dear:
            dear_steps |= steps
        elif steps:
            rest = steps
            while rest:
                two_spare_steps |= spare_steps << lowest_bit(rest)
                rest &= rest - 1
            spares, spare_steps = spares + 1, spare_steps | steps
            spare_range += highest_bit(steps)

    storage = min(1, seat.stored_count) + has_stored_need
    show(inputs, _PROGRESS + ((level - 1) * 4 + min(3, lacks)) * 3 + storage)
    counts = min(2, ones, others) * 4 + min(3, max(ones, others))
    show(inputs, _INGREDIENTS + (counts * 2 + has_stored_need) * 2 + (level == 1))
    show(inputs, _SPARES + (min(4, spares) * 2 + (level == 1)) * 2 + (lacks == 0))
    if potions:
        show(inputs, _POTIONS + min(2, potions) * LEVELS + level - 1)
    room = hand_limit(game, index) - hand.count
    if room > 0:
        show(inputs, _ROOM + min(3, room))
    _show_set(inputs, _SPARE_STEPS, _near(spare_steps))
    _show_set(inputs, _DEAR_STEPS, _near(dear_steps))
    means.lacks, means.wanted, means.spare_range = lacks, wanted, spare_range
    means.spare_steps, means.two_spare_steps = spare_steps, two_spare_steps
    means.dear_steps = dear_steps


@inlined
def _show_way(table: View, seat: Seat, means: Means, inputs: Description) -> None:
    to_go, level, lacks = seat.to_go, seat.level - 1, min(2, means.lacks)
    show(inputs, _PLACE_BY_LEVEL + to_go * LEVELS + level)
    show(inputs, _PLACE_BY_LACK + to_go * 3 + lacks)
    short_by = max(-1, min(2 * _NEAR - 1, to_go - means.spare_range))
    show(inputs, _RANGE + (short_by + 1) * 3 + lacks)
    if means.free_way <= _NEAR:
        show(inputs, _BLOCKED + means.free_way * 2 + (lacks == 0))
    if _holds(means.spare_steps, to_go):
        landing = 0
    elif _holds(means.dear_steps, to_go):
        landing = 1
    elif _holds(means.two_spare_steps, to_go):
        landing = 2
    elif _holds(means.spare_steps, to_go - 1):
        landing = 3  # one short, which a change of level can mend
    else:
        landing = 4
    is_blocked = means.free_way < to_go
    show(inputs, _LANDING + ((landing * 2 + is_blocked) * 3 + lacks) * LEVELS + level)


@inlined
def _show_arrival(seat: Seat, inputs: Description) -> None:
    """A seat that is home while the round is finished, shown as one that cannot miss the last step.

    The shipped learners would take it for one that has a lap to go, and so shun coming home.
    """
    show(inputs, _PLACE_BY_LEVEL + LEVELS + seat.level - 1)
    show(inputs, _PLACE_BY_LACK + 3)
    show(inputs, _RANGE)
    show(inputs, _LANDING + seat.level - 1)


@inlined
def _show_finds(table: View, seat: Seat, means: Means, inputs: Description) -> None:
    rules, lacks = table.rules, min(2, means.lacks)
    best_route = -1
    for steps in range(1, min(_NEAR, means.free_way) + 1):
        to_go = to_go_after(rules, seat.to_go, steps)
        there, is_cheap = (
            table.squares[square_at(rules, to_go)].shows,
            _holds(means.spare_steps, steps),
        )
        helps = there & means.wanted != 0
        if helps:
            price = 2 if is_cheap else _holds(means.dear_steps, steps)
            show(inputs, _WANTED_NEAR + (steps * 3 + price) * 3 + lacks)
        if is_cheap and steps < seat.to_go:
            # How it would stand after this move: what it has, and how surely it then lands.
            landing = _holds(numbers(there), to_go) + _holds(means.two_spare_steps, seat.to_go)
            best_route = max(best_route, (2 - max(0, min(2, means.lacks - helps))) * 3 + landing)
    if best_route >= 0:
        is_near = seat.to_go <= rules.board_length
        show(inputs, _ROUTE + (best_route * 2 + is_near) * 2 + (seat.level == 1))
    is_outward, finds = seat.to_go > rules.board_length, 0
    for square in range(1, min(seat.to_go, rules.board_length + 1)):
        finds += table.squares[square].shows & means.wanted != 0
    way = min(3, finds) * 4 + min(3, means.lacks)
    show(inputs, _WANTED_ON_THE_WAY + way * 2 + is_outward)
    if is_outward and table.discards.shows & means.wanted:
        show(inputs, _WANTED_AT_ALTAR + (seat.level == 1) * 2 + (lacks == 0))


@inlined
def _show_rivals(
    table: View, index: int, means: Means, about_to_win: int, inputs: Inputs, first: int
) -> None:
    seat, lap = table.seats[index], table.rules.lap
    for place in range(1, table.players):
        other = _after(table, index, place)
        rival, steps = table.seats[other], _NEAR + 1
        for to_go in (rival.square, lap - rival.square):  # homeward, and outward
            gap = seat.to_go - to_go
            steps = min(steps, gap if gap >= 0 else gap + lap)
        if steps >= _NEAR:
            if abs(rival.square - seat.square) != 1:
                continue
            steps = _NEAR  # stands for the square just behind, which level IV can shift
        kind = (place - 1) * (_NEAR + 1) + steps
        kind = kind * 2 + (rival.level <= seat.level)
        kind = kind * 2 + (rival.hand.shows & means.wanted != 0)
        kind = kind * 2 + _holds(means.spare_steps, steps)
        show(inputs, first + _RIVAL_NEAR + kind * 2 + _holds(about_to_win, other))


@inlined
def _show_turn(game: Game, seat: Seat, means: Means, inputs: Inputs) -> None:
    table, level = game.table, seat.level - 1
    if table.decision < _DECISIONS:
        show(inputs, _DECISION + (table.decision * LEVELS + level) * 2 + (means.lacks == 0))
    if table.me != table.mover:
        show(inputs, _NOT_MY_TURN + (table.mover - table.me) % table.players)
        return
    if game.has_meddled[table.me]:
        show(inputs, _MEDDLED)
    if game.stage == Decision.TAKE or game.stage == Decision.MEDDLE_AFTER_MOVE:
        show(inputs, _TAKEN_BY + game.taken_by * 2 + game.entered_altar)
        here, finds = table.squares[seat.square], 0
        for place in range(here.count):
            finds += here.cards[place] & means.wanted != 0
        show(inputs, _WANTED_HERE + min(2, finds) * 4 + min(3, means.lacks))
        _show_set(inputs, _NUMBER_HERE, _near(numbers(here.shows)))
        if _holds(numbers(here.shows), seat.to_go):
            show(inputs, _LANDING_HERE + (means.lacks == 0))
        if is_potion(here.shows):
            show(inputs, _POTION_HERE + level)


@rule
def _show_house_rules(game: Game, me: int, inputs: Inputs) -> None:
    table, effects = game.table, game.effects
    for place in range(table.players):
        index = _after(table, me, place)
        held = character_rules(game, index).marks | _marks_in(game, table.seats[index].hand)
        _show_set(inputs, _RULES_HELD + place * MARKS, held)
        for power in range(_POWERS):
            if effects.lapsing[index].of[power] or effects.lasting[index].of[power]:
                show(inputs, _GRANTED + place * _POWERS + power)
    seat, near, under_way = table.seats[me], 0, 0
    _show_set(inputs, _RULES_HERE, _marks_in(game, table.squares[seat.square]))
    for steps in range(1, _NEAR):
        square = square_at(table.rules, to_go_after(table.rules, seat.to_go, steps))
        near |= _marks_in(game, table.squares[square])
    _show_set(inputs, _RULES_NEAR, near)
    if effects.targets:
        under_way = game.box.house.rules[effects.deed.rule].marks
    for place in range(effects.started, effects.count):
        under_way |= game.box.house.rules[effects.line[place].rule].marks
    _show_set(inputs, _RULE_UNDER_WAY, under_way)


@inlined
def _marks_in(game: Game, pile: Pile) -> int:
    marks = 0
    for place in range(pile.count):
        marks |= card_rules(game, pile.cards[place]).marks
    return marks


@rule
def _show_last_round(game: Game, me: int, inputs: Inputs) -> None:
    show(inputs, _PLACE_IN_ROUND + me)
    for place in range(game.table.players):
        if _holds(game.winners, _after(game.table, me, place)):
            show(inputs, _IS_WINNING + place)

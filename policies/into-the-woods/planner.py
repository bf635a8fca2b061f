"""Plays to win, by guessing the turns that winning would still take after each option.

Against one rival it first searches the next few turns of both, over the cards on the table, with
their thefts and blocks. Against several it looks at its own turn only, and guesses their threats.
"""

from collections.abc import Callable
from typing import NamedTuple

from simlab.games.into_the_woods.view import (
    BLOCKING_LEVEL,
    MEDDLING_LEVEL,
    NO_CARD,
    NUMBER_BITS,
    RUNNING_LEVEL,
    VILLAGE,
    Action,
    Decision,
    Option,
    Seat,
    Storage,
    View,
    WinCheck,
    bit_count,
    has_trait,
    highest_bit,
    inlined,
    is_needed,
    is_potion,
    lowest_bit,
    may,
    may_store,
    missing,
    numbers,
    square_at,
    to_go_after,
)

WON = 1000.0
STYLE = 50.0  # per level away from the one to hold: more than any gain
DEAD_END = 30.0  # a level that cannot win: more than any gain, and less than `STYLE`
RACE = 4.0  # what a race that is as good as won is worth

# Weights, in turns unless they say otherwise. Most were fitted by self-play.
PACE = 0.22  # per step still to go
LANDING = 2.1  # on top, with no card that lands in the village
TOO_CLOSE = 2.7  # on top of that, with no card that stops short of it
NO_SPARE = 1.15  # the next move burns an ingredient
SPARE_CARD = 0.06  # saved by each
SPARE_STEP = 0.18  # saved by each number to choose from
POTION = 0.45  # each, for clogging the hand
NEXT_LAP = 1.6  # on top of the walking
OVERSHOT = 0.5  # and more, once the village is behind
LACK = 0.65  # per ingredient still to find
UNFOUND = 0.15  # the chance of missing an ingredient of which just one lies ahead
STORED = 1.4  # saved by storing an ingredient
STORING_LAP = 1.2  # on top of a lap, if one must be stored first
LUCK = 0.7  # what is left of a lap, if the village's refill may bring the last card
CLOSE_RACE = 0.4  # the lead that makes a race half won
FAR_RACE = 0.6  # and more per turn still to play
TEMPO = 0.6  # the lead of the player about to move
HASTE = 0.04  # the worth of a turn saved, however the race stands
ROBBED = 3.5  # the loss of a hand of nothing but ingredients
PICKPOCKETED = 0.5  # the loss of any card
AMBUSH = 0.45  # the share of that loss reckoned with when a rival is placed to steal
WARINESS = 0.07  # the same, with several rivals
GRUDGE = 2.5  # what robbing one of several rivals is worth, if he is about to win
CRAMPED = 0.7  # for the smaller hand of levels II to IV
BLOCK = 1.0  # standing just ahead of one of several such rivals
RANK = 1.5  # saved among several rivals by being at level III or IV

# The search packs a hand into one number: four slots, each with these bits and a card's numbers.
HELD, FIRST, SECOND = 1, 1 << 13, 1 << 14
SLOTS, SLOT_BITS = 4, 15
SLOT = (1 << SLOT_BITS) - 1
EVERY_SLOT = sum(1 << (SLOT_BITS * slot) for slot in range(SLOTS))
SET_BITS = 62  # a set of cards in the woods has a bit for each place on each square
FEWEST_PLACES = 3  # these fit on the longest board


class Quest(NamedTuple):
    """What a player must bring to his next stop in the village, and his means."""

    first: int
    second: int
    #: How many to carry of the first ingredient, of the second, and of both together.
    firsts: int
    seconds: int
    total: int
    #: The sets of cards in the woods that show each.
    first_sources: int
    second_sources: int
    level: int
    runs: bool
    stores: bool
    forbidden: int
    #: Turns that follow that stop, if it only serves to store a card.
    later: float


class Racer(NamedTuple):
    quest: Quest
    #: Steps to the village: 0 on stopping there, and less once past it.
    to_go: int
    hand: int


#: How the race stands for the first racer, who is about to move, once a set of cards is `gone`.
#: The caller has no use for values outside the last two arguments, `floor` and `ceiling`.
Judge = Callable[[View, Racer, Racer, int, float, float], float]


def value(
    view: View, option: Option, level: int = 0, theft: float = 0.0, spite: float = 0.8
) -> float:
    """`level` is the level to hold, or 0 for whichever suits. `theft` is added to every steal.
    `spite` is how much the rivals' progress counts: at 0 it minds only its own.
    """
    me, decision = view.seats[view.me], view.decision
    if decision == Decision.MOVE:
        return move_value(view, me, option, theft, spite)
    if decision == Decision.TAKE:
        cures = is_potion(option.card) and 0 < level < me.level
        return STYLE * cures + take_value(view, me, option, theft, spite)
    if decision == Decision.ADVANCE:
        return advance_value(view, me, option.action == Action.ADVANCE, level, spite)
    if decision == Decision.DRINK:
        after = me.level - (option.action == Action.DRINK)
        if level == me.level == MEDDLING_LEVEL:  # a turn at III is the only way to shed a potion
            return -after
        return level_value(view, size_up(view, me, after, option.card, NO_CARD), level, spite)
    if decision == Decision.DISCARD:
        return best_drink(view, me, me.level, option.card, level, spite)
    if decision == Decision.STORE:
        return store_value(view, me, option.card)
    return meddle_value(view, option, spite)


# Packed hands


@inlined
def with_card(racer: Racer, card: int) -> Racer:
    quest, free = racer.quest, ~racer.hand & EVERY_SLOT
    kind = FIRST if card & quest.first else SECOND if card & quest.second else 0
    return Racer(quest, racer.to_go, racer.hand | (HELD | numbers(card) | kind) * (free & -free))


@inlined
def count(hand: int, bit: int) -> int:
    return bit_count(hand & bit * EVERY_SLOT)


@inlined
def room(view: View, racer: Racer) -> int:
    return min(SLOTS, view.rules.hand_limit[racer.quest.level]) - count(racer.hand, HELD)


@inlined
def steps_of(quest: Quest, hand: int) -> int:
    """The steps that any of the cards allows, as bits."""
    hand |= hand >> 2 * SLOT_BITS
    steps = (hand | hand >> SLOT_BITS) & NUMBER_BITS
    return steps | steps << 1 if quest.runs else steps


@inlined
def lacks(racer: Racer, more_firsts: int, more_seconds: int) -> int:
    quest = racer.quest
    firsts = count(racer.hand, FIRST) + more_firsts
    seconds = count(racer.hand, SECOND) + more_seconds
    by_kind = max(0, quest.firsts - firsts) + max(0, quest.seconds - seconds)
    return max(by_kind, quest.total - firsts - seconds)


@inlined
def spares(racer: Racer) -> int:
    """The hand without the ingredients that it cannot spare."""
    vital = racer.hand // FIRST if lacks(racer, -1, 0) > lacks(racer, 0, 0) else 0
    vital |= racer.hand // SECOND if lacks(racer, 0, -1) > lacks(racer, 0, 0) else 0
    return racer.hand & ~((vital & EVERY_SLOT) * SLOT)


@inlined
def places(view: View) -> int:
    """How many of a square's cards the search sees: all, unless the woods are vast."""
    cards, squares = view.rules.cards_per_square, view.rules.board_length
    return cards if cards * squares <= SET_BITS else FEWEST_PLACES


@inlined
def place_bit(view: View, square: int, place: int) -> int:
    return 1 << places(view) * (square - 1) + place


@inlined
def size_up(view: View, seat: Seat, level: int, without: int, nor: int) -> Racer:
    """The seat at that level, less two cards (or `NO_CARD`)."""
    rules, first, second = view.rules, seat.needs[0], seat.needs[1]
    firsts = max(0, rules.each_needed[level] - seat.stored_needs[0])
    seconds = max(0, rules.each_needed[level] - seat.stored_needs[1])
    total = rules.total_needed[level] - seat.stored_needs[0] - seat.stored_needs[1]
    first_sources, second_sources, bit = 0, 0, place_bit(view, 1, 0)
    for square in range(1, min(rules.board_length + 1, seat.to_go)):
        for place in range(places(view)):
            card = view.squares[square].cards[place]
            first_sources |= bit * (card & first != 0)
            second_sources |= bit * (card & second != 0)
            bit += bit
    runs, later = has_trait(rules, level, RUNNING_LEVEL), 0.0
    stores = may_store(rules, seat) and may(seat.forbidden, Action.STORE.value)
    if max(total, firsts + seconds) >= rules.hand_limit[level]:  # the last move takes a card too
        later = (lap_turns(view) + STORING_LAP) * (1 if stores else 3) + LACK * (total - 2)
        firsts, seconds, total = 0, 0, 1
    quest = Quest(
        first, second, firsts, seconds, total, first_sources, second_sources,
        level, runs, stores, seat.forbidden, later,
    )  # fmt: skip
    racer = Racer(quest, seat.to_go, 0)
    if max(rules.hand_limit[level], seat.hand.count) > SLOTS:
        return squeezed(view, seat, racer, without, nor)
    for place in range(seat.hand.count):
        if seat.hand.cards[place] != without and seat.hand.cards[place] != nor:
            racer = with_card(racer, seat.hand.cards[place])
    return racer


def squeezed(view: View, seat: Seat, racer: Racer, without: int, nor: int) -> Racer:
    """Packs a hand that may outgrow the slots.

    The room beyond the slots puts ingredients by, as if stored. Spare numbers share a slot.
    """
    hand, limit, rest = seat.hand, view.rules.hand_limit[racer.quest.level], 0  # a set of places
    for place in range(hand.count):
        rest |= (hand.cards[place] != without and hand.cards[place] != nor) << place
    slots = min(SLOTS, limit) - min(2, max(0, limit - bit_count(rest)))
    put_by = 0
    for turn in range(hand.count):
        place = turn if view.round_number % 2 else hand.count - 1 - turn  # fair to either name
        quest, card = racer.quest, hand.cards[place]
        first, second = int(card & quest.first != 0), int(card & quest.second != 0)
        if rest >> place & 1 and lacks(racer, first, second) < lacks(racer, 0, 0):
            rest, put_by = rest ^ 1 << place, put_by + 1
            if put_by > limit - SLOTS:
                racer = with_card(racer, card)
            else:
                left = max(0, quest.firsts - first), max(0, quest.seconds - second), quest.total - 1
                racer = Racer(Quest(*(quest[:2] + left + quest[5:])), racer.to_go, racer.hand)
    shared = 0
    for place in range(hand.count):
        if rest >> place & 1 and numbers(hand.cards[place]):
            rest ^= 1 << place
            if count(racer.hand, HELD) < slots - 1:
                racer = with_card(racer, hand.cards[place])
            else:
                shared |= numbers(hand.cards[place])
    racer = with_card(racer, shared) if shared and room(view, racer) > 0 else racer
    for _ in range(min(bit_count(rest), slots - count(racer.hand, HELD))):
        racer = with_card(racer, NO_CARD)  # potions and junk
    return racer if racer.hand or not put_by else with_card(racer, NO_CARD)  # one to be stolen


def as_it_stands(view: View, seat: Seat) -> Racer:
    return size_up(view, seat, seat.level, NO_CARD, NO_CARD)


# Guessing


@inlined
def lap_turns(view: View) -> float:
    return NEXT_LAP + view.rules.lap * PACE


@inlined
def is_home(view: View, racer: Racer) -> bool:
    stops = racer.to_go == 0 or (racer.to_go < 0 and not view.rules.exact_stop)
    return stops and lacks(racer, 0, 0) == 0


@inlined
def turns_past_village(view: View, racer: Racer) -> float:
    if is_home(view, racer):
        return 0.0
    quest, short, stops = racer.quest, lacks(racer, 0, 0), racer.to_go == 0
    turns = lap_turns(view) + OVERSHOT + PACE * racer.to_go + LACK * short
    turns += CRAMPED * (quest.level > 1)
    turns -= STORED * (stops and quest.stores and short < quest.total)
    lucky = stops and short == 1 and view.rules.win_check != WinCheck.ON_ARRIVAL
    return turns * LUCK if lucky else turns


@inlined
def turns_left(view: View, racer: Racer, gone: int) -> float:
    """Turns to win, by rule of thumb."""
    quest, to_go, short = racer.quest, racer.to_go, lacks(racer, 0, 0)
    if to_go <= 0:
        return quest.later + turns_past_village(view, racer)
    spare = spares(racer)
    steps = steps_of(quest, spare)
    if short == 0 and steps >> to_go and (steps >> to_go & 1 or not view.rules.exact_stop):
        return quest.later + 1
    # Adding all the numbers carries into `FIRST` just where a card has one.
    movers = count((spare & NUMBER_BITS * EVERY_SLOT) + NUMBER_BITS * EVERY_SLOT, FIRST)
    turns = max(2, to_go - highest_bit(steps | 2)) * PACE
    turns += POTION * (count(spare, HELD) - movers) - SPARE_CARD * movers
    turns += 1 + LANDING + CRAMPED * (quest.level > 1) - SPARE_STEP * bit_count(steps)
    if steps & ((1 << to_go) - 1) == 0:
        turns += TOO_CLOSE if steps else NO_SPARE
    if short:
        sources = quest.first_sources if lacks(racer, 1, 0) < short else 0
        sources |= quest.second_sources if lacks(racer, 0, 1) < short else 0
        sources &= ~gone & place_bit(view, min(to_go, view.rules.board_length + 1), 0) - 1
        chances = bit_count(sources) + (to_go > view.rules.board_length) - short + 1
        risk = UNFOUND / chances if chances > 0 else 1.0
        turns += LACK * short + risk * lap_turns(view)
    return quest.later + turns


@inlined
def loss_by_theft(racer: Racer) -> float:
    cards = count(racer.hand, HELD)
    return PICKPOCKETED + ROBBED * (1 - count(spares(racer), HELD) / cards) if cards else 0.0


@inlined
def square_of(view: View, racer: Racer) -> int:
    return square_at(view.rules, to_go_after(view.rules, racer.to_go, 0))


@inlined
def steps_to(view: View, to_go: int, square: int) -> int:
    """The moves that end on that square without passing the village, as bits."""
    homeward, outward = to_go - square, to_go - view.rules.lap + square
    return (1 << homeward if homeward > 0 else 0) | (1 << outward if outward > 0 else 0)


@inlined
def blocks(view: View, level: int, other_level: int) -> bool:
    return level > other_level and has_trait(view.rules, level, BLOCKING_LEVEL)


@inlined
def may_rob(thief: Racer, victim: Racer) -> bool:
    ranks = thief.quest.level >= victim.quest.level
    return ranks and may(thief.quest.forbidden, Action.STEAL.value)


def race(view: View, me: Racer, rival: Racer, gone: int, floor: float, ceiling: float) -> float:
    """The `Judge` that looks no further: from -1, lost, to 1, won."""
    mine, his = turns_left(view, me, gone), turns_left(view, rival, gone)
    if mine == 1:
        return 1 + his / WON
    reaches = steps_to(view, me.to_go, square_of(view, rival)) & steps_of(me.quest, spares(me))
    if reaches and may_rob(me, rival):
        his += AMBUSH * loss_by_theft(rival)
    lead = his - mine + TEMPO
    return lead / (abs(lead) + CLOSE_RACE + FAR_RACE * min(mine, his))


@inlined
def alone(view: View, rival: Racer, me: Racer, gone: int, floor: float, ceiling: float) -> float:
    """The `Judge` that minds only the player who has just moved."""
    return turns_left(view, me, gone)


# Searching. Numba cannot compile recursion here, so each function is told what judges next.


@inlined
def filled(view: View, me: Racer, square: int, gone: int) -> tuple[Racer, int]:
    """After taking whatever there is room for, potions apart.

    Ingredients come first, or a character would gain by how early their names are sorted.
    """
    pile, start = view.squares[square], place_bit(view, square, 0)
    for wanted in (me.quest.first | me.quest.second, NUMBER_BITS):
        for place in range(min(places(view), pile.count) if room(view, me) > 0 else 0):
            card = pile.cards[place]
            if card & wanted and numbers(card) and room(view, me) > 0 and not gone & start << place:
                me, gone = with_card(me, card), gone | start << place
    return me, gone


def filled_at_altar(view: View, me: Racer, shows: int, cards: int) -> Racer:
    """Each pick gets all the pile's numbers, which leaves the choice to the move that uses it."""
    for _ in range(min(cards, room(view, me)) if numbers(shows) else 0):
        kind = shows & me.quest.first if lacks(me, 1, 0) < lacks(me, 0, 0) else 0
        kind = kind or shows & me.quest.second or shows & me.quest.first
        me, shows = with_card(me, numbers(shows) | kind), shows & ~kind
    return me


def best_pick(
    view: View, me: Racer, rival: Racer, gone: int, floor: float, ceiling: float, then: Judge
) -> float:
    """The worth of taking cards from the square that `me` has stopped on."""
    square, best, tried = square_of(view, me), -WON, 0
    pile = view.squares[square]
    for place in range(min(places(view), pile.count) if me.to_go > 0 and room(view, me) > 0 else 0):
        bit = place_bit(view, square, place)
        if numbers(pile.cards[place]) and not gone & bit and best < ceiling:
            after, taken = filled(view, with_card(me, pile.cards[place]), square, gone | bit)
            if taken != tried:
                best = max(best, -then(view, rival, after, taken, -ceiling, -max(floor, best)))
            tried = taken
    return best if tried else -then(view, rival, me, gone, -ceiling, -floor)


def theft_outcome(view: View, me: Racer, rival: Racer, gone: int, then: Judge) -> float:
    """The average over the cards that might be stolen."""
    total = 0.0
    for shift in range(0, SLOTS * SLOT_BITS, SLOT_BITS):
        slot = rival.hand >> shift & SLOT
        if slot:
            kind = rival.quest.first if slot & FIRST else rival.quest.second * (slot // SECOND)
            thief = with_card(me, numbers(slot) | kind)
            thief, taken = filled(view, thief, square_of(view, me), gone)
            victim = Racer(rival.quest, rival.to_go, rival.hand & ~(SLOT << shift))
            total -= then(view, victim, thief, taken, -WON, WON)
    return total / count(rival.hand, HELD)


def best_stop(
    view: View, me: Racer, start: int, rival: Racer, gone: int, floor: float, ceiling: float,
    then: Judge,
) -> float:  # fmt: skip
    """The worth of a move from `start` steps to go, at the square or at the altar."""
    best = best_pick(view, me, rival, gone, floor, ceiling, then)
    at_altar = me.quest.level == 1 and start > view.rules.board_length >= me.to_go > 0
    if at_altar and best < ceiling and may(me.quest.forbidden, Action.TAKE_AT_ALTAR.value):
        after = filled_at_altar(view, me, view.discards.shows, view.discards.count)
        best = max(best, -then(view, rival, after, gone, -ceiling, -max(floor, best)))
    return best


@inlined
def best_turn(
    view: View, me: Racer, rival: Racer, gone: int, floor: float, ceiling: float, then: Judge
) -> float:
    """Alpha-beta search of one turn. It ends at the village, where unknown cards are drawn."""
    if me.to_go <= 0 or turns_left(view, me, gone) == 1:
        return race(view, me, rival, gone, floor, ceiling)
    meetings = steps_to(view, me.to_go, square_of(view, rival)) & ~(1 << me.to_go)
    blocked = meetings and blocks(view, rival.quest.level, me.quest.level)
    free_way = lowest_bit(meetings) if blocked else SLOT_BITS
    best, moves = -WON, me.hand & NUMBER_BITS * EVERY_SLOT
    moves |= moves << 1 if me.quest.runs else 0
    moves = moves or 2 << lowest_bit(~me.hand & EVERY_SLOT | 1 << SLOTS * SLOT_BITS)  # free step
    while moves and best < ceiling:
        move = lowest_bit(moves)
        moves &= moves - 1
        steps, played = min(move % SLOT_BITS, free_way), SLOT << move - move % SLOT_BITS
        after = Racer(me.quest, me.to_go - steps, me.hand & ~played)
        floor = max(floor, best)
        best = max(best, best_stop(view, after, me.to_go, rival, gone, floor, ceiling, then))
        robs = meetings >> steps & 1 and rival.hand and may_rob(me, rival)
        if robs and best < ceiling:
            best = max(best, theft_outcome(view, after, rival, gone, then))
    return best


def one_turn(view: View, me: Racer, rival: Racer, gone: int, floor: float, ceiling: float) -> float:
    return best_turn(view, me, rival, gone, floor, ceiling, race)


def duel(view: View, me: Racer, rival: Racer, gone: int, floor: float, ceiling: float) -> float:
    """The `Judge` that searches a turn of each."""
    return best_turn(view, me, rival, gone, floor, ceiling, one_turn)


# The decisions. `inlined` spreads to all that a function calls: on one that starts a search, it
# makes compiling four times as slow.


@inlined
def company(view: View, me: Racer, spite: float) -> float:
    """What standing there does to several rivals, and they to us."""
    worth, square, level = 0.0, square_of(view, me), me.quest.level
    for index in range(view.players):
        rival = view.seats[index]
        meetings = steps_to(view, rival.to_go, square) if index != view.me else 0
        if rival.level >= level and meetings & numbers(rival.hand.shows):
            worth -= WARINESS * loss_by_theft(me)
        if blocks(view, level, rival.level) and meetings & 0b110:
            worth += spite * BLOCK / (view.players - 1)
    return worth


def stop_value(view: View, me: Racer, start: int, gone: int, spite: float) -> float:
    """The worth of stopping there, taking any of the cards that are not `gone`."""
    own = best_stop(view, me, start, me, gone, -WON, WON, alone)
    if view.players > 2:
        return own + company(view, me, spite)
    rival = as_it_stands(view, view.seats[1 - view.me])
    return HASTE * own + spite * RACE * best_stop(view, me, start, rival, gone, -WON, WON, duel)


def end_value(view: View, me: Racer, gone: int, spite: float) -> float:
    """The worth of taking no more."""
    own = -turns_left(view, me, gone)
    if view.players > 2:
        return own + company(view, me, spite)
    rival = as_it_stands(view, view.seats[1 - view.me])
    return HASTE * own - spite * RACE * duel(view, rival, me, gone, -WON, WON)


def steal_value(view: View, me: Racer, victim: Seat, spite: float) -> float:
    rival = as_it_stands(view, victim)
    own = theft_outcome(view, me, rival, 0, alone)
    if view.players > 2:
        harm = GRUDGE * loss_by_theft(rival) / turns_left(view, rival, 0)
        return own + company(view, me, spite) + spite * harm / (view.players - 1)
    return HASTE * own + spite * RACE * theft_outcome(view, me, rival, 0, duel)


def move_value(view: View, seat: Seat, option: Option, theft: float, spite: float) -> float:
    if option.square == VILLAGE and missing(view.rules, seat, option.card) == 0:
        return WON
    me = size_up(view, seat, seat.level, option.card, NO_CARD)
    me = Racer(me.quest, seat.to_go - option.steps_taken, me.hand)
    best = stop_value(view, me, seat.to_go, 0, spite)
    steals = me.to_go > 0 and may(seat.forbidden, Action.STEAL.value)
    for index in range(view.players if steals else 0):
        rival = view.seats[index]
        within_reach = rival.square == option.square and rival.level <= seat.level
        if index != view.me and within_reach and rival.hand.count:
            best = max(best, theft + steal_value(view, me, rival, spite))
    return best


def take_value(view: View, seat: Seat, option: Option, theft: float, spite: float) -> float:
    me = as_it_stands(view, seat)
    if option.action == Action.PASS:
        return end_value(view, me, 0, spite) - 1 / WON
    if option.action == Action.STEAL:
        return theft + steal_value(view, me, view.seats[option.victim], spite)
    me, gone = with_card(me, option.card), 0
    if option.action == Action.TAKE_AT_ALTAR:
        rest = view.discards.shows & ~option.card | numbers(view.discards.shows)
        return end_value(view, filled_at_altar(view, me, rest, view.discards.count - 1), 0, spite)
    for place in range(places(view)):
        if view.squares[seat.square].cards[place] == option.card:
            gone = place_bit(view, seat.square, place)
    return stop_value(view, me, me.to_go, gone, spite)


def needs_two_laps(view: View) -> bool:
    return view.rules.total_needed[1] >= view.rules.hand_limit[1]


@inlined
def can_win_at(view: View, level: int) -> bool:
    """Whether hand and store hold enough, beside the card for the last move."""
    rules = view.rules
    return (
        rules.total_needed[level] <= rules.hand_limit[level]
        or rules.storage == Storage.ONE_PER_STOP
    )


def level_value(view: View, me: Racer, level: int, spite: float) -> float:
    """The worth of making the coming move as `me`, to a player who would hold that `level`."""
    turns = turns_left(view, me, 0)
    if turns == 1 and level != 1:
        return WON
    worth = -STYLE * abs(me.quest.level - level) if level else 0.0
    worth -= DEAD_END * (not can_win_at(view, me.quest.level))
    if view.players > 2:
        outgrown = me.quest.level == 1 and needs_two_laps(view) and can_win_at(view, 2)
        return worth + RANK * (me.quest.level >= BLOCKING_LEVEL) - STYLE / 2 * outgrown - turns
    rival = as_it_stands(view, view.seats[1 - view.me])
    return worth - HASTE * turns + spite * RACE * duel(view, me, rival, 0, -WON, WON)


def best_drink(view: View, seat: Seat, after: int, discard: int, level: int, spite: float) -> float:
    """The worth of being at level `after` less a discard, and then drinking or not."""
    best = level_value(view, size_up(view, seat, after, discard, NO_CARD), level, spite)
    drinks = after > 1 and may(seat.forbidden, Action.DRINK.value)
    for place in range(seat.hand.count if drinks else 0):
        potion = seat.hand.cards[place]
        if is_potion(potion) and potion != discard:
            sober = size_up(view, seat, after - 1, discard, potion)
            return max(best, level_value(view, sober, level, spite))
    return best


def advance_value(view: View, seat: Seat, advances: bool, level: int, spite: float) -> float:
    settled = view.players > 2 and level <= seat.level == 1 and not needs_two_laps(view)
    sheds = is_potion(seat.hand.shows) and may(seat.forbidden, Action.DRINK.value)
    if settled and not seat.stored_count and not sheds:
        return -1.0 * advances
    after, best = seat.level + advances, -WON
    if seat.hand.count <= view.rules.hand_limit[after]:
        best = best_drink(view, seat, after, NO_CARD, level, spite)
    else:
        for place in range(seat.hand.count):
            best = max(best, best_drink(view, seat, after, seat.hand.cards[place], level, spite))
    return best - advances / WON


def store_value(view: View, me: Seat, card: int) -> float:
    """Stores an ingredient, the slower the better. The slot is too precious for anything else."""
    if card == NO_CARD:
        return 0.0
    if not is_needed(me, card) or (me.stored_count and view.rules.storage == Storage.REPLACEABLE):
        return -1.0
    kind = 0 if card & me.needs[0] else 1
    return 1.0 / (1 + me.stored_needs[kind]) - 0.05 * highest_bit(numbers(card))


def meddle_value(view: View, option: Option, spite: float) -> float:
    if option.action == Action.PASS:
        return 1 / WON
    delay = 0.0
    for index in range(view.players):
        rival = view.seats[index]
        if rival.square == option.square:
            shifted = min(MEDDLING_LEVEL, max(1, rival.level + option.shift))
            delay += turns_left(view, size_up(view, rival, shifted, NO_CARD, NO_CARD), 0)
            delay -= turns_left(view, as_it_stands(view, rival), 0)
    return spite * delay

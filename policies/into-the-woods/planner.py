"""Plays to win: an option is worth minus the turns that winning would still take after it.

The estimate looks two moves ahead at the cards on the squares, and guesses beyond that.
"""

from typing import NamedTuple

from simlab.games.into_the_woods.view import (
    BLOCKING_LEVEL,
    MEDDLING_LEVEL,
    NO_CARD,
    RUNNING_LEVEL,
    VILLAGE,
    Action,
    Decision,
    Option,
    Rules,
    Seat,
    Storage,
    View,
    WinCheck,
    has_trait,
    highest_bit,
    is_needed,
    is_potion,
    lowest_bit,
    may_store,
    missing,
    numbers,
    shortfall,
    square_at,
    to_go_after,
)

WON = 1000.0
STEPS_PER_TURN = 2.9
SLOT = 16  # bits per card in `Hand.spares`
SLOT_MASK = (1 << SLOT) - 1


class Hand(NamedTuple):
    """A hand as it matters for winning at one level."""

    #: Ingredients to find before the next stop in the village is any use.
    lacking: int
    #: A card that shows just those ingredients that would help.
    wanted: int
    #: The steps that each of up to three spare cards allows, `SLOT` bits apiece.
    spares: int
    #: The steps that any spare card allows.
    steps: int
    #: Turns that come on top: a further lap to store a card, or potions in the way.
    delay: float
    runs: bool


def value(
    view: View, option: Option, level: int = 0, theft: float = 0.0, spite: float = 0.8
) -> float:
    """`level` is the level to hold, or 0 for whichever suits. `theft` is added to every steal.
    `spite` is what delaying every rival by a turn is worth.
    """
    me, decision = view.seats[view.me], view.decision
    spite /= view.players - 1
    if decision == Decision.MOVE:
        return move_value(view, me, option, theft, spite)
    if decision == Decision.TAKE:
        if option.action == Action.STEAL:
            return theft + steal_value(view, me, view.seats[option.victim], spite)
        useful = numbers(option.card) != 0 or (is_potion(option.card) and 0 < level < me.level)
        return 0.05 * useful - turns_left(view, me, me.level, me.to_go, NO_CARD, option.card)
    if decision == Decision.ADVANCE:
        return advance_value(view, me, option.action == Action.ADVANCE, level)
    if decision == Decision.DRINK:
        after = me.level - (option.action == Action.DRINK)
        if level:
            return -abs(after - level)
        return -turns_left(view, me, after, me.to_go, option.card, NO_CARD)
    if decision == Decision.DISCARD:
        return -turns_left(view, me, me.level, me.to_go, option.card, NO_CARD)
    if decision == Decision.STORE:
        return store_value(view, me, option.card)
    return meddle_value(view, option, spite)


# Judging a position


def size_up(rules: Rules, seat: Seat, level: int, without: int, extra: int) -> Hand:
    """The seat's hand less the card `without` and with the card `extra`."""
    runs = has_trait(rules, level, RUNNING_LEVEL)
    first, second = seat.stored_needs[0], seat.stored_needs[1]
    to_carry = lacking = shortfall(rules, level, first, second)
    spares = steps = spare_count = potions = 0
    for place in range(seat.hand.count + 1):
        card = seat.hand.cards[place] if place < seat.hand.count else extra
        if card == NO_CARD or card == without:
            continue
        is_first, is_second = card & seat.needs[0] != 0, card & seat.needs[1] != 0
        if is_first or is_second:
            still = shortfall(rules, level, first + is_first, second + is_second)
            if still < lacking:
                first, second, lacking = first + is_first, second + is_second, still
                continue
        allowed = numbers(card) | (numbers(card) << 1 if runs else 0)
        potions += allowed == 0
        steps |= allowed
        if allowed and spare_count < 3:
            spares |= allowed << (SLOT * spare_count)
            spare_count += 1
    wanted = seat.needs[0] if shortfall(rules, level, first + 1, second) < lacking else 0
    wanted |= seat.needs[1] if shortfall(rules, level, first, second + 1) < lacking else 0

    # The last move takes a card, so one place in the hand cannot hold an ingredient.
    room = rules.hand_limit[level] - 1 - to_carry
    lap = lap_turns(rules, runs)
    delay = 0.5 * potions - 0.15 * spare_count + (0.6 * lap if 0 <= room < potions else 0.0)
    if room < 0:
        if may_store(rules, seat):
            delay += 1.25 * lap + 0.4 * lacking
            lacking = 1 if lacking == to_carry else 0
        else:
            delay += 4 * lap if rules.win_check == WinCheck.ON_ARRIVAL else 2 * lap
    return Hand(lacking, wanted, spares, steps, delay, runs)


def lap_turns(rules: Rules, runs: bool) -> float:
    return 1 + rules.lap * (1 / (STEPS_PER_TURN + 0.8) if runs else 1 / STEPS_PER_TURN)


def guess(rules: Rules, to_go: int, steps: int, lacking: int, runs: bool) -> float:
    """Turns to win, by rule of thumb, with spare cards that allow these `steps`."""
    lap = lap_turns(rules, runs)
    furthest = max(1, highest_bit(steps))
    lands = to_go < SLOT and (steps >> to_go) & 1 == 1
    if lands or (to_go <= furthest and not rules.exact_stop):
        turns = 1.0
    elif to_go <= furthest and steps & ((1 << to_go) - 1) == 0:
        return 1 + lap
    else:
        pace = 1 / (STEPS_PER_TURN + 0.8) if runs else 1 / STEPS_PER_TURN
        turns = 2.3 + max(0, to_go - furthest - 3) * pace + (0.5 if to_go <= 2 else 0.0)
    if steps == 0 and lacking == 0:
        turns += 1.0  # the next move burns an ingredient
    if lacking:
        chances = turns - 1 - lacking
        risk = 1.0 if chances < 0 else lacking * 0.5 / (1 + chances)
        turns += min(1.0, risk) * lap + 0.2 * lacking
    return turns


def plan(view: View, hand: Hand, to_go: int) -> float:
    """Turns to win: the best next move with a spare card, the best pick there, and a guess."""
    rules = view.rules
    if hand.spares == 0:
        return (
            hand.delay
            + 1
            + guess(rules, to_go_after(rules, to_go, 2), 0, hand.lacking + 1, hand.runs)
        )
    best, untried = WON, hand.spares
    while untried:
        bit = lowest_bit(untried)
        untried &= untried - 1
        step, others = bit % SLOT, hand.spares & ~(SLOT_MASK << (bit - bit % SLOT))
        kept = (others | others >> SLOT | others >> 2 * SLOT) & SLOT_MASK
        if step >= to_go:
            stops = step == to_go or not rules.exact_stop
            if stops and hand.lacking == 0:
                return hand.delay + 1
            after = to_go_after(rules, to_go, step)
            best = min(best, guess(rules, after, kept, hand.lacking, hand.runs) - 0.5 * stops)
            continue
        pile = view.squares[square_at(rules, to_go - step)].shows
        if pile & hand.wanted and hand.lacking:
            best = min(best, 0.3 + guess(rules, to_go - step, kept, hand.lacking - 1, hand.runs))
        found = numbers(pile) | (numbers(pile) << 1 if hand.runs else 0)
        unsure = 0.0 if to_go - step < SLOT and (kept >> (to_go - step)) & 1 else 0.2
        best = min(best, unsure + guess(rules, to_go - step, kept | found, hand.lacking, hand.runs))
    return hand.delay + 1 + best


def turns_left(view: View, seat: Seat, level: int, to_go: int, without: int, extra: int) -> float:
    return plan(view, size_up(view.rules, seat, level, without, extra), to_go)


# The decisions


def move_value(view: View, me: Seat, option: Option, theft: float, spite: float) -> float:
    rules = view.rules
    to_go = to_go_after(rules, me.to_go, option.steps_taken)
    if option.square == VILLAGE and missing(rules, me, option.card) == 0:
        return WON
    hand = size_up(rules, me, me.level, option.card, NO_CARD)
    if option.steps_taken >= me.to_go:
        if (
            option.square == VILLAGE
            and may_store(rules, me)
            and hand.wanted != me.needs[0] | me.needs[1]
        ):
            return -lap_turns(rules, hand.runs) - 0.5 * max(0, missing(rules, me, option.card) - 1)
        return 0.5 - plan(view, hand, to_go) - (1.0 if option.square == VILLAGE else 0.0)
    shown = view.squares[option.square].shows
    if me.level == 1 and me.to_go > rules.board_length >= to_go:
        shown |= view.discards.shows
    turns = turns_left(view, me, me.level, to_go, option.card, numbers(shown))
    found = shown & hand.wanted
    if found:
        turns = min(turns, turns_left(view, me, me.level, to_go, option.card, found & -found))
    return nuisance(view, me, option.square, theft, spite) - turns


def nuisance(view: View, me: Seat, square: int, theft: float, spite: float) -> float:
    """What standing on that square does to the rivals."""
    rules, worth = view.rules, 0.0
    for index in range(view.players):
        rival = view.seats[index]
        if index == view.me:
            continue
        if rival.square == square and rival.level <= me.level and rival.hand.count:
            worth += theft + spite * 0.7 * loss_by_theft(view, rival)
        if rival.level < me.level and has_trait(rules, me.level, BLOCKING_LEVEL):
            for steps in (1, 2):
                if steps < rival.to_go and square_at(rules, rival.to_go - steps) == square:
                    worth += spite * 0.6
        if me.level == MEDDLING_LEVEL and abs(rival.square - square) == 1:
            worth += spite * 2.0
    return worth


def loss_by_theft(view: View, rival: Seat) -> float:
    """Turns that a random card is worth to a rival, and more when he is about to win."""
    rules, hand = view.rules, rival.hand
    short, vital = missing(rules, rival, NO_CARD), 0
    for place in range(hand.count):
        card = hand.cards[place]
        vital += is_needed(rival, card) and missing(rules, rival, card) > short
    urgency = 5.0 if short == 0 and rival.to_go <= 5 else 2.0
    return 0.3 + urgency * vital / hand.count


def steal_value(view: View, me: Seat, rival: Seat, spite: float) -> float:
    turns = 0.0
    for place in range(rival.hand.count):
        turns += turns_left(view, me, me.level, me.to_go, NO_CARD, rival.hand.cards[place])
    return spite * loss_by_theft(view, rival) - turns / rival.hand.count


def advance_value(view: View, me: Seat, advances: bool, level: int) -> float:
    rules = view.rules
    clogged = me.level == level and is_potion(me.hand.shows) and level < MEDDLING_LEVEL
    if level and not clogged:
        return -abs(me.level + advances - level)
    if not advances:
        return -turns_left(view, me, me.level, me.to_go, NO_CARD, NO_CARD)
    potion = NO_CARD
    for place in range(me.hand.count):
        potion = me.hand.cards[place] if is_potion(me.hand.cards[place]) else potion
    # Advancing and drinking straight back is the way to be rid of a potion.
    over_limit = me.hand.count > rules.hand_limit[me.level + 1]
    best = WON
    if potion != NO_CARD:
        best = turns_left(view, me, me.level, me.to_go, potion, NO_CARD) + 0.6 * over_limit
    if level == 0 and me.level == 1:
        best = min(best, turns_left(view, me, 2, me.to_go, NO_CARD, NO_CARD) + 0.3 * over_limit)
    return -best - 0.01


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
        return 0.01
    delay = 0.0
    for index in range(view.players):
        rival = view.seats[index]
        if rival.square == option.square:
            shifted = min(MEDDLING_LEVEL, max(1, rival.level + option.shift))
            delay += turns_left(view, rival, shifted, rival.to_go, NO_CARD, NO_CARD)
            delay -= turns_left(view, rival, rival.level, rival.to_go, NO_CARD, NO_CARD)
    return spite * delay

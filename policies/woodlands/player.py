"""Wants points, weighs loot in points, and plays cards on whoever leads.

How well it builds is a matter of the skill dials, which simlab applies to every policy.
"""

from simlab.games.woodlands.view import (
    SET_SIZE,
    WHITE,
    Action,
    Effect,
    Gain,
    Option,
    Seat,
    View,
    gem_points,
    owned,
    total_score,
)

#: The share of a chapter's maximum that a rival is expected to score.
RIVALS_SHARE = 0.7
#: How many times longer a player keeps thinking about a board that scores nothing.
PATIENCE_WITH_NOTHING = 4.0
#: What people might well have in place of the defaults below. `simlab robust` tries these.
PLAUSIBLE_RANGES = {"card_worth": (0.5, 3), "content": (0.7, 0.9), "patience": (5, 45)}
#: What a second more of building is taken to be worth, in points.
SECOND_WORTH = 0.03


def value(
    view: View,
    option: Option,
    gem_worth: float = 1.0,
    card_worth: float = 1.5,
    content: float = 0.9,
    patience: float = 15.0,
    chalice_dread: float = 0.0,
) -> float:
    """`gem_worth` scales what gems score; `card_worth` is a treasure card in points.

    The player grabs the timer at `content` of the maximum, or after `patience` seconds of thought
    without a better idea; he holds out longer over a board that scores nothing. `chalice_dread` is
    the share of the penalty that taking the lead seems to cost, and of what other catch-up rules
    take or give. A timer that pays more than the printed gem makes him content with as much less.
    """
    me = view.seats[view.me]
    if option.action == Action.SCORE:
        gems = gems_value(view, me, option) * gem_worth
        treasure = treasure_value(view, me, option) * card_worth
        cost = lead_cost(view, me, option.points, card_worth) if chalice_dread else 0.0
        return option.points + gems + treasure - chalice_dread * cost
    if option.action == Action.GRAB_TIMER:
        if builds_alone(view):
            return -1.0
        usual = content * view.max_points
        bonus = gain_value(view, me.for_timer, card_worth) - view.rules.gem_points
        satisfied = view.believed_points >= min(usual - bonus, max(usual, view.max_points))
        patience *= 1.0 if view.believed_points else PATIENCE_WITH_NOTHING
        return 1.0 if satisfied or view.seconds_without_progress >= patience else -1.0
    if option.action == Action.AIM_CARD:
        return aim_value(view, option)
    if option.action == Action.NAME_COLOUR:
        return colour_value(view, option)
    return 0.0


def builds_alone(view: View) -> bool:
    """On a head start. Until a rival begins, grabbing the timer would only waste it."""
    alone = view.seconds < 0
    for seat in range(view.players):
        alone = alone and (seat == view.me or view.seconds < -view.seats[seat].extra_seconds)
    return alone


def gems_value(view: View, me: Seat, option: Option) -> float:
    """What the gems score now, and a little more for a colour that a later set would need."""
    worth = 0.0
    for colour in range(WHITE):
        if option.gems[colour]:
            worth += gem_points(view.rules, me, colour, option.gems[colour]) - gem_points(
                view.rules, me
            )
            if owned(me, colour) == 0 and view.chapter < view.chapters:
                worth += view.rules.set_bonus / SET_SIZE
    return worth


def treasure_value(view: View, me: Seat, option: Option) -> float:
    """In cards. A key is worth something only while a chest lies ahead for it."""
    cards = option.cards * (1.0 if view.chapter < view.chapters else 0.5)  # half would lapse
    useful_keys = min(me.keys + option.keys, view.chests_ahead) - min(me.keys, view.chests_ahead)
    return cards + 0.5 * useful_keys


def gain_value(view: View, gain: Gain, card_worth: float) -> float:
    """In points."""
    cards = gain.cards + (0.5 * gain.keys if view.chests_ahead else 0.0)
    seconds = gain.seconds if view.chapter < view.chapters else 0
    worth = gain.points + gain.gems * view.rules.gem_points
    return worth + cards * card_worth + seconds * SECOND_WORTH


def lead_cost(view: View, me: Seat, points: int, card_worth: float) -> float:
    """What the place that those points would bring costs before the next chapter."""
    if view.chapter == view.chapters:
        return 0.0
    would_lead = would_trail = True
    for seat in range(view.players):
        if seat != view.me:
            rival = view.seats[seat].points + RIVALS_SHARE * view.max_points
            would_lead = would_lead and me.points + points >= rival
            would_trail = would_trail and me.points + points < rival
    if would_lead:
        return view.rules.chalice_penalty - gain_value(view, me.for_leading, card_worth)
    return -gain_value(view, me.for_trailing, card_worth) if would_trail else 0.0


def aim_value(view: View, option: Option) -> float:
    """Help goes to oneself, or else to the weakest; harm goes to the strongest rival."""
    target = view.seats[option.target]
    helps = option.effect in (Effect.TREASURE_FOREST, Effect.DWARVEN_FOREST)
    helps |= option.helps
    helps |= option.effect == Effect.TILE_BACKS and target.uses_backs
    if option.is_house_rule and has_nothing_to_lose(target, option):
        return -90.0
    if option.target == view.me:
        return 100.0 if helps else -100.0
    lead = total_score(view.rules, target) - total_score(view.rules, view.seats[view.me])
    return -50.0 - 0.1 * lead if helps else 0.1 * lead


def has_nothing_to_lose(target: Seat, option: Option) -> bool:
    """Of the keys or gems that a house rule would take."""
    takes, held = option.keys < 0, target.keys if option.keys < 0 else 0
    for colour in range(WHITE + 1):
        if option.gems[colour] < 0:
            takes, held = True, held + target.gems[colour]
    return takes and held == 0


def colour_value(view: View, option: Option) -> float:
    """The points that rivals would lose, the stronger ones counting for more."""
    worth, mine = 0.0, total_score(view.rules, view.seats[view.me])
    colour = option.colour
    for index in range(view.players):
        rival = view.seats[index]
        must_return = index == option.target or not option.is_house_rule
        if must_return and rival.gems[colour] > 0 and index != view.me:
            change = max(option.gems[colour], -rival.gems[colour]) if option.is_house_rule else -1
            loss = gem_points(view.rules, rival) - gem_points(view.rules, rival, colour, change)
            worth += loss * (2.0 if total_score(view.rules, rival) >= mine else 1.0)
    return worth

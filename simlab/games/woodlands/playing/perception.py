"""Misreading: an item is seen a field off, or a hazard overlooked, until a second look."""

from simlab.compile.bits import lowest_bit
from simlab.compile.chance import below, fraction
from simlab.compile.jit import rule
from simlab.games.woodlands.board import ROW
from simlab.games.woodlands.playing.estimate import mark_wanted_ground
from simlab.games.woodlands.playing.state import Player
from simlab.games.woodlands.scoring.fields import EVERYWHERE, store
from simlab.games.woodlands.scoring.sheet import START, Sheet

_SIDESTEPS = (1, ROW)


@rule
def misread(sheet: Sheet, player: Player) -> None:
    """The start is where the hero's figure stands, and a printed route is hard to misplace."""
    seen, player.misread = player.mind.board.scene, 0
    items = sheet.overlay_items & ~(1 << START)
    while items:
        item = lowest_bit(items)
        items &= items - 1
        # Drawn for every item, so that a change of dial or of chalice disturbs no other item.
        wrong, how = fraction(player.sight) < player.skill.misreading, below(player.sight, 8)
        if not wrong or not (seen.present >> item) & 1:
            continue
        place, step = seen.places[item], _SIDESTEPS[how & 1]
        moved = place.fields << step if how & 2 else place.fields >> step
        anchor = place.anchor << step if how & 2 else place.anchor >> step
        if (sheet.hazards >> item) & 1 and how & 4:
            seen.present &= ~(1 << item)
            player.misread |= 1 << item
        elif sheet.items[item].route_length == 0 and anchor and not moved & ~EVERYWHERE:
            store(place.fields, moved)
            store(place.anchor, anchor)
            player.misread |= 1 << item
    mark_wanted_ground(sheet, seen, player.mind.wishes)


@rule
def look_again(sheet: Sheet, player: Player) -> bool:
    """True if a misreading was caught."""
    seen, before, items = player.mind.board.scene, player.misread, player.misread
    while items:
        item = lowest_bit(items)
        items &= items - 1
        if fraction(player.sight) < player.bot.second_look:
            seen.places[item] = sheet.blank.places[item]
            seen.present |= 1 << item
            player.misread &= ~(1 << item)
    if player.misread != before:
        mark_wanted_ground(sheet, seen, player.mind.wishes)
    return player.misread != before

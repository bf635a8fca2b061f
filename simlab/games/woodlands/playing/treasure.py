"""Treasure cards: drawing them, and playing each when its time comes."""

from typing import Any

from simlab.compile.chance import derive, sort_by_keys
from simlab.compile.jit import inlined, rule
from simlab.games.woodlands.playing.state import Chance, Draw, Game, choose, offer
from simlab.games.woodlands.scoring.sheet import NONE
from simlab.games.woodlands.view import GREEN, YELLOW, Action, Effect


@rule
def gather_deck(game: Game) -> None:
    """All cards start as spent, so that a game that draws none never pays for a shuffle."""
    treasure = game.treasure
    treasure.pile_count = treasure.shuffles = game.draw_count = 0
    game.first_pending = game.first_unread = game.first_unsettled = 0
    treasure.spent_count = treasure.count
    for card in range(treasure.count):
        treasure.spent[card] = card


@rule
def draw_card(game: Game, seat: int) -> None:
    """Spent cards are reshuffled when the pile is empty. If there are none, nothing is drawn."""
    treasure = game.treasure
    if treasure.pile_count == 0:
        key = derive(derive(game.key, Chance.SHUFFLE.value), treasure.shuffles)
        treasure.shuffles += 1
        treasure.pile_count, treasure.spent_count = treasure.spent_count, 0
        for place in range(treasure.pile_count):
            treasure.pile[place] = treasure.spent[place]
            treasure.sort_keys[place] = derive(key, treasure.identities[treasure.spent[place]])
        sort_by_keys(treasure.pile, treasure.sort_keys, treasure.pile_count)
    if treasure.pile_count:
        treasure.pile_count -= 1
        receive_card(game, seat, treasure.pile[treasure.pile_count], False)


@rule
def receive_card(game: Game, seat: int, card: int, is_gift: bool) -> None:
    draw = game.draws[game.draw_count]
    game.draw_count += 1
    draw.card, draw.seat, draw.chapter, draw.is_gift = card, seat, game.table.chapter, is_gift
    draw.target, effect = NONE, game.treasure.effects[card]
    draw.acts_in = draw.depth = 0
    draw.dead = not Effect.RED_GEM <= effect <= Effect.YELLOW_GEM
    if not draw.dead:
        game.table.seats[seat].gem_cards[effect - Effect.RED_GEM.value] += 1


@inlined
def _spend(game: Game, draw: Draw) -> None:
    if not draw.is_gift and not game.treasure.kept[draw.card]:
        game.treasure.spent[game.treasure.spent_count] = draw.card
        game.treasure.spent_count += 1


@rule
def play_at_chapter_end(game: Game, log: Any) -> None:
    """Once everyone has scored: the cards played in this chapter go back, and gems are returned."""
    for index in range(game.draw_count):
        draw = game.draws[index]
        effect = game.treasure.effects[draw.card]
        is_new = index >= game.first_unsettled
        if draw.acts_in == game.table.chapter:
            _spend(game, draw)
        elif is_new and (effect == Effect.RETURN_GEM or effect == Effect.BLANK):
            if effect == Effect.RETURN_GEM:
                _take_gems_back(game, draw, log)
            _spend(game, draw)
    game.first_unsettled = game.draw_count


@inlined
def _take_gems_back(game: Game, draw: Draw, log: Any) -> None:
    for colour in (GREEN, YELLOW):
        offer(game, Action.NAME_COLOUR.value).colour = colour
    colour = game.options[choose(game, draw.seat, log)].colour
    for seat in range(game.table.players):
        if seat != draw.seat and game.table.seats[seat].gems[colour] > 0:
            game.table.seats[seat].gems[colour] -= 1
            draw.dead = False


@rule
def aim_cards(game: Game, log: Any) -> None:
    """With the new chapter in sight, the cards that wait for it are played in the order drawn."""
    for index in range(game.first_pending, game.draw_count):
        draw = game.draws[index]
        effect = game.treasure.effects[draw.card]
        if effect < Effect.UPSIDE_DOWN:
            continue
        draw.target, draw.acts_in = draw.seat, game.table.chapter
        if effect != Effect.IMMUNITY:
            for seat in range(game.table.players):
                if seat != draw.seat or effect >= Effect.TILE_BACKS:
                    option = offer(game, Action.AIM_CARD.value)
                    option.effect, option.target = effect, seat
            draw.target = game.options[choose(game, draw.seat, log)].target
        target = game.players[draw.target]
        # A second card of a kind adds nothing, and immunity comes alive only if it is used.
        draw.dead &= effect == Effect.IMMUNITY or (target.afflictions >> effect) & 1 == 1
        target.afflictions |= 1 << effect
    game.first_pending = game.draw_count


@rule
def note_immunity_used(game: Game, seat: int) -> None:
    for index in range(game.first_pending):
        draw = game.draws[index]
        is_current = draw.seat == seat and draw.acts_in == game.table.chapter
        if is_current and game.treasure.effects[draw.card] == Effect.IMMUNITY:
            draw.dead = False
            return

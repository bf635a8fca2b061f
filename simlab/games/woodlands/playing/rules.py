"""A game of Woodlands from start to end: chalice, cards, building, scoring, the final count."""

from typing import Any, NamedTuple

from simlab.adapters.compiled.leads import end_round, start_leads, summarise_leads
from simlab.compile.bits import bit_count
from simlab.compile.chance import deal_key, derive, start
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.playing.building import absent_items, afflicted, build, sit_down
from simlab.games.woodlands.playing.firing import (
    clear_house,
    close_game,
    open_chapter,
    read_new_cards,
    reward_timer,
)
from simlab.games.woodlands.playing.state import (
    Chance,
    ChapterRow,
    Game,
    GameRow,
    Status,
    choose,
    fail,
    offer,
)
from simlab.games.woodlands.playing.treasure import (
    aim_cards,
    draw_card,
    gather_deck,
    note_immunity_used,
    play_at_chapter_end,
    receive_card,
)
from simlab.games.woodlands.scoring.goals import set_present
from simlab.games.woodlands.scoring.outcomes import find_outcomes, itemise
from simlab.games.woodlands.scoring.sheet import CARD, GEM_COLOURS, KEY, LOOT_KINDS, NONE, Sheet
from simlab.games.woodlands.view import WHITE, Action, Effect, total_score

# What the box holds. Play ignores a shortage, for which there is no rule, but notes it.
_GEMS_PER_COLOUR, _KEYS = 8, 22
#: In a standing, white gems count for less than any point.
_TIE_BREAK_ROOM = 1 << 24
_BELOW_ANY_STANDING = -(1 << 62)


class Batch(Record):
    seed: int
    first_deal: int
    played: int
    game: Game


class Kit(NamedTuple):
    """Arrays that no game changes."""

    sheets: Any
    #: The fronts, then the backs.
    tile_sets: Any
    bots: Any
    seatings: Any


def play_deals(batches: Any, kit: Kit, rows: Any, chapter_rows: Any, draws: Any, log: Any) -> int:
    """Fills the rows, one deal after another. Returns a `Status`."""
    batch = batches[0]
    game = batch.game
    while batch.played < len(rows):
        deal, row = batch.first_deal + batch.played, rows[batch.played]
        _set_up(game, kit, row, deal, deal_key(batch.seed, deal))
        for chapter in range(game.table.chapters):
            game.table.chapter = chapter + 1
            _play_chapter(game, kit, row, chapter_rows[batch.played, chapter], log)
        if game.status != Status.FINE:
            return game.status
        _final_count(game, row)
        for index in range(game.draw_count):
            draws[batch.played, index] = game.draws[index]
        batch.played += 1
    return Status.FINE.value


@rule
def _set_up(game: Game, kit: Kit, row: GameRow, deal: int, key: int) -> None:
    table, settings, seatings = game.table, game.settings, kit.seatings
    game.key, row.subject = key, deal // len(seatings) % table.players
    if settings.gift != NONE:
        any_but_last = 1 + derive(key, Chance.GIFT.value) % max(1, table.chapters - 1)
        row.gift_chapter = settings.gift_chapter or any_but_last
    for index in range(table.players):
        slot = row.seats[index].slot = seatings[deal % len(seatings), index]
        game.players[index].slot, game.players[index].bot = slot, kit.bots[slot]
        seat = table.seats[index]
        seat.points = seat.keys = 0
        seat.uses_backs = settings.tile_backs or game.players[index].bot.tile_backs
        for colour in range(WHITE + 1):
            seat.gems[colour] = seat.gem_cards[colour] = 0
    gather_deck(game)
    clear_house(game)
    start_leads(game.race)


@rule
def _play_chapter(game: Game, kit: Kit, row: GameRow, seat_rows: Any, log: Any) -> None:
    table = game.table
    sheet = kit.sheets[table.chapter - 1]
    table.max_points = sheet.max_points
    table.chests_ahead = game.settings.chests_ahead[table.chapter - 1]
    table.seconds = table.seconds_without_progress = table.believed_points = 0
    chapter_key = derive(game.key, game.settings.chapter_identities[table.chapter - 1])
    for seat in range(table.players):
        start(game.players[seat].choices, derive(derive(chapter_key, seat), Chance.CHOICE.value))
    open_chapter(game, sheet, chapter_key % table.players, log)
    aim_cards(game, log)
    for seat in range(table.players):
        sit_down(game, sheet, kit.tile_sets, seat, derive(chapter_key, seat))
        game.players[seat].busy_until -= table.seats[seat].extra_seconds
    grabber, table.seconds = build(game, sheet, kit.tile_sets, log)
    if grabber != NONE:
        reward_timer(game, grabber, log)
    first_to_score = grabber if grabber != NONE else chapter_key % table.players
    for offset in range(table.players):
        seat = (first_to_score + offset) % table.players
        seat_rows[seat].grabbed_timer = seat == grabber
        _score(game, sheet, seat, seat_rows[seat], log)
    if table.chapter == row.gift_chapter:
        receive_card(game, row.subject, game.settings.gift, True)
    read_new_cards(game, log)
    row.supply_exceeded |= _supply_is_exceeded(game)
    play_at_chapter_end(game, log)
    if table.chapter == table.chapters:
        close_game(game, log)
    for seat in range(table.players):
        score = total_score(table.rules, table.seats[seat])
        game.race.standing[seat] = score * _TIE_BREAK_ROOM + table.seats[seat].gems[WHITE]
    end_round(game.race, table.players, game.last_places)


@rule
def _score(game: Game, sheet: Sheet, index: int, row: ChapterRow, log: Any) -> None:
    """The policy picks one of the best walks over the real board, and takes what it brings."""
    player, seat, scorer = game.players[index], game.table.seats[index], game.scorer
    scene, row.absent = player.board.scene, absent_items(game, sheet, index)
    set_present(sheet, scene, scene.present & ~row.absent, 0)
    scene.held[KEY] = seat.keys  # the timer's reward may have changed what he holds
    for colour in range(GEM_COLOURS):
        scene.held[colour] = seat.gems[colour]
    if not find_outcomes(sheet, scene, scorer, afflicted(player, Effect.IMMUNITY.value)):
        fail(game, Status.SEARCH_TOO_LARGE.value)
        return
    game.table.believed_points, game.table.seconds_without_progress = player.believed_points, 0
    outcome = scorer.outcomes[_choose_walk(game, index, log) if scorer.outcome_count > 1 else 0]
    itemise(sheet, scene, scorer, outcome, row.by_goal)
    seat.points += outcome.points
    seat.keys += outcome.loot[KEY]
    for colour in range(GEM_COLOURS):
        seat.gems[colour] += outcome.loot[colour]
    for _ in range(outcome.loot[CARD]):
        draw_card(game, index)
    if outcome.removed != NONE:
        note_immunity_used(game, index)

    row.points, row.believed_points = outcome.points, player.believed_points
    row.seconds, row.chapter_seconds = player.last_touched_board, game.table.seconds
    row.owed_chalice, row.afflictions, row.side = seat.owes_chalice, player.afflictions, player.side
    row.gaps, row.misread_items = scene.gaps, bit_count(player.misread)
    row.layout = player.board.layout
    row.extra_seconds = seat.extra_seconds
    row.removed, row.goals_in_play = outcome.removed, scene.goals
    for kind in range(LOOT_KINDS):
        row.held[kind], row.loot[kind] = scene.held[kind], outcome.loot[kind]


@inlined
def _choose_walk(game: Game, seat: int, log: Any) -> int:
    for index in range(game.scorer.outcome_count):
        outcome, option = game.scorer.outcomes[index], offer(game, Action.SCORE.value)
        option.points, option.keys, option.cards = (
            outcome.points,
            outcome.loot[KEY],
            outcome.loot[CARD],
        )
        for colour in range(GEM_COLOURS):
            option.gems[colour] = outcome.loot[colour]
    return choose(game, seat, log)


@inlined
def _supply_is_exceeded(game: Game) -> bool:
    keys, exceeded = 0, False
    for seat in range(game.table.players):
        keys += game.table.seats[seat].keys
    for colour in range(GEM_COLOURS):
        gems = 0
        for seat in range(game.table.players):
            gems += game.table.seats[seat].gems[colour]
        exceeded |= gems > _GEMS_PER_COLOUR
    return exceeded or keys > _KEYS


@rule
def _final_count(game: Game, row: GameRow) -> None:
    """The highest score wins; then the most white gems; then the win is shared."""
    table, standing = game.table, game.race.standing
    best = top_score = second_score = _BELOW_ANY_STANDING
    for index in range(table.players):
        seat, out = table.seats[index], row.seats[index]
        out.score, out.white_gems = total_score(table.rules, seat), seat.gems[WHITE]
        out.gem_points, out.keys_left = out.score - seat.points, seat.keys
        out.house_points = game.players[index].house_points
        best = max(best, standing[index])
        second_score, top_score = (
            max(second_score, min(top_score, out.score)),
            max(top_score, out.score),
        )
    for index in range(table.players):
        if standing[index] == best:
            row.winners += 1
    for index in range(table.players):
        row.seats[index].win_share = 1 / row.winners if standing[index] == best else 0.0
    row.margin, row.draw_count = top_score - second_score, game.draw_count
    row.stopped = game.house.stopped
    row.tie_broken = row.margin == 0 and row.winners == 1
    summarise_leads(game.race, row.winners == 1, game.last_places, row.race)

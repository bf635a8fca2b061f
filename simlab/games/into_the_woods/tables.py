"""The tables that Into the Woods logs."""

from simlab.engine.house_rules import STOPPED_CHAIN
from simlab.engine.tables import GAMES, LEAD_COLUMNS, PLAYERS, SEAT, SUBJECT, Column, table

#: Columns of `players` that count a `Happening`, by its name.
COUNTS = {
    "ADVANCED": Column("advances", "int", "Times the seat advanced a level by choice."),
    "DRANK": Column("potions", "int", "Potions drunk."),
    "STOLE": Column("steals", "int", "Cards stolen from others."),
    "BLOCKED": Column("blocks", "int", "Moves of others that the seat cut short."),
    "MEDDLED": Column("meddles", "int", "Uses of level IV's trait."),
    "TOOK_AT_ALTAR": Column("altar_cards", "int", "Cards taken from the discard pile."),
    "STORED": Column("stores", "int", "Cards stored."),
    "OVERSHOT": Column("missed_landings", "int", "Times it passed the village, able to win."),
    "FREE_STEP": Column("free_steps", "int", "Moves of one square for want of a card."),
}
#: Columns of `games` that do.
GAME_COUNTS = {
    "REDEALT": Column("redeals", "int", "Opening hands redealt."),
    "RESHUFFLED": Column("reshuffles", "int", "Times the discards became the deck."),
    "FOUND_NO_CARD": Column("empty_draws", "int", "Draws that found deck and discards empty."),
}
TABLES = {
    "games": GAMES.extended(
        Column("decisions", "int", "Choices among two or more options."),
        Column("winner_level", "int", "Empty if capped or shared."),
        Column("margin", "int", "The runner-up's steps home, plus half a lap per missing card."),
        *LEAD_COLUMNS,
        *GAME_COUNTS.values(),
        STOPPED_CHAIN,
    ),
    "players": PLAYERS.extended(
        Column("character", "text", "Drawn independently of seat and policy."),
        Column("final_level", "int", "1 to 4."),
        *COUNTS.values(),
        SUBJECT,
        Column("effects", "int", "Times that a house rule of the seat's happened."),
    ),
    "turns": table(
        "a turn (only with `--detail`)",
        Column("turn", "int", "From 1."),
        SEAT,
        Column("level", "int", "1 to 4, when moving."),
        Column("start", "int", "0 is the village, 7 the altar."),
        Column("end", "int", "Where the move ended."),
        Column("steps", "int", "Played, bonus included, before any block."),
        Column("blocked", "bool", "A rival cut the move short."),
        Column("hand_size", "int", "At the turn's end."),
        only_in_detail=True,
    ),
    "cards": table(
        "a card's part in a game (only with `--detail`, or in a card study's control arm)",
        Column("turn", "int", "0 for the deal."),
        SEAT,
        Column("card", "text", "Its name."),
        Column(
            "event",
            "text",
            "`dealt`, `drew`, `took`, `took_at_altar`, `stole`, `moved_with`, `drank`, "
            "`discarded` or `stored`; under house rules also `received` or `laid`.",
        ),
        Column("target_seat", "int", "The seat robbed or swapped with; otherwise empty."),
        only_in_detail=True,
    ),
}

"""The tables that Woodlands logs."""

from simlab.engine.house_rules import STOPPED_CHAIN
from simlab.engine.tables import GAMES, LEAD_COLUMNS, PLAYERS, SEAT, SUBJECT, Column, table

CHAPTER = Column("chapter", "text", "Such as `robin-3`.")
TABLES = {
    "games": GAMES.extended(
        Column("story", "text", "Its chapters are the game's rounds."),
        Column("building_seconds", "float", "Simulated time spent laying tiles, in all."),
        Column("margin", "int", "The best score less the second best."),
        Column("tie_broken", "bool", "White gems decided the winner."),
        *LEAD_COLUMNS,
        Column("supply_exceeded", "bool", "Players held more gems or keys than the box has."),
        Column("gift_chapter", "int", "In a card study: the chapter after which the card came."),
        STOPPED_CHAIN,
    ),
    "players": PLAYERS.extended(
        Column("score", "int", "Chapter points, gem points and house points."),
        Column("gem_points", "int", "Gems, gem cards and sets."),
        Column("white_gems", "int", "As printed, one per timer grabbed."),
        Column("keys_left", "int", "Unspent at the end."),
        SUBJECT,
        Column("house_points", "int", "Won or lost by house rules and handicaps."),
    ),
    "chapters": table(
        "a seat in a chapter",
        SEAT,
        CHAPTER,
        Column("points", "int", "After the floor at 0."),
        Column("max_points", "int", "The chapter's maximum, without expert goals or tiles."),
        Column("max_bonus", "int", "What its expert overlay can add."),
        Column("believed_points", "int", "What the player thought the board scored."),
        Column("main_goal", "bool", "The chapter's main goal scored, and was not wiped out."),
        Column("wiped_out", "bool", "A villain took all the points."),
        Column("seconds", "float", "When the player grabbed the timer, or last moved a tile."),
        Column("grabbed_timer", "bool", "And so got its reward: as printed, a white gem."),
        Column("owed_chalice", "bool", "As printed: led before the chapter."),
        Column("paid_for_chalice", "bool", "And lost points for not reaching it."),
        Column("gems", "int", "Coloured gems picked up, less any stolen."),
        Column("gaps", "int", "Spaces left empty."),
        Column("misread_items", "int", "Misreadings never caught."),
        Column("tile_backs", "bool", "Played on the backs of the tiles."),
        Column("layout", "free_text", "Nine spaces in reading order: tile and quarter turns."),
        Column("extra_seconds", "int", "Began so much early by house rules, or late if negative."),
    ),
    "goals": table(
        "a goal of a seat in a chapter",
        SEAT,
        CHAPTER,
        Column("goal", "text", "As named in the story's file."),
        Column("points", "int", "Won or lost, before the floor. A wipe-out loses all else won."),
        Column("possible", "int", "The most it could pay; goals that spend one supply share it."),
    ),
    "cards": table(
        "a treasure card drawn",
        SEAT,
        Column("card", "text", "Its name."),
        Column("chapter", "text", "In which it was drawn."),
        Column("event", "text", "`drew`, or `given` by a card study."),
        Column("target_seat", "int", "The one seat on which it was played, if any."),
        Column("dead", "bool", "It never had an effect: it lapsed, or found nothing to act on."),
    ),
}

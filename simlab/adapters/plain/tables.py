"""The tables of a designer's game. Each optional member adds its own columns."""

from simlab.adapters.plain.members import Members
from simlab.adapters.plain.tags import BANS, TAGS
from simlab.engine.tables import GAMES, LEAD_COLUMNS, PLAYERS, SEAT, SUBJECT, Column, Table, table

WON = Column("won", "bool", "Whether the seat is among the winners.")
SCORE = Column("score", "float", "What `scores()` gives at the end.")
SIDE = Column("side", "text", "What `side(seat)` gives at the end.")
STANDINGS = table(
    "a seat after a round. After the 50th, only rounds such as 60, 100 and 200 are kept",
    SEAT,
    Column("round", "int", "From 1."),
    Column("score", "float", "What `scores()` gave then."),
    only_in_detail=True,
)


def tables_of(members: Members) -> dict[str, Table]:
    players = PLAYERS.extended(WON)
    if members.has_scores:
        players = players.extended(SCORE)
    if members.has_give:
        players = players.extended(SUBJECT)
    if members.has_sides:
        players = players.extended(SIDE)
    for name in members.measure_names:
        players = players.extended(Column(name, "float", "From `measures(seat)`."))
    games = GAMES.extended(*LEAD_COLUMNS) if members.follows_scores else GAMES
    tables = {"games": games, "players": players}
    if members.has_tags:
        tables |= {"tags": TAGS, "bans": BANS}
    if members.follows_scores:
        tables["standings"] = STANDINGS
    return tables

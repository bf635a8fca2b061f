"""How a seat plays Woodlands, for telling a tactic from the usual play."""

from simlab.stats.measures import Measure

HABITS = (
    Measure("grabbed_timer", "Chapters in which it grabs the timer", "chapters"),
    Measure("points", "Points a chapter", "chapters", unit="points"),
    Measure("seconds", "Seconds until it stops building", "chapters", unit="seconds"),
    Measure("gems", "Coloured gems a game", "chapters", unit="count", per_game=True),
    Measure("owed_chalice", "Chapters in which it owes the chalice", "chapters"),
    Measure(
        "cards_drawn",
        "Treasure cards a game",
        "cards",
        lambda rows: rows["event"] == "drew",
        unit="count",
        per_game=True,
    ),
)

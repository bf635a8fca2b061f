"""What is measured in Into the Woods."""

from simlab.games.into_the_woods.analysis.habits import HABITS, round_of
from simlab.stats.measures import Measure, where
from simlab.stats.profile import HOLDER_WINS, Profile


def _per_game(column: str, label: str, table: str = "players") -> Measure:
    return Measure(column, f"{label} per game", table, unit="count", per_game=True)


def _winners_at(level: int) -> Measure:
    return Measure(
        f"winners_at_level_{level}",
        f"Winners at level {level}",
        value=lambda rows: where(rows["winner_level"] > 0, rows["winner_level"] == level),
    )


_STEALS, _BLOCKS = _per_game("steals", "Steals"), _per_game("blocks", "Blocks")
_USES = ("moved_with", "drank", "stored")
_MISSED = _per_game("missed_landings", "Missed village landings")
PROFILE = Profile(
    health=(
        Measure("margin", "Runner-up's distance, in steps", unit="count"),
        *(_winners_at(level) for level in range(1, 5)),
        _STEALS,
        _BLOCKS,
        _MISSED,
    ),
    rules=(
        _per_game("advances", "Advances"),
        _per_game("potions", "Potions drunk"),
        _STEALS,
        _BLOCKS,
        _per_game("meddles", "Level IV shifts"),
        _per_game("altar_cards", "Cards taken at the altar"),
        _per_game("stores", "Cards stored"),
        _per_game("free_steps", "Free steps"),
        _per_game("redeals", "Redeals", "games"),
        _per_game("reshuffles", "Reshuffles", "games"),
    ),
    minutes=lambda rows, targets: rows["rounds"] * rows["players"] * targets.seconds_per_turn / 60,
    minutes_assume=lambda targets: f"{targets.seconds_per_turn:g} seconds a turn, and whole rounds",
    box_minutes=(30, float("inf")),
    standing="The game keeps no score, so the lead and the winning margin go by the steps to the "
    "village plus half a lap for each missing ingredient.",
    card_effects={
        "given": (HOLDER_WINS,),
        "replaced": (
            Measure("rounds", "Rounds", unit="rounds"),
            Measure(
                "first_seat",
                "Seat 1's win share",
                "players",
                lambda r: where(r["seat"] == 1, r["win_share"]),
            ),
            Measure(
                "character", "Win share of", "players", lambda r: r["win_share"], ("character",)
            ),
            Measure("capped", "Capped games", value=lambda rows: rows["outcome"] == "capped"),
        ),
    },
    card_use=Measure(
        "used",
        "Played or stored, and not thrown away",
        "cards",
        lambda rows: where(rows["event"].isin([*_USES, "discarded"]), rows["event"].isin(_USES)),
        ("card",),
    ),
    card_use_words="players use {card}, and do not throw it away, {share}",
    progress=Measure("level", "Level", "turns", by=(round_of,), unit="level"),
    card_usage=(
        Measure(
            "holder_win_share",
            "Win share of seats dealt it (a correlation)",
            "cards",
            lambda rows: where(rows["event"] == "dealt", rows.of_seat("win_share")),
            ("card",),
        ),
    ),
    dealt_cards=Measure(
        "dealt", "Dealt", "cards", lambda rows: rows["event"] == "dealt", ("card", "seat")
    ),
    gift="in its opening hand, against an ordinary deal",
    skills=("random", "careless", "adaptive", "lookahead"),
    habits=HABITS,
    weak_sources=("planner.py",),
    stronger="learned",
)

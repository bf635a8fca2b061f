"""What is measured in Woodlands."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.engine.setup import Setup
from simlab.games.woodlands.analysis.habits import HABITS
from simlab.games.woodlands.data.chapters import NO_EXPERT, expert_of
from simlab.games.woodlands.data.loading import stories
from simlab.games.woodlands.data.stories import EXPERTS
from simlab.stats.batches import Rows
from simlab.stats.measures import Measure, where
from simlab.stats.profile import HOLDER_WINS, Profile


def share_of_maximum(rows: Rows) -> Any:
    """A chapter that is worth nothing has no share."""
    most = rows["max_points"] + rows["max_bonus"]
    return where(most > 0, np.minimum(1, rows["points"] / np.maximum(1, most)))


def _by_chapter(name: str, label: str, value: Any = None, unit: str = "share") -> Measure:
    return Measure(name, label, "chapters", value, ("chapter",), unit)


CHAPTER_SHARE = replace(
    _by_chapter("chapter_share", "Share of the maximum", share_of_maximum), rows_apart=True
)
OVERALL_SHARE = Measure(
    "share_of_maximum", "Share of chapters' maximum", "chapters", share_of_maximum, rows_apart=True
)
DIFFICULTY = (
    CHAPTER_SHARE,
    _by_chapter("perfect_rate", "Perfect", lambda rows: share_of_maximum(rows) == 1),
    _by_chapter("zero_rate", "Zero", lambda rows: rows["points"] == 0),
    _by_chapter("main_goal", "Main goal"),
    _by_chapter("seconds", "Seconds", unit="seconds"),
)
POINTS_LOST = Measure(
    "points_lost",
    "Points lost",
    "goals",
    lambda rows: (rows["possible"] - rows["points"]) / rows.batch.arm.setup.players,
    ("chapter", "goal"),
    "points",
    per_game=True,
)


def chapters_of(setup: Setup) -> list[str]:
    return list(stories(setup.components)[setup.settings["story"]].chapters)


def chapters_gaining_a_variant(changed: Setup, baseline: Setup) -> list[str]:
    """Elsewhere it was on already, is overridden or replaces another, so has no cost to show."""

    def has_variants(setup: Setup, chapter: str) -> tuple[bool, bool]:
        backs = setup.settings["rules.tile_backs"] or setup.lineup[0].dials["tile_backs"]
        return backs, expert_of(setup.settings, chapter) != NO_EXPERT

    chapters = chapters_of(baseline)
    return [
        name for name in chapters if has_variants(changed, name) != has_variants(baseline, name)
    ]


def _of_changed_chapters(changed: Setup, baseline: Setup) -> Iterator[Measure]:
    """Keys such as `overlays.red-4` and `points.red-4.hunter` name their chapter."""
    sides = [{**setup.settings, **setup.components} for setup in (changed, baseline)]
    keys = [key for key in sides[0] if sides[0][key] != sides[1].get(key)]
    for chapter in dict.fromkeys(name for key in keys for name in key.split(".")[1:2]):
        if f"overlays.{chapter}" in changed.components and chapter not in EXPERTS:
            for wanted in DIFFICULTY:
                yield _in_chapter(wanted, chapter)


def _in_chapter(wanted: Measure, chapter: str) -> Measure:
    def value(rows: Rows) -> Any:
        values = wanted.value(rows) if wanted.value else rows[wanted.name]
        return where(rows["chapter"] == chapter, values)

    name, label = f"{wanted.name}.{chapter}", f"{chapter}: {wanted.label.lower()}"
    return replace(wanted, name=name, label=label, value=value, by=())


def _rivals_mean(rows: Rows) -> Any:
    return (rows.game_total(rows["score"]) - rows["score"]) / (rows.batch.arm.setup.players - 1)


def _victim_points(rows: Rows) -> Any:
    """The score, in either arm, of the rival on whom the given card was played."""
    cards = rows.batch.changed["cards"]
    aimed = (
        (cards["event"] == "given")
        & (cards["target_seat"] > 0)
        & (cards["target_seat"] != cards["seat"])
    )
    victims = np.zeros(len(rows.batch.places))
    victims[cards.place[aimed]] = cards["target_seat"][aimed]
    return where(victims[rows.place] == rows["seat"], rows["score"])


def _when(column: str, holds: str, otherwise: str, only: Any = lambda _: True) -> list[Measure]:
    def group(rows: Rows) -> Any:
        return np.array([otherwise, holds], dtype=object)[rows[column].astype(int)]

    outcomes = {
        "chapter_share": ("Share of that chapter's maximum", share_of_maximum),
        "win_share": ("Win share in that game", lambda rows: rows.of_seat("win_share")),
    }
    return [
        Measure(name, label, "chapters", lambda r, v=value: where(only(r), v(r)), (group,))  # type: ignore[misc]
        for name, (label, value) in outcomes.items()
    ]


def _has_a_leader(rows: Rows) -> Any:
    return np.repeat(
        rows["owed_chalice"].reshape(-1, rows.batch.arm.setup.players).any(axis=1),
        rows.batch.arm.setup.players,
    )


def _drawn(value: Any) -> Any:
    return lambda rows: where(rows["event"] == "drew", value(rows))


def _by_seat(rows: Rows) -> Any:
    """Each seat's points of one game, in the order of the chapters."""
    return rows.frame("game_id", "seat", "points").groupby(["game_id", "seat"])["points"]


PROFILE = Profile(
    health=(
        Measure("margin", "Winning margin", unit="points"),
        Measure("score", "Score", "players", unit="points"),
        OVERALL_SHARE,
        Measure("tie_broken", "Decided by white gems"),
        Measure(
            "paid_for_chalice",
            "Leaders who pay for the chalice",
            "chapters",
            lambda r: where(r["owed_chalice"], r["paid_for_chalice"]),
        ),
    ),
    rules=(
        Measure(
            "cards_drawn",
            "Treasure cards per game",
            "cards",
            lambda r: r["event"] == "drew",
            unit="count",
            per_game=True,
        ),
        Measure("gaps", "Tile spaces left empty per game", "chapters", unit="count", per_game=True),
        Measure("supply_exceeded", "Games that need more gems or keys than the box has"),
    ),
    associations=(
        *_when("grabbed_timer", "timer grabbed", "timer not grabbed"),
        *_when("owed_chalice", "chalice owed", "chalice not owed", _has_a_leader),
    ),
    associations_title="What the timer and the chalice go with",
    goals=DIFFICULTY,
    goals_title="Chapters, with the chalice and cards in play",
    aimed_at=_of_changed_chapters,
    minutes=lambda rows, t: (
        (rows["building_seconds"] + rows["rounds"] * t.seconds_between_chapters) / 60
    ),
    minutes_assume=lambda targets: (
        f"the simulated building time, and {targets.seconds_between_chapters:g} "
        "seconds a chapter for reading and scoring"
    ),
    box_minutes=(20, 40),
    has_fixed_rounds=True,
    standing="The lead goes by chapter points and gems after each chapter.",
    card_effects={
        "given": (
            Measure(
                "margin",
                "Holder's points margin",
                "players",
                lambda r: where(r["subject"], r["score"] - _rivals_mean(r)),
                unit="points",
            ),
            HOLDER_WINS,
            Measure("victim_points", "Victim's points", "players", _victim_points, unit="points"),
        )
    },
    card_use=Measure(
        "of_use", "Has an effect when drawn", "cards", _drawn(lambda r: ~r["dead"]), ("card",)
    ),
    card_use_words="when drawn, {card} has an effect {share}",
    progress=Measure(
        "points",
        "Chapter points",
        "chapters",
        lambda rows: _by_seat(rows).cumsum().to_numpy(),
        (lambda rows: _by_seat(rows).cumcount().to_numpy() + 1,),
        "points",
    ),
    card_usage=(
        Measure(
            "holder_win_share",
            "Win share of seats that drew it (a correlation)",
            "cards",
            _drawn(lambda r: r.of_seat("win_share")),
            ("card",),
        ),
        Measure(
            "drawn",
            "Drawn per game",
            "cards",
            _drawn(lambda r: 1.0),
            ("card",),
            "count",
            per_game=True,
        ),
        Measure(
            "dead", "Dead: drawn, but to no effect", "cards", _drawn(lambda r: r["dead"]), ("card",)
        ),
    ),
    card_breakdowns={
        "story": {},
        "chapter": {"after_chapter": lambda r: r.of_game("gift_chapter")},
    },
    habits=HABITS,
    gift="after a chapter, against a blank card",
    tiers=(),
    stronger="expert",
    skills=("random", "novice", "family", "expert", "optimal"),
)

"""The chapter study's part of a report, with pictures of best and typical boards."""

from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from typing import Any

import pandas as pd

from simlab.experiment.plan import Arm
from simlab.games.woodlands.analysis.cause_blocks import SHARE_AXIS, cause_blocks
from simlab.games.woodlands.analysis.colours import MARKS
from simlab.games.woodlands.board import SIDE, TILE_SIDE
from simlab.games.woodlands.data.chapters import printed_puzzle
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.pictures import KEY, picture_of
from simlab.report.answer import Answer
from simlab.report.document import (
    Block,
    Chart,
    Text,
    chart,
    crossed,
    deals,
    sample_size,
    table,
    with_interval,
)
from simlab.store.run import Run

_WORST_GOALS = 2


def blocks(answer: Answer) -> Iterator[Block]:
    yield Text(
        "Chapters are played without the chalice and treasure cards, unless those were set.", "note"
    )
    for players in answer.results.tables["chapters"]["players"].unique():
        tables = {name: f[f["players"] == players] for name, f in answer.results.tables.items()}
        ranks = tables["chapter_ranks"]
        skill, measured = ranks["skill"].iloc[0], tables["chapters"]
        who = f"{players} {skill} players"
        shares = measured[measured["measure"] == "chapter_share"]
        yield chart(
            f"{players} players: how much of each chapter they score",
            "intervals",
            shares,
            "chapter",
            SHARE_AXIS,
            series="skill",
        )
        places = (
            ranks["rank"].astype(str)
            + " ("
            + ranks["rank_low"].astype(str)
            + " to "
            + ranks["rank_high"].astype(str)
            + ")"
        )
        columns = {
            "Chapter": "chapter",
            "Share of maximum": with_interval(ranks),
            "Rank": places,
            "Shape": "shape",
        }
        columns |= {
            "Rulebook": "rulebook_label",
            "Most points lost on": ranks["chapter"].map(_worst_goals(tables["points_lost"], skill)),
        }
        yield table(f"{who} ({sample_size(ranks)}); rank 1 is the hardest", ranks, columns)
        if shares["skill"].nunique() > 1:
            title = f"{players} players: share of the maximum by skill ({sample_size(shares)})"
            yield crossed(title, shares, ["chapter"], "skill", with_interval(shares))
        stories = tables["stories"]
        yield table(
            f"{who}: stories against the rulebook's labels",
            stories,
            {
                "Story": "story",
                "Rulebook": "rulebook_label",
                "Share of maximum": with_interval(stories),
                "Deals": deals(stories),
            },
        )
        for name, frame in measured.groupby("skill", sort=False):
            yield crossed(
                f"{players} {name} players ({sample_size(frame)})",
                frame,
                ["chapter"],
                "label",
                with_interval(frame),
                detail=name != skill,
            )
        scores = tables["score_distribution"].query("skill == @skill")
        yield chart(
            f"{who}: the spread of scores",
            "histograms",
            scores,
            "chapter",
            "points",
            "boards",
            ("Points", "% of boards"),
            5,
        )
        lost = tables["points_lost"]
        yield crossed(
            f"Points lost by goal, per board ({sample_size(lost)})",
            lost,
            ["chapter", "goal"],
            "skill",
            with_interval(lost),
            detail=True,
        )
        if (costs := tables.get("variant_costs")) is not None:
            yield chart(
                f"{who}: what each variant costs",
                "intervals",
                costs,
                "chapter",
                "Change in share of the maximum (percentage points)",
                series="variant",
                line=0,
                line_label="no change",
            )
            title = (
                f"{who}: change in share of the maximum, expert goals included (percentage "
                f"points, {sample_size(costs)})"
            )
            yield crossed(title, costs, ["chapter"], "variant", with_interval(costs, True))
        yield from cause_blocks({name: own for name, own in tables.items() if len(own)}, who)
        boards = tables["boards"].query("skill == @skill")
        yield from _heat_maps(answer, boards, who)
        yield from _boards(answer, boards, who)


def _worst_goals(lost: pd.DataFrame, skill: str) -> dict[str, str]:
    worst = lost[(lost["skill"] == skill) & (lost["estimate"] > 0)].sort_values(
        "estimate", ascending=False
    )
    texts = (worst["goal"] + " " + with_interval(worst)).groupby(worst["chapter"])
    return {chapter: ", ".join(own[:_WORST_GOALS]) for chapter, own in texts}


def _heat_maps(answer: Answer, boards: pd.DataFrame, who: str) -> Iterator[Block]:
    arms = {arm.name: arm for arm in map(answer.scope.arm, answer.scope.cells)}
    for name, own in boards.groupby("arm", sort=False):
        yield _heat_map(answer.scope.run, arms[name], list(own["chapter"].unique()), who)


def _heat_map(run: Run, arm: Arm, chapters: list[str], who: str) -> Chart:
    """Its boards are scored again, which needs Numba, so only where the picture is shown."""

    @cache
    def lost() -> pd.DataFrame:
        return import_module(f"{__package__}.lost_points").lost_by_field(run, arm, chapters)

    def draw() -> Any:
        shapes = {"start": "", **{role: shape for role, (shape, _) in MARKS.items()}}
        scale = f"Points lost per board ({sample_size(lost())})"
        board_maps = import_module("simlab.report.board_maps").board_maps
        return board_maps(lost(), "chapter", SIDE, TILE_SIDE, shapes, scale)

    return Chart(
        f"{who}, story {arm.setup.settings['story']}: where the points are lost, on missed "
        "rewards (circles) and on hazards (squares). Diamonds are loot, and H is the start. "
        "The chart's data has the intervals.",
        draw,
        lost,
    )


def _boards(answer: Answer, boards: pd.DataFrame, who: str) -> Iterator[Block]:
    arms = {arm.name: arm for arm in map(answer.scope.arm, answer.scope.cells)}

    def draw(own: pd.DataFrame) -> Any:
        pictures = []
        for row in own.itertuples():
            setup = arms[row.arm].setup
            tiles, puzzle = (
                read_tiles(setup.components["tiles"]),
                printed_puzzle(setup.components, setup.settings, row.chapter),
            )
            title = f"{row.chapter} {row.board}: {row.points} of {row.max_points}"
            pictures.append(
                picture_of(title, puzzle, tiles, tiles.parse_layout(row.layout), row.tile_backs)
            )
        return import_module("simlab.games.woodlands.analysis.boards").boards(pictures)

    for arm, own in boards.groupby("arm", sort=False):
        story = arms[arm].setup.settings["story"]
        yield Chart(
            f"{who}, story {story}: a best and a typical (median) board. {KEY}",
            partial(draw, own),
            own,
        )

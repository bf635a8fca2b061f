"""The part of the chapter study's report that says why a chapter is hard."""

from collections.abc import Iterator, Mapping

import pandas as pd

from simlab.games.woodlands.analysis.chapter_causes import DEPENDS
from simlab.games.woodlands.analysis.split import EASY, HARD
from simlab.report.document import (
    Block,
    Text,
    chart,
    crossed,
    numbers,
    sample_size,
    table,
    with_interval,
)
from simlab.report.wording import number
from simlab.stats.measures import SHARE

SHARE_AXIS = "Share of the maximum (%)"
_MARKS = {HARD: " *", EASY: " *", DEPENDS: " (search)"}


def cause_blocks(tables: Mapping[str, pd.DataFrame], who: str) -> Iterator[Block]:
    if "difficulty_parts" in tables:
        yield from _parts(tables["difficulty_parts"], who)
        yield from _sets(tables, who)
    if "searches" in tables:
        yield from _searches(tables["searches"], who)


def _parts(parts: pd.DataFrame, who: str) -> Iterator[Block]:
    yield chart(
        f"{who}: what the rules, the tiles and the overlay add to each chapter",
        "intervals",
        parts,
        "chapter",
        "Share of the maximum (percentage points)",
        series="part",
        line=0,
        line_label="nothing",
    )
    texts = with_interval(parts, True) + parts["verdict"].map(_MARKS).fillna("")
    in_use = parts.drop_duplicates("chapter").assign(part="share in use")
    yield crossed(
        f"{who}: what each part adds to the share of the maximum (percentage points)",
        pd.concat([in_use, parts]),
        ["chapter"],
        "part",
        pd.concat([numbers(in_use, "in_use"), texts]),
    )
    note = "Tiles and overlay: the ones in use, against generated ones."
    if not (average := parts["average"].dropna()).empty:
        note += (
            f" Rules: against the average chapter's {number(average.iloc[0], SHARE)}. That and "
            "the parts add up to the share in use."
        )
    yield Text(
        f"{note} Intervals cover the luck of the generated sets and of the deals. A star marks "
        "what holds when corrected for the number of chapters, and (search) what then fails with "
        "another way of searching.",
        "note",
    )


def _range(frame: pd.DataFrame, prefix: str = "") -> pd.Series:
    return numbers(frame, f"{prefix}hardest") + " to " + numbers(frame, f"{prefix}easiest")


def _sets(tables: Mapping[str, pd.DataFrame], who: str) -> Iterator[Block]:
    overlays, tiles = tables.get("overlay_sets"), tables.get("tile_sets")
    means = [tables["chapter_ranks"].assign(on="the overlay and tiles in use")]
    if overlays is not None:
        varied = overlays[overlays["overlay"] != "yours, not varied"]
        means.append(varied.assign(on=f"mean of {overlays['overlays'].max()} generated overlays"))
    if tiles is not None:
        means.append(tiles.assign(on=f"mean of {tiles['tile_sets'].max()} generated tile sets"))
    yield chart(
        f"{who}: the rules, or the overlay, or the tiles?",
        "intervals",
        pd.concat(
            own[["chapter", "on", "estimate", "low", "high", "deals", "unit"]] for own in means
        ),
        "chapter",
        SHARE_AXIS,
        series="on",
    )
    if overlays is not None and not varied.empty:
        columns = {
            "Chapter": "chapter",
            "Overlay in use": numbers(varied, "in_use"),
            f"Mean of {varied['overlays'].max()} generated": with_interval(varied),
            "Their range": _range(varied),
            "The rules are": "rules",
            "This overlay is": "overlay",
        }
        title = f"{who}: share of the maximum over many overlays, on the tiles in use"
        yield table(f"{title} ({sample_size(varied)})", varied, columns, detail=tiles is not None)
    if tiles is not None:
        columns = {
            "Chapter": "chapter",
            "Overlay": "overlays",
            "Mean": with_interval(tiles),
            "Range": _range(tiles),
            "Range under the overlay in use": _range(tiles, "same_overlay_"),
            "The rules are": "rules",
        }
        title = f"{who}: share of the maximum over {tiles['tile_sets'].max()} generated tile sets"
        yield table(f"{title} ({sample_size(tiles)})", tiles, columns)


def _searches(searches: pd.DataFrame, who: str) -> Iterator[Block]:
    def with_rank(prefix: str) -> pd.Series:
        ranks = searches[f"{prefix}rank"].astype(str)
        return numbers(searches, f"{prefix}share") + " (rank " + ranks + ")"

    def starred(frame: pd.DataFrame, flag: str) -> pd.Series:
        return with_interval(frame, True) + frame[flag].map({True: " *", False: ""})

    columns = {
        "Chapter": "chapter",
        "Own search": with_rank(""),
        f"As {searches['search'].iloc[0]}": with_rank("second_"),
        "Move": starred(searches, "depends"),
        "Most on": searches["goal"].where(searches["depends"], ""),
    }
    if "sets" in searches:
        sets = searches.dropna(subset="sets")
        sets = sets.assign(**{key: sets[f"sets_{key}"] for key in ("estimate", "low", "high")})
        moves = starred(sets, "sets_depends").reindex(searches.index)
        columns[f"Move over {sets['sets'].max():.0f} generated sets"] = moves
    yield table(
        f"{who}: with another way of searching ({sample_size(searches)}). A move is in percentage "
        "points against the average chapter; a star marks a sure one of 5 or more",
        searches,
        columns,
    )

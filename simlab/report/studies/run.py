"""A plain run as it is read: its tables, charts and notes."""

import math
from collections.abc import Iterator

import pandas as pd

from simlab.prose import counted
from simlab.report.answer import Answer, StudyReport, context_columns, context_keys, with_table
from simlab.report.document import (
    Block,
    Heading,
    Text,
    chart,
    crossed,
    deals,
    numbers,
    sample_size,
    table,
    verdicts,
    with_interval,
)
from simlab.report.studies import run_verdicts
from simlab.report.studies.scores import score_blocks, spread_blocks
from simlab.shell import command_line
from simlab.stats.headlines import (
    CAPPED,
    LOST,
    own_measures,
)
from simlab.stats.profile import profile_of

_MANY_CAPPED = 0.01
_MAIN_HEALTH = ("rounds", "minutes", CAPPED.name, LOST.name)


def blocks(answer: Answer) -> Iterator[Block]:
    tables = {
        name: with_table(answer, frame)
        for name, frame in answer.results.tables.items()
        if "arm" in frame
    }
    profile = profile_of(answer.scope.study.game)
    yield from _health(answer, tables)
    if "losses" in tables:
        yield from _losses(tables["losses"])
    if "scores" in tables or "score_spread" in tables:
        yield Heading("Scores", 3)
    yield from score_blocks(answer)
    if "score_spread" in tables:
        yield from spread_blocks(tables["score_spread"], tables["score_counts"])
    if "win_rates" in tables:
        yield from _win_rates(answer, tables)
    if (frame := tables.get("match_ups")) is not None:
        columns = {
            "Policy": "policy",
            "Against": "rival",
            "Share of their wins": with_interval(frame),
            "Deals": deals(frame),
        }
        yield table(
            "Match-ups, per seat (par 50%)", frame, context_columns(answer, frame) | columns
        )
    if (frame := tables.get("chapters")) is not None:
        yield crossed(
            f"{profile.goals_title} ({sample_size(frame)})",
            frame,
            ["players", "chapter"],
            "label",
            with_interval(frame),
            detail=True,
        )
    if (frame := tables.get("associations")) is not None:
        title = f"{profile.associations_title}: correlations, not effects ({sample_size(frame)})"
        rows = [*context_keys(answer, frame), "group"]
        for players, own in frame.groupby("players"):
            is_detail = players < frame["players"].max()
            yield crossed(title, own, rows, "label", with_interval(own), is_detail)
    if (frame := tables.get("extreme_games")) is not None:
        run, game = answer.scope.run, answer.scope.study.game
        commands = frame["game_id"].map(
            lambda game_id: command_line(
                ["simlab", "replay", str(run.path), str(game_id), "--game", game]
            )
        )
        columns = {"Record": "record", "Value": "value", "To watch it": commands}
        yield table("Extreme games", frame, context_columns(answer, frame) | columns, detail=True)


def _health(answer: Answer, tables: dict[str, pd.DataFrame]) -> Iterator[Block]:
    profile, health = profile_of(answer.scope.study.game), tables["health"]
    yield Heading("Health", 3)
    own = [found.name for found in own_measures(answer.scope)]
    is_main = health["measure"].isin([*_MAIN_HEALTH, *own])
    yield from _health_tables(answer, "How games end", health[is_main], main=True)
    if profile.minutes:
        note = f"Minutes assume {profile.minutes_assume(answer.scope.targets)}."
        if box := profile.box_minutes:
            note += f" The box says {box[0]:g} " + (
                f"to {box[1]:g}." if math.isfinite(box[1]) else "or more."
            )
        yield Text(f"{note} {profile.standing}", "note")
    if (never := tables.get("never_fired")) is not None:
        for where, own in never.groupby("table", sort=False):
            yield Text(
                f"Never happened in {counted(own['deals'].max(), 'game')} with {where}: "
                f"{', '.join(own['rule'])}.",
                "note",
            )
    yield from _health_tables(answer, "How games go", health[~is_main])
    if (lengths := tables.get("lengths")) is not None:
        yield chart(
            "Game length",
            "histograms",
            lengths,
            "table",
            "rounds",
            "games",
            ("Rounds", "% of games"),
        )


def _health_tables(
    answer: Answer, name: str, health: pd.DataFrame, main: bool = False
) -> Iterator[Block]:
    if health.empty:
        return
    variants = context_keys(answer, health)[1:]
    fullest = health["players"].max()
    for players, frame in health.groupby("players") if variants else [(fullest, health)]:
        where = f", {players} players" if variants else ""
        yield crossed(
            f"{name}{where} ({sample_size(frame)} each)",
            frame,
            ["label"],
            frame[variants[0]] if variants else frame["table"],
            with_interval(frame),
            detail=players != fullest or bool(answer.scope.study.variations),
            main=main,
        )


def _win_rates(answer: Answer, tables: dict[str, pd.DataFrame]) -> Iterator[Block]:
    yield Heading("Fairness and strategies", 3)
    if (tables["health"].query("measure == 'capped'")["estimate"] >= _MANY_CAPPED).any():
        yield Text("Capped games lower every share, so edges are judged without them.", "note")
    if (tables["health"].query("measure == 'lost'")["estimate"] >= _MANY_CAPPED).any():
        yield Text("Lost games lower every share, so edges are judged without them.", "note")
    for by, frame in tables["win_rates"].groupby("by", sort=False):
        if by == "seat" and ("verdict" not in frame or frame["verdict"].isna().all()):
            yield Text("Each seat always has the same side, and wins when that does.", "note")
            continue
        if by == "policy" and frame["group"].nunique() == 1:
            yield Text(f"Every seat played the policy {frame['group'].iloc[0]}.", "note")
            continue
        columns = {
            by.capitalize(): "group",
            "Win share": with_interval(frame),
            "Target" if by == "side" else "Par": numbers(frame, "par"),
        }
        columns |= {"Deals": deals(frame), "Edge": verdicts(frame)}
        named = frame.assign(group="seat " + frame["group"]) if by == "seat" else frame
        yield chart(
            f"Win share by {by}",
            "intervals",
            named,
            "group",
            "Win share (%)",
            panel="table",
            line="par",
            line_label="par",
        )
        columns = context_columns(answer, frame) | columns
        yield table(f"Win share by {by}", frame, columns, main=True)


def _losses(losses: pd.DataFrame) -> Iterator[Block]:
    title = "Games lost, by player count"
    yield Heading("Difficulty", 3)
    if len(losses) > 1:
        yield chart(title, "intervals", losses, "table", "Games lost (%)")
    columns = {"Players": "players", "Lost": with_interval(losses), "Deals": deals(losses)}
    yield table(title, losses, columns)


REPORT = StudyReport(
    title="who wins, and how games go",
    place=10,
    sentence=run_verdicts.sentence,
    name=run_verdicts.name,
    lines=run_verdicts.verdicts,
    blocks=blocks,
    warnings=run_verdicts.uneven_line_ups,
)

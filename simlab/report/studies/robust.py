"""The part of a report that says what survived."""

from collections.abc import Iterator

import pandas as pd

from simlab.engine.settings import show
from simlab.report.answer import Answer, context_columns, with_table
from simlab.report.document import Block, Heading, Text, chart, deals, table, with_interval
from simlab.report.studies.robust_verdicts import MOST_TIER_VERDICTS
from simlab.report.wording import some_of

_MOST_CHARTS = 3
_SIZES = dict.fromkeys(("seat", "character", "policy", "match-up"), "Win share less par")
_SIZES["length"] = "By how much the length misses its target"


def blocks(answer: Answer) -> Iterator[Block]:
    tables = answer.results.tables
    if "robustness" in tables:
        yield from _retested(answer)
    if (frame := tables.get("tiers")) is not None and len(frame) > MOST_TIER_VERDICTS:
        yield table("All that depends on the players' skill", frame, {"Finding": "finding"}, True)
    if (frame := tables.get("appearing")) is not None:
        yield Heading("What would matter under other assumptions?", 3)
        columns = {"Under": "assumption", "Finding": "finding"}
        yield table(
            "The strongest, for each assumption", frame.drop_duplicates("assumption"), columns
        )
        if frame["assumption"].duplicated().any():
            yield table("All of them", frame, columns, detail=True)
    if (frame := tables.get("ranges")) is not None:
        columns = {"Key": "key", "In the study": "own_value", "Tried at": "ends"}
        yield table("The ranges", frame, columns | {"Values are those of": "reference"}, True)


def _turning_values(frame: pd.DataFrame) -> Iterator[Block]:
    for finding, own in frame.groupby("finding", sort=False):
        rows = list(own.itertuples())
        texts = {
            "Assumption": [row.key + f" ({row.reference})" * bool(row.reference) for row in rows],
            "Holds while": [f"{row.holds_while} about {show(row.turning_value)}" for row in rows],
            "Turn between": [
                " and ".join(map(show, sorted((row.holds_at, row.turned_at)))) for row in rows
            ],
            "At the end": [f"{row.verdict} at {show(row.end)}" for row in rows],
        }
        columns = {name: pd.Series(column, own.index) for name, column in texts.items()}
        columns |= {"Size there": with_interval(own, True), "Deals": deals(own)}
        yield table(f"Where it turns: {finding}", own, columns)


def _retested(answer: Answer) -> Iterator[Block]:
    tables = answer.results.tables
    yield Heading("Do the findings survive other assumptions?", 3)
    frame = tables["robustness"]
    under = frame["causes"].str.split(", ").map(some_of)
    columns = {"Finding": "finding", "Verdict": "verdict", "Under": under, "Repeats": "repeats"}
    yield table("Each re-tested on fresh deals", frame, columns)
    if (frame := tables.get("turning_values")) is not None:
        yield from _turning_values(frame)
    if (frame := tables.get("retests")) is not None:
        groups = with_table(answer, frame).groupby(["table", "topic", "subject"], sort=False)
        for (where, topic, subject), own in list(groups)[:_MOST_CHARTS]:
            unit = own["unit"].iloc[0].replace("share", "percentage points")
            about = f"too {subject}" if topic == "length" else f"{topic} {subject}"
            yield chart(
                f"{where}: {about}, under each assumption",
                "intervals",
                own,
                "assumption",
                f"{_SIZES.get(topic, 'Size of the effect')} ({unit})",
                line=0,
                line_label="no effect",
            )
        columns = {
            "Topic": "topic",
            "Subject": "subject",
            "Assumption": "assumption",
            "Size": with_interval(frame, True),
        }
        columns |= {"Deals": deals(frame), "Verdict": "verdict"}
        yield table("Every repeat", frame, context_columns(answer, frame) | columns, detail=True)
    note = (
        "One assumption is changed at a time; two changed together could still overturn a finding."
    )
    if "ranges" in tables:
        note += " A finding that holds at both ends of a range is not tried between them."
    yield Text(note, "note")

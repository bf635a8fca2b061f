"""Mean scores and their spread, for a plain run and for a ladder."""

from collections.abc import Iterator

import pandas as pd

from simlab.report.answer import Answer, per_table
from simlab.report.document import Block, chart, deals, numbers, table, with_interval
from simlab.studies.scores import PERCENTILES

_MOST_BARS = 300


def score_lines(answer: Answer) -> Iterator[str]:
    for where, scores in per_table(answer, "scores"):
        own = scores[scores["by"] == "policy"].sort_values(
            "estimate", ascending=False, kind="stable"
        )
        is_points = own["unit"].iloc[0] == "points"
        figures = with_interval(own).str.replace(" (", " points (" if is_points else " (")
        told = own["group"] + (" scores " if is_points else " wins ") + figures
        yield f"With {where}, on average {'; '.join(told)}."


def score_blocks(answer: Answer) -> Iterator[Block]:
    for where, own in per_table(answer, "scores"):
        what = "Mean score" if own["unit"].iloc[0] == "points" else "Games won"
        for by, frame in own.groupby("by", sort=False):
            title = f"{where}: {what.lower()} by {by}"
            if len(frame) > 1:
                yield chart(title, "intervals", frame, "group", what)
            columns = {by.capitalize(): "group", what: with_interval(frame), "Deals": deals(frame)}
            yield table(title, frame, columns, main=True)


def spread_blocks(spread: pd.DataFrame, counts: pd.DataFrame) -> Iterator[Block]:
    headings = ("Lowest", "10th percentile", "Median", "90th percentile", "Highest")
    columns = {"Players": "players", "Standard deviation": with_interval(spread)}
    for heading, name in zip(headings, PERCENTILES, strict=True):
        columns[heading] = numbers(spread, name)
    yield table("The spread of a seat's score", spread, columns | {"Deals": deals(spread)})
    # A bar is one point wide.
    scores = counts["score"]
    if (scores == scores.round()).all() and scores.max() - scores.min() <= _MOST_BARS:
        labels = ("Score", "% of seats")
        yield chart("Scores", "histograms", counts, "table", "score", "seats", labels)

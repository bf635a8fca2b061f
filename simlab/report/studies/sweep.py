"""A sweep as it is read."""

from collections.abc import Iterator
from dataclasses import replace

from simlab.report.answer import Answer, per_table
from simlab.report.document import Block, chart, crossed, deals, sample_size, table, with_interval
from simlab.report.studies import compare
from simlab.report.wording import Line
from simlab.stats.headlines import own_measures

_SWEPT_MEASURES = (
    *("side", "lost", "seat", "policy", "rounds", "capped", "minutes", "score"),
    *("score_by_policy", "margin", "comeback", "lead_changes"),
)


def lines(answer: Answer) -> Iterator[str | Line]:
    yield from compare.lines(answer)
    if all(len(cells) == 1 for _, cells in answer.scope.by_context()):
        yield "Each setting took one value, so there is nothing to compare."


def blocks(answer: Answer) -> Iterator[Block]:
    keys = list(answer.scope.cells[0].role)
    own_names = [found.name for found in own_measures(answer.scope)]
    always_shown = ("side", "lost", "score", "score_by_policy", *own_names)
    for where, frame in per_table(answer, "sweep"):
        main = frame[frame["measure"].isin((*_SWEPT_MEASURES, *own_names))]
        labels = list(dict.fromkeys(main["label"]))
        # The first seat, any policies, and the first measure that is not a win share.
        brief = [labels[0], *main[main["measure"] == "policy"]["label"].unique()[:2]]
        brief += list(main[~main["measure"].isin(("side", "seat", "policy"))]["label"].unique()[:2])
        brief += list(main[main["measure"].isin(always_shown)]["label"].unique())
        brief = list(dict.fromkeys(brief))
        slices = main.groupby(keys[2:], sort=False) if keys[2:] else [((), main)]
        for values, own in list(slices)[:6]:
            title = ", ".join([where, *(f"{k}={v}" for k, v in zip(keys[2:], values, strict=True))])
            if len(keys) == 1 or own[keys[1]].nunique() <= 7:
                yield chart(title, "curves", own, keys[0], keys[1] if keys[1:] else None)
            for name in brief if keys[1:] else ():
                if (measured := own[own["label"] == name])["estimate"].nunique() > 1:
                    yield chart(f"{title}: {name}", "heat_map", measured, keys[1], keys[0], name)
        short = main[main["label"].isin(brief)]
        yield crossed(
            f"{where} ({sample_size(short)} each)", short, keys, "label", with_interval(short)
        )
        columns = {key: key for key in keys} | {
            "Measure": "label",
            "Value": with_interval(frame),
            "Deals": deals(frame),
        }
        yield table(f"{where}: every measure", frame, columns, detail=True)
    if "differences" in answer.results.tables:
        yield from compare.blocks(answer, detail=True)


REPORT = replace(compare.REPORT, title="a sweep", place=50, lines=lines, blocks=blocks)

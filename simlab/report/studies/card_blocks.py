"""The tables and charts of cards, for a card study and for a review."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from simlab.report.answer import Answer, context_columns, per_table
from simlab.report.document import (
    Block,
    Chart,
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
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.studies.design import FORBIDDEN, GIVEN, REPLACED

DEEDS = {
    FORBIDDEN: "forbidding one seat the card",
    GIVEN: "giving a seat the card",
    REPLACED: "turning a card into junk",
}
#: A longer list is charted as points, of which only the outliers are named.
MOST_CARDS_NAMED = 40


def _unit(frame: pd.DataFrame) -> str:
    return "wins in 100" if frame["unit"].iloc[0] == SHARE else "points"


def _worth(frame: pd.DataFrame) -> str:
    """What the column `estimate` holds."""
    hows = set(frame["how"]) - {""}
    deed = (
        "Lost without it"
        if hows == {FORBIDDEN}
        else "Gained by a free copy"
        if hows == {GIVEN}
        else "Worth"
    )
    return f"{deed} ({_unit(frame)})"


def worth_chart(title: str, cards: pd.DataFrame) -> Chart:
    """Of rows of the table `cards` that have an estimate."""
    if len(cards) > MOST_CARDS_NAMED:
        return chart(title, "ranking", cards, "card", _worth(cards))
    return chart(title, "intervals", cards, "card", _worth(cards), line=0)


def card_blocks(
    where: str, cards: pd.DataFrame, curve: pd.DataFrame | None, use: str
) -> Iterator[Block]:
    """All cards in one chart and one table. `where` begins their titles."""
    known = cards.dropna(subset="estimate").astype(
        dict.fromkeys(("estimate", "low", "high"), float)
    )
    if len(shown := known[~known["staple"]]):
        yield worth_chart(f"{where}what each card is worth", shown)
    if curve is not None and curve["cost"].nunique() > 1:
        yield chart(f"{where}worth against cost", "cost_curve", curve, _worth(curve))

    def in_100(column: str) -> pd.Series:
        return cards[column].map(lambda share: f"{100 * share:.0f}", na_action="ignore")

    columns: dict[str, Any] = {
        "Card": cards["card"] + cards["staple"].map({True: " (staple)", False: ""})
    }
    columns[_worth(cards)] = (
        with_interval(known, signed=True).reindex(cards.index).fillna("not measured")
    )
    if len(set(cards["how"]) - {""}) > 1:
        columns["Measured as"] = "how"
    columns |= {f"{use}, in 100": in_100("taken"), "Cost": "cost", "Family": "family"}
    columns["From round"] = cards["first_round"].map("{:.1f}".format, na_action="ignore")
    columns |= {"Of 100 winners": in_100("winners"), "Of 100 losers": in_100("losers")}
    yield replace(table(f"{where}all cards", cards, columns, main=True), is_sortable=True)
    if cards["first_round"].notna().any():
        yield Text("The last columns say when a card is first taken, and who takes it.", "note")


def blocks(answer: Answer) -> Iterator[Block]:
    profile, curves = profile_of(answer.scope.study.game), dict(per_table(answer, "cost_curve"))
    for where, cards in per_table(answer, "cards"):
        yield from card_blocks(f"{where}: ", cards, curves.get(where), profile.card_use.label)
    yield from _effects(answer)
    yield from _on_fresh_deals(answer)
    yield from _usage(answer)
    yield from _pairs(answer)
    yield Text(
        "Any useful card is missed when forbidden, and welcome when given, so a card is judged "
        "against the others. A cleverer player might work round a ban better, or use a card that "
        "these players do not. What winners and holders do is a correlation, and no effect.",
        "note",
    )


def _effects(answer: Answer) -> Iterator[Block]:
    for where, effects in per_table(answer, "card_effects"):
        for how, frame in effects.groupby("how", sort=False):
            is_first = frame["measure"] == frame["measure"].iloc[0]
            first = frame[is_first].sort_values(
                "estimate", ascending=how == FORBIDDEN, kind="stable"
            )
            label, title = first["label"].iloc[0], f"{where}: the effect of {DEEDS[str(how)]}"
            columns = {"Card": "card", f"Change in {label.lower()}": with_interval(first, True)}
            columns["Verdict"] = verdicts(first)
            note = f"{sample_size(first)}; shares change in percentage points"
            if len(first) <= MOST_CARDS_NAMED:
                axis = f"Change in {label.lower()}"
                yield chart(title, "intervals", first, "card", axis, line=0, line_label="no effect")
            yield table(f"{title} ({note})", first, columns, main=how == REPLACED)
            if len(others := frame[~is_first]):
                columns = {
                    "Card": "card",
                    "Measure": "label",
                    "Change": with_interval(others, True),
                }
                columns |= {"Deals": deals(others), "Verdict": verdicts(others)}
                yield table(f"{where}: side effects, with verdicts", others, columns, detail=True)


def _on_fresh_deals(answer: Answer) -> Iterator[Block]:
    for where, frame in per_table(answer, "card_suspects"):
        results = with_interval(frame, signed=True).mask(frame["how"] == "", with_interval(frame))
        by = frame["how"].map({FORBIDDEN: " (by the ban)", GIVEN: " (by the gift)"}).fillna("")
        columns = {"Card": "card", "Measured": "label", "Against": "against", "Result": results}
        columns |= {"Deals": deals(frame), "Verdict": frame["conclusion"] + by}
        yield table(f"{where}: the suspects, on fresh deals", frame, columns)
        yield Text(
            "The findings quote these fresh deals. The table of all cards quotes the screening, "
            "which played other deals, so its figures differ.",
            "note",
        )
    for where, frame in per_table(answer, "new_costs"):
        columns = {"Card": "card", "Cost": "cost", "Suggested": "new_cost"}
        columns |= {"Its gap then": with_interval(frame, signed=True), "Deals": deals(frame)}
        yield table(
            f"{where}: new costs, on fresh deals", frame, columns | {"Verdict": "conclusion"}
        )


def _usage(answer: Answer) -> Iterator[Block]:
    for where, frame in per_table(answer, "card_usage"):
        texts = with_interval(frame) + deals(frame).map(", n={}".format)
        is_detail = frame["measure"].nunique() == 1
        yield crossed(f"{where}: in normal play", frame, ["card"], "label", texts, is_detail)
    if (frame := answer.results.tables.get("card_breakdown")) is not None:
        breakdowns = profile_of(answer.scope.study.game).card_breakdowns.values()
        columns = context_columns(answer, frame) | {"Card": "card"}
        columns |= {name.replace("_", " ").capitalize(): name for own in breakdowns for name in own}
        texts = {"Measure": "label", "Change": with_interval(frame, True), "Deals": deals(frame)}
        yield table("Breakdown (not corrected for its many tests)", frame, columns | texts)


def _pairs(answer: Answer) -> Iterator[Block]:
    for where, frame in per_table(answer, "card_pairs"):
        columns = {"Pair": "pair", "Both": "how", "Result": numbers(frame, "changed")}
        columns |= {"Parts predict": numbers(frame, "baseline")}
        columns |= {"Beyond the parts": with_interval(frame, signed=True), "Deals": deals(frame)}
        title = f"{where}: the likeliest pairs, on fresh deals"
        yield table(title, frame, columns | {"Verdict": verdicts(frame)}, main=True)
        yield Text(
            "Above 0, two cards strengthen each other; below, they overlap. That holds for bans "
            "too: forbidding one card of a combination spoils it, so the second ban hurts less.",
            "note",
        )
        axis = f"Worth beyond the parts ({_unit(frame)})"
        yield chart(
            title, "intervals", frame, "pair", axis, series="how", line=0, line_label="none"
        )

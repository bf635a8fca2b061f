"""Shows a game, healthy or not. Each part answers its question first, and then has its pictures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from simlab.experiment.plan import setting_of
from simlab.prose import counted, listed
from simlab.report.answer import Answer, per_table, with_table
from simlab.report.document import (
    Block,
    Chart,
    Heading,
    Point,
    Text,
    chart,
    numbers,
    table,
    with_interval,
)
from simlab.report.studies.card_blocks import card_blocks, worth_chart
from simlab.report.studies.cards import best_and_worst, may_be_equal, ranked
from simlab.report.studies.topics import figure
from simlab.report.wording import as_sentence, number
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.stats.report_cards import Mark, cards_in, marks_of

_BEST_CARDS, _MOST_ROWS, _MOST_IN_A_PLAN = 8, 12, 6
#: A tag is part of a way to play if it is taken in this share of the games in which it could be,
#: and that is at least this share of all.
_USUALLY, _OFTEN_OFFERED = 0.5, 0.3
#: The opening is this share of a game.
_EARLY = 0.3
_ENDINGS = {"won": "one winner", "shared": "a shared win", "capped": "cut off", "lost": "all lose"}
_SEAT_KINDS = {"seat": "seat ", "character": "", "side": "side "}
Row = Mapping[str, Any]


def blocks(answer: Answer) -> Iterator[Block]:
    parts = {
        "The cards": _cards,
        "Seats and set-ups": _seats,
        "How games go": _course,
        "What winners do": _winners,
        "Ways to play": _ways,
        "How good the players are": _players,
    }
    for heading, part in parts.items():
        if own := list(part(answer)):
            yield from (Heading(heading), *own)


def gist(answer: Answer) -> Iterator[str]:
    """For the terminal."""
    if len(cards := ranked(answer.rows("cards"))) <= 3:
        return
    if may_be_equal(cards):
        yield "The games were too few to rank the cards."
    else:
        yield f"The cards that seem worth the most: {', '.join(r['card'] for r in cards[:3])}."


def first_picture(answer: Answer) -> Chart | None:
    if (cards := answer.results.tables.get("cards")) is not None:
        known = cards[~cards["staple"]].dropna(subset="estimate").head(_BEST_CARDS)
        if len(known):
            figures = dict.fromkeys(("estimate", "low", "high"), float)
            return worth_chart("The cards that seem worth the most", known.astype(figures))
    return next(
        (block for block in [*_seats(answer), *_course(answer)] if isinstance(block, Chart)), None
    )


def _cards(answer: Answer) -> Iterator[Block]:
    use = profile_of(answer.scope.study.game).card_use.label
    for where, cards in per_table(answer, "cards"):
        if extremes := best_and_worst(answer.rows("cards")):
            yield Text(f"With {where}, {extremes}")
        yield from card_blocks("", cards, answer.results.tables.get("cost_curve"), use)
        yield Text(
            "Click a heading to sort. These figures are from the first look, in which other cards "
            "may be missing too, so a problem's own figure differs.",
            "note",
        )


def _seats(answer: Answer) -> Iterator[Block]:
    rates = answer.results.tables.get("win_rates")
    for by, frame in (
        with_table(answer, rates).groupby("by", sort=False) if rates is not None else ()
    ):
        if by not in _SEAT_KINDS:
            continue
        edges = frame.assign(name=_SEAT_KINDS[by] + frame["group"])
        edges = edges.assign(
            **{key: frame[key] - frame["par"] for key in ("estimate", "low", "high")}
        )
        top = edges.loc[edges["estimate"].abs().idxmax()]
        yield Text(
            f"Furthest from its share is {top['name']} with {top['table']}. It wins "
            f"{figure(top['estimate'] + top['par'], SHARE)} games in 100, where "
            f"{figure(top['par'], SHARE)} would be fair."
        )
        axis, options = "Wins above the fair share, in 100", {"line": 0, "line_label": "fair"}
        yield chart(f"Wins by {by}", "intervals", edges, "name", axis, series="table", **options)
    for _, set_ups in per_table(answer, "set_ups"):
        for (pick, label), frame in set_ups.groupby(["pick", "label"], sort=False):
            in_order = frame.sort_values("estimate", ascending=False, kind="stable")
            ends = pd.concat([in_order.head(_MOST_ROWS // 2), in_order.tail(_MOST_ROWS // 2)])
            axis = label + ", in 100" * (frame["unit"].iloc[0] == SHARE)
            yield chart(
                f"{label}, by {pick}", "intervals", ends.drop_duplicates("item"), "item", axis
            )


def _fullest(answer: Answer, name: str) -> pd.DataFrame | None:
    frame = answer.results.tables.get(name)
    return None if frame is None else frame[frame["players"] == frame["players"].max()]


def _course(answer: Answer) -> Iterator[Block]:
    if (lengths := _fullest(answer, "lengths")) is not None:
        games = lengths.groupby("rounds", as_index=False)["games"].sum()
        reached = games["games"].cumsum() / games["games"].sum()
        short, middle, long = (
            games["rounds"][reached >= share].iloc[0] for share in (0.05, 0.5, 0.95)
        )
        spread = f", and nine in ten last {short} to {long}" if short < long else ""
        where = setting_of({"players": int(lengths["players"].iloc[0])})
        yield Text(f"With {where}, a usual game lasts {counted(middle, 'round')}{spread}.")
        labels = ("Rounds", "Games in 100")
        yield chart(
            "Length", "histograms", games.assign(table=""), "table", "rounds", "games", labels
        )
    if (chapters := _fullest(answer, "chapters")) is not None:
        shares = chapters[chapters["measure"] == chapters["measure"].iloc[0]]
        hardest = shares.loc[shares["estimate"].idxmin()]
        yield Text(
            f"Players score least in {hardest['chapter']}: "
            f"{number(hardest['estimate'], SHARE)} of its maximum."
        )
        yield chart("The chapters", "intervals", shares, "chapter", f"{hardest['label']}, in 100")
    if (progress := answer.results.tables.get("progress")) is not None:
        title = f"{progress['label'].iloc[0]} over a game"
        yield chart(
            title, "curves", progress.sort_values("seats", ascending=False), "round", "seats"
        )
    if (endings := answer.results.tables.get("endings")) is not None:
        frame = endings.assign(label=endings["outcome"].map(_ENDINGS))
        if (health := _fullest(answer, "health")) is not None:
            others = health[health["measure"].str.match("comeback|winners_|tie_")]
            frame = pd.concat([frame, others.drop_duplicates("label")])
        yield chart("How games end", "intervals", frame, "label", "Games in 100")
    if (health := answer.results.tables.get("health")) is not None:
        columns = {"With": with_table(answer, health)["table"], "Figure": "label"}
        yield table("All figures", health, columns | {"Value": with_interval(health)}, detail=True)


def _winners(answer: Answer) -> Iterator[Block]:
    if (frame := answer.results.tables.get("winners")) is None:
        return
    frame = frame.assign(clearness=frame["estimate"].abs() / (frame["high"] - frame["low"]))
    frame = frame.sort_values("clearness", ascending=False, kind="stable")
    real = frame[frame["is_real"]]
    if real.empty:
        yield Text("Winners are not shown to do anything that losers do not.")
    else:
        told = (
            f"'{row['label']}', with {number(row['winners'], row['unit'])} against "
            f"{number(row['losers'], row['unit'])}"
            for row in real.head(3).to_dict("records")
        )
        yield Text(f"Winners differ most from losers in {'; '.join(told)}.")
    if len(shares := frame[frame["unit"] == SHARE].head(_MOST_ROWS)):
        axis, options = "Winners less losers, in 100", {"line": 0, "line_label": "alike"}
        shares = shares.sort_values("estimate", ascending=False)
        yield chart("Winners against losers", "intervals", shares, "label", axis, **options)
    columns = {
        "": "label",
        "Winners": numbers(frame, "winners"),
        "Losers": numbers(frame, "losers"),
    }
    yield table("All that was compared", frame, columns, detail=True)
    yield Text("Being ahead can be the cause of these, and not their effect.", "note")


def _ways(answer: Answer) -> Iterator[Block]:
    outcome, ways = answer.results.data.outcome, answer.rows("ways")
    fullest = _fullest(answer, "match_ups")
    matches = [] if fullest is None else fullest.to_dict("records")
    names = [name for row in matches for name in (row["policy"], row["rival"])]
    beats = [
        (r["policy"], r["rival"]) if r["estimate"] > 0 else (r["rival"], r["policy"])
        for r in matches
        if r["is_real"]
    ]
    names = list(dict.fromkeys([*names, *(row["policy"] for row in ways)]))
    names.sort(key=lambda name: sum((b == name) - (a == name) for a, b in beats))
    if matches:
        unbeaten = [name for name in names if all(loser != name for _, loser in beats)]
        yield Text(
            f"Of {len(names)} ways to play, "
            + (
                f"none is shown to beat {listed(unbeaten)}."
                if unbeaten
                else "each is beaten by another."
            )
        )
    rounds = [row["estimate"] for row in answer.rows("health") if row["measure"] == "rounds"]
    for name in names:
        plan = plan_in_words(
            [row for row in ways if row["policy"] == name], rounds[-1] if rounds else 0
        )
        text = as_sentence(plan) if plan else outcome.get("about", {}).get(name, "")
        beaten = [loser for winner, loser in beats if winner == name]
        yield Point(f"{name}:", f"{text} {f'It beats {listed(beaten)}.' * bool(beaten)}".strip())
    if fullest is not None:
        yield _match_up_chart(fullest, names)


def _match_up_chart(matches: pd.DataFrame, names: Sequence[str]) -> Chart:
    """Each match from the better one's side."""
    is_turned = matches["estimate"] < 0
    turned = matches.assign(
        policy=matches["rival"], rival=matches["policy"], estimate=-matches["estimate"]
    )
    turned = turned.assign(low=-matches["high"], high=-matches["low"])
    frame = matches.mask(is_turned, turned)
    frame = frame.sort_values(["policy", "rival"], key=lambda column: column.map(list(names).index))
    frame = frame.assign(match=frame["policy"] + " over " + frame["rival"])
    axis = "Lead, in wins in 100" if frame["unit"].iloc[0] == SHARE else "Lead in points"
    return chart(
        "Which beats which",
        "intervals",
        frame.head(_MOST_ROWS),
        "match",
        axis,
        line=0,
        line_label="even",
    )


def plan_in_words(rows: Sequence[Row], rounds: float) -> str:
    """Such as `Witch early, then Gold from round 5, Province from round 9`."""
    most = max((row["deals"] for row in rows), default=0)
    usual = [r for r in rows if r["estimate"] >= _USUALLY and r["deals"] >= _OFTEN_OFFERED * most]
    usual = sorted(usual, key=lambda row: -row["estimate"] * row["deals"])[:_MOST_IN_A_PLAN]
    if any(row["first_round"] is None for row in usual):
        return f"takes {listed([row['tag'] for row in usual])}"
    usual.sort(key=lambda row: row["first_round"])
    early = [row["tag"] for row in usual if row["first_round"] <= _EARLY * rounds]
    later = [f"{row['tag']} from round {row['first_round']:.0f}" for row in usual[len(early) :]]
    return ", then ".join(filter(None, [f"{listed(early)} early" * bool(early), ", ".join(later)]))


def _marks(answer: Answer) -> list[Mark]:
    """At the fullest table."""
    return [mark for card in cards_in(answer.baseline)[-1:] for mark in marks_of(card)]


def strength(answer: Answer) -> Iterator[str]:
    """Against the learner's hardest script, or else against chance."""
    marks = [mark for mark in _marks(answer) if mark.grade.kind in ("script", "random")]
    if hardest := min(marks, key=lambda mark: mark.share, default=None):
        rival = (
            "random play" if hardest.grade.kind == "random" else f"the script {hardest.grade.rival}"
        )
        share = f"{100 * hardest.share:.0f} deals in 100"
        yield f"They taught themselves, and do better than {rival} in {share}."


def _players(answer: Answer) -> Iterator[Block]:
    outcome = answer.results.data.outcome
    names = listed(list(dict.fromkeys(outcome["players"].values())))
    chosen = f" In a round-robin, that was not bettered by {listed(outcome['beaten'])}." * bool(
        outcome["beaten"]
    )
    yield Text(
        " ".join([f"The games were played by the policy {names}.{chosen}", *strength(answer)])
    )
    rows = [
        {
            "rival": mark.grade.rival,
            "estimate": mark.share,
            "low": mark.low,
            "high": mark.high,
            "unit": SHARE,
        }
        for mark in _marks(answer)
        if mark.grade.kind != "stalls"
    ]
    if rows:
        axis, options = "Deals in 100 in which it does better", {"line": 0.5, "line_label": "even"}
        yield chart(
            "The learner's report card", "intervals", pd.DataFrame(rows), "rival", axis, **options
        )
    else:
        yield Text(
            "That player follows fixed rules, so it does not adapt to a ban or a cure.", "note"
        )
    yield from (
        Text(f"Against chance: {row['text']}.")
        for row in answer.rows("checks")
        if row["topic"] == "luck"
    )

"""A review as it is read: a screenful in the terminal, and a report that opens with one page."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from simlab.experiment.plan import Arm
from simlab.prose import counted, listed
from simlab.report.document import (
    Block,
    EndOfOpening,
    Fold,
    Heading,
    Point,
    Text,
    chart,
    deals,
    numbers,
    table,
    with_interval,
)
from simlab.shell import command_line
from simlab.stats.measures import SHARE
from simlab.stats.wording import short_form
from simlab.store.provenance import caveats, components
from simlab.studies.common.answer import Answer
from simlab.studies.common.closer_look import same_study_again
from simlab.studies.review.analysis import MAY_BE_SMALL
from simlab.studies.review.budget import SCREENING
from simlab.studies.review.hints import hints_of
from simlab.studies.review.probe import FINE, UNCHECKED, UNSETTLED
from simlab.studies.review.proof import CURED, HELPED, with_settings
from simlab.studies.review.words import sentence

MOST_LINES, NARROWEST_TERMINAL = 40, 80
#: Told in full on the report's first page. The others are only named there.
_MOST_PROBLEMS = 4
#: With more, each one's command waits in its own part, so that the first page stays one page.
_MOST_AT_LENGTH = 2
_MOST_SIDE_EFFECTS, _MOST_NAMED = 3, 4
_HEADINGS = {
    FINE: "Checked, and nothing wrong was found",
    UNSETTLED: "Not settled, which a higher --effort may do",
    UNCHECKED: "Could not be checked",
}
_BRACKETS = "Brackets give the range in which the true figure very likely lies."
Row = Mapping[str, Any]


def _rows(answer: Answer, name: str) -> list[Row]:
    frame = answer.results.tables.get(name)
    return [] if frame is None else frame.to_dict("records")


def in_the_terminal(answer: Answer) -> list[Block]:
    """As many problems are told in full as will fit."""
    if not answer.results.tables:
        return [Text(line, "verdict") for line in answer.results.verdicts]
    for in_full in range(_MOST_PROBLEMS, -1, -1):
        for is_terse in (False, True):
            blocks = list(_screenful(answer, in_full, is_terse))
            if sum(map(_lines_of, blocks)) <= MOST_LINES:
                return blocks
    return blocks


def _lines_of(block: Block) -> int:
    texts = block.lines if isinstance(block, Point) else [getattr(block, "text", "")]
    return sum(max(1, len(textwrap.wrap(text, NARROWEST_TERMINAL))) for text in texts)


def _screenful(answer: Answer, in_full: int, is_terse: bool) -> Iterator[Block]:
    yield Text(f"{answer.game_title}: {_tally(answer)}", "verdict")
    for block in _problems(answer, in_full, is_terse):
        yield from [block] if is_terse else [Text(""), block]
    yield Text("")
    for standing, title in _HEADINGS.items():
        if headings := _headings(answer, standing):
            yield Point(f"{title}:", f"{', '.join(headings).lower()}.")
    yield from _warnings(answer)
    yield Text(_footing(answer), "note")
    yield Text(f"Pictures, games to watch and more: {answer.scope.run.path / 'report.html'}")


def _headings(answer: Answer, standing: str) -> list[str]:
    """A check counts as fine only if all of it is."""
    checks = _rows(answer, "checks")
    own = dict.fromkeys(row["heading"] for row in checks if row["standing"] == standing)
    troubled = {row["heading"] for row in checks if row["standing"] != FINE}
    return [heading for heading in own if standing != FINE or heading not in troubled]


def _tally(answer: Answer) -> str:
    if not (problems := _rows(answer, "problems")):
        return "nothing is shown to be wrong."
    cured = sum(row["result"] == CURED for row in problems)
    found = counted(len(problems), "problem")
    return f"{found} confirmed on fresh deals, {cured or 'none'} with a proven cure."


def _problems(answer: Answer, in_full: int, is_terse: bool = False) -> Iterator[Block]:
    problems = _rows(answer, "problems")
    yield from (_point(answer, row, is_terse) for row in problems[:in_full])
    for row in problems[in_full:_MOST_PROBLEMS]:
        yield Point(f"{row['rank']}. {row['problem']}", row["cure"])
    if others := [row["problem"] for row in problems[_MOST_PROBLEMS:]]:
        more = f" And {len(others) - _MOST_NAMED} more." * (len(others) > _MOST_NAMED)
        yield Point("Also:", " ".join(others[:_MOST_NAMED]) + more)
    yield from _side_effects(answer)
    yield from _review_again(answer)


def _point(answer: Answer, row: Row, is_terse: bool = False) -> Point:
    sureness, command = row["sureness"], row["command"]
    if is_terse:
        sureness, command = "" if row["matters"] else MAY_BE_SMALL, ""
    advice = f"{row['cure']} {row['outcome']}"
    lead, text = f"{row['rank']}. {row['problem']}", f"{row['evidence']} {sureness}"
    page = answer.scope.run.path / row["replay"] if row["replay"] else None
    return Point(lead, text.strip(), advice.strip(), command, page)


def _side_effects(answer: Answer) -> Iterator[Block]:
    effects, problems = _rows(answer, "side_effects"), _rows(answer, "problems")
    counts = list(dict.fromkeys(row["players"] for row in effects))
    for players in counts:
        cures = [row for row in problems if row["players"] == players and row["settings"]]
        if not any(row["result"] in (CURED, HELPED) for row in cures):
            continue
        by_measure: dict[str, str] = {}
        for row in effects:
            if row["players"] == players and row["stands_out"]:
                by_measure.setdefault(row["measure"], row["words"])
        shown = list(by_measure.values())
        more = f"; and {len(shown) - _MOST_SIDE_EFFECTS} more" * (len(shown) > _MOST_SIDE_EFFECTS)
        ranks = listed([str(row["rank"]) for row in cures])
        which = f"cures {ranks}, tried together" if len(cures) > 1 else f"cure {ranks}"
        told = "; ".join(shown[:_MOST_SIDE_EFFECTS]) or "none shown"
        yield Point(f"Side effects of {which}:", f"{told}{more}.")


def _warnings(answer: Answer) -> Iterator[Text]:
    """The ranges allow for the luck of training, so it needs no warning here."""
    yield from (Text(line, "warning") for line in answer.warnings if short_form(line) == line)


def _first_arms(answer: Answer) -> list[Arm]:
    scope = answer.scope
    return [scope.arm(cell) for cell in scope.cells if cell.role["stage"] == SCREENING.name]


def _footing(answer: Answer) -> str:
    """Whether a finding is the game's, or might be the players' or a stand-in's."""
    run, study = answer.scope.run, answer.scope.study
    names = listed(list(dict.fromkeys(study.outcome["players"].values())))
    kind = "bots" if hints_of(study.game).plays_to_the_limit else "an assumed model of people"
    used = components(run, study.game, _first_arms(answer))
    made_up = [row["component"].split(".")[0] for row in used if row["origin"] == "stand-in"]
    footing = f"{run.games_played:,} games were played by {kind} ({names})"
    if made_up:
        stand_ins = listed(list(dict.fromkeys(made_up)))
        return f"{footing}, with stand-in {stand_ins}. None of this is a fact about the real game."
    return f"{footing}. People may play otherwise."


def in_a_report(answer: Answer) -> Iterator[Block]:
    yield Heading(f"Review of {answer.game_title}", 1)
    if not answer.results.tables:
        yield from in_the_terminal(answer)
        return
    yield Text(sentence(_tally(answer).removesuffix(".")), "verdict")
    is_crowded = len(_rows(answer, "problems")) > _MOST_AT_LENGTH
    yield from _problems(answer, _MOST_PROBLEMS, is_terse=is_crowded)
    yield from _standings(answer)
    yield from _warnings(answer)
    yield Text(f"{_footing(answer)} {_BRACKETS}", "note")
    yield EndOfOpening()
    yield from _problem_parts(answer)
    yield Heading("Detail")
    yield from _detail(answer)
    yield Text(" ".join(caveats(answer.scope.run, answer.scope.study.game, _first_arms(answer))))


def _standings(answer: Answer) -> Iterator[Block]:
    for standing, title in _HEADINGS.items():
        if points := list(_checks(answer, standing)):
            yield Heading(title, 3)
            yield from points


def _checks(answer: Answer, standing: str) -> Iterator[Point]:
    checks = _rows(answer, "checks")
    for heading in dict.fromkeys(row["heading"] for row in checks if row["standing"] == standing):
        fellows = [row for row in checks if row["heading"] == heading]
        own = [row for row in fellows if row["standing"] == standing]
        is_by_count = len({row["players"] for row in fellows if pd.notna(row.get("players"))}) > 1
        if standing == FINE and all(pd.notna(row.get("nearness")) for row in own):
            counts = listed([str(count) for count in sorted({int(row["players"]) for row in own})])
            rest = "otherwise, " * (len(own) < len(fellows))
            opening = f"with {counts} players, " if is_by_count else rest
            texts = [opening + max(own, key=lambda row: row["nearness"])["text"]]
        else:
            texts = list(dict.fromkeys(_seen(row, is_by_count) for row in own))
        more = f"; and {len(texts) - _MOST_NAMED} more" * (len(texts) > _MOST_NAMED)
        yield Point(f"{heading}:", f"{'; '.join(texts[:_MOST_NAMED])}{more}.", is_minor=True)


def _seen(row: Row, is_by_count: bool) -> str:
    has_count = is_by_count and pd.notna(row["where"])
    return f"with {row['where']}, {row['text']}" if has_count else row["text"]


def blocks(answer: Answer) -> Iterator[Block]:
    """All that a review says, for --full and for a report that it shares with other studies."""
    yield from _problem_parts(answer)
    yield from _side_effects(answer)
    yield from _review_again(answer)
    yield from _standings(answer)
    yield from _detail(answer)


def _problem_parts(answer: Answer) -> Iterator[Block]:
    for row in _rows(answer, "problems"):
        yield from _problem_part(answer, row)


def _detail(answer: Answer) -> Iterator[Block]:
    tables = answer.results.tables
    if (frame := tables.get("side_effects")) is not None:
        columns = {"Players": "players", "Measure": "label"}
        columns |= {"As it is": numbers(frame, "baseline"), "Mended": numbers(frame, "changed")}
        columns |= {"Change": with_interval(frame, signed=True), "Deals": deals(frame)}
        yield table("All that was watched for side effects", frame, columns, detail=True)
    columns = {"Check": "heading", "With": "where", "Standing": "standing", "Seen": "text"}
    yield table("Every check", tables["checks"], columns, detail=True)
    if beaten := answer.scope.study.outcome["beaten"]:
        yield Text(
            f"In an audition, the players chosen were not bettered by {listed(beaten)}. A scripted "
            "player does not adapt to a cure. If one that follows a simple plan was chosen, that "
            "plan may be dominant.",
            "note",
        )


def _problem_part(answer: Answer, row: Row) -> Iterator[Block]:
    tables, run = answer.results.tables, answer.scope.run
    yield Heading(f"{row['rank']}. {row['problem'].removesuffix('.')}")
    yield replace(_point(answer, row), lead="")
    frame = tables["pictures"].query(f"rank == {row['rank']}")
    first = frame.iloc[0]
    axis = first["axis"] + " (%)" * (first["unit"] == SHARE)
    options = {"series": "rules", "line": first["line"], "line_label": first["line_label"]}
    yield chart(first["axis"], "intervals", frame, "label", axis, **options)
    command = command_line(["simlab", "replay", str(run.path), str(row["game_id"])])
    yield Point("", "The game to watch, in the terminal:", command=command, is_minor=True)
    if "cures_tried" in tables and len(
        tried := tables["cures_tried"].query(f"rank == {row['rank']}")
    ):
        columns = {"Change": "change", "Then": "outcome", "Deals": deals(tried)}
        note = "These are first looks by players who had not adapted, so luck has a part in them."
        yield Fold("The cures that were tried", [table("", tried, columns), Text(note, "note")])


def _review_again(answer: Answer) -> Iterator[Point]:
    """Cures for one player count may not suit another."""
    cured = [row for row in _rows(answer, "problems") if row["result"] in (CURED, HELPED)]
    change = {key: value for row in cured for key, value in row["settings"].items()}
    scope = with_settings(answer.scope, change)
    if change and (words := same_study_again(scope, scope.study.kind, scope.study.part.policies)):
        yield Point("A cure can move a problem, so review again:", command=command_line(words))

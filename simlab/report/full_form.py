"""The full summary and the full report, and the parts that their short forms share."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import tomli_w

from simlab.engine.orders import BAN_SHIFT, RANDOM_BANS
from simlab.engine.settings import show
from simlab.experiment.model import Targets
from simlab.experiment.plan import assignments
from simlab.prose import counted
from simlab.report.answer import Answer
from simlab.report.answers import MOST_FINDINGS, findings
from simlab.report.commands import policy_functions
from simlab.report.document import Block, EndOfOpening, Findings, Heading, Table, Text, table
from simlab.report.studies import robust
from simlab.report.training_luck import more_learners
from simlab.report.weak_players import report_card_lines, tiers_pointer
from simlab.shell import command_line
from simlab.stats.learners import learner_count
from simlab.stats.scope import MARGINS
from simlab.store.provenance import caveats, components
from simlab.store.run import Run
from simlab.studies.registry import load_study

_OF_STUDIES = (RANDOM_BANS.key, BAN_SHIFT.key)
NO_ANSWER = "No finished games give an answer yet."


def summary_blocks(run: Run, answers: list[Answer]) -> Iterator[Block]:
    yield from poor_players(answers)
    yield Text(run_line(run))
    if run.partial:
        yield Text(run.partial_warning, "warning")
    for answer in answers:
        yield from study_blocks(answer)
    yield method(answers)
    yield from report_cards(answers, in_full=True)
    for game in run.game_names:
        yield from caveat_blocks(run, game)


def poor_players(answers: Sequence[Answer]) -> Iterator[Block]:
    """It comes before all else, once for each game."""
    lines = {one.game_title: one.poor_players for one in reversed(answers) if one.poor_players}
    yield from (Text(f"{title}. {line}", "warning") for title, line in reversed(lines.items()))


def report_cards(answers: Sequence[Answer], in_full: bool) -> Iterator[Block]:
    lines = (line for one in answers for line in report_card_lines(one.baseline, in_full))
    yield from (Text(line, "note") for line in dict.fromkeys(lines))


def run_line(run: Run) -> str:
    note = f' ("{run.note}")' if run.note else ""
    return f"Run {run.path}{note}: {counted(run.games_played, 'game')}, seed {run.plan.seed}."


def study_title(answer: Answer) -> str:
    study = answer.scope.study
    retested = ", re-tested under other assumptions" if study.variations else ""
    return f"{answer.game_title}: {answer.report.title}{retested}"


def study_heading(answer: Answer) -> Iterator[Block]:
    """The user's question is the heading, so that the answer is the first sentence."""
    study = answer.scope.study
    asked = study.part.question and f"{answer.game_title}: {study.part.question}"
    yield Heading(asked or study_title(answer))
    if study.part.set:
        yield Text(f"Played with {assignments(study.part.set)}.")


def study_blocks(answer: Answer) -> Iterator[Block]:
    results = answer.results
    yield from study_heading(answer)
    if stopped := short_of_precision(answer):
        yield Text(stopped, "warning")
    yield from (Text(line.text, "verdict") for line in answer.lines)
    yield from (Text(line.text, "warning") for line in answer.warnings)
    if pointer := tiers_pointer(answer.scope):
        yield Text(pointer, "note")
    if results.tables:
        yield from answer.report.blocks(answer)
        yield from robust.blocks(answer)
    elif not answer.lines:
        yield Text(NO_ANSWER)


def short_of_precision(answer: Answer) -> str:
    study = answer.scope.study
    if study.outcome.get("precision_reached") is not False:
        return ""
    width = (
        f"the widest range is +/-{100 * study.outcome['half_width']:.2g} percentage points, "
        f"not the {100 * (study.part.precision or 0):g} asked for."
    )
    if study.outcome.get("needs_learners"):
        return f"Play stopped short of --precision: {width} {more_learners(answer.scope)}"
    return (
        f"Play stopped short of --precision, at the cap of {study.part.max_games:,} games or "
        f"for want of any result: {width}"
    )


def method(answers: Sequence[Answer]) -> Text:
    setups = (arm.setup for answer in answers for arm in answer.scope.run.plan.arms)
    training = ""
    if learner_count(setups):
        training = (
            " They also cover the luck of training: players whose training differs by luck share "
            "out the deals, and an interval is at least as wide as their differences warrant."
        )
    return Text(
        "Brackets hold 95% intervals. Their unit is the deal: one game's luck, which all arms "
        f"(set-ups) share.{training} Verdicts allow for the number of things tested. An effect "
        "'matters' if its whole interval lies beyond the margin, and is 'too small to matter' if "
        f"it lies within it. The margin is {margins_in_words(answers)} (see --target).",
        "note",
    )


def margins_in_words(answers: Sequence[Answer]) -> str:
    return "; or ".join(dict.fromkeys(_margins(answer.scope.targets) for answer in answers))


def _margins(targets: Targets) -> str:
    seats = f" ({100 * targets.seat_edge:g} for seats)" if targets.seat_edge else ""
    return (
        f"{100 * targets.margin:g} percentage points{seats}, {targets.points_margin:g} points "
        f"of score, {MARGINS['rounds']:g} rounds, {MARGINS['minutes']:g} minutes, or "
        f"{MARGINS['count']:g} events a game"
    )


def caveat_blocks(run: Run, game: str) -> Iterator[Block]:
    yield Text(f"{run.plan.games[game].title}. {' '.join(caveats(run, game))}", "note")


def finding_blocks(answers: Sequence[Answer]) -> Iterator[Block]:
    found = findings(answers)
    yield Heading("Findings")
    if not found:
        yield Text(
            "Nothing is shown to matter. That is no proof of balance: see what can't be told yet."
        )
        return
    yield from ranked_blocks(found)


def ranked_blocks(found: Sequence[dict[str, Any]]) -> Iterator[Block]:
    yield Findings(found[:MOST_FINDINGS], len(found[MOST_FINDINGS:]))
    if len(found) > MOST_FINDINGS:
        frame = pd.DataFrame(found[MOST_FINDINGS:])
        columns = {"Game": "title", "Finding": "finding", "Robustness": "robustness"}
        columns |= {"Caution": "caution"}
        yield table(f"{len(frame)} further findings", frame, columns, detail=True)


def report_blocks(runs: Sequence[Run], answers: Sequence[Answer]) -> Iterator[Block]:
    yield from report_heading(runs)
    yield from poor_players(answers)
    yield from finding_blocks(answers)
    yield EndOfOpening()
    yield Heading("What was simulated")
    yield from simulated_blocks(runs)
    yield method(answers)
    yield from report_cards(answers, in_full=True)
    for answer in in_report_order(answers):
        yield from study_blocks(answer)
    yield from reproduction_blocks(runs)


def report_heading(runs: Sequence[Run]) -> Iterator[Block]:
    titles = dict.fromkeys(game.title for run in runs for game in run.plan.games.values())
    yield Heading(f"Balance report: {' and '.join(titles)}", 1)
    yield from (
        Text(f"{run.path}: {run.partial_warning}", "warning") for run in runs if run.partial
    )


def simulated_blocks(runs: Sequence[Run]) -> Iterator[Block]:
    for run in runs:
        yield Text(
            f"{run.path}: {counted(run.games_played, 'game')}, seed {run.plan.seed}, simlab "
            f"{run.version}."
        )
        for game in run.game_names:
            yield from (
                Text(block.text) for block in caveat_blocks(run, game) if isinstance(block, Text)
            )
            yield from _inventory(run, game)


def in_report_order(answers: Sequence[Answer]) -> list[Answer]:
    games = list(dict.fromkeys(answer.scope.study.game for answer in answers))

    def place(answer: Answer) -> tuple[int, int]:
        study = answer.scope.study
        return games.index(study.game), answer.report.place

    return sorted(answers, key=place)


def reproduction_blocks(runs: Sequence[Run]) -> Iterator[Block]:
    yield Heading("To reproduce this")
    for run in runs:
        yield from _reproduction(run)


def _inventory(run: Run, game: str) -> Iterator[Table]:
    title = run.plan.games[game].title
    if used := components(run, game):
        yield table(
            f"{title}: components",
            pd.DataFrame(used),
            {"Component": "component", "Origin": "origin", "File": "file"},
            detail=True,
        )
    values: dict[str, dict[str, None]] = {}
    # What a study does to its one changed seat is told in that study's own part.
    subjects = {load_study(study.kind).subject_name for study in run.plan.studies}
    subjects -= {name for study in run.plan.studies for name in study.part.policies}
    # The plan would also list today's defaults for settings that are newer than the run.
    for arm in run.manifest["games"][game]["arms"]:
        dials = {
            f"policy.{policy['name']}.{dial}": value
            for policy in arm["lineup"]
            if policy["name"] not in subjects
            for dial, value in policy["dials"].items()
        }
        for key, value in {**arm["settings"], **dials}.items():
            if value != "" and key not in _OF_STUDIES:
                values.setdefault(key, {})[show(value)] = None
    settings = pd.DataFrame(
        {
            "Setting": list(values),
            "Values played": [", ".join(played) for played in values.values()],
        }
    )
    yield Table(f"{title}: settings and dials", settings, detail=True)


def _reproduction(run: Run) -> Iterator[Block]:
    if any(study.part.precision for study in run.plan.studies):
        yield Text(
            "If this run was extended, a repeat may stop at another number of games.", "note"
        )
    if run.plan.command:
        yield Text(command_line(run.plan.command), "code")
        return
    parts = [
        study.part.model_dump(mode="json", exclude_defaults=True) for study in run.plan.studies
    ]
    functions = (name for study in run.plan.studies for name in policy_functions(run, study))
    if names := ", ".join(dict.fromkeys(functions)):
        yield Text(
            f"These policies were Python functions: {names}. Their code is in the run's "
            "manifest.json. Save each as a .py file, and name that file below."
        )
    yield Text("Save this as experiment.toml, and give it to `simlab run`:")
    yield Text(tomli_w.dumps({"seed": run.plan.seed, "run": parts}), "code")

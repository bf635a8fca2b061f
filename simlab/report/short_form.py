"""The summary and the report as they are by default: the answer first, in everyday words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from simlab.outputs import keeping_edits
from simlab.report import full_form as reporting
from simlab.report.answer import Answer
from simlab.report.answers import MOST_FINDINGS, findings
from simlab.report.document import Block, EndOfOpening, Fold, Heading, Text
from simlab.report.folding import split_off_detail
from simlab.report.open_questions import open_questions
from simlab.report.studies import robust
from simlab.report.weak_players import tiers_pointer
from simlab.store.run import Run

_NO_FINDING = "Nothing is shown to matter. That is no proof of balance."
_BRACKETS = "Brackets give the range in which the true figure very likely lies."


def short_summary(
    run: Run, answers: Sequence[Answer], tabled: Sequence[Answer] | None = None
) -> Iterator[Block]:
    """Of several studies, those in `tabled` get a part of their own. By default all do."""
    own = answers[0].report.own_summary if len(answers) == 1 else None
    yield from () if own else reporting.poor_players(answers)
    if run.partial:
        yield Text(run.partial_warning, "warning")
    if own:
        yield from own(answers[0])
        return
    if len(answers) == 1:
        yield from reporting.study_heading(answers[0])
        yield from _verdicts(answers[0])
        yield from _doubts(answers)
        yield from _evidence(answers[0])
        yield from reporting.report_cards(answers, in_full=False)
    else:
        yield from _opening(answers)
        yield from _study_parts(answers if tabled is None else tabled)
    yield from _caveats([run])
    yield _key(answers)
    yield Text(f"{reporting.run_line(run)} For every table and verdict, add --full.", "note")


def short_report(runs: Sequence[Run], answers: Sequence[Answer]) -> Iterator[Block]:
    if own := answers[0].report.own_report if len(answers) == 1 else None:
        heading, verdict, *rest = own(answers[0])
        stopped = [Text(runs[0].partial_warning, "warning")] if runs[0].partial else []
        yield from (heading, verdict, *stopped, *rest)
    else:
        yield from reporting.report_heading(runs)
        yield from reporting.poor_players(answers)
        yield from _opening(answers)
        yield from _caveats(runs)
        yield _key(answers)
        yield EndOfOpening()
        yield from _study_parts(reporting.in_report_order(answers))
    yield from reporting.reproduction_blocks(runs)
    simulated = [*reporting.simulated_blocks(runs), reporting.method(answers)]
    simulated += reporting.report_cards(answers, in_full=True)
    yield Fold("What was simulated, and how it was judged", simulated)


def write_run_report(run: Run, answers: Sequence[Answer], full: bool = False) -> Path:
    from simlab.report.pages import write_page  # it imports matplotlib

    blocks = reporting.report_blocks([run], answers) if full else short_report([run], answers)
    path = run.path / "report.html"
    with keeping_edits():
        write_page(list(blocks), path)
    return path


def _opening(answers: Sequence[Answer]) -> Iterator[Block]:
    found = findings(answers)
    leads = list(_leads(answers))
    yield Heading("Findings")
    yield from leads
    if found:
        yield from reporting.ranked_blocks(found)
    elif not leads or any(answer.results.findings for answer in answers):
        yield Text(_NO_FINDING)
    yield from _doubts(answers)


def _leads(answers: Sequence[Answer]) -> Iterator[Block]:
    """The answers that a list of findings would miss: a lone study's, and a search's."""
    for answer in answers:
        if len(answers) == 1 or not answer.results.findings:
            title = f"{answer.game_title}. " if len(answers) > 1 else ""
            lines = [line.short for line in answer.lines if line.short and not line.is_a_finding]
            yield from (Text(title + line, "verdict") for line in lines[:MOST_FINDINGS])


def _verdicts(answer: Answer) -> Iterator[Block]:
    yield from (Text(line.short, "verdict") for line in answer.lines if line.short)
    if not (answer.results.tables or answer.lines):
        yield Text(reporting.NO_ANSWER)


def _doubts(answers: Sequence[Answer]) -> Iterator[Block]:
    if undecided := open_questions(answers):
        yield Text(undecided, "verdict")
    yield from _warnings(answers)


def _warnings(answers: Sequence[Answer]) -> Iterator[Block]:
    """Each is given once for a game, even if the studies would follow it up differently."""
    alike: dict[tuple[str, str], list[tuple[Answer, str]]] = defaultdict(list)
    for answer in answers:
        lines = [reporting.short_of_precision(answer), *(line.short for line in answer.warnings)]
        for line in filter(None, lines):
            alike[answer.game_title, line.partition(": simlab ")[0]].append((answer, line))
    for (answer, line), *others in alike.values():
        where = answer.game_title if others else reporting.study_title(answer)
        yield Text(f"{where}. {line}" if len(answers) > 1 else line, "warning")


def _study_parts(answers: Sequence[Answer]) -> Iterator[Block]:
    for answer in answers:
        yield from reporting.study_heading(answer)
        is_all_open = answer.lines and not any(line.short for line in answer.lines)
        if is_all_open and len(answers) > 1:  # a lone study's answer has opened the page
            yield Text(open_questions([answer]) or answer.lines[0].text, "verdict")
        yield from _verdicts(answer)
        yield from _evidence(answer)


def _evidence(answer: Answer) -> Iterator[Block]:
    lines = (*answer.lines, *answer.warnings)
    detail: list[Block] = [Text(line.text) for line in lines if line.short != line.text]
    if answer.results.tables:
        for blocks in (answer.report.blocks, robust.blocks):
            shown, folded = split_off_detail(blocks(answer))
            yield from shown
            detail += folded
    if pointer := tiers_pointer(answer.scope):
        yield Text(pointer, "note")
    if detail:
        yield Fold("More on this study", detail)


def _caveats(runs: Sequence[Run]) -> list[Block]:
    games = ((run, game) for run in runs for game in run.game_names)
    return list(dict.fromkeys(block for one in games for block in reporting.caveat_blocks(*one)))


def _key(answers: Sequence[Answer]) -> Text:
    return Text(
        f"{_BRACKETS} An effect matters if it is shown to exceed "
        f"{reporting.margins_in_words(answers)} (see --target).",
        "note",
    )

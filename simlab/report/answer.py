"""A study's answer, and what each study's file of wording declares as its `REPORT`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from simlab.experiment.plan import setting_of
from simlab.report.document import Block
from simlab.report.wording import Line
from simlab.stats.finding import Finding, Standing
from simlab.stats.scope import Results, Scope
from simlab.studies.robust.analysis import Robustness

SIZE_IN_DOUBT = "This is real, but its size is uncertain: it may be too small to act on."


@dataclass(frozen=True, kw_only=True)
class StudyReport:
    #: To follow the game's title.
    title: str
    blocks: Callable[["Answer"], Iterable[Block]]
    #: The answer in sentences, the most telling first.
    lines: Callable[["Answer"], Iterable[str | Line]] = lambda answer: ()
    #: A finding with its size and interval; and what to call it, such as "seat 1's edge".
    sentence: Callable[[Scope, Finding], str] = lambda scope, finding: finding.subject
    name: Callable[[Finding], str] = lambda one: f"the effect of {one.topic} {one.subject}"
    #: The tables that hold sentences. They join those of the results.
    tables: Callable[["Answer"], Mapping[str, pd.DataFrame]] = lambda answer: {}
    #: Of what could make the answer wrong.
    warnings: Callable[[Scope], Iterable[str]] = lambda scope: ()
    #: In a report of several studies, the lower comes first.
    place: int = 100
    #: In place of the usual short summary and report, where it is a run's only study.
    own_summary: Callable[["Answer"], Iterable[Block]] | None = None
    own_report: Callable[["Answer"], Iterable[Block]] | None = None
    #: With this, a run gets report.html as it ends, after these further files.
    write_files: Callable[["Answer"], None] | None = None


@dataclass
class Answer:
    scope: Scope
    results: Results
    report: StudyReport
    #: Only the arms that play the game as it stands, with the study's usual players.
    baseline: Scope
    #: A finding in words.
    sentence: Callable[[Finding], str]
    lines: list[Line] = field(default_factory=list)
    checked: list[Robustness] = field(default_factory=list)
    #: Of a wrong answer. `weakness` is the one among them that warns of weak players, if any.
    warnings: list[Line] = field(default_factory=list)
    weakness: str = ""
    #: If the learned players failed their report card.
    poor_players: str = ""

    @property
    def game_title(self) -> str:
        return self.scope.run.plan.games[self.scope.study.game].title

    @property
    def verdicts(self) -> list[str]:
        """All that it says in sentences."""
        texts = [self.poor_players, *(line.text for line in (*self.lines, *self.warnings))]
        return list(filter(None, texts))

    def told(self, finding: Finding) -> str:
        """Its sentence, and the doubt about its size if there is one."""
        doubt = f" {SIZE_IN_DOUBT}" if finding.standing is Standing.REAL else ""
        return self.sentence(finding) + doubt

    def line(self, finding: Finding, before: str = "", after: str = "") -> Line:
        text = f"{before} {self.told(finding)} {after}".strip()
        return Line(text, is_a_finding=finding.is_reported)

    def rows(self, table: str) -> list[dict[str, Any]]:
        """None stands for an empty cell."""
        frame = self.results.tables.get(table)
        return (
            []
            if frame is None
            else frame.astype(object).where(frame.notna(), None).to_dict("records")
        )


def context_keys(answer: Answer, frame: pd.DataFrame) -> list[str]:
    return [key for key in answer.scope.cells[0].context if key in frame]


def context_columns(answer: Answer, frame: pd.DataFrame) -> dict[str, str]:
    return {key.capitalize(): key for key in context_keys(answer, frame)}


def with_table(answer: Answer, frame: pd.DataFrame) -> pd.DataFrame:
    """Adds `table`: the player count, and the story if there is one, in words."""
    contexts = frame[context_keys(answer, frame)].to_dict("records")
    return frame.assign(table=[setting_of(context) for context in contexts])


def per_table(answer: Answer, name: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """The table of that name, if there is one, cut by player count and variant."""
    if name in answer.results.tables:
        yield from with_table(answer, answer.results.tables[name]).groupby("table", sort=False)

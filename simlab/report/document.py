"""A document as blocks, which the terminal, HTML and Markdown each show in their own way."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from simlab.engine.settings import show
from simlab.errors import printable
from simlab.prose import counted
from simlab.report.wording import number, span
from simlab.stats.finding import MOST_GAMES_ADVISED, Standing, standing_of
from simlab.stats.learners import BEYOND_CHANCE

#: A line may break before one, but not within it.
INTERVAL = re.compile(r"\([-+\d.%]+ to [-+\d.%]+\)")
CHANGE_IN_POINTS = "Change (percentage points)"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str
    #: `plain`, `headline`, `verdict`, `note`, `warning` or `code`.
    style: str = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    #: Text, ready to show.
    cells: pd.DataFrame
    #: Details that the terminal leaves out, and that a report folds away.
    detail: bool = False
    #: It stays in the short form. Of a study that marks none, the first does.
    main: bool = False
    #: In HTML, a click on a heading sorts by the number or word that its cells begin with.
    is_sortable: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    #: Gives a matplotlib figure. It is called only where pictures are shown.
    draw: Callable[[], Any]
    #: What it shows or, if that is slow to work out, a function that gives it.
    source: pd.DataFrame | Callable[[], pd.DataFrame]

    @property
    def data(self) -> pd.DataFrame:
        return self.source if isinstance(self.source, pd.DataFrame) else self.source()


@dataclass(frozen=True)
class Findings:
    rows: Sequence[Mapping[str, Any]]
    #: How many lesser ones there are. The terminal cannot unfold their table, so it counts them.
    more: int = 0


class Link(NamedTuple):
    text: str
    file: Path


@dataclass(frozen=True)
class Point:
    """A lead in bold that its text runs on from, and what to do about it."""

    lead: str
    text: str = ""
    advice: str = ""
    command: str = ""
    #: The terminal shows it only where there is no text or advice.
    link: Link | None = None
    is_minor: bool = False

    @property
    def lines(self) -> list[str]:
        """As the terminal has it."""
        further = (f"   {line}" for line in (self.advice, self.command) if line)
        text = self.text or (self.link.text if self.link and not self.advice else "")
        return [f"{self.lead} {text}".strip(), *further]


@dataclass(frozen=True)
class Fold:
    """HTML shows its blocks on a click. The terminal and Markdown leave them out."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class EndOfOpening:
    """In HTML the contents follow it, and in print a new page."""


Block = Heading | Text | Table | Chart | Findings | Point | Fold | EndOfOpening


def grounds(finding: Mapping[str, Any]) -> str:
    """What a finding rests on."""
    return (
        f"Played by {finding['policies']} on {counted(finding['deals'], 'deal')}; "
        f"{finding['robustness']}. {finding['caution']}"
    ).rstrip()


def chart(title: str, kind: str, frame: pd.DataFrame, *arguments: Any, **options: Any) -> Chart:
    """`kind` names a function of `charts`, which is imported only when something is drawn."""
    return Chart(
        title[:1].upper() + title[1:],
        lambda: getattr(import_module("simlab.report.charts"), kind)(frame, *arguments, **options),
        frame,
    )


def cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return show(value)


def with_interval(frame: pd.DataFrame, signed: bool = False) -> pd.Series:
    """Each row's estimate and interval in one text."""
    texts = [
        f"{number(row.estimate, row.unit, signed)} ({span(row.low, row.high, row.unit, signed)})"
        if math.isfinite(row.estimate)
        else "no game shows it"
        for row in frame.itertuples()
    ]
    return pd.Series(texts, index=frame.index, dtype=object)


def numbers(frame: pd.DataFrame, column: str, unit: str | None = None) -> pd.Series:
    units = frame["unit"] if unit is None else [unit] * len(frame)
    return pd.Series(
        [number(v, u) for v, u in zip(frame[column], units, strict=True)], index=frame.index
    )


def deals(frame: pd.DataFrame) -> pd.Series:
    return frame["deals"].map("{:,}".format)


def sample_size(frame: pd.DataFrame) -> str:
    least, most = frame["deals"].min(), frame["deals"].max()
    return counted(most, "deal") if least == most else f"{least:,} to {most:,} deals"


def _games_advised(needed: float) -> str:
    if pd.isna(needed) or needed > MOST_GAMES_ADVISED:
        return ""
    return f" (~{int(needed):,} games)"


def verdicts(frame: pd.DataFrame) -> pd.Series:
    if "verdict" not in frame:
        return pd.Series("", index=frame.index)
    needed = frame["games_needed"].map(_games_advised)
    if "needs_learners" in frame:
        needed = needed.mask(frame["needs_learners"].eq(True), " (needs more learners)")
    told = pd.Series(list(map(standing_of, frame.to_dict("records"))), frame.index, dtype=object)
    is_slight = (told == Standing.OPEN) & frame["is_real"].eq(True)
    return told.fillna("").mask(is_slight, "real, but seems small") + needed


def _disputed(frame: pd.DataFrame) -> pd.Series:
    """The learners' range, in the rows where they disagree beyond chance."""
    texts = pd.Series("", index=frame.index, dtype=object)
    if "learners" in frame:
        is_disputed = frame["learners_chance"] < BEYOND_CHANCE / len(frame)
        is_change = "baseline" in frame or "how" in frame or "assumption" in frame
        texts[is_disputed] = [
            span(row.learners_low, row.learners_high, row.unit, is_change)
            for row in frame[is_disputed].itertuples()
        ]
    return texts


def table(
    title: str,
    frame: pd.DataFrame,
    columns: Mapping[str, Any],
    detail: bool = False,
    main: bool = False,
) -> Table:
    """`columns` gives each heading its column's name, or its texts. Absent and empty ones go."""
    columns = {**columns, "Learners give": _disputed(frame)}
    cells = {
        heading: (frame[source] if isinstance(source, str) else source).map(cell)
        for heading, source in columns.items()
        if not isinstance(source, str) or source in frame
    }
    filled = {heading: texts for heading, texts in cells.items() if (texts != "").any()}
    return Table(title[:1].upper() + title[1:], pd.DataFrame(filled), detail, main)


def crossed(
    title: str,
    frame: pd.DataFrame,
    rows: Sequence[str],
    across: Any,
    texts: pd.Series,
    detail: bool = False,
    main: bool = False,
) -> Table:
    """A table with a column for each value of `across`, rows and columns in their first order."""
    rows = [row for row in rows if row in frame]
    found: dict[tuple[Any, ...], dict[str, str]] = {}
    headings = frame[across] if isinstance(across, str) else across
    for key, heading, text in zip(
        frame[rows].itertuples(index=False), headings, texts, strict=True
    ):
        named = {
            ("" if name == "label" else name if "." in name else name.capitalize()): cell(v)
            for name, v in zip(rows, key, strict=True)
        }
        found.setdefault(tuple(key), named)[f"{cell(heading)} "] = text
    return Table(title, pd.DataFrame(list(found.values())).fillna(""), detail, main)


def as_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""

    def inert(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return f"'{printable(value)}" if value.lstrip()[:1] in tuple("=+-@") else printable(value)

    return str(frame.map(inert).rename(columns=inert).to_csv(index=False, lineterminator="\n"))

"""Every study, by the name of its command and of its key in an experiment file.

A study's file is imported only when that study is asked for, so `simlab --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from simlab.studies.kind import StudyKind

#: What an experiment is when it names no study.
PLAIN = "run"
#: It has no arms of its own: it repeats those of the study beside it.
ROBUST = "robust"


class Entry(NamedTuple):
    #: It holds a `STUDY`.
    module: str
    #: The first line of the command's help.
    summary: str
    #: Whether `robust` can repeat it under other assumptions.
    can_be_retested: bool = True


STUDIES = {
    PLAIN: Entry("simlab.studies.run", "Play a game or an experiment file, and print win rates."),
    "review": Entry(
        "simlab.studies.review",
        "What is wrong with a game, and what cures it? Start here.",
        can_be_retested=False,
    ),
    "cards": Entry("simlab.studies.cards", "What is each card worth?"),
    "chapters": Entry(
        "simlab.games.woodlands.analysis.chapters",
        "How hard is each chapter of Woodlands, and why?",
    ),
    "compare": Entry("simlab.studies.compare", "Is a change better, worse, or can't one tell?"),
    "sweep": Entry(
        "simlab.studies.sweep",
        "Play every combination of some settings' values.",
        can_be_retested=False,
    ),
    "restrict": Entry(
        "simlab.studies.restrict", "What is a mechanism worth? One seat is forbidden it."
    ),
    "ladder": Entry(
        "simlab.studies.ladder", "Does skill win? A round-robin between policies, with ratings."
    ),
    "exploit": Entry(
        "simlab.studies.exploit",
        "Can the players be beaten, and how? A challenger takes one seat.",
        can_be_retested=False,
    ),
    ROBUST: Entry(
        "simlab.studies.robust",
        "Do the findings survive other readings, components and players?",
        can_be_retested=False,
    ),
    "tune": Entry(
        "simlab.studies.tune",
        "Search for the smallest change that meets your goals.",
        can_be_retested=False,
    ),
}


def load_study(name: str) -> "StudyKind":
    return import_module(STUDIES[name].module).STUDY

"""One command for all: what is wrong with a game, and what cures it."""

from typing import Annotated, Any

from pydantic import Field
from typer import Option

from simlab.inputs.toml import Model
from simlab.studies.common.flags import typed
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.subject import RESTRICTED
from simlab.studies.review import analysis, conduct, pages, sitting


class ReviewOptions(Model):
    effort: Annotated[float, Field(ge=0.01, le=1000)] = 1


def command(
    target: str,
    effort: Annotated[
        float | None,
        Option(metavar="N", help="N times the games, training and cures. 1 takes 2 to 8 minutes."),
    ] = None,
) -> dict[str, Any]:
    """It writes a report, and a game to watch for each problem, into the run's folder.

    Example: simlab review into-the-woods
    """
    return {"review": typed(effort=effort)}


STUDY = StudyKind(
    command=command,
    options=ReviewOptions,
    budget_options=("effort",),
    arms=conduct.first_arms,
    play_on=conduct.play_on,
    analyse=analysis.analyse,
    title="what is wrong, and what cures it",
    blocks=pages.blocks,
    own_summary=pages.in_the_terminal,
    own_report=pages.in_a_report,
    report_place=5,
    writes_report=True,
    chooses_policies=True,
    is_baseline=sitting.is_baseline,
    subject_name=RESTRICTED,
)

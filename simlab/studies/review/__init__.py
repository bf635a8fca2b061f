"""One command for all: what is wrong with a game, and what cures it."""

from typing import Annotated, Any

from pydantic import Field
from typer import Option

from simlab.inputs.toml import Model
from simlab.studies.design import RESTRICTED
from simlab.studies.flags import typed
from simlab.studies.kind import StudyKind
from simlab.studies.review import analysis, stages


class ReviewOptions(Model):
    effort: Annotated[float, Field(ge=0.01, le=1000)] = 1


def command(
    target: str,
    effort: Annotated[
        float | None,
        Option(metavar="N", help="N times the games, training and cures. 1 takes about 6 minutes."),
    ] = None,
) -> dict[str, Any]:
    """It writes a report, and a game to watch for each problem, into the run's folder.

    Example: simlab review into-the-woods --open
    """
    return {"review": typed(effort=effort)}


STUDY = StudyKind(
    command=command,
    options=ReviewOptions,
    budget_options=("effort",),
    arms=stages.first_arms,
    play_on=stages.play_on,
    budget=stages.budget,
    analyse=analysis.analyse,
    chooses_policies=True,
    is_baseline=analysis.is_baseline,
    subject_name=RESTRICTED,
)

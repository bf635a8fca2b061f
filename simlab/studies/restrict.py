"""What a mechanism is worth: what a seat loses when it alone is forbidden it."""

from typing import Any

from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Names
from simlab.experiment.plan import Cell
from simlab.inputs.toml import Model
from simlab.stats.finding import judged
from simlab.stats.headlines import capped_share
from simlab.stats.measures import contrast, of_first_policy
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.contexts import study_contexts
from simlab.studies.design import (
    RESTRICTED,
    cast_study_player,
    with_subject,
    with_subject_forbidden,
)
from simlab.studies.flags import Only, chosen, split, typed
from simlab.studies.kind import StudyKind
from simlab.studies.race import Budget, share_time
from simlab.studies.sample import payoff

#: The control's name in place of a mechanism's.
_NOTHING = "nothing"
#: A designer's game may have any number of tags, and be slow.
_BUDGET = Budget(300, 2000)


class RestrictOptions(Model):
    only: Names = []


def command(target: str, only: Only = None) -> dict[str, Any]:
    """Example: simlab restrict into-the-woods --only stealing,altar"""
    return {"restrict": typed(only=split(only, "--only"))}


def arms(builder: Builder) -> list[Cell]:
    game, only, cells = builder.setups.game, builder.setups.part.options.only, []
    cast_study_player(builder)
    for context in study_contexts(builder):
        ordinary = builder.setup(context)
        known = [restriction.name for restriction in game.restrictions_in(ordinary)]
        if len(builder.setups.cast) > 1:
            raise SimlabError("restrict sets one policy against its own twins: name only one.")
        free = with_subject(ordinary)
        cells.append(builder.cell(context, {"forbidden": _NOTHING}, free))
        for name in chosen(only, known, "mechanism"):
            bound = with_subject_forbidden(game, free, [name])
            cells.append(builder.cell(context, {"forbidden": name}, bound))
    if game.runs_users_code:
        share_time(builder, cells, _BUDGET)
    return cells


def analyse(scope: Scope) -> Results:
    results, rows = Results(), []
    tables = scope.by_players()
    # Each context's control comes first, and a tag may be called "nothing" too.
    controls = [cells[0] for _, cells in scope.by_context()]
    trials = [cell for cell in scope.cells if cell not in controls]
    names = list(dict.fromkeys(cell.role["forbidden"] for cell in trials))
    tests = len(tables) * len(names)
    for context, cells in tables:
        free = [cell for cell in cells if cell in controls]
        wanted = of_first_policy(payoff(scope, scope.arm(free[0])))
        margin, unit = scope.margin(wanted), wanted.unit
        capped = capped_share(scope, free)
        for name in names:
            bound = [c for c in cells if c.role["forbidden"] == name and c not in free]
            for found in contrast(scope.run, scope.pairs(bound, free), [wanted]) if bound else ():
                effect = found.estimate
                verdict = judged(effect, margin, tests, capped=capped)
                sides = {"baseline": found.baseline, "changed": found.changed}
                rows.append(
                    {
                        **context,
                        "forbidden": name,
                        **sides,
                        **estimate_columns(effect, unit),
                        **verdict,
                    }
                )
                results.findings.append(
                    scope.finding(
                        free[:1] + bound,
                        topic="mechanism",
                        subject=name,
                        context=context,
                        effect=effect,
                        margin=margin,
                        unit=unit,
                        reference=found.baseline,
                        tests=tests,
                        narrowing=("--only", name),
                    )
                )
    results.tables = frames({"restrictions": rows})
    return results


STUDY = StudyKind(
    command=command,
    options=RestrictOptions,
    arms=arms,
    analyse=analyse,
    subject_name=RESTRICTED,
)

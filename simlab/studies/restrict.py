"""What a mechanism is worth: what a seat loses when it alone is forbidden it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.model import Names
from simlab.experiment.plan import Cell
from simlab.inputs.toml import Model
from simlab.report.document import (
    CHANGE_IN_POINTS,
    Block,
    Text,
    chart,
    deals,
    numbers,
    table,
    verdicts,
    with_interval,
)
from simlab.stats.claims import CANT_TELL, TOO_SMALL, judged
from simlab.stats.headlines import capped_share
from simlab.stats.measures import SHARE, Measured, contrast
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.wording import Shortened, amount, number, setting_of
from simlab.studies.common.answer import Answer, per_table
from simlab.studies.common.arms import share_out_time, study_contexts
from simlab.studies.common.capped import capped_warnings
from simlab.studies.common.flags import Only, chosen, split, typed
from simlab.studies.common.habits import of_first_policy
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.subject import (
    RESTRICTED,
    cast_capable_player,
    is_own_game,
    who_played,
    with_subject,
    with_subject_forbidden,
    yardstick,
)

#: The control's name in place of a mechanism's.
_NOTHING = "nothing"
#: For a game of one's own: seconds on one core for all arms, and the most games for one.
_BUDGET = (300, 2000)


class RestrictOptions(Model):
    only: Names = []


def command(target: str, only: Only = None) -> dict[str, Any]:
    """Example: simlab restrict into-the-woods --only stealing,altar"""
    return {"restrict": typed(only=split(only, "--only"))}


def arms(builder: Builder) -> list[Cell]:
    game, only, cells = builder.setups.game, builder.setups.part.options.only, []
    cast_capable_player(builder)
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
    if is_own_game(game.name):
        share_out_time(builder, cells, *_BUDGET)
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
        wanted = of_first_policy(yardstick(scope, scope.arm(free[0])))
        margin, unit = scope.margin(wanted), wanted.unit
        capped, others = capped_share(scope, free), defaultdict(list)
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
                sentence = _sentence(context, name, found)
                results.claims.append(
                    scope.claim(
                        free[:1] + bound,
                        topic="mechanism",
                        subject=name,
                        context=context,
                        effect=effect,
                        margin=margin,
                        unit=unit,
                        sentence=sentence,
                        title=f"the effect of forbidding a seat '{name}'",
                        tests=tests,
                        narrowing=("--only", name),
                    )
                )
                if verdict["stands_out"]:
                    gain = " This policy does better without it." if effect.value > 0 else ""
                    results.verdicts.append(sentence + gain)
                else:
                    others[verdict["verdict"]].append(name)
        for verdict_name, note in ((TOO_SMALL, ", as this policy plays"), (CANT_TELL, "")):
            if named := ", ".join(others[verdict_name]):
                line = f"With {setting_of(context)}, {verdict_name}{note}: {named}."
                results.verdicts.append(Shortened(line) if verdict_name == CANT_TELL else line)
    results.tables = frames({"restrictions": rows})
    results.verdicts += who_played(scope) if rows else ()
    return results


def _sentence(context: Mapping[str, Any], name: str, found: Measured) -> str:
    unit = found.measure.unit
    rivals = " against its free twins" if context["players"] > 1 else ""
    return (
        f"With {setting_of(context)}, a seat that is forbidden '{name}' "
        f"{'wins' if unit == SHARE else 'scores'} {number(found.changed or 0, unit)}{rivals}, not "
        f"{number(found.baseline or 0, unit)}: {amount(found.estimate, unit, True)}."
    )


def blocks(answer: Answer) -> Iterator[Block]:
    for place, frame in per_table(answer, answer.results.tables["restrictions"]):
        for_wins = frame["unit"].iloc[0] == SHARE
        verb = "Wins" if for_wins else "Scores"
        yield chart(
            f"{place}: the forbidden seat's {'win share' if for_wins else 'score'}",
            "intervals",
            frame,
            "forbidden",
            CHANGE_IN_POINTS if for_wins else "Change (points)",
            line=0,
            line_label="no change",
        )
        columns = {
            "Forbidden": "forbidden",
            verb: numbers(frame, "changed"),
            f"{verb} if free": numbers(frame, "baseline"),
        }
        columns |= {
            "Change": with_interval(frame, True),
            "Deals": deals(frame),
            "Verdict": verdicts(frame),
        }
        yield table(f"{place}: one seat is forbidden a mechanism", frame, columns)
    yield Text("A cleverer player might work round the ban better, and lose less.", "note")


STUDY = StudyKind(
    command=command,
    options=RestrictOptions,
    arms=arms,
    analyse=analyse,
    title="what each mechanism is worth",
    blocks=blocks,
    report_place=30,
    subject_name=RESTRICTED,
    warnings=capped_warnings,
)

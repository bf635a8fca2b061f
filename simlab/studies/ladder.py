"""A round-robin: match-ups, ratings, dominant policies, cycles, and whether skill wins."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.plan import IDS_PER_ARM, Cell
from simlab.stats.finding import judged
from simlab.stats.headlines import CAPPED, MATCH_UPS, is_about_points
from simlab.stats.measures import SHARE, measure
from simlab.stats.ratings import ratings
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.kind import StudyKind
from simlab.studies.race import Budget, share_time
from simlab.studies.scores import add_leads, is_alone

_SHARE_OF_GAMES = 0.4
#: On one core, for a ladder at every player count.
_SECONDS = 420


def command(target: str) -> dict[str, Any]:
    """Example: simlab ladder woodlands --policies novice,family,expert"""
    return {"ladder": {}}


def arms(builder: Builder) -> list[Cell]:
    setups = builder.setups
    setups.cast = list(dict.fromkeys(setups.part.policies or setups.game.ladder))
    if len(setups.cast) < 2:
        raise SimlabError("A ladder needs at least two different policies.")
    cells = []
    for context in setups.contexts(setups.game.player_counts):
        alone = builder.setup(context, policies=setups.cast[:1])
        if context["players"] == 1 or setups.game.is_cooperative(alone):
            for name in setups.cast:  # each at a table of its own, all on the same deals
                setup = builder.setup(context, policies=[name])
                cells.append(builder.cell(context, {"policy": setup.lineup[0].name}, setup))
            continue
        for number, pair in enumerate(combinations(setups.cast, 2)):
            setup = builder.setup(context, policies=pair)
            role = {"first": setup.lineup[0].name, "second": setup.lineup[1].name}
            # Each match has its own deals, so that the ratings can treat matches as independent.
            offset = number * IDS_PER_ARM
            cells.append(builder.cell(context, role, setup, _SHARE_OF_GAMES, deal_offset=offset))
    if not setups.part.players and len(setups.game.player_counts) > 1:
        share_time(builder, cells, Budget(_SECONDS, _SHARE_OF_GAMES * setups.game.default_games))
    return cells


def analyse(scope: Scope) -> Results:
    """Its `data` are the pairs whose games never had a winner."""
    for_points = [c for c in scope.cells if is_alone(c) or is_about_points(scope, scope.arm(c))]
    results = _for_wins(replace(scope, cells=[c for c in scope.cells if c not in for_points]))
    rows: dict[str, list[dict[str, Any]]] = {"scores": [], "leads": []}
    for context, cells in replace(scope, cells=for_points).by_context():
        results.findings += add_leads(scope, context, cells, rows)
    results.tables |= frames(rows)
    return results


def _for_wins(scope: Scope) -> Results:
    results, margin = Results(data=[]), scope.targets.margin
    rows: dict[str, list[dict[str, Any]]] = {"match_ups": [], "ratings": []}
    for context, cells in scope.by_players():
        pairs = list(dict.fromkeys((cell.role["first"], cell.role["second"]) for cell in cells))
        tests, matches = len(pairs) * len(scope.by_players()), {}
        for first, second in pairs:
            own = [cell for cell in cells if cell.role == {"first": first, "second": second}]
            found = {
                m.measure.name: m.estimate
                for m in measure(scope.run, [*map(scope.arm, own)], [MATCH_UPS, CAPPED])
            }
            if (share := found.get(MATCH_UPS.name)) is None:
                if found:
                    results.data.append((first, second))
                continue
            matches[first, second], edge = share, share.shifted(-0.5)
            rows["match_ups"].append(
                {**context, "policy": first, "rival": second, **estimate_columns(share, SHARE)}
                | {"capped": found["capped"].value, **judged(edge, margin, tests)}
            )
            results.findings.append(
                scope.finding(
                    own,
                    topic="match-up",
                    subject=f"{first} against {second}",
                    context=context,
                    effect=edge,
                    margin=margin,
                    unit=SHARE,
                    facts={"pair": (first, second), "share": share},
                    tests=tests,
                    rivals=(first, second),
                    is_obvious=len(pairs) > 1 and (second if edge.value > 0 else first) == "random",
                )
            )
        if matches and not scope.findings_only:
            rows["ratings"] += [{**context, **row} for row in ratings(matches)]
    results.tables = frames(rows)
    return results


STUDY = StudyKind(command=command, arms=arms, analyse=analyse, chooses_policies=True)

"""A round-robin: match-ups, ratings, dominant policies, cycles, and whether skill wins."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from typing import Any

import pandas as pd

from simlab.errors import SimlabError
from simlab.experiment.builder import Builder
from simlab.experiment.plan import IDS_PER_ARM, Cell
from simlab.report.document import Block, chart, deals, numbers, table, verdicts, with_interval
from simlab.stats.claims import STANDING_OUT, judged, verdict
from simlab.stats.headlines import CAPPED, MATCH_UPS
from simlab.stats.measures import SHARE, measure
from simlab.stats.profile import profile_of
from simlab.stats.ratings import Matches, ratings
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.wording import amount, setting_of
from simlab.studies.common.answer import Answer, per_table
from simlab.studies.common.arms import share_out_time
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.points import solo_cells, with_points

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
            cells += solo_cells(builder, context)
            continue
        for number, pair in enumerate(combinations(setups.cast, 2)):
            setup = builder.setup(context, policies=pair)
            role = {"first": setup.lineup[0].name, "second": setup.lineup[1].name}
            # Each match has its own deals, so that the ratings can treat matches as independent.
            offset = number * IDS_PER_ARM
            cells.append(builder.cell(context, role, setup, _SHARE_OF_GAMES, deal_offset=offset))
    if not setups.part.players and len(setups.game.player_counts) > 1:
        share_out_time(builder, cells, _SECONDS, int(_SHARE_OF_GAMES * setups.game.default_games))
    return cells


def analyse(scope: Scope) -> Results:
    results, margin = Results(), scope.targets.margin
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
                    results.verdicts.append(f"No game between {first} and {second} had a winner.")
                continue
            matches[first, second], edge = share, share.shifted(-0.5)
            rows["match_ups"].append(
                {**context, "policy": first, "rival": second, **estimate_columns(share, SHARE)}
                | {"capped": found["capped"].value, **judged(edge, margin, tests)}
            )
            sentence = (
                f"With {setting_of(context)}, {first} takes {amount(share, SHARE)} of the wins "
                f"against {second}."
            )
            results.claims.append(
                scope.claim(
                    own,
                    topic="match-up",
                    subject=f"{first} against {second}",
                    context=context,
                    effect=edge,
                    margin=margin,
                    unit=SHARE,
                    sentence=sentence,
                    tests=tests,
                    rivals=(first, second),
                    is_obvious=len(pairs) > 1 and (second if edge.value > 0 else first) == "random",
                )
            )
        if matches and not scope.claims_only:
            rows["ratings"] += [{**context, **row} for row in ratings(matches)]
            entered = list(dict.fromkeys(name for pair in pairs for name in pair))
            lines = _verdicts(entered, matches, margin, tests, profile_of(scope.study.game).skills)
            results.verdicts += [f"With {setting_of(context)}: {line}" for line in lines]
    results.tables = frames(rows)
    return results


def _verdicts(
    names: list[str], matches: Matches, margin: float, tests: int, skills: tuple[str, ...]
) -> Iterator[str]:
    beats = {
        pair if share.value > 0.5 else pair[::-1]
        for pair, share in matches.items()
        if verdict(share.shifted(-0.5), margin, tests) in STANDING_OUT
    }
    dominant = [a for a in names if all((a, b) in beats for b in names if b != a)]
    unbeaten = [a for a in names if not any((b, a) in beats for b in names)]
    if dominant:
        yield f"{dominant[0]} is dominant: it beats every other policy."
    elif unbeaten:
        yield f"no policy is shown to beat all others. Unbeaten: {', '.join(unbeaten)}."
    else:
        yield "no policy is shown to beat all others."
    cycles = [
        f"{a} beats {b} beats {c} beats {a}"
        for a, b, c in permutations(names, 3)
        if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats
    ]
    if len(names) > 2:
        yield f"cycles: {'; '.join(cycles)}." if cycles else "no cycle of three is shown."
    if steps := list(pairwise(name for name in skills if name in names)):
        unshown = [
            f"{better} over {worse}" for worse, better in steps if (better, worse) not in beats
        ]
        ladder = " < ".join([steps[0][0], *(better for _, better in steps)])
        yield (
            f"on the ladder {ladder}, not shown: {', '.join(unshown)}."
            if unshown
            else f"skill wins at every step: {ladder}."
        )


def blocks(answer: Answer) -> Iterator[Block]:
    for where, frame in per_table(answer, answer.results.tables["ratings"]):
        yield chart(
            f"{where}: ratings",
            "intervals",
            frame,
            "policy",
            "Rating (Elo scale)",
            line=0,
            line_label="average",
        )
        yield table(
            f"{where}: ratings (Elo scale)",
            frame,
            {"Policy": "policy", "Rating": with_interval(frame), "Deals": deals(frame)},
            main=True,
        )
    for where, frame in per_table(answer, answer.results.tables["match_ups"]):
        mirrored = frame.assign(
            policy=frame["rival"],
            rival=frame["policy"],
            estimate=1 - frame["estimate"],
            low=1 - frame["high"],
            high=1 - frame["low"],
        )
        yield chart(
            f"{where}: the row's share of the wins against the column",
            "heat_map",
            pd.concat([frame, mirrored]),
            "policy",
            "rival",
            "Share of wins",
            0.5,
        )
        columns = {
            "Policy": "policy",
            "Against": "rival",
            "Share of wins": with_interval(frame),
            "Capped": numbers(frame, "capped"),
        }
        yield table(
            f"{where}: match-ups (par 50%)",
            frame,
            columns | {"Deals": deals(frame), "Edge": verdicts(frame)},
            main=True,
        )


_FOR_WINS = StudyKind(
    command=command,
    arms=arms,
    analyse=analyse,
    title="strategies",
    blocks=blocks,
    report_place=20,
    chooses_policies=True,
)
STUDY = with_points(_FOR_WINS)

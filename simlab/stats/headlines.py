"""The measures that every game has: who wins, and how the game goes."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from simlab.experiment.plan import Arm, Cell
from simlab.stats.batches import Batch
from simlab.stats.measures import Measure, Measured, Samples, measure, where
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.stats.score_spread import SCORE_GAP, TOP_SCORE
from simlab.stats.shapes import Shape, own_columns, shape_of
from simlab.stats.sides import SIDE_WINS

WIN_RATES = {
    by: Measure(by, "Win share of", "players", lambda rows: rows["win_share"], (by,))
    for by in ("seat", "character", "policy")
}
#: Fairness is judged on these: a capped or lost game lowers every share, and favours no one.
FINISHED_WIN_RATES = {
    by: replace(
        found,
        name=f"finished_{by}",
        value=lambda rows: where(rows.game_total(rows["win_share"]) > 0, rows["win_share"]),
    )
    for by, found in WIN_RATES.items()
}
SCORES_BY = {
    by: Measure(
        f"score_by_{by}", "Score of", "players", lambda rows: rows["score"], (by,), "points"
    )
    for by in ("policy", "seat")
}
#: A length matters when it misses its target by this share of it.
LENGTH_SLACK = 0.1
IF_FINISHED = " in games with a winner"
CAPPED = Measure("capped", "Capped games", value=lambda rows: rows["outcome"] == "capped")
ROUNDS = Measure("rounds", "Rounds", unit="rounds")
LOST = Measure("lost", "Lost games", value=lambda rows: rows["outcome"] == "lost")
_SHARED = Measure("shared", "Shared wins", value=lambda rows: rows["outcome"] == "shared")
#: A game's own measure matters when it moves by this many of its standard deviations.
_DEVIATIONS_THAT_MATTER = 0.1
_LEADS = (
    Measure("lead_changes", "Lead changes per game", unit="count"),
    Measure(
        "comeback",
        "Winners who were last at half time",
        value=lambda r: where(r["settled_round"] > 0, r["comeback"]),
    ),
    Measure(
        "settled",
        "Share of game played until winner is settled",
        value=lambda r: r["settled_round"] / r["rounds"],
    ),
)


def has_rivalry(arm: Arm) -> bool:
    return len({policy.name for policy in arm.setup.lineup}) > 1


def is_about_points(scope: Scope, arm: Arm) -> bool:
    return arm.setup.players == 1 or scope.run.plan.games[scope.study.game].plays_for_score


def score_measures(scope: Scope, arm: Arm) -> list[Measure]:
    """Those that say more than the mean score of all seats."""
    differs = {"policy": has_rivalry(arm), "seat": arm.setup.players > 1}
    return [found for by, found in SCORES_BY.items() if differs[by] and is_about_points(scope, arm)]


def capped_share(scope: Scope, cells: Iterable[Cell]) -> float:
    if profile_of(scope.study.game).has_fixed_rounds:
        return 0.0
    found = measure(scope.run, [scope.arm(cell) for cell in cells], [CAPPED])
    return found[0].estimate.value if found else 0.0


def win_rate_measures(scope: Scope, arm: Arm) -> list[Measure]:
    """One policy against itself wins its par by construction, which says nothing."""
    shape = shape_of(scope, arm)
    if arm.setup.players == 1 or shape.is_cooperative:
        return []
    is_idle = {"policy": not has_rivalry(arm), "seat": shape.seats_follow_sides}
    return [found for by, found in WIN_RATES.items() if not is_idle.get(by)]


def side_measures(scope: Scope, arm: Arm) -> list[Measure]:
    return [SIDE_WINS] if shape_of(scope, arm).sides else []


def own_measures(scope: Scope) -> list[Measure]:
    """From the game's `measures(seat)`: each one's mean over the seats."""
    found = []
    for name, values in own_columns(scope):
        known = values[~np.isnan(values)]
        scale = (known.std() or abs(known.mean()) or 1) if len(known) else 1
        margin = _DEVIATIONS_THAT_MATTER * float(scale)
        found.append(Measure(name, name, "players", unit="number", margin=margin))
    return found


def _course_measures(scope: Scope, shape: Shape) -> list[Measure]:
    """Of a game for several. A team's win is shared by its nature."""
    if shape.is_cooperative:
        return []
    measures = [*_LEADS] if shape.sides else [_SHARED, *_LEADS]
    return measures + ([TOP_SCORE, SCORE_GAP] if profile_of(scope.study.game).is_inferred else [])


def minutes_measure(scope: Scope) -> list[Measure]:
    """If the game can tell how long people would take."""
    if not (minutes := profile_of(scope.study.game).minutes):
        return []
    label, targets = "Estimated minutes", scope.targets
    return [Measure("minutes", label, value=lambda rows: minutes(rows, targets), unit="minutes")]


def health_measures(scope: Scope, arm: Arm) -> list[Measure]:
    profile, targets, shape = profile_of(scope.study.game), scope.targets, shape_of(scope, arm)
    measures = [] if profile.has_fixed_rounds else [ROUNDS, CAPPED]
    if shape.can_be_lost or shape.is_cooperative or targets.lost:
        measures.append(LOST)
    measures += minutes_measure(scope)
    if arm.setup.players > 1:
        measures += _course_measures(scope, shape)
    return [*measures, *profile.health, *own_measures(scope)]


def headline_measures(scope: Scope, arm: Arm) -> list[Measure]:
    wins = [*side_measures(scope, arm), *win_rate_measures(scope, arm)]
    return [*wins, *score_measures(scope, arm), *health_measures(scope, arm)]


def label_of(found: Measured) -> str:
    seat = ["seat"] if found.measure.by == ("seat",) else []
    label = " ".join([found.measure.label, *seat, *map(str, found.group)])
    return label + IF_FINISHED if found.measure in FINISHED_WIN_RATES.values() else label


def in_order(measured: list[Measured]) -> list[Measured]:
    """Each measure's groups by name, instead of as they first appeared."""
    ranks = {name: n for n, name in enumerate(dict.fromkeys(m.measure.name for m in measured))}
    return sorted(measured, key=lambda found: (ranks[found.measure.name], found.group))


def _head_to_head(batch: Batch) -> Samples:
    """Of the wins per seat that two policies take between them, the first one's share."""
    rows, width = batch["players"], len(batch.places)
    per_seat, seated = {}, {}
    for name in dict.fromkeys(policy.name for policy in batch.arm.setup.lineup):
        plays = np.asarray(rows["policy"] == name)
        seats = np.bincount(rows.place[plays], None, width)
        seated[name] = seats > 0
        per_seat[name] = np.bincount(
            rows.place[plays], rows["win_share"][plays], width
        ) / np.maximum(1, seats)
    for first, second in combinations(per_seat, 2):
        meet = seated[first] & seated[second]
        yield (first, second), per_seat[first] * meet, (per_seat[first] + per_seat[second]) * meet


MATCH_UPS = Measure("match_up", "Head-to-head share", sampler=_head_to_head)

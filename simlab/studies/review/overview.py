"""The tables that show a game, healthy or not: its cards, its course, and the ways to play it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from simlab.stats.headlines import label_of, own_measures
from simlab.stats.measures import SHARE, Measure, measure, where
from simlab.stats.scope import estimate_columns, frames
from simlab.studies import run
from simlab.studies.cards.analysis import FIRST_TAKEN, TOOK, all_cards, among_seats, cost_curve
from simlab.studies.design import MATCH, NO_BAN, TABLE
from simlab.studies.hypothesis import Tested
from simlab.studies.race import AUDITION
from simlab.studies.review.players import leads
from simlab.studies.sample import Sample

Row = dict[str, Any]
_OF_A_RUN = ("win_rates", "losses", "health", "lengths", "chapters")
_ENDINGS = Measure(
    "games", "Games", value=lambda rows: np.ones(len(rows.place)), by=("outcome",), per_game=True
)
#: Rounds that fewer of the games reach would only show the long ones.
_LEAST_REACHED = 0.25


def _of_set_ups(name: str, label: str, unit: str, values: Any) -> Measure:
    """By what `pick` drew for the whole table."""

    def value(rows: Any) -> Any:
        return where(np.isnan(rows["seat"].astype(float)), values(rows))

    return Measure(name, label, "picks", value, ("pick", "item"), unit)


_SET_UPS = (
    _of_set_ups("rounds", "Rounds", "rounds", lambda rows: rows.of_game("rounds")),
    _of_set_ups("first_seat", "Seat 1 wins", SHARE, lambda rows: rows.of_seat("win_share", 1)),
)


def tables(
    samples: Sequence[Sample], outcome: Mapping[str, Any], tested: Sequence[Tested]
) -> dict[str, pd.DataFrame]:
    """`samples` are the screening's, by player count. Most tables are of the fullest."""
    fullest, cells = samples[-1], [c for one in samples if one.has(TABLE) for c in one.cells(TABLE)]
    found = frames(
        {
            "cards": list(all_cards(fullest, outcome.get("cards", ()))),
            "cost_curve": list(cost_curve(fullest, outcome.get("curves", {}), tested)),
            "endings": list(_rows(fullest, [_ENDINGS], ["outcome"])),
            "set_ups": list(_rows(fullest, _SET_UPS, ["pick", "item"])),
            "progress": list(_progress(fullest)),
            "winners": list(_winners(fullest)),
            "ways": list(_ways(fullest)),
            "match_ups": list(_match_ups(replace(fullest, stage=AUDITION.name))),
        }
    )
    plain = run.analyse(replace(fullest.scope, cells=cells)).tables if cells else {}
    return found | {name: plain[name] for name in _OF_A_RUN if name in plain}


def _rows(sample: Sample, measures: Sequence[Measure], groups: Sequence[str]) -> Iterator[Row]:
    for found in (
        measure(sample.scope.run, sample.arms(TABLE), measures) if sample.has(TABLE) else ()
    ):
        named = {"measure": found.measure.name, "label": found.measure.label}
        named |= dict(zip(groups, found.group, strict=True))
        yield {**sample.context, **named, **estimate_columns(found.estimate, found.measure.unit)}


def _progress(sample: Sample) -> Iterator[Row]:
    wanted = sample.profile.progress
    for seats in ("winners", "losers") if sample.has(NO_BAN) else ():
        by_round = sample.means(among_seats(wanted, seats == "winners"), NO_BAN)
        most = max((estimate.deals for estimate in by_round.values()), default=0)
        for number, estimate in by_round.items():
            if estimate.deals >= _LEAST_REACHED * most:
                named = {"seats": seats, "round": int(number), "label": wanted.label}
                yield {**sample.context, **named, **estimate_columns(estimate, wanted.unit)}


def _winners(sample: Sample) -> Iterator[Row]:
    """What they hold and do, against the others. These are correlations."""
    if not sample.has(NO_BAN):
        return
    habits = [one for one in sample.profile.habits if not one.per_game]
    measures = [TOOK, *own_measures(sample.untreated), *habits]
    winners, losers = (
        {
            label_of(found): found
            for found in measure(
                sample.scope.run, sample.arms(NO_BAN), [among_seats(m, won) for m in measures]
            )
        }
        for won in (True, False)
    )
    for label, own in winners.items():
        if other := losers.get(label):
            lead = own.estimate.minus(other.estimate)
            low, high = lead.bounds(len(winners))
            yield (
                {**sample.context, "measure": own.measure.name, "label": label}
                | {"winners": own.estimate.value, "losers": other.estimate.value}
                | estimate_columns(lead, own.measure.unit)
                | {"is_real": bool(low > 0 or high < 0)}
            )


def _ways(sample: Sample) -> Iterator[Row]:
    """What each player of the round-robin takes, in how many of its games, and from which round."""
    audition = replace(sample, stage=AUDITION.name)
    matches = [one for one in audition.treatments if one.how == MATCH and audition.has(one)]
    arms = [arm for match in matches for arm in audition.arms(match)]
    if not arms and sample.has(NO_BAN):
        arms = sample.arms(NO_BAN)
    by_policy = (lambda rows: rows.of_seat("policy"), "tag")
    measures = [replace(wanted, by=by_policy) for wanted in (TOOK, FIRST_TAKEN)]
    found = measure(sample.scope.run, arms, measures) if arms else []
    rounds = {one.group: one.estimate.value for one in found if one.measure is measures[1]}
    for one in (one for one in found if one.measure is measures[0]):
        policy, tag = one.group
        named = {"policy": policy, "tag": tag, "first_round": rounds.get(one.group)}
        if matches or policy == arms[0].setup.lineup[-1].name:
            yield {**sample.context, **named, **estimate_columns(one.estimate, SHARE)}


def _match_ups(audition: Sample) -> Iterator[Row]:
    for (policy, rival), lead in leads(audition).items():
        low, high = lead.bounds()
        named = {"players": audition.players, "policy": policy, "rival": rival}
        yield (
            named | estimate_columns(lead, audition.payoff.unit) | {"is_real": low > 0 or high < 0}
        )

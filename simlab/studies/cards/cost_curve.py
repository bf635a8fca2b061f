"""Each card's worth against its cost, and the costs that would put the strays back on the curve."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from simlab.engine.settings import show
from simlab.engine.setup import Setup
from simlab.report.document import Block, chart, deals, table, with_interval
from simlab.runner.fielding import trained_for
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE
from simlab.stats.scope import Results, estimate_columns
from simlab.stats.wording import amount, setting_of
from simlab.studies.cards.budget import CONFIRMING, MENDED, SCREENING
from simlab.studies.cards.findings import COST
from simlab.studies.cards.screening import Screening, unused_below
from simlab.studies.cards.suspects import Norm, Suspect
from simlab.studies.cards.trials import (
    FORBIDDEN,
    GIVEN,
    Trial,
    Trials,
)
from simlab.studies.common.stages import Stages

CONFIRMED, NOT_CONFIRMED = "confirmed", "not confirmed"
_STAGES_OF_TRAINING = 10
#: The rises to try, in steps, of which this many span the list's costs.
_RISES, _STEPS_IN_THE_RANGE = (1, 2, 4), 6
#: A game without luck has intervals of no width, which miss 0 by the error of arithmetic.
_ROUNDING = 1e-9


def as_data(curve: Norm | None) -> dict[str, Any] | None:
    if curve is None:
        return None
    line = {"intercept": curve.line.intercept, "slope": curve.line.slope, "band": curve.band}
    return {"how": curve.how, **line, "cards": list(curve.cards)}


def mend(
    stages: Stages, screening: Screening, confirmed: Sequence[Suspect]
) -> list[dict[str, Any]]:
    """Suggests a cost for each card off the curve, and plays the game with all of them."""
    curve, trials = screening.curve, screening.trials
    strays = [suspect for suspect in confirmed if suspect.is_on_curve]
    if curve is None or not strays:
        return []
    mends: list[dict[str, Any]] = []
    wanted, changes = [], {}
    for stray in strays:
        key, cost = curve.cards[stray.card].cost_key, _suggestion(stages, screening, curve, stray)
        mends.append({"card": stray.card, "key": key, "cost": cost})
        if cost is None:
            continue
        changes[key] = cost
        tried = {"on_curve": curve.suspect(stray.card, cost)}
        bans = screening.norm_of(FORBIDDEN, stray.card)
        if bans and curve.how == GIVEN:  # a gift is free, so only a ban feels the price
            tried["by_ban"] = bans.suspect(stray.card)
        mends[-1] |= {name: asdict(suspect) for name, suspect in tried.items()}
        wanted += [trial for suspect in tried.values() for trial in suspect.trials]
    if wanted and FORBIDDEN in screening.worths:
        wanted.append((FORBIDDEN, ()))
    if wanted and not trials.has(MENDED, curve.how):
        _add_mended(stages, trials, changes, wanted)
    stages.play(stages.study.cells)
    return mends


def _suggestion(stages: Stages, screening: Screening, curve: Norm, stray: Suspect) -> float | None:
    """Read off a curve of gifts that rises, or else found by trying dearer prices under a ban."""
    costs, old = list(map(curve.cost, curve.cards)), curve.cost(stray.card)
    is_whole, extent = all(float(cost).is_integer() for cost in costs), max(costs) - min(costs)
    bans = screening.norm_of(FORBIDDEN, stray.card)
    if curve.how == GIVEN and curve.line.slope * extent >= curve.band / 2:
        shift = stray.gap(screening.trials, CONFIRMING).value / curve.line.slope
        if is_whole:
            shift = stray.side * max(1, round(abs(shift)))
        cost = _tidy(max(old + shift, _lowest_cost(costs)))
        # Beyond the dearest card, a shallow curve can give a price that nobody would pay.
        if cost <= max(costs) or bans is None or _sells_at(stages, screening, bans, stray, cost):
            return None if cost == old else cost
    if bans is None or stray.side < 0:
        return None
    step = extent / _STEPS_IN_THE_RANGE
    step = max(1, round(step)) if is_whole else step
    return _lowest_fair_price(stages, screening.trials, bans, stray.card, step)


def _lowest_cost(costs: Iterable[float]) -> float:
    return min(0, *costs)


def _tidy(cost: float) -> float:
    return int(cost) if float(cost).is_integer() else float(f"{cost:.3g}")


def _tried_at(
    stages: Stages, trials: Trials, bans: Norm, card: str, cost: float
) -> tuple[Trials, str]:
    """Plays with and without a ban at that price, and gives the trials and the stage's name."""
    control, key = trials.control(FORBIDDEN), bans.cards[card].cost_key
    stage = f"{key}={show(cost)}"
    dearer = replace(control, settings={**control.settings, key: cost})
    trials.add(stages, stage, [(FORBIDDEN, (card,))], {FORBIDDEN: dearer})
    return Trials(stages.play(stages.study.cells), trials.context), stage


def _sells_at(
    stages: Stages, screening: Screening, bans: Norm, stray: Suspect, cost: float
) -> bool:
    played, stage = _tried_at(stages, screening.trials, bans, stray.card, cost)
    return _is_taken(played.take_rates(stage).get(stray.card), screening.usual_take_rate)


def _is_taken(rate: Estimate | None, usual: float) -> bool:
    return rate is not None and rate.value >= unused_below(usual)


def _lowest_fair_price(stages: Stages, trials: Trials, bans: Norm, card: str, step: float) -> float:
    """The first at which a ban costs about what it does for other cards, or else the highest."""
    for rise in _RISES:
        cost = _tidy((bans.cards[card].cost or 0) + rise * step)
        played, stage = _tried_at(stages, trials, bans, card, cost)
        if played.worth(stage, FORBIDDEN, card).value < bans.line.at(cost) + bans.band / 2:
            break
    return cost


def _add_mended(
    stages: Stages, trials: Trials, changes: Mapping[str, float], wanted: Sequence[Trial]
) -> None:
    def mended(setup: Setup) -> Setup:
        return replace(setup, settings={**setup.settings, **changes})

    controls = {}
    for how in {how for how, _ in wanted}:
        control = mended(trials.control(how))
        lineup = (trained_for(stages.study, p, control, stages.workers) for p in control.lineup)
        controls[how] = replace(control, lineup=tuple(lineup))
    trials.add(stages, MENDED, wanted, controls)


def points(trials: Trials, known: Mapping[str, Any], results: Results) -> Iterator[dict[str, Any]]:
    if not (curve := known["curve"]):
        return
    claims = (c for c in results.claims if c.context == trials.context and c.topic == COST)
    strays = {claim.subject for claim in claims if claim.stands_out}
    for card in curve["cards"]:
        cost = known["costs"][card]
        yield (
            {**trials.context, "card": card, "how": curve["how"], "cost": cost}
            | estimate_columns(trials.worth(SCREENING, curve["how"], card), trials.yardstick.unit)
            | {"curve": curve["intercept"] + curve["slope"] * cost, "band": curve["band"]}
            | {"is_off_curve": card in strays}
        )


def judge(trials: Trials, known: Mapping[str, Any], results: Results) -> list[dict[str, Any]]:
    """Adds a verdict for each suggested cost, and gives its row."""
    rows, place = [], f"With {setting_of(trials.context)}"
    tried = [mend for mend in known["new_costs"] if mend["cost"] is not None]
    together = " together with the other new costs" if len(tried) > 1 else ""
    for mend in known["new_costs"]:
        card, unit = mend["card"], trials.yardstick.unit
        if mend not in tried:
            results.verdicts.append(
                f"{place}, no cost is suggested for {card}: it can be no cheaper, or worth does "
                "not rise with cost in this list. Change what the card does."
            )
            continue
        gap = Suspect(**mend["on_curve"]).gap(trials, MENDED)
        doubt = _doubt(trials, known, mend, gap, len(tried))
        verdict = NOT_CONFIRMED if doubt else CONFIRMED
        results.verdicts.append(
            f"{place}, the suggested cost of {card} is {show(mend['cost'])}, not "
            f"{show(known['costs'][card])} ({mend['key']}={show(mend['cost'])}). Tried on fresh "
            f"deals{together}{_who_knew(trials)}, it lies {amount(gap, unit, signed=True)} from "
            f"the curve: {verdict}{doubt}."
        )
        rows.append(
            {**trials.context, "card": card, "how": mend["on_curve"]["how"]}
            | {"cost": known["costs"][card], "new_cost": mend["cost"], "setting": mend["key"]}
            | estimate_columns(gap, unit)
            | {"conclusion": verdict + doubt, "is_confirmed": not doubt}
        )
    return rows


def _who_knew(trials: Trials) -> str:
    learned = [policy for policy in trials.ordinary.lineup if policy.weights]
    if learned and all(policy.dials["training"] for policy in learned):
        return ", after more training at that cost"
    return ", by players who were not trained for it" if learned else ""


def _doubt(
    trials: Trials, known: Mapping[str, Any], mend: Mapping[str, Any], gap: Estimate, tests: int
) -> str:
    """Why the new cost is not confirmed, if it is not."""
    card, on_curve = mend["card"], Suspect(**mend["on_curve"])
    rate = trials.take_rates(MENDED).get(card)
    if trials.has(MENDED, FORBIDDEN) and card in trials.take_rates(SCREENING):
        if not _is_taken(rate, known["usual_take_rate"]):
            return ", since at that cost it is hardly ever taken"
    suspects = (Suspect(**data) for data in known["suspects"])
    stray = next(s for s in suspects if (s.card, s.how) == (card, on_curve.how))
    before = stray.gap(trials, CONFIRMING).value
    is_cheapest = mend["cost"] <= _lowest_cost(known["costs"].values())
    if doubt := still_off(gap, before, trials.margin, is_cheapest):
        return doubt
    if "by_ban" in mend:
        by_ban = Suspect(**mend["by_ban"])
        if by_ban.gap(trials, MENDED).value >= by_ban.band(trials):
            return ", since a seat still loses far more without it than without other cards"
    elif on_curve.how == GIVEN and mend["cost"] > max(known["costs"].values()):
        return ", since no card is that dear, and a gift cannot show that anyone would pay it"
    return too_few_games(gap, before, on_curve.band(trials), tests)


def still_off(gap: Estimate, before: float, margin: float, is_cheapest: bool) -> str:
    """The doubt if the interval that is printed misses the curve.

    The band is no excuse here: it is as wide as the other cards are scattered.
    """
    low, high = gap.bounds()
    if low <= _ROUNDING and high >= -_ROUNDING:
        return ""
    if is_cheapest and high < 0:
        return ", since it is still off the curve, and can be no cheaper"
    farthest = max(-low, high)
    if farthest < margin:  # whole costs seldom land on the curve itself
        return ""
    side = "above" if low > 0 else "below"
    if gap.value * before < 0:
        return f", since it overshoots, and now lies {side} the curve"
    if farthest < abs(before):
        return f", since it is nearer, but still {side} the curve"
    return ", since it is still off the curve"


def too_few_games(gap: Estimate, before: float, band: float, tests: int) -> str:
    """The doubt unless the card is shown to have moved, and to lie among the ordinary ones."""
    low, high = gap.bounds(tests)
    if low <= before <= high:
        return ", since so few games cannot rule out the gap that it had before"
    if max(-low, high) >= band:
        return ", since so few games cannot show that it is back on the curve"
    return ""


def curve_chart(where: str, frame: pd.DataFrame) -> Block:
    unit = "percentage points of win share" if frame["unit"].iloc[0] == SHARE else "points"
    worth = "Gain when given" if frame["how"].iloc[0] == GIVEN else "Loss when forbidden"
    return chart(f"{where}: worth against cost", "cost_curve", frame, f"{worth} ({unit})")


def new_costs_table(where: str, frame: pd.DataFrame) -> Block:
    columns = {"Card": "card", "Cost": "cost", "Suggested": "new_cost"}
    columns |= {"Then off the curve by": with_interval(frame, signed=True), "Deals": deals(frame)}
    return table(f"{where}: new costs, on fresh deals", frame, columns | {"Verdict": "conclusion"})

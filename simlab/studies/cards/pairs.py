"""Whether two cards are worth more, or less, than their parts, on fresh deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from simlab.prose import counted
from simlab.report.document import (
    Block,
    Text,
    chart,
    deals,
    numbers,
    table,
    verdicts,
    with_interval,
)
from simlab.stats.claims import CANT_TELL, Claim, judged
from simlab.stats.estimates import Bounds, Estimate
from simlab.stats.measures import SHARE, measure
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.wording import amount, number, setting_of
from simlab.studies.cards.budget import PAIRING
from simlab.studies.cards.trials import (
    GIVEN,
    Trials,
    tests_in,
)
from simlab.studies.common.answer import Answer, per_table

#: In a small deck any two cards overlap a little, so a pair must do more than the usual one.
_TIMES_THE_USUAL = 2
#: Suspects and pairs each have half of a study's 5% of false findings. A suspect is tested on one
#: side only, which halves its share already.
_TESTS_PER_PAIR = 2


def inside_bounds(shares: Any, games: Any) -> Any:
    return np.clip(shares, 1 / (games + 2), 1 - 1 / (games + 2))


def mean_of(trials: Trials, stage: str, how: str, *cards: str) -> float:
    (found,) = measure(trials.scope.run, [trials.arm(stage, how, *cards)], [trials.of_subject(how)])
    return found.estimate.value


def synergy(trials: Trials, how: str, first: str, second: str) -> tuple[Estimate, float]:
    """How far the two together exceed what their parts predict, and the seat's result with both.

    Win shares flatten near their bounds, so a pair must beat the prediction both as a sum of
    shares and as a sum of log-odds. The smaller excess is given, with both intervals.
    """
    corners = [(), (first,), (second,), (first, second)]
    means = np.array([mean_of(trials, PAIRING, how, *cards) for cards in corners])
    signs = np.array([1, -1, -1, 1])
    added = trials.sum_of(PAIRING, how, dict(zip(corners, signs.tolist(), strict=True)))
    if trials.yardstick.unit != SHARE:
        return added, means[-1].item()
    shares = inside_bounds(means, added.deals)
    predicted = expit(-signs[:3] @ logit(shares[:3])).item()
    slopes = signs * predicted * (1 - predicted) / (shares * (1 - shares))
    weights = dict(zip(corners, [*slopes[:3].tolist(), 1], strict=True))
    by_odds = trials.sum_of(PAIRING, how, weights)
    by_odds = by_odds.shifted(means[-1].item() - predicted - by_odds.value)

    def interval(alpha: float) -> Bounds:
        lows, highs = zip(added.interval(alpha), by_odds.interval(alpha), strict=True)
        return min(lows), max(highs)

    smaller = min(added, by_odds, key=lambda estimate: abs(estimate.value))
    return replace(smaller, interval=interval, pulls=None), means[-1].item()


def analyse(scope: Scope, results: Results) -> None:
    rows = []
    for context, _ in scope.by_context():
        trials = Trials(scope, context)
        pairs = scope.study.outcome[trials.key]["pairs"]
        # A repeat by `robust` has no such arms.
        if pairs := [pair for pair in pairs if trials.has(PAIRING, pair["how"], *pair["cards"])]:
            rows += _judge(trials, pairs, results)
    results.tables |= frames({"card_pairs": rows})


def _judge(
    trials: Trials, pairs: Sequence[Mapping[str, Any]], results: Results
) -> list[dict[str, Any]]:
    unit, tests = (
        trials.yardstick.unit,
        _TESTS_PER_PAIR * tests_in(trials.scope.study.outcome, "pairs"),
    )
    place, rows = f"With {setting_of(trials.context)}", []
    claims: dict[str, Claim] = {}
    for pair in pairs:
        how, (first, second) = pair["how"], pair["cards"]
        excess, both = synergy(trials, how, first, second)
        name, margin = f"{first} + {second}", trials.margin
        if pair["usual"] * excess.value > 0:
            margin = max(margin, _TIMES_THE_USUAL * abs(pair["usual"]))
        only = () if "," in name else ("--only", f"{first},{second}")
        claim = trials.scope.claim(
            trials.cells[:1],
            topic="combination",
            subject=name,
            context=trials.context,
            effect=excess,
            margin=margin,
            unit=unit,
            tests=tests,
            sentence=f"{place}, {first} and {second} {_reading(how, excess, both, unit)}",
            closer=("cards", "--pairs", *only, "--precision", "0.01"),
        )
        if name not in claims or (claim.is_finding and not claims[name].is_finding):
            claims[name] = claim
        rows.append(
            {**trials.context, "pair": name, "first": first, "second": second, "how": how}
            | {"baseline": both - excess.value, "changed": both}
            | estimate_columns(excess, unit)
            | judged(excess, margin, tests)
        )
    results.claims += claims.values()
    results.verdicts += [claim.sentence for claim in claims.values() if claim.is_finding]
    if not any(claim.is_finding for claim in claims.values()):
        is_open = any(claim.verdict == CANT_TELL for claim in claims.values())
        results.verdicts.append(
            f"{place}, no pair is shown to be worth more or less than its parts"
            f"{', though more games may show one' if is_open else ''}. Of "
            f"{counted(pairs[0]['among'], 'pair')} screened, the likeliest {len(claims)} went "
            "on to fresh deals; the screening can miss a modest one."
        )
    return rows


def _reading(how: str, excess: Estimate, both: float, unit: str) -> str:
    """Under bans the figures seem to point the wrong way, so the reason comes before them."""
    worth = f"are worth {'more' if excess.value > 0 else 'less'} together than apart"
    result = f"{'wins' if unit == SHARE else 'scores'} {number(both, unit)}"
    figures = (
        f"where their single effects predict {number(both - excess.value, unit)}: "
        f"{amount(excess, unit, signed=True)} on fresh deals."
    )
    if how == GIVEN:
        return f"{worth}: a seat that is given both {result}, {figures}"
    if excess.value > 0:
        return (
            f"{worth}. Either card is of less use without the other, so once one is forbidden, "
            f"losing the second hurts less: a seat that is forbidden both still {result}, {figures}"
        )
    return (
        f"{worth}. Either card can stand in for the other, so once one is forbidden, losing the "
        f"second hurts more: a seat that is forbidden both {result}, {figures}"
    )


def blocks(answer: Answer) -> Iterator[Block]:
    if "card_pairs" not in answer.results.tables:
        return
    for where, frame in per_table(answer, answer.results.tables["card_pairs"]):
        columns = {"Pair": "pair", "Both": "how", "Result": numbers(frame, "changed")}
        columns |= {"Parts predict": numbers(frame, "baseline")}
        columns |= {"Beyond the parts": with_interval(frame, signed=True), "Deals": deals(frame)}
        title = f"{where}: the likeliest pairs, on fresh deals"
        yield table(title, frame, columns | {"Verdict": verdicts(frame)})
        unit = "percentage points" if frame["unit"].iloc[0] == SHARE else "points"
        axis = f"Worth beyond the parts ({unit})"
        yield chart(
            title, "intervals", frame, "pair", axis, series="how", line=0, line_label="none"
        )
    yield Text(
        "Above 0, two cards strengthen each other; below, they overlap. That holds for bans too: "
        "forbidding one card of a combination already spoils it, so the second ban hurts less.",
        "note",
    )

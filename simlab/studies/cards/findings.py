"""The verdicts on a designer's cards: overpowered, needed, off the cost curve, or dead."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from simlab.engine.settings import show
from simlab.stats.claims import CANT_TELL, Claim
from simlab.stats.estimates import Estimate
from simlab.stats.measures import SHARE
from simlab.stats.scope import Results, estimate_columns
from simlab.stats.wording import amount, number, setting_of
from simlab.studies.cards.budget import CONFIRMING, SCREENING
from simlab.studies.cards.screening import unused_below
from simlab.studies.cards.suspects import FEWEST_CARDS, Suspect
from simlab.studies.cards.trials import (
    FORBIDDEN,
    GIVEN,
    TAKE_RATE,
    Trials,
    tests_in,
)

OVERPOWERED, NEEDED, DEAD, COST = "overpowered card", "needed card", "dead card", "card cost"
_MEASURED = {FORBIDDEN: "Further loss without it", GIVEN: "Further gain when given"}
Outcome = Mapping[str, Any]


def judge(trials: Trials, outcome: Outcome, results: Results) -> list[dict[str, Any]]:
    """Adds the claims and verdicts, and gives a row for each suspect."""
    rows = []
    claims: dict[object, Claim] = {}
    for suspect, claim in gaps(trials, outcome):
        for own in _with_cost_claim(trials, outcome[trials.key], suspect, claim):
            # Where a ban and a gift both accuse a card, the first to be confirmed speaks.
            if own.key not in claims or (own.is_finding and not claims[own.key].is_finding):
                claims[own.key] = own
        rows.append(
            {**trials.context, "card": suspect.card, "how": suspect.how, "measure": "gap"}
            | {"label": _MEASURED[suspect.how], "against": " and ".join(suspect.peers)}
            | estimate_columns(claim.effect.shifted(0, suspect.side), claim.unit)
            | {"conclusion": _conclusion(claim)}
        )
    found = list(claims.values())
    for claim, rate in _unused(trials, outcome[trials.key]):
        found.append(claim)
        rows.append(
            {**trials.context, "card": claim.subject, "how": "", "measure": TAKE_RATE.name}
            | {"label": TAKE_RATE.label, "against": ""}
            | estimate_columns(rate, SHARE)
            | {"conclusion": _conclusion(claim)}
        )
    results.claims += _one_for_each_card(found)
    results.verdicts += _verdicts(trials, outcome[trials.key], found)
    return rows


def _one_for_each_card(claims: list[Claim]) -> Iterator[Claim]:
    """That an overpowered or dead card is also off the curve is no second finding."""
    named = {claim.subject for claim in claims if claim.is_finding and claim.topic != COST}
    for claim in claims:
        is_echo = claim.topic == COST and claim.subject in named
        yield replace(claim, is_obvious=True) if is_echo else claim


def _stage(trials: Trials) -> str:
    """A repeat by `robust` has only the first arms, but on fresh deals."""
    return CONFIRMING if any("stage" in cell.role for cell in trials.cells) else SCREENING


def _conclusion(claim: Claim) -> str:
    if claim.is_finding:
        return "below the cost curve" if claim.topic == COST else claim.topic
    if claim.verdict == CANT_TELL:
        return CANT_TELL
    return "overlooked by these players" if _is_overlooked(claim) else "cleared"


def _is_overlooked(claim: Claim) -> bool:
    return claim.is_obvious and replace(claim, is_obvious=False).is_finding


def _verdicts(trials: Trials, known: Outcome, claims: list[Claim]) -> Iterator[str]:
    place = f"With {setting_of(trials.context)}"
    yield from (claim.sentence for claim in claims if claim.is_finding or _is_overlooked(claim))
    named = {claim.subject for claim in claims if claim.is_finding}
    if not known["compared"]:
        yield f"{place}, fewer than {FEWEST_CARDS} cards are compared, so none can stand out."
    elif not any(claim.is_finding and claim.topic != DEAD for claim in claims):
        yield (
            f"{place}, none of the {known['compared']} cards compared is shown to be overpowered. "
            "That is no proof of balance: the ranges show what could hide."
        )
    doubtful: dict[str, str] = {}
    for claim in claims:
        if claim.verdict == CANT_TELL and claim.subject not in named:
            doubtful.setdefault(claim.subject, claim.topic)
    if names := ", ".join(f"{card} ({topic})" for card, topic in doubtful.items()):
        yield (
            f"{place}, suspected but not confirmed, which a new run with more --games may settle: "
            f"{names}."
        )


def traps(trials: Trials, tests: int) -> Iterator[str]:
    """Cards whose ban helps a seat. That shows a mistake of the players, so it is no finding."""
    what, unit = trials.yardstick.label.lower(), trials.yardstick.unit
    for card in trials.screened(FORBIDDEN):
        change = trials.change(SCREENING, FORBIDDEN, card)
        if change is None:
            continue
        gain = change.estimate
        if gain.bounds(tests)[0] > 0 and gain.value >= trials.margin:
            yield (
                f"With {setting_of(trials.context)}, these players do better without {card}: "
                f"forbidding it changes a seat's {what} by {amount(gain, unit, signed=True)}. "
                "It is a trap for them, or they use it badly."
            )


def gaps(trials: Trials, outcome: Outcome) -> Iterator[tuple[Suspect, Claim]]:
    """Each suspect, and the claim that it lies on the side where it seemed to."""
    known, stage, unit = outcome[trials.key], _stage(trials), trials.yardstick.unit
    for suspect in (Suspect(**data) for data in known["suspects"]):
        gap = suspect.gap(trials, stage).shifted(0, suspect.side)
        topic, sentence = _accusation(trials, known, suspect, gap)
        names = [suspect.card, *suspect.peers]
        is_narrowed = not suspect.is_on_curve and not any("," in name for name in names)
        only = ("--only", ",".join(names)) if is_narrowed else ()
        claim = trials.scope.claim(
            trials.cells[:1],
            topic=topic,
            subject=suspect.card,
            context=trials.context,
            effect=gap,
            margin=suspect.band(trials),
            unit=unit,
            tests=tests_in(outcome, "suspects"),
            one_sided=True,
            sentence=f"With {setting_of(trials.context)}, {sentence}",
            closer=("cards", *only, "--precision", "0.02"),
        )
        yield suspect, claim


def _accusation(trials: Trials, known: Outcome, suspect: Suspect, gap: Estimate) -> tuple[str, str]:
    card, unit = suspect.card, trials.yardstick.unit
    what = trials.yardstick.label.lower()
    change = trials.change(_stage(trials), suspect.how, card)
    assert change
    deed = "forbidding one seat the card" if suspect.how == FORBIDDEN else "giving it to one seat"
    cards = f"cards that cost {show(known['costs'][card])}" if suspect.is_on_curve else "cards"
    measured = (
        f"{deed} changes its {what} by {amount(change.estimate, unit, signed=True)}, which makes "
        f"it worth {amount(gap.shifted(0, suspect.side), unit, signed=True)} against ordinary "
        f"{cards} (judged by {' and '.join(suspect.peers)})."
    )
    if suspect.side < 0:
        return COST, f"{card} lies below the cost curve: {measured}"
    if suspect.how == GIVEN:
        caveat = "" if suspect.is_on_curve else " It was given free, so no price is allowed for."
        return OVERPOWERED, f"{card} looks overpowered: {measured}{caveat}"
    if card in known["ordinary_gifts"]:
        return NEEDED, (
            f"a seat relies on {card}: {measured} An extra one is worth no more than "
            "other cards are, so it may be needed rather than too strong."
        )
    return OVERPOWERED, (
        f"{card} looks overpowered: {measured} A card that every seat is meant to need, such as "
        "the only source of points, would measure the same."
    )


def _with_cost_claim(
    trials: Trials, known: Outcome, suspect: Suspect, claim: Claim
) -> Iterator[Claim]:
    """A card above the curve is both overpowered and too cheap."""
    yield claim
    if suspect.is_on_curve and suspect.side > 0:
        sentence = (
            f"With {setting_of(trials.context)}, {suspect.card} lies above the cost curve, by "
            f"{amount(claim.effect, claim.unit, signed=True)} at its cost of "
            f"{show(known['costs'][suspect.card])}."
        )
        yield replace(claim, topic=COST, sentence=sentence)


def _unused(trials: Trials, known: Outcome) -> Iterator[tuple[Claim, Estimate]]:
    """The effect is the share of the usual take rate that the card lacks."""
    usual = known["usual_take_rate"]
    rates = trials.take_rates(_stage(trials)) if known["unused"] else {}
    for card in (card for card in known["unused"] if card in rates):
        lack, is_helpful = 1 - unused_below(usual) / usual, card in known["helpful_gifts"]
        only = () if "," in card else ("--only", card)
        claim = trials.scope.claim(
            trials.cells[:1],
            topic=DEAD,
            subject=card,
            context=trials.context,
            effect=rates[card].shifted(1, -1 / usual),
            margin=lack,
            allowed=lack,
            unit=SHARE,
            tests=len(known["unused"]),
            one_sided=True,
            sentence=_unused_sentence(trials, card, rates[card], usual, is_helpful),
            is_obvious=is_helpful,  # it is a fact about the player, so no finding
            title=f"how often {card} is taken",
            figure=rates[card],
            closer=("cards", *only, "--precision", "0.02"),
        )
        yield claim, rates[card]


def _unused_sentence(
    trials: Trials, card: str, rate: Estimate, usual: float, is_helpful: bool
) -> str:
    place = f"With {setting_of(trials.context)}"
    taken = (
        f"these players take it in {amount(rate, SHARE)} of their chances, and the average card "
        f"in {number(usual, SHARE)}."
    )
    if not trials.has(SCREENING, GIVEN, card):
        return (
            f"{place}, {card} looks dead: {taken} It was not given to a seat, which would show "
            "whether they overlook a good card."
        )
    gain = amount(trials.worth(SCREENING, GIVEN, card), trials.yardstick.unit, signed=True)
    gift = f"it changes a seat's {trials.yardstick.label.lower()} by {gain}"
    if is_helpful:
        return (
            f"{place}, {card} is overlooked: {taken} Yet given free, {gift}, about as other cards "
            "do or better. So this may be a fact about the players, and not about the card."
        )
    return f"{place}, {card} looks dead: {taken} Given free, {gift}."

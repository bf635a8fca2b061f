"""The tables and findings of a card study. The review shows its table of all cards too."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simlab.engine.orders import randomly_banned
from simlab.stats.finding import Finding, judged
from simlab.stats.headlines import capped_share, in_order, label_of
from simlab.stats.measures import Measure, Measured, contrast, measure, where
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.cards import pairs
from simlab.studies.cards.hypotheses import COST, KINDS, OutlyingCard, tolerance
from simlab.studies.cures import Proof, stored_proofs
from simlab.studies.design import FORBIDDEN, GIVEN, NO_GIFT, REPLACED, Treatment
from simlab.studies.hypothesis import Note, Survey, Tested, stored_tests
from simlab.studies.race import SCREENING
from simlab.studies.sample import Sample

#: In a game that names its own measures, each effect of a card is a finding of this topic.
EFFECT = "card"
Row = dict[str, Any]
TOOK = Measure("took", "Takes", "tags", lambda rows: rows["taken"] > 0, ("tag",))
FIRST_TAKEN = Measure("first_taken", "First taken in round", "tags", by=("tag",), unit="rounds")


@dataclass
class CardStudy:
    """The `data` of its results."""

    tested: dict[int, Tested] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    proofs: dict[int, Proof] = field(default_factory=dict)
    #: Every pair that was tested, in each way.
    pairs: list[Finding] = field(default_factory=list)


def analyse(scope: Scope) -> Results:
    outcome, results = scope.study.outcome, Results(data=CardStudy())
    rows: dict[str, list[Row]] = defaultdict(list, card_effects=[])
    counts = dict.fromkeys(cell.context["players"] for cell in scope.cells)
    samples = [Sample(scope, players, SCREENING.name) for players in counts]
    effects = [(sample, *effect) for sample in samples for effect in _effects(sample)]
    _add_effects(effects, rows["card_effects"], results.findings)
    if not effects:
        return results
    study: CardStudy = results.data
    study.tested = stored_tests(scope, outcome.get("hypotheses", ()), KINDS)
    study.notes = list(map(Note.of, outcome.get("notes", ())))
    study.proofs = stored_proofs(study.tested, outcome.get("cures", ()))
    if all(cell.role["stage"] == SCREENING.name for cell in scope.cells) and scope.findings_only:
        for one in study.tested.values():  # a repeat by `robust`, on deals of its own
            one.is_unpicked = True
    for sample in samples:
        study.pairs += pairs.findings(sample, outcome.get("pairs", ()))
    suspects = [one for one in study.tested.values() if not isinstance(one.hypothesis, Survey)]
    results.findings += _one_for_each_card([*(one.finding for one in suspects), *study.pairs])
    for sample in () if scope.findings_only else samples:
        key = str(sample.players)
        rows["card_usage"] += _usage(sample)
        rows["card_breakdown"] += _breakdowns(sample)
        rows["cards"] += all_cards(sample, outcome.get("cards", {}).get(key, ()))
        rows["cost_curve"] += cost_curve(sample, outcome.get("curves", {}).get(key, {}), suspects)
    rows["card_pairs"] = list(map(_pair_row, study.pairs))
    results.tables = frames(rows)
    return results


def _one_for_each_card(findings: Sequence[Finding]) -> Iterator[Finding]:
    """That an overpowered or dead card is also off the curve is no second finding."""
    first: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda one: not one.is_reported):
        first.setdefault(finding.key, finding)
    named = {one.key[1:] for one in first.values() if one.is_reported and one.topic != COST}
    for one in first.values():
        yield replace(one, is_obvious=True) if one.topic == COST and one.key[1:] in named else one


def _treated(sample: Sample) -> list[Treatment]:
    """Each card in each way that has games, bans last."""
    found = [
        treatment
        for treatment in sample.treatments
        if treatment.how in (GIVEN, REPLACED, FORBIDDEN) and treatment.names
        if sample.has(treatment, treatment.control)
    ]
    for arm in sample.banned_arms[:1]:
        found += [Treatment(FORBIDDEN, (card,)) for card in randomly_banned(arm.setup)]
    return sorted(found, key=lambda treatment: treatment.how == FORBIDDEN)


def _effects(sample: Sample) -> Iterator[tuple[Treatment, Measured]]:
    for treatment in _treated(sample):
        how, (card,) = treatment
        if measures := sample.profile.card_effects.get(how):
            yield from ((treatment, one) for one in in_order(sample.changes(treatment, measures)))
        elif worth := sample.worth(how, card):
            change = worth.shifted(0, -1 if how == FORBIDDEN else 1)
            yield treatment, Measured(sample.payoff, (), change)


def _effect_row(context: Mapping[str, Any], treatment: Treatment, found: Measured) -> Row:
    named = {"card": treatment.names[0], "how": treatment.how}
    named |= {"measure": found.measure.name, "label": label_of(found)}
    return {**context, **named, **estimate_columns(found.estimate, found.measure.unit)}


def _add_effects(
    effects: Sequence[tuple[Sample, Treatment, Measured]], rows: list[Row], findings: list[Finding]
) -> None:
    """The first measures are one family of tests, and each further measure is another."""
    trials = len({(sample.players, treatment) for sample, treatment, _ in effects})
    capped: dict[int, float] = {}
    for sample, treatment, found in effects:
        scope, wanted, own = sample.scope, found.measure, sample.profile.card_effects
        is_first = treatment.how not in own or wanted is own[treatment.how][0]
        tests = trials if is_first else sum(other.measure is wanted for *_, other in effects)
        if sample.players not in capped:
            capped[sample.players] = capped_share(scope, sample.cells(sample.usage))
        verdict = judged(found.estimate, scope.margin(wanted), tests, capped=capped[sample.players])
        rows.append(_effect_row(sample.context, treatment, found) | verdict)
        if is_first and treatment.how in own:
            how, (card,) = treatment
            only = () if "," in card else ("--only", card)
            finding = scope.finding(
                sample.cells(treatment),
                topic=EFFECT,
                subject=f"{card} {how}",
                context=sample.context,
                effect=found.estimate,
                margin=scope.margin(wanted),
                unit=wanted.unit,
                tests=tests,
                facts={"card": card, "how": how, "label": wanted.label},
                closer=("cards", *only, "--precision", "0.01"),
            )
            findings.append(finding)


def _usage(sample: Sample) -> Iterator[Row]:
    profile = sample.profile
    cards = dict.fromkeys(treatment.names[0] for treatment in _treated(sample))
    if profile.card_usage:
        found = in_order(measure(sample.scope.run, sample.arms(sample.usage), profile.card_usage))
    else:
        rates = sample.use_rates
        found = [
            Measured(profile.card_use, (card,), rates[card]) for card in cards if card in rates
        ]
    for one in (one for one in found if one.group[0] in cards):
        named = {"card": one.group[0], "measure": one.measure.name, "label": one.measure.label}
        yield {**sample.context, **named, **estimate_columns(one.estimate, one.measure.unit)}


def breakdown_columns(sample: Sample) -> dict[str, Any]:
    known, wanted = sample.profile.card_breakdowns, sample.scope.study.part.options.by
    return {column: values for name in wanted for column, values in known[name].items()}


def _breakdowns(sample: Sample) -> Iterator[Row]:
    scope, columns = sample.scope, breakdown_columns(sample)
    for control in sample.cells(NO_GIFT) if scope.study.part.options.by else ():
        for treatment in _treated(sample):
            cells = [cell for cell in sample.cells(treatment) if cell.context == control.context]
            wanted = replace(sample.outcome(treatment.how), by=tuple(columns.values()))
            for found in in_order(contrast(scope.run, scope.pairs(cells, [control]), [wanted])):
                group = dict(zip(columns, map(int, found.group), strict=True))
                yield _effect_row(control.context | group, treatment, replace(found, group=()))


def among_seats(wanted: Measure, winners: bool) -> Measure:
    """In the seats that won, or in those that did not."""

    def value(rows: Any) -> Any:
        return where((rows.of_seat("win_share") > 0) == winners, wanted.of_rows(rows))

    return replace(wanted, value=value)


def all_cards(sample: Sample, catalogue: Sequence[Mapping[str, Any]]) -> Iterator[Row]:
    """The best first. A ban on a card that was never a choice says nothing of its worth."""
    if not sample.has(sample.usage):
        return
    uses = {
        "taken": sample.use_rates,
        "first_round": sample.means(FIRST_TAKEN, sample.usage),
        "winners": sample.means(among_seats(TOOK, winners=True), sample.usage),
        "losers": sample.means(among_seats(TOOK, winners=False), sample.usage),
    }
    rows = []
    for entry in catalogue:
        card, how = entry["card"], entry["how"]
        is_known = how == GIVEN or card in uses["taken"]
        worth = sample.worth(how, card) if how and is_known else None
        figures = estimate_columns(worth, sample.outcome(how).unit) if worth else {}
        unknown = {"estimate": None, "low": None, "high": None, "deals": 0}
        row = {**sample.context, "card": card, **unknown, "unit": sample.outcome(how).unit}
        row |= {**figures, **entry}
        rows.append(
            row | {key: own[card].value if card in own else None for key, own in uses.items()}
        )
    yield from sorted(rows, key=lambda row: (row["estimate"] is None, -(row["estimate"] or 0)))


def cost_curve(
    sample: Sample, curves: Mapping[str, Mapping[str, Any]], tested: Sequence[Tested]
) -> Iterator[Row]:
    strays = {
        (one.hypothesis.subject, one.hypothesis.how)
        for one in tested
        if isinstance(one.hypothesis, OutlyingCard) and one.hypothesis.players == sample.players
        if one.finding.stands_out
    }
    for card, point in curves.items():
        how = point["how"]
        if worth := sample.worth(how, card):
            yield (
                {**sample.context, "card": card, "how": how, "cost": point["cost"]}
                | estimate_columns(worth, sample.outcome(how).unit)
                | {"curve": point["expected"], "band": tolerance(sample, how, point["reach"])}
                | {"is_off_curve": (card, how) in strays}
            )


def _pair_row(finding: Finding) -> Row:
    first, second = finding.facts["cards"]
    return (
        {**finding.context, "pair": finding.subject, "first": first, "second": second}
        | {"how": finding.facts["how"], "baseline": finding.reference}
        | {"changed": finding.facts["both"], **estimate_columns(finding.effect, finding.unit)}
        | judged(finding.effect, finding.margin, finding.tests)
    )

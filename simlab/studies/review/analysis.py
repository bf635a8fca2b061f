"""What a review has found, finished or not, as data. The report words it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from simlab.stats.finding import Finding, Standing, standing
from simlab.stats.headlines import health_measures, label_of, side_measures, win_rate_measures
from simlab.stats.measures import Measured, contrast
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.cures import Proof, stored_proofs
from simlab.studies.design import AT_RANDOM, ORDINARY, TABLE
from simlab.studies.hypothesis import Hypothesis, Note, Survey, Tested, stored_tests
from simlab.studies.race import PROVING, SCREENING
from simlab.studies.review import overview
from simlab.studies.review.checks import CHECKS, targets
from simlab.studies.review.hooks import hooks_of
from simlab.studies.review.players import STALLING, distrust
from simlab.studies.sample import Sample


@dataclass
class Review:
    """The `data` of its results. Hypotheses go by their places in the run's outcome."""

    outcome: Mapping[str, Any]
    is_finished: bool
    #: Whether it is judged by other targets than it was played for.
    is_judged_again: bool = False
    #: By player count, as `distrust` gives it.
    doubts: dict[int, str] = field(default_factory=dict)
    tested: dict[int, Tested] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    problems: list[list[int]] = field(default_factory=list)
    proofs: dict[int, Proof] = field(default_factory=dict)

    @property
    def change(self) -> dict[str, Any]:
        """The settings of all the cures that help."""
        cures = (proof.cure for proof in self.proofs.values() if proof.works)
        return {key: value for cure in cures for key, value in cure.change.items()}


def is_baseline(role: Mapping[str, Any]) -> bool:
    return role == {"stage": SCREENING.name, "how": ORDINARY}


def is_distrusted(hypothesis: Hypothesis, doubt: str) -> bool:
    """Where games do not end, only that is judged."""
    return bool(doubt) and not (doubt == STALLING and isinstance(hypothesis, targets.Stalls))


def problems_among(tested: Mapping[int, Tested]) -> list[list[int]]:
    """The places of each at its player counts, the clearest first. Topics take turns at the top.

    Those that only the cures raised come last.
    """
    topics: dict[str, dict[str, list[int]]] = {}
    wrong = (place for place, one in tested.items() if one.finding.is_reported)
    for place in sorted(wrong, key=lambda place: -tested[place].finding.weight):
        finding = tested[place].finding
        topics.setdefault(finding.topic, {}).setdefault(finding.subject, []).append(place)
    turns = zip_longest(*(subjects.values() for subjects in topics.values()))
    problems = [problem for turn in turns for problem in turn if problem]
    return sorted(problems, key=lambda places: bool(tested[places[0]].hypothesis.rules))


def analyse(scope: Scope) -> Results:
    study = scope.study
    review = Review(study.outcome or study.so_far, is_finished=bool(study.outcome))
    counts = sorted({cell.context["players"] for cell in scope.cells})
    samples = [Sample(scope, players, SCREENING.name) for players in counts]
    if not review.outcome or not any(sample.has(TABLE) for sample in samples):
        return Results(data=review)
    checks = (*CHECKS, *hooks_of(study.game).checks)
    kinds = [kind for check in checks for kind in check.kinds]
    review.tested = stored_tests(scope, review.outcome["hypotheses"], kinds)
    review.notes = list(map(Note.of, review.outcome.get("notes", ())))
    played_for = review.outcome.get("targets") or study.part.targets.model_dump(mode="json")
    if played_for != scope.targets.model_dump(mode="json") and review.tested:
        _judge_again(review, samples)
    _admit_doubts(review, samples)
    review.problems = problems_among(review.tested)
    review.proofs = stored_proofs(review.tested, review.outcome["cures"])
    as_it_is = [one for one in review.tested.values() if not one.hypothesis.rules]
    suspects = [one for one in as_it_is if not isinstance(one.hypothesis, Survey)]
    tables = overview.tables(samples, review.outcome, suspects)
    tables |= frames(
        {"side_effects": [row for one in samples for row in _side_effects(review, one)]}
    )
    return Results(tables, list(map(with_its_player, suspects)), review)


def _judge_again(review: Review, samples: Sequence[Sample]) -> None:
    """A new target did not pick its hypothesis by the deals, so the screening can confirm it."""
    review.is_judged_again = True
    found = [one for sample in samples if sample.has(TABLE) for one in targets.on_targets(sample)]
    review.notes = [note for note in review.notes if note.topic not in targets.TOPICS]
    review.notes += [one for one in found if isinstance(one, Note)]
    first_free = len(review.outcome["hypotheses"])
    review.tested = {
        place: one
        for place, one in review.tested.items()
        if one.hypothesis.topic not in targets.TOPICS or one.hypothesis in found
    }
    known = [one.hypothesis for one in review.tested.values()]
    new = [one for one in found if isinstance(one, Hypothesis) and one not in known]
    for place, hypothesis in enumerate(new, start=first_free):
        review.tested[place] = Tested(samples[0].scope, hypothesis, len(new), is_unpicked=True)


def _admit_doubts(review: Review, samples: Sequence[Sample]) -> None:
    doubts = {sample.players: distrust(sample) for sample in samples if sample.has(TABLE)}
    review.doubts = {players: doubt for players, doubt in doubts.items() if doubt}
    for one in review.tested.values():
        one.has_weak_players = is_distrusted(one.hypothesis, doubts.get(one.hypothesis.players, ""))
    for place, note in enumerate(review.notes):
        if review.doubts and note.standing is Standing.FINE:
            review.notes[place] = note._replace(standing=Standing.OPEN)


def with_its_player(tested: Tested) -> Finding:
    """A closer look must seat the player that the round-robin chose."""
    finding, study = tested.finding, tested.scope.study
    if not (finding.rivals or study.part.policies or study.outcome.get("beaten")):
        return finding
    return replace(finding, rivals=(tested.sample.first_arm.setup.lineup[0].name, *finding.rivals))


def _side_effects(review: Review, sample: Sample) -> Iterator[dict[str, Any]]:
    """Of all the cures at that player count together. The most telling come first."""
    proofs = [p for p in review.proofs.values() if p.problem.hypothesis.players == sample.players]
    if not (names := [proof.cure.proved_in for proof in proofs if proof.cure.proved_in]):
        return
    scope, unchanged = sample.scope, replace(sample, stage=PROVING.name)
    mended, table, arm = replace(unchanged, rules=names[-1]), sample.untreated, sample.first_arm
    if not (mended.has(TABLE) and unchanged.has(TABLE)):
        return
    aimed_at = {proof.problem.hypothesis.topic for proof in proofs}
    wanted = [
        *side_measures(table, arm),
        *win_rate_measures(table, arm),
        *health_measures(table, arm),
    ]
    wanted = [measure for measure in wanted if measure.name not in aimed_at]
    measured = contrast(scope.run, scope.pairs(mended.cells(TABLE), unchanged.cells(TABLE)), wanted)
    if mended.has(AT_RANDOM) and unchanged.has(AT_RANDOM):
        of_luck = mended.outcome(AT_RANDOM.how)
        of_luck = replace(of_luck, label=f"{of_luck.label} of a player who chooses at random")
        pairs = scope.pairs(mended.cells(AT_RANDOM), unchanged.cells(AT_RANDOM))
        measured += contrast(scope.run, pairs, [of_luck])

    def interest(found: Measured) -> tuple[bool, float]:
        """That a changed card changes the scores is no news."""
        margins = abs(found.estimate.value) / scope.margin(found.measure)
        return found.measure.unit != "points", margins

    for found in sorted(measured, key=interest, reverse=True):
        shown = standing(found.estimate, scope.margin(found.measure), len(measured))
        yield (
            {"players": sample.players, "measure": found.measure.name, "label": label_of(found)}
            | {"baseline": found.baseline, "changed": found.changed}
            | estimate_columns(found.estimate, found.measure.unit)
            | {"stands_out": shown.stands_out}
        )

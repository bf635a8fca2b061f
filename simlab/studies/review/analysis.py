"""A finished review's claims and tables. Its pages are made from those tables alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simlab.prose import listed
from simlab.stats.claims import MATTERS
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.studies.review.budget import STAGES
from simlab.studies.review.cases import Case, problems_among, sitting_for, stored_cases
from simlab.studies.review.curing import Cure
from simlab.studies.review.probe import FINE, UNSETTLED, WRONG, Remark
from simlab.studies.review.proof import NONE_FOUND, Proof, side_effects
from simlab.studies.review.sitting import Sitting
from simlab.studies.review.words import sentence

UNFINISHED = "The review has not finished, so nothing is confirmed yet."
AS_IT_IS, WITH_THE_CURES = "as it is", "with the cures"
MAY_BE_SMALL = "It may be too small to act on."
_NOT_TRIED = "No cure was tried. A higher --effort tries more."
Row = dict[str, Any]


def analyse(scope: Scope) -> Results:
    outcome = scope.study.outcome
    if not outcome or any(scope.run.played(arm) == 0 for arm in map(scope.arm, scope.cells)):
        return Results(verdicts=[UNFINISHED])
    cases = stored_cases(scope, outcome["probes"])
    proofs = _proofs(cases, [Cure(**one) for one in outcome["cures"]])
    watched = {one["probe"]: one for one in outcome["watch"]}
    rows: dict[str, list[Row]] = {"problems": [], "pictures": [], "cures_tried": []}
    for rank, counts in enumerate(problems_among(cases), start=1):
        place = cases.index(counts[0])
        proof = proofs.get(place)
        rows["problems"].append({"rank": rank, **_problem(counts, proof, watched.get(place, {}))})
        rows["pictures"] += [{"rank": rank, **row} for row in _pictures(counts[0], proof)]
        rows["cures_tried"] += [{"rank": rank, **row} for row in _tried(proof)]
    rows["checks"] = [*map(_check, cases), *(Remark(*one)._asdict() for one in outcome["remarks"])]
    rows["side_effects"] = []
    for players in sorted({p.case.probe.players for p in proofs.values() if p.cure.change}):
        cured = [p.case for p in proofs.values() if p.case.probe.players == players]
        rows["side_effects"] += side_effects(scope, players, cured)
    verdicts = [f"{row['problem']} {row['evidence']} {row['cure']}" for row in rows["problems"]]
    claims = [case.claim for case in cases if case.tests]
    return Results(frames(rows), claims, verdicts or ["Nothing is shown to be wrong."])


def _proofs(cases: Sequence[Case], cures: Sequence[Cure]) -> dict[int, Proof]:
    """By their probes' places. The cures at one player count were proved together."""
    together: dict[int, dict[str, Any]] = {}
    for cure in cures:
        together.setdefault(cases[cure.probe].probe.players, {}).update(cure.change)
    return {
        cure.probe: Proof(cases[cure.probe], cure, together[cases[cure.probe].probe.players])
        for cure in cures
    }


def _problem(counts: Sequence[Case], proof: Proof | None, watched: Mapping[str, Any]) -> Row:
    case, *others = counts
    also = f" Likewise with {listed([other.where for other in others])}." if others else ""
    outcome = proof.outcome if proof else ""
    if outcome and others:
        outcome += f" This was tried only with {case.where}."
    return {
        "topic": case.probe.topic,
        "subject": case.probe.subject,
        "players": case.probe.players,
        "problem": sentence(case.reading.problem),
        "evidence": f"With {case.where}, {case.reading.evidence}.{also}",
        "sureness": _sureness(case),
        "matters": case.claim.verdict == MATTERS,
        "cure": proof.advice if proof else _NOT_TRIED,
        "outcome": outcome,
        "result": proof.result if proof else "",
        "settings": proof.cure.change if proof else {},
        "command": proof.command if proof else "",
        "game_id": watched.get("game_id", case.probe.example(case.sitting)),
        "replay": watched.get("file", ""),
    }


def _sureness(case: Case) -> str:
    again = f"It is hardly a fluke: {case.claim.effect.deals:,} fresh deals showed it again."
    return again if case.claim.verdict == MATTERS else f"{again} {MAY_BE_SMALL}"


def _check(case: Case) -> Row:
    reading = case.reading
    text = {
        WRONG: reading.problem,
        FINE: reading.all_clear,
        UNSETTLED: reading.evidence,
    }[case.standing]
    if reading.excuse and case.tests and case.claim.stands_out:
        text = reading.excuse
    # Of those that speak for all, only the nearest to trouble is quoted.
    nearness = reading.worst.bounds()[1] / reading.margin if case.probe.speaks_for_all else None
    where: Row = {"topic": case.probe.topic, "subject": case.probe.subject}
    where |= {"players": case.probe.players, "where": case.where}
    said = {"heading": case.probe.heading, "standing": case.standing, "text": text}
    return {**said, **where, "nearness": nearness, **estimate_columns(reading.effect, reading.unit)}


def _pictures(case: Case, proof: Proof | None) -> Iterator[Row]:
    sittings: dict[str, Sitting] = {AS_IT_IS: case.sitting}
    if proof and proof.result != NONE_FOUND:
        sittings[WITH_THE_CURES] = proof.sitting
    for rules, sitting in sittings.items():
        picture = case.probe.picture(sitting)
        frame = {"axis": picture.axis, "line": picture.line, "line_label": picture.line_label}
        for name, figure in picture.figures.items():
            yield {"rules": rules, "label": name, **estimate_columns(figure, picture.unit), **frame}


def _tried(proof: Proof | None) -> Iterator[Row]:
    stages = {stage.name: stage for stage in STAGES}
    for stage, rules, words in proof.cure.tried if proof else ():
        assert proof
        probe = proof.case.probe
        reading = probe.read_under_a_cure(
            sitting_for(proof.case.scope, probe, stages[stage], rules)
        )
        yield {
            "change": words or "only the other cures",
            "outcome": reading.overdone or reading.evidence,
            "deals": reading.effect.deals,
        }

"""A review's verdicts in words: its headline, and its tables of problems, checks and cures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from simlab.experiment.plan import setting_of
from simlab.prose import counted, listed
from simlab.report.answer import Answer
from simlab.report.commands import closer_look
from simlab.report.studies.topics import (
    evidence_of,
    figure,
    note_in_words,
    overdone,
    topic_of,
    words_of,
)
from simlab.report.wording import Line, as_sentence, number
from simlab.stats.finding import Finding, Standing, needs_learners
from simlab.stats.scope import Scope, estimate_columns, frames
from simlab.studies.cards.hypotheses import OVERPOWERED
from simlab.studies.cures import Proof
from simlab.studies.hypothesis import Tested
from simlab.studies.review.analysis import Review, with_its_player
from simlab.studies.review.players import WEAK

#: The column `standing` of the table `checks`.
WRONG, FINE, OPEN, UNCHECKED = "wrong", "fine", "unsettled", "not checked"
_STANDINGS = {Standing.FINE: FINE, Standing.OPEN: OPEN, Standing.UNCHECKED: UNCHECKED}
#: The column `result` of the table `problems`.
CURED, HELPED, FAILED, NONE_FOUND = "cured", "helped", "not confirmed", "none found"
MAY_BE_SMALL = "It may be only slight."
Row = dict[str, Any]


def lines(answer: Answer) -> Iterator[str | Line]:
    yield as_sentence(headline(answer).removesuffix("."))
    for row in answer.rows("problems"):
        yield Line(f"{row['problem']} {row['evidence']} {row['cure']}", is_a_finding=True)


def standings(answer: Answer) -> dict[str, str]:
    """By heading. A check is fine only if all of it is."""
    parts: dict[str, set[str]] = {}
    for row in answer.rows("checks"):
        if not row["after_cures"]:
            parts.setdefault(row["heading"], set()).add(row["standing"])
    return {
        heading: WRONG if WRONG in own else min(own) if len(own) == 1 else OPEN
        for heading, own in parts.items()
    }


def suspects(answer: Answer) -> list[str]:
    """The cards that still seem too strong on fresh deals, though that is not shown."""
    return [
        finding.subject
        for tested in answer.results.data.tested.values()
        if tested.tests and not (tested.has_weak_players or tested.hypothesis.rules)
        if (finding := tested.finding).topic == OVERPOWERED and finding.subject
        if finding.standing is Standing.OPEN and finding.effect.value > finding.margin
    ]


def headline(answer: Answer) -> str:
    review: Review = answer.results.data
    if not (review.tested or review.notes):
        return "the review has not finished, so nothing is judged yet."
    problems = [row for row in answer.rows("problems") if not row["after_cures"]]
    cured = sum(row["result"] == CURED for row in problems)
    found = f"{counted(len(problems), 'problem')} found, {cured or 'none'} with a proven cure."
    counts = Counter(standings(answer).values())
    checks = {FINE: "fine", OPEN: "open", UNCHECKED: "not possible"}
    told = ", ".join(f"{counts[key]} {words}" for key, words in checks.items() if counts[key])
    parts = [*_doubts(review), found if problems else "no problem is confirmed."]
    parts += [f"{'other ' * bool(problems)}checks: {told}."] if told else []
    if not review.is_finished:
        parts.insert(0, "the review was stopped, and this is what it has so far.")
    return " ".join([parts[0], *(part[0].upper() + part[1:] for part in parts[1:])])


def _doubts(review: Review) -> Iterator[str]:
    for doubt in dict.fromkeys(review.doubts.values()):
        counts = [str(players) for players, own in review.doubts.items() if own == doubt]
        where = f" with {listed(counts)} players" * (len(counts) < len(review.outcome["players"]))
        if doubt == WEAK:
            yield f"the players have not learned this game{where}, so that is not judged."
        else:
            yield f"too many games never end{where}, so only that is judged."


def tables(answer: Answer) -> Mapping[str, pd.DataFrame]:
    review, scope = answer.results.data, answer.scope
    rows: dict[str, list[Row]] = {"problems": [], "pictures": [], "cures_tried": []}
    for rank, places in enumerate(review.problems, start=1):
        counts, proof = [review.tested[place] for place in places], review.proofs.get(places[0])
        rows["problems"].append({"rank": rank, **_problem(answer, rank, counts, proof)})
        rows["pictures"] += [{"rank": rank, **row} for row in _pictures(counts[0], proof)]
        rows["cures_tried"] += [{"rank": rank, **row} for row in _tried(scope, proof)]
    rows["checks"] = list(map(_check, review.tested.values()))
    rows["checks"] += [
        {"heading": topic_of(scope, note.topic).heading, "standing": _STANDINGS[note.standing]}
        | {"text": note_in_words(note), "topic": note.topic, "after_cures": False}
        for note in review.notes
    ]
    rows["side_effects"] = [
        row | {"words": _side_effect(row)} for row in answer.rows("side_effects")
    ]
    return frames(rows)


def replay_name(rank: int, is_the_other: bool = False) -> str:
    return f"problem-{rank}{'-other' * is_the_other}.html"


def _problem(answer: Answer, rank: int, counts: Sequence[Tested], proof: Proof | None) -> Row:
    (tested, *others), scope = counts, answer.scope
    finding, result = tested.finding, _result(proof)
    places = [setting_of(other.finding.context) for other in others]
    advice, outcome = _advice(answer, proof), _outcome(scope, proof) if proof else ""
    if outcome and others:
        advice += f" It was tried only with {setting_of(finding.context)}."
    matters = finding.standing is Standing.MATTERS
    is_fresh = not (tested.is_unpicked or tested.hypothesis.picks)
    deals = f"{finding.effect.deals:,} {'fresh ' * is_fresh}deals"
    has_replay = (
        not answer.results.data.is_judged_again and (scope.run.path / replay_name(rank)).is_file()
    )
    return {
        "topic": finding.topic,
        "subject": finding.subject,
        "players": tested.hypothesis.players,
        "after_cures": bool(tested.hypothesis.rules),
        "problem": _named(tested),
        "evidence": evidence_of(scope, finding)
        + f" Likewise with {listed(places)}." * bool(others),
        "sureness": f"It is hardly a fluke: {deals} show it." + f" {MAY_BE_SMALL}" * (not matters),
        "matters": matters,
        "cure": advice,
        "outcome": outcome,
        "result": result,
        "alone": _alone(proof) if proof else "",
        "settings": proof.cure.change if proof else {},
        "command": _command(proof) if proof and proof.works and proof.cure.change else "",
        "game_id": tested.hypothesis.example(tested.sample).game_id,
        "replay": replay_name(rank) if has_replay else "",
    }


def _named(tested: Tested) -> str:
    problem = words_of(tested.scope, tested.finding).problem
    return as_sentence(f"after the cures, {problem}" if tested.hypothesis.rules else problem)


def _result(proof: Proof | None) -> str:
    if proof is None or not proof.cure.is_hopeful:
        return NONE_FOUND if proof else ""
    return CURED if proof.is_cured(proof.after) else HELPED if proof.works else FAILED


def _alone(proof: Proof) -> str:
    """`works`, `helps`, `only together` or `not shown`. Empty if it was not one of several."""
    if not proof.works or proof.cure.change == proof.cure.together:
        return ""
    if not proof.cure.change:
        return "only together"
    if proof.is_cured(proof.alone) or proof.has_shrunk(proof.alone):
        return "works" if proof.is_cured(proof.alone) else "helps"
    remains = proof.alone and (proof.alone.stands_out or "overdone" in proof.alone.facts)
    return "only together" if remains else "not shown"


def _advice(answer: Answer, proof: Proof | None) -> str:
    if proof is None:
        review = answer.results.data
        if review.is_judged_again or not review.is_finished:
            return "No cure was tried yet. --resume does that."
        return "No cure was tried. A higher --effort tries more."
    if (result := _result(proof)) == NONE_FOUND:
        tried = len({label for _, _, label in proof.cure.tried if label})
        if not tried:
            return "No cure was tried, as no setting bears on it."
        return f"No cure was found among the {counted(tried, 'change')} tried."
    if result == FAILED and not proof.cure.label:
        return "No cure was found, and the other changes are not shown to help."
    deed = proof.cure.label or "make the other changes"
    advice = {
        CURED: f"Cure: {deed}.",
        HELPED: f"It helps to {deed}, but some of it may remain.",
        FAILED: f"No cure is confirmed. The likeliest was to {deed}.",
    }[result]
    alone = {
        "works": " That works alone." if result == CURED else " Alone, it is a cure.",
        "helps": " Alone, that helps.",
        "only together": " That works only together with the other changes.",
        "not shown": " That is shown only together with the other changes.",
    }.get(_alone(proof), "")
    return advice + alone * bool(proof.cure.label)


def _outcome(scope: Scope, proof: Proof) -> str:
    if (after := proof.after) is None:
        return ""
    if reason := overdone(after):
        return f"But {reason}."
    lingers = proof.is_cured(after) and after.worst.bounds()[0] > after.allowed
    remains = " A little of the problem remains, but it seems too small to matter." * lingers
    return f"Then {words_of(scope, after).evidence}.{remains}"


def _command(proof: Proof) -> str:
    """The study that measures the problem, with the cures in place as they were proved."""
    scope = with_settings(proof.problem.scope, proof.cure.together)
    return closer_look(scope, with_its_player(proof.problem), tested=False)


def with_settings(scope: Scope, change: Mapping[str, Any]) -> Scope:
    part = scope.study.part
    part = part.model_copy(update={"set": {**part.set, **change}})
    return replace(scope, study=replace(scope.study, part=part))


def _check(tested: Tested) -> Row:
    finding = tested.finding
    words, standing = words_of(tested.scope, finding), _STANDINGS.get(finding.standing, WRONG)
    text = {WRONG: words.problem, FINE: words.all_clear}.get(standing) or words.evidence
    text += _disagreement(finding) if standing == OPEN and finding.subject else ""
    # Of several that are fine, only the nearest to trouble is quoted.
    nearness = (finding.worst.bounds()[1] - finding.margin) / (finding.margin or 1)
    return (
        {
            "heading": topic_of(tested.scope, finding.topic).heading,
            "standing": standing,
            "text": text,
        }
        | {"topic": finding.topic, "subject": finding.subject, "players": tested.hypothesis.players}
        | {"where": setting_of(finding.context), "after_cures": bool(tested.hypothesis.rules)}
        | {"nearness": nearness, **estimate_columns(finding.effect, finding.unit)}
    )


def _disagreement(finding: Finding) -> str:
    """Where more games would not settle it."""
    learners = finding.figure and finding.figure.learners
    if not (learners and needs_learners(finding.effect, finding.margin, finding.tests)):
        return ""
    least, most = (figure(end(learners.shown), finding.unit) for end in (min, max))
    return f". The learners disagree, from {least} to {most}"


def _pictures(tested: Tested, proof: Proof | None) -> Iterator[Row]:
    words = words_of(tested.scope, tested.finding)
    samples = {
        "as it is": tested.sample,
        "with the cures": proof and proof.sample(proof.cure.proved_in),
    }
    for rules, sample in samples.items():
        if sample:
            picture = tested.hypothesis.picture(sample)
            frame = {"axis": words.axis, "line": picture.line, "line_label": words.line}
            for name, shown in picture.figures.items():
                yield {
                    "rules": rules,
                    "label": name,
                    **estimate_columns(shown, picture.unit),
                    **frame,
                }


def _tried(scope: Scope, proof: Proof | None) -> Iterator[Row]:
    for label, finding in proof.tried() if proof else ():
        outcome = overdone(finding) or words_of(scope, finding).evidence
        yield {
            "change": label or "only the other cures",
            "outcome": outcome,
            "deals": finding.effect.deals,
        }


def _side_effect(row: Row) -> str:
    before, after = (number(row[side] or 0, row["unit"]) for side in ("baseline", "changed"))
    return f"{row['label'][0].lower()}{row['label'][1:]} from {before} to {after}"

"""A stored run's answers: each study's results, and the findings that stand out among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from simlab.experiment.model import Targets
from simlab.experiment.plan import Study, assignments
from simlab.inputs.toml import validate
from simlab.prose import counted
from simlab.report.answer import Answer
from simlab.report.commands import closer_look
from simlab.report.stopped_chains import stopped_chains
from simlab.report.studies import load_report, robust_verdicts
from simlab.report.training_luck import training_warnings
from simlab.report.weak_players import caution, poor_report_card, weakness
from simlab.report.wording import as_line
from simlab.stats.finding import Finding, Standing
from simlab.stats.scope import Scope, estimate_columns
from simlab.store.run import Run
from simlab.studies.registry import load_study
from simlab.studies.robust.analysis import check

MOST_FINDINGS = 5
FINDING_COLUMNS = (
    *("game", "title", "topic", "subject", "finding", "estimate", "low", "high", "deals", "unit"),
    *("policies", "robustness", "command", "caution", "matters"),
)


def answer(run: Run, study: Study, targets: dict[str, Any] | None = None) -> Answer:
    """`targets` overrides those that the experiment stated."""
    wanted = validate(Targets, {**study.part.targets.model_dump(), **(targets or {})}, "Targets")
    scope = Scope(run, study, study.cells, wanted)
    kind, report = load_study(study.kind), load_report(study.kind)
    results = kind.analyse(scope)
    baseline = replace(
        scope, cells=[c for c in scope.cells if kind.is_baseline(c.role)] or scope.cells
    )
    found = Answer(
        scope, results, report, baseline, partial(robust_verdicts.sentence, report, scope)
    )
    if results.tables:
        found.weakness, found.poor_players = weakness(scope), poor_report_card(baseline)
    warnings = [
        *report.warnings(scope),
        *stopped_chains(scope),
        *training_warnings(baseline, results),
    ]
    warnings += _repetition(scope)
    warnings += (f"Warning: {doubt}" for doubt in run.plan.games[study.game].warnings)
    found.warnings = list(map(as_line, filter(None, [*warnings, found.weakness])))
    results.tables |= report.tables(found)
    found.lines = list(map(as_line, report.lines(found)))
    if study.variations:
        retests = check(scope, results, kind.analyse)
        results.tables |= robust_verdicts.tables(found, retests)
        results.findings += retests.by_skill
        found.checked = retests.checked
        found.lines += map(as_line, robust_verdicts.lines(found, retests))
    return found


def _repetition(scope: Scope) -> list[str]:
    arms = [scope.arm(cell) for cell in scope.cells]
    if not (most := max((a.distinct_games for a in arms if a.distinct_games < a.games), default=0)):
        return []
    return [
        "The game draws no chance and these players never vary, so further deals only repeat "
        f"{counted(most, 'game')}, and are not counted. To vary the play: "
        "--set policy.all.mistakes=0.05"
    ]


def answers(run: Run, targets: dict[str, Any] | None = None) -> list[Answer]:
    return [answer(run, study, targets) for study in run.plan.studies]


def findings(found: Sequence[Answer]) -> list[dict[str, Any]]:
    """All findings, ranked. Each game's topics take turns, so that one cannot fill the top."""
    checked = {(c.claim.key, c.claim.basis): c for one in found for c in one.checked}
    topics: dict[str, dict[str, dict[Any, tuple[Answer, Finding]]]] = {}
    mattering = [(one, c) for one in found for c in one.results.findings if c.is_reported]
    for one, claim in sorted(mattering, key=lambda pair: -pair[1].weight):
        own = topics.setdefault(one.scope.study.game, {}).setdefault(claim.topic, {})
        own.setdefault((claim.key, claim.basis), (one, claim))
    by_game = [list(map(_subjects_in_turn, game.values())) for game in topics.values()]
    ranked = _in_turn(_in_turn(by_game))
    ranked[:MOST_FINDINGS] = sorted(ranked[:MOST_FINDINGS], key=lambda pair: -pair[1].weight)
    rows = []
    for one, claim in ranked:
        test, is_of_a_tier = checked.get((claim.key, claim.basis)), "tier" in claim.facts
        robustness = robust_verdicts.in_words(test) if test else robust_verdicts.UNTESTED
        rows.append(
            {
                "game": one.scope.study.game,
                "title": one.game_title,
                "topic": claim.topic,
                "subject": claim.subject,
                "finding": one.told(claim) + _told_apart(one, found),
            }
            | estimate_columns(claim.effect, claim.unit)
            | {
                "policies": ", ".join(_policies(one.scope, claim)),
                "robustness": robust_verdicts.AMONG_THESE if is_of_a_tier else robustness,
            }
            | {"command": closer_look(one.scope, claim, tested=bool(test or is_of_a_tier))}
            | {"caution": caution(one.scope, claim), "matters": claim.standing == Standing.MATTERS}
        )
    return rows


def _policies(scope: Scope, claim: Finding) -> Sequence[str]:
    """Without the study's name for its changed seat, unless the user's policy is called that."""
    subject = load_study(scope.study.kind).subject_name
    return [name for name in claim.policies if name != subject] or claim.policies


def _told_apart(one: Answer, found: Sequence[Answer]) -> str:
    """Its settings that other studies of that game do not share."""
    study = one.scope.study
    others = [o.scope.study.part.set for o in found if o.scope.study.game == study.game]
    own = {k: v for k, v in study.part.set.items() if any(other.get(k) != v for other in others)}
    return f" Played with {assignments(own)}." if own else ""


def _subjects_in_turn(topic: dict[Any, tuple[Answer, Finding]]) -> list[tuple[Answer, Finding]]:
    """A card that stands out at every player count must leave room for the next card."""
    subjects: dict[str, list[tuple[Answer, Finding]]] = {}
    for one, claim in topic.values():
        subjects.setdefault(claim.subject, []).append((one, claim))
    return _in_turn(list(subjects.values()))


def _in_turn(queues: list[list[Any]]) -> list[Any]:
    return [item for row in zip_longest(*queues) for item in row if item is not None]

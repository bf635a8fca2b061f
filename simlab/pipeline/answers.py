"""A stored run's answers: each study's results, and the findings that stand out among them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from simlab.experiment.model import Targets
from simlab.experiment.plan import Study
from simlab.inputs.toml import validate
from simlab.pipeline.house_rules import stopped_chains
from simlab.pipeline.training_luck import training_warnings
from simlab.pipeline.weak_players import caution, poor_report_card, weakness
from simlab.prose import counted
from simlab.stats.claims import MATTERS, REAL, Claim
from simlab.stats.scope import Results, Scope, estimate_columns
from simlab.stats.wording import assignments, reworded
from simlab.store.run import Run
from simlab.studies.common.answer import Answer
from simlab.studies.common.closer_look import closer_look
from simlab.studies.registry import load_study
from simlab.studies.robust import verdicts as robust

MOST_FINDINGS = 5
FINDING_COLUMNS = (
    *("game", "title", "topic", "subject", "finding", "estimate", "low", "high", "deals", "unit"),
    *("policies", "robustness", "command", "caution", "matters"),
)
UNTESTED = "untested against other readings, components and players"


def answer(run: Run, study: Study, targets: dict[str, Any] | None = None) -> Answer:
    """`targets` overrides those that the experiment stated."""
    wanted = validate(Targets, {**study.part.targets.model_dump(), **(targets or {})}, "Targets")
    scope = Scope(run, study, study.cells, wanted)
    kind = load_study(study.kind)
    results = kind.analyse(scope)
    warnings = list(kind.warnings(scope)) if kind.warnings else []
    warnings += [*stopped_chains(scope), *training_warnings(scope, results), *_repetition(scope)]
    warnings += (f"Warning: {doubt}" for doubt in run.plan.games[study.game].warnings)
    if weak := weakness(scope) if results.tables else "":
        warnings.append(weak)
    results.verdicts += warnings
    checked = robust.check(scope, results, kind.analyse) if study.variations else []
    _admit_doubts(results)
    if poor := poor_report_card(scope) if results.tables else "":
        results.verdicts.insert(0, poor)
    return Answer(scope, results, checked, weak, warnings, poor)


def _repetition(scope: Scope) -> list[str]:
    arms = [scope.arm(cell) for cell in scope.cells]
    if not (most := max((a.distinct_games for a in arms if a.distinct_games < a.games), default=0)):
        return []
    return [
        "The game draws no chance and these players never vary, so further deals only repeat "
        f"{counted(most, 'game')}, and are not counted. To vary the play: "
        "--set policy.all.mistakes=0.05"
    ]


def _admit_doubts(results: Results) -> None:
    """Whichever study quotes an effect of uncertain size, the doubt follows it."""
    doubtful = {claim.sentence: claim.told for claim in results.claims if claim.verdict == REAL}
    for sentence, told in doubtful.items():
        results.verdicts = [reworded(line, sentence, told) for line in results.verdicts]


def answers(run: Run, targets: dict[str, Any] | None = None) -> list[Answer]:
    return [answer(run, study, targets) for study in run.plan.studies]


def findings(found: Sequence[Answer]) -> list[dict[str, Any]]:
    """All findings, ranked. Each game's topics take turns, so that one cannot fill the top."""
    checked = {(c.claim.key, c.claim.basis): c for one in found for c in one.checked}
    topics: dict[str, dict[str, dict[Any, tuple[Answer, Claim]]]] = {}
    mattering = [(one, c) for one in found for c in one.results.claims if c.is_finding]
    for one, claim in sorted(mattering, key=lambda pair: -pair[1].weight):
        own = topics.setdefault(one.scope.study.game, {}).setdefault(claim.topic, {})
        own.setdefault((claim.key, claim.basis), (one, claim))
    by_game = [list(map(_subjects_in_turn, game.values())) for game in topics.values()]
    ranked = _in_turn(_in_turn(by_game))
    ranked[:MOST_FINDINGS] = sorted(ranked[:MOST_FINDINGS], key=lambda pair: -pair[1].weight)
    rows = []
    for one, claim in ranked:
        test = checked.get((claim.key, claim.basis))
        rows.append(
            {
                "game": one.scope.study.game,
                "title": one.game_title,
                "topic": claim.topic,
                "subject": claim.subject,
                "finding": claim.told + _told_apart(one, found),
            }
            | estimate_columns(claim.effect, claim.unit)
            | {
                "policies": ", ".join(_policies(one.scope, claim)),
                "robustness": test.words if test else UNTESTED,
            }
            | {"command": closer_look(one.scope, claim, tested=test is not None)}
            | {"caution": caution(one.scope, claim), "matters": claim.verdict == MATTERS}
        )
    return rows


def _policies(scope: Scope, claim: Claim) -> Sequence[str]:
    """Without the study's name for its changed seat, unless the user's policy is called that."""
    subject = load_study(scope.study.kind).subject_name
    return [name for name in claim.policies if name != subject] or claim.policies


def _told_apart(one: Answer, found: Sequence[Answer]) -> str:
    """Its settings that other studies of that game do not share."""
    study = one.scope.study
    others = [o.scope.study.part.set for o in found if o.scope.study.game == study.game]
    own = {k: v for k, v in study.part.set.items() if any(other.get(k) != v for other in others)}
    return f" Played with {assignments(own)}." if own else ""


def _subjects_in_turn(topic: dict[Any, tuple[Answer, Claim]]) -> list[tuple[Answer, Claim]]:
    """A card that stands out at every player count must leave room for the next card."""
    subjects: dict[str, list[tuple[Answer, Claim]]] = {}
    for one, claim in topic.values():
        subjects.setdefault(claim.subject, []).append((one, claim))
    return _in_turn(list(subjects.values()))


def _in_turn(queues: list[list[Any]]) -> list[Any]:
    return [item for row in zip_longest(*queues) for item in row if item is not None]

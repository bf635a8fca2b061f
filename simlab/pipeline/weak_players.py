"""Warns where a result rests on players known to be weak. Nothing from a run is executed."""

import shlex

from simlab.engine.setup import Policy
from simlab.players.roster import LEARNED_SOURCE
from simlab.stats.claims import Claim
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.studies.common.closer_look import same_study_again
from simlab.studies.registry import PLAIN, ROBUST, load_study

_RANDOM_SOURCES = ("random", "random_choice.py")


def weakness(scope: Scope) -> str:
    """Empty if no player is known to be weak, or if the policies are the study's question."""
    weak, cast = _weak(scope), _cast(scope)
    if not weak:
        return ""
    if len(cast) > 1:
        return f"This describes these players only ({', '.join(cast)}), not the game at its best."
    stronger = profile_of(scope.study.game).stronger
    words = same_study_again(scope, scope.study.kind, [stronger])
    advice = shlex.join(words) if words else f"repeat it with --policies {stronger}"
    return (
        f"This rests on {weak[0]}, a weak player: what it cannot use may still decide games "
        f"between good ones. Ask a stronger one: {advice}"
    )


def caution(scope: Scope, claim: Claim) -> str:
    """The short form, for a finding."""
    weak = [name for name in _weak(scope) if name in claim.policies]
    if not weak:
        return ""
    if len(_cast(scope)) > 1:
        return "It describes these players only."
    stronger = profile_of(scope.study.game).stronger
    return f"It rests on {weak[0]}, a weak player: try --policies {stronger}."


def tiers_pointer(scope: Scope) -> str:
    """For a plain run with one policy in every seat."""
    study, tiers = scope.study, profile_of(scope.study.game).tiers
    if study.kind != PLAIN or study.variations or not tiers or len(_cast(scope)) > 1:
        return ""
    if not (words := same_study_again(scope, ROBUST, study.part.policies)):
        return ""
    command = shlex.join([*words, "--only", "policies"])
    return f"To see whether {' and '.join(tiers)} players differ: {command}"


def _cast(scope: Scope) -> dict[str, Policy]:
    """By name, without the seat that a study singles out under a name of its own."""
    lineups = (scope.arm(cell).setup.lineup for cell in scope.cells)
    subject = load_study(scope.study.kind).subject_name
    return {p.name: p for lineup in lineups for p in lineup if p.name != subject}


def _weak(scope: Scope) -> list[str]:
    if load_study(scope.study.kind).chooses_policies:
        return []
    sources = (*_RANDOM_SOURCES, *profile_of(scope.study.game).weak_sources)
    return [
        name
        for name, policy in _cast(scope).items()
        if policy.source.origin == "built-in"
        and (policy.source.name in sources or _is_casual(policy))
    ]


def _is_casual(policy: Policy) -> bool:
    is_learned = policy.source.name == LEARNED_SOURCE.name
    return is_learned and policy.dials.get("look") == 0 and policy.dials["mistakes"] > 0

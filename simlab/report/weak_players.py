"""Warns where a result rests on players known to be weak. Nothing from a run is executed."""

from collections.abc import Iterator

from simlab.engine.settings import show
from simlab.engine.setup import Policy
from simlab.players.roster import LEARNED_SOURCE
from simlab.prose import counted
from simlab.report.commands import same_study_again
from simlab.shell import command_line
from simlab.stats.finding import Finding
from simlab.stats.profile import profile_of
from simlab.stats.report_cards import Mark, cards_in, marks_of
from simlab.stats.scope import Scope
from simlab.studies.registry import PLAIN, ROBUST, load_study

_LONGER = 4
_RANDOM_SOURCES = ("random", "random_choice.py")


def poor_report_card(scope: Scope) -> str:
    """Empty unless the learned players failed a part of their report card."""
    cards = cards_in(scope)
    poor = [(card, mark) for card in cards for mark in marks_of(card) if mark.is_poor]
    if not poor:
        return ""
    card = poor[0][0]
    faults = "; ".join(_fault(mark) for own, mark in poor if own is card)
    where = f"With {counted(card.players, 'player')}"
    if len(cards) > len({card.players for card in cards}):
        where += ", in at least one set-up"
    lineups = (scope.arm(cell).setup.lineup for cell in scope.cells)
    policy = next(p for lineup in lineups for p in lineup if p.weights)
    longer = show(max(1, _LONGER * policy.dials["training"]))
    return (
        f"This rests on weak players, and good ones may give other results. {where}, the "
        f"learned player {faults}. Train it longer: --set policy.all.training={longer}"
    )


def _fault(mark: Mark) -> str:
    share = _share(mark)
    return {
        "random": f"is not shown to beat random play, against which it wins {share}",
        "script": f"wins only {share} against {mark.grade.rival}",
        "halfway": f"is still learning fast, and wins {share} against {mark.grade.rival}",
        "stalls": f"stalls, by its own fault or the game's, in {share} of its games",
    }[mark.grade.kind]


def report_card_lines(scope: Scope, in_full: bool) -> Iterator[str]:
    """In short, only the first set-up of each player count."""
    seen: set[int] = set()
    for card in cards_in(scope):
        if in_full or card.players not in seen:
            *matches, stalls = marks_of(card)
            wins = ", ".join(f"{_share(mark)} against {mark.grade.rival}" for mark in matches)
            rules = " and other rules" * (card.players in seen)
            yield (
                f"Report card of the learned player, with {counted(card.players, 'player')}"
                f"{rules}: it wins {wins}. It stalls in {_share(stalls)}."
            )
        seen.add(card.players)


def _share(mark: Mark) -> str:
    return f"{mark.share:.0%} ({mark.low:.0%} to {mark.high:.0%})"


def weakness(scope: Scope) -> str:
    """Empty if no player is known to be weak, or if the policies are the study's question."""
    weak, cast = _weak(scope), _cast(scope)
    if not weak:
        return ""
    if len(cast) > 1:
        return f"This describes these players only ({', '.join(cast)}), not the game at its best."
    stronger = profile_of(scope.study.game).stronger
    words = same_study_again(scope, scope.study.kind, [stronger])
    advice = command_line(words) if words else f"repeat it with --policies {stronger}"
    return (
        f"This rests on {weak[0]}, a weak player: what it cannot use may still decide games "
        f"between good ones. Ask a stronger one: {advice}"
    )


def caution(scope: Scope, claim: Finding) -> str:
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
    command = command_line([*words, "--only", "policies"])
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

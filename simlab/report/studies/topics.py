"""Each kind of problem in everyday words. A review and a card study both tell it so."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol, runtime_checkable

from simlab.adapters.registry import plug_in
from simlab.experiment.plan import setting_of
from simlab.prose import counted
from simlab.report.wording import as_sentence, number, some_of
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, Standing
from simlab.stats.headlines import CAPPED, LOST
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.stats.sides import SIDE_WINS
from simlab.studies.cards.hypotheses import COST, DEAD, NEEDED, OVERPOWERED
from simlab.studies.cards.screening import OUT_OF_REACH
from simlab.studies.design import FORBIDDEN
from simlab.studies.hypothesis import Note
from simlab.studies.review.checks.fairness import CHARACTER, SEAT
from simlab.studies.review.checks.mechanisms import IDLE
from simlab.studies.review.checks.runaway import RUNAWAY
from simlab.studies.review.checks.skill import LUCK
from simlab.studies.review.checks.strategies import STRATEGY
from simlab.studies.review.checks.targets import ANY_CONTEST, LENGTH


class Words(NamedTuple):
    """Clauses, each without its last full stop."""

    problem: str
    evidence: str
    #: What to say if it is fine, if not the evidence.
    all_clear: str = ""
    #: Of its picture: what is measured, and what the line marks.
    axis: str = ""
    line: str = "the target"


class Topic(NamedTuple):
    #: What is being checked. Topics may share one.
    heading: str
    words: Callable[[Scope, Finding], Words]


@runtime_checkable
class HasTopics(Protocol):
    def topics(self) -> Mapping[str, Topic]: ...


def figure(value: float, unit: str) -> str:
    """A share is so many in 100."""
    return f"{100 * value + 0.0:.1f}" if unit == SHARE else number(value, unit)


def size(value: float, unit: str, counting: str = "wins") -> str:
    return f"{figure(value, unit)} {f'{counting} in 100' if unit == SHARE else unit}"


def ranged(estimate: Estimate | None, unit: str, counting: str = "wins") -> str:
    """Such as `20.1 wins in 100 (16.7 to 23.5)`."""
    assert estimate
    low, high = estimate.bounds()
    ends = f"{figure(low, unit)} to {figure(high, unit)}" if high - low < 1e9 else "too few games"
    return f"{size(estimate.value, unit, counting)} ({ends})"


def _result(finding: Finding) -> str:
    verb = "wins" if finding.unit == SHARE else "scores"
    return f"{verb} {ranged(finding.figure, finding.unit, 'games')}"


def _survey(finding: Finding, verb: str, fine: str) -> Words:
    cards, rare = finding.facts["cards"], finding.facts.get("rare", ())
    doubts = [f"these players hardly take {some_of(rare, 4)}"] if rare else []
    if unsettled := [card for card in finding.facts["open"] if card not in rare]:
        names = f"{some_of(unsettled, 4)} {'is' if len(unsettled) == 1 else 'are'}"
        doubts.append(f"there are too few games to tell whether {names} {verb}")
    fine = f"{counted(cards, 'card')} {'is' if cards == 1 else 'are'} {fine}"
    return Words("", ", and ".join(doubts) or fine, fine)


def _outlying(scope: Scope, finding: Finding) -> Words:
    card, unit, facts = finding.subject, finding.unit, finding.facts
    if not card:
        return _survey(finding, "too strong", "shown not to stand out")
    is_ban, worth = facts["how"] == FORBIDDEN, ranged(finding.figure, unit)
    deed = f"a seat that may not take {card} loses" if is_ban else f"a free {card} gains a seat"
    peer = "an ordinary card of its cost" if facts["is_on_curve"] else "an ordinary card"
    problem = {
        OVERPOWERED: f"{card} is too strong",
        NEEDED: f"seats cannot do without {card}, though a free copy is nothing special",
        COST: f"{card} costs too {'little' if facts['side'] > 0 else 'much'} for what it gives",
    }[finding.topic]
    return Words(
        problem,
        f"{deed} {worth}. For {peer} that is {figure(finding.reference, unit)}",
        f"{card} was suspected, and is cleared",
        "What a seat loses without it" if is_ban else "What a free copy gains",
        "",
    )


_WHY_UNUSED = {
    "script": "A script cannot learn a card, so that says little. Try --policies learned",
    "narrow": "These players ignore most cards, so that says little. Try --effort 4",
    "plan": "It opens choices, so it may need a plan of its own. --effort 4 tries more plans",
    "unpractised": "They have not practised with it, so that says little",
    "niche": "But it counts when it is used",
    "overlooked": "But a seat that is made to take it does no worse, so they overlook it",
}


def _dead(scope: Scope, finding: Finding) -> Words:
    card, facts, profile = finding.subject, finding.facts, profile_of(scope.study.game)
    if not card:
        return _survey(finding, "used", "in use")
    used = profile.card_use_words.format(card=card, share=ranged(finding.figure, SHARE, "times"))
    sentences = [used, f"For the average card that is {figure(finding.reference, SHARE)}"]
    if "why" in facts:
        sentences = [used, _WHY_UNUSED[facts["why"]]]
    elif "harm" in facts:
        sentences.append(
            f"A seat that is made to take it loses {ranged(facts['harm'], facts['harm_unit'])}"
        )
    evidence = ". ".join(sentences)
    all_clear = evidence if "why" in facts else f"{card} was suspected, and is cleared"
    problem = f"{card} is a dead card for these players"
    return Words(problem, evidence, all_clear, profile.card_use.label, "the average card")


def _edge(scope: Scope, finding: Finding) -> Words:
    who = f"seat {finding.subject}" if finding.topic == SEAT else finding.subject
    return Words(
        f"{who} wins too {'often' if finding.facts['direction'] > 0 else 'seldom'}",
        f"{who} {_result(finding)}. Its fair share is {figure(finding.reference, SHARE)}",
        f"none is more than {size(max(0, finding.worst.bounds()[1]), SHARE)} from its share",
        "Wins above the fair share",
        "fair",
    )


def _target(finding: Finding) -> str:
    ends = (
        figure(end, SHARE) if finding.unit == SHARE else f"{end:g}"
        for end in finding.facts["target"]
    )
    return f"The target is {' to '.join(dict.fromkeys(ends))}"


def _side(scope: Scope, finding: Finding) -> Words:
    who = f"the side {finding.subject}"
    problem = f"{who} wins too {'often' if finding.facts['direction'] > 0 else 'seldom'}"
    return Words(problem, f"{who} {_result(finding)}. {_target(finding)}", axis="Games won")


def _length(scope: Scope, finding: Finding) -> Words:
    return Words(
        f"games are too {'long' if finding.facts['direction'] > 0 else 'short'}",
        f"a game lasts {ranged(finding.figure, finding.unit)}. {_target(finding)}",
        axis=finding.unit.capitalize(),
    )


def _stalls(scope: Scope, finding: Finding) -> Words:
    assert finding.figure
    return Words(
        "some games never end",
        f"{ranged(finding.figure, SHARE, 'games')} are cut off without a winner. "
        f"The limit is {figure(finding.reference, SHARE)}",
        f"at most {size(finding.figure.bounds()[1], SHARE, 'games')} never end",
        "Games that never end",
        "the limit",
    )


def _losses(scope: Scope, finding: Finding) -> Words:
    assert finding.figure
    problem = (
        f"the game is too {'hard' if finding.facts['direction'] > 0 else 'easy'} for these players"
    )
    if finding.figure.value == 1:  # they may only have failed to learn how
        problem = "these players never win, though people might"
    target = _target(finding)
    if tuple(finding.facts["target"]) == ANY_CONTEST:
        target = f"The limit is {figure(finding.reference, SHARE)}"
    return Words(
        problem, f"{ranged(finding.figure, SHARE, 'games')} are lost. {target}", axis="Games lost"
    )


def _runaway(scope: Scope, finding: Finding) -> Words:
    usual, limit = (figure(finding.reference + room, SHARE) for room in (0, finding.margin))
    return Words(
        "the early leader runs away with the game",
        f"the winner leads from half time on in {ranged(finding.figure, SHARE, 'games')}. "
        f"Even rounds would give {usual}, and the limit is {limit}",
        axis="Games decided by half time",
        line="with even rounds",
    )


def _luck(scope: Scope, finding: Finding) -> Words:
    return Words(
        "luck decides, unless there is a skill that these players have not found",
        f"a player who chooses at random {_result(finding)}. For a good one that is "
        f"{figure(finding.reference, finding.unit)}",
        axis="Result",
        line="no difference",
    )


def _idle(scope: Scope, finding: Finding) -> Words:
    name, worth = f"'{finding.subject}'", ranged(finding.figure, finding.unit)
    return Words(
        f"these players have no need of {name}",
        f"a seat that may not use {name} loses {worth}",
        f"each counts, and even {name} is worth {worth}",
        "What a seat loses without it",
        "",
    )


def _strategy(scope: Scope, finding: Finding) -> Words:
    plan, facts, unit = finding.subject, finding.facts, finding.unit
    evidence = (
        f"the fixed plan {plan} {_result(finding)}. For an all-round player that is "
        f"{figure(finding.reference, unit)}"
    )
    problem = f"one fixed plan, {plan}, beats all-round play"
    if "runner_up" in facts:
        problem = f"one fixed plan, {plan}, is all that a player needs"
        evidence += f", and for {facts['runner_up']} {figure(facts['its_result'], unit)}"
    return Words(
        problem, evidence, f"no fixed plan dominates: {evidence}", "Result", "all-round play"
    )


_TOPICS = {
    **dict.fromkeys((OVERPOWERED, NEEDED, COST), Topic("Overpowered cards", _outlying)),
    DEAD: Topic("Dead cards", _dead),
    STRATEGY: Topic("Strategies", _strategy),
    IDLE: Topic("Mechanisms", _idle),
    LENGTH: Topic("Length", _length),
    CAPPED.name: Topic("Stalls", _stalls),
    LOST.name: Topic("Difficulty", _losses),
    SIDE_WINS.name: Topic("Sides", _side),
    RUNAWAY: Topic("Runaway leaders", _runaway),
    SEAT: Topic("Seats", _edge),
    CHARACTER: Topic("Characters", _edge),
    LUCK: Topic("Skill against luck", _luck),
}
#: By a note's reason. Its facts are formatted into them.
_REASONS = {
    "as told": "{text}",
    "no cards": "that needs a list of cards, and a method `tags` or `give`",
    "no tags": "that needs tags that name the cards",
    "untagged cards": "no tag names {cards}, and no method `give` hands that out",
    "never a choice": "no player ever had the choice of {cards}",
    OUT_OF_REACH: "{cards} can hardly ever be taken in these players' games, unlike other cards",
    "seldom a choice": "in most of these players' games, nobody has the choice of {names}",
    "too few cards": "too few cards are like {cards}, in family or in cost, to compare with",
    "no scores": "that needs scores during the game, and games that end",
    "no lead": "nobody leads before the last round",
    "no winner": "no game of {players} players had a winner",
    "all at random": "every player chose at random",
    "no skill": "these players are no better than chance",
    "no mechanisms": "no choice names any, other than cards",
    "more mechanisms": "`simlab restrict` tries these too: {names}",
    "no fixed plans": "no fixed plan was tried. A policy that never looks at the view is one",
    "a fixed plan plays best": "the fixed plan {plan} beat the learner, and so may be dominant",
}


def topic_of(scope: Scope, name: str) -> Topic:
    hooks = plug_in(scope.study.game, HasTopics)
    topics = {**(hooks.topics() if hooks else {}), **_TOPICS}
    assert name in topics, f"the topic {name!r} needs a line in _TOPICS of {__name__}"
    return topics[name]


def words_of(scope: Scope, finding: Finding) -> Words:
    return topic_of(scope, finding.topic).words(scope, finding)


def evidence_of(scope: Scope, finding: Finding) -> str:
    return f"With {setting_of(finding.context)}, {words_of(scope, finding).evidence}."


def sentence(scope: Scope, finding: Finding) -> str:
    """A problem is named only where it is shown."""
    problem = as_sentence(words_of(scope, finding).problem) if finding.stands_out else ""
    return f"{problem} {evidence_of(scope, finding)}".strip()


def overdone(finding: Finding) -> str:
    """How a cure has gone too far, if it has."""
    if (how := finding.facts.get("overdone")) == "length":
        return "a game then lasts {1:.1f} rounds, not {0:.1f}".format(*finding.facts["rounds"])
    if how == "stalls":
        return f"{size(finding.facts['stalls'], SHARE, 'games')} then never end"
    return {
        "unused": f"{finding.subject} is then hardly ever taken",
        "strong": f"{finding.subject} is then too strong",
        "harmful": "even a free copy seems to do harm, so no price can save it",
        "dearest": "no card is that dear, and a gift cannot show that anyone would pay it",
    }.get(str(how), "")


def note_in_words(note: Note) -> str:
    if note.reason != "no target":
        facts = {k: some_of(v, 4) if isinstance(v, list) else v for k, v in note.facts.items()}
        return _REASONS[note.reason].format(**facts)
    shortest, longest, unit = (note.facts[key] for key in ("shortest", "longest", "unit"))
    lasts = f"a game lasts {shortest}{f' to {longest}' * (shortest < longest)} {unit}"
    if box := note.facts.get("box"):
        promised = f"{box[0]:g} to {box[1]:g}" if box[1] else f"{box[0]:g} or more"
        lasts += f" at an assumed pace, and the box says {promised}"
    advice = f". To judge that, give the range that you want: --target {unit}=LOW..HIGH"
    return lasts + advice * (note.standing is Standing.UNCHECKED)

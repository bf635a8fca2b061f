"""A card study as it is read."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from simlab.engine.settings import show
from simlab.experiment.plan import setting_of
from simlab.prose import counted
from simlab.report.answer import Answer, StudyReport
from simlab.report.studies import topics
from simlab.report.studies.card_blocks import DEEDS, blocks
from simlab.report.studies.cautions import capped_warnings, who_played
from simlab.report.wording import Line, amount, as_sentence, fares, number, some_of, span
from simlab.stats.finding import Finding, Standing, standing_of
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope, estimate_columns, frames
from simlab.studies.cards import pairs
from simlab.studies.cards.analysis import EFFECT, CardStudy
from simlab.studies.cards.hypotheses import DEAD, OutlyingCard
from simlab.studies.cures import Proof
from simlab.studies.design import FORBIDDEN, GIVEN
from simlab.studies.hypothesis import Survey, Tested

_MEASURED = {FORBIDDEN: "Further loss without it", GIVEN: "Further gain when given"}
Row = dict[str, Any]


def _deed(finding: Finding) -> str:
    card = finding.facts["card"]
    return f"giving a seat {card}" if finding.facts["how"] == GIVEN else f"turning {card} into junk"


def name(finding: Finding) -> str:
    if finding.topic == EFFECT:
        return f"the effect of {_deed(finding)}"
    return (
        f"how often {finding.subject} is taken"
        if finding.topic == DEAD
        else f"{finding.subject}'s worth"
    )


def sentence(scope: Scope, finding: Finding) -> str:
    where = f"With {setting_of(finding.context)}"
    if finding.topic == pairs.TOPIC:
        return f"{where}, {' and '.join(finding.facts['cards'])} {_synergy(finding)}"
    if finding.topic != EFFECT:
        return topics.sentence(scope, finding)
    gift = f" {profile_of(scope.study.game).gift}," if finding.facts["how"] == GIVEN else ""
    change = amount(finding.effect, finding.unit, signed=True)
    return (
        f"{where}, {_deed(finding)}{gift} changes the {finding.facts['label'].lower()} by {change}."
    )


def _synergy(finding: Finding) -> str:
    """Under bans the figures seem to point the wrong way, so the reason comes before them."""
    is_more, unit = finding.effect.value > 0, finding.unit
    worth = f"are worth {'more' if is_more else 'less'} together than apart"
    figures = (
        f"{fares(finding.facts['both'], unit)}, where their single effects predict "
        f"{number(finding.reference, unit)}: {amount(finding.effect, unit, True)} on fresh deals."
    )
    if finding.facts["how"] == GIVEN:
        return f"{worth}: a seat that is given both {figures}"
    reason = "is of less use without" if is_more else "can stand in for"
    return (
        f"{worth}. Either card {reason} the other, so once one is forbidden, losing the second "
        f"hurts {'less' if is_more else 'more'}: a seat that is forbidden both {figures}"
    )


def lines(answer: Answer) -> Iterator[str | Line]:
    if not answer.results.tables:
        return
    scope, study = answer.scope, answer.results.data
    yield from _best_and_worst(answer)
    if not scope.study.outcome:
        yield "The study has not finished, so nothing is confirmed yet."
        return
    findings = [finding for finding in answer.results.findings if finding.topic != EFFECT]
    yield from (answer.line(finding) for finding in findings if finding.is_reported)
    yield from (_new_cost(proof) for proof in study.proofs.values())
    yield from _unconfirmed(scope, study)
    yield from _traps(answer)
    yield from _effects(answer)
    if study.pairs and not any(finding.is_reported for finding in study.pairs):
        is_open = any(finding.standing is Standing.OPEN for finding in study.pairs)
        yield (
            "No pair is shown to be worth more or less than its parts"
            f"{', though more games may show one' * is_open}. Of "
            f"{counted(study.pairs[0].facts['among'], 'pair')} screened, the likeliest went on to "
            "fresh deals; the screening can miss a modest one."
        )
    yield from who_played(scope)


def _best_and_worst(answer: Answer) -> Iterator[str]:
    for players in dict.fromkeys(row["players"] for row in answer.rows("cards")):
        own = [row for row in answer.rows("cards") if row["players"] == players]
        if extremes := best_and_worst(own):
            yield f"With {counted(players, 'player')}, {extremes}"


def ranked(cards: list[Row]) -> list[Row]:
    """Of the rows of the table `cards` at one player count. Gifts and bans do not compare."""
    known = [row for row in cards if row["estimate"] is not None and not row["staple"]]
    return [row for row in known if row["how"] == known[0]["how"]]


def may_be_equal(cards: list[Row]) -> bool:
    """Whether all their ranges overlap."""
    lows = [card["low"] for card in cards if card["low"] is not None]
    highs = [card["high"] for card in cards if card["high"] is not None]
    return not (lows and highs) or max(lows) <= min(highs)


def best_and_worst(cards: list[Row]) -> str:
    if len(known := ranked(cards)) < 2:
        return ""
    best, *_, worst = known
    unit = best["unit"]
    deed = "A seat loses {} without" if best["how"] == FORBIDDEN else "A seat gains {} by a free"
    worth = f"{topics.size(best['estimate'], unit)} ({_ends(best)})"
    verb = "is" if best["low"] is not None and best["low"] > known[1]["estimate"] else "seems"
    return (
        f"{best['card']} {verb} worth the most, and {worst['card']} seems worth the least. "
        f"{deed.format(worth)} {best['card']}. For {worst['card']} that is "
        f"{topics.figure(worst['estimate'], unit)} ({_ends(worst)})."
    ) + " All the ranges overlap, so the order may be chance." * may_be_equal(known)


def _ends(row: Row) -> str:
    if row["low"] is None:
        return "too few games"
    return " to ".join(topics.figure(row[end], row["unit"]) for end in ("low", "high"))


def _unconfirmed(scope: Scope, study: CardStudy) -> Iterator[str | Line]:
    """What was cleared, what is open, and what could not be checked."""
    named = {one.finding.key[1:] for one in study.tested.values() if one.finding.is_reported}
    for one in study.tested.values():
        finding, where = one.finding, f"With {setting_of(one.finding.context)}"
        words = topics.words_of(scope, finding)
        if finding.stands_out or finding.key[1:] in named:
            continue
        if "why" in finding.facts:
            yield f"{where}, {words.evidence}."
        elif finding.standing is Standing.FINE:
            yield Line(
                f"{where}, {words.all_clear}.", None if isinstance(one.hypothesis, Survey) else ""
            )
        else:
            yield Line(
                f"{where}, not settled: {words.evidence}.",
                None if isinstance(one.hypothesis, Survey) else "",
            )
    reasons = dict.fromkeys(map(topics.note_in_words, study.notes))
    yield from (f"Not checked: {reason}." for reason in reasons)


def _traps(answer: Answer) -> Iterator[str]:
    """Cards whose ban helps a seat. That shows a mistake of the players, so it is no finding."""
    for row in answer.rows("card_effects"):
        if row["how"] == FORBIDDEN and row["stands_out"] and row["estimate"] > 0:
            yield (
                f"With {counted(row['players'], 'player')}, these players do better without "
                f"{row['card']}, by {topics.size(row['estimate'], row['unit'])} ({_ends(row)}). "
                "It is a trap for them, or they use it badly."
            )


def _effects(answer: Answer) -> Iterator[Line]:
    """In a game with measures of its own: every verdict on the first, and side effects."""
    rows, own_measures = (
        answer.rows("card_effects"),
        profile_of(answer.scope.study.game).card_effects,
    )
    for players, how in dict.fromkeys(
        (r["players"], r["how"]) for r in rows if r["how"] in own_measures
    ):
        own = [row for row in rows if (row["players"], row["how"]) == (players, how)]
        for measure in dict.fromkeys(row["measure"] for row in own):
            measured = [row for row in own if row["measure"] == measure]
            measured.sort(key=lambda row: -abs(row["estimate"]))
            parts = {
                standing: f"{standing}: {_named(alike, standing)}"
                for standing in Standing
                if standing.stands_out or measure == own[0]["measure"]
                if (alike := [row for row in measured if standing_of(row) == standing])
            }
            what = (
                "characters' win shares" if measure == "character" else measured[0]["label"].lower()
            )
            opening = f"With {players} players, {DEEDS[how]}, for the {what} - "
            decided = "; ".join(
                part for standing, part in parts.items() if standing != Standing.OPEN
            )
            if parts:
                yield Line(
                    f"{opening}{'; '.join(parts.values())}.", decided and f"{opening}{decided}."
                )


def _named(rows: list[Row], standing: Standing) -> str:
    cards = list(dict.fromkeys(row["card"] for row in rows))
    if standing.stands_out or some_of(cards) == ", ".join(cards):
        return ", ".join(cards)
    least, *_, most = (
        f"{row['card']} at {number(row['estimate'], row['unit'], True)} "
        f"({span(row['low'], row['high'], row['unit'], True)})"
        for row in sorted(rows, key=lambda row: row["estimate"])
    )
    return f"{len(cards)} cards, from {least} to {most}"


def _conclusion(proof: Proof) -> str:
    if proof.after is None or proof.is_cured(proof.after):
        return "confirmed" if proof.after else "not confirmed"
    if reason := topics.overdone(proof.after):
        return f"not confirmed, since {reason}"
    if proof.works:
        return "not confirmed, since it is nearer the other cards, but not shown to be among them"
    return "not confirmed, since it is not shown to be any nearer the other cards"


def _new_cost(proof: Proof) -> str:
    finding, cure = proof.problem.finding, proof.cure
    where = f"With {setting_of(finding.context)}"
    if not proof.after:
        return f"{where}, no cost is suggested for {finding.subject}. Change what the card does."
    evidence = as_sentence(topics.words_of(proof.problem.scope, proof.after).evidence)
    if not cure.change:
        return (
            f"{where}, the other new costs seem enough for {finding.subject}. On fresh deals, that "
            f"is {_conclusion(proof)}. {evidence}"
        )
    ((key, cost),) = cure.change.items()
    together = " together with the other new costs" if len(cure.together) > 1 else ""
    player = proof.problem.sample.first_arm.setup.lineup[0]
    trained = (
        ", after more training at that cost" if player.weights and player.dials["training"] else ""
    )
    return (
        f"{where}, the suggested cost of {finding.subject} is {show(cost)} ({key}={show(cost)}). "
        f"On fresh deals{together}{trained}, that is {_conclusion(proof)}. {evidence}"
    )


def tables(answer: Answer) -> Mapping[str, pd.DataFrame]:
    study = answer.results.data
    suspects = [one for one in study.tested.values() if not isinstance(one.hypothesis, Survey)]
    costs = [proof for proof in study.proofs.values() if proof.cure.change and proof.after]
    return frames(
        {
            "card_suspects": list(map(_suspect_row, suspects)),
            "new_costs": list(map(_cost_row, costs)),
        }
    )


def _suspect_row(tested: Tested) -> Row:
    finding, hypothesis, use = tested.finding, tested.hypothesis, tested.sample.profile.card_use
    assert finding.figure
    named = {"how": "", "measure": use.name, "label": use.label, "against": ""}
    figure = finding.figure
    if isinstance(hypothesis, OutlyingCard):
        named = {"how": hypothesis.how, "measure": "gap", "label": _MEASURED[hypothesis.how]}
        named["against"] = " and ".join(hypothesis.peers) or "the usual card"
        figure = finding.effect.shifted(0, hypothesis.side)
    conclusion = finding.topic if finding.stands_out else str(finding.standing)
    if finding.standing is Standing.FINE:
        is_overlooked = finding.facts.get("why") == "overlooked"
        conclusion = "overlooked by these players" if is_overlooked else "cleared"
    row = {**finding.context, "card": finding.subject, **named}
    return row | estimate_columns(figure, finding.unit) | {"conclusion": conclusion}


def _cost_row(proof: Proof) -> Row:
    after, ((key, cost),) = proof.after, proof.cure.change.items()
    assert after
    before = proof.problem.sample.first_arm.setup.settings[key]
    return (
        {**after.context, "card": after.subject, "how": after.facts["how"]}
        | {"cost": before, "new_cost": cost, "setting": key}
        | estimate_columns(after.effect.shifted(0, after.facts["side"]), after.unit)
        | {"conclusion": _conclusion(proof), "is_confirmed": proof.is_cured(after)}
    )


REPORT = StudyReport(
    title="what each card is worth",
    place=80,
    sentence=sentence,
    name=name,
    lines=lines,
    tables=tables,
    blocks=blocks,
    warnings=capped_warnings,
)

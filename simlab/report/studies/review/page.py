"""Lays a review out: the verdict, the changes to make, a picture, and then the reasons."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simlab.experiment.plan import Arm
from simlab.prose import listed
from simlab.report.answer import Answer
from simlab.report.commands import same_study_again
from simlab.report.document import (
    Block,
    Chart,
    EndOfOpening,
    Fold,
    Heading,
    Link,
    Point,
    Text,
    chart,
    deals,
    numbers,
    table,
    with_interval,
)
from simlab.report.studies.review import pictures
from simlab.report.studies.review.files import mended_path
from simlab.report.studies.review.verdicts import (
    FINE,
    MAY_BE_SMALL,
    OPEN,
    UNCHECKED,
    headline,
    standings,
    suspects,
    with_settings,
)
from simlab.report.studies.topics import note_in_words
from simlab.report.wording import as_sentence
from simlab.shell import command_line
from simlab.stats.measures import SHARE
from simlab.store.provenance import caveats, components
from simlab.studies.cards.screening import OUT_OF_REACH
from simlab.studies.review.checks.targets import LENGTH
from simlab.studies.review.hooks import hooks_of

MOST_LINES, NARROWEST_TERMINAL = 40, 80
#: Given with their cures on the first screen. The others are only named there.
_MOST_PROBLEMS = 4
_MOST_SIDE_EFFECTS, _MOST_NAMED = 3, 4
_HEADINGS = {FINE: "Fine", OPEN: "Open", UNCHECKED: "Could not be checked"}
_MEANINGS = {
    FINE: "These are shown to lie within their limits.",
    OPEN: "These may or may not be problems. A higher --effort plays more games.",
}
_BRACKETS = "Brackets give the range in which the true figure very likely lies."
Row = Mapping[str, Any]


def in_the_terminal(answer: Answer) -> list[Block]:
    """As many problems are told in full as will fit."""
    for in_full in range(_MOST_PROBLEMS, -1, -1):
        blocks = list(_screenful(answer, in_full))
        if sum(map(_lines_of, blocks)) <= MOST_LINES:
            break
    return blocks


def _lines_of(block: Block) -> int:
    texts = block.lines if isinstance(block, Point) else [getattr(block, "text", "")]
    return sum(max(1, len(textwrap.wrap(text, NARROWEST_TERMINAL))) for text in texts)


def _screenful(answer: Answer, in_full: int) -> Iterator[Block]:
    yield Text(f"{answer.game_title}: {headline(answer)}", "verdict")
    if not answer.results.tables:
        return
    yield from _warnings(answer)
    for block in _changes(answer, in_full):
        yield from (Text(""), block)
    yield Text("")
    yield from (*_side_effects(answer), *_mended_game(answer))
    yield from (Text(line) for line in pictures.gist(answer))
    yield from _checks_by_name(answer)
    yield Text(_footing(answer), "note")
    yield Text(f"Pictures, games to watch and more: {answer.scope.run.path / 'report.html'}")


def in_a_report(answer: Answer) -> Iterator[Block]:
    yield Heading(f"Review of {answer.game_title}", 1)
    yield Text(as_sentence(headline(answer).removesuffix(".")), "headline")
    if not answer.results.tables:
        return
    yield from _warnings(answer)
    yield from _changes(answer, in_full=0)
    yield Text(_footing(answer), "note")
    problems = answer.rows("problems")
    is_of_cards = not problems or problems[0]["subject"] in {
        r["card"] for r in answer.rows("cards")
    }
    first = pictures.first_picture(answer) if is_of_cards else None
    if first or problems:
        yield first or _picture(answer, problems[0])
    yield from _checks_by_name(answer)
    yield EndOfOpening()
    yield Text(_BRACKETS, "note")
    yield from blocks(answer)
    yield Text(" ".join(caveats(answer.scope.run, answer.scope.study.game, _first_arms(answer))))


def blocks(answer: Answer) -> Iterator[Block]:
    """All but the opening, which --full and a report of several studies give in their own way."""
    for row in answer.rows("problems"):
        yield from _problem_part(answer, row)
    if mended := [*_side_effects(answer), *_mended_game(answer), *_after_the_cures(answer)]:
        yield from (Heading("With the changes"), *mended, *_side_effect_table(answer))
    yield from pictures.blocks(answer)
    if "checks" in answer.results.tables:
        yield from _all_checks(answer)


def _warnings(answer: Answer) -> Iterator[Text]:
    """The ranges allow for the luck of training, so it needs no warning here."""
    lines = [answer.poor_players, *(line.text for line in answer.warnings if line.shorter is None)]
    yield from (Text(line, "warning") for line in lines if line)


def _changes(answer: Answer, in_full: int) -> Iterator[Point]:
    problems = answer.rows("problems")
    for row in problems[:_MOST_PROBLEMS]:
        lead = f"{row['rank']}. {row['problem']}"
        if row["rank"] <= in_full:
            text = f"{row['evidence']} {'' if row['matters'] else MAY_BE_SMALL}".strip()
            yield Point(lead, text, f"{row['cure']} {row['outcome']}".strip())
        else:
            yield Point(lead, advice=row["cure"], link=_game_to_watch(answer, row))
    if others := [row["problem"] for row in problems[_MOST_PROBLEMS:]]:
        more = f" And {len(others) - _MOST_NAMED} more." * (len(others) > _MOST_NAMED)
        yield Point("Also:", " ".join(others[:_MOST_NAMED]) + more)
    if cards := suspects(answer):
        named = _some(cards, _MOST_NAMED)
        yield Point("Too strong?", f"{named}. That is suspected, but not confirmed.")
    for note in answer.results.data.notes:
        if note.reason == OUT_OF_REACH:
            yield Point("Out of reach?", f"{note_in_words(note)}. Check what that costs.")


def _game_to_watch(answer: Answer, row: Row) -> Link | None:
    return Link("Watch a game", answer.scope.run.path / row["replay"]) if row["replay"] else None


def _picture(answer: Answer, row: Row) -> Chart:
    frame = answer.results.tables["pictures"].query(f"rank == {row['rank']}")
    first = frame.iloc[0]
    axis = first["axis"] + (", in 100" if first["unit"] == SHARE else "")
    options = {"series": "rules", "line": first["line"], "line_label": first["line_label"]}
    return chart(first["axis"], "intervals", frame, "label", axis, **options)


def _problem_part(answer: Answer, row: Row) -> Iterator[Block]:
    yield Heading(f"{row['rank']}. {row['problem'].removesuffix('.')}")
    advice, link = f"{row['cure']} {row['outcome']}".strip(), _game_to_watch(answer, row)
    yield Point("", f"{row['evidence']} {row['sureness']}", advice, row["command"], link)
    if (
        row["subject"] in {card["card"] for card in answer.rows("cards")}
        and "dead" not in row["topic"]
    ):
        yield Text(
            "If every seat is meant to need this card, mark it in a column named staple.", "note"
        )
    yield _picture(answer, row)
    command = command_line(["simlab", "replay", str(answer.scope.run.path), str(row["game_id"])])
    more: list[Block] = [Point("", "The game to watch, in the terminal:", command=command)]
    tried = answer.results.tables.get("cures_tried")
    if tried is not None and len(tried := tried.query(f"rank == {row['rank']}")):
        columns = {"Change": "change", "Then": "outcome", "Deals": deals(tried)}
        note = "These are first looks by players who had not adapted, so luck has a part in them."
        more = [table("The cures that were tried", tried, columns), Text(note, "note"), *more]
    yield Fold("More on this problem", more)


def _side_effects(answer: Answer) -> Iterator[Point]:
    effects, review = answer.rows("side_effects"), answer.results.data
    mended = {proof.problem.hypothesis.players for proof in review.proofs.values() if proof.works}
    for players in sorted(mended.intersection(row["players"] for row in effects)):
        by_measure: dict[str, str] = {}
        for row in effects:
            if row["players"] == players and row["stands_out"]:
                by_measure.setdefault(row["measure"], row["words"])
        shown = _some(list(by_measure.values()), _MOST_SIDE_EFFECTS) or "none shown"
        yield Point(f"Side effects{f' with {players} players' * (len(mended) > 1)}:", f"{shown}.")


def _side_effect_table(answer: Answer) -> Iterator[Block]:
    if (frame := answer.results.tables.get("side_effects")) is not None:
        columns = {"Players": "players", "Measure": "label"}
        columns |= {"As it is": numbers(frame, "baseline"), "Mended": numbers(frame, "changed")}
        columns |= {"Change": with_interval(frame, signed=True), "Deals": deals(frame)}
        yield table("All that was watched for side effects", frame, columns, detail=True)


def _mended_game(answer: Answer) -> Iterator[Point]:
    setup, change = _first_arms(answer)[0].setup, answer.results.data.change
    for path in (mended_path(answer, setup, name) for name in setup.components):
        if change and path.is_file():
            yield Point("The mended card list:", link=Link(str(path), path), is_minor=True)
    scope = with_settings(answer.scope, change)
    if change and (words := same_study_again(scope, scope.study.kind, scope.study.part.policies)):
        yield Point("To review the mended game:", command=command_line(words), is_minor=True)


def _after_the_cures(answer: Answer) -> Iterator[Point]:
    rows = [row for row in answer.rows("checks") if row["after_cures"]]
    new = [row["problem"] for row in answer.rows("problems") if row["after_cures"]]
    unsettled = [row["text"] for row in rows if row["standing"] == OPEN]
    if rows:
        told = " ".join(new) or "No new problem is confirmed."
        told += f" Open: {_some(unsettled, _MOST_NAMED)}." * bool(unsettled)
        yield Point("All cards were screened again.", told)


def _some(texts: Sequence[str], most: int) -> str:
    return "; ".join(texts[:most]) + f"; and {len(texts) - most} more" * (len(texts) > most)


def _checks_by_name(answer: Answer) -> Iterator[Point]:
    for standing, title in _HEADINGS.items():
        if headings := [name for name, own in standings(answer).items() if own == standing]:
            named = ", ".join(headings).lower()
            if standing == UNCHECKED:
                named = named.replace(LENGTH, f"{LENGTH} (it needs a --target)")
            yield Point(f"{title}:", f"{named}.", is_minor=True)


def _all_checks(answer: Answer) -> Iterator[Block]:
    yield Heading("What was checked")
    checks = [row for row in answer.rows("checks") if not row["after_cures"]]
    for standing, title in _HEADINGS.items():
        if headings := dict.fromkeys(
            row["heading"] for row in checks if row["standing"] == standing
        ):
            yield Heading(title, 3)
            yield from [Text(_MEANINGS[standing], "note")] if standing in _MEANINGS else ()
        for heading in headings:
            fellows = [row for row in checks if row["heading"] == heading]
            for text in _seen(fellows, standing):
                yield Point(f"{heading}:", f"{text}.", is_minor=True)
    columns = {"Check": "heading", "With": "where", "Standing": "standing", "Seen": "text"}
    yield table("Every check", answer.results.tables["checks"], columns, detail=True)


def _seen(fellows: Sequence[Row], standing: str) -> list[str]:
    """Of one heading's rows. Where each one's all-clear covers the rest, the nearest speaks."""
    own = [row for row in fellows if row["standing"] == standing]
    if standing == FINE and len(own) == len(fellows) and not own[0]["topic"].endswith(" card"):
        own = [max(own, key=lambda row: row.get("nearness") or 0)] if own[0].get("where") else own
    is_by_count = len({row["where"] for row in fellows if row.get("where")}) > 1
    is_named = is_by_count and (len(own) > 1 or standing != FINE or fellows[0]["standing"] != FINE)
    texts = (
        f"with {r['where']}, {r['text']}" if is_named and r["where"] else r["text"] for r in own
    )
    distinct, most = list(dict.fromkeys(texts)), 2 * _MOST_NAMED
    if standing != OPEN:
        return [_some(distinct, most)]
    return distinct[:most] + [f"{len(distinct) - most} more are open"] * (len(distinct) > most)


def _first_arms(answer: Answer) -> list[Arm]:
    return [answer.scope.arm(cell) for cell in answer.baseline.cells]


def _footing(answer: Answer) -> str:
    """Whether a finding is the game's, or might be the players' or a stand-in's."""
    run, study = answer.scope.run, answer.scope.study
    names = listed(list(dict.fromkeys(answer.results.data.outcome["players"].values())))
    kind = "bots" if hooks_of(study.game).plays_to_the_limit else "an assumed model of people"
    used = components(run, study.game, _first_arms(answer))
    made_up = [row["component"].split(".")[0] for row in used if row["origin"] == "stand-in"]
    footing = f"{run.games_played:,} games were played by {kind} ({names})"
    if made_up:
        stand_ins = listed(list(dict.fromkeys(made_up)))
        return f"{footing}, with stand-in {stand_ins}. None of this is a fact about the real game."
    return " ".join([f"{footing}.", *pictures.strength(answer), "People may play otherwise."])

"""What a review leaves in its folder, while its code is at hand: games to watch, mended lists."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from simlab.adapters.registry import game_of
from simlab.engine.game import ListedCard
from simlab.engine.setup import Setup
from simlab.inputs.card_sheets import stored_entries
from simlab.outputs import keeping_edits, write_outputs
from simlab.report.answer import Answer
from simlab.report.document import as_csv
from simlab.report.studies.review.verdicts import replay_name
from simlab.studies.review.analysis import Review

_MOST_GAMES_TO_WATCH = 8


def write_files(answer: Answer) -> None:
    with keeping_edits():
        write_outputs(dict(_mended_lists(answer)))
    for row in answer.rows("problems")[:_MOST_GAMES_TO_WATCH]:
        with keeping_edits():
            _write_games(answer, row)


def _write_games(answer: Answer, row: Mapping[str, Any]) -> None:
    from simlab.report.replay_page import Guide, write_watched_games  # it imports matplotlib

    review: Review = answer.results.data
    run, rank = answer.scope.run, row["rank"]
    tested = review.tested[review.problems[rank - 1][0]]
    example = tested.hypothesis.example(tested.sample)
    pages = {
        run.path / replay_name(rank, is_the_other=bool(place)): game_id
        for place, game_id in enumerate(example)
        if game_id is not None
    }
    shown_for = Guide(row["problem"], row["evidence"], "report.html")
    write_watched_games(run, answer.scope.study.game, pages, shown_for)


def mended_path(answer: Answer, setup: Setup, list_name: str) -> Path:
    stem = Path(setup.components[list_name].name).stem
    is_shared = sum(Path(file.name).stem == stem for file in setup.components.values()) > 1
    return answer.scope.run.path / f"mended-{list_name if is_shared else stem}.csv"


def _mended_lists(answer: Answer) -> Iterator[tuple[Path, bytes]]:
    """Each list that the cures change, with the settings of the run itself too."""
    setup = answer.baseline.arm(answer.baseline.cells[0]).setup
    game, change = game_of(setup), answer.results.data.change
    cards = game.cards(replace(setup, settings={**setup.settings, **change}))
    changed = (
        c for c in cards if not change.keys().isdisjoint([c.copies_key, *c.cell_keys.values()])
    )
    for name in dict.fromkeys(card.list_name for card in changed):
        rows = _rows(setup.components[name].text, [c for c in cards if c.list_name == name])
        text = as_csv(pd.DataFrame(rows, dtype=object))
        yield mended_path(answer, setup, name), text.encode("utf-8-sig")


def _rows(stored: str, cards: Sequence[ListedCard]) -> list[dict[str, Any]]:
    """Where a card has several rows, fewer copies are taken from its last ones."""
    by_name, rows = {card.name: card for card in cards}, []
    left = {card.name: card.copies for card in cards}
    entries = stored_entries(stored) or []
    last = {entry.cells["name"]: entry for entry in entries}
    for entry in entries:
        name = str(entry.cells["name"])
        copies = left[name] if last[name] is entry else min(left[name], entry.copies)
        left[name] -= copies
        rows.append({"name": name, "copies": copies, **entry.cells, **by_name[name].cells})
    return rows

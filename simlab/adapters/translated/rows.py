"""Turns what the loop has filled in into the same tables as a plain game has."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simlab.adapters.compiled.engine import Batch
from simlab.adapters.compiled.leads import lead_columns
from simlab.adapters.plain.members import Members
from simlab.compile.games.words import text_of
from simlab.engine.setup import Setup
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, result_rows


def ending_rows(
    setup: Setup, members: Members, deals: range, batch: Batch, measures: Any
) -> dict[str, Rows]:
    """`measures` has a row for each seat of each game."""
    tables, rows = result_rows(setup, deals, batch.results), batch.measured
    games, seats = tables["games"], tables["players"]
    games["outcome"].codes[rows["is_lost"]] = OUTCOMES.index("lost")
    seats["won"] = seats["win_share"] > 0
    if members.has_scores:
        seats["score"] = _optional(rows["scores"][:, : setup.players].ravel())
    if members.follows_scores:
        games |= lead_columns(rows["race"])
        games["lead_changes"] = Optional(
            games["lead_changes"], np.full(len(rows), setup.players > 1)
        )
    if members.has_sides:
        seats["side"] = _named(rows["sides"][:, : setup.players].ravel())
    for place, name in enumerate(members.measure_names):
        seats[name] = _optional(measures[:, place])
    return tables


def usage_rows(uses: Sequence[Any]) -> Rows:
    """From arrays of `Use`, a row for each tag that a seat could have avoided in a game."""
    deal, seat, tag, is_taken = (
        np.concatenate([part[name] for part in uses])
        for name in ("deal", "seat", "tag", "is_taken")
    )
    tags = _named(tag)
    order = np.lexsort((tags.codes, seat, deal))
    keys = np.stack([deal, seat, tags.codes])[:, order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
    return {
        "deal": keys[0, starts],
        "seat": keys[1, starts] + 1,
        "tag": Named(keys[2, starts], tags.names),
        "offered": np.diff(starts, append=len(order)),
        "taken": np.add.reduceat(is_taken[order].astype(np.int64), starts),
        "first_taken": Optional(np.zeros(len(starts), np.int64), np.zeros(len(starts), bool)),
    }


def _named(words: Any) -> Named:
    """With its names in alphabetical order."""
    distinct, codes = np.unique(words, return_inverse=True)
    texts = list(map(text_of, distinct.tolist()))
    names = sorted(texts)
    return Named(np.array([names.index(text) for text in texts], np.int64)[codes], names)


def _optional(numbers: Any) -> Optional:
    return Optional(numbers, ~np.isnan(numbers))

"""What a seat loses without each card, from two arms in which every seat has random bans.

Both arms play the same deals, with the bans moved on by a seat or drawn anew. The difference in a
seat's result is regressed on the difference in its bans, so every game measures every card.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simlab.engine.orders import BAN_SHIFT, randomly_banned
from simlab.experiment.plan import Arm
from simlab.stats.batches import Batch, batch_ranges
from simlab.stats.estimates import Estimate, Moments
from simlab.stats.measures import SHARE, Measure, learners_at
from simlab.store.run import Run

#: A card is allowed for in the others' figures if its own interval for so many tests excludes 0.
_CLEAR = 20


def losses(run: Run, arms: Sequence[Arm], wanted: Measure) -> dict[str, Estimate]:
    """`wanted` has a value for each seat. A card that was never banned is left out.

    The bans are independent, so no card's figure needs the others'. Allowing for the large effects
    only takes away their noise, and the work grows in step with the list.
    """
    cards = randomly_banned(arms[0].setup)
    rough = _regressed(run, arms, wanted, np.zeros(len(cards)))
    known = [rough[card].value if _is_clear(rough.get(card)) else 0.0 for card in cards]
    return _regressed(run, arms, wanted, np.array(known)) if any(known) else rough


def _is_clear(loss: Estimate | None) -> bool:
    return loss is not None and not loss.bounds(_CLEAR)[0] <= 0 <= loss.bounds(_CLEAR)[1]


def _scale(arms: Sequence[Arm]) -> float:
    """Where the bans only move on, a seat gains what its rivals lose."""
    seats = arms[0].setup.players
    return seats / (seats - 1) if arms[1].setup.settings[BAN_SHIFT.key] % seats else 1


def residuals(
    run: Run, arms: Sequence[Arm], wanted: Measure, cards: Sequence[str], most_rows: int
) -> tuple[Any, Any]:
    """A row for each seat: which of the cards it lacked, and what single cards do not explain."""
    everything, known = randomly_banned(arms[0].setup), losses(run, arms, wanted)
    own = np.array([known[card].value if card in known else 0.0 for card in everything])
    columns, lacked, left = [everything.index(card) for card in cards], [], []
    for _, banned, results in _seat_rows(run, arms, wanted):
        explained = np.einsum("dsc,c->ds", banned[1].astype(np.float32) - banned[0], own)
        unexplained = ((results[0] - results[1]) / _scale(arms) - explained).ravel()
        lacked += [side[..., columns].reshape(-1, len(cards)) for side in banned]
        left += [unexplained, -unexplained]
        if sum(map(len, left)) >= most_rows:
            break
    return np.concatenate(lacked), np.concatenate(left)


def _regressed(run: Run, arms: Sequence[Arm], wanted: Measure, known: Any) -> dict[str, Estimate]:
    cards, scale = randomly_banned(arms[0].setup), _scale(arms)
    moments = [Moments() for _ in cards]
    for places, banned, results in _seat_rows(run, arms, wanted):
        more_banned = scale * (banned[0].astype(np.float32) - banned[1])
        unexplained = results[1] - results[0] - np.einsum("dsc,c->ds", more_banned, known)
        counts = np.einsum("dsc,dsc->cd", more_banned, more_banned).astype(float)
        sums = np.einsum("dsc,ds->cd", more_banned, unexplained) + counts * known[:, None]
        played_by, zeros = learners_at(arms, places), np.zeros(len(places))
        for own, total, count in zip(moments, sums, counts, strict=True):
            own.add(total, count, zeros, count, played_by=played_by)
    return {
        card: own.difference(wanted.unit == SHARE)
        for card, own in zip(cards, moments, strict=True)
        if not own.is_empty
    }


def _seat_rows(run: Run, arms: Sequence[Arm], wanted: Measure) -> Iterator[tuple[range, Any, Any]]:
    """By batch: the bans by arm, deal, seat and card, and the results by arm, deal and seat.

    Both are 0 in a deal that either arm lacks.
    """
    columns = {card: place for place, card in enumerate(randomly_banned(arms[0].setup))}
    for places in batch_ranges(arms):
        batches = [Batch(run, arm, places) for arm in arms]
        played = np.logical_and.reduce([batch.played for batch in batches])
        if not played.any():
            continue
        results = np.zeros((len(arms), len(places), arms[0].setup.players))
        banned = np.zeros((*results.shape, len(columns)), bool)
        for side, batch in enumerate(batches):
            bans, seats = batch["bans"], batch["players"]
            column_of = np.array([columns[tag] for tag in bans["tag"].categories], int)
            banned[side, bans.place, bans["seat"] - 1, column_of[bans["tag"].codes]] = True
            results[side, seats.place, seats["seat"] - 1] = np.nan_to_num(wanted.of_rows(seats))
            batch.release()
        banned[:, ~played], results[:, ~played] = False, 0
        yield places, banned, results

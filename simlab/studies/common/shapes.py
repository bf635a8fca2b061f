"""What a plain run asks of a game with sides, or of one that everyone can lose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from simlab.errors import suggestion
from simlab.experiment.plan import Cell
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.document import Block, Heading, chart, deals, table, with_interval
from simlab.stats.claims import CANT_TELL, MATTERS, REAL, TOO_SMALL, Claim
from simlab.stats.estimates import Estimate
from simlab.stats.headlines import LOST, has_rivalry
from simlab.stats.measures import SHARE, Measured
from simlab.stats.scope import Scope, estimate_columns
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, Range, side_targets
from simlab.stats.wording import amount, number, setting_of, span

TOPICS = (SIDE_WINS.name, LOST.name)
Rows = Mapping[str, list[dict[str, Any]]]
_STANDINGS = {
    MATTERS: "off target",
    REAL: "off target",
    TOO_SMALL: "on target",
    CANT_TELL: "can't tell yet",
}


def shape_claims(scope: Scope, cell: Cell, measured: Sequence[Measured]) -> Iterator[Claim]:
    place = f"With {setting_of(cell.context)}"
    sides = [found for found in measured if found.measure is SIDE_WINS]
    targets = side_targets(scope, scope.arm(cell)) if sides else {}
    stated = set(map(fold, scope.targets.side))

    def precedence(found: Measured) -> tuple[bool, float]:
        """Of two sides, one mirrors the other: quote the designer's, or else the stronger."""
        side = found.group[0]
        return fold(side) not in stated, targets[side][1] - found.estimate.value

    for rank, found in enumerate(sorted(sides, key=precedence)):
        side = found.group[0]
        origin = "" if stated else ", an equal share"
        yield scope.claim(
            [cell],
            topic=SIDE_WINS.name,
            subject=side,
            title=f"the side {side}'s distance from its target",
            sentence=(
                f"{place}, the side {side} wins {amount(found.estimate, SHARE)} of the games "
                f"with a winner; the target is {_in_words(targets[side])}{origin}."
            ),
            is_obvious=len(sides) == 2 and rank == 1,
            **_against(scope, cell, found.estimate, targets[side]),
        )
    for found in measured:
        if found.measure is LOST and (target := scope.targets.lost):
            yield scope.claim(
                [cell],
                topic=LOST.name,
                subject="",
                title="the loss rate's distance from its target",
                sentence=(
                    f"{place}, {amount(found.estimate, SHARE)} of games are lost; the target is "
                    f"{_in_words(target)}."
                ),
                **_against(scope, cell, found.estimate, target),
            )


def _against(scope: Scope, cell: Cell, rate: Estimate, target: Range) -> dict[str, Any]:
    """For a range, the effect is how far the rate lies beyond its nearer end."""
    low, high = target
    is_nearer_the_top = low == high or rate.value > (low + high) / 2
    return {
        "context": cell.context,
        "effect": rate.shifted(-high) if is_nearer_the_top else rate.shifted(low, -1),
        "one_sided": low < high,
        "margin": scope.targets.margin,
        "unit": SHARE,
        "figure": rate,
    }


def _in_words(target: Range) -> str:
    return number(target[0], SHARE) if target[0] == target[1] else span(*target, SHARE)


def add_shape_rows(scope: Scope, cell: Cell, measured: Sequence[Measured], rows: Rows) -> None:
    arm = scope.arm(cell)
    where = {"arm": arm.name, **cell.context}
    for found in measured:
        figures = estimate_columns(found.estimate, found.measure.unit)
        if found.measure is SIDE_WINS:
            low, high = side_targets(scope, arm)[found.group[0]]
            target = {"par": (low + high) / 2, "target_low": low, "target_high": high}
            group = {"by": SIDE_WINS.name, "group": found.group[0]}
            rows["win_rates"].append({**where, **group, **figures, **target})
        elif found.measure is LOST and _has_one_fate(scope, cell):
            rows["losses"].append({**where, **figures})


def _has_one_fate(scope: Scope, cell: Cell) -> bool:
    arm = scope.arm(cell)
    return arm.setup.players == 1 or shape_of(scope, arm).is_cooperative


def shape_verdicts(scope: Scope, claims: Sequence[Claim], rows: Rows) -> Iterator[str]:
    yield from _side_verdicts(scope, [c for c in claims if c.topic == SIDE_WINS.name])
    if scope.targets.lost:
        for claim in (claim for claim in claims if claim.topic == LOST.name):
            yield f"{claim.sentence} {_STANDINGS[claim.verdict].capitalize()}."
    elif losses := rows["losses"]:
        rates = (
            f"{number(row['estimate'], SHARE)} ({span(row['low'], row['high'], SHARE)}) with "
            f"{counted(row['players'], 'player')}"
            for row in losses
        )
        yield (
            f"Games lost: {'; '.join(rates)}. To judge that, set a target, such as "
            "--target lost=40%..60%."
        )
    arms = [scope.arm(cell) for cell in scope.cells]
    if any(has_rivalry(arm) and shape_of(scope, arm).is_cooperative for arm in arms):
        yield "The policies win and lose together. `simlab ladder` gives each a table of its own."


def _side_verdicts(scope: Scope, claims: Sequence[Claim]) -> Iterator[str]:
    for claim in claims:
        if not claim.is_obvious:
            yield f"{claim.sentence} {_STANDINGS[claim.verdict].capitalize()}."
    sides = list(dict.fromkeys(claim.subject for claim in claims))
    if sides and not scope.targets.side:
        yield f"To aim at other shares, set a target, such as --target side.{fold(sides[0])}=40%."
    for side in scope.targets.side:
        if fold(side) not in map(fold, sides):
            unused = f"The target side.{side} is not used: no such side met another."
            yield f"{unused} {suggestion(side, sides)}".strip()


def loss_blocks(losses: pd.DataFrame) -> Iterator[Block]:
    title = "Games lost, by player count"
    yield Heading("Difficulty", 3)
    if len(losses) > 1:
        yield chart(title, "intervals", losses, "table", "Games lost (%)")
    columns = {"Players": "players", "Lost": with_interval(losses), "Deals": deals(losses)}
    yield table(title, losses, columns)

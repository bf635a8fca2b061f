"""Whether people find the same chapters hard as a bot does."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from simlab.games.woodlands.playtests.figures import ScoredSide, chapter_figure
from simlab.playtests.beside_bots import gaps
from simlab.playtests.beside_bots.yardstick import Comparison, Row, columns_of
from simlab.playtests.description import games_counted
from simlab.report.wording import amount
from simlab.stats.measures import SHARE

#: Bots order two chapters only if their shares differ by this much, and beyond chance.
_CLEAR_ORDER = 0.02


def _by_game_and_chapter(side: ScoredSide) -> pd.DataFrame:
    return side.boards.groupby(["game", "chapter"])["share"].mean().unstack()


def _agreement(shares: pd.DataFrame, pairs: Sequence[tuple[str, str]]) -> Any:
    """For each game, the share of pairs (harder, easier) that it has that way; a tie is half."""
    signs = pd.concat(
        [np.sign((shares[easy] - shares[hard]).round(9)) for hard, easy in pairs], axis=1
    )
    return ((signs.mean(axis=1) + 1) / 2).dropna().to_numpy()


def chapter_order(people: ScoredSide, bot: ScoredSide, result: Comparison) -> dict[str, list[Row]]:
    """Only chapters of one story are set against each other, and within one game."""
    ours, theirs = _by_game_and_chapter(people), _by_game_and_chapter(bot)
    stories: dict[str, list[str]] = {}
    for chapter in theirs.mean().sort_values(kind="stable").index:
        if chapter_figure(chapter) in people.figures:
            stories.setdefault(chapter.rpartition("-")[0], []).append(chapter)
    pairs = []
    for hard, easy in (pair for own in stories.values() for pair in combinations(own, 2)):
        lead = gaps.mean_of(((theirs[easy] - theirs[hard]).dropna() + 1) / 2, SHARE).shifted(-1, 2)
        pairs += [(hard, easy)] if lead.value > _CLEAR_ORDER and lead.bounds()[0] > 0 else []
    orders = [
        {
            "story": story,
            "games": len(ours[own].dropna(how="all")),
            "people": list(ours[own].mean().sort_values(kind="stable").index),
            "bot": result.nearest,
            "bots": own,
        }
        for story, own in stories.items()
    ]
    if not pairs or not len(games := _agreement(ours, pairs)):
        result.verdicts.append("Chapter order: no game has two chapters that the bot tells apart.")
        return {"chapter_order": orders}
    agreement, own = gaps.mean_of(games, SHARE), gaps.mean_of(_agreement(theirs, pairs), SHARE)
    low, high = agreement.bounds()
    verdict = (
        "more alike than chance" if low > 0.5 else "opposite" if high < 0.5 else gaps.CANT_TELL
    )
    result.verdicts.append(
        f"Chapter order: {verdict}. Over {games_counted(agreement.deals)}, people put "
        f"{amount(agreement, SHARE)} of pairs of chapters in the order that {result.nearest} does. "
        f"Chance gives 50%, and its own games give {amount(own, SHARE)} over "
        f"{games_counted(own.deals)}."
    )
    row = {"bot": result.nearest, "pairs": len(pairs), **columns_of(agreement, SHARE)}
    return {"chapter_order": orders, "order_agreement": [{**row, "verdict": verdict}]}

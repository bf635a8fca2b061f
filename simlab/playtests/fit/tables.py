"""A fit as tables."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from simlab.playtests.fit.emulator import values_at
from simlab.playtests.fit.evidence import Evidence
from simlab.playtests.fit.fitter import Fitter
from simlab.playtests.fit.posterior import Posterior
from simlab.stats.estimates import ALPHA
from simlab.stats.measures import SHARE

NEXT_TO_NOTHING, NO_FIT = "next to nothing", "no fit"
#: An interval that spans this much of the range that was searched says next to nothing.
_NEARLY_ALL = 0.8


def _known(low: float, high: float) -> str:
    if high - low >= _NEARLY_ALL:
        return NEXT_TO_NOTHING
    return "only the upper end" if low == 0 else "only the lower end" if high == 1 else "both ends"


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


def dial_table(fitter: Fitter, found: Posterior) -> pd.DataFrame:
    """Where no dials reproduce the records, an interval would mean nothing."""
    ends = np.array([found.interval(place) for place in range(len(fitter.unknowns))])
    best, low, high = (values_at(fitter.unknowns, point) for point in (found.best, *ends.T))
    return pd.DataFrame(
        {
            "dial": unknown.key,
            "estimate": rounded(best[unknown.key]),
            "low": rounded(low[unknown.key]) if found.reproduces else np.nan,
            "high": rounded(high[unknown.key]) if found.reproduces else np.nan,
            "known": _known(least, most) if found.reproduces else NO_FIT,
            "searched_from": unknown.low,
            "searched_to": unknown.high,
        }
        for unknown, (least, most) in zip(fitter.unknowns, ends, strict=True)
    )


def ridge_table(fitter: Fitter, found: Posterior) -> pd.DataFrame:
    keys = [unknown.key for unknown in fitter.unknowns]
    rows = [(keys[a], keys[b], size) for a, b, size in found.ridges() if found.reproduces]
    return pd.DataFrame(rows, columns=["dial", "other", "correlation"])


def figure_table(evidence: Evidence, found: Posterior, bots: Any, bot_games: int) -> pd.DataFrame:
    half = special.ndtri(1 - ALPHA / 2) * np.sqrt(np.diag(found.luck))
    misses = evidence.observed - evidence.expected(found.best[None])[0]
    units = np.array([statistic.unit for statistic in evidence.statistics])
    return pd.DataFrame(
        {
            "label": [statistic.label for statistic in evidence.statistics],
            "estimate": evidence.observed,
            "low": np.maximum(0, evidence.observed - half),
            "high": np.minimum(np.where(units == SHARE, 1, np.inf), evidence.observed + half),
            "games": evidence.games,
            "unit": units,
            "bots": bots,
            "bot_games": bot_games,
            "errors_off": misses / np.sqrt(np.diag(found.whole_luck)),
        }
    )

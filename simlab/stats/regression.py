"""Lines through a card list's few, noisy points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

#: Makes a median distance comparable with a standard deviation.
_TO_STANDARD_DEVIATION = 1.4826
_SHRINKAGE = 0.3


class Line(NamedTuple):
    intercept: float
    slope: float
    #: How far a point below it usually lies. Wild points above it do not widen this.
    scatter: float

    def at(self, x: float) -> float:
        return self.intercept + self.slope * x


def robust_line(xs: Sequence[float], ys: Sequence[float]) -> Line:
    """Siegel's repeated medians, which a few wild points do not bend.

    It goes by the lower median, so even half of the points may be wildly high.
    """
    x, y = np.array(xs, dtype=float), np.array(ys, dtype=float)
    slope = 0.0
    if np.ptp(x):
        points = zip(x, y, strict=True)
        slope = np.median([np.median((y - b)[x != a] / (x - a)[x != a]) for a, b in points]).item()
    levels = np.sort(y - slope * x)[: (len(y) + 1) // 2]
    distance = np.median(levels[-1] - levels[:-1]).item() if len(levels) > 1 else 0.0
    return Line(levels[-1].item(), slope, _TO_STANDARD_DEVIATION * distance)


def ridge_slopes(columns: Any, values: Any) -> Any:
    """A short list may have nearly as many columns as cards. Each column must vary."""
    spreads = columns.std(axis=0)
    scaled = (columns - columns.mean(axis=0)) / spreads
    ridge = scaled.T @ scaled + _SHRINKAGE * np.eye(len(spreads))
    slopes = np.linalg.solve(ridge, scaled.T @ (values - values.mean())) / spreads
    return np.round(slopes, 9)  # to be alike on any processor

"""A figure with its uncertainty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gistline.heads import Floats

RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    value: float
    low: float  # the 95% bootstrap interval, over examples
    high: float


def bootstrap(statistics: ArrayLike, figure: Callable[[Floats], float]) -> Score:
    """`figure` turns the column sums of the examples' statistics into the score."""
    rows = np.asarray(statistics, float)
    draws = np.random.default_rng(0).multinomial(len(rows), [1 / len(rows)] * len(rows), RESAMPLES)
    low, high = np.percentile([figure(sums) for sums in draws @ rows], [2.5, 97.5])
    return Score(figure(rows.sum(axis=0)), float(low), float(high))


def ratio(parts: Sequence[tuple[float, float]], scale: float = 100) -> Score:
    return bootstrap(parts, lambda sums: float(scale * sums[0] / sums[1]) if sums[1] else 0.0)


def mean(values: Sequence[float], scale: float = 100) -> Score:
    return ratio([(value, 1) for value in values], scale)

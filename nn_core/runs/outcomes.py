"""How many starts turned out: shares and medians, each with its 95% interval."""

from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Array

Z = 1.959964  # standard deviations that hold 95%


class Estimate(NamedTuple):
    """NaN where there is nothing to go on, and an endless interval where there is too little."""

    value: Array
    low: Array
    high: Array


def share(count: Array | int, among: int) -> Estimate:
    """With Wilson's interval.

    >>> np.round(share(81, 263), 3).tolist()
    [0.308, 0.255, 0.366]
    """
    centre = (count + Z * Z / 2) / (among + Z * Z)
    reach = Z * np.sqrt(count * (among - count) / among + Z * Z / 4) / (among + Z * Z)
    low, high = np.where(count, centre - reach, 0), np.where(count < among, centre + reach, 1)
    return Estimate(np.divide(count, among), low, high)


def median(values: Array) -> Estimate:
    """Along the last axis, leaving out NaN. The interval runs between two of the sorted values,
    and needs at least six.

    >>> np.array(median(np.arange(1.0, 101))).tolist()
    [50.5, 40.0, 61.0]
    """
    ranked, count = np.sort(values), np.count_nonzero(~np.isnan(values), axis=-1, keepdims=True)
    outer = np.floor((count + 1 - Z * np.sqrt(count)) / 2).astype(int) * (count > 0)

    def at(place: Array) -> Array:
        return np.take_along_axis(ranked, place.clip(0, values.shape[-1] - 1), -1)[..., 0]

    enough = outer[..., 0] > 0
    return Estimate(
        (at((count - 1) // 2) + at(count // 2)) / 2,
        np.where(enough, at(outer - 1), -np.inf),
        np.where(enough, at(count - outer), np.inf),
    )


class Outcomes(NamedTuple):
    """Arrays whose last axis runs over the starts."""

    solved: Array
    solved_at: Array  # NaN if it never was
    error: Array  # infinite if it overflowed
    test_accuracy: Array  # NaN if there is no test

    def summary(self) -> dict[str, Any]:
        """For one row of starts, as JSON can hold it."""
        solved, *medians = share(int(self.solved.sum()), len(self.solved)), *map(median, self[1:])
        values = [float(m.value) if isfinite(m.value) else None for m in medians]
        return {
            "solved_share": float(solved.value),
            "interval": [float(solved.low), float(solved.high)],
            **dict(zip(("median_solved_at", "error", "test_accuracy"), values, strict=True)),
        }

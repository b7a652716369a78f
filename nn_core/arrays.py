"""Arrays, and the matrix product that serves one net or a stack of thousands."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
NARROW = 4  # neurons in a layer, or examples in a batch


def dot(left: Array, right: Array) -> Array:
    """The matrix product `left @ right`, for each net of a stack.

    NumPy is slow to multiply thousands of tiny matrices, so those are added up term by term.
    That rounds differently, so the choice never depends on how many nets there are: each gets
    exactly the numbers that it would get alone.
    """
    rows, terms = left.shape[-2:]
    if max(rows, terms, right.shape[-1]) > NARROW:
        return np.ascontiguousarray(left) @ np.ascontiguousarray(right)
    total = left[..., :1] * right[..., :1, :]
    for k in range(1, terms):
        total += left[..., k : k + 1] * right[..., k : k + 1, :]
    return total


def total(array: Array, axis: int = -1) -> Array:
    """The sum along an axis. Unlike `sum`, it adds in one order however the array is stored."""
    if array.shape[axis] == 1:
        return array.squeeze(axis)
    if array.shape[axis] > 7:  # NumPy adds longer rows in pairs, if they lie side by side
        array = np.ascontiguousarray(array)
    return np.add.reduce(array, axis)

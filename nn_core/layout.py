"""How a stack of nets lies in memory, and the matrix product that suits it.

Shapes always begin with the stack; only the order in memory differs. The two layouts round
differently, so the choice rests on a net's width and never on the size of its stack. That way
each net of a stack gets, bit for bit, the numbers that it would get alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nn_core.data import Array

WIDEST_NARROW = 4  # neurons in a layer
SHORT_SUM = 7  # NumPy adds up to this many numbers in order, however they lie in memory


class Layout(NamedTuple):
    arrange: Callable[[Array], Array]  # the same numbers, laid out this way
    product: Callable[..., Array]  # like np.matmul(left, right, out=None)


def _stack_last(array: Array) -> Array:
    """Keep each number beside its twins in the other nets: one sweep then serves them all."""
    if array.strides[0] == array.itemsize:
        return array
    others = range(1, array.ndim)
    return np.ascontiguousarray(array.transpose(*others, 0)).transpose(-1, *range(len(others)))


def _narrow_product(left: Array, right: Array, out: Array | None = None) -> Array:
    terms = left.shape[2]
    if terms == 1:
        return np.multiply(left, right, out)
    if terms > SHORT_SUM:
        return np.positive(np.ascontiguousarray(left) @ np.ascontiguousarray(right), out)
    # (stack, columns, rows, terms), swept along the stack or, for one net, along the columns.
    products = np.multiply(left[:, None], right.mT[:, :, None], order="F")
    return np.add.reduce(products.swapaxes(1, 2), axis=3, out=out)


NARROW = Layout(_stack_last, _narrow_product)
WIDE = Layout(np.ascontiguousarray, np.matmul)


def layout_for(sizes: Sequence[int]) -> Layout:
    return NARROW if max(sizes) <= WIDEST_NARROW else WIDE

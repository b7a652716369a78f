"""How a stack of nets lies in memory, and the matrix product that suits it.

Shapes always begin with the stack; only the order in memory differs. The two layouts round
differently, so the choice rests on a net's width and never on the size of its stack. That way
each net of a stack gets, bit for bit, the numbers that it would get alone.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np
from numpy import add, multiply

from nn_core.data import Array

WIDEST_NARROW = 4  # neurons in a layer
SHORT_SUM = 7  # NumPy adds up to this many numbers in order, however they lie in memory
CACHE_LINE = 64  # bytes
MOST_KEPT = 25_000  # numbers that one product may hold on to between calls

Product = Callable[[], object]


class Layout(NamedTuple):
    """`product(left, right, out)` returns a function that does `out[...] = left @ right`.

    Slicing tiny arrays takes longer than multiplying them, so it is done once, beforehand.
    `signal=` names an operand whose last row is all ones, which need not be multiplied by.
    """

    arrange: Callable[[Array], Array]  # the same numbers, laid out this way
    product: Callable[..., Product]


def _aligned(shape: tuple[int, ...], like: Array) -> Array:
    """An empty array that begins on a cache line, where the processor sweeps it fastest."""
    room = np.empty(prod(shape) * like.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, like.dtype, room, -room.ctypes.data % CACHE_LINE)


def _stack_last(array: Array) -> Array:
    """Keep each number beside its twins in the other nets: one sweep then serves them all."""
    arranged = _aligned((*array.shape[1:], len(array)), array).transpose(-1, *range(array.ndim - 1))
    arranged[...] = array
    return arranged


def _narrow_product(left: Array, right: Array, out: Array, signal: Array | None = None) -> Product:
    """Multiply every pair of numbers in one sweep, then add up the terms in order."""
    terms = left.shape[2]
    if not 0 < terms <= SHORT_SUM:
        return lambda: np.copyto(out, np.ascontiguousarray(left) @ np.ascontiguousarray(right))
    factors = [left.T[:, :, None], right.transpose(1, 2, 0)[:, None]]
    total = out.transpose(1, 2, 0)
    shape = (terms, *total.shape)  # (terms, rows, columns, stack): both factors spread to this
    if terms * total.size > MOST_KEPT:
        return lambda: add.reduce(multiply(*factors, order="C"), out=total)
    products = _aligned(shape, out) if terms > 1 else total[None]
    first, *others = products
    copies: list[tuple[Array, Array]] = []
    if signal is right and right.shape[2] == 1:  # the last term is a bias, times 1
        others[-1] = factors[0][-1]
        products, *factors = (each[:-1] for each in (products, *factors))
    elif signal is left and terms == 1:  # the last row is the deltas, times 1
        copies.append((products, factors[1]))
        products = products[:, :-1]
        factors = [factors[0][:, :-1], products]
    # NumPy multiplies fastest when shapes match, so smaller factors are first copied out in full.
    for side, factor in enumerate(factors):
        if factor.shape != products.shape:
            factors[side] = _aligned(products.shape, out) if copies else products
            copies.append((factors[side], factor))
    one, other = factors

    def work() -> None:
        for full, factor in copies:
            full[...] = factor
        multiply(one, other, products)
        so_far = first
        for term in others:
            so_far = add(so_far, term, total)

    return work


def _wide_product(left: Array, right: Array, out: Array, signal: Array | None = None) -> Product:
    if len(out) == 1:  # the same BLAS routine, reached in a third of the time
        return partial(left[0].dot, right[0], out[0])
    return partial(np.matmul, left, right, out)


def sum_of_squares(rows: Array) -> Array:
    """One number for each row, rounded alike however many rows there are."""
    if rows.shape[1] <= SHORT_SUM:
        return add.reduce(rows * rows, 1)
    rows = np.ascontiguousarray(rows)
    return np.vecdot(rows, rows)


NARROW = Layout(_stack_last, _narrow_product)
WIDE = Layout(np.ascontiguousarray, _wide_product)


def layout_for(sizes: Sequence[int]) -> Layout:
    return NARROW if max(sizes) <= WIDEST_NARROW else WIDE

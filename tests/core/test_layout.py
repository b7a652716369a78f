"""Prepared matrix products, against `einsum` and against each other."""

from itertools import product

import numpy as np
import pytest
from nn_core.layout import NARROW, WIDE, sum_of_squares

SIZES = (1, 2, 3, 7, 8, 33)


def multiplied(layout, left, right, transposed):
    """The operands are filled in after the product is prepared, as they are in training."""
    room = [
        layout.arrange(np.zeros_like(each.mT)).mT if turned else layout.arrange(np.zeros_like(each))
        for each, turned in zip((left, right), transposed, strict=True)
    ]
    out = layout.arrange(np.zeros((len(left), left.shape[1], right.shape[2]), left.dtype))
    work = layout.product(*room, out)
    room[0][...], room[1][...] = left, right
    work()
    return out


@pytest.mark.parametrize("layout", [NARROW, WIDE], ids=["narrow", "wide"])
@pytest.mark.parametrize("transposed", [(False, False), (True, False), (False, True)])
def test_a_product_is_right_and_rounds_alike_in_any_stack(layout, transposed):
    random = np.random.default_rng(1)
    for rows, terms, columns in product(SIZES, repeat=3):
        left = random.standard_normal((40, rows, terms), np.float32)
        right = random.standard_normal((40, terms, columns), np.float32)
        whole = multiplied(layout, left, right, transposed)
        np.testing.assert_allclose(whole, np.einsum("srt,stc->src", left, right), atol=1e-4)
        for part in (slice(39, 40), slice(5, 8)):
            alone = multiplied(layout, left[part], right[part], transposed)
            np.testing.assert_array_equal(alone, whole[part])


@pytest.mark.parametrize("examples", [1, 3])
def test_skipping_a_row_of_ones_changes_no_number(examples):
    random = np.random.default_rng(3)
    signal, weights, deltas = (
        NARROW.arrange(random.standard_normal((5, *shape), np.float32))
        for shape in ((3, examples), (2, 3), (examples, 2))
    )
    signal[:, -1] = 1
    for left, right in ((weights, signal), (signal, deltas)):
        plain = multiplied(NARROW, left, right, (False, False))
        out = np.zeros_like(plain)
        NARROW.product(left, right, out, signal=signal)()
        np.testing.assert_array_equal(out, plain)


@pytest.mark.parametrize("columns", [*SIZES, 500])
def test_a_sum_of_squares_is_right_and_rounds_alike_in_any_stack(columns):
    rows = np.asfortranarray(np.random.default_rng(2).standard_normal((40, columns), np.float32))
    whole = sum_of_squares(rows)
    np.testing.assert_allclose(whole, np.linalg.norm(rows, axis=1) ** 2, rtol=1e-5)
    assert [sum_of_squares(row[None].copy())[0] for row in rows] == whole.tolist()

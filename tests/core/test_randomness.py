"""The rows that updates learn from."""

import numpy as np
import pytest

from nn_core import randomness


@pytest.mark.parametrize(("rows", "width"), [(4, 16), (255, 16), (257, 32), (3_000_000, 32)])
@pytest.mark.parametrize(("first", "count"), [(0, 8), (3, 1), (5, 14)])
def test_picks_are_slices_of_each_seeds_words_scaled_to_the_rows(rows, width, first, count):
    seeds = np.arange(7, 10)
    expected = [
        [
            (word >> shift) % 2**width * rows // 2**width
            for word in words
            for shift in range(0, 64, width)
        ]
        for words in randomness.bits(seeds, "examples", 0, 10).tolist()
    ]
    picks = randomness.picks(randomness.stream_keys(seeds, "examples"), rows, first, count)
    assert picks.T.tolist() == [stream[first : first + count] for stream in expected]

import numpy as np

from nnsketch.files.glyphs.letters import font


def test_it_has_every_printable_character_in_five_by_seven():
    assert font().labels == tuple(map(chr, range(32, 127)))
    assert font().pixels.shape == (95, 7, 5)


def test_a_and_b_are_those_of_the_post():
    post = {
        "a": "00000 00000 ****0 0000* 0**** *000* 0****",
        "b": "*0000 *0000 *0000 ***** *000* *000* *****",
    }
    for label, rows in post.items():
        grid = [[cell == "*" for cell in row] for row in rows.split()]
        assert np.array_equal(font().pixels[font().labels.index(label)], grid)


def test_every_pair_is_at_least_three_pixels_apart():
    pixels = font().pixels
    distances = (pixels[:, None] != pixels).sum(axis=(2, 3))
    assert distances[np.triu_indices(95, 1)].min() >= 3

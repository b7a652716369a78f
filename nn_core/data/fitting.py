"""Cropping, scaling and centring a picture of a letter, so that a net can read it.

The pad, image files and the stroke font all go through `fit`. It goes by where the ink's weight
lies, and not by its outermost pixels, so a long tail moves the letter only a little. Where a tail
would still fall off the grid, the letter is made just small enough to keep it.
"""

import numpy as np

from nn_core.data import Array, Glyphs

SIDE = 16
# A frame has a row for down and a row for across. Each holds the grid's length in pixels,
# where the middle of the ink goes, and how far the ink spreads from it (a standard deviation).
Frame = tuple[tuple[int, float, float], ...]
SQUARE: Frame = ((SIDE, 7.5, 3.5), (SIDE, 7.5, 3.5))


def fit(pictures: Array, frame: Frame) -> Array:
    """(n, any height, any width) pictures, with paper as 0, become (n, the frame's grid)."""
    blends = []
    middles, spreads = measure_ink(pictures)
    for axis, (length, middle, spread) in enumerate(frame):
        centre, width = middles[axis, :, None], spreads[axis, :, None]
        ends = ink_ends(pictures.sum(axis=2 - axis), centre, width)
        edges = np.array([-0.5, length - 0.5], np.float32)
        needed = ((ends - centre) / (edges - middle)).max(axis=1, keepdims=True)
        zoom = np.maximum(width / spread, needed)  # old pixels to a new one
        places = centre + zoom * (np.arange(length, dtype=np.float32) - middle)
        # A new pixel is a soft average of the old ones near its place, so thin lines survive.
        blends.append(bells(places, pictures.shape[1 + axis], np.maximum(0.55 * zoom, 0.45)))
    grids = blends[0] @ pictures @ blends[1].mT
    darkest = grids.max(axis=(1, 2), keepdims=True)
    return np.minimum(1, 1.2 * grids / (darkest + 1e-12))


def crop(picture: Array) -> Array:
    """The part of one picture that holds its letter, without specks that lie far from it."""
    ends = []
    for ink in (picture.sum(axis=1), picture.sum(axis=0)):
        ends.append(np.searchsorted(ink.cumsum(), np.array([0.1, 0.9]) * ink.sum()))
    (top, bottom), (left, right) = ends
    margin = 2 + max(bottom - top, right - left)
    return picture[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def ink_ends(ink: Array, middles: Array, spreads: Array) -> Array:
    """(n, 2): where the first and the last hundredth of (n, length) lines of ink lie."""
    places = np.arange(ink.shape[1], dtype=np.float32)
    distances = abs(places - middles) / (spreads + 1e-12)
    ink = ink * np.clip(4 - distances, 0, 1)  # far specks do not count
    percent = 100 * ink.cumsum(axis=1) / (ink.sum(axis=1, keepdims=True) + 1e-12)
    return np.stack([np.clip(mark - percent, 0, 1).sum(axis=1) for mark in (1, 100)], axis=1)


def measure_ink(pictures: Array) -> tuple[Array, Array]:
    """The middle and the spread of each picture's ink, down and across: both are (2, n)."""
    middles, spreads = [], []
    for ink in (pictures.sum(axis=2), pictures.sum(axis=1)):
        shares = ink / (ink.sum(axis=1, keepdims=True) + 1e-12)
        places = np.arange(ink.shape[1], dtype=np.float32)
        middles.append(shares @ places)
        squares = (places - middles[-1][:, None]) ** 2 + 1 / 12  # a pixel has some width itself
        spreads.append(np.sqrt((shares * squares).sum(axis=1)))
    # A narrow letter counts as wider than it is, or a 1 would be stretched into a block.
    return np.array(middles), np.maximum(spreads, 0.6 * np.maximum(*spreads))


def bells(middles: Array, length: int, widths: Array) -> Array:
    """A bell curve along a line of pixels for each of (n, k) middles: (n, k, length)."""
    distances = (np.arange(length, dtype=np.float32) - middles[..., None]) / widths[..., None]
    return np.exp(-0.5 * np.minimum(distances**2, 40))  # tinier numbers are slow to multiply


def frame_of(glyphs: Glyphs) -> Frame:
    """Where the typical letter sits in these grids, for fitting others in the same place."""
    if glyphs.fitted:
        return SQUARE
    grids = glyphs.pixels
    sample = grids[:: 1 + len(grids) // 500]
    middles, spreads = np.median(measure_ink(sample), axis=2).round(2).tolist()
    return tuple(zip(grids.shape[1:], middles, np.maximum(spreads, 0.3).tolist(), strict=True))

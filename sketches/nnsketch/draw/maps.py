"""Pictures of a net's answers over a plane, and the marks of the classes."""

from functools import lru_cache

import numpy as np

from nn_core.data import Array
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import Theme, blend

# Outlines of the classes after the first two, which are a square and a circle.
OUTLINES = (
    [(0, -0.62), (0.6, 0.45), (-0.6, 0.45)],
    [(0, -0.65), (0.6, 0), (0, 0.65), (-0.6, 0)],
    [(0, 0.62), (0.6, -0.45), (-0.6, -0.45)],
    [(-0.6, -0.5), (0.6, -0.5), (-0.6, 0.5), (0.6, 0.5)],
)


def marker(
    pen: Pen, x: float, y: float, size: float, index: int, colour: int | None = None
) -> None:
    """Classes differ in shape as well as in colour."""
    colour, shape = colour or pen.theme.class_colour(index), index % (2 + len(OUTLINES))
    if shape == 0:
        pen.rect(Box.around(x, y, 0.88 * size), colour)
    elif shape == 1:
        pen.circle(x, y, size, colour)
    else:
        pen.path(np.array(OUTLINES[shape - 2]) * size + (x, y), colour)


def answer_colours(theme: Theme, answers: Array, strength: float) -> Array:
    """Colours for (outputs, ...) answers from 0 to 1: one scale, or the strongest class's."""
    if len(answers) == 1:
        return theme.shade(np.clip(2 * answers[0] - 1, -1, 1) * strength)
    best, second, winner = (
        answers[0],
        np.zeros_like(answers[0]),
        np.zeros(answers[0].shape, np.uint8),
    )
    for index, answer in enumerate(answers[1:], 1):
        winner[answer > best] = index
        best, second = np.maximum(best, answer), np.maximum(second, np.minimum(best, answer))
    return theme.class_shade(winner, (best - second) * strength)


def enlarged(values: Array, size: int) -> Array:
    """(..., side, side) values, smoothly stretched to (..., size, size)."""
    stretch = _stretch(values.shape[-1], size)
    return stretch @ np.nan_to_num(values.astype(np.float32)).clip(-9, 9) @ stretch.T


@lru_cache(maxsize=16)
def _stretch(side: int, size: int) -> Array:
    places = (np.arange(size) + 0.5) / size * (side - 1)
    return np.maximum(0, 1 - np.abs(places[:, None] - np.arange(side))).astype(np.float32)


def mosaic(tiles: Array, columns: int, gap: int, background: int) -> Array:
    """(count, height, width) colours as one picture, since one image draws far faster than many."""
    count, height, width = tiles.shape
    rows = -(-count // columns)
    cells = np.full((rows * columns, height + gap, width + gap), background, np.uint32)
    cells[:count, :height, :width] = tiles
    cells = cells.reshape(rows, columns, height + gap, width + gap).swapaxes(1, 2)
    return cells.reshape(rows * (height + gap), columns * (width + gap))


def cut(axes: Axes, a: float, b: float, c: float) -> tuple[list[Array], list[Array]]:
    """The part of the square where a x + b y + c >= 0, and the two ends of its edge, in pixels.

    It walks round the square, so no weight is divided by and any line will do.
    """
    corners = [(axes.xs[i], axes.ys[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
    sums, places = [a * x + b * y + c for x, y in corners], axes.place(*np.transpose(corners))
    region, ends = [], []
    for side in range(4):
        if sums[side] >= 0:
            region.append(places[side])
        if (sums[side] >= 0) != (sums[side + 1] >= 0):
            share = sums[side] / (sums[side] - sums[side + 1])
            ends.append(places[side] + share * (places[side + 1] - places[side]))
            region.append(ends[-1])
    return region, ends


def half_planes(pen: Pen, axes: Axes, a: float, b: float, c: float) -> list[Array]:
    """Tint each side of the line a x + b y + c = 0, and return the line's ends, if it shows."""
    theme, (region, ends) = pen.theme, cut(axes, a, b, c)
    pen.rect(axes.box, int(blend(theme.card, theme.negative, 0.17)))
    if region:
        pen.path(region, int(blend(theme.card, theme.positive, 0.17)))
    return ends

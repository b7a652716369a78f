"""Pictures of a net's answers over a plane, and the marks of the classes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from nn_core.data import Array
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import Theme, blend

MOST_BORDERS = 5  # classes, beyond which the lines between them are left out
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


def markers(pen: Pen, places: Array, size: float, kinds: Array, colours: Array) -> None:
    """Many markers that move, and so cannot be kept in a cached layer."""
    for kind, colour in set(zip(kinds.tolist(), colours.tolist(), strict=True)):
        alike = places[(kinds == kind) & (colours == colour)]
        if kind == 0:
            half = np.array([0.44 * size, 0])
            pen.lines(np.c_[alike - half, alike + half], colour, 0.88 * size)
        elif kind == 1:
            pen.dots(alike, size, colour)
        else:
            for x, y in alike:
                marker(pen, x, y, size, kind, colour)


def rimmed_markers(pen: Pen, places: Array, size: float, kinds: Array, colours: Array) -> None:
    """These stand out from a map of their own colour."""
    markers(pen, places, 1.1 * size + 2, kinds, np.full(len(kinds), pen.theme.card))
    markers(pen, places, size, kinds, colours)


def draw_answers(pen: Pen, box: Box, answers: Array, strength: float, border: float = 0) -> None:
    """A smooth map of (outputs, side, side) answers, with a line this wide between the classes."""
    most = 360 if len(answers) == 1 else 1100 / (2 + len(answers))
    size = max(8, int(min(box.w * pen.canvas.scale, most)))
    if len(answers) == 1:
        pen.image(shaded(pen.theme, np.clip(2 * answers[0] - 1, -1, 1) * strength, size), box)
    else:
        pen.image(answer_colours(pen.theme, enlarged(answers, size), strength), box)
    if border and len(answers) <= MOST_BORDERS:
        answers = np.nan_to_num(answers)
        for index, answer in enumerate(answers[: max(1, len(answers) - 1)]):
            rival = np.delete(answers, index, 0).max(axis=0) if len(answers) > 1 else 0.5
            pen.lines(contour(answer - rival, box), pen.theme.ink, border * pen.theme.stroke)


def answer_colours(theme: Theme, answers: Array, strength: float) -> Array:
    """Colours for (outputs, ...) answers from 0 to 1: one scale, or the strongest class's."""
    if len(answers) == 1:
        return theme.shade(np.clip(2 * answers[0] - 1, -1, 1) * strength)
    best, second = answers[0], np.zeros_like(answers[0])
    winner = np.zeros(best.shape, np.uint8)
    for index, answer in enumerate(answers[1:], 1):
        winner[answer > best] = index
        best, second = np.maximum(best, answer), np.maximum(second, np.minimum(best, answer))
    return theme.class_shade(winner, (best - second) * strength)


def shaded(theme: Theme, values: Array, size: int) -> Array:
    """`theme.shade(enlarged(values, size))`, with all the arithmetic done while it is small."""
    stretch = _stretch(values.shape[-1], size)
    levels = np.nan_to_num(values.astype(np.float32)).clip(-1, 1) * 127 + 127.5
    return theme.scale.take((stretch @ levels @ stretch.T).astype(np.uint8), mode="clip")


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


def cut(
    axes: Axes, line: Sequence[float], within: Sequence[float] = ()
) -> tuple[list[Array], list[Array]]:
    """The part of the square where a x + b y + c >= 0, and the two ends of its edge, in pixels.

    A line is (a, b, c). The part of `within`, another line, is cut in place of the whole square.
    It walks round the corners, so no weight is divided by and any line will do.
    """
    x, y, right, bottom = axes.box.x, axes.box.y, axes.box.right, axes.box.bottom
    square = np.array([(x, bottom), (right, bottom), (right, y), (x, y)], float)
    places, (a, b, c) = cut(axes, within)[0] if within else list(square), line
    sums = [a * across + b * up + c for across, up in (axes.value(*at.tolist()) for at in places)]
    region, ends = [], []
    for this in range(-1, len(places) - 1):
        if sums[this] >= 0:
            region.append(places[this])
        if (sums[this] >= 0) != (sums[this + 1] >= 0):
            share = sums[this] / (sums[this] - sums[this + 1])
            ends.append(places[this] + share * (places[this + 1] - places[this]))
            region.append(ends[-1])
    return region, ends


def contour(values: Array, box: Box) -> Array:
    """Segments (x1, y1, x2, y2) along which a grid of values, spread over the box, is zero."""
    rows, columns = values.shape
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # of a cell, clockwise
    heights = np.stack([values[y : rows - 1 + y, x : columns - 1 + x] for x, y in corners], -1)
    row, column, edge = np.nonzero((heights > 0) != (np.roll(heights, -1, axis=2) > 0))
    here, there = heights[row, column, edge], heights[row, column, (edge + 1) % 4]
    along = (here / (here - there))[:, None] * (corners[(edge + 1) % 4] - corners[edge])
    cells = np.c_[column, row] + corners[edge] + along  # a cell is crossed at two edges, or four
    return (cells * (box.w / (columns - 1), box.h / (rows - 1)) + box[:2]).reshape(-1, 4)


def half_planes(pen: Pen, axes: Axes, line: Sequence[float], strength: float = 0.13) -> list[Array]:
    """Tint each side of the line, and return its ends, if it shows."""
    theme, (region, ends) = pen.theme, cut(axes, line)
    pen.rect(axes.box, int(blend(theme.card, theme.negative, strength)))
    if region:
        pen.path(region, int(blend(theme.card, theme.positive, strength)))
    return ends

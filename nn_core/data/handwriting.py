"""Handwriting made to order: pen strokes, each copy bent, slanted and thickened in its own way.

A T is written "10 90 / 50 59". A point is two digits, across and down, and the pen runs in a smooth
curve through the points. A slash lifts the pen, or turns a corner.

Copy number k depends on the seed, its purpose and k alone, so there is no end to fresh examples
and none needs to be stored.
"""

from functools import lru_cache

import numpy as np

from nn_core import randomness
from nn_core.data import Array, Glyphs
from nn_core.data.fitting import SQUARE, bells, fit

POINTS = 48  # along each path
PAGE = 20  # the pixels each way that a copy is drawn on, before it is fitted
WAVES, TREMORS = 4, 6
CHANCES = 5 * WAVES + 2 * TREMORS + 5  # the random numbers that one copy takes


def handwriting(name: str, labels: tuple[str, ...], strokes: tuple[str, ...]) -> Glyphs:
    """A font of neat copies, which remembers how each was formed."""
    neat = write(np.array(list(map(trace, strokes))), 0, "neat", first=0, messiness=0)
    return Glyphs(name, labels, neat, is_font=True, fitted=True, strokes=strokes)


@lru_cache(maxsize=1000)
def trace(strokes: str) -> Array:
    """POINTS places that the pen passes, evenly spaced, with both ends of every stroke.

    Each is three numbers: across, down, and 1 if the pen was on the paper on its way there.
    """
    curves = [
        _curve(np.array([divmod(int(point), 10) for point in stroke.split()]))
        for stroke in strokes.split("/")
    ]
    distances = [np.r_[0, np.hypot(*np.diff(curve, axis=0).T).cumsum()] for curve in curves]
    lengths = np.cumsum([0] + [distance[-1] for distance in distances])
    counts = 2 + np.diff(np.round(lengths / lengths[-1] * (POINTS - 2 * len(curves)))).astype(int)
    parts = []
    for curve, distance, count in zip(curves, distances, counts, strict=True):
        stops = np.linspace(0, distance[-1], count)
        across, down = (np.interp(stops, distance, axis) - 4.5 for axis in curve.T)
        parts.append(np.c_[across, down, stops > 0])
    return np.vstack(parts, dtype=np.float32)


def _curve(points: Array) -> Array:
    """A smooth line through the points: a Catmull-Rom spline."""
    ends = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
    a, b, c, d = (ends[k : k + len(points) - 1, None] for k in range(4))
    t = np.linspace(0, 1, 10)[:, None]
    bend = t * (2 * a - 5 * b + 4 * c - d) + t**2 * (3 * (b - c) + d - a)
    return (b + t / 2 * (c - a + bend)).reshape(-1, 2)


def write(paths: Array, seed: int, purpose: str, first: int, messiness: float) -> Array:
    """Copies `first` onwards, one of each path, as fitted grids. A messiness of 1 is everyday."""
    chances = _chances(seed, purpose, first, len(paths))
    points = _bend(paths[..., :2], chances[:, 1:], messiness)
    pen = 0.38 + 0.87 * ((1 + chances[:, :1] * min(messiness, 1)) / 2) ** 2  # mostly thin
    return fit(_ink(points, paths[..., 2], pen), SQUARE)


def _bend(points: Array, chances: Array, messiness: float) -> Array:
    """Move each copy's (POINTS, 2) points, as another hand would have."""
    waves = chances[:, : 5 * WAVES].reshape(-1, 5, WAVES)
    tremors = chances[:, 5 * WAVES : -4].reshape(-1, TREMORS, 2)
    width, tilt, *slants = messiness * chances[:, -4:].T[..., None]

    # Long waves run through the page, and change the letter's proportions.
    swell = np.sin(points @ (0.6 * waves[:, :2]) + np.pi * waves[:, 2:3])
    # The hand wanders as it goes, so that strokes overshoot or fail to meet.
    along = np.outer(np.linspace(0, np.pi, POINTS), np.arange(1, TREMORS + 1)).astype(np.float32)
    points = points + messiness * (0.85 * swell @ waves[:, 3:].mT + 0.26 * np.cos(along) @ tremors)

    across, down = points[..., 0] * np.exp(0.13 * messiness + 0.42 * width), points[..., 1]
    slant = 0.12 * messiness + 0.33 * (slants[0] + slants[1])  # most people lean to the right
    return np.stack([across - slant * down, down + 0.26 * tilt * across], axis=-1)


def _ink(points: Array, pen_down: Array, pen: Array) -> Array:
    """Draw each copy on a page, as a round dab of the pen on each stretch between two points."""
    across, down = points[..., 0], points[..., 1]
    across, down = (axis - axis.mean(axis=1, keepdims=True) for axis in (across, down))
    zoom = (PAGE / 2 - 2) / np.maximum(abs(across), abs(down)).max(axis=1, keepdims=True)
    lengths = zoom * np.sqrt(np.diff(across) ** 2 + np.diff(down) ** 2) * pen_down[:, 1:]
    columns, rows = (
        bells((PAGE - 1 + zoom * (axis[:, 1:] + axis[:, :-1])) / 2, PAGE, pen)
        for axis in (across, down)
    )
    page = rows.mT @ (columns * (lengths / (2.5 * pen))[..., None])  # about 1 along a line
    return np.clip(2 * page - 0.4, 0, 1)


def jostle(grids: Array, seed: int, purpose: str, first: int, messiness: float) -> Array:
    """Copies of grids whose strokes are unknown, each a little stretched, slanted and moved."""
    count, height, width = grids.shape
    chances = messiness * _chances(seed, purpose, first, count)[:, :12].reshape(count, 2, 6)
    down, across = np.indices((height, width), np.float32).reshape(2, -1)
    y, x = 2 * down / height - 1, 2 * across / width - 1
    moves = 0.06 * chances @ np.array([0 * x + 0.7, x, y, x * y, x * x - 0.4, y * y - 0.4])
    # Each pixel takes its ink from a place nearby, as a blend of the four pixels round that.
    page = np.pad(grids, ((0, 0), (1, 2), (1, 2))).ravel()
    rows = np.clip(down + 1 + height * moves[:, 0], 0, height + 1)
    columns = np.clip(across + 1 + width * moves[:, 1], 0, width + 1)
    row, column = np.floor(rows), np.floor(columns)
    corner = (np.arange(count)[:, None] * (height + 3) + row.astype(int)) * (width + 3)
    corner += column.astype(int)
    upper, lower = (
        page[at] + (columns - column) * (page[at + 1] - page[at])
        for at in (corner, corner + width + 3)
    )
    return (upper + (rows - row) * (lower - upper)).reshape(grids.shape)


def _chances(seed: int, purpose: str, first: int, count: int) -> Array:
    """The numbers from -1 to 1 that shape copies `first` onwards: (count, CHANCES)."""
    drawn = randomness.uniform(np.array([seed]), purpose, first * CHANCES, count * CHANCES)
    return (2 * drawn.reshape(count, CHANCES) - 1).astype(np.float32)

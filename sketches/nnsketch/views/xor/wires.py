"""The weights between two layers, as lines: blue or orange by sign, and wider with size."""

from functools import lru_cache

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen

POINTS = 17  # along a curve
GRADES = ((0.0, 0.3, 0.8), (0.4, 0.5, 1.2), (0.9, 0.75, 1.9), (1.8, 1.0, 2.8))  # size, tint, width


def curves(starts: Array, ends: Array) -> Array:
    """(starts, ends, points, 2): a level-ended curve from each start to each end."""
    along = np.linspace(0, 1, POINTS)
    eased = np.c_[along, along * along * (3 - 2 * along)]
    return starts[:, None, None] + (ends[None, :, None] - starts[:, None, None]) * eased


def draw_curves(pen: Pen, starts: Array, ends: Array, weights: Array, numbered: bool) -> Array:
    """A few weights, each a curve. Returns the (starts, ends, 2) places of their numbers."""
    paths, sizes = curves(starts, ends), np.abs(weights)
    colours = pen.theme.shade(np.sign(weights) * (0.3 + 0.7 * np.tanh(3 * sizes)))
    for at in sorted(np.ndindex(weights.shape), key=lambda at: sizes[at]):
        pen.path(paths[at], int(colours[at]), 0.7 + 6 * np.tanh(sizes[at] / 6))
    width = pen.width("+0.00") + 10
    places = _label_places(tuple(paths.ravel().tolist()), paths.shape, width)
    for at in np.ndindex(weights.shape) if numbered else ():
        pill = Box.around(places[at][0], places[at][1], width, 20)
        pen.rect(pill, pen.theme.rule, 10)
        pen.rect(pill.inset(1), pen.theme.card, 9)
        decimals = 2 if sizes[at] < 9.99 else 1 if sizes[at] < 99 else 0
        pen.text(signed(float(weights[at]), decimals), pill.cx, pill.cy, align="centre")
    return places


def draw_lines(pen: Pen, starts: Array, ends: Array, weights: Array, shown: Array) -> None:
    """Many weights, as straight lines in a few grades. Only those that are `shown` are drawn."""
    rows, columns = np.nonzero(shown)
    segments, values = np.c_[starts[rows], ends[columns]], weights[shown]
    grades = np.searchsorted([size for size, _, _ in GRADES], np.abs(values), "right") - 1
    for grade, (_, tint, width) in enumerate(GRADES):
        for sign, colour in zip((1, -1), pen.theme.shade(np.array([tint, -tint])), strict=True):
            pen.lines(segments[(grades == grade) & (sign * values > 0)], int(colour), width)


@lru_cache(maxsize=8)
def _label_places(points: tuple[float, ...], shape: tuple[int, ...], width: float) -> Array:
    """For each curve, the place nearest its middle that covers no label and few other curves."""
    paths, chosen = np.reshape(points, shape), np.full((*shape[:2], 2), -1e9)
    order = np.array([8, 9, 10, 11, 12, 7, 6, 5, 4])
    for at in sorted(np.ndindex(shape[:2]), key=lambda at: np.ptp(paths[at][:, 1])):
        places = paths[at][order if shape[1] >= shape[0] else POINTS - 1 - order]
        others = np.delete(paths.reshape(-1, POINTS, 2), at[0] * shape[1] + at[1], 0).reshape(-1, 2)
        clashes = _near(places, chosen.reshape(-1, 2), (width + 2, 21))
        outside = (
            np.abs(places[:, 0] - paths[at][8, 0]) > (np.ptp(paths[at][:, 0]) - width) / 2 - 18
        )
        covered = _near(places, others, (width / 2 + 6, 17))
        chosen[at] = places[np.argmin(100 * (clashes + outside) + covered)]
    return chosen


def _near(places: Array, others: Array, reach: tuple[float, float]) -> Array:
    """How many of the others are within reach of each place."""
    return np.sum(np.all(np.abs(places[:, None] - others) < reach, axis=2), axis=1)

"""The weights between two layers, as curves: blue or orange by sign, and wider with size."""

from functools import lru_cache

import numpy as np

from nn_core.data import Array
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded

POINTS = 17  # along a curve
MOST_NUMBERED = 8  # wires between two layers


class Wires:
    """Arrays of values are (starts, ends). Only the wires that are `shown` are drawn."""

    def __init__(self, starts: Array, ends: Array, shown: Array | None = None) -> None:
        self.starts, self.ends = starts, ends
        self.shown = np.ones((len(starts), len(ends)), bool) if shown is None else shown
        self.rows, self.columns = np.nonzero(self.shown)
        self.paths = self.places(np.linspace(0, 1, POINTS))
        length = ends[0, 0] - starts[0, 0]  # many wires, or short ones, must be thin
        self.thickness = min(1.0, length / 45 / max(1, self.shown.sum(), len(ends)) ** 0.5)
        is_roomy = length > 84 and np.ptp(self.paths[..., 1]) > 7 * len(self.rows)
        self.numbered = self.shown.size <= MOST_NUMBERED and (is_roomy or self.shown.size == 1)

    def places(self, along: Array) -> Array:
        """(wires, len(along), 2), for shares of the way along each wire."""
        start, end = self.starts[self.rows, None], self.ends[self.columns, None]
        return start + (end - start) * np.c_[along, along * along * (3 - 2 * along)]

    def draw(
        self, pen: Pen, weights: Array, swelling: Array | None = None, opacity: float = 1
    ) -> None:
        """`swelling` adds to each wire's width, or takes from it."""
        values = weights[self.rows, self.columns]
        sizes = np.abs(values)
        widths = 0.8 + self.thickness * (1.6 * np.tanh(sizes) + 11 * np.tanh(sizes / 9))
        if swelling is not None:
            widths *= 2.6 ** swelling[self.rows, self.columns]
        colours = pen.theme.shade(np.sign(values) * (0.3 + 0.6 * np.tanh(2 * sizes)))
        if len(values) <= MOST_NUMBERED or self.thickness > 0.5:
            for wire in np.argsort(sizes):
                pen.path(self.paths[wire], faded(colours[wire], opacity), widths[wire])
            return
        # Thin wires go a grade at a time, which is far quicker.
        grades = np.sign(values) * np.round(2 * widths)
        for grade in np.unique(grades):
            alike = grades == grade
            colour = faded(colours[alike.argmax()], opacity)
            pen.paths(self.paths[alike, ::2], colour, abs(grade) / 2)

    def draw_pulses(self, pen: Pen, amounts: Array, along: float, backwards: bool = False) -> None:
        """What each wire carries, on its way. A pulse's volume is in proportion to its amount."""
        theme, values = pen.theme, amounts[self.rows, self.columns]
        sizes = self.thickness**0.5 * np.fmin(34, (44 if backwards else 17) * np.cbrt(abs(values)))
        tail = np.clip(along - np.linspace(0.24, 0, 5), 0, 1)
        for places, size, value in zip(
            self.places(1 - tail if backwards else tail), sizes, values, strict=True
        ):
            if size > 1:
                colour, (x, y) = theme.bad if backwards else theme.signed(value), places[-1]
                for share, (left, top) in zip((0.3, 0.45, 0.6, 0.75), places, strict=False):
                    pen.circle(left, top, share * size, faded(colour, 0.6 * share))
                pen.circle(x, y, size + 4, theme.card)
                pen.circle(x, y, size, colour)

    def draw_numbers(
        self, pen: Pen, values: Array, colour: int | None = None, places: int = 2
    ) -> None:
        for (x, y), value in zip(self.number_places, values[self.rows, self.columns], strict=False):
            decimals = places if abs(value) < 9.99 else 1 if abs(value) < 99 else 0
            pen.label(signed(float(value), decimals), x, y, colour)

    @property
    def number_places(self) -> Array:
        if not self.numbered:
            return np.zeros((0, 2))
        return _number_places(tuple(self.paths.ravel()), len(self.ends) >= len(self.starts))

    def nearest(self, x: float, y: float) -> tuple[int, int]:
        """The wire whose number is here, or else the closest."""
        distances = np.linalg.norm(self.number_places - (x, y), axis=1)
        if distances.min(initial=np.inf) > 22:
            along = (x - self.starts[0, 0]) / (self.ends[0, 0] - self.starts[0, 0])
            distances = np.abs(self.places(np.clip([along], 0, 1))[:, 0, 1] - y)
        return int(self.rows[distances.argmin()]), int(self.columns[distances.argmin()])


def strongest(weights: Array, most: int) -> Array:
    """All of a few weights. Of more, the strongest into and out of each neuron, `most` in all."""
    if weights.size <= most:
        return np.ones(weights.shape, bool)
    sizes = np.nan_to_num(np.abs(weights))
    is_best = (sizes == sizes.max(axis=0)) | (sizes == sizes.max(axis=1, keepdims=True))
    ranks = np.argsort(np.argsort(-sizes * is_best, axis=None)).reshape(sizes.shape)
    return is_best & (ranks < most)


@lru_cache(maxsize=8)
def _number_places(points: tuple[float, ...], fans_out: bool, width: float = 54) -> Array:
    """For each curve, the place nearest its middle that covers no number and few other curves."""
    paths = np.reshape(points, (-1, POINTS, 2))
    chosen, order = np.full((len(paths), 2), -1e9), np.array([8, 9, 10, 11, 12, 7, 6, 5, 4])
    for wire in np.argsort(np.ptp(paths[..., 1], axis=1)):
        path = paths[wire]
        places = path[order if fans_out else POINTS - 1 - order]
        clashes = _near(places, chosen, (width + 2, 21))
        outside = np.abs(places[:, 0] - path[8, 0]) > (np.ptp(path[:, 0]) - width) / 2 - 4
        covered = _near(places, np.delete(paths, wire, 0).reshape(-1, 2), (width / 2 + 6, 17))
        chosen[wire] = places[np.argmin(1000 * clashes + 100 * outside + covered)]
    return chosen


def _near(places: Array, others: Array, reach: tuple[float, float]) -> Array:
    """How many of the others are within reach of each place."""
    return np.sum(np.all(np.abs(places[:, None] - others) < reach, axis=2), axis=1)

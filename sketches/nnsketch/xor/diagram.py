"""The net as a diagram: each neuron a map of its own output, each weight a line or a cell."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import enlarged, mosaic
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen, saying
from nnsketch.player import Player
from nnsketch.views.plane import Plane
from nnsketch.views.weights import ask_weight

MOST_ROWS = 32  # of inputs; a wider table shows its first ones
MOST_LINES = 200  # a net with more weights shows each layer's as a table of colours
MOST_LABELS = 8  # in one layer


def neuron_names(net: Any) -> list[list[str]]:
    """h2 is the second hidden neuron; with several layers, h3.2 is the second of layer 3."""
    names, hidden = [list(net.input_names)], net.sizes[1:-1]
    for layer, size in enumerate(hidden):
        prefix = f"h{layer + 1}." if len(hidden) > 1 else "h"
        names.append([f"{prefix}{number + 1}" for number in range(size)])
    return [*names, list(net.points.table.classes) if net.sizes[-1] > 1 else ["output"]]


def weight_name(names: list[list[str]], layer: int, row: int, column: int) -> str:
    target = names[layer + 1][column]
    is_bias = row == len(names[layer])
    return f"bias of {target}" if is_bias else f"weight from {names[layer][row]} to {target}"


def curves(starts: Array, ends: Array, points: int) -> Array:
    """(starts, ends, points, 2): a level-ended curve from each start to each end."""
    along = np.linspace(0, 1, points)
    eased = np.c_[along, along * along * (3 - 2 * along)]
    return starts[:, None, None] + (ends[None, :, None] - starts[:, None, None]) * eased


@lru_cache(maxsize=8)
def label_places(points: tuple[float, ...], shape: tuple[int, ...], width: float) -> Array:
    """For each curve, the place nearest its middle that covers no label and few other curves."""
    paths, chosen = np.reshape(points, shape), np.full((*shape[:2], 2), -1e9)
    order = np.array([8, 9, 10, 11, 12, 7, 6, 5, 4])
    for at in sorted(np.ndindex(shape[:2]), key=lambda at: np.ptp(paths[at][:, 1])):
        places = paths[at][order if shape[1] >= shape[0] else 16 - order]
        others = np.delete(paths.reshape(-1, 17, 2), at[0] * shape[1] + at[1], 0).reshape(-1, 2)
        clashes = _near(places, chosen.reshape(-1, 2), (width + 2, 21))
        outside = np.abs(places[:, 0] - paths[at][8, 0]) > (np.ptp(paths[at][:, 0]) - width) / 2
        covered = _near(places, others, (width / 2 + 6, 17))
        chosen[at] = places[np.argmin(100 * (clashes + outside) + covered)]
    return chosen


def _near(places: Array, others: Array, reach: tuple[float, float]) -> Array:
    """How many of the others are within reach of each place."""
    return np.sum(np.all(np.abs(places[:, None] - others) < reach, axis=2), axis=1)


class Diagram:
    """Lays the net out in a box, and draws it."""

    def __init__(self, pen: Pen, box: Box, player: Player) -> None:
        self.pen, self.player, self.net = pen, player, player.run.experiment
        self.names = neuron_names(self.net)
        self.counts = [min(size, MOST_ROWS) for size in self.net.sizes]
        pairs = [(before + 1) * after for before, after in pairwise(self.counts)]
        self.tables = sum(pairs) > MOST_LINES
        # Small nets have room for a name above each neuron, and its bias below.
        self.captions = box.h / max(self.counts) >= 62 and box.w / len(self.counts) > 96
        self.name_room = 0.0
        if not self.captions and box.h / self.counts[0] >= 17:
            self.name_room = min(box.w / 5, max(map(pen.width, self.names[0][:MOST_ROWS])) + 6)
        box = box.trim(left=self.name_room or 8 * self.captions, right=8 * self.captions)
        widest = min(88, box.w / len(self.counts) * (0.42 if self.tables else 0.52))
        room = 38 if self.captions else 0
        sizes = [min(widest, box.h / count * (1 if room else 0.86) - room) for count in self.counts]
        if self.captions:
            sizes = [min(sizes)] * len(sizes)
        gap = (box.w - sum(sizes)) / (len(sizes) - 1)
        self.columns: list[list[Box]] = []
        x = box.x
        for size, count in zip(sizes, self.counts, strict=True):
            pitch = min(box.h / count, 2 * size + room)
            middles = box.cy + pitch * (np.arange(count) - (count - 1) / 2)
            self.columns.append([Box(x, y - size / 2, size, size) for y in middles])
            x += size + gap
        self.box, self.gap = box, gap

    def draw(self) -> None:
        for layer, weights in enumerate(self.net.layers):
            draw = self._draw_table if self.tables else self._draw_lines
            draw(layer, weights[0])
        self._draw_neurons()

    def _weight_spot(self, box: Box, find: Any, stops: Any = None) -> None:
        """`find(x, y)` gives the (layer, row, column) of the weight at a place."""

        def tip(x: float, y: float) -> str:
            layer, row, column = find(x, y)
            value = plain(float(self.net.layers[layer][0, row, column]), 6)
            return f"{weight_name(self.names, layer, row, column)}: {value}\nclick to type a value"

        def click(x: float, y: float) -> Any:
            which = find(x, y)
            return ask_weight(
                self.player, weight_name(self.names, *which), self.net.weight_index(*which)
            )

        self.pen.spot(box, click=click, tip=tip, stops=stops)

    def _draw_lines(self, layer: int, weights: Array) -> None:
        pen, theme = self.pen, self.pen.theme
        starts = np.array([(box.right, box.cy) for box in self.columns[layer]])
        ends = np.array([(box.x, box.cy) for box in self.columns[layer + 1]])
        weights = weights[: len(starts), : len(ends)]
        few = weights.size <= MOST_LABELS
        paths = curves(starts, ends, 17 if few else 2)
        widths = 0.7 + (6 if few else 3.2) * np.tanh(np.abs(weights) / (6 if few else 3))
        colours = theme.shade(
            np.sign(weights) * (0.3 + 0.7 * np.tanh(np.abs(weights) * (3 if few else 0.8)))
        )
        for place in np.argsort(np.abs(weights), axis=None):
            row, column = divmod(int(place), len(ends))
            pen.path(paths[row, column], int(colours[row, column]), widths[row, column])

        # A weight is picked at a place along its line that no other shares.
        spread = np.indices(weights.shape)[int(len(starts) > len(ends))]
        along = (0.27 + 0.46 * spread / max(1, spread.max()))[..., None]
        anchors = paths[:, :, 0] + along * (paths[:, :, -1] - paths[:, :, 0])
        if few:
            anchors = self._label(weights, paths, shown=self.captions and self.gap > 74)

        def nearest(x: float, y: float) -> tuple[int, int, int]:
            distances = np.hypot(*(anchors - (x, y)).T).T
            if distances.min() > 12:
                share = (x - starts[0, 0]) / self.gap
                share = share * share * (3 - 2 * share) if few else share
                distances = np.abs(starts[:, 1:] + (ends[:, 1] - starts[:, 1:]) * share - y)
            return (layer, *divmod(int(distances.argmin()), len(ends)))

        top, bottom = paths[..., 1].min() - 10, paths[..., 1].max() + 10
        self._weight_spot(
            Box(starts[0, 0], top, self.gap, bottom - top), nearest, lambda: anchors.reshape(-1, 2)
        )

    def _label(self, weights: Array, paths: Array, shown: bool) -> Array:
        """Put each weight's number on its line, and return those places."""
        pen, width = self.pen, self.pen.width("+0.00") + 10
        places = label_places(tuple(paths.ravel().tolist()), paths.shape, width)
        for at in np.ndindex(weights.shape) if shown else ():
            pill, value = Box.around(places[at][0], places[at][1], width, 20), float(weights[at])
            pen.rect(pill, pen.theme.rule, 10)
            pen.rect(pill.inset(1), pen.theme.card, 9)
            decimals = 2 if abs(value) < 9.99 else 1 if abs(value) < 99 else 0
            pen.text(signed(value, decimals), pill.cx, pill.cy, align="centre")
        return places

    def _draw_table(self, layer: int, weights: Array) -> None:
        """A row for each neuron on the right, and a column for each that feeds it."""
        column = self.columns[layer + 1]
        cells = weights[: self.counts[layer], : len(column)].T
        pitch = column[1].y - column[0].y if column[1:] else min(14, column[0].h)
        height = pitch * len(column)
        width = min(self.gap - 8, 22 * cells.shape[1])
        box = Box(column[0].x - 3 - width, self.box.cy - height / 2, width, height)
        feeders = self.columns[layer]
        left, top, bottom = feeders[0].right + 1, feeders[0].y, feeders[-1].bottom
        self.pen.path(
            [(left, top), (box.x, box.y), (box.x, box.bottom), (left, bottom)], self.pen.theme.well
        )
        self.pen.image(self.pen.theme.shade(np.tanh(cells)), box)

        def cell_at(x: float, y: float) -> tuple[int, int, int]:
            across, down = (x - box.x) / box.w * cells.shape[1], (y - box.y) / box.h * len(cells)
            return layer, min(int(across), cells.shape[1] - 1), min(int(down), len(cells) - 1)

        self._weight_spot(
            box, cell_at, lambda: [(c.cx, c.cy) for c in box.grid(*cells.shape[::-1])]
        )

    def _draw_neurons(self) -> None:
        pen, theme, plane = self.pen, self.pen.theme, self.player.shared(Plane)
        side = plane.side(24 if self.captions else 14)
        signals = self.net.signals(plane.grid(side))
        for layer, (boxes, signal) in enumerate(zip(self.columns, signals, strict=True)):
            maps = signal.T[: len(boxes)].reshape(-1, side, side)
            if (layer and self.net.activations[layer - 1] in ("sigmoid", "softmax")) or (
                layer == 0 and self.net.task.is_gate and not self.net.settings.centred
            ):
                maps = 2 * maps - 1
            size, pitch = round(boxes[0].w), boxes[1].y - boxes[0].y if boxes[1:] else boxes[0].h
            tiles = theme.shade(0.8 * enlarged(maps, max(size, 2)).clip(-1, 1))
            tiles[:, [0, -1]] = tiles[:, :, [0, -1]] = theme.ink if size > 20 else theme.faint
            if len(boxes) > 8:
                strip = mosaic(tiles, 1, max(1, round(pitch - size)), theme.card)[:, : max(size, 2)]
                pen.image(strip, boxes[0]._replace(h=pitch * len(boxes)))
            for index, box in enumerate(boxes):
                if len(boxes) <= 8:
                    pen.image(tiles[index], Box(round(box.x), round(box.y), size, size))
                self._caption(layer, index, box)

    def _caption(self, layer: int, index: int, box: Box) -> None:
        pen, name = self.pen, self.names[layer][index]
        if self.captions:
            pen.text(name, box.cx, box.y - 10, align="centre", room=box.w + 40)
        elif layer == 0 and self.name_room:
            pen.text(name, box.x - 5, box.cy, pen.theme.muted, "right", room=self.name_room - 4)
        if layer == 0:
            pen.spot(box, tip=saying(f"input {name}"))
            return
        bias = (layer - 1, self.net.sizes[layer - 1], index)
        if self.captions:
            words = f"bias {signed(float(self.net.layers[bias[0]][0, -1, index]))}"
            pen.text(words, box.cx, box.bottom + 10, pen.theme.muted, "centre")
        self._weight_spot(box.trim(bottom=-18 * self.captions), lambda x, y: bias)

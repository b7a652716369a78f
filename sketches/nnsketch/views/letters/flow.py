"""One grid on its way through the net: pixels, hidden neurons, outputs, and a character."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.thought import Thought
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import blend
from nnsketch.files.reading import how_many
from nnsketch.views.letters.answers import BAR_ROW, draw_bars, draw_bits, draw_verdict
from nnsketch.views.letters.grids import cells_box, draw_cells, draw_wall, ink, tiles_spot
from nnsketch.views.letters.neurons import MOST_NEURONS, weight_pictures

COLUMN = 12  # the most neurons that stand one above another, each with its picture
WIRES = 40  # the strongest between two layers


class Ports(NamedTuple):
    """Where wires meet each neuron of a layer: (neurons, 2) places, or NaN if it is not shown."""

    ins: Array
    outs: Array


def draw_flow(
    pen: Pen, box: Box, letters: Letters, thought: Thought, progress: float, truth: int = -1
) -> Box:
    """The signal crosses as `progress` goes from 0 to 1. Returns the grid's place.

    `truth` is the letter that it ought to read, if that is known.
    """
    hidden, bits = thought.signals[1:-1], letters.settings.spells_bits
    height, width = thought.grid.shape
    headings, body = box.cut_y(18, gap=6)
    widths = [min(0.19 * box.w, 0.6 * body.h * width / height)]
    for depth, layer in enumerate(hidden):
        rows = min(len(layer), COLUMN if depth == 0 else 24)
        columns = -(-min(len(layer), MOST_NEURONS) // rows)
        each = body.h / rows * (width / height if depth == 0 else 1)
        widths.append(min(each * columns + 30 * (columns == 1), 0.33 * box.w))
    last = min(0.38 * box.w, 210) if bits else min(0.3 * box.w, 190)
    scale = min(1, (box.w - last - 34 * len(widths)) / sum(widths))
    widths = [*(scale * w for w in widths), last]
    gap = (box.w - sum(widths)) / (len(widths) - 1)
    lefts = box.x + np.cumsum([0, *(w + gap for w in widths)])
    rooms = [Box(x, body.y, w, body.h) for x, w in zip(lefts, widths, strict=False)]
    arrived = np.clip(progress * (len(rooms) - 1) - np.arange(len(rooms) - 1), 0, 1)
    lit = np.clip(4 * arrived - 3, 0, 1)  # each layer lights as the signal reaches it
    if truth < 0:  # a person who is drawing should not wait for the answer
        lit[-1] = 1

    grid = cells_box(rooms[0], (height, width))
    cells = (np.indices((height, width))[::-1].reshape(2, -1).T + 0.5) * grid.w / width + grid[:2]
    ports = [Ports(cells, cells)]
    for depth, room in enumerate(rooms[1:-1]):
        ports.append(_draw_layer(pen, room, thought, depth, lit[depth]))
    if bits:
        outputs, verdict = rooms[-1].cut_x(0.44 * rooms[-1].w, gap=6)
        ends = draw_bits(pen, outputs, letters, thought, lit[-1], truth)
        verdict = Box.around(verdict.cx, verdict.cy, verdict.w, 130)
    else:
        verdict, outputs = rooms[-1].cut_y(min(body.h - 10 * BAR_ROW - 3, 110), gap=2)
        ends = draw_bars(pen, outputs, letters, thought)
    draw_verdict(pen, verdict, letters, thought, lit[-1], truth)
    ports.append(Ports(ends, ends))

    for depth, weights in enumerate(thought.layers if thought.grid.any() else ()):
        if depth == 0 and thought.grid.size > 100:  # too many pixels to give each its wires
            tail, head = (np.array([x, grid.cy]) for x in (grid.right + 4, rooms[1].x - 4))
            pen.arrow(tail, head, pen.theme.muted)
        else:
            pushes = thought.signals[depth][:, None] * weights
            _draw_wires(pen, ports[depth].outs, ports[depth + 1].ins, pushes, arrived[depth])

    draw_cells(pen, ink(pen, thought.grid), rooms[0])  # over the wires that leave it

    names: list[tuple[str, ...]] = [(f"{thought.grid.size} pixels",)]
    names += [(how_many(len(layer), "neuron"), str(len(layer))) for layer in hidden]
    for words, room in zip(names, rooms, strict=False):
        pen.text(pen.fitting(words, room.w + gap), room.cx, headings.cy, pen.theme.muted, "centre")
    if bits:
        pen.text("7 bits", outputs.cx, headings.cy, pen.theme.muted, "centre")
    pen.text("reads", verdict.cx, headings.cy, pen.theme.muted, "centre")
    return grid


def _draw_layer(pen: Pen, box: Box, thought: Thought, depth: int, lit: float) -> Ports:
    """A first-layer neuron is a picture of its weights, and a later one is a square."""
    theme, outputs = pen.theme, thought.signals[depth + 1]
    levels = (outputs / max(1, np.abs(outputs).max()))[:MOST_NEURONS] * lit * thought.grid.any()
    if depth == 0:
        pictures = weight_pictures(thought.layers[0], thought.grid.shape)
    if depth == 0 and len(outputs) <= COLUMN:
        tiles = box.grid(1, len(outputs), gap=4)
        for tile, picture, level in zip(tiles, pictures, levels, strict=True):
            size = min(22, tile.h)
            draw_cells(pen, theme.shade(picture), tile.trim(right=size + 4))
            pen.circle(tile.right - size / 2, tile.cy, size, int(theme.shade(level)))
            pen.circle(tile.right - size / 2, tile.cy, size, theme.faint, outline=1)
    elif depth == 0:
        glow = (0.13 if thought.grid.any() else 0.7) + 1.1 * np.abs(levels) ** 0.7
        tiles = draw_wall(pen, box, theme.shade(pictures * glow[:, None, None]))
    else:
        squares = theme.shade(np.sign(levels) * np.abs(levels) ** 0.7)
        tiles = draw_wall(pen, box, np.tile(squares[:, None, None], (1, 5, 5)))

    def tip(index: int, x: float, y: float) -> str:
        return f"neuron {index + 1} of layer {depth + 1} gives {signed(float(outputs[index]))}"

    tiles_spot(pen, box, tiles, tip)
    ys = np.full(len(outputs), np.nan)
    ys[: len(tiles)] = [tile.cy for tile in tiles]
    edges = tiles[0].x - 2, 2 * box.cx - tiles[0].x + 2
    return Ports(*(np.c_[np.full(len(ys), x), ys] for x in edges))


def _draw_wires(pen: Pen, starts: Array, ends: Array, pushes: Array, arrived: float) -> None:
    """Each wire shows its signal times its weight. They grow as the signal travels."""
    sizes = np.abs(pushes) * (np.isfinite(starts[:, 1:]) & np.isfinite(ends[:, 1]))
    strongest = np.argpartition(-sizes, min(WIRES, sizes.size) - 1, axis=None)[:WIRES]
    source, goal = np.divmod(strongest, pushes.shape[1])
    shares = sizes[source, goal] / max(1e-9, sizes.max())
    tips = starts[source] + arrived * (ends[goal] - starts[source])
    segments, grades = np.c_[starts[source], tips], np.ceil(3 * shares) * (arrived > 0)
    for grade, (strength, width) in enumerate(((0.22, 1), (0.5, 1.3), (0.9, 2)), 1):
        for sign in (-1, 1):
            colour = int(blend(pen.theme.card, pen.theme.signed(sign), strength))
            pen.lines(
                segments[(grades == grade) & (sign * pushes[source, goal] > 0)], colour, width
            )

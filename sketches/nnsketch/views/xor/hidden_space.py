"""The points as the output neuron sees them. It can only cut them with a straight line."""

import numpy as np

from nn_core.experiments.xor import Xor
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import half_planes, marker
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.views.shared.plane import Plane
from nnsketch.views.xor.names import neuron_names

MOST_POINTS, MESH = 100, 7
RANGES = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0)}


def draw_hidden_space(pen: Pen, box: Box, net: Xor, plane: Plane, first: int) -> None:
    """The plane of two neurons of the last hidden layer: number `first`, and the next."""
    theme, table, names = pen.theme, net.points.table, neuron_names(net)[-2]
    pair = [first % len(names), (first + 1) % len(names)]
    signals = net.signals(np.r_[plane.grid(MESH), table.inputs[:MOST_POINTS]])[-2][:, pair]
    signals = np.nan_to_num(signals).clip(-1e9, 1e9).astype(float)
    low, high = RANGES.get(net.activations[-2], (min(0, signals.min()), max(1, signals.max())))
    reach = (low - 0.08 * (high - low), high + 0.08 * (high - low))
    axes = Axes(box.trim(max(30, pen.width(names[-1]) + 6), 2, 0, 22).fit(), reach, reach)
    plot, places = axes.box, axes.place(*signals.T)

    if len(names) == 2 and net.sizes[-1] == 1:
        if ends := half_planes(pen, axes, *net.layers[-1][0, [*pair, -1], 0].tolist()):
            pen.path(ends, theme.ink, 2)
    else:
        pen.rect(plot, theme.well)
    mesh = places[: MESH**2].reshape(MESH, MESH, 2)  # the input plane's grid, as the layer bends it
    for line in (*mesh, *mesh.swapaxes(0, 1)):
        pen.path(line, theme.faint, 0.8)
    size = 15 if len(table.targets) < 10 else 6
    for (x, y), kind, colour in zip(
        places[MESH**2 :], *plane.looks(theme, slice(MOST_POINTS)), strict=True
    ):
        marker(pen, x, y, size, kind, int(colour))

    for value in (low, high):
        x, y = axes.place(value, value)
        pen.text(plain(value, 1), x, plot.bottom + 12, theme.muted, "centre", room=34)
        pen.text(plain(value, 1), plot.x - 5, y, theme.muted, "right", room=34)
    pen.text(names[pair[0]], plot.cx, plot.bottom + 12, align="centre")
    pen.text(names[pair[1]], plot.x - 5, plot.cy, align="right")

    def tip(x: float, y: float) -> str:
        values = zip(pair, axes.value(x, y), strict=True)
        return "\n".join(f"{names[index]} = {plain(value)}" for index, value in values)

    pen.spot(plot, tip=tip)

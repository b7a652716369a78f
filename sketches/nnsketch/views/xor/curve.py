"""With one input there is no map to draw: the net's answers are a curve through the points."""

from collections.abc import Sequence

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent, short, ticks
from nnsketch.draw.pen import Button, Pen
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_frame import axis_marks, draw_legend
from nnsketch.views.shared.plane_points import Scatter


class CurvePoints(Scatter):
    """Each point stands at the height of the output that is wanted for it."""

    def __init__(self, plane: Plane, axes: Axes) -> None:
        super().__init__(plane, axes)
        self.size = min(self.size, 11)  # larger ones would hide the curve

    def places(self, rows: Array | slice | int) -> Array:
        table = self.points.table
        heights = table.targets[rows] if len(table.classes) < 3 else 1
        return self.axes.place(self.plane.spots(rows)[..., 0], heights)

    def click(self, x: float, y: float) -> Dialog | None:
        if self.points.table.classes or self.row_at(x, y) is not None:
            return super().click(x, y)
        self.edit("add", self.axes.value(x, y)[1], *self.inputs_at(x, y)[0].tolist())
        return None


def curve_card(pen: Pen, box: Box, player: Playback[Xor], buttons: Sequence[Button]) -> None:
    net, plane, theme = player.run.experiment, player.shared(Plane), pen.theme
    table = net.points.table
    notes = ["line: the net's answer   hollow: test"] * (net.points.trained < len(table.targets))
    notes.append("line: the net's answer")
    inside = pen.card(box, "Output", *notes, hint="click to edit", buttons=buttons)
    if pen.hidden:
        return
    low, high = (0, 1) if table.classes else net.points.target_range
    left, right = net.points.bounds[0].tolist()
    reach = low - 0.1 * (high - low), high + 0.1 * (high - low)
    say = percent if table.classes else short
    levels = {level: say(level) for level in ticks(*reach, max(2.6, inside.h / 70))}
    margin = max(map(pen.width, levels.values())) + 8
    axes = Axes(inside.trim(margin, 22, 8, 44), (left, right), reach)
    plot = axes.box

    for level, words in levels.items():
        y = round(axes.place(0, level)[1])
        pen.rect(Box(plot.x, y, plot.w, 1), theme.rule)
        pen.text(words, plot.x - 6, y, theme.muted, "right")
    for tick, words in axis_marks(pen, plane, 0, max(2, plot.w / 90)).items():
        pen.text(words, axes.place(tick, 0)[0], plot.bottom + 12, theme.muted, "centre")
    chance = f"chance of {table.classes[1] if len(table.classes) == 2 else 'each'}"
    name = pen.shorten(chance if table.classes else table.label, inside.w - 30)
    pen.text(f"{name} ↑", inside.x, inside.y + 8, theme.muted)
    below = inside.cut_y(-22)[1]
    name = pen.shorten(plane.axis(0)[0], below.w / 3)
    used = pen.text(f"{name} →", below.right, below.cy, theme.muted, "right")
    if table.classes:
        draw_legend(pen, below.trim(right=used + 8), plane)

    across = np.linspace(left, right, 200)
    answers = np.nan_to_num(net.outputs(across[:, None])[0]).clip(2 * low - high, 2 * high - low)
    with pen.clipped(plot):
        for index, heights in enumerate(answers.T):
            colour = theme.class_colour(index) if len(table.classes) > 2 else theme.ink
            pen.path(axes.place(across, heights), colour, 3 * theme.stroke)
    CurvePoints(plane, axes).draw(pen, None)

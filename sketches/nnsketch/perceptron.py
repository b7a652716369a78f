"""A perceptron's guess line swings into place."""

from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.experiments.line import Line
from nn_core.timeline import Run
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import cut, half_planes
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Sketch, View
from nnsketch.views.many_starts import ManyStarts
from nnsketch.views.plane import Plane
from nnsketch.views.plane_frame import draw_frame
from nnsketch.views.plane_points import Scatter
from nnsketch.views.weights import ask_weight


def equation(a: float, b: float, c: float, x: str = "x", y: str = "y") -> str:
    """The line a x + b y + c = 0, solved for y where it can be.

    >>> equation(-1.8, 2, 0.4), equation(2, 0, -1), equation(0, 0, 0)
    ('y = 0.9 x − 0.2', 'x = 0.5', 'no line: every answer is +1')
    """
    if abs(b) > 1e-9 * abs(a):
        return f"{y} = {plain(-a / b)} {x} {'−' if c / b > 0 else '+'} {plain(abs(c / b))}"
    return f"{x} = {plain(-c / a)}" if a else f"no line: every answer is {'+1' if c >= 0 else '−1'}"


class LineView(View):
    name = "line"

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(min(box.h - 40, box.w - 350))
        upper, lower = right.cut_y(max(262, right.h / 2))
        self.draw_plane(pen, left)
        self.draw_update(pen, upper)
        error_card(pen, lower, self.run)

    def draw_plane(self, pen: Pen, box: Box) -> None:
        line, plane, theme = self.run.experiment, self.player.shared(Plane), pen.theme
        legend, inside = pen.card(box, "Points", *plane.notes()).cut_y(40, gap=4)
        axes = draw_frame(pen, inside, plane)

        # The guess line, in the data's own units. Inputs that are not shown join the bias.
        weights, (across, up) = line.own_weights(), plane.shown
        a, b = weights[across], weights[up] * (across != up)
        c = plane.rows(np.zeros(1), np.zeros(1))[0] @ weights[:-1] + weights[-1]
        ends = half_planes(pen, axes, a, b, c)
        scatter = Scatter(plane, axes)
        scatter.draw(pen, line.mistakes(plane.marked)[0])

        guess, truth = legend.grid(1, 2)
        names = [pen.shorten(line.points.table.features[index], 90) for index in (across, up)]
        pen.rect(Box(guess.x, guess.cy - 1.5, 22, 3), theme.ink)
        pen.text(f"guess   {equation(a, b, c, *names)}", guess.x + 30, guess.cy, room=guess.w - 30)
        if line.settings.data == "line":
            true_line = (-line.settings.slope, 1, -line.settings.intercept)
            dashed(pen, [(truth.x, truth.cy), (truth.x + 22, truth.cy)], theme.good)
            dashed(pen, cut(axes, *true_line)[1], theme.good)
            pen.text(f"truth    {equation(*true_line)}", truth.x + 30, truth.cy, theme.muted)
        if ends:
            pen.path(ends, theme.ink, 2.6 * theme.stroke)
            # The weight vector stands square on the line, and points to the +1 side.
            towards = np.array([a * np.ptp(axes.xs), -b * np.ptp(axes.ys)]) / 2
            length = np.hypot(*towards)
            middle = (ends[0] + ends[1]) / 2
            tip = middle + towards / length * (0.06 + 0.2 * np.tanh(length)) * axes.box.w
            pen.arrow(
                middle,
                np.clip(tip, axes.box[:2], (axes.box.right, axes.box.bottom)),
                theme.ink,
                2.4,
            )
        x, y = scatter.places(line.next_row)
        pen.circle(x, y, scatter.size + 12, theme.ink, 2)
        x = truth.right - pen.text("next point", truth.right, truth.cy, theme.muted, "right") - 12
        pen.circle(x, truth.cy, 12, theme.ink, 1.5)
        x -= 18 + pen.text("weights", x - 18, truth.cy, theme.muted, "right")
        pen.arrow(np.array([x - 26, truth.cy]), np.array([x - 6, truth.cy]), theme.ink)

    def draw_update(self, pen: Pen, box: Box) -> None:
        """The arithmetic of the latest mistake, and the weights as they are now."""
        line, theme = self.run.experiment, pen.theme
        before, point, now = (line.state[name][0] for name in ("before", "point", "weights"))
        step, desired, constant = line.state["update"][0]
        scaled = ", inputs scaled" if self.run.data else ""
        inside = pen.card(
            box, "Latest update", f"at step {step:,.0f}{scaled}" if step else "none yet"
        )
        story, table = inside.cut_y(92, gap=4)
        factor = constant * 2 * desired
        sentences = [
            f"The sum was {signed(before @ point, 4)}, so it answered {signed(-desired, 0)};",
            f"{signed(desired, 0)} was desired. Each weight moves by",
            "c × (desired − answer) × input",
            f"= {plain(constant)} × {signed(2 * desired, 0)} × input",
        ]
        if not step:
            sentences = [
                "The answer is the sign of the weighted sum.",
                "A mistake moves each weight by",
                sentences[2],
                "",
            ]
        for index, (words, row) in enumerate(zip(sentences, story.grid(1, 4), strict=True)):
            formula = index >= 2
            colour, size = (theme.ink, theme.body) if formula else (theme.muted, 0)
            pen.text(words, row.x + 16 * formula, row.cy, colour, size=size, room=row.w)

        names = [*line.points.table.features, "bias"]
        shown = [*dict.fromkeys(self.player.shared(Plane).shown), len(names) - 1]
        heading, *rows = table.grid(1, 4)
        edges = [table.x + share * table.w for share in (0.32, 0.55, 0.78, 1)]
        for words, x in zip(("input", "before", "change", "now"), edges, strict=True):
            pen.text(words, x, heading.cy, theme.muted, "right")
        for index, row in zip(shown, rows, strict=False):
            pen.rect(row._replace(h=1), theme.rule)
            pen.text(names[index], row.x, row.cy, room=0.32 * row.w - 46)
            numbers = (point[index], before[index], factor * point[index], now[index])
            for column, (number, x) in enumerate(zip(numbers, edges, strict=True)):
                colour = theme.ink if column < 3 else theme.signed(number)
                words = signed(number, 4 if column and abs(number) < 10 else 2)
                pen.text(words if step or column == 3 else "", x, row.cy, colour, "right")
            name = "bias" if index == shown[-1] else f"weight of {names[index]}"
            pen.spot(
                row.cut_x(-0.22 * row.w)[1], click=partial(ask_weight, self.player, name, index)
            )


def dashed(pen: Pen, ends: list[Array] | list[tuple[float, float]], colour: int) -> None:
    if ends:
        dashes = max(2, int(np.hypot(*np.subtract(*ends)) / 13))
        pen.lines(
            np.linspace(ends[0], ends[1], 2 * dashes).reshape(-1, 4), colour, 2.2 * pen.theme.stroke
        )


def speed(run: Run[Line]) -> float:
    """A few points are learnt in a few steps, so those go slowly."""
    return (
        3
        if run.experiment.points.trained > 200
        else 0.5
        if run.experiment.points.trained > 20
        else 0.1
    )


SKETCH = Sketch("Perceptron", Line, (LineView, ManyStarts), speed, reads="table")

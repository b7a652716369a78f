"""A perceptron's guess line swings into place."""

from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.experiments.line import Line
from nnsketch.draw.chart import Axes, error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import cut, half_planes
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.sketch import View
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_frame import draw_frame
from nnsketch.views.shared.plane_points import Scatter
from nnsketch.views.shared.weights import ask_weight


def equation(a: float, b: float, c: float, x: str = "x", y: str = "y", digits: int = 3) -> str:
    """The line a x + b y + c = 0, solved for y where it can be.

    >>> equation(-1.8, 2, 0.4), equation(2, 0, -1), equation(0, 0, 0)
    ('y = 0.9 x − 0.2', 'x = 0.5', 'no line: every answer is +1')
    """
    if abs(b) > 1e-9 * abs(a):
        slope, intercept = plain(-a / b, digits), plain(abs(c / b), digits)
        return f"{y} = {slope} {x} {'−' if c / b > 0 else '+'} {intercept}"
    if a:
        return f"{x} = {plain(-c / a, digits)}"
    return f"no line: every answer is {'+1' if c >= 0 else '−1'}"


class LineView(View[Line]):
    name = "line"

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(min(box.h - 40, box.w - 350))
        upper, lower = right.cut_y(max(262, right.h / 2))
        self.draw_plane(pen, left)
        self.draw_update(pen, upper)
        error_card(pen, lower, self.run)

    def draw_plane(self, pen: Pen, box: Box) -> None:
        line, plane = self.run.experiment, self.player.shared(Plane)
        legend, inside = pen.card(box, "Points", *plane.notes()).cut_y(40, gap=4)
        axes = draw_frame(pen, inside, plane)

        # Lines are (a, b, c) in the data's own units. Inputs that are not shown join the bias.
        weights, (across, up) = line.own_weights(), plane.shown
        bias = plane.rows(np.zeros(1), np.zeros(1))[0] @ weights[:-1] + weights[-1]
        guess = (weights[across], weights[up] if across != up else 0.0, bias)
        truth = (-line.settings.slope, 1, -line.settings.intercept)
        known = line.settings.data == "line"

        ends, scatter = half_planes(pen, axes, *guess), Scatter(plane, axes)
        scatter.draw(pen, line.mistakes(plane.marked)[0])
        if known:
            draw_dashed(pen, cut(axes, *truth)[1])
        if ends:
            draw_guess(pen, axes, ends, guess[0], guess[1])
        x, y = scatter.places(line.next_row)
        pen.circle(x, y, scatter.size + 12, pen.theme.ink, outline=2)

        names = [pen.shorten(line.points.table.features[index], 90) for index in (across, up)]
        digits = 3 + int(np.log10(1 + np.abs(line.points.centre / line.points.scale).max()))
        words = equation(*guess, names[0], names[1], digits)
        draw_legend(pen, legend, words, equation(*truth) if known else "")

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


def draw_guess(pen: Pen, axes: Axes, ends: list[Array], a: float, b: float) -> None:
    """The weight vector stands square on the line, and points to the +1 side."""
    box, ink = axes.box, pen.theme.ink
    pen.path(ends, ink, 2.6 * pen.theme.stroke)
    towards = np.array([a * np.ptp(axes.xs), -b * np.ptp(axes.ys)]) / 2
    length, middle = np.hypot(*towards), (ends[0] + ends[1]) / 2
    tip = middle + towards / length * (0.06 + 0.2 * np.tanh(length)) * box.w
    pen.arrow(middle, np.clip(tip, (box.x, box.y), (box.right, box.bottom)), ink, 2.4)


def draw_dashed(pen: Pen, ends: list[Array] | list[tuple[float, float]]) -> None:
    if ends:
        count = max(2, int(np.hypot(*np.subtract(*ends)) / 13))
        dashes = np.linspace(ends[0], ends[1], 2 * count).reshape(-1, 4)
        pen.lines(dashes, pen.theme.good, 2.2 * pen.theme.stroke)


def draw_legend(pen: Pen, box: Box, guess: str, truth: str) -> None:
    theme, (upper, lower) = pen.theme, box.grid(1, 2)
    pen.rect(Box(box.x, upper.cy - 1.5, 22, 3), theme.ink)
    pen.text(f"guess   {guess}", box.x + 30, upper.cy, room=box.w - 30)
    x = box.right - pen.text("next point", box.right, lower.cy, theme.muted, "right") - 12
    pen.circle(x, lower.cy, 12, theme.ink, outline=1.5)
    x -= 18 + pen.text("weights", x - 18, lower.cy, theme.muted, "right")
    pen.arrow(np.array([x - 26, lower.cy]), np.array([x - 6, lower.cy]), theme.ink)
    if truth:
        draw_dashed(pen, [(box.x, lower.cy), (box.x + 22, lower.cy)])
        pen.text(f"truth    {truth}", box.x + 30, lower.cy, theme.muted, room=x - box.x - 60)

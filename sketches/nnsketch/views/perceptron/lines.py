"""A perceptron's weights as a line on the plane. A line is (a, b, c), for a x + b y + c = 0."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.line import Line
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.views.shared.plane import Plane

Straight = tuple[float, float, float]


def line_of(plane: Plane, weights: Array) -> Straight:
    """In the data's own units. Inputs that are not shown join the bias."""
    points, (across, up) = plane.points, plane.shown
    own = weights[:-1] / points.scale
    bias = points.scaled(plane.rows(np.zeros(1), np.zeros(1)))[0] @ weights[:-1] + weights[-1]
    return own[across], own[up] if across != up else 0.0, bias


def weight_names(line: Line) -> list[str]:
    return [*(f"weight of {name}" for name in line.points.table.features), "bias"]


def true_line(line: Line) -> Straight | None:
    settings = line.settings
    is_known = line.data is None and settings.data == "line"
    return (-settings.slope, 1, -settings.intercept) if is_known else None


def equation(a: float, b: float, c: float, x: str = "x", y: str = "y", digits: int = 3) -> str:
    """The line, solved for y where it can be.

    >>> equation(-1.8, 2, 0.4), equation(2, 0, -1), equation(0, 0, 0)
    ('y = 0.9 x − 0.2', 'x = 0.5', 'no line: every answer is +1')
    """
    if abs(b) > 1e-9 * abs(a):
        slope, intercept = plain(-a / b, digits), plain(abs(c / b), digits)
        return f"{y} = {slope} {x} {'−' if c / b > 0 else '+'} {intercept}"
    if a:
        return f"{x} = {plain(-c / a, digits)}"
    return f"no line: every answer is {'+1' if c >= 0 else '−1'}"


def draw_dashed(pen: Pen, ends: list[Array] | list[tuple[float, float]]) -> None:
    if ends:
        count = max(2, int(np.hypot(*np.subtract(*ends)) / 15))
        dashes = np.linspace(ends[0], ends[1], 2 * count).reshape(-1, 4)
        pen.lines(dashes, pen.theme.good, 2.6 * pen.theme.stroke)

"""The guess as an equation, and the arithmetic of the latest mistake."""

from functools import partial

import numpy as np

from nn_core.experiments.line import Line
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.perceptron.lines import draw_dashed, equation, line_of, true_line, weight_names
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.sums import figure, worked
from nnsketch.views.shared.weights import ask_weight


def update_card(pen: Pen, box: Box, player: Playback[Line]) -> None:
    line, theme, plane = player.run.experiment, pen.theme, player.shared(Plane)
    before, point, now = (line.state[name][0] for name in ("before", "point", "weights"))
    step, desired, constant = line.state["update"][0]
    note = "inputs scaled" if line.data else ""
    inside = pen.card(box, "Weights", note, name="weights", hint="click one to type it")
    equations, inside = inside.cut_y(44, gap=6)
    story, table = inside.cut_y(84, gap=4)
    _draw_equations(pen, equations, line, plane)

    words = "The answer is the sign of the weighted sum. A mistake moves each weight by"
    if step:
        words = (
            f"Step {step:,.0f} answered {signed(-desired, 0)} for a sum of "
            f"{figure(before @ point, 3)}, but {signed(desired, 0)} was desired. "
            "Each weight moved by"
        )
    pen.rect(story._replace(h=1), theme.rule)
    pen.paragraph(words, story.trim(top=5, bottom=22), theme.muted)
    pen.text("constant × (desired − answer) × input", story.cx, story.bottom - 14, align="centre")

    names = [*line.points.table.features, "bias"]
    shown = [*dict.fromkeys(plane.shown), len(names) - 1]
    left = min(0.25 * table.w, max(pen.width(names[index]) for index in shown)) + 10
    for index, row in zip(shown, table.grid(1, 3), strict=False):
        pen.rect(row._replace(h=1), theme.rule)
        pen.text(names[index], row.x, row.cy, room=left - 8)
        numbers = (before[index], constant, 2 * desired, point[index])
        moved = worked("", "{} + {} × {} × {}", lambda w, c, miss, x: w + c * miss * x, numbers)
        used = pen.text(figure(now[index]), row.right, row.cy, theme.signed(now[index]), "right")
        # A weight that was typed or dragged since is no longer the result of this sum.
        terms = f"{moved.terms} =" if step and moved.result == figure(now[index]) else ""
        terms = pen.fitting([terms, terms.replace(" ", ""), ""], row.w - left - used - 4)
        pen.text(terms, row.x + left, row.cy, theme.muted)
        pen.spot(row, click=partial(ask_weight, player, weight_names(line)[index], index))


def _draw_equations(pen: Pen, box: Box, line: Line, plane: Plane) -> None:
    theme, points, (upper, lower) = pen.theme, line.points, box.grid(1, 2)
    names = (pen.shorten(points.table.features[index], 120) for index in plane.shown)
    x, y = (f"[{name}]" if " " in name else name for name in names)  # as in [sex = male]
    digits = 3 + int(np.log10(1 + np.abs(points.centre / points.scale).max()))
    guess = equation(*line_of(plane, line.state["weights"][0]), x, y, digits)
    pen.rect(Box(box.x, upper.cy - 1.5, 22, 3), theme.ink)
    truth = true_line(line)
    pen.paragraph(f"guess   {guess}", (upper if truth else box).trim(left=30, top=2))
    if truth:
        draw_dashed(pen, [(box.x, lower.cy), (box.x + 22, lower.cy)])
        pen.text(f"truth    {equation(*truth)}", box.x + 30, lower.cy, theme.muted)

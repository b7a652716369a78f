"""Line charts with labelled axes and a read-out under the pointer."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent, plain, short, ticks
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded


class Curve(NamedTuple):
    name: str  # curves with no name stay out of the legend and the read-out
    xs: Array
    ys: Array
    colour: int
    width: float = 1.8
    band: tuple[Array, Array] | None = None  # an interval: its lower and upper values


class Axes(NamedTuple):
    """A box that shows a range of x and y."""

    box: Box
    xs: tuple[float, float]
    ys: tuple[float, float]

    def place(self, x: Array | float, y: Array | float) -> Array:
        """Values to pixels: (..., 2)."""
        across = (np.asarray(x) - self.xs[0]) * (self.box.w / (self.xs[1] - self.xs[0]))
        up = (np.asarray(y) - self.ys[0]) * (self.box.h / (self.ys[1] - self.ys[0]))
        return np.stack(np.broadcast_arrays(self.box.x + across, self.box.bottom - up), axis=-1)

    def value(self, x: float, y: float) -> tuple[float, float]:
        """Pixels to values."""
        return (
            self.xs[0] + (x - self.box.x) / self.box.w * (self.xs[1] - self.xs[0]),
            self.ys[0] + (self.box.bottom - y) / self.box.h * (self.ys[1] - self.ys[0]),
        )


def chart(
    pen: Pen,
    box: Box,
    x_name: str,
    curves: Sequence[Curve],
    shares: bool = False,
    x_end: float = 1,
    marks: Sequence[tuple[float, str]] = (),
    keyed: bool = True,
) -> Axes:
    """Curves from x = 0 and y = 0. With `shares`, y runs to 100%. Marks are (x, what happened)."""
    theme = pen.theme
    drawn = [curve for curve in curves if len(curve.xs)]
    named = [curve for curve in drawn if curve.name]
    x_end = max([x_end, *(curve.xs[-1] for curve in drawn)])
    top = 1.0 if shares else 1.05 * (max([0, *(np.nanmax(curve.ys) for curve in named)]) or 1)
    say: Callable[[float], str] = percent if shares else short
    counts = not shares and all(curve.ys[-1] % 1 == 0 for curve in named[-1:]) and top > 1
    keyed &= len(named) > 1
    below = 40 if keyed else 22  # the legend needs a line of its own
    levels = ticks(0, top, max(2.6, (box.h - below) / 34), whole=counts)
    left = max(pen.width(say(level)) for level in levels) + 8
    axes = Axes(box.trim(left, 6, 6, below), (0, x_end), (0, top))
    plot = axes.box

    for level in levels:
        y = round(plot.bottom - level / top * plot.h)
        pen.rect(Box(plot.x, y, plot.w, 1), theme.rule if level else theme.faint)
        pen.text(say(level), plot.x - 7, y, theme.muted, "right")
    used = pen.text(
        x_name, box.right, plot.bottom + below - 9 + 2 * (below > 22), theme.muted, "right"
    )
    for tick in ticks(0, x_end, plot.w / 64, whole=True):
        x, words = plot.x + tick / x_end * plot.w, short(tick, x_end)
        if x + pen.width(words) / 2 < box.right + (8 if keyed else -used - 8):
            pen.text(words, x, plot.bottom + 13, theme.muted, "centre")
    if keyed:
        legend(pen, box.x, box.bottom - 7, box.w - used - 8, named)

    for x in sorted({round(plot.x + at / x_end * plot.w) for at, _ in marks})[-40:]:
        pen.rect(Box(x, plot.y, 1, plot.h), theme.faint)
        pen.path([(x - 3.5, plot.y - 5), (x + 4.5, plot.y - 5), (x + 0.5, plot.y + 2)], theme.ink)
    for curve in drawn:
        if curve.band:
            edge = np.r_[curve.xs, curve.xs[::-1]], np.r_[curve.band[0], curve.band[1][::-1]]
            pen.path(axes.place(*edge), faded(curve.colour, 0.2))
        points = axes.place(curve.xs, np.fmin(curve.ys, top))
        pen.path(points, curve.colour, curve.width * theme.stroke)

    def read_out(x: float, y: float) -> str:
        at = axes.value(x, y)[0]
        lines = []
        for curve in named:
            index = np.abs(curve.xs - at).argmin()
            value = (percent if shares else plain)(curve.ys[index])
            lines.append(f"{curve.name}: {value}  ({x_name} {plain(curve.xs[index], 9)})")
        lines += [words for where, words in marks if abs(where - at) < 6 * x_end / plot.w][:4]
        return "\n".join(lines)

    pen.spot(plot, tip=read_out, stops=lambda: plot.middles(12))
    if pen.points_at(plot):
        pen.rect(Box(pen.pointer[0], plot.y, 1, plot.h), theme.muted)
    return axes


def legend(pen: Pen, x: float, y: float, room: float, curves: Sequence[Curve]) -> None:
    end = x + room
    for curve in curves:
        if x + 18 + pen.width(curve.name) < end:
            pen.rect(Box(x, y - curve.width / 2, 14, curve.width + 0.6), curve.colour)
            x += 28 + pen.text(curve.name, x + 18, y, pen.theme.muted)


def describe(edit: Edit) -> str:
    if edit.kind == "data":
        return f"{edit.name} an example"
    if edit.kind == "weight" and np.ndim(edit.value[1]):  # several at once
        return edit.name
    value = edit.value[1] if edit.kind == "weight" else edit.value
    return f"{edit.name.replace('_', ' ')} = {plain(value, 6) if type(value) is float else value}"


def error_card(pen: Pen, box: Box, run: Run[Any], baseline: float | None = None) -> None:
    """A run's error over time, with its edits marked and the curves it left behind as ghosts."""
    theme, name, now = pen.theme, run.experiment.error_name, run.measures
    error = plain(now["error"])
    notes = [f"now {error}", error]
    if "test_error" in now:
        test = f"test {plain(now['test_error'])}"
        notes = [f"training {error}, {test}", test]
    inside = pen.card(box, name.capitalize(), *notes, name="error")
    if pen.hidden:
        return

    def curve(label: str, measure: str, colour: int, width: float = 1.8) -> Curve:
        steps, values = run.history.curve(measure, most=int(inside.w / 2))
        if run.step > steps.max(initial=-1):
            steps, values = np.append(steps, run.step), np.append(values, now[measure])
        return Curve(label, steps, values, colour, width)

    curves = [Curve("", ghost.steps, ghost.errors, theme.rule, 2) for ghost in run.ghosts]
    if curves:
        curves[-1] = curves[-1]._replace(name="before", colour=theme.faint, width=1.2)
    if baseline is not None:  # the test error of a guess that has learnt nothing
        ends = np.array([0, max(run.end, 4)])
        curves.append(Curve("baseline", ends, np.full(2, baseline), theme.muted, 1))
    if "test_error" in now:
        curves.append(curve("test", "test_error", theme.more_classes[1], 2.6))
    if "average" in now and "noisy_error" not in now:
        curves.append(curve("average", "average", theme.more_classes[1], 1.2))
    if "noisy_error" in now:
        curves.append(curve("noisy", "noisy_error", theme.positive, 1.4))
    labels = {"test_error": "training", "noisy_error": "clean", "average": "best"}
    label = next((label for measure, label in labels.items() if measure in now), "now")
    curves.append(curve(label, "error", theme.ink))
    marks = [(edit.step, describe(edit)) for edit in run.edits]
    axes = chart(pen, inside, run.experiment.step_name, curves, x_end=max(run.end, 4), marks=marks)
    x, y = axes.place(run.step, min(now["error"], axes.ys[1]))
    pen.circle(x, y, 8, theme.ink)

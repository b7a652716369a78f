"""The plane that points lie on: its axes, its points, and adding, relabelling and removing them."""

from functools import partial
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nn_core.experiment import Edit
from nn_core.experiments import datasets
from nn_core.experiments.points import Points
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, enlarged, marker
from nnsketch.draw.numbers import plain, short, ticks
from nnsketch.draw.pen import Pen, saying
from nnsketch.draw.theme import Theme
from nnsketch.knobs import typed_number
from nnsketch.player import Player

MOST_MARKERS = 600  # more points than this are drawn as specks
MAP_WORK = 12_000_000  # multiplications that one picture of the answers may take


class Plane:
    """With more than two inputs it is a slice through two, with the others held at their means."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.picked = [0, 1]
        self.brush = 1  # the class of the next point added

    @property
    def points(self) -> Points:
        return self.player.run.experiment.points

    @property
    def shown(self) -> list[int]:
        """The inputs that run across and up."""
        return [index % len(self.points.table.features) for index in self.picked]

    @property
    def marked(self) -> Array:
        """The rows that get a marker: all, or the first to train on and the last to test on."""
        count, trained = len(self.points.ids), self.points.trained
        tested = (
            min(count - trained, MOST_MARKERS // 4) if count > MOST_MARKERS else count - trained
        )
        return np.r_[: min(trained, MOST_MARKERS - tested), count - tested : count]

    def rows(self, across: Array, up: Array) -> Array:
        """Whole rows of inputs, for places on the plane."""
        rows = np.tile(self.points.centre, (len(across), 1))
        rows[:, self.shown[1]], rows[:, self.shown[0]] = up, across
        return rows

    def grid(self, side: int) -> Array:
        """side x side rows of inputs that cover the plane, from its top left."""
        low, high = self.points.bounds[self.shown].T
        across, up = np.linspace(low, high, side).T
        return self.rows(np.tile(across, side), np.repeat(up[::-1], side))

    def side(self, most: int, starts: int = 1) -> int:
        """The finest grid that is still quick to compute."""
        weights = self.player.run.state["weights"].shape[1] + 10 * len(self.points.centre)
        return int(np.clip((MAP_WORK / weights / starts) ** 0.5, 8, most))

    def levels(self, outputs: Array) -> Array:
        """Outputs on a scale of 0 to 1, where a quantity runs from its least to its greatest."""
        low, high = (0, 1) if self.points.table.classes else self.points.target_range
        return (outputs - low) / (high - low)

    def answers(self, side: int) -> Array:
        """(outputs, side, side) levels."""
        outputs = self.player.run.experiment.outputs(self.grid(side))[0]
        return self.levels(outputs).T.reshape(-1, side, side)

    def frame(self, pen: Pen, box: Box) -> Axes:
        """Draw the axes and the legend, and return the square between them."""
        table, (across, up) = self.points.table, self.shown
        xs, ys = (tuple(self.points.bounds[index].tolist()) for index in (across, up))
        most = 2 if table.name in datasets.GATES else box.h / 70
        left = max(pen.width(short(tick)) for tick in ticks(ys[0], ys[1], most)) + 8
        buttons = len(table.features) > 2
        square = box.trim(left, 22, 2, 44 + 24 * buttons).fit()
        axes = Axes(Box(*map(round, square)), xs, ys)
        plot = axes.box

        def draw() -> None:
            for tick in ticks(ys[0], ys[1], most):
                y = axes.place(0, tick)[1]
                pen.text(short(tick), plot.x - 6, min(y, plot.bottom - 5), pen.theme.muted, "right")
            for tick in ticks(xs[0], xs[1], most):
                x = min(axes.place(tick, 0)[0], box.right - pen.width(short(tick)) / 2)
                pen.text(short(tick), x, plot.bottom + 12, pen.theme.muted, "centre")
            start = min(plot.x - left, box.cx - 130) if box.w > 260 else box.x
            end = box.right - (start - box.x)
            self._name_axis(pen, 1, Box(start, plot.y - 25, end - start, 22))
            used = self._name_axis(pen, 0, Box(box.cx, plot.bottom + 23, end - box.cx, 22))
            legend = Box(start, plot.bottom + 23, end - start - used - 8, 22)
            self._draw_legend(pen, box.cut_y(-22)[1] if buttons else legend)

        pen.cached("axes", (self.points, across, up, self.brush), box.inset(-6), draw)
        return axes

    def draw_map(self, pen: Pen, axes: Axes) -> None:
        size = int(min(axes.box.w, 300 if len(self.points.table.classes) < 3 else 160))
        pen.image(answer_colours(pen.theme, enlarged(self.answers(self.side(56)), size)), axes.box)

    def draw_points(self, pen: Pen, axes: Axes, wrong: Array | None) -> None:
        """`wrong` tells which of the `marked` rows are mistakes."""
        if wrong is not None:  # crosses lie under the points, which keep their colours
            size = self.marker_size(axes)
            pen.crosses(self.places(axes, self.marked[wrong]), 1.2 * size + 3, 1 + size / 12)
        stamp = partial(self._stamp, pen, axes)
        pen.cached("points", (self.points, self.shown), axes.box.inset(-12), stamp)
        pen.spot(
            axes.box,
            click=partial(self._click, axes),
            remove=partial(self._remove, axes),
            tip=partial(self._tip, axes),
            stops=lambda: [
                *[(cell.cx, cell.cy) for cell in axes.box.grid(15, 15)],
                *self.places(axes, self.marked),
            ],
        )

    def notes(self) -> tuple[str, ...]:
        """Captions for the card, longest first."""
        points, parts = self.points, []
        if len(points.table.features) > 2:
            parts.append("a slice, other inputs at their means")
        if points.table.classes:
            parts.append("× wrong" + (" (a sample)" if len(points.ids) > MOST_MARKERS else ""))
        if points.trained < len(points.ids):
            parts.append("ringed: test")
        parts.append("click to edit")
        notes = ["   ".join(parts[:count]) for count in range(len(parts), 0, -1)]
        return (*notes, "a slice" if len(points.table.features) > 2 else "")

    def places(self, axes: Axes, rows: Any) -> Array:
        inputs = self.points.table.inputs[rows]
        return axes.place(inputs[..., self.shown[0]], inputs[..., self.shown[1]])

    def marker_size(self, axes: Axes) -> float:
        count = min(len(self.points.ids), MOST_MARKERS)
        return float(np.clip(0.36 * axes.box.w / count**0.5, 5, min(22, axes.box.w / 13)))

    def looks(self, theme: Theme, rows: Array | slice) -> tuple[Array, Array]:
        """The kind of marker and the colour of each of these rows."""
        classes, targets = self.points.table.classes, self.points.table.targets[rows]
        if classes:
            return targets, np.array([theme.class_colour(i) for i in range(len(classes))])[targets]
        return np.ones(len(targets), int), theme.shade(2 * self.levels(targets) - 1)

    def _stamp(self, pen: Pen, axes: Axes) -> None:
        points, theme, size = self.points, pen.theme, self.marker_size(axes)
        if len(points.ids) > MOST_MARKERS:
            side = int(axes.box.w)
            specks = np.zeros((side, side), np.uint32)
            x, y = (self.places(axes, slice(None)) - axes.box[:2]).astype(int).clip(0, side - 1).T
            specks[y, x] = self.looks(theme, slice(None))[1]
            pen.image(specks, axes.box)
        rows, edge = self.marked, theme.card if points.table.classes else theme.faint
        looks = zip(rows, self.places(axes, rows), *self.looks(theme, rows), strict=True)
        for row, (x, y), kind, colour in looks:
            marker(
                pen, x, y, size * 1.1 + 1.4, kind, theme.muted if row >= points.trained else edge
            )
            marker(pen, x, y, size, kind, int(colour))

    def _name_axis(self, pen: Pen, axis: int, box: Box) -> float:
        features = self.points.table.features
        name, x = features[self.shown[axis]], (box.right, box.x)[axis]
        if len(features) <= 2:
            words = f"{name} {'→↑'[axis]}"
            return pen.text(
                words, x, box.cy, pen.theme.muted, "left" if axis else "right", room=box.w
            )

        def next_input() -> None:
            self.picked[axis] += 1
            self.picked[axis] += self.shown[0] == self.shown[1]

        words = f"{pen.shorten(name, box.w - 56)} {'→↑'[axis]}"
        return pen.button(words, x, box.cy, next_input, "xy"[axis], "left" if axis else "right")

    def _draw_legend(self, pen: Pen, box: Box) -> None:
        """The classes. The one that a click adds is lit; L or a click picks another."""
        table, theme = self.points.table, pen.theme
        if not table.classes:
            low, high = map(plain, self.points.target_range)
            pen.text(f"{low} orange, {high} blue", box.x, box.cy, theme.muted, room=box.w)
            return
        count = len(table.classes)
        brush, fit = self.brush % count, max(1, min(count, int(box.w // 52)))
        x = box.x
        for index in range(brush // fit * fit, min(count, (brush // fit + 1) * fit)):
            name = pen.shorten(table.classes[index], box.w / fit - 26)
            chip = Box(x, box.y, pen.width(name) + 26, box.h)
            if index == brush:
                pen.rect(chip, theme.picked, 6)
            marker(pen, x + 10, box.cy, 10, index)
            pen.text(name, x + 20, box.cy)
            tip = (
                f"{table.classes[index]}. The lit class is the one that a click adds; L changes it."
            )
            pen.spot(
                chip,
                click=partial(self._take_brush, index + (index == brush)),
                tip=saying(tip),
            )
            x = chip.right
        pen.spot(Box(box.x + 9, box.cy, 0, 0), click=partial(self._take_brush, brush + 1), key="l")

    def _take_brush(self, index: int, x: float, y: float) -> None:
        self.brush = index

    def _row_at(self, axes: Axes, x: float, y: float) -> int | None:
        distances = np.hypot(*(self.places(axes, self.marked) - (x, y)).T)
        near = distances.min() < self.marker_size(axes) / 2 + 2
        return int(self.marked[distances.argmin()]) if near else None

    def _inputs_at(self, axes: Axes, x: float, y: float) -> Array:
        return self.rows(*np.array(axes.value(x, y))[:, None])

    def _click(self, axes: Axes, x: float, y: float) -> Dialog | None:
        table, row = self.points.table, self._row_at(axes, x, y)

        def put(target: float) -> None:
            if row is None:
                self._touch("add", target, *self._inputs_at(axes, x, y)[0].tolist())
            else:
                self._touch("relabel", int(self.points.ids[row]), target)

        if not table.classes:
            return Dialog(table.label, "The value here.", lambda text: put(typed_number(text)))
        put((self.brush if row is None else int(table.targets[row]) + 1) % len(table.classes))
        return None

    def _remove(self, axes: Axes, x: float, y: float) -> None:
        if (row := self._row_at(axes, x, y)) is None:
            raise InputError("There is no point here: aim at one to remove it.")
        self._touch("remove", int(self.points.ids[row]))

    def _touch(self, name: str, *value: float) -> None:
        self.player.edit(Edit(0, "data", name, value), "the edit of a point")

    def _tip(self, axes: Axes, x: float, y: float) -> str:
        table, row = self.points.table, self._row_at(axes, x, y)
        inputs = self._inputs_at(axes, x, y) if row is None else table.inputs[row : row + 1]
        lines = [f"{table.features[i]} = {plain(inputs[0, i])}" for i in dict.fromkeys(self.shown)]
        answer = self.player.run.experiment.predict(inputs)[0]
        lines.append(f"answer: {answer if table.classes else plain(answer)}")
        if row is not None:
            target = table.targets[row]
            wanted = table.classes[target] if table.classes else plain(target)
            lines.append(f"wanted: {wanted}" + " (a test point)" * (row >= self.points.trained))
        return "\n".join(lines)

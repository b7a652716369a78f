"""The points on a plane, and adding, relabelling and removing them."""

from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nn_core.runs.experiment import Edit
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import marker, markers, rimmed_markers
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded
from nnsketch.views.shared.motion import eased
from nnsketch.views.shared.plane import MOST_MARKERS, Plane
from nnsketch.widgets import typed_number

MOST_CROSSES = 24


def draw_examples(pen: Pen, box: Box, plane: Plane, rows: slice, size: float) -> None:
    """On a small map of the whole plane, only to be looked at."""
    axes = Axes(box, *map(tuple, plane.points.bounds[plane.shown]))
    rimmed_markers(pen, axes.place(*plane.spots(rows).T), size, *plane.looks(pen.theme, rows))


class Scatter:
    def __init__(self, plane: Plane, axes: Axes) -> None:
        self.plane, self.axes, self.points = plane, axes, plane.points
        roomy = 0.36 * axes.box.h / len(plane.marked) ** 0.5
        self.size = float(np.clip(roomy, 5, min(28, axes.box.h / 13)))  # of a marker

    def places(self, rows: Array | slice | int) -> Array:
        return self.axes.place(*self.plane.spots(rows).T)

    @staticmethod
    def notes(plane: Plane, wrong: Array | None) -> tuple[str, ...]:
        """Captions for the card, longest first."""
        points, parts = plane.points, []
        if len(points.table.features) > 2:
            parts.append(
                f"a slice, other inputs {'to match' if plane.follows else 'at their means'}"
            )
        if wrong is not None and wrong.any():
            mark = "× wrong" if wrong.sum() <= MOST_CROSSES else "pale: wrong"
            parts.append(mark + " (a sample)" * (len(points.ids) > MOST_MARKERS))
        if points.trained < len(points.ids):
            parts.append("hollow: test")
        if plane.grains.any():
            parts.append("spread apart")
        notes = ["   ".join(parts[:count]) for count in range(len(parts), 0, -1)]
        return (*notes, "a slice" if len(points.table.features) > 2 else "")

    def draw(self, pen: Pen, wrong: Array | None) -> None:
        """`wrong` tells which of the plane's marked rows are mistakes.

        A few mistakes are crossed. Many crosses would hide the picture, so many are made pale.
        """
        box, marked, theme = self.axes.box, self.plane.marked, pen.theme
        missed = marked[:0] if wrong is None else marked[wrong]
        places = self.places(missed)
        crowding = eased(len(missed), MOST_CROSSES / 2, MOST_CROSSES + 8)
        if crowding < 1:  # crosses lie under the points, which keep their colours
            size, width = 1.3 * self.size + 5, 1.2 + self.size / 9
            pen.crosses(places, size, width, faded(theme.bad, 1 - crowding))
        key = (self.points, self.plane.shown)
        pen.cached("points", key, box.inset(-16), partial(self._stamp, pen))
        if crowding:
            veil = np.full(len(missed), faded(theme.card, 0.6 * crowding))
            markers(pen, places, self.size + 1, self.plane.looks(theme, missed)[0], veil)
        pen.spot(
            box,
            click=self.click,
            remove=self._remove,
            tip=self._tip,
            stops=lambda: [*box.middles(15, 15), *self.places(marked)],
        )

    def _stamp(self, pen: Pen) -> None:
        plane, points, theme, box = self.plane, self.points, pen.theme, self.axes.box
        if len(points.ids) > MOST_MARKERS:
            specks = np.zeros((int(box.h), int(box.w)), np.uint32)
            pixels = (self.places(slice(None)) - box[:2]).astype(int)
            x, y = pixels.clip(0, np.subtract(specks.shape[::-1], 1)).T
            specks[y, x] = plane.looks(theme, slice(None))[1]
            pen.image(specks, box)
        rows, edge = plane.marked, theme.card if points.table.classes else theme.faint
        looks = zip(rows, self.places(rows), *plane.looks(theme, rows), strict=True)
        for row, (x, y), kind, colour in looks:
            size = self.size + 1.5 * (row >= points.trained)
            marker(pen, x, y, size * 1.1 + 1.4, kind, edge)
            marker(pen, x, y, size, kind, int(colour))
            if row >= points.trained:
                marker(pen, x, y, 0.55 * size, kind, theme.card)

    def row_at(self, x: float, y: float) -> int | None:
        marked = self.plane.marked
        distances = np.hypot(*(self.places(marked) - (x, y)).T)
        return int(marked[distances.argmin()]) if distances.min() < self.size / 2 + 2 else None

    def inputs_at(self, x: float, y: float) -> Array:
        place = np.array(self.axes.value(x, y))
        return self.plane.rows(*np.where(self.plane.grains, place.round(), place)[:, None])

    def click(self, x: float, y: float) -> Dialog | None:
        table, row = self.points.table, self.row_at(x, y)

        def put(target: float) -> None:
            if row is None:
                self.edit("add", target, *self.inputs_at(x, y)[0].tolist())
            else:
                self.edit("relabel", int(self.points.ids[row]), target)

        if not table.classes:
            return Dialog(table.label, "The value here.", lambda text: put(typed_number(text)))
        put((self.plane.brush if row is None else int(table.targets[row]) + 1) % len(table.classes))
        return None

    def _remove(self, x: float, y: float) -> None:
        if (row := self.row_at(x, y)) is None:
            raise InputError("There is no point here: aim at one to remove it.")
        self.edit("remove", int(self.points.ids[row]))

    def edit(self, name: str, *value: float) -> None:
        self.plane.player.edit(Edit(0, "data", name, value), "the edit of a point")

    def _tip(self, x: float, y: float) -> str:
        table, row, shown = self.points.table, self.row_at(x, y), self.plane.shown
        inputs = self.inputs_at(x, y) if row is None else table.inputs[row : row + 1]
        axes = {at: self.plane.axis(axis) for axis, at in enumerate(shown)}
        lines = [
            f"{name} = {words.get(inputs[0, at], plain(inputs[0, at]))}"
            for at, (name, words) in axes.items()
        ]
        answer = self.plane.player.run.experiment.predict(inputs)[0]
        output = self.plane.player.run.experiment.outputs(inputs).max()
        graded = f" (output {plain(float(output))})" if 0 < output < 1 else ""
        lines.append(f"answer: {answer}{graded}" if table.classes else f"answer: {plain(answer)}")
        if row is not None:
            target = table.targets[row]
            wanted = table.classes[target] if table.classes else plain(target)
            lines.append(
                f"wanted: {wanted}{' (a test point)' if row >= self.points.trained else ''}"
            )
        return "\n".join(lines)

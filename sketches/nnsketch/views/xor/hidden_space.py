"""The inputs' plane as a sheet, which each layer bends until one line can part the classes."""

from functools import partial
from math import inf

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import half_planes, markers, rimmed_markers
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Button, Pen, saying
from nnsketch.draw.theme import faded
from nnsketch.sketch import Playback
from nnsketch.views.shared.motion import eased
from nnsketch.views.shared.plane import Plane
from nnsketch.views.xor.names import neuron_names
from nnsketch.views.xor.shadows import FILL, LIMITS, Shadow, shadows

LINES, FINE = 13, 3  # the sheet's lines each way, and the straight pieces between two crossings
MOST_POINTS = 300
FRAMES_A_LAYER = 100


class HiddenSpace:
    def __init__(self, player: Playback[Xor]) -> None:
        self.player = player
        self.depth = -0.3  # how many layers have bent the sheet; it lies flat for a moment first
        self.goal = inf  # the layer that it is bending towards

    @property
    def _stop(self) -> float:
        return min(self.goal, len(self.player.run.experiment.layers) - 1)

    def work(self, deadline: float) -> bool:
        """True while it is bending. A still picture shows where the bending ends."""
        before, pace = self.depth, inf if deadline == inf else 1 / FRAMES_A_LAYER
        self.depth += min(max(self._stop - self.depth, -3 * pace), pace)
        return self.depth != before

    def go_to(self, layer: float, *where: float) -> None:
        self.goal = layer

    def bend_again(self) -> None:
        self.depth, self.goal = -0.3, inf

    def draw(self, pen: Pen, box: Box, turn: Button) -> None:
        net, plane = self.player.run.experiment, self.player.shared(Plane)
        buttons = [("bend again", self.bend_again, "b"), turn]
        inside = pen.card(box, "Hidden space", name="hidden", buttons=buttons)
        if pen.hidden:
            return
        if len(net.layers) < 2:
            words = "With no hidden layer, nothing bends the plane. Add hidden neurons."
            pen.paragraph(words, inside, pen.theme.muted)
            return
        sheet = Sheet(pen, plane)
        inside, caption = inside.cut_y(-18, gap=2)
        if inside.w > 1.2 * inside.h:
            strip, inside = inside.cut_x(min(110, inside.h / len(sheet.shadows) - 22))
            cells = strip.grid(1, len(sheet.shadows))
        else:
            inside, strip = inside.cut_y(-min(84, 0.17 * inside.h), gap=2)
            cells = Box.around(
                strip.cx, strip.cy, min(strip.w, 130 * len(sheet.shadows)), strip.h
            ).grid(len(sheet.shadows))
        depth = min(max(self.depth, 0), len(net.layers) - 1)
        sheet.draw_large(inside.trim(30, 0, 4, 22), depth)
        for layer, cell in enumerate(cells):
            self._draw_stage(pen, cell, sheet, layer, layer == round(depth))
        words = pen.fitting(_captions(net, round(depth)), caption.w)
        pen.text(words, caption.cx, caption.cy, pen.theme.muted, "centre")

    def _draw_stage(self, pen: Pen, cell: Box, sheet: "Sheet", layer: int, is_here: bool) -> None:
        theme, is_last = pen.theme, layer == len(sheet.shadows) - 1
        square = cell.trim(3, 0, 3, 19).fit()
        # While it learns, the small pictures take turns to be redrawn.
        run, frames = self.player.run, self.player.playing and self.player.speed < inf
        moment = (run.step / self.player.speed + layer) // 6 if frames else run.step
        key = (run, moment * bool(layer), self.player.shared(Plane).shown)
        pen.cached(("stage", layer), key, square, partial(sheet.draw_small, square, layer))
        pen.rect(square, theme.ink if is_here else theme.rule, 3, outline=2 if is_here else 1)
        name = f"layer {layer}" if layer else "inputs"
        colour = theme.ink if is_here else theme.muted
        pen.text(name, square.cx, square.bottom + 11, colour, "centre", room=cell.w)
        click = partial(self.go_to, inf if is_last else layer)
        pen.spot(square, click=click, tip=saying("Click to see the sheet at this stage."))


def _captions(net: Xor, layer: int) -> list[str]:
    """Longest first."""
    if not layer:
        return ["The inputs' plane, as a flat sheet with the examples on it.", "The inputs' plane."]
    size, is_last = net.sizes[layer], layer == len(net.layers) - 1
    what = (
        f"{size} neurons, seen as a flat shadow." if size > 2 else f"Layer {layer} bends the sheet."
    )
    if size == 1:
        what = "One neuron squashes the sheet into a line."
    if is_last and net.sizes[-1] == 1 and net.task.classes:
        return [f"{what} The output can only cut it with one straight line.", what]
    return [what]


class Sheet:
    """The grid's lines and the examples, at every layer."""

    def __init__(self, pen: Pen, plane: Plane) -> None:
        self.pen, self.run, self.net = pen, plane.player.run, plane.player.run.experiment
        points, rows = plane.points, slice(min(plane.points.trained, MOST_POINTS))
        self.fine = FINE if plane.side(40) == 40 else 1
        coarse, fine = np.linspace(-1, 1, LINES), np.linspace(-1, 1, (LINES - 1) * self.fine + 1)
        level = np.stack(np.meshgrid(fine, coarse), -1)
        grid = np.concatenate([level, level[..., ::-1]]).reshape(-1, 2)
        low, high = points.bounds[plane.shown].T
        if self.net.task.is_gate:  # the four examples then lie on crossings
            low, high = np.full(2, -0.25), np.full(2, 1.25)
        examples = points.table.inputs[rows]
        inputs = np.r_[plane.rows(*(low + (grid + 1) / 2 * (high - low)).T), examples]
        flat = 2 * (inputs[:, plane.shown] - low) / (high - low) - 1
        self.shadows, self.crossings = shadows(self.net, flat, inputs), len(grid)
        self.examples, self.looks = examples, plane.looks(pen.theme, rows)

    def _split(self, box: Box, places: Array) -> tuple[Array, Array]:
        """In pixels: the lines (lines, points, 2), and the examples."""
        pixels = Axes(box, (-1, 1), (-1, 1)).place(*places.T)
        return pixels[: self.crossings].reshape(2 * LINES, -1, 2), pixels[self.crossings :]

    def _draw_cut(self, box: Box, shadow: Shadow, strength: float) -> list[Array]:
        """Tints the two sides of the output's line, and returns the line's ends."""
        if not (shadow.line and self.net.task.classes and strength):
            return []
        return half_planes(self.pen, Axes(box, (-1, 1), (-1, 1)), shadow.line, 0.15 * strength)

    def draw_small(self, box: Box, layer: int) -> None:
        pen, shadow = self.pen, self.shadows[layer]
        lines, examples = self._split(box, shadow.places)
        self._draw_cut(box, shadow, 1)
        pen.paths(
            lines.reshape(2, LINES, -1, 2)[:, ::3, :: self.fine].reshape(10, -1, 2),
            pen.theme.faint,
            0.8,
        )
        kinds, colours = self.looks
        is_few = len(kinds) < 10
        markers(pen, examples[:150], 7 if is_few else 2.4, kinds[:150] * is_few, colours[:150])

    def draw_large(self, room: Box, depth: float) -> None:
        """Part of the way from one layer to the next, if `depth` is not whole."""
        pen, theme, box = self.pen, self.pen.theme, room.fit(min(1.7, max(1, room.w / room.h)))
        layer = min(int(depth), len(self.shadows) - 2)
        before, after = self.shadows[layer : layer + 2]
        share = eased(depth - layer, 0.1, 0.9)
        lines, examples = self._split(box, before.places + share * (after.places - before.places))
        ends = self._draw_cut(box, after, eased(share, 0.7, 1))
        pen.rect(box, theme.rule, outline=1)
        with pen.clipped(box):
            cloth = theme.more_classes[1]
            for family in (lines[:LINES], lines[LINES:]):  # stripes, which show where it folds
                for edge, other in zip(family[::2], family[1::2], strict=False):
                    pen.path(np.r_[edge, other[::-1]], faded(cloth, 0.13))
            pen.paths(lines, faded(cloth, 0.6), theme.stroke)
            if share == 1:
                self._draw_trails(box, layer + 1)
            if ends:
                pen.path(ends, faded(theme.ink, eased(share, 0.7, 1)), 3.6 * theme.stroke)
            kinds, colours = self.looks
            size = float(np.clip(0.3 * box.h / len(kinds) ** 0.5, 7, 26))
            (rimmed_markers if size > 8 else markers)(pen, examples, size, kinds, colours)
        if len(kinds) <= 6:
            self._name_examples(box, examples)
        if share in (0, 1):
            self._name_axes(box, layer + int(share))

    def _draw_trails(self, box: Box, layer: int) -> None:
        """The way that a few examples have come since the start, where the axes have held still."""
        net, run, limits = self.net, self.run, self.shadows[layer].limits
        is_still = net.settings.activation in LIMITS and not net.settings.evolves
        if limits and is_still and len(self.examples) <= 6 and run.settings == run.first_settings:
            steps = range(0, run.step + 1, 100 if run.step > 500 else 10)
            past = [
                run.checkpoints.at_or_before(step)[1] for step in steps[:: 1 + len(steps) // 80]
            ]
            weights = np.concatenate([*(state["weights"] for state in past), net.weights])
            signals = net.net.forward(weights, net.task.inputs(self.examples))[layer]
            axes = Axes(Box.around(box.cx, box.cy, FILL * box.w, FILL * box.h), limits, limits)
            for trail, colour in zip(axes.place(*signals.T), self.looks[1], strict=True):
                self.pen.path(trail, faded(colour, 0.55), 3)

    def _name_examples(self, box: Box, places: Array) -> None:
        taken = np.zeros((0, 2))
        for inputs, (x, y) in zip(self.examples, places, strict=True):
            x = min(max(x, box.x + 26), box.right - 26)
            for y in (y - 27, y + 27, y + 49):  # noqa: B020
                if (
                    box.trim(0, 10, 0, 10).contains(x, y)
                    and not (abs(taken - (x, y)) < (60, 21)).all(1).any()
                ):
                    self.pen.label(", ".join(plain(value, 1) for value in inputs[:2]), x, y)
                    taken = np.r_[taken, [(x, y)]]
                    break

    def _name_axes(self, box: Box, layer: int) -> None:
        pen, muted, shadow = self.pen, self.pen.theme.muted, self.shadows[layer]
        if shadow.limits:
            across, up = neuron_names(self.net)[layer]
            pen.text(f"{across} →", box.cx, box.bottom + 12, align="centre")
            pen.text(up, box.x - 5, box.cy, align="right")
            for value, side in zip(shadow.limits, (-FILL / 2, FILL / 2), strict=True):
                words = plain(value, 2)
                pen.text(words, box.cx + side * box.w, box.bottom + 12, muted, "centre")
                pen.text(words, box.x - 5, box.cy - side * box.h, muted, "right", room=38)
        elif shadow.line:
            pen.text("the output's weighted sum →", box.cx, box.bottom + 12, muted, "centre")

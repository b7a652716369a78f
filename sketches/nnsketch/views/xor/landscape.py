"""The net's output as a surface that turns."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, marker
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Align, Pen
from nnsketch.sketch import Playback, View
from nnsketch.views.shared.plane import Plane
from nnsketch.views.xor.cards import output_card

SIDE = 29  # corners along an edge of the surface
TILT, HEIGHT = 0.52, 0.95
TURN_A_FRAME = 0.005
MOST_POINTS = 40
FLOOR = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


class Eye(NamedTuple):
    """Projects a world where x and y run from -1 to 1, and height from 0 to 1."""

    box: Box
    angle: float

    def depth(self, ground: Array) -> Array:
        """How far back each (x, y) lies."""
        return ground @ (np.sin(self.angle), np.cos(self.angle))

    def place(self, ground: Array, height: Array | float) -> Array:
        across = ground @ (np.cos(self.angle), -np.sin(self.angle))
        up = self.depth(ground) * np.sin(TILT) + (height - 0.5) * HEIGHT * np.cos(TILT)
        scale = min(self.box.w / 3.1, self.box.h / 2.45)
        return np.stack([self.box.cx + scale * across, self.box.cy - scale * up], -1)


class LandscapeView(View[Xor]):
    name = "landscape"

    def __init__(self, player: Playback[Xor]) -> None:
        super().__init__(player)
        self.angle = 0.45

    def work(self, deadline: float) -> bool:
        self.angle += TURN_A_FRAME * self.player.playing
        return False

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(270, 0.32 * box.w))
        upper, lower = right.cut_y(min(right.w + 30, right.h - 170))
        plane = self.player.shared(Plane)
        height = (
            "height = output" if self.run.experiment.sizes[-1] == 1 else "height = strongest output"
        )
        inside = pen.card(left, "Landscape", height, hint="drag to turn")
        eye = Eye(inside, self.angle)
        draw_floor(pen, eye, plane)
        draw_surface(pen, eye, np.nan_to_num(plane.answers(SIDE)).clip(0, 1))
        draw_points(pen, eye, plane)

        def turn(x: float, y: float) -> None:
            self.angle = (x - inside.cx) / inside.w * 2 * np.pi

        pen.spot(inside, drag=turn, stops=lambda: inside.middles(12))
        output_card(pen, upper, self.player)
        error_card(pen, lower, self.run)


def draw_floor(pen: Pen, eye: Eye, plane: Plane) -> None:
    """The two near edges carry the inputs' names, and a post at the back shows the height."""
    theme, points = pen.theme, plane.points
    pen.path(eye.place(FLOOR, 0), theme.well)
    post = eye.place(FLOOR[[eye.depth(FLOOR).argmax()] * 2], np.array([0, 1]))
    pen.path(post, theme.faint, 1)
    top = 1 if points.table.classes else points.target_range[1]
    pen.text(f"height {plain(top)}", post[1, 0], post[1, 1] - 10, theme.muted, "centre")
    for axis, index in enumerate(plane.shown):
        edge = np.roll([[-0.5, 1.1], [0.5, 1.1], [0, 1.22]], axis, axis=1)
        edge[:, 1 - axis] *= -1 if eye.depth(edge[2]) > 0 else 1
        start, end, (x, y) = eye.place(edge, 0)
        pen.arrow(start, end, theme.muted, 1.5)
        side: Align = "left" if x > eye.box.cx else "right"
        room = eye.box.w / 2 - abs(x - eye.box.cx)
        pen.text(points.table.features[index], x, y + 6, theme.muted, side, room=room)


def draw_surface(pen: Pen, eye: Eye, answers: Array) -> None:
    """Far squares are painted first, each dimmed by how steeply it faces away from the light."""
    heights = answers.max(axis=0)
    ground = np.stack(np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(1, -1, SIDE)), -1)
    places = eye.place(ground, heights)
    squares = np.stack([places[:-1, :-1], places[:-1, 1:], places[1:, 1:], places[1:, :-1]], 2)
    slope = heights[:-1, 1:] - heights[1:, :-1]
    checks = np.indices(slope.shape).sum(axis=0) % 2
    light = np.clip(0.95 + 0.6 * slope - 0.03 * checks, 0.62, 1)
    colours = answer_colours(pen.theme, (answers[:, :-1, :-1] + answers[:, 1:, 1:]) / 2, 0.85)
    # Half-way answers have the card's own colour, and would vanish against it.
    grey = 0.6 * (1 - np.abs(2 * heights[1:, 1:, None] - 1))
    faint = np.array([pen.theme.faint], np.uint32).view(np.uint8)
    channels = colours.view(np.uint8).reshape(*light.shape, 4)
    channels = ((1 - grey) * channels + grey * faint) * light[..., None]
    colours = channels.astype(np.uint8).view(np.uint32).ravel() | 0xFF000000
    order = np.argsort(-eye.depth(ground[1:, 1:]), axis=None)
    pen.facets(squares.reshape(-1, 4, 2)[order], colours[order])


def draw_points(pen: Pen, eye: Eye, plane: Plane) -> None:
    """Points float at the height that is wanted, tied to the surface by their error."""
    points, rows = plane.points, slice(min(plane.points.trained, MOST_POINTS))
    inputs, targets = points.table.inputs[rows], points.table.targets[rows]
    low, high = points.bounds[plane.shown].T
    ground = 2 * (inputs[:, plane.shown] - low) / (high - low) - 1
    given = np.nan_to_num(plane.levels(plane.player.run.experiment.outputs(inputs)[0])).clip(0, 1)
    wanted, reached = plane.levels(targets).clip(0, 1), given[:, 0]
    if given.shape[1] > 1:
        wanted, reached = np.ones(len(targets)), given[np.arange(len(targets)), targets]
    tops, size = eye.place(ground, wanted), 18 if len(inputs) < 10 else 8
    pen.lines(np.c_[tops, eye.place(ground, reached)], pen.theme.ink, 1.5)
    for (x, y), kind, colour in zip(tops, *plane.looks(pen.theme, rows), strict=True):
        marker(pen, x, y, size + 3, kind, pen.theme.card)
        marker(pen, x, y, size, kind, int(colour))

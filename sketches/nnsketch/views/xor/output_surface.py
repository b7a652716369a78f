"""The net's output as a surface that can be turned."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, rimmed_markers
from nnsketch.draw.pen import Pen
from nnsketch.draw.ramps import channels, packed
from nnsketch.draw.relief import Eye, name_edge
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane

SIDE = 17  # corners along an edge of the surface
MOST_POINTS = 30
FLOOR = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


class OutputSurface:
    def __init__(self, player: Playback[Xor]) -> None:
        self.player, self.eye = player, Eye(turn=0.45, tilt=0.45)

    def draw(self, pen: Pen, box: Box) -> None:
        plane = self.player.shared(Plane)
        one = self.player.run.experiment.sizes[-1] == 1
        height = "height = output" if one else "height = strongest output"
        inside = pen.card(box, "Output", height, hint="drag to turn")
        if pen.hidden:
            return
        eye, frame = self.eye, self.eye.frame(inside.trim(4, 6, 4, 20))
        side = SIDE if frame.w < 300 else 2 * SIDE

        def draw() -> None:
            draw_floor(pen, eye, frame, inside, plane)
            draw_surface(pen, eye, frame, np.nan_to_num(plane.answers(side)).clip(0, 1))
            draw_points(pen, eye, frame, plane)

        player = self.player  # while it plays, every third frame is often enough
        moment = player.run.step // (3 * min(player.speed, 100) if player.playing else 1)
        pen.cached("output surface", (player.run, moment, eye, plane.shown), inside.inset(-4), draw)

        def turn(x: float, y: float) -> None:
            self.eye = eye._replace(turn=(x - inside.cx) / inside.w * 2 * np.pi)

        pen.spot(inside, drag=turn, stops=lambda: inside.middles(12))


def draw_floor(pen: Pen, eye: Eye, frame: Box, room: Box, plane: Plane) -> None:
    pen.path(eye.place(frame, FLOOR, 0), pen.theme.well)
    for axis, index in enumerate(plane.shown):
        name_edge(pen, eye, frame, room, axis, [plane.points.table.features[index]])


def draw_surface(pen: Pen, eye: Eye, frame: Box, answers: Array) -> None:
    """Far squares are painted first, each dimmed by how steeply it faces away from the light."""
    heights = answers.max(axis=0)
    along = np.linspace(-1, 1, len(heights))
    ground = np.stack(np.meshgrid(along, -along), -1)
    places = eye.place(frame, ground, heights)
    squares = np.stack([places[:-1, :-1], places[:-1, 1:], places[1:, 1:], places[1:, :-1]], 2)
    slope = heights[:-1, 1:] - heights[1:, :-1]
    checks = np.indices(slope.shape).sum(axis=0) % 2
    light = np.clip(0.95 + 0.6 * slope - 0.03 * checks, 0.62, 1)
    colours = answer_colours(pen.theme, (answers[:, :-1, :-1] + answers[:, 1:, 1:]) / 2, 0.85)
    # Half-way answers have the card's own colour, and would vanish against it.
    grey = 0.6 * (1 - np.abs(2 * heights[1:, 1:, None] - 1))
    colours = (1 - grey) * channels(colours) + grey * channels(pen.theme.faint)
    colours = packed(colours * light[..., None]).ravel()
    order = np.argsort(-eye.depth(ground[1:, 1:]), axis=None)
    pen.facets(squares.reshape(-1, 4, 2)[order], colours[order])


def draw_points(pen: Pen, eye: Eye, frame: Box, plane: Plane) -> None:
    """Points float at the height that is wanted, tied to the surface by their error."""
    points, rows = plane.points, slice(min(plane.points.trained, MOST_POINTS))
    inputs, targets = points.table.inputs[rows], points.table.targets[rows]
    low, high = points.bounds[plane.shown].T
    ground = 2 * (inputs[:, plane.shown] - low) / (high - low) - 1
    given = np.nan_to_num(plane.levels(plane.player.run.experiment.outputs(inputs)[0])).clip(0, 1)
    wanted, reached = plane.levels(targets).clip(0, 1), given[:, 0]
    if given.shape[1] > 1:
        wanted, reached = np.ones(len(targets)), given[np.arange(len(targets)), targets]
    tops, size = eye.place(frame, ground, wanted), 11 if len(inputs) < 10 else 6
    pen.lines(np.c_[tops, eye.place(frame, ground, reached)], pen.theme.ink, 1.5)
    rimmed_markers(pen, tops, size, *plane.looks(pen.theme, rows))

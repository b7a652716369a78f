"""The net's output as a surface that turns."""

import numpy as np

from nn_core.data import Array
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import answer_colours, marker
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.player import Player
from nnsketch.sketch import View
from nnsketch.views.plane import Plane
from nnsketch.xor.cards import output_card

SIDE = 25  # corners along an edge of the surface
TILT, HEIGHT = 0.52, 0.95
TURN_A_FRAME = 0.005
MOST_POINTS = 40
FLOOR = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


class LandscapeView(View):
    name = "landscape"

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.angle = 0.45

    def work(self, deadline: float) -> bool:
        self.angle += TURN_A_FRAME * self.player.playing
        return False

    def turn(self, angle: float) -> None:
        self.angle = angle

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(270, 0.32 * box.w))
        upper, lower = right.cut_y(min(right.w + 30, right.h - 170))
        inside = pen.card(left, "Landscape", "height = output   drag to turn", "drag to turn")
        self.draw_surface(pen, inside)
        pen.spot(
            inside,
            drag=lambda x, y: self.turn((x - inside.cx) / inside.w * 2 * np.pi),
            stops=lambda: [(cell.cx, cell.cy) for cell in inside.grid(12)],
        )
        output_card(pen, upper, self.player)
        error_card(pen, lower, self.run)

    def project(self, box: Box, x: Array, y: Array, height: Array | float) -> tuple[Array, Array]:
        """Places on screen, and how far back they lie. x and y run from -1 to 1, height 0 to 1."""
        across = x * np.cos(self.angle) - y * np.sin(self.angle)
        back = x * np.sin(self.angle) + y * np.cos(self.angle)
        up = back * np.sin(TILT) + (height - 0.5) * HEIGHT * np.cos(TILT)
        scale = min(box.w / 3.25, box.h / 2.45)
        return np.stack([box.cx + scale * across, box.cy - scale * up], -1), back

    def draw_surface(self, pen: Pen, box: Box) -> None:
        theme, plane = pen.theme, self.player.shared(Plane)
        points, answers = plane.points, np.nan_to_num(plane.answers(SIDE)).clip(0, 1)
        heights = answers.max(axis=0)  # with several classes: the strongest output
        x, y = np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(1, -1, SIDE))
        places, back = self.project(box, x, y, heights)

        floor, floor_back = self.project(box, *FLOOR.T, 0)
        pen.path(floor, theme.well)
        far = FLOOR[floor_back.argmax()]
        post = np.array([self.project(box, *far, height)[0] for height in (0, 1)])
        pen.path(post, theme.faint, 1)

        # Far squares are painted first, each dimmed by how steeply it faces away from the light.
        def middles(values: Array) -> Array:
            return (values[..., :-1, :-1] + values[..., 1:, 1:]) / 2

        squares = np.stack([places[:-1, :-1], places[:-1, 1:], places[1:, 1:], places[1:, :-1]], 2)
        slope = heights[:-1, 1:] - heights[1:, :-1]
        checks = np.indices(slope.shape).sum(axis=0) % 2
        light = np.clip(0.93 + 0.6 * slope - 0.035 * checks, 0.62, 1)
        channels = (
            answer_colours(theme, middles(answers), 0.85).view(np.uint8).reshape(*light.shape, 4)
        )
        colours = (channels * light[..., None]).astype(np.uint8).view(np.uint32)[
            ..., 0
        ] | 0xFF000000
        order = np.argsort(-middles(back), axis=None)
        pen.facets(squares.reshape(-1, 4, 2)[order], colours.ravel()[order])

        # Points float at the height that is wanted, tied to the surface by their error.
        table, rows = points.table, slice(min(points.trained, MOST_POINTS))
        low, high = points.bounds[plane.shown].T
        spots = (2 * (table.inputs[rows][:, plane.shown] - low) / (high - low) - 1).T
        given = np.nan_to_num(
            plane.levels(self.run.experiment.outputs(table.inputs[rows])[0])
        ).clip(0, 1)
        targets = table.targets[rows]
        wanted = plane.levels(targets).clip(0, 1) if len(answers) == 1 else np.ones(len(targets))
        reached = given[:, 0] if len(answers) == 1 else given[np.arange(len(targets)), targets]
        tops = self.project(box, *spots, wanted)[0]
        pen.lines(np.c_[tops, self.project(box, *spots, reached)[0]], theme.ink, 1.5)
        size = 18 if len(tops) < 10 else 8
        for (across, up), target in zip(tops, targets, strict=True):
            kind = int(target) if table.classes else 1
            marker(pen, across, up, size + 3, kind, theme.card)
            marker(pen, across, up, size, kind, None if table.classes else theme.ink)

        # The two near edges carry the inputs' names and directions.
        for axis, index in enumerate(plane.shown):
            edges = [
                np.roll([[-0.5, side], [0.5, side], [0, 1.12 * side]], axis, 1)
                for side in (-1.12, 1.12)
            ]
            start, end, label = self.project(
                box, *min(edges, key=lambda e: self.project(box, *e[2], 0)[1]).T, 0
            )[0]
            pen.arrow(start, end, theme.muted, 1.5)
            side = "left" if label[0] > box.cx else "right"
            room = box.w / 2 - abs(label[0] - box.cx)
            pen.text(table.features[index], label[0], label[1] + 8, theme.muted, side, room=room)
        top = 1 if table.classes else points.target_range[1]
        pen.text(f"output {plain(top)}", post[1, 0], post[1, 1] - 10, theme.muted, "centre")

"""The real error surface, with the run as a ball that rolls down it."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.surfaces import Loss
from nn_core.runs import workers
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Kind
from nn_core.runs.trail import Trail, first_net, trail_of
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.draw.ramps import colour_bar
from nnsketch.draw.relief import FROM_ABOVE, LAND, Eye, name_edge
from nnsketch.draw.theme import WHITE
from nnsketch.sketch import Playback, View
from nnsketch.views.landscape import marks
from nnsketch.views.landscape.marks import Marks
from nnsketch.views.landscape.scene import Request, Scene, make_scene
from nnsketch.views.shared.weights import ask_which_weight, two_weights

USUAL_EYE = Eye(turn=-0.95, tilt=0.76)  # so that the ball rolls towards the viewer
TURNS = {"j": (-0.2, 0), "l": (0.2, 0), "i": (0, 0.15), "k": (0, -0.15)}
TRAIL_POINTS, TRAIL_NUMBERS = 330, 120_000
MOST_MOVING_PIXELS = 450_000


class Room(NamedTuple):
    box: Box
    scale: float  # pixels to each unit of the box
    background: int


class Landscape(View[Kind]):
    """A subclass gives the loss, the weights' names, and a small card of the net's answers."""

    name = "landscape"
    choices = ("picked", "eye", "zoom")
    loss_name = "loss"

    def __init__(self, player: Playback[Kind]) -> None:
        super().__init__(player)
        self.picked: tuple[int, int] | None = None
        self.eye, self.zoom = USUAL_EYE, 1.0
        self.scene: Scene | None = None
        self._weight_count = len(self.here)
        self._trail: tuple[Any, Trail] | None = None
        self._dropped: Any = None  # how things stood when the ball was last dropped
        self._shown: Any = None  # what `scene` is of
        self._coming: tuple[Any, Future[Scene]] | None = None
        self._wanted: Room | None = None  # what the last frame would have liked
        self._for_picture = True  # so there is time to wait for the scene

    def loss(self) -> Loss:
        raise NotImplementedError

    def weight_names(self) -> list[str]:
        raise NotImplementedError

    def answers_card(self, pen: Pen, box: Box) -> None:
        raise NotImplementedError

    def momentum(self) -> Array | None:
        """The way that the weights would go with no slope."""
        return None

    def population(self) -> tuple[Array, int] | None:
        """Every net, best first, and how many of them survive."""
        return None

    @property
    def here(self) -> Array:
        return first_net(self.run.state)

    def trail(self) -> Trail:
        run, most = self.run, min(TRAIL_POINTS, TRAIL_NUMBERS // len(self.here))
        if not self._trail or self._trail[0] != (run, run.step):
            self._trail = (run, run.step), trail_of(run.checkpoints, run.step, run.state, most)
        return self._trail[1]

    def set_axes(self, names: Sequence[str]) -> None:
        self.get_ready()
        self.picked = two_weights(self.weight_names(), names)

    def get_ready(self) -> None:
        if len(self.here) != self._weight_count:  # it is another net
            self._weight_count = len(self.here)
            self.picked = self.scene = self._coming = self._shown = None

    # A worker paints the surface, so a frame shows the newest picture that there is.

    def work(self, deadline: float) -> bool:
        self.get_ready()
        self._for_picture = deadline == inf
        if self._for_picture or not self._wanted:
            self._coming = None
            return False
        arrived = bool(self._coming and self._coming[1].done())
        if self._coming and arrived:
            self._shown, self.scene, self._coming = self._coming[0], self._coming[1].result(), None
        subject = self._subject()
        if not self._coming and self._shown != (subject, True):
            moving = self.player.playing and (not self._shown or self._shown[0] != subject)
            future = workers.submit(make_scene, self._request(self._wanted, moving))
            self._coming = (subject, not moving), future
        return arrived or bool(self._coming)

    def _subject(self) -> Any:
        return self.run, self.run.step, self.picked, self.eye, self.zoom, self._wanted

    def _request(self, wanted: Room, moving: bool) -> Request:
        room, scale, background = wanted
        frame = self.eye.frame(room)
        if moving and not self.filmed:
            scale = min(scale, (MOST_MOVING_PIXELS / frame.w / frame.h) ** 0.5)
        size = max(16, round(frame.w * scale)), max(16, round(frame.h * scale))
        before = self.scene.slice if self.scene and (moving or not self._for_picture) else None
        look = self.picked, self.zoom, self.eye, size, scale, background
        return Request(self.loss(), self.trail().weights, *look, moving, before, self.just_dropped)

    @property
    def just_dropped(self) -> bool:
        return self._dropped == (self.run, self.run.step, self.picked, self.zoom)

    def _scene_for(self, pen: Pen, room: Box) -> Scene:
        self.get_ready()
        self._wanted = Room(room, pen.canvas.scale or 1.0, pen.theme.card)
        if self._for_picture and self._shown != (subject := self._subject(), True):
            self.scene = make_scene(self._request(self._wanted, self.filmed))
            self._shown = subject, True
        if not self.scene:  # a rough one, while a worker starts
            self.scene = make_scene(self._request(self._wanted._replace(scale=0.5), True))
        return self.scene

    # Drawing

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(-max(236, 0.26 * box.w))
        upper, lower = right.cut_y(min(right.w + 24, right.h - 190))
        self.surface_card(pen, left)
        self.answers_card(pen, upper)
        error_card(pen, lower, self.run)

    def surface_card(self, pen: Pen, box: Box) -> None:
        buttons = [
            ("best plane" if self.picked else "two weights", self.switch_plane, "b"),
            ("tilt" if self.eye.tilt == FROM_ABOVE else "from above", self.switch_eye, "v"),
        ]
        inside = pen.card(
            box, "Error surface", name="surface", hint="click to drop the ball", buttons=buttons
        )
        if pen.hidden:
            return
        room, caption = inside.cut_y(-38, gap=2)
        room = room.trim(120, 4, 0, 26) if self.eye.tilt == FROM_ABOVE else room
        scene = self._scene_for(pen, room)
        frame, loss = scene.eye.frame(room), self.loss()
        pen.image(scene.colours, frame)
        now = float(loss.at(self.here[None])[0])
        self.draw_marks(Marks(pen, scene, frame), loss, now)
        self.draw_edges(pen, scene, frame, inside)
        self.draw_legend(pen, inside, now)
        words, bar = caption.cut_x(-min(190, 0.3 * caption.w), gap=18)
        pen.paragraph(self.caption(scene), words, pen.theme.muted)
        colour_bar(pen, bar.trim(top=6), LAND, lambda share: plain(scene.loss_at(share), 2))
        self.answer_pointer(pen, scene, frame, loss)

    def draw_marks(self, on: Marks, loss: Loss, now: float) -> None:
        run, here, (steps, weights) = self.run, self.here, self.trail()
        for ghost in run.ghosts:
            if ghost.weights.shape[1:] == here.shape:
                on.trail(ghost.weights, marks.GHOST, 1.6)
        # A trail is not joined up where the ball was put somewhere else.
        drops = [edit.step for edit in run.edits if edit.kind == "weight"]
        for first, last in pairwise(np.unique([0, *np.searchsorted(steps, drops), len(steps)])):
            on.trail(weights[first:last], WHITE, 2)
        on.start(weights[0])
        arrows = []
        if (momentum := self.momentum()) is not None:
            arrows.append((momentum, marks.MOMENTUM, 1.35))
        if population := self.population():
            on.cloud(*population)
        else:
            arrows.append((-loss.gradient(here), marks.BALL, 1))
        on.ball(here, now, arrows)

    def draw_legend(self, pen: Pen, box: Box, now: float) -> None:
        theme, y = pen.theme, box.y + 10
        pen.text(f"{self.loss_name} {plain(now)}", box.x, y, size=theme.body)
        entries = [("downhill", marks.BALL), ("momentum", marks.MOMENTUM)]
        entries = entries[: 1 + (self.momentum() is not None)]
        if self.population():
            entries = [("champion", marks.BALL), ("survivors", marks.MOMENTUM)]
        if any(ghost.weights.shape[1:] == self.here.shape for ghost in self.run.ghosts):
            entries.append(("before", marks.GHOST))
        for row, (words, colour) in enumerate(entries, 1):
            swatch = Box(box.x + 1, y + 21 * row - 2, 14, 5)
            pen.rect(swatch.inset(-1), theme.faint, 3)
            pen.rect(swatch, colour, 2)
            pen.text(words, box.x + 22, swatch.cy, theme.muted)

    def draw_edges(self, pen: Pen, scene: Scene, frame: Box, room: Box) -> None:
        """The two near edges say what changes along them, and by how much."""
        plane, names = scene.slice, self.weight_names() if self.picked else []
        for axis, direction in enumerate(plane.directions):
            words = [f"{('main', 'second')[axis]} direction", f"{plain(2 * plane.reach, 2)} across"]
            if names and np.count_nonzero(direction) == 1:
                index = int(direction.argmax())
                low, high = (plain(plane.centre[index] + side * plane.reach, 2) for side in (-1, 1))
                words = [names[index], f"{low} to {high}"]
            name_edge(pen, scene.eye, frame, room, axis, words)

    def caption(self, scene: Scene) -> str:
        count, held = f"{len(self.here):,}", f"{int(100 * scene.held + 1e-6)}%"
        if self.picked:
            return f"A slice along 2 of the {count} weights. It holds {held} of the trail."
        if self.just_dropped:
            return f"A slice through {count} weights: the plane that the ball was dropped on."
        if not self.run.step:
            return f"A slice through {count} weights: the plane in which the way down begins."
        if scene.turning:
            return f"A slice through {count} weights. It turns to hold the trail ({held})."
        return f"A slice through {count} weights: the plane that best holds the trail ({held})."

    # Actions

    def answer_pointer(self, pen: Pen, scene: Scene, frame: Box, loss: Loss) -> None:
        def weights_at(x: float, y: float) -> Array | None:
            place = scene.pointed(frame, x, y)
            return None if place is None else scene.slice.weights(place)

        def tip(x: float, y: float) -> str:
            if (weights := weights_at(x, y)) is None:
                return "The wheel, [ and ] zoom. I J K L or a right drag turn it."
            return f"{self.loss_name} {plain(float(loss.at(weights[None])[0]))}"

        ground = np.array(Box(-1, -1, 2, 2).middles(11, 11))
        pen.spot(
            frame,
            click=lambda x, y: self.drop(weights_at(x, y)),
            rub=partial(self.drag, frame),
            scroll=self.zoom_out,
            tip=tip,
            stops=lambda: scene.on_ground(frame, ground),
        )
        for key, direction in (("[", 1), ("]", -1)):
            pen.key(key, partial(self.zoom_out, direction))
        for key, (turn, tilt) in TURNS.items():
            pen.key(key, partial(self.look, self.eye.turn + turn, self.eye.tilt + tilt))

    def drop(self, weights: Array | None) -> str | None:
        if weights is None:
            return None
        indices = self.picked or tuple(range(len(weights)))
        values = tuple(weights[list(indices)].astype(self.here.dtype).tolist())
        self.player.edit(Edit(0, "weight", "the ball dropped", (indices, values)), "the drop")
        self._dropped = self.run, self.run.step, self.picked, self.zoom
        return "The ball goes on from there. Z takes it back."

    def switch_plane(self) -> Any:
        if self.picked:
            self.picked = None
            return None
        names = self.weight_names()

        def second(across: int) -> Any:
            def both(up: int) -> None:
                self.picked = across, up

            return ask_which_weight("And which other weight?", names, both, other=across)

        return ask_which_weight("Slice along which weight?", names, second)

    def switch_eye(self) -> None:
        self.eye = USUAL_EYE if self.eye.tilt == FROM_ABOVE else Eye(0, FROM_ABOVE)

    def look(self, turn: float, tilt: float) -> None:
        self.eye = Eye(turn, float(np.clip(tilt, 0.25, FROM_ABOVE)))

    def drag(self, room: Box, x: float, y: float) -> None:
        turn, tilt = (x - room.cx) / room.w * 2 * np.pi, (y - room.cy) / room.h
        self.look(USUAL_EYE.turn + turn, USUAL_EYE.tilt + tilt)

    def zoom_out(self, direction: int) -> None:
        self.zoom = float(np.clip(self.zoom * 2 ** (-direction / 2), 1 / 16, 256))

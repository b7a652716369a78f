"""Each pixel is a net that differs from the current start in two starting weights."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.errors import InputError
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.basins import NEVER, Basins, Square
from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nn_core.runs.stack import Recipe
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent, short, ticks
from nnsketch.draw.pen import Button, Pen
from nnsketch.draw.ramps import resized
from nnsketch.files.reading import how_many
from nnsketch.sketch import Playback
from nnsketch.views.shared.filling import FillingView
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.weights import ask_which_weight, two_weights
from nnsketch.views.xor.basins import cards, labels
from nnsketch.views.xor.basins.painting import STUCK, Painter, Tally, error_picture, tally
from nnsketch.views.xor.names import weight_names

HORIZON, EVOLVING_HORIZON = 12_000, 200
STACKS = 12  # how many stacks' worth of nets the finest picture may have
USUAL_SIDE, LARGEST_SIDE, MOST_NUMBERS = 256, 1024, 20_000_000
POSTER = 1100  # pixels. A larger figure gets twice as many nets each way.
NEAREST, FURTHEST = 1e-4, 100  # reaches. Nearer, and 32-bit weights could not tell pixels apart.
SOLO_PICTURES = 48  # of the current start, as the clock runs to the horizon
MOVES = {"j": (-1, 0), "l": (1, 0), "i": (0, 1), "k": (0, -1)}


class Shown(NamedTuple):
    """The map at one moment."""

    moment: Any
    nets: Array  # the one that each pixel shows
    tally: Tally


class BasinsView(FillingView[Xor, Basins]):
    name = "basins"
    choices = ("picked", "moved_to", "finer")

    def __init__(self, player: Playback[Xor]) -> None:
        super().__init__(player)
        self.picked, self.finer = (0, 1), 0
        self.moved_to: tuple[tuple[float, float], float] | None = None  # a centre and a reach
        self.painter = Painter()
        self.only: int | None = None  # the solution that is pointed at in the list
        self._shown: Shown | None = None
        self._last: tuple[Square, Array] | None = None  # shown until a moved map has caught up
        self._sizes = self.run.experiment.sizes
        self._solo: tuple[Any, Run[Xor]] | None = None

    @property
    def axes(self) -> Sequence[str]:
        return [weight_names(self.run.experiment)[index] for index in self.picked]

    def set_axes(self, names: Sequence[str]) -> None:
        self.subject()  # which notices a new net
        self.picked = two_weights(weight_names(self.run.experiment), names)

    @property
    def typed(self) -> dict[int, float]:
        pairs = (map(np.ravel, edit.value) for edit in self.run.starting_edits)
        return {int(i): float(v) for pair in pairs for i, v in zip(*pair, strict=True)}

    @property
    def square(self) -> Square:
        usual = (0.0, 0.0), 3 * (self.run.settings.weight_range or 1)
        return Square(self.picked, *self.moved_to or usual)

    def subject(self) -> Any:
        run, net = self.run, self.run.experiment
        if net.sizes != self._sizes:  # the weights and the solutions are others now
            self._sizes, self.picked, self.finer, self.painter = net.sizes, (0, 1), 0, Painter()
        others = {index: value for index, value in self.typed.items() if index not in self.picked}
        return run.settings, id(run.data), net.data_edits, others, self.square, self.finer

    @property
    def side(self) -> int:
        nets = STACKS * self.run.experiment.stack_size
        return int(np.clip(2 ** int(np.log2(nets) / 2), 8, USUAL_SIDE)) << self.finer

    def make_job(self, horizons: int) -> Basins:
        run, net = self.run, self.run.experiment
        steps = min(EVOLVING_HORIZON if run.settings.evolves else HORIZON, net.limit)
        recipe = Recipe(run.kind, run.settings, run.data, net.data_edits)
        return Basins(recipe, self.square, self.side, horizons * steps, self.typed)

    @property
    def trained(self) -> int:
        return self.job.step_of(max(self.job.levels))

    def seek(self, goal: int, deadline: float = inf) -> None:
        """Playing hurries through the steps in which nothing is solved."""
        if self.player.playing and not self.shown.tally.counts:
            first = int(self.job.solved_at.min())
            goal = max(goal, min(first, self.trained, self.step + 12 * (goal - self.step)))
        super().seek(goal, deadline)

    @property
    def solo(self) -> Run[Xor]:
        """The current start. The map's nets train ahead of the clock, but this keeps to it."""
        if not self._solo or self._solo[0] != (self.run, self.run.settings):
            self._solo = (self.run, self.run.settings), self.run.replayed()
        return self._solo[1]

    @property
    def solo_gap(self) -> int:
        return max(1, self.horizon // SOLO_PICTURES) if self.player.playing else 1

    def work(self, deadline: float) -> bool:
        solo, before = self.solo, self.solo.step
        goal = self.step if self.finished() else self.step - self.step % self.solo_gap
        solo.seek(goal if solo.solved_at is None else min(goal, solo.solved_at), deadline, True)
        return super().work(deadline) or solo.step != before

    @property
    def shown(self) -> Shown:
        basins, step = self.job, self.step
        moment = basins, basins.turns, step
        if not self._shown or self._shown.moment != moment:
            self._shown = Shown(moment, basins.nearest(step), tally(basins, step))
        return self._shown

    @property
    def shows_last(self) -> bool:
        """Whether the last picture stands in, while a moved map catches up."""
        square = self.job.square
        last = self._last[0] if self._last else square
        return last != square and last.weights == square.weights and self.step < self._wanted

    @property
    def shows_errors(self) -> bool:
        return self.finished() and not (self.job.solved_at < NEVER).any()

    def status(self) -> Diagnosis:
        if self.shows_last:
            return Diagnosis("learning", "The map has moved, and its new nets are training.")
        basins, (nets, counts) = self.job, self.shown.tally
        solved, when = sum(counts.values()), f"{basins.recipe.solo.step_name} {self.step:,}"
        words = f"Each pixel is a net. By {when}, none of these {nets:,} is solved."
        words += " Lighter ones have a lower error." * self.shows_errors
        if solved:
            words = (
                f"Each pixel is a net. By {when}, {percent(solved / nets, 0)} of these "
                f"{nets:,} are solved, in {how_many(len(counts), 'way')}."
            )
            words += f" The dark ones are not{'' if self.finished() else ' yet'}." * (solved < nets)
        if nets < basins.side**2:
            return Diagnosis("learning", f"{words} A finer picture is on its way.")
        return Diagnosis("solved" if solved == nets else "learning", words)

    # Drawing

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(min(box.h + 6, box.w - 270))
        upper, lower = right.cut_y(-min(0.42 * box.h, 0.58 * right.w + 56))
        pointed = self.map_card(pen, left)
        meaning = "the two weights' last signs", "last signs"
        if self.run.experiment.task.is_gate:
            meaning = "what the neurons became", "neurons' logic"
        inside = pen.card(upper, "Solutions", *meaning)
        if not pen.hidden:
            self.list_solutions(pen, inside)
        self.net_card(pen, lower, pointed)

    def list_solutions(self, pen: Pen, box: Box) -> None:
        found = self.job, self.painter, self.shown.tally, self.shows_errors
        self.only = cards.draw_solutions(pen, box, *found)

    def net_card(self, pen: Pen, box: Box, pointed: int | None) -> None:
        """The current start at this step or, if a net is pointed at, what became of that."""
        basins, solo = self.job, self.solo
        title, values = "This start", self.start
        key: Any = solo, solo.step // self.solo_gap, solo.done
        if pointed is not None:
            title, values = "This net", basins.values[pointed].tolist()
            key = basins, pointed, basins.reached[pointed]
        inside = pen.card(box, title, labels.values_text(basins, values), name="net")

        def draw() -> None:
            net, fate = solo.experiment, labels.fate(solo.experiment, solo.done, solo.step)
            if pointed is not None:
                net = Xor(net.settings, solo.data, net.seeds, net.data_edits)
                net.state["weights"][...] = basins.weights[pointed]
                fate = labels.fate_of(basins, pointed)
            cards.draw_net(pen, inside, net, fate, self.player.shared(Plane))

        if pointed is None or basins.reached[pointed] >= 0:
            pen.cached("basin", key, inside.inset(-8), draw)

    def map_card(self, pen: Pen, box: Box) -> int | None:
        """Returns the net that is pointed at."""
        buttons: list[Button] = [
            ("finer", self.refine, "v"),
            ("whole", partial(self.move_to, None), "0"),
        ]
        hint, buttons = "click to open a net", buttons[: 1 + bool(self.moved_to)]
        net = self.run.experiment
        notes = [f"{net.net_name}, {net.step_name} {self.step:,}"] * pen.bare
        inside = pen.card(box, "Basins", *notes, name="map", hint=hint, buttons=buttons)
        if pen.hidden:
            return None
        if pen.bare and not self._sought and min(inside[2:]) * pen.canvas.scale > POSTER:
            self.finer = max(self.finer, 1)
        basins, square = self.job, self.job.square
        key = None
        if inside.w > inside.h + 220:  # shown alone, it has room for its own key
            inside, key = inside.cut_x(-min(280, inside.w - inside.h - 30), gap=16)
        xs, ys = ((middle - square.reach, middle + square.reach) for middle in square.centre)
        margin = 8 + max(pen.width(short(tick)) for tick in ticks(*ys, 7))
        axes = Axes(Box(*map(round, inside.trim(margin, 22, 0, 44).fit())), xs, ys)
        pen.cached(
            "basin axes",
            (square, basins.recipe),
            inside.inset(-8),
            lambda: labels.draw_axes(pen, axes, self.axes, self.ask_weight),
        )
        self.draw_map(pen, axes)
        if key:
            self.list_solutions(pen, key._replace(y=axes.box.y, h=axes.box.h))
        labels.mark_start(pen, axes, self.start)

        def net_at(x: float, y: float) -> int:
            return self.net_at(*axes.value(x, y))

        pen.spot(
            axes.box,
            click=lambda x, y: self.open(net_at(x, y)),
            remove=lambda x, y: self.move_to((axes.value(x, y), square.reach)),
            scroll=lambda way: self.zoom_out(way, axes.value(*pen.pointer)),
            tip=lambda x, y: labels.describe(basins, net_at(x, y)) if self.step else "",
            stops=lambda: axes.box.middles(16, 16),
        )
        for name, way in MOVES.items():
            pen.key(name, partial(self.pan, way))
        for name, direction in (("[", 1), ("]", -1)):
            pen.key(name, partial(self.zoom_out, direction, square.centre))
        return net_at(*pen.pointer) if pen.points_at(axes.box) else None

    def draw_map(self, pen: Pen, axes: Axes) -> None:
        basins, shown, plot = self.job, self.shown, axes.box
        if self._last and self.shows_last:
            (_, centre, reach), colours = self._last
            x, y = axes.place(*centre)
            pen.rect(plot, STUCK)
            with pen.clipped(plot):
                pen.image(colours, Box.around(x, y, plot.w * reach / basins.square.reach))
            return
        settled = self.finished() and shown.tally.nets == basins.side**2

        def draw() -> None:
            colours = self.painter.picture(basins, self.step, shown.nets, self.only)
            colours = error_picture(basins, shown.nets) if self.shows_errors else colours
            self._last = basins.square, colours
            size = round(plot.w * pen.canvas.scale)
            soft = (settled or pen.bare) and basins.side >= 128
            pen.image(resized(colours, (size, size)) if soft else colours, plot)
            if self.finished():
                labels.number_regions(pen, plot, basins, self.step, shown.tally)

        if settled:
            pen.cached("basins", (shown.moment, self.only), plot, draw)
        else:
            draw()

    @property
    def start(self) -> tuple[float, float]:
        """The current start's two weights."""
        drawn, typed = self.job.recipe.solo.weights[0], self.typed
        across, up = (typed.get(index, float(drawn[index])) for index in self.picked)
        return across, up

    def net_at(self, across: float, up: float) -> int:
        (x, y), reach, side = self.job.square.centre, self.job.square.reach, self.job.side
        row, column = Box.around(x, -y, 2 * reach).cell_at((side, side), across, -up)
        return int(self.shown.nets[row * side + column])

    # Actions

    def open(self, index: int) -> str:
        player, values = self.player, tuple(self.job.values[index].tolist())
        edit = Edit(0, "weight", "a start from the basins", (self.picked, values))
        player.replace(self.run.replayed(edit), "opening a start")
        player.show()
        player.paused = False
        return "This is that net, from its first step. R replays it; Z goes back to the map."

    def ask_weight(self, axis: int) -> Dialog:
        def pick(index: int) -> None:
            self.picked = (self.picked[0], index) if axis else (index, self.picked[1])

        title = f"Which starting weight runs {('across', 'up')[axis]}?"
        return ask_which_weight(
            title, weight_names(self.run.experiment), pick, self.picked[1 - axis]
        )

    def move_to(self, place: tuple[tuple[float, float], float] | None) -> None:
        self.moved_to, self.finer = place, 0

    def pan(self, way: tuple[int, int]) -> None:
        _, (x, y), reach = self.square
        self.move_to(((x + way[0] * reach / 2, y + way[1] * reach / 2), reach))

    def zoom_out(self, direction: int, about: tuple[float, float]) -> None:
        """The place that it zooms about stays where it is on the screen."""
        _, centre, reach = self.square
        factor = float(np.clip(reach * 2 ** (direction / 2), NEAREST, FURTHEST)) / reach
        x, y = (fixed + (old - fixed) * factor for old, fixed in zip(centre, about, strict=True))
        self.move_to(((x, y), reach * factor))

    def refine(self) -> str:
        side = 2 * self.side
        if side > LARGEST_SIDE or side**2 * self.job.weights.shape[1] > MOST_NUMBERS:
            raise InputError("This is the finest picture that fits in memory: zoom in to see more.")
        self.finer += 1
        return f"{side} by {side} nets, which takes four times as long."

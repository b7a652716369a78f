"""The plane that a run's points lie on, and its answers over that plane."""

from functools import lru_cache
from math import inf, log
from typing import Any

import numpy as np

from nn_core.data import Array, Data
from nn_core.experiments.importance import importance, telling
from nn_core.experiments.points import Points, grains
from nn_core.experiments.xor.point_net import PointNet
from nn_core.runs.trail import first_net
from nnsketch.draw.theme import Theme
from nnsketch.sketch import Playback

MOST_MARKERS = 600  # more points than this are drawn as specks
MAP_WORK = 12_000_000  # multiplications that one picture of the answers may take
FIRST_RANKING = 40  # steps, before which the net knows too little to say what matters
SCATTER = np.array([0.7548777, 0.5698403])  # the multiples of these fill a square evenly


class Plane:
    """With more than two inputs it is a slice through two: those that matter most, until picked."""

    def __init__(self, player: Playback[Any]) -> None:
        self.player = player
        self.picked = [0, 1]  # places among the inputs that vary
        self.brush = 1  # the class of the next point added
        self._data: Data = None
        self._chosen_at: float = 0  # how many times the steps had doubled, or inf if by a person
        self._ranking: tuple[Any, dict[int, float]] = None, {}

    @property
    def points(self) -> Points:
        return self.player.run.experiment.points

    @property
    def shown(self) -> list[int]:
        """The inputs that run across and up."""
        run, varying = self.player.run, self.points.varying
        if run.data is not self._data:
            self._data, self.picked, self._chosen_at = run.data, [0, 1], -1
        # Axes that changed with every step could not be followed.
        doublings = (run.step // FIRST_RANKING).bit_length()
        if self._chosen_at not in (doublings, inf) and len(varying) > 2:
            self._chosen_at = doublings
            self._pick_best(by_net=doublings > 0)
        return [varying[index % len(varying)] for index in self.picked]

    def ranking(self) -> dict[int, float]:
        """How much each column matters to the net. While it plays, that is a few steps old."""
        run = self.player.run
        moment = int(12 * log(8 + run.step)) if self.player.playing else -1 - run.step
        now = run.experiment, run.edits, moment
        if now != self._ranking[0]:
            self._ranking = now, importance(self.points, run.experiment.outputs)
        return self._ranking[1]

    def input_of(self, column: int) -> int:
        """The place among the varying inputs of a column's, or of its most telling word's."""
        span, varying = self.points.table.spans[column], self.points.varying
        best = span.start + int(telling(self.points)[span].argmax())
        return varying.index(best) if best in varying else 0

    def _pick_best(self, by_net: bool) -> None:
        told, spans = telling(self.points), self.points.table.spans
        scores = self.ranking() if by_net else dict(enumerate(told[span].max() for span in spans))
        places = {self.input_of(column): score for column, score in reversed(scores.items())}
        lead = {
            at: score * (1.25 if by_net and at in self.picked else 1)
            for at, score in places.items()
        }
        best = sorted(lead, key=lambda at: (-lead[at], at))[:2]
        if len(best) == 2:  # an input that stays keeps its axis
            self.picked = (
                best[::-1] if self.picked[0] == best[1] or self.picked[1] == best[0] else best
            )

    def pick(self, axis: int, place: int) -> None:
        """A person's choice, which stays."""
        other = self.shown[1 - axis]
        if self.points.varying[place % len(self.points.varying)] != other:
            self.picked[axis] = place
        self._chosen_at = inf

    @property
    def follows(self) -> bool:
        """Whether the slice tilts to pass through the points. A perceptron's sums need it flat."""
        return isinstance(self.player.run.experiment, PointNet)

    @property
    def marked(self) -> Array:
        return _marked(self.points)

    def rows(self, across: Array, up: Array) -> Array:
        """Whole rows of inputs, for places on the plane."""
        centre, shown = self.points.centre, self.shown
        rows = np.tile(centre, (len(across), 1))
        if len(centre) > 2 and self.follows:
            rows += (np.c_[across, up] - centre[shown]) @ _tilt(self.points, *shown)
        rows[:, shown[1]], rows[:, shown[0]] = up, across
        return rows

    @property
    def grains(self) -> Array:
        """For each axis, 1 if its values are words or a few whole numbers, and else 0."""
        return _grains(self.points)[self.shown]

    def spots(self, rows: Array | slice | int) -> Array:
        """Where rows are drawn. Those that share a word or a whole number are spread round it."""
        spread = (self.points.ids[rows][..., None] * SCATTER % 1 - 0.5) * 0.8 * self.grains
        return self.points.table.inputs[rows][..., self.shown] + spread

    def axis(self, axis: int) -> tuple[str, dict[float, str]]:
        """An axis's name, and the words that stand in place of its numbers, if any do."""
        table, feature = self.points.table, self.shown[axis]
        pairs = zip(table.sources, table.spans, strict=True)
        column, span = next(pair for pair in pairs if feature < pair[1].stop)
        if not column.words:
            return column.name, {}
        rest = column.words[0] if len(column.words) == 2 else "other"
        return column.name, {0: rest, 1: column.words[column.marked[feature - span.start]]}

    def grid(self, side: int) -> Array:
        """side x side rows of inputs that cover the plane, from its top left."""
        low, high = self.points.bounds[self.shown].T
        across, up = np.linspace(low, high, side).T
        return self.rows(np.tile(across, side), np.repeat(up[::-1], side))

    def side(self, most: int, starts: int = 1) -> int:
        """The finest grid that is still quick to compute."""
        weights = len(first_net(self.player.run.state)) + 10 * len(self.points.centre)
        return int(np.clip((MAP_WORK / weights / starts) ** 0.5, 8, most))

    def levels(self, outputs: Array) -> Array:
        """Outputs on a scale of 0 to 1, where a quantity runs from its least to its greatest."""
        low, high = (0, 1) if self.points.table.classes else self.points.target_range
        return (outputs - low) / (high - low)

    def answers(self, side: int) -> Array:
        """(outputs, side, side) levels."""
        outputs = self.player.run.experiment.outputs(self.grid(side))[0]
        return self.levels(outputs).T.reshape(-1, side, side)

    def next_input(self, axis: int) -> None:
        varying, other = self.points.varying, self.shown[1 - axis]
        place = self.picked[axis] + 1
        self.pick(axis, place + (varying[place % len(varying)] == other))

    def looks(self, theme: Theme, rows: Array | slice) -> tuple[Array, Array]:
        """The kind of marker and the colour of each of these rows."""
        classes, targets = self.points.table.classes, self.points.table.targets[rows]
        if classes:
            return targets, np.array([theme.class_colour(i) for i in range(len(classes))])[targets]
        return np.ones(len(targets), int), theme.shade(2 * self.levels(targets) - 1)


@lru_cache(maxsize=2)
def _marked(points: Points) -> Array:
    """The rows that get a marker: all, or the first to train on and the last to test on."""
    count, trained, table = len(points.ids), points.trained, points.table
    tested = min(count - trained, MOST_MARKERS // 4) if count > MOST_MARKERS else count - trained
    rows = np.r_[: min(trained, MOST_MARKERS - tested), count - tested : count]
    if table.classes:  # a rare class would be lost among the specks
        is_rare = np.bincount(table.targets)[table.targets] <= 30
        rows = np.union1d(rows, np.flatnonzero(is_rare)[:100])
    return rows


@lru_cache(maxsize=2)
def _grains(points: Points) -> Array:
    return grains(points.table)


@lru_cache(maxsize=4)
def _tilt(points: Points, across: int, up: int) -> Array:
    """(2, features): how every input tends to change with these two, by least squares."""
    inputs = points.scaled(points.table.inputs[: min(points.trained, 2000)])
    slopes = np.linalg.lstsq(inputs[:, [across, up]], inputs, rcond=1e-3)[0]
    return slopes * points.scale / points.scale[[across, up], None]

"""The plane that a run's points lie on, and its answers over that plane."""

from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.experiments.points import Points
from nnsketch.draw.theme import Theme
from nnsketch.sketch import Playback

MOST_MARKERS = 600  # more points than this are drawn as specks
MAP_WORK = 12_000_000  # multiplications that one picture of the answers may take


class Plane:
    """With more than two inputs it is a slice through two, with the others held at their means."""

    def __init__(self, player: Playback[Any]) -> None:
        self.player = player
        self.picked = [0, 1]
        self.brush = 1  # the class of the next point added

    @property
    def points(self) -> Points:
        return self.player.run.experiment.points

    @property
    def shown(self) -> list[int]:
        """The inputs that run across and up."""
        varying = self.points.varying
        return [varying[index % len(varying)] for index in self.picked]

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
        weights = self.player.run.experiment.weights.shape[1] + 10 * len(self.points.centre)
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
        self.picked[axis] += 1
        self.picked[axis] += self.shown[0] == self.shown[1]

    def notes(self) -> tuple[str, ...]:
        """Captions for the card, longest first."""
        points, parts = self.points, []
        if len(points.table.features) > 2:
            parts.append("a slice, other inputs at their means")
        if points.table.classes:
            parts.append("× wrong" + (" (a sample)" if len(points.ids) > MOST_MARKERS else ""))
        if points.trained < len(points.ids):
            parts.append("hollow: test")
        parts.append("click to edit")
        notes = ["   ".join(parts[:count]) for count in range(len(parts), 0, -1)]
        return (*notes, "a slice" if len(points.table.features) > 2 else "")

    def looks(self, theme: Theme, rows: Array | slice) -> tuple[Array, Array]:
        """The kind of marker and the colour of each of these rows."""
        classes, targets = self.points.table.classes, self.points.table.targets[rows]
        if classes:
            return targets, np.array([theme.class_colour(i) for i in range(len(classes))])[targets]
        return np.ones(len(targets), int), theme.shade(2 * self.levels(targets) - 1)

"""What each of many starts is doing, and the maps of some of them, found a little at a time."""

from collections.abc import Iterator
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.runs.starts import Starts
from nnsketch.views.shared.plane import Plane

WALL = 100  # maps
DIAGNOSIS_SECONDS = 0.25


class StartMaps:
    def __init__(self, crowd: Starts[Any], plane: Plane) -> None:
        self.crowd, self.plane = crowd, plane
        self.only = ""  # the wall shows starts with this cause, or else the first ones
        self.shown: Array = np.zeros(0, int)  # the wall's starts,
        self.maps: Array = np.zeros(0)  # and their (outputs, starts, side, side) answers
        self._causes = np.full(crowd.count, "learning", object)
        self._pieces: Iterator[None] = iter(())
        self._surveyed: Any = None
        self._diagnose_at = 0.0

    @property
    def causes(self) -> Array:
        """Diagnoses may be a moment old, but whether a start is solved never is."""
        unsolved = np.where(self._causes == "solved", "learning", self._causes)
        return np.where(self.crowd.solved, "solved", unsolved)

    def filter(self, cause: str, *where: float) -> None:
        self.only = "" if cause == self.only else cause
        self.shown, self._pieces = self.shown[:0], iter(())

    def work(self, deadline: float, training: bool) -> bool:
        """True until the survey is up to date."""
        worked = False
        for _ in self._pieces:
            worked = True
            if perf_counter() > deadline - 0.002:
                return True
        now = (self.crowd.step, self.only, self.plane.shown, training)
        if self._surveyed == now:
            return worked
        self._surveyed, self._pieces = now, self._survey(training)
        return self.work(deadline, training) if deadline == inf else True

    def _survey(self, training: bool) -> Iterator[None]:
        crowd, plane = self.crowd, self.plane
        if perf_counter() > self._diagnose_at or not training:
            causes = []
            for index in range(len(crowd.stacks)):
                causes += crowd.causes_in(index)
                yield
            self._causes[:], self._diagnose_at = causes, perf_counter() + DIAGNOSIS_SECONDS
        wall = np.flatnonzero((self.causes == self.only) | (not self.only))[:WALL]
        side, size = plane.side(16, starts=WALL // 4), len(crowd.stacks[0].seeds)
        grid, maps = plane.grid(side), []
        for index in np.unique(wall // size):
            outputs = crowd.stacks[index].outputs(grid, wall[wall // size == index] % size)
            maps.append(plane.levels(outputs).transpose(2, 0, 1))
            yield
        self.shown = wall
        if maps:
            self.maps = np.concatenate(maps, axis=1).reshape(-1, len(wall), side, side)

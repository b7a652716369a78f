"""What each of many starts is doing, and the maps of some of them."""

from concurrent.futures import Future, wait
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.runs import workers
from nn_core.runs.diagnosis import Cause
from nn_core.runs.stack import causes_of, outputs_of
from nn_core.runs.starts import Starts
from nnsketch.views.shared.plane import Plane

WALL = 100  # maps
DIAGNOSIS_SECONDS = 0.25


class StartMaps:
    """Both are worked out wherever the starts are trained: here, or by the workers."""

    def __init__(self, starts: Starts[Any], plane: Plane) -> None:
        self.starts, self.plane = starts, plane
        self.only = ""  # the wall shows starts with this cause, or else the first ones
        self.shown: Array = np.zeros(0, int)  # the wall's starts,
        self.maps: Array = np.zeros(0)  # and their (outputs, starts, side, side) answers
        self._causes = np.full(starts.count, Cause.LEARNING, object)
        self._diagnosis: Future[list[str]] | None = None
        self._wall: tuple[Array, Future[Array]] | None = None
        self._asked: Any = None
        self._diagnose_at = 0.0

    @property
    def causes(self) -> Array:
        """Diagnoses may be a moment old, but whether a start is solved never is."""
        causes = self._causes.copy()
        causes[causes == Cause.SOLVED] = Cause.LEARNING
        causes[self.starts.solved] = Cause.SOLVED
        return causes

    def filter(self, cause: str, *where: float) -> None:
        self.only = "" if cause == self.only else cause
        self.shown, self._wall = self.shown[:0], None

    def work(self, deadline: float, training: bool) -> bool:
        """True until the causes and the maps are up to date."""
        starts, plane = self.starts, self.plane
        now = (starts.step, self.only, plane.shown, training)
        if self._asked == now and not self._wall:
            return False
        if not self._wall:
            if not self._diagnosis and (perf_counter() > self._diagnose_at or not training):
                everyone = starts.stack.part(np.arange(starts.count))
                job = (causes_of, everyone, starts.earlier)
                self._diagnosis = workers.submit(*job, remote=starts.remote)
            if self._diagnosis:
                if not _is_ready(self._diagnosis, deadline):
                    return True
                self._causes[:], self._diagnosis = self._diagnosis.result(), None
                self._diagnose_at = perf_counter() + DIAGNOSIS_SECONDS
            wall = np.flatnonzero((self.causes == self.only) | (not self.only))[:WALL]
            self._asked, grid = now, plane.grid(plane.side(16, starts=WALL // 4))
            if not len(wall):
                self.shown = wall
                return True
            stack = starts.stack.part(wall)
            self._wall = wall, workers.submit(outputs_of, stack, grid, remote=starts.remote)
        if _is_ready(self._wall[1], deadline):
            self.shown, outputs, self._wall = self._wall[0], self._wall[1].result(), None
            side = round(outputs.shape[1] ** 0.5)
            self.maps = (
                plane.levels(outputs).transpose(2, 0, 1).reshape(-1, len(outputs), side, side)
            )
        return True


def _is_ready(future: Future[Any], deadline: float) -> bool:
    """A picture waits for it; a window does not."""
    return bool(wait([future], None if deadline == inf else 0).done)

"""Many starts that train in a view, on a clock of their own."""

from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.runs.starts import Starts, interval
from nnsketch.draw.chart import Curve
from nnsketch.sketch import Playback, View

MOST_POINTS = 200
STORY_SECONDS = 10  # of training for a picture, when no step is asked for


class StartsView(View[Any]):
    """It trains `crowds` side by side, and makes them anew whenever the run's constants change."""

    horizon = 0  # the step at which the story ends

    def __init__(self, player: Playback[Any]) -> None:
        super().__init__(player)
        self.made_for: list[Any] = []  # the runs that these crowds stand for
        self._crowds: list[Starts[Any]] = []

    def make_crowds(self) -> list[Starts[Any]]:
        raise NotImplementedError

    def get_ready(self) -> None:
        if self.run not in self.made_for:
            self.made_for, self._crowds = [], []  # the old ones give up their memory first
            self.made_for, self._crowds = [self.run], self.make_crowds()

    @property
    def crowds(self) -> list[Starts[Any]]:
        self.get_ready()
        return self._crowds

    @property
    def clock(self) -> "StartsView":
        return self

    @property
    def step(self) -> int:
        return min(crowd.step for crowd in self.crowds)

    @property
    def end(self) -> int:
        return max(crowd.end for crowd in self.crowds)

    def seek(self, goal: int, deadline: float = inf) -> None:
        """The crowds keep in step with one another. They stop at the horizon once, to rest."""
        if self.step < self.horizon < goal and self.player.playing and deadline < inf:
            goal = self.horizon
        if goal < self.step:
            for crowd in self.crowds:
                crowd.seek(0)
        while self.step < goal:
            behind = min(self.crowds, key=lambda crowd: crowd.step)
            behind.seek(min(goal, behind.step + 1) if self.crowds[1:] else goal, deadline)
            if perf_counter() > deadline:
                break

    def finished(self) -> bool:
        return self.step >= self.horizon or all(crowd.solved.all() for crowd in self.crowds)

    def story_end(self) -> int:
        deadline = perf_counter() + STORY_SECONDS
        while not self.finished() and perf_counter() < deadline:
            self.seek(min(self.horizon, self.step + max(1, self.step // 8)))
        return self.step


def share_curve(crowd: Starts[Any], name: str, colour: int) -> Curve:
    """The share solved over time, inside its 95% interval."""
    steps, shares = crowd.history.curve("solved", MOST_POINTS)
    if crowd.step > steps[-1]:
        steps, shares = np.append(steps, crowd.step), np.append(shares, crowd.solved.mean())
    low, high = np.transpose([interval(round(s * crowd.count), crowd.count) for s in shares])
    return Curve(name, steps, shares, colour, 2, (low, high))

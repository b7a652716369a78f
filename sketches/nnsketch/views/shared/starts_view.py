"""Many starts that train in a view, on a clock of their own."""

from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.runs.outcomes import share
from nn_core.runs.starts import Starts
from nnsketch.draw.chart import Curve
from nnsketch.sketch import Playback, View

MOST_POINTS = 200
PACE = 0.1  # seconds between the workers' reports
STORY_SECONDS = 10  # of training for a picture, when no step is asked for


class StartsView(View[Any]):
    """It trains `entrants` side by side, and makes them anew when the run's constants change."""

    horizon = 0  # the step at which the story ends

    def __init__(self, player: Playback[Any]) -> None:
        super().__init__(player)
        self.made_for: list[Any] = []  # the runs that these entrants stand for
        self._entrants: list[Starts[Any]] = []

    def make_entrants(self) -> list[Starts[Any]]:
        raise NotImplementedError

    def get_ready(self) -> None:
        if self.run not in self.made_for:
            self.made_for, self._entrants = [], []  # the old ones give up their memory first
            self.made_for, self._entrants = [self.run], self.make_entrants()

    @property
    def entrants(self) -> list[Starts[Any]]:
        self.get_ready()
        return self._entrants

    @property
    def clock(self) -> "StartsView":
        return self

    @property
    def step(self) -> int:
        return min(starts.step for starts in self.entrants)

    @property
    def end(self) -> int:
        return max(starts.end for starts in self.entrants)

    def seek(self, goal: int, deadline: float = inf) -> None:
        """The entrants keep in step with one another. They stop at the horizon once, to rest."""
        if self.step < self.horizon < goal and self.player.playing and deadline < inf:
            goal = self.horizon
        if goal < self.step:
            for starts in self.entrants:
                starts.seek(0)
        while self.step < goal:
            behind = min(self.entrants, key=lambda starts: starts.step)
            behind.seek(min(goal, behind.step + 1) if self.entrants[1:] else goal, deadline)
            if perf_counter() > deadline:
                break

    def finished(self) -> bool:
        return self.step >= self.horizon or all(starts.solved.all() for starts in self.entrants)

    def story_end(self) -> int:
        deadline = perf_counter() + STORY_SECONDS
        while not self.finished() and perf_counter() < deadline:
            self.seek(min(self.horizon, self.step + max(1, self.step // 8)))
        return self.step


def share_curve(starts: Starts[Any], name: str, colour: int) -> Curve:
    """The share solved over time, inside its 95% interval."""
    steps, shares = starts.history.curve("solved", MOST_POINTS)
    if starts.step > steps[-1]:
        steps, shares = np.append(steps, starts.step), np.append(shares, starts.solved.mean())
    _, low, high = share(np.round(shares * starts.count), starts.count)
    return Curve(name, steps, shares, colour, 2, (low, high))

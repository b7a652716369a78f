"""A picture that fills in as batches of starts train, on a clock of its own."""

from math import inf
from time import perf_counter
from typing import Any, Generic, TypeVar

from nn_core.runs.batches import Batches
from nn_core.runs.run import Kind
from nnsketch.sketch import Playback, View

Job = TypeVar("Job", bound=Batches[Any])
STORY_FRAMES = 480
FILM_STRIDES = 8  # in which a film trains ahead, as stopping for every frame would be slow
MOST_HORIZONS = 16  # that playing on can lead to


class FillingView(View[Kind], Generic[Kind, Job]):
    """Training runs ahead of the clock, which only says how much of it to show. So rewinding is
    free, and after a change the picture hurries back to the step that it was at.
    """

    def __init__(self, player: Playback[Kind]) -> None:
        super().__init__(player)
        self.end = 0  # the furthest step that has been shown
        self._wanted, self._horizons, self._moved = 0, 1, False
        self._sought = False  # whether its clock has ever been moved
        self._made: tuple[Any, Job] | None = None
        self._run: Any = player.run

    def subject(self) -> Any:
        """All that the job depends on. It is made anew when this changes."""
        raise NotImplementedError

    def make_job(self, horizons: int) -> Job:
        """One that trains this many times as far as usual."""
        raise NotImplementedError

    @property
    def job(self) -> Job:
        self.get_ready()
        assert self._made
        return self._made[1]

    @property
    def horizon(self) -> int:
        return self.job.stops[-1]

    @property
    def trained(self) -> int:
        """The furthest step that can be shown yet, or -1."""
        return self.job.step

    def get_ready(self) -> None:
        run, subject = self.run, (self.subject(), self._horizons)
        if not self._made or self._made[0] != subject:
            job, old = self.make_job(self._horizons), self._made
            horizon = job.stops[-1]
            was_over = old and old[0][1] == self._horizons and self._wanted >= old[1].stops[-1]
            self._made = subject, job
            self._wanted = horizon if was_over else min(self._wanted, horizon)
            self.speed = float(f"{horizon / self._horizons / STORY_FRAMES:.2g}")
            self.end = min(self.end, horizon)
        elif run is not self._run and not run.end and not run.edits and self.player.playing:
            self._wanted = 0  # a replay
        self._run = run

    @property
    def clock(self) -> "FillingView[Kind, Job]":
        return self

    @property
    def step(self) -> int:
        return max(0, min(self.trained, self._wanted))

    def seek(self, goal: int, deadline: float = inf) -> None:
        if self.player.playing:
            if goal > self.horizon == self.step and self.player.insists:
                self._horizons = min(2 * self._horizons, MOST_HORIZONS)
            goal = min(max(goal, self._wanted), self.horizon)
        elif goal > self.horizon:
            self._horizons = -(-goal * self._horizons // self.horizon)
        self.get_ready()
        self._wanted, self._sought = goal, True
        if deadline == inf:
            stride = max(1, self.horizon // FILM_STRIDES) if self.filmed else 1
            self.job.work(goal=-(-goal // stride) * stride)
        self.end = max(self.end, self.step)

    def work(self, deadline: float) -> bool:
        job = self.job
        if deadline == inf:
            more = job.work(goal=self._wanted)
        else:  # there is no point in waiting for workers
            if not (self._sought or self.player.playing or self._is_a_question):
                self._wanted, self._sought = self.horizon, True  # sooner than stay blank
            more = job.work(perf_counter() if job.remote else deadline)
        self.end = max(self.end, self.step)
        moved, self._moved = self._moved, more  # the last of the work is drawn too
        return more or moved

    @property
    def _is_a_question(self) -> bool:
        return self.player.waiting and not self.run.end

    def finished(self) -> bool:
        return self.step >= self.horizon

    def story_end(self) -> int:
        return self.horizon

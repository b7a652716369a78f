"""The status sentence: always of the frame that shows it, and yet steady enough to read."""

from time import perf_counter
from typing import Any

from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.homework import judge
from nn_core.runs.lesson import Lesson
from nn_core.runs.run import Run

STEADY_FRAMES = 30
REST_FACTOR = 40  # judging a goal is followed by a rest this many times as long


class SteadyStatus:
    """A verdict that comes and goes would flicker. Until one has lasted, only the facts show."""

    def __init__(self) -> None:
        self._cause: str | None = None
        self._lasted = STEADY_FRAMES

    def say(self, fresh: Diagnosis) -> Diagnosis:
        self._lasted = self._lasted + 1 if self._cause in (None, fresh.cause) else 0
        self._cause = fresh.cause
        if fresh.facts and self._lasted < STEADY_FRAMES:
            return Diagnosis("learning", fresh.facts)
        return fresh


class GoalStatus:
    """Judging measures every example, so while the run plays it is done only now and then."""

    def __init__(self) -> None:
        self._judged: tuple[Any, ...] = (None, 0)
        self._verdict, self._due = Diagnosis("learning", ""), 0.0

    def say(self, run: Run[Any], lesson: Lesson, playing: bool) -> Diagnosis:
        began = perf_counter()
        may_wait = playing and began < self._due and self._judged[0] is run
        if self._judged != (run, run.step) and not may_wait:
            self._judged, self._verdict = (run, run.step), judge(run, lesson)
            self._due = began + REST_FACTOR * (perf_counter() - began)
        return self._verdict

"""The status sentence: always of the frame that shows it, and yet steady enough to read."""

from collections import deque
from time import perf_counter
from typing import Any

from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.homework import judge
from nn_core.runs.lesson import Lesson
from nn_core.runs.run import Run
from nnsketch.draw.numbers import plain

WAVERING_FRAMES = 90  # three changes of verdict within this many would be a flicker
REST_FACTOR = 40  # judging a goal is followed by a rest this many times as long


class SteadyStatus:
    def __init__(self) -> None:
        self._frame, self._verdict = 0, ("", "")
        self._changed_at: deque[int] = deque(maxlen=3)

    def say(self, fresh: Diagnosis, run: Run[Any]) -> Diagnosis:
        """While the verdict keeps changing it gives way to the error, which is as true."""
        self._frame += 1
        verdict = (fresh.cause, fresh.remedy.words if fresh.remedy else "")
        if self._frame > 1 and verdict != self._verdict:
            self._changed_at.append(self._frame)
        self._verdict = verdict
        if len(self._changed_at) < 3 or self._frame - self._changed_at[0] > WAVERING_FRAMES:
            return fresh
        now = f"{run.experiment.error_name.capitalize()}: {plain(run.measures['error'])}."
        return Diagnosis("learning", f"{now} The verdict keeps changing; pause to read it.")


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

"""The status sentence: fresh where that is cheap, and steady enough to read."""

import re
from collections.abc import Callable
from time import perf_counter
from typing import Any

from nn_core.runs.experiment import Diagnosis

HOLD_SECONDS = 0.75  # before one verdict gives way to another
REST_FACTOR = 30  # a diagnosis is followed by a rest this many times as long


class SteadyStatus:
    def __init__(self) -> None:
        self._said = Diagnosis("learning", "")
        self._situation: Any = None
        self._refresh_at = self._reword_at = 0.0

    def say(
        self, diagnose: Callable[[], Diagnosis], situation: Any, playing: bool, least_rest: float
    ) -> Diagnosis:
        """While paused, or when the `situation` changes, it is brought up to date at once."""
        at_once, began = not playing or situation != self._situation, perf_counter()
        if at_once or began >= self._refresh_at:
            fresh = diagnose()
            self._refresh_at = began + max(least_rest, REST_FACTOR * (perf_counter() - began))
            if _verdict(fresh) != _verdict(self._said):
                if not at_once and began < self._reword_at:
                    return self._said
                self._reword_at = began + HOLD_SECONDS
            self._said, self._situation = fresh, situation
        return self._said


def _verdict(diagnosis: Diagnosis) -> str:
    """A sentence's first few letters, without its numbers."""
    return re.sub(r"[^A-Za-z]", "", diagnosis.sentence)[:8]

"""How a run is getting on: a cause, its evidence and a remedy."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from nn_core.arrays import Array

Mood = Literal["learning", "solved", "trouble"]


class Cause(StrEnum):
    """The value is the name that people see. An own sketch may use any other words as a cause."""

    SOLVED = "solved"
    LEARNING = "learning"
    PLATEAU = "plateau"
    SETTLED = "settled"
    NOISE = "noisy data"
    OVERFITTING = "overfitting"
    DIVERGED = "diverged"
    TOO_FAST = "constant too large"
    NO_LINE = "no line can do it"
    NO_HIDDEN_LAYER = "no hidden layer"
    TOO_NARROW = "hidden layer too narrow"
    VANISHING = "vanishing gradient"
    DUPLICATES = "stuck: duplicate neurons"
    DEAD = "stuck: dead ReLUs"
    SATURATED = "stuck: saturated neurons"
    SATURATED_OUTPUTS = "stuck: saturated outputs"
    NO_GAIN = "stuck: no clone is better"
    TWINS = "two letters look the same"
    NO_INK = "a letter has no ink"


def mood_of(cause: str) -> Mood:
    if cause in (Cause.LEARNING, Cause.PLATEAU, Cause.SETTLED, Cause.NOISE):
        return "learning"
    return "solved" if cause == Cause.SOLVED else "trouble"


class Remedy(NamedTuple):
    """Advice in words, and the changes of constants that follow it, if there are any."""

    words: str
    changes: Mapping[str, Any] = {}
    afresh: bool = False  # start again, even if the changes could be made mid-run
    experiment: str = ""  # the name of another, which should be given the same data

    @property
    def can_be_followed(self) -> bool:
        return bool(self.changes or self.experiment)


class Diagnosis(NamedTuple):
    mood: Mood
    sentence: str  # what is happening and what to try, in at most about 190 characters
    cause: str = ""
    remedy: Remedy | None = None
    evidence: Mapping[str, float] = {}  # the measures that it was drawn from
    facts: str = ""  # a sentence with no verdict, for a window to show while the verdict wavers

    @classmethod
    def of(
        cls, cause: str, finding: str, remedy: Remedy | None = None, **evidence: float
    ) -> "Diagnosis":
        sentence = f"{finding} {remedy.words}" if remedy else finding
        return cls(mood_of(cause), sentence, cause, remedy, evidence)


class Earlier(NamedTuple):
    """The error a while ago, with no edit since: what progress is judged against."""

    step: int
    error: Array  # (starts,)
    overflows: bool = False  # the next step is known not to be finite

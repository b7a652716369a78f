"""The lesson that a run belongs to. It is saved with the run, and plays no part in training."""

import hashlib
import unicodedata
from typing import Any

from nn_core.runs.settings import Declared, constant


class Goal(Declared):
    """What makes a lesson homework. With no target, the run need only be solved."""

    may_change: tuple[str, ...] = constant((), "The constants that a student may change.")
    solved_by: int | None = constant(None, "It must be solved by this step.", 1, 10**10)
    test_accuracy: float | None = constant(None, "It must reach this, where it is saved.", 0, 1)


class Brief(Declared):
    """What a student is told."""

    name: str = constant("", "The file's name.")
    title: str = constant("", "Shown in the menu and above the constants.")
    question: str = constant("", "For the class to predict the answer to.")
    watch: str = constant("", "What to watch for.")
    show: tuple[str, ...] = constant((), "The only constants that the panel shows.")
    goal: Goal | None = constant(None, "What the run must achieve, and within which rules.")
    own_start: bool = constant(False, "Each student's seed is made from their name.")
    student: str = constant("", "The name that the student typed.")

    def seed_from(self, usual: int) -> int:
        """The student's seed, given the lesson's. Capitals and spacing make no difference.

        >>> ada = Brief(own_start=True, student="Ada Lovelace")
        >>> ada.seed_from(1) == ada.changed(student=" ada  LOVELACE").seed_from(1)
        True
        """
        name = "".join(unicodedata.normalize("NFKC", self.student).casefold().split())
        if not (self.own_start and name):
            return usual
        digest = hashlib.sha256(f"{usual} {name}".encode(errors="replace")).digest()
        return int.from_bytes(digest) % 1_000_000_000


class Lesson(Brief):
    """A brief with the start that it set, if it has a goal to be judged against."""

    start: dict[str, Any] = constant({}, "Every constant that bears on training, as in JSON.")
    data_digest: str = constant("", "Of the table or letters; empty for built-in points.")

"""Does a run meet its lesson's goal? The window and the marking both ask here."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import floor
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Data
from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.lesson import Goal, Lesson
from nn_core.runs.run import Run
from nn_core.runs.settings import spelt

FREEDOMS = ("weights", "data")  # which `may_change` takes, besides constants
MOST_REASONS = 3


class Change(NamedTuple):
    step: int
    name: str
    value: Any


def judge(run: Run[Any], lesson: Lesson) -> Diagnosis:
    """Its mood is "solved" if the goal is met, and "learning" if training on might meet it."""
    assert lesson.goal
    if faults := list(dict.fromkeys(_faults(run, lesson, lesson.goal))):
        more = [f"and {len(faults) - MOST_REASONS} more"] * (len(faults) > MOST_REASONS)
        return Diagnosis("trouble", "; ".join(faults[:MOST_REASONS] + more))
    results = list(_results(run, lesson.goal))
    moods = [result.mood for result in results]
    worst = min(moods, key=("trouble", "learning", "solved").index)
    return Diagnosis(worst, "; ".join(each.sentence for each in results if each.mood == worst))


def announced(verdict: Diagnosis) -> str:
    opening = {"solved": "Goal met", "learning": "Not met yet", "trouble": "Not met"}
    return f"{opening[verdict.mood]}: {verdict.sentence}."


def wording(run: Run[Any]) -> str:
    """The goal of the run's lesson, as a student is told it; empty if there is none."""
    if not (run.lesson and run.lesson.goal):
        return ""
    goal, student, aims = run.lesson.goal, run.lesson.student, []
    if goal.solved_by or goal.test_accuracy is None:
        deadline = f" by {run.experiment.step_name} {goal.solved_by:,}" if goal.solved_by else ""
        aims.append(f"solve it{deadline}")
    if goal.test_accuracy is not None:
        aims.append(f"reach a test accuracy of {100 * goal.test_accuracy:g}%")
    names = ", ".join(name if name in FREEDOMS else _label(run, name) for name in goal.may_change)
    rule = f"changing only {names}" if names else "changing nothing"
    return f"{f'Goal for {student}' if student else 'Goal'}: {' and '.join(aims)}, {rule}."


def changes(run: Run[Any], start: Mapping[str, Any]) -> list[Change]:
    """Where the run's constants depart from those of `start`, and each later turn they take."""
    made = {(0, name): value for name, value in run.first_settings.model_dump(mode="json").items()}
    for edit in run.edits:
        if edit.kind == "constant":
            made[edit.step, edit.name] = (
                list(edit.value) if type(edit.value) is tuple else edit.value
            )
    now, found = dict(start), []
    for (step, name), value in made.items():
        if name in now and value != now[name] and not run.settings.about(name).shows_only:
            found.append(Change(step, name, value))
            now[name] = value
    return found


@lru_cache(maxsize=4)
def data_digest(data: Data) -> str:
    """The same for the same examples, whatever their file is called."""
    if data is None:
        return ""
    digest = hashlib.sha256()
    for field in dataclasses.fields(data):
        part = getattr(data, field.name)
        if isinstance(part, np.ndarray):
            digest.update(repr(part.shape).encode() + np.ascontiguousarray(part, "<f8").tobytes())
        elif field.name not in ("name", "columns"):
            digest.update(repr(part).encode())
    return digest.hexdigest()


def _faults(run: Run[Any], lesson: Lesson, goal: Goal) -> Iterator[str]:
    """The rules that the run breaks, the gravest first."""
    unit, start = run.experiment.step_name, lesson.start
    start = start | {"seed": lesson.seed_from(start.get("seed", 0))}
    if lesson.own_start and not lesson.student.strip():
        yield "it has no student's name, and so no start of its own"
    if "data" not in goal.may_change and data_digest(run.data) != lesson.data_digest:
        yield "it learns from other data than was set"
    for kind, freedom, words in (
        ("weight", "weights", "a weight was set by hand"),
        ("data", "data", "the examples were edited"),
    ):
        steps = [edit.step for edit in run.edits if edit.kind == kind]
        if steps and freedom not in goal.may_change:
            yield f"{words} at {unit} {steps[0]:,}"
    broken: dict[str, Change] = {}
    for change in sorted(changes(run, start), key=lambda change: change.name != "data"):
        if change.name not in goal.may_change:
            broken.setdefault(change.name, change)
    for step, name, value in broken.values():
        when = f" at {unit} {step:,}" * bool(step)
        yield f"{_label(run, name)} changed from {spelt(start[name])} to {spelt(value)}{when}"


def _results(run: Run[Any], goal: Goal) -> Iterator[Diagnosis]:
    unit, last = run.experiment.step_name, goal.solved_by
    if last or goal.test_accuracy is None:
        at = run.solved_at
        if at is None and run.measures["solved"]:  # between two tests
            at = run.result()["solved_at"]
        if at is not None:
            late = f", which is after {last:,}" if last and at > last else ""
            yield Diagnosis("trouble" if late else "solved", f"first solved at {unit} {at:,}{late}")
        elif last and run.end >= last:
            yield Diagnosis("trouble", f"not solved by {unit} {last:,}")
        elif run.overflowed:
            yield Diagnosis("trouble", f"its numbers overflowed at {unit} {run.end:,}")
        else:
            yield Diagnosis("learning", "it has not been solved")
    if goal.test_accuracy is not None:
        accuracy = run.result()["test_accuracy"]
        if accuracy is None:
            yield Diagnosis("trouble", "it has no test set")
        else:
            accuracy += 1e-6  # 27 of 30 is a shade under 0.9 in 32 bits
            met = accuracy >= goal.test_accuracy
            words = f"its test accuracy is {floor(1000 * accuracy) / 10:g}%"
            under = f", under {100 * goal.test_accuracy:g}%" * (not met)
            yield Diagnosis("solved" if met else "learning", words + under)


def _label(run: Run[Any], name: str) -> str:
    label = run.settings.label_of(name) if name in type(run.settings).model_fields else name
    return label if label[1:2].isdigit() else label.lower()

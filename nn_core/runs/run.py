"""A run: a seed, settings, data and a list of edits. Any step of it can be had again.

>>> from nn_core.experiments.line import Line
>>> run = Run(Line)
>>> run.seek(300)
>>> run.change(learning_constant=0.01)
>>> run.seek(900)
>>> weights = run.state["weights"].copy()
>>> run.seek(100)
>>> run.settings.learning_constant
0.001
>>> run.seek(900)
>>> bool((run.state["weights"] == weights).all())
True
"""

import copy
from bisect import bisect_right
from math import inf
from time import perf_counter
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from nn_core.data import Array, Data
from nn_core.errors import InputError
from nn_core.runs.diagnosis import Cause, Diagnosis, Earlier, Remedy
from nn_core.runs.experiment import Edit, Experiment, Measures, State
from nn_core.runs.lesson import Lesson
from nn_core.runs.records import History, Records, Survivors
from nn_core.runs.schedule import STRETCH, is_test, milestone, next_test
from nn_core.runs.settings import Settings
from nn_core.runs.trail import first_net

Kind = TypeVar("Kind", bound=Experiment[Any])
CHECKPOINT_BYTES = 48_000_000
MOST_CHECKPOINTS = 2600
LARGEST_WEIGHT = 1e6  # that a person may type
MOST_GHOSTS = 3
MOST_GHOST_WEIGHTS = 1000  # a larger net leaves only its error curve behind


class Ghost(NamedTuple):
    """The error curve and the trail of a branch or start that was left behind."""

    steps: Array
    errors: Array
    weights: Array  # (steps, weights), with no columns if they were not kept


class Run(Generic[Kind]):
    """One start of an experiment, with its past. A step's state includes that step's edits."""

    def __init__(
        self,
        kind: type[Kind],
        settings: Settings | None = None,
        data: Data = None,
        edits: tuple[Edit, ...] = (),
        survivors: Survivors | None = None,
        lesson: Lesson | None = None,
    ) -> None:
        self.kind, self.data, self.edits, self.lesson = kind, data, edits, lesson
        self.first_settings = settings or kind.settings_type()
        self.end = 0  # the furthest step reached
        self.solved_at: int | None = None
        self.overflowed = False  # the step after `end` is not finite
        self.survivors = survivors or Survivors()
        self.history = History()
        self.ghosts: tuple[Ghost, ...] = ()
        self._last_settings: tuple[Any, Settings] = None, self.first_settings
        self._recipe = (self.first_settings, self._data_edits(-1))
        self.experiment = self._build(self._recipe, blank=False)
        size = sum(array.nbytes for array in self.state.values())
        self.checkpoints = Records[State](min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // (size + 1)))
        if not self._arrive():
            raise InputError("The error is not finite even at step 0: try smaller starting values.")

    @property
    def step(self) -> int:
        return self.experiment.steps

    @property
    def state(self) -> State:
        return self.experiment.state

    @property
    def settings(self) -> Any:
        return self.experiment.settings

    @property
    def measures(self) -> dict[str, float]:
        """The error, accuracy and so on, at this step."""
        if self._measures is None:
            with np.errstate(all="ignore"):
                self._measures: dict[str, float] | None = _first(self.experiment.measure())
        return self._measures

    @property
    def done(self) -> bool:
        """Solved, at a step where that is tested."""
        return is_test(self.step) and bool(self.measures["solved"])

    def seek(self, goal: int, deadline: float = inf, until_solved: bool = False) -> None:
        """Go to step `goal`, from the nearest checkpoint, training where it lies past the end.

        It stops short at an overflow, or when `time.perf_counter` passes `deadline`.
        """
        goal = max(0, min(goal, self.end) if self.overflowed else goal)
        if goal < self.step == self.end:
            self.checkpoints.add(self.step, self.snapshot())
        nearest, state = self.checkpoints.at_or_before(goal)
        if goal < self.step or nearest > self.step:
            self.restore(nearest, state)
        with np.errstate(all="ignore"):
            while self.step < goal:
                later = bisect_right(self.edits, self.step, key=lambda edit: edit.step)
                edit_steps = [edit.step for edit in self.edits[later : later + 1]]
                stop, before = min(goal, next_test(self.step), *edit_steps), self.step
                self._train(stop, deadline)
                if self.step > before and not self._arrive():
                    return self._return_to_last_finite()
                if (until_solved and self.done) or perf_counter() > deadline:
                    return None
        return None

    def train(self, steps: int | None = None) -> Self:
        """Take exactly `steps` more steps or, without it, train until solved or the limit."""
        if steps is not None:
            self.seek(self.step + steps)
        elif not self.done:
            self.seek(self.step + self.experiment.limit, until_solved=True)
        return self

    def change(self, **values: Any) -> None:
        """Change live constants from this step on."""
        changed = self.settings.changed(**values)
        for name in values:
            if not changed.about(name).live:
                raise InputError(f"{name} shapes the run: use `restarted` to change it.")
        for name in values:
            self.edit(Edit(self.step, "constant", name, getattr(changed, name)))

    def edit(self, edit: Edit) -> None:
        """Make an edit at this step. Whatever came after this step is dropped: the run branches."""
        if edit.kind == "weight" and not np.abs(edit.value[1]).max() <= LARGEST_WEIGHT:
            raise InputError(f"A weight is a number within ±{LARGEST_WEIGHT:,.0f}: type another.")
        if edit.kind == "constant" and self.settings.about(edit.name).shows_only:
            return self._show(edit.name, edit.value)
        edit = edit._replace(step=self.step)
        kept = [old for old in self.edits if old.step <= self.step]
        if kept and edit.kind == "constant" and kept[-1][:3] == edit[:3]:
            kept.pop()  # never trained with, so it needs no mark
        edits, before = self.edits, self.snapshot()
        try:
            self.edits = (*kept, edit)
            self._apply_edits()
            if not self.is_finite():
                raise InputError("That change makes the answers overflow: try a smaller value.")
        except InputError:
            self.edits = edits
            self.restore(self.step, before)
            raise
        if self.step < self.end:
            self.leave_ghost(self)
        self.branch(self.step)
        return self._record()

    def _show(self, name: str, value: Any) -> None:
        """A constant that plays no part in learning changes for the whole run at once."""
        self.first_settings = self.first_settings.changed(**{name: value})
        self.edits = tuple(edit for edit in self.edits if edit[1:3] != ("constant", name))
        self.restore(self.step, self.state)

    def branch(self, first: int) -> None:
        """End the run at this step, and forget what was recorded from step `first` on."""
        self.history.forget_from(first)
        self.checkpoints.forget_from(first)
        self.survivors = self.experiment.survivors = self.survivors.until(self.step)
        if self.solved_at is not None and self.solved_at >= first:
            self.solved_at = None
        self.end, self.overflowed = self.step, False

    def restarted(self, **values: Any) -> "Run[Kind]":
        """A new run with today's constants, and any others. Edits to the same data carry over."""
        settings = self.settings.changed(**values)
        if self.data and "data" in values:
            raise InputError("A run keeps the data that it was given: start a new one for others.")
        same_data, data_edits = self._keeps_data(settings), self.data_edits_for(settings)
        edits = tuple(edit._replace(step=0) for edit in data_edits)
        run = Run(self.kind, settings, self.data, edits, lesson=self.lesson)
        if same_data and run.experiment.error_name == self.experiment.error_name:
            run.ghosts = self.ghosts
            run.leave_ghost(self)
        return run

    def data_edits_for(self, settings: Settings) -> tuple[Edit, ...]:
        """The edits to the data so far, if they mean anything under these settings."""
        return self.experiment.data_edits if self._keeps_data(settings) else ()

    def _keeps_data(self, settings: Settings) -> bool:
        changed = [name for name, value in settings if value != getattr(self.settings, name)]
        return not any(settings.about(name).picks_data for name in changed)

    @property
    def starting_edits(self) -> tuple[Edit, ...]:
        """The weights that a person set before the first step."""
        return tuple(edit for edit in self.edits if edit.step == 0 and edit.kind == "weight")

    def replayed(self, *more: Edit) -> "Run[Kind]":
        """The same start again, with the starting weights that a person set, and any `more`."""
        run = self.restarted()
        for edit in {edit.value[0]: edit for edit in (*self.starting_edits, *more)}.values():
            run.edit(edit)
        return run

    def advised(self, remedy: Remedy) -> "Run[Kind]":
        """Another run, which follows the advice on the same data: from this step, if it can."""
        if remedy.afresh or not all(self.settings.about(name).live for name in remedy.changes):
            return self.restarted(**remedy.changes)
        run = self.copy()
        run.change(**remedy.changes)
        return run

    def leave_ghost(self, other: "Run[Kind]") -> None:
        """Keep `other`'s error curve and trail, to compare with."""
        if other.end:
            steps, errors = other.history.curve("error", 250)
            weights = np.zeros((len(steps), 0))
            if "weights" in other.state and first_net(other.state).size <= MOST_GHOST_WEIGHTS:
                weights = np.array([first_net(other.checkpoints.at_or_before(s)[1]) for s in steps])
            self.ghosts = (*self.ghosts, Ghost(steps, errors, weights))[-MOST_GHOSTS:]

    def diagnose(self) -> Diagnosis:
        edited = max((edit.step for edit in self.edits if edit.step <= self.step), default=0)
        since = max(milestone(self.step), next_test(edited - 1))
        step, measures = self.history.at_or_before(min(since, self.step))
        overflowed = self.overflowed and self.step == self.end
        earlier = Earlier(max(step, edited), np.array([measures["error"]]), overflowed)
        with np.errstate(all="ignore"):
            diagnosis = self.experiment.diagnose(earlier)
        if not overflowed:
            return diagnosis
        finding = "Diverged: the next step overflows, so these are the last finite weights."
        return Diagnosis.of(Cause.DIVERGED, finding, diagnosis.remedy)

    def result(self) -> dict[str, Any]:
        """How the run stands at this step, measured on every example."""
        with np.errstate(all="ignore"):
            measures = _first(self.experiment.report())
        solved, solved_at = bool(measures["solved"]), self.solved_at
        if solved_at is None or solved_at > self.step:
            solved_at = self.step if solved else None
        return {
            "sketch": self.kind.name,
            "steps": self.step,
            "solved": solved,
            "solved_at": solved_at,
            "error": measures["error"],
            "accuracy": measures.get("accuracy"),
            "test_accuracy": measures.get("test_accuracy"),
            "test_error": measures.get("test_error"),
            "examples": self.experiment.examples,
        } | self.experiment.comparison()

    def settings_at(self, step: int) -> Settings:
        made = (edit for edit in self.edits if edit.kind == "constant" and edit.step <= step)
        asked = self.first_settings, {edit.name: edit.value for edit in made}
        if asked != self._last_settings[0]:  # checking them takes as long as ten steps
            self._last_settings = asked, asked[0].changed(**asked[1])
        return self._last_settings[1]

    def snapshot(self) -> State:
        return {name: array.copy() for name, array in self.state.items()}

    def restore(self, step: int, state: State) -> None:
        """Stand at `step` with this state, under the settings and data of that step."""
        recipe = (self.settings_at(step), self._data_edits(step))
        if recipe != self._recipe:
            self.experiment, self._recipe = self._build(recipe), recipe
        self.experiment.restore(step, state)
        self._measures = None

    def begin_at(self, step: int, state: State, solved_at: int | None) -> None:
        """Forget every step, and go on from this state as if training had led to it."""
        self.restore(step, state)
        self.history, self.checkpoints = History(), Records[State](2)
        self.checkpoints.add(step, self.snapshot())
        self.end, self.solved_at, self.overflowed = step, solved_at, False
        self._record()

    def copy(self) -> Self:
        """A run that goes its own way from here. The two share their checkpoints' arrays."""
        twin = copy.copy(self)
        twin.history, twin.checkpoints = self.history.copy(), self.checkpoints.copy()
        twin.survivors = self.survivors.until(inf)
        twin.experiment = twin._build(self._recipe)
        twin.experiment.restore(self.step, self.state)
        return twin

    def _train(self, stop: int, deadline: float) -> None:
        """Train to `stop`, leaving checkpoints on the way."""
        gap = max(STRETCH, self.checkpoints.spacing)
        for pause in [*range((self.step // gap + 1) * gap, stop, gap), stop]:
            self.experiment.train_until(pause, deadline)
            if self.step < pause:
                break
            if pause < stop and self.checkpoints.wants(pause):
                self.checkpoints.add(pause, self.snapshot())

    def _data_edits(self, step: int) -> tuple[Edit, ...]:
        return tuple(edit for edit in self.edits if edit.kind == "data" and edit.step <= step)

    def _build(self, recipe: tuple[Settings, tuple[Edit, ...]], blank: bool = True) -> Kind:
        settings, data_edits = recipe
        seeds = np.array([settings.seed])
        return self.kind(settings, self.data, seeds, data_edits, self.survivors, blank)

    def _apply_edits(self) -> None:
        self.restore(self.step, self.state)
        for edit in self.edits:
            if edit.step == self.step and edit.kind == "weight":
                self.state["weights"][..., edit.value[0]] = edit.value[1]

    def _arrive(self) -> bool:
        """Apply this step's edits and, if the step is new, record it. False on an overflow."""
        self._measures = None
        if any(edit.step == self.step for edit in self.edits):
            self._apply_edits()
        if self.step > self.end or not self.history.steps:
            if not self.is_finite():
                return False
            self.end = self.step
            self._record()
        return True

    def _record(self) -> None:
        step = self.step
        if is_test(step):
            if self.solved_at is None and self.measures["solved"]:
                self.solved_at = step
            if self.history.wants(step):
                self.history.add(step, self.measures)
        if (is_test(step) or step % STRETCH == 0) and self.checkpoints.wants(step):
            self.checkpoints.add(step, self.snapshot())

    def is_finite(self) -> bool:
        floats = [array.ravel("K") for array in self.state.values() if array.dtype.kind == "f"]
        return bool(np.isfinite(np.concatenate([list(self.measures.values()), *floats])).all())

    def _return_to_last_finite(self) -> None:
        overflow = self.step
        self.checkpoints.forget_from(self.end + 1)
        self.restore(*self.checkpoints.at_or_before(self.end))
        self.seek(self.end)
        while self.step < overflow:
            state = self.snapshot()
            self.experiment.train_until(self.step + 1)
            if not self._arrive():
                self.restore(self.end, state)
                break
        self.overflowed = True


def _first(measures: Measures) -> dict[str, float]:
    return {name: float(np.asarray(values).item(0)) for name, values in measures.items()}

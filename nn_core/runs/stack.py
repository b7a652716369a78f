"""Starts at one step, as plain values that can be cut up and sent to other processes."""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Any, Generic, NamedTuple

import numpy as np

from nn_core.data import Array, Data
from nn_core.runs.diagnosis import Earlier
from nn_core.runs.experiment import Edit, Measures, State
from nn_core.runs.run import Kind
from nn_core.runs.schedule import RUNGS, is_test, next_test
from nn_core.runs.settings import Settings


@dataclass(frozen=True, eq=False)
class Recipe(Generic[Kind]):
    """What all the starts share."""

    kind: type[Kind]
    settings: Settings
    data: Data
    data_edits: tuple[Edit, ...]

    @cached_property
    def solo(self) -> Kind:
        """One start, untrained: for its limits, its sizes and its words."""
        return self.kind(self.settings, self.data, np.array([self.settings.seed]), self.data_edits)

    @cached_property
    def pickled(self) -> bytes:
        """Empty if it cannot be sent, as when an own sketch holds an open file."""
        from loky.backend.reduction import dumps

        try:
            return bytes(dumps((self.kind, self.settings, self.data, self.data_edits)))
        except (TypeError, pickle.PicklingError):
            return b""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.pickled,)


@lru_cache(maxsize=4)  # so that a worker splits and scales a table only once
def _unpickled(pickled: bytes) -> Recipe[Any]:
    return Recipe(*pickle.loads(pickled))


@dataclass(frozen=True)
class Stack(Generic[Kind]):
    recipe: Recipe[Kind]
    seeds: Array
    varied: Mapping[str | int, Array]  # each start's value of a constant, or of a starting weight
    steps: int
    state: State  # each array flattened to (starts, numbers); empty before the first round

    def part(self, rows: Array | slice) -> "Stack[Kind]":
        varied = {name: values[rows] for name, values in self.varied.items()}
        state = {name: array[rows] for name, array in self.state.items()}
        return Stack(self.recipe, self.seeds[rows], varied, self.steps, state)

    def experiments(self) -> Iterator[tuple[slice, Kind]]:
        """The starts as experiments, a few at a time: as many as suits their size."""
        count = len(self.seeds)
        parts = -(-count // self.recipe.solo.stack_size)
        for index in range(parts):
            rows = slice(count * index // parts, count * (index + 1) // parts)
            yield rows, self.part(rows)._experiment()

    def _experiment(self) -> Kind:
        recipe, varied = self.recipe, self.varied.items()
        columns = {name: values[:, None] for name, values in varied if isinstance(name, str)}
        settings = recipe.settings.model_copy(update=columns)
        given = (settings, recipe.data, self.seeds, recipe.data_edits)
        experiment = recipe.kind(*given, blank=bool(self.state))
        for index, values in varied:
            if isinstance(index, int):
                experiment.state["weights"].T[index] = values
        if self.state:
            shaped = {k: self.state[k].reshape(like.shape) for k, like in experiment.state.items()}
            experiment.restore(self.steps, shaped)
        return experiment


class Progress(NamedTuple):
    """What a round of training found. Arrays have a row a start."""

    state: State
    solved: Array
    solved_at: Array  # the first test of this round that a start passed, or -1
    counts: Counter[int]  # how many were solved at each test
    errors: dict[int, Array]  # at each rung, to judge progress against
    seconds: float  # spent on steps, as opposed to setting up


@np.errstate(all="ignore")
def advance(stack: Stack[Any], goal: int, until_solved: bool) -> Progress:
    """Train to `goal`. With `until_solved`, each start is kept as it was when it was solved."""
    count, seconds = len(stack.seeds), 0.0
    solved, solved_at = np.zeros(count, bool), np.full(count, -1)
    state: State = {}
    counts, errors = Counter[int](), dict[int, Array]()

    def keep(experiment: Any, rows: slice, chosen: Array) -> None:
        for name, array in experiment.state.items():
            flat = array.reshape(len(chosen), -1)
            if name not in state:
                state[name] = np.empty((count, flat.shape[1]), flat.dtype)
            state[name][rows][chosen] = flat[chosen]

    for rows, experiment in stack.experiments():
        began, first = perf_counter(), solved_at[rows]
        while True:
            experiment.train_until(min(goal, next_test(experiment.steps)))
            step, now = experiment.steps, np.ravel(experiment.are_solved())
            if is_test(step) and now.any() and (fresh := now & (first < 0)).any():
                first[fresh] = step
                if until_solved:
                    keep(experiment, rows, fresh)
            solved[rows] = now | (first >= 0) if until_solved else now
            counts[step] += int(np.count_nonzero(solved[rows]))
            if step == 0 or step in RUNGS:
                errors.setdefault(step, np.zeros(count))[rows] = experiment.measure()["error"]
            if step >= goal:
                break
        seconds += perf_counter() - began
        keep(experiment, rows, (first < 0) | (not until_solved))
    return Progress(state, solved, solved_at, counts, errors, seconds)


@np.errstate(all="ignore")
def causes_of(stack: Stack[Any], earlier: Earlier) -> list[str]:
    causes = []
    for rows, experiment in stack.experiments():
        causes += experiment.causes(Earlier(earlier.step, earlier.error[rows]))
    return causes


@np.errstate(all="ignore")
def reports_of(stack: Stack[Any]) -> list[Measures]:
    return [experiment.report() for _, experiment in stack.experiments()]


def outputs_of(stack: Stack[Any], inputs: Array) -> Array:
    """(starts, rows, outputs), for experiments that learn points."""
    return np.concatenate([each.outputs(inputs, slice(None)) for _, each in stack.experiments()])

"""Many starts at each of many settings. A cell is exactly `Starts` with that cell's settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np

from nn_core.data import Array, Data
from nn_core.errors import InputError, require_memory
from nn_core.runs import workers
from nn_core.runs.batches import Batch, Batches, cut_up, work_of
from nn_core.runs.experiment import Edit, Experiment
from nn_core.runs.outcomes import Estimate, Outcomes, median, share
from nn_core.runs.settings import Settings
from nn_core.runs.stack import Recipe, Stack
from nn_core.runs.starts import Starts

MOST_CELLS, MOST_STARTS = 2500, 2_000_000
MOST_WORK = 3e12  # numbers: an hour or more on two cores
Setup = tuple[Settings, Data, tuple[Edit, ...]]


class Axis(NamedTuple):
    name: str  # a constant's field
    values: tuple[Any, ...]


class Grid:
    """The cells of a sweep, row by row: the first axis runs across, and any second one up."""

    def __init__(
        self,
        kind: type[Experiment[Any]],
        axes: Sequence[Axis],
        set_up: Callable[[Mapping[str, Any]], Setup],
    ) -> None:
        """`set_up` gives the settings, data and data edits that go with a cell's values."""
        names, sizes = [axis.name for axis in axes], [len(axis.values) for axis in axes]
        if prod(sizes) > MOST_CELLS:
            raise InputError(
                f"This sweep has {prod(sizes):,} cells, over the limit of {MOST_CELLS:,}: "
                "give fewer values."
            )
        self.kind, self.axes = kind, tuple(axes)
        rows = product(*(axis.values for axis in reversed(axes)))
        self.values = [dict(zip(names, reversed(row), strict=True)) for row in rows]
        self.settings: list[Settings] = []
        # Cells that differ only in `per_net` constants, or in their seed, train as one stack.
        self.own = [n for n in names if n == "seed" or kind.settings_type.about(n).per_net]
        groups: dict[Any, tuple[Recipe[Any], list[int]]] = {}
        for cell, values in enumerate(self.values):
            setup = set_up(values)
            self.settings.append(setup[0])
            shared = tuple(value for name, value in values.items() if name not in self.own)
            groups.setdefault(shared, (Recipe(kind, *setup), []))[1].append(cell)
        self.groups = list(groups.values())
        self.solo = self.groups[0][0].solo

    def work(self, starts: int, steps: int | None) -> float:
        return sum(
            work_of(recipe, starts * len(cells), recipe.solo.limit if steps is None else steps)
            for recipe, cells in self.groups
        )


class Measure(NamedTuple):
    """Something to compare cells by."""

    name: str  # its array in `Outcomes`
    better: int  # +1 if more is better, and -1 if less is
    is_share: bool


TEST_ACCURACY, SOLVED = Measure("test_accuracy", 1, True), Measure("solved", 1, True)
STEPS, ERROR = Measure("solved_at", -1, False), Measure("error", -1, False)
MEASURES = (TEST_ACCURACY, SOLVED, STEPS, ERROR)  # in the order that they matter


class Ranking(NamedTuple):
    measure: Measure
    scores: Estimate  # one for each cell
    order: Array  # the cells that have a score, best first
    rivals: Array  # the other cells whose intervals overlap the best one's

    @property
    def tells_apart(self) -> bool:
        return len(self.rivals) < len(self.order) - 1


class Sweep(Batches[Outcomes]):
    def __init__(self, grid: Grid, starts: int, stops: Sequence[int] = ()) -> None:
        """The cells are measured at each of the `stops`. With none, each start trains until it
        is solved or reaches its limit.
        """
        self.grid, self.starts, cells = grid, starts, len(grid.values)
        limit = max(recipe.solo.limit for recipe, _ in grid.groups)
        work = grid.work(starts, stops[-1] if stops else None)
        if (excess := max(work / MOST_WORK, cells * starts / MOST_STARTS)) > 1:
            raise InputError(
                f"This sweep is {cells:,} cells of {starts:,} starts, {cells * starts:,} nets to "
                f"{grid.solo.step_name} {max(stops, default=limit):,}, which is {excess:,.1f} "
                "times the limit: ask for fewer values, starts or steps."
            )
        super().__init__(stops or [limit], not stops, work, bool(grid.groups[0][0].pickled))
        self.together, self.batches = len(stops) > 1, []
        for recipe, members in grid.groups:
            self.batches += self._batches(recipe, members)
        self._found = np.full((len(self.stops), len(Outcomes._fields), cells * starts), np.nan)
        self._counts = np.zeros((len(self.stops), cells), int)  # of the starts measured so far
        self._ranking = lru_cache(maxsize=16)(self._rank)

    def _batches(self, recipe: Recipe[Any], cells: list[int]) -> list[Batch]:
        def each(name: str) -> Array:
            return np.repeat([getattr(self.grid.settings[c], name) for c in cells], self.starts)

        count, groups = len(cells) * self.starts, len(self.grid.groups)
        if self.together:  # every start is then held at once
            size = sum(array.nbytes for array in recipe.solo.state.values())
            require_memory(2 * groups * count * size, "compare smaller nets")
        offsets = np.tile(np.arange(self.starts), len(cells))
        varied: dict[str | int, Array] = {
            name: each(name) for name in self.grid.own if name != "seed"
        }
        stack = Stack(recipe, each("seed") + offsets, varied, 0, {})
        multiple = max(1, workers.cores() // groups) if self.remote else 1
        batches = cut_up(stack, np.repeat(cells, self.starts) * self.starts + offsets, multiple)
        for batch in batches if self.until_solved else ():
            batch.limit = recipe.solo.limit
        return batches

    @staticmethod
    def look(starts: Starts[Any], until_solved: bool) -> Outcomes:
        return starts.outcomes(ever=until_solved)

    def keep(self, batch: Batch, step: int, found: Outcomes) -> None:
        stop = self.stops.index(step)
        self._found[stop][:, batch.rows] = found
        np.add.at(self._counts[stop], batch.rows // self.starts, 1)

    def train(self) -> Self:
        self.work()
        return self

    def finished(self, stop: int = -1) -> Array:
        """True for each cell whose starts have all been measured at this stop."""
        return self._counts[stop] == self.starts

    def outcomes(self, stop: int = -1) -> Outcomes:
        """Arrays of (cells, starts)."""
        return Outcomes(*self._found[stop].reshape(len(Outcomes._fields), -1, self.starts))

    def over_time(self, measure: Measure, stop: int, cells: list[int]) -> Array:
        """(cells, stops): their scores at each stop up to this one."""
        found = self._found[: stop + 1].reshape(stop + 1, len(Outcomes._fields), -1, self.starts)
        return self.scores(measure, Outcomes(*found[:, :, cells].swapaxes(0, 1))).value.T

    def scores(self, measure: Measure, found: Outcomes) -> Estimate:
        """A median of steps counts only where most starts were solved, or the lucky few would
        make a poor setting look quick.
        """
        values = getattr(found, measure.name)
        if measure is SOLVED:
            return share(values.sum(axis=-1), self.starts)
        if measure is STEPS:
            few = np.isnan(values).mean(axis=-1, keepdims=True) > 0.5
            values = np.where(few, np.nan, values)
        return median(values)

    def ranking(self, stop: int = -1, measure: Measure | None = None) -> Ranking:
        """By this measure, or else by the first that tells the cells apart."""
        done = int(self.finished(stop).sum())
        if measure:
            return self._ranking(stop, measure, done)
        rankings = [self._ranking(stop, each, done) for each in MEASURES]
        solved = self._ranking(stop, SOLVED, done)
        usual = solved if np.nansum(solved.scores.value) else rankings[-1]
        return next((ranking for ranking in rankings if ranking.tells_apart), usual)

    def _rank(self, stop: int, measure: Measure, done: int) -> Ranking:
        found = self.outcomes(stop)
        scores = Estimate(*np.where(self.finished(stop), self.scores(measure, found), np.nan))
        # Between equals, the one that was solved sooner comes first, and then the less wrong.
        ties = [median(found.error).value, median(found.solved_at).value]
        order = np.lexsort([*ties, -measure.better * scores.value])
        order = order[~np.isnan(scores.value[order])]
        best, others = order[:1], order[1:]
        overlap = (scores.low[others] <= scores.high[best]) & (
            scores.high[others] >= scores.low[best]
        )
        return Ranking(measure, scores, order, others[overlap])

    def result(self) -> dict[str, Any]:
        """What `nnsketch sweep --json` prints. Cells that are not finished are left out."""
        found, cells = self.outcomes(), []
        for cell in np.flatnonzero(self.finished()):
            values = self.grid.settings[cell].model_dump(mode="json")
            named = {axis.name: values[axis.name] for axis in self.grid.axes}
            cells.append({"values": named} | Outcomes(*(a[cell] for a in found)).summary())
        return {
            "sketch": self.grid.kind.name,
            "starts": self.starts,
            "steps": None if self.until_solved else self.stops[-1],
            "complete": bool(self.finished().all()),
            "cells": cells,
        }

"""Many starts of one experiment. Start k is exactly the run with seed `seed + k`."""

from math import inf, sqrt
from time import perf_counter
from typing import Any, Generic, Self

import numpy as np

from nn_core.data import Array, Data
from nn_core.errors import require_memory
from nn_core.runs.experiment import Earlier, Edit
from nn_core.runs.records import History
from nn_core.runs.run import Kind
from nn_core.runs.schedule import RUNGS, is_test, milestone, next_test, train_until
from nn_core.runs.settings import Settings


def interval(solved: int, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share.

    >>> [round(end, 3) for end in interval(81, 263)]
    [0.255, 0.366]
    """
    z = 1.959964
    centre, reach = solved + z * z / 2, z * sqrt(solved * (count - solved) / count + z * z / 4)
    low, high = (centre - reach) / (count + z * z), (centre + reach) / (count + z * z)
    return (low if solved else 0.0, high if solved < count else 1.0)


class Starts(Generic[Kind]):
    """Starts trained side by side, in stacks of the size that suits the experiment."""

    def __init__(
        self,
        kind: type[Kind],
        count: int,
        settings: Settings | None = None,
        data: Data = None,
        data_edits: tuple[Edit, ...] = (),
    ) -> None:
        self.settings = settings or kind.settings_type()
        self.kind, self.count, self.data, self.data_edits = kind, count, data, data_edits
        self.seeds = self.settings.seed + np.arange(count)
        self.end = 0  # the furthest step reached
        self._size = self._stack(self.seeds[:1]).stack_size
        self._begin()

    @property
    def done(self) -> bool:
        """Every start has been solved at some step."""
        return bool(self.solved_at.min() >= 0)

    @property
    def error(self) -> Array:
        """Each start's error now."""
        return np.hstack([self.error_in(index) for index in range(len(self.stacks))])

    def error_in(self, index: int) -> Array:
        with np.errstate(all="ignore"):
            return np.array(self.stacks[index].measure()["error"], float, ndmin=1)

    def seek(self, goal: int, deadline: float = inf, until_solved: bool = False) -> None:
        """Train to step `goal`, or until `time.perf_counter` passes `deadline`."""
        if goal < self.step:
            self._begin()
        with np.errstate(all="ignore"):
            while self.step < goal and not (until_solved and self.done):
                stop = max(min(goal, next_test(self.step)), self.stacks[0].steps)
                for index, stack in enumerate(self.stacks):
                    if self._measured[index] < stop:
                        if not train_until(stack, stop, deadline):
                            return
                        self._measure(index)
                        if perf_counter() > deadline and stack is not self.stacks[-1]:
                            return
                self._record(stop)
                if perf_counter() > deadline:
                    return

    def train(self, steps: int | None = None) -> Self:
        """Take exactly `steps` more steps or, without it, train until all are solved."""
        more = self.stacks[0].limit if steps is None else steps
        self.seek(self.step + more, until_solved=steps is None)
        return self

    def causes(self) -> list[str]:
        """For each start: "solved", "learning", or why it is failing."""
        return [cause for index in range(len(self.stacks)) for cause in self.causes_in(index)]

    def causes_in(self, index: int) -> list[str]:
        since = milestone(self.step)
        with np.errstate(all="ignore"):
            return self.stacks[index].causes(Earlier(since, self._errors[since][self._part(index)]))

    def result(self, ever: bool = False) -> dict[str, Any]:
        """The share that is solved now or, with `ever`, that was solved at some step."""
        solved_at = np.where(self.solved & (self.solved_at < 0), self.step, self.solved_at)
        times = solved_at[solved_at >= 0]
        solved = len(times) if ever else int(self.solved.sum())
        return {
            "sketch": self.kind.name,
            "starts": self.count,
            "steps": self.step,
            "solved_share": solved / self.count,
            "interval": list(interval(solved, self.count)),
            "median_solved_at": float(np.median(times)) if len(times) else None,
        }

    def _stack(self, seeds: Array) -> Kind:
        return self.kind(self.settings, self.data, seeds, self.data_edits)

    def _part(self, index: int) -> slice:
        return slice(index * self._size, (index + 1) * self._size)

    def _begin(self) -> None:
        parts = [
            self.seeds[first : first + self._size] for first in range(0, self.count, self._size)
        ]
        first = self._stack(parts[0])
        require_memory(first.footprint * len(parts), "ask for fewer starts")
        self.stacks = [first, *map(self._stack, parts[1:])]
        self.solved = np.zeros(self.count, bool)
        self.solved_at = np.full(self.count, -1)  # -1 until a start is first solved
        self.history = History()  # of the share that is "solved"
        self._errors: dict[int, Array] = {}
        self._measured = [0] * len(parts)
        with np.errstate(all="ignore"):
            for index in range(len(parts)):
                self._measure(index)
        self._record(0)

    def _measure(self, index: int) -> None:
        stack, part = self.stacks[index], self._part(index)
        self.solved[part] = stack.are_solved()
        self._measured[index] = stack.steps
        if is_test(stack.steps):
            self.solved_at[part][self.solved[part] & (self.solved_at[part] < 0)] = stack.steps

    def _record(self, step: int) -> None:
        self.step, self.end = step, max(step, self.end)
        if step == 0 or step in RUNGS:
            self._errors[step] = self.error
        if is_test(step) and self.history.wants(step):
            self.history.add(step, {"solved": np.count_nonzero(self.solved) / self.count})

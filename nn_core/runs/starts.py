"""Many starts of one experiment. Start k is exactly the run with seed `seed + k`."""

from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from nn_core.data import Array, Data
from nn_core.errors import require_memory
from nn_core.runs import workers
from nn_core.runs.diagnosis import Cause, Earlier
from nn_core.runs.experiment import Edit
from nn_core.runs.outcomes import Outcomes, share
from nn_core.runs.records import History
from nn_core.runs.run import Kind
from nn_core.runs.schedule import is_test, milestone
from nn_core.runs.settings import Settings
from nn_core.runs.stack import Progress, Recipe, Stack, advance, causes_of, reports_of

Found = TypeVar("Found")
WORTH_SHARING = 1e-4  # seconds a step: below this it is all overhead, which sharing would not cut
PIPE_SPEED = 1e8  # bytes a second, to a worker and back


def interval(solved: int, count: int) -> tuple[float, float]:
    """The 95% interval for a share."""
    _, low, high = share(solved, count)
    return float(low), float(high)


class Round(NamedTuple):
    """Training that is under way."""

    goal: int
    shares: list[Array]  # the starts that each future has
    futures: list[Future[Progress]]


class Starts(Generic[Kind]):
    """Starts train in rounds, side by side in wide stacks and, if there is enough to do, on
    every core. Neither the rounds nor the workers have any effect on the results.
    """

    _round: Round | None
    _dropping: bool  # whether solved starts drop out

    def __init__(
        self,
        kind: type[Kind],
        count: int,
        settings: Settings | None = None,
        data: Data = None,
        data_edits: tuple[Edit, ...] = (),
        *,
        seeds: Array | None = None,
        varied: Mapping[str | int, Array] = {},
        processes: int | None = None,
        pace: float = 2.0,
    ) -> None:
        """`varied` gives each start its own value of a `per_net` constant, by name, or of a
        starting weight, by index. `processes` is how many to share the work among, if not to go
        by its size; 1 is this process alone. `pace` is the seconds that a worker's round should
        take; work that is over in a third of that starts no worker.
        """
        self.recipe = Recipe(kind, settings or kind.settings_type(), data, data_edits)
        self.count, self.processes, self.pace, self._varied = count, processes, pace, varied
        self.seeds = self.settings.seed + np.arange(count) if seeds is None else seeds
        size = sum(array.nbytes for array in self.solo.state.values())
        require_memory(4 * count * size, "ask for fewer starts")
        self.end = 0  # the furthest step reached
        self._step_seconds = self._spent = 0.0
        self._begin()

    @classmethod
    def of(cls, stack: Stack[Kind]) -> Self:
        """The starts of an untrained stack, for this process alone."""
        recipe, seeds = stack.recipe, stack.seeds
        shared = (recipe.settings, recipe.data, recipe.data_edits)
        return cls(recipe.kind, len(seeds), *shared, seeds=seeds, varied=stack.varied, processes=1)

    @property
    def kind(self) -> type[Kind]:
        return self.recipe.kind

    @property
    def settings(self) -> Settings:
        return self.recipe.settings

    @property
    def solo(self) -> Kind:
        return self.recipe.solo

    @property
    def step(self) -> int:
        return self.stack.steps

    @property
    def done(self) -> bool:
        """Every start has been solved at some step."""
        return bool(self.solved_at.min() >= 0)

    @property
    def remote(self) -> bool:
        """Whether workers do the training."""
        return (self.processes or 1) > 1 and bool(self.recipe.pickled)

    @property
    def earlier(self) -> Earlier:
        since = milestone(self.step)
        return Earlier(since, self._errors[since])

    @property
    def error(self) -> Array:
        """Each start's error now."""
        return self.measures()["error"]

    def seek(self, goal: int, deadline: float = inf, until_solved: bool = False) -> None:
        """Train to step `goal`, or until `time.perf_counter` passes `deadline`.

        With `until_solved`, a start drops out when it is solved, just as its solo run would stop.
        """
        if goal < self.step or (self._dropping and not until_solved):
            self._begin()
        if self._round and (self._round.goal > goal or self._dropping != until_solved):
            self._round = None
        self._dropping = until_solved
        while self.step < goal and not (until_solved and self.done):
            began = perf_counter()
            self._round = self._round or self._send(self._plan(goal, deadline - began))
            self._spent += perf_counter() - began
            if wait(self._round.futures, min(deadline - perf_counter(), 1)).not_done == set():
                self._collect(self._round)
            if perf_counter() > deadline:
                break

    def train(self, steps: int | None = None) -> Self:
        """Take exactly `steps` more steps or, without it, train until all are solved."""
        more = self.solo.limit if steps is None else steps
        self.seek(self.step + more, until_solved=steps is None)
        return self

    def measures(self) -> dict[str, Array]:
        """Each start's error, accuracy and so on, measured on every example."""
        parts = [part for some in self._each(reports_of) for part in some]
        found = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}
        return found | {"solved": self.solved}

    def causes(self) -> list[str]:
        """For each start: "solved", "learning", or why it is failing."""
        causes, rows = np.full(self.count, Cause.SOLVED, object), np.flatnonzero(~self.solved)
        earlier = self.earlier._replace(error=self.earlier.error[rows])
        causes[rows] = causes_of(self.stack.part(rows), earlier)
        return causes.tolist()

    def outcomes(self, ever: bool = False, measured: bool = True) -> Outcomes:
        """Who is solved now or, with `ever`, was solved at some step. Measuring can be slow."""
        solved_at = np.where(self.solved_at >= 0, self.solved_at, np.nan)
        solved_at[self.solved & np.isnan(solved_at)] = self.step
        found, unknown = self.measures() if measured else {}, np.full(self.count, np.nan)
        return Outcomes(
            ~np.isnan(solved_at) if ever else self.solved.copy(),
            solved_at,
            np.fmin(found["error"], inf, dtype=float) if found else unknown,
            np.asarray(found.get("test_accuracy", unknown), float),
        )

    def result(self, ever: bool = False, measured: bool = True) -> dict[str, Any]:
        """The share that is solved, and the medians of the `outcomes`."""
        about = {"sketch": self.kind.name, "starts": self.count, "steps": self.step}
        return about | self.outcomes(ever, measured).summary()

    def _begin(self) -> None:
        self.stack = Stack(self.recipe, self.seeds, self._varied, 0, {})
        self.solved = np.zeros(self.count, bool)
        self.solved_at = np.full(self.count, -1)  # -1 until a start is first solved
        self.history = History()  # of the share that is "solved"
        self._errors: dict[int, Array] = {}
        self._dropping, self._round_steps, self._round = False, 1, None
        self._collect(self._send(0))

    def _plan(self, goal: int, seconds_left: float) -> int:
        """Where the next round ends. Work that proves to be long is handed to workers."""
        ahead = self._step_seconds * (goal - self.step)
        long = self._spent + ahead > self.pace / 3 and self._spent > self.pace / 30
        sending = sum(array.nbytes for array in self.stack.state.values()) / PIPE_SPEED
        if (
            self.processes is None
            and long
            and self._step_seconds > WORTH_SHARING
            and self.count > 1
            and (ahead > sending or self._step_seconds > self.pace / 10)
        ):
            self.processes = workers.cores()
        seconds = self.pace if self.remote else min(self.pace / 20, seconds_left)
        steps = min(seconds / max(self._step_seconds, 1e-9), 8 * self._round_steps)
        if self._dropping:  # often enough that few are trained in vain
            steps = min(steps, 2 + self.step // 4)
        return min(goal, self.step + max(1, int(steps)))

    def _shares(self, rows: Array) -> list[Array]:
        return np.array_split(rows, min(len(rows), self.processes or 1))

    def _each(self, function: Callable[[Stack[Kind]], Found]) -> list[Found]:
        parts = map(self.stack.part, self._shares(np.arange(self.count)))
        futures = [workers.submit(function, part, remote=self.remote) for part in parts]
        return [future.result() for future in futures]

    def _send(self, goal: int) -> Round:
        shares = self._shares(np.flatnonzero((self.solved_at < 0) | (not self._dropping)))
        jobs = [(advance, self.stack.part(rows), goal, self._dropping) for rows in shares]
        return Round(
            goal, shares, [workers.submit(*job, remote=goal > 0 and self.remote) for job in jobs]
        )

    def _collect(self, finished: Round) -> None:
        self._round, state, counts = None, self.stack.state, Counter[int]()
        results = [future.result() for future in finished.futures]
        dropped = self.count - sum(map(len, finished.shares))
        for rows, progress in zip(finished.shares, results, strict=True):
            for name, array in progress.state.items():
                if name not in state:
                    state[name] = np.empty((self.count, array.shape[1]), array.dtype)
                state[name][rows] = array
            for step, errors in progress.errors.items():
                self._errors.setdefault(step, np.zeros(self.count))[rows] = errors
            before, self.solved[rows] = self.solved_at[rows], progress.solved
            self.solved_at[rows] = np.where(before < 0, progress.solved_at, before)
            counts.update(progress.counts)
        if steps := finished.goal - self.step:
            seconds = max(progress.seconds for progress in results)
            self._step_seconds = seconds / steps
            self._round_steps = max(steps, self._round_steps)
        last = finished.goal
        if self._dropping and self.done:
            last = max(self.step, int(self.solved_at.max()))
        for step, count in counts.items():
            if step <= last and is_test(step) and self.history.wants(step):
                self.history.add(step, {"solved": (count + dropped) / self.count})
        self.stack, self.end = replace(self.stack, steps=last), max(last, self.end)

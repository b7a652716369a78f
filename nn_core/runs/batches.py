"""More starts than one stack holds, trained in short turns by whichever worker is free."""

import pickle
from bisect import bisect_left
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from nn_core.data import Array
from nn_core.runs import workers
from nn_core.runs.schedule import DENSE_STEPS, SPARSE_GAP
from nn_core.runs.stack import Recipe, Stack
from nn_core.runs.starts import Starts

Found = TypeVar("Found")
TURN_SECONDS = 0.25  # so that workers are soon free for other work, when the question changes
STEP_OVERHEAD = 8000  # a step of any stack takes as long as working out this many numbers
LARGEST_TEST = 20_000  # numbers, as large data is tested on a sample
WORTH_SHARING = 1.5e8  # numbers: less is done sooner than a worker starts
FEWEST_STARTS = 16  # in a batch, however large the net
_under_way: set[Future[Any]] = set()  # every turn, wanted still or not


class Task(NamedTuple):
    """What to do in a turn."""

    stops: list[int]
    limit: float
    until_solved: bool
    look: Callable[[Starts[Any], bool], Any]
    peeks: bool
    seconds: float


class Turn(NamedTuple):
    starts: Starts[Any] | bytes  # a worker's are only passed on, so they stay pickled
    step: int
    found: list[tuple[int, Any]]  # at each step that they were looked at


@dataclass(eq=False)
class Batch:
    rows: Array  # which of all the starts these are
    starts: Stack[Any] | Starts[Any] | bytes  # a bare stack, until its first turn
    step: int = -1
    limit: float = inf  # the step at which these give up, if it comes before the goal


def work_of(recipe: Recipe[Any], starts: int, steps: int) -> float:
    """Roughly how many numbers training works out. A core does 200 to 400 million a second."""
    solo, tests = recipe.solo, min(steps, DENSE_STEPS) + steps // SPARSE_GAP
    a_step = starts * solo.numbers_a_step + STEP_OVERHEAD * -(-starts // solo.stack_size)
    return steps * a_step + tests * starts * min(10 * solo.examples, LARGEST_TEST)


def cut_up(stack: Stack[Any], rows: Array, multiple: int = 1) -> list[Batch]:
    """Batches as wide as suits the net, in a number that `multiple` divides."""
    width = max(stack.recipe.solo.stack_size, FEWEST_STARTS)
    count = min(len(rows), multiple * -(-len(rows) // (multiple * width)))
    parts = np.array_split(np.arange(len(rows)), count)
    return [Batch(rows[part], stack.part(part)) for part in parts]


class Batches(Generic[Found]):
    """A subclass fills in `batches`, and says what to `look` for and how to `keep` it."""

    batches: list[Batch]
    together = False  # the batches keep level; otherwise the first ones finish first
    peeks = False  # they are looked at after every turn, and not only at the stops

    def __init__(self, stops: Sequence[int], until_solved: bool, work: float, sent: bool) -> None:
        """`stops` are the steps at which to look, and `work` is what it takes to reach the last.

        The starts can be `sent` to workers, unless they are of an own sketch that cannot.
        """
        self.stops, self.until_solved, self._work = list(stops), until_solved, work * sent
        self._turns: dict[Future[Turn], Batch] = {}

    @staticmethod
    def look(starts: Starts[Any], until_solved: bool) -> Found:
        """Called wherever the starts are trained."""
        raise NotImplementedError

    def keep(self, batch: Batch, step: int, found: Found) -> None:
        raise NotImplementedError

    @property
    def step(self) -> int:
        """The step that every batch has reached; -1 until all have begun."""
        return min(batch.step for batch in self.batches)

    @property
    def remote(self) -> bool:
        return self._work > WORTH_SHARING

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        steps = sum(len(batch.rows) * (batch.step + 1) for batch in self.batches)
        return steps / (self.stops[-1] + 1) / sum(len(batch.rows) for batch in self.batches)

    def work(self, deadline: float = inf, goal: float = inf) -> bool:
        """Train until `time.perf_counter` passes `deadline`, or all have reached step `goal`.

        True while there is more to do.
        """
        goal = min(goal, self.stops[-1])
        while self.step < goal:
            self._send(deadline, goal)
            seconds = min(max(0, deadline - perf_counter()), 1)
            for future in wait(self._turns or _under_way, seconds, FIRST_COMPLETED).done:
                if batch := self._turns.pop(future, None):
                    batch.starts, batch.step, found = future.result()
                    if batch.step == self.stops[-1]:
                        batch.starts = b""  # its memory is needed no more
                    for step, each in found:
                        self.keep(batch, step, each)
                    if self.remote and perf_counter() > deadline:  # workers go on meanwhile
                        self._send(deadline, goal)
            if perf_counter() > deadline:
                break
        return self.step < goal

    def _send(self, deadline: float, goal: float) -> None:
        remote = self._work * goal / max(1, self.stops[-1]) > WORTH_SHARING
        _under_way.difference_update([future for future in _under_way if future.done()])
        free = workers.cores() - len(_under_way) if remote else 1
        seconds = TURN_SECONDS if remote else min(TURN_SECONDS, deadline - perf_counter())
        busy = set(self._turns.values())
        waiting = [batch for batch in self.batches if batch.step < goal and batch not in busy]
        if self.together:
            waiting.sort(key=lambda batch: batch.step)
            seconds /= min(4, max(1, len(waiting) / 4))  # so that a round of them is soon over
        stops = [int(goal)] if self.peeks else self.stops[: bisect_left(self.stops, goal) + 1]
        for batch in waiting[: max(0, free)]:
            ahead = [stop for stop in stops if stop > batch.step]
            if batch.step < 0:  # a first turn is brief, so that there is soon something to show
                ahead = ahead[:2]
            task = Task(ahead, batch.limit, self.until_solved, self.look, self.peeks, seconds)
            future = workers.submit(_turn, batch.starts, task, remote, remote=remote)
            self._turns[future] = batch
            _under_way.add(future)


def _turn(given: Stack[Any] | Starts[Any] | bytes, task: Task, pickled: bool) -> Turn:
    deadline, found = perf_counter() + task.seconds, []
    starts = pickle.loads(given) if isinstance(given, bytes) else given
    starts = Starts.of(starts) if isinstance(starts, Stack) else starts
    for stop in task.stops:
        starts.seek(int(min(stop, task.limit)), deadline, task.until_solved)
        over = (task.until_solved and starts.done) or starts.step == task.limit
        step = stop if over else starts.step
        if step == stop or task.peeks:
            found.append((step, task.look(starts, task.until_solved)))
        if perf_counter() > deadline:
            break
    return Turn(pickle.dumps(starts) if pickled else starts, step, found)

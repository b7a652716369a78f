"""Does a run's seed, with its settings and edits, really give its weights, history and result?

Step 0 is made from the seed. Then each stretch is replayed from one checkpoint to the next, so
that rounding cannot pile up. Where a replay ends up elsewhere, two twins replay the stretch with
their weights nudged by a rounding error, to show how much of the gap rounding can explain.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf, sqrt
from time import perf_counter, process_time
from typing import Any, Literal, NamedTuple

import numpy as np

from nn_core import randomness
from nn_core.arrays import Array
from nn_core.runs.experiment import State
from nn_core.runs.run import Run
from nn_core.runs.shortcuts import Shortcuts

ROUNDING = 1e-6  # of a number, in one step. Over many steps it grows as their square root.
MARGIN = 4  # a gap may be this many times the twins' own
MOST_DRIFT = 0.5  # and this share of how far the weights moved in the stretch
PATIENCE = 120  # seconds of the processor's time, so that waiting on a busy machine costs none
Findings = dict[tuple[str, str], Array]  # what is compared: a part of the run, and a name in it


class Verdict(NamedTuple):
    word: Literal["agrees", "DIFFERS", "UNCONFIRMED"]
    reason: str = ""

    @property
    def passes(self) -> bool:
        return self.word == "agrees"

    def __str__(self) -> str:
        return f"{self.word}: {self.reason}" if self.reason else self.word


@np.errstate(all="ignore")
def check(
    run: Run[Any],
    result: Mapping[str, Any],
    patience: float = PATIENCE,
    shortcuts: Shortcuts | None = None,
) -> Verdict:
    """`result` is what is claimed of its current step. It gives up after `patience` seconds."""
    checker, began, reached = Checker(run, result, shortcuts), process_time(), 0

    def keep_time(step: int) -> None:
        nonlocal reached
        reached, spent = max(reached, step), process_time() - began
        if spent > patience or (spent > patience / 50 and spent * run.end > 3 * patience * reached):
            raise TimeoutError

    if not all(np.array_equal(run.state[k], v) for k, v in checker.states[run.step].items()):
        return Verdict("DIFFERS", f"it holds two sets of weights for step {run.step:,}")
    if result["solved_at"] != run.result()["solved_at"]:
        return Verdict("DIFFERS", "its result does not give its first solved step")
    steps = sorted(checker.states)
    try:
        for first, last in zip([None, *steps], [*steps, run.end], strict=True):
            if not (verdict := checker.stretch(first, last, keep_time)).passes:
                return verdict
    except TimeoutError:
        return Verdict("UNCONFIRMED", f"its {run.end:,} steps would take over {patience:g} s")
    if run.overflowed and not checker.replay.train(1).overflowed:
        return Verdict("DIFFERS", "it does not overflow where it says")
    return Verdict("agrees")


@np.errstate(all="ignore")
def replay_note(run: Run[Any], seconds: float = 0.5) -> list[str]:
    """A warning for a run that is being opened, if a quick replay of its last stretch fails."""
    deadline, (first, _) = (
        perf_counter() + seconds,
        run.checkpoints.at_or_before(max(0, run.step - 1)),
    )

    def keep_time(step: int) -> None:
        if perf_counter() > deadline:
            raise TimeoutError

    with suppress(TimeoutError):
        if not Checker(run, run.result()).stretch(first, run.step, keep_time).passes:
            return [
                "This run replays differently here (another processor, or a changed file). These "
                "are its stored weights and history; rewinding recomputes the steps between."
            ]
    return []


class Checker:
    def __init__(
        self, run: Run[Any], result: Mapping[str, Any], shortcuts: Shortcuts | None = None
    ) -> None:
        self.run, self.result, self.shortcuts = run, result, shortcuts or {}
        self.states = dict(zip(run.checkpoints.steps, run.checkpoints.items, strict=True))
        self.states.setdefault(run.step, run.state)
        self.history = dict(zip(run.history.steps, run.history.items, strict=True))
        survivors = run.survivors.until(inf)
        self.replay = Run(run.kind, run.first_settings, run.data, run.edits, survivors)
        self.fresh = self.replay.snapshot()

    def stretch(self, first: int | None, last: int, keep_time: Callable[[int], None]) -> Verdict:
        """From the checkpoint at `first`, or from the seed, to `last`."""
        start = self.fresh if first is None else self.states[first]
        charted = self.run.history.steps
        steps = charted[bisect_left(charted, first or 0) : bisect_right(charted, last)]
        size = ROUNDING * sqrt(4 + last - (first or 0))
        found = self._replay(first or 0, start, steps, last, keep_time)
        if found is None:
            return Verdict("DIFFERS", f"it overflows before step {last:,}")
        claimed = self._claims(first or 0, steps, last)
        gaps = {
            key: _gap(key, claimed[key], found[key]) - _allowed(key, found[key], size)
            for key in claimed
            if key in found
        }
        if not (wrong := [key for key, gap in gaps.items() if not (gap <= 0).all()]):
            return Verdict("agrees")

        where = "at step 0" if first is None else f"from step {first:,} to {last:,}"
        if ("weights", "exact") in wrong:
            if first is None or all(s in self.run.survivors for s in range(first + 1, last + 1)):
                return Verdict("DIFFERS", f"its weights are not the replay's, {where}")
            return Verdict("UNCONFIRMED", f"other nets survive {where}, and it does not say which")
        twins = [
            self._replay(first or 0, _nudged(start, side * size), steps, last, keep_time) or found
            for side in (-1, 1)
        ]
        for key in wrong:
            spread = np.maximum(*(_gap(key, twin[key], found[key]) for twin in twins))
            if not (gaps[key] <= MARGIN * np.maximum.accumulate(spread)).all():
                return Verdict("DIFFERS", f"its {key[0]} and the replay's do not match, {where}")
        name, began = next(iter(start.items()))
        if (chief := ("weights", name)) in wrong:
            drift, moved = (np.linalg.norm(end - found[chief]) for end in (claimed[chief], began))
            if drift > MOST_DRIFT * moved:
                return Verdict("UNCONFIRMED", f"rounding alone sends it elsewhere {where}")
        return Verdict("agrees")

    def _replay(
        self,
        first: int,
        start: State,
        steps: list[int],
        last: int,
        keep_time: Callable[[int], None],
    ) -> Findings | None:
        replay, solved_at, rows = self.replay, self.run.solved_at, []
        replay.begin_at(first, start, solved_at if (solved_at or 0) < first else None)
        result = replay.result() if first == self.run.step else {}
        ahead = self.shortcuts.get(first) if start is self.states[first] else None  # not a twin's
        for step in [*steps, last]:
            if ahead and replay.step < ahead[0] < step:
                replay.restore(*ahead)
            while replay.step < step and not replay.overflowed:
                replay.seek(step, perf_counter() + 0.1)
                keep_time(replay.step)
            rows.append(replay.measures)
        if replay.overflowed:
            return None
        return _findings(replay, first, last, rows[:-1], result, replay.solved_at)

    def _claims(self, first: int, steps: list[int], last: int) -> Findings:
        run, replay = self.run, self.replay
        replay.restore(last, self.states.get(last, replay.state))
        result = self.result if first == run.step else {}
        rows = [self.history[step] for step in steps]
        return _findings(replay, first, last, rows, result, run.solved_at)


def _findings(
    run: Run[Any],
    first: int,
    last: int,
    history: list[dict[str, float]],
    result: Mapping[str, Any],
    solved_at: int | None,
) -> Findings:
    found = {
        ("weights", name): array.astype(float) for name, array in run.experiment.evidence().items()
    }
    for name in {name for row in history for name in row}:
        found["history", name] = np.array([row.get(name, -1) for row in history])
    for name in ("solved", "error", "accuracy", "test_accuracy") if result else ():
        found["result", name] = np.array([-1 if result[name] is None else result[name]], float)
    waited = last + 1 if solved_at is None else min(max(solved_at, first - 1), last + 1)
    return found | {("first solved step", ""): np.array([waited], float)}


def _gap(key: tuple[str, str], these: Array, those: Array) -> Array:
    """A history's gap at each step; or the largest, for anything else."""
    gaps = np.abs(these - those)
    return gaps if key[0] == "history" else gaps.max(initial=0, keepdims=True).ravel()


def _allowed(key: tuple[str, str], values: Array, size: float) -> Array:
    if key[0] == "weights":
        return size * np.abs(values).max(initial=0)
    return np.zeros(1) if key[0] == "first solved step" else 10 * size * (np.abs(values) + 0.01)


def _nudged(state: State, size: float) -> State:
    chief, array = next(iter(state.items()))
    nudges = randomness.normal(np.zeros(1), "nudges", 0, min(array.size, 10_007))
    return state | {chief: array * (1 + size * np.resize(nudges, array.shape))}

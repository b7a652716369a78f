"""Replaying many runs' long stretches side by side, which is far quicker than one by one.

A class's hand-ins mostly differ in seed and learning constant alone, so they fit in one stack.
Each still starts from its own checkpoint, and the checker takes the last step and compares.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nn_core.runs.experiment import State
from nn_core.runs.homework import data_digest
from nn_core.runs.run import Run
from nn_core.runs.schedule import next_test
from nn_core.runs.settings import Settings
from nn_core.runs.stack import Recipe, Stack, advance

Shortcuts = dict[int, tuple[int, State]]  # from a checkpoint's step to a later step and its state


class Stretch(NamedTuple):
    owner: int
    settings: Settings
    state: State


def shortcuts(runs: Sequence[Run[Any]], deadline: float) -> list[Shortcuts]:
    """As many as are found before `time.perf_counter` passes `deadline`."""
    found: list[Shortcuts] = [{} for _ in runs]
    recipes: dict[Any, Recipe[Any]] = {}
    alike = defaultdict[tuple[Any, int, int], list[Stretch]](list)
    for owner, run in enumerate(runs):
        for first, last, state in _long_stretches(run):
            settings = run.settings_at(first)
            edits = tuple(edit for edit in run.edits if edit.kind == "data" and edit.step <= first)
            shared = settings.model_dump_json(exclude={"seed", *_per_net(type(settings))})
            key = (run.kind, shared, data_digest(run.data), repr(edits))
            recipes.setdefault(key, Recipe(run.kind, settings, run.data, edits))
            alike[key, first, last - 1].append(Stretch(owner, settings, state))

    for (key, first, last), group in alike.items():
        if len(group) == 1 or perf_counter() > deadline:
            continue
        like = group[0].state
        seeds = np.array([each.settings.seed for each in group])
        varied: dict[str | int, Any] = {
            name: np.array([getattr(each.settings, name) for each in group])
            for name in _per_net(type(group[0].settings))
        }
        state = {name: np.array([each.state[name].ravel() for each in group]) for name in like}
        after = advance(Stack(recipes[key], seeds, varied, first, state), last, False).state
        for row, each in enumerate(group):
            shaped = {name: after[name][row].reshape(like[name].shape) for name in like}
            found[each.owner][first] = last, shaped
    return found


def _long_stretches(run: Run[Any]) -> Iterator[tuple[int, int, State]]:
    """Those with no test or edit inside them. Evolution must follow its own noted survivors."""
    if run.experiment.stack_size == 1 or run.survivors:
        return
    edited = [edit.step for edit in run.edits]
    for (first, last), state in zip(
        pairwise(run.checkpoints.steps), run.checkpoints.items, strict=False
    ):
        unedited = bisect_right(edited, first) == bisect_left(edited, last)
        if first + 2 < last <= next_test(first) and unedited:
            yield first, last, state


@cache
def _per_net(kind: type[Settings]) -> list[str]:
    return [name for name in kind.model_fields if kind.about(name).per_net]

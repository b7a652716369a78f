"""The path that a run's weights have taken."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.runs.experiment import State
from nn_core.runs.records import Records


class Trail(NamedTuple):
    steps: Array
    weights: Array  # (steps, weights)


def first_net(state: State) -> Array:
    """The first start's weights: under evolution, its champion's."""
    return state["weights"][(0,) * (state["weights"].ndim - 1)]


def trail_of(checkpoints: Records[State], step: int, state: State, most: int) -> Trail:
    """Up to `step`, where the run has this `state`, in at most about `most` points.

    The last third of them are every checkpoint that there is, so that a zigzag shows.
    """
    steps = np.array(checkpoints.steps[: bisect_left(checkpoints.steps, step)], int)
    spacing = 2 ** int(np.ceil(np.log2(max(1, 1.5 * step / most))))
    kept = np.diff(steps // spacing, prepend=-1) > 0
    kept[len(kept) - min(len(kept), most // 3) :] = True
    states = [*(checkpoints.items[place] for place in np.flatnonzero(kept)), state]
    return Trail(np.append(steps[kept], step), np.array([first_net(each) for each in states]))

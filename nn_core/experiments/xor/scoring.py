"""How wrong a net is, and when it counts as solved."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiment import Measures
from nn_core.experiments.xor.examples import Examples
from nn_core.layout import NARROW

CLOSE = 0.1  # of the gap between two classes, or of a quantity's standard deviation
ENOUGH_RIGHT = 0.99
NEAR = 0.25  # a quantity within this many standard deviations is counted as right


class Tally(NamedTuple):
    """Sums over some rows, one a start. Tallies of different rows add up."""

    rows: int
    squares: Array  # of the misses
    right: Array
    close: Array | int  # for a gate, the outputs within 0.1


def rule(task: Examples) -> str:
    if task.is_gate:
        return f"every output is within {CLOSE} of its target"
    if task.classes:
        return f"{ENOUGH_RIGHT:.0%} of the training points are right, with an error under {CLOSE}"
    return f"the training error is under {CLOSE:.0%} of the target's standard deviation"


def tally(task: Examples, outputs: Array, targets: Array) -> Tally:
    """outputs (starts, outputs, rows) against targets (outputs, rows). NaN is never right."""
    misses = np.abs(outputs - targets).reshape(len(outputs), 1, -1)
    squares = NARROW.product(misses, misses.mT)[:, 0, 0]  # rounds alike in a stack of any size
    if task.outputs > 1:
        right = (outputs.argmax(axis=1) == targets.argmax(axis=0)) & np.isfinite(outputs[:, 0])
    else:
        right = misses[:, 0] < (0.5 if task.classes else NEAR * task.spread / task.scale)
    close = np.add.reduce(misses[:, 0] < CLOSE, 1) if task.is_gate else 0
    return Tally(targets.shape[1], squares, np.add.reduce(right, 1), close)


def measures(task: Examples, training: Tally, test: Tally | None = None) -> Measures:
    error, accuracy = _means(task, training)
    if task.is_gate:
        solved = training.close == training.rows
    elif task.classes:
        solved = (error < CLOSE) & (accuracy >= ENOUGH_RIGHT)
    else:
        solved = error < CLOSE * task.spread
    found = {"error": error, "accuracy": accuracy, "solved": solved}
    if test:
        found["test_error"], found["test_accuracy"] = _means(task, test)
    return found


def _means(task: Examples, sums: Tally) -> tuple[Array, Array]:
    scale = task.scale / (sums.rows * task.outputs) ** 0.5
    return np.sqrt(sums.squares, dtype=float) * scale, sums.right / sums.rows

"""How wrong a net is, and when it counts as solved."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor.examples import Examples
from nn_core.layout import sum_of_squares
from nn_core.runs.experiment import Measures

CLOSE = 0.1  # of the gap between two classes, or of a quantity's standard deviation
WRONG = 0.01  # the share of training points that a solved net may still misclassify
NEAR = 0.25  # a quantity within this many standard deviations is counted as right


class Tally(NamedTuple):
    """Sums over some rows, one a start. Tallies of different rows add up."""

    rows: int
    squares: Array  # of the misses
    right: Array
    worst: Array | float  # for a gate, the largest miss


def rule(task: Examples) -> str:
    if task.is_gate:
        return f"every output is within {CLOSE} of its target"
    if task.classes:
        return f"at least {1 - WRONG:.0%} of training points are right, with an error under {CLOSE}"
    return f"the training error is under {CLOSE:.0%} of the target's standard deviation"


def find_misses(outputs: Array, targets: Array) -> Array:
    """How far off each answer is: (starts, outputs x rows)."""
    return np.abs(outputs - targets).reshape(len(outputs), -1)


def tally(task: Examples, outputs: Array, targets: Array) -> Tally:
    """outputs (starts, outputs, rows) against targets (outputs, rows). NaN is never right."""
    misses = find_misses(outputs, targets)
    if task.outputs > 1:
        right = (outputs.argmax(axis=1) == targets.argmax(axis=0)) & np.isfinite(outputs[:, 0])
    else:
        right = misses < (0.5 if task.classes else NEAR * task.spread / task.scale)
    worst = misses.max(axis=1) if task.is_gate else 0.0
    return Tally(targets.shape[1], sum_of_squares(misses), np.add.reduce(right, 1, np.int32), worst)


def measures(task: Examples, training: Tally, test: Tally | None = None) -> Measures:
    error, accuracy = _means(task, training)
    # A sample must pass with room to spare, so that all the rows will pass too.
    is_sample = training.rows < task.points.trained
    close, wrong = (0.9 * CLOSE, WRONG / 2) if is_sample else (CLOSE, WRONG)
    if task.is_gate:
        solved = training.worst < close
    elif task.classes:
        solved = (error < close) & (training.right >= (1 - wrong) * training.rows)
    else:
        solved = error < close * task.spread
    found = {"error": error, "accuracy": accuracy, "solved": solved}
    if test:
        found["test_error"], found["test_accuracy"] = _means(task, test)
    return found


def _means(task: Examples, sums: Tally) -> tuple[Array, Array]:
    scale = task.scale / (sums.rows * task.outputs) ** 0.5
    return np.sqrt(sums.squares, dtype=float) * scale, sums.right / sums.rows

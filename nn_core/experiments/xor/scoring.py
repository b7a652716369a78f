"""How wrong a net is, and when it counts as solved."""

from typing import NamedTuple

import numpy as np

from nn_core.arrays import Array, total
from nn_core.experiments.xor.examples import Examples
from nn_core.runs.experiment import Measures

CLOSE = 0.1  # of the gap between two classes, or of a quantity's standard deviation
WRONG = 0.01  # the share of training points that a solved net may still misclassify
EACH = 0.9  # the share of each class's training points that a table's net must get right
NEAR = 0.25  # a quantity within this many standard deviations is counted as right


class Tally(NamedTuple):
    """Sums over some rows, one a start. Tallies of different rows add up."""

    rows: int
    squares: Array  # of the misses
    right: Array
    worst: Array | float  # for a gate, the largest miss
    members: Array | int = 0  # (classes,) the rows of each class, where every class counts
    found: Array | int = 0  # (starts, classes) how many of those are right


def rule(task: Examples) -> str:
    if task.is_gate:
        return f"every output is within {CLOSE} of its target"
    if task.classes and task.every_class:
        return (
            f"at least {1 - WRONG:.0%} of training points, and {EACH:.0%} of each class, are "
            f"right, with an error under {CLOSE / task.outputs:.2g}"
        )
    if task.classes:
        return f"at least {1 - WRONG:.0%} of training points are right, with an error under {CLOSE}"
    return f"the training error is under {CLOSE:.0%} of the target's standard deviation"


def tally(task: Examples, outputs: Array, targets: Array) -> Tally:
    """outputs (starts, rows, outputs) against targets (rows, outputs). NaN is never right."""
    misses = np.abs(outputs - targets).reshape(len(outputs), -1)
    if task.outputs > 1:
        right = (outputs.argmax(axis=2) == targets.argmax(axis=1)) & np.isfinite(outputs[..., 0])
    else:
        right = misses < (0.5 if task.classes else NEAR * task.spread / task.scale)
    worst = misses.max(axis=1) if task.is_gate else 0.0
    sums = Tally(len(targets), total(misses**2), right.sum(axis=1), worst)
    if not (task.classes and task.every_class):
        return sums
    members = targets if task.outputs > 1 else np.c_[1 - targets, targets]
    return sums._replace(members=members.sum(axis=0), found=right @ members)


def measures(task: Examples, training: Tally, test: Tally | None = None) -> Measures:
    error, accuracy = _means(task, training)
    # A sample must pass with room to spare, so that all the rows will pass too.
    is_sample = training.rows < task.points.trained
    close, wrong = (0.9 * CLOSE, WRONG / 2) if is_sample else (CLOSE, WRONG)
    if task.is_gate:
        solved = training.worst < close
    elif task.classes:
        solved = (error < close) & (training.right >= (1 - wrong) * training.rows)
        if task.every_class:  # a sample that lacks a rare class proves nothing about it
            needed = EACH * np.maximum(training.members, task.is_learnt)
            solved &= np.all(training.found >= needed - 1e-3, axis=1)
            # Many outputs thin the error out, and a net that stops too soon tests worse.
            solved &= error < close / task.outputs
    else:
        solved = error < close * task.spread
    found = {"error": error, "accuracy": accuracy, "solved": solved}
    if test:
        found["test_error"], found["test_accuracy"] = _means(task, test)
    return found


def _means(task: Examples, sums: Tally) -> tuple[Array, Array]:
    scale = task.scale / (sums.rows * task.outputs) ** 0.5
    return np.sqrt(sums.squares, dtype=float) * scale, sums.right / sums.rows

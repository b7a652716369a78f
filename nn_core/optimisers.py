"""Ways to turn a gradient into a change, which is then taken away from the weights."""

import numpy as np

from nn_core.arrays import Array

SQUARE_DECAY = 0.999
Number = float | Array  # one for all nets, or a column with one for each


def plain(gradient: Array, learning_constant: Number) -> Array:
    """Straight downhill, and further where it is steeper."""
    return learning_constant * gradient


def momentum(gradient: Array, learning_constant: Number, kept: Number, last_change: Array) -> Array:
    """A rolling ball: a share of each change is kept for the next.

    >>> momentum(np.array([2.0]), 0.1, kept=0.5, last_change=np.array([1.0]))
    array([0.7])
    """
    return kept * last_change + learning_constant * gradient


def adam(
    gradient: Array,
    learning_constant: Number,
    kept: Number,
    mean: Array,
    mean_square: Array,
    count: Number,
) -> tuple[Array, Array, Array]:
    """Each weight's recent gradient, divided by its usual size (Kingma and Ba, 2015).

    It returns the change, and the two running averages to pass in next time. Both begin at
    zero. `count` is the number of steps so far, with this one.
    """
    mean = mean + (1 - kept) * (gradient - mean)
    mean_square = mean_square + (1 - SQUARE_DECAY) * (gradient * gradient - mean_square)
    # Averages that began at zero are too small at first, and this makes up for it.
    rate = learning_constant * np.sqrt(1 - SQUARE_DECAY**count) / (1 - kept**count)
    return np.asarray(rate, mean.dtype) * mean / (np.sqrt(mean_square) + 1e-8), mean, mean_square

"""Ways to turn a gradient into a step. Each returns what to take away from the weights.

`gradient` is (stack, weights), and `part` says which of a net's weights those are. What an
optimiser remembers is in arrays that it is handed, and changes in place.
"""

from collections.abc import Callable

import numpy as np

from nn_core.data import Array

Optimiser = Callable[[Array, slice], Array]
SQUARE_DECAY = 0.999


def plain(learning_constant: float) -> Optimiser:
    """Straight downhill, further where it is steeper."""
    rate = np.array(learning_constant, np.float32)
    return lambda gradient, part: rate * gradient


def momentum(learning_constant: float, kept: float, velocities: Array) -> Optimiser:
    """A rolling ball: a share of each step is kept for the next."""

    def step(gradient: Array, part: slice) -> Array:
        velocity = velocities[:, part]
        velocity *= kept
        velocity += learning_constant * gradient
        return velocity

    return step


def adam(learning_constant: float, kept: float, averages: Array, count: Array) -> Optimiser:
    """Each weight's recent gradient, divided by its usual size (Kingma and Ba, 2015).

    `averages` is (stack, 2, weights). `count` is (stack, 1): the steps so far, with this one.
    """

    def step(gradient: Array, part: slice) -> Array:
        mean, mean_square = averages[:, 0, part], averages[:, 1, part]
        mean += (1 - kept) * (gradient - mean)
        mean_square += (1 - SQUARE_DECAY) * (gradient * gradient - mean_square)
        # Averages that began at zero are too small at first.
        rate = learning_constant * np.sqrt(1 - SQUARE_DECAY**count) / (1 - kept**count)
        return rate.astype(mean.dtype) * mean / (np.sqrt(mean_square) + 1e-8)

    return step

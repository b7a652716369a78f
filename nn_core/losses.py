"""How wrong an answer is. Each function gives a cost for every output, for the caller to add up."""

import numpy as np

from nn_core.arrays import Array

TINY = 1e-30  # keeps a logarithm finite when a net is certain, and wrong


def squared(outputs: Array, targets: Array) -> Array:
    """Half the squared miss. The half cancels the 2 in its derivative, outputs - targets."""
    return (outputs - targets) ** 2 / 2


def cross_entropy(outputs: Array, targets: Array) -> Array:
    """Minus the logarithm of the probability that was given to the right class.

    >>> cross_entropy(np.array([0.5, 0.25, 0.25]), np.array([1, 0, 0])).sum().round(3).item()
    0.693
    """
    return -targets * np.log(outputs + TINY)


def binary_cross_entropy(outputs: Array, targets: Array) -> Array:
    """The same, where each output is its own question: the probability of a 1, not a 0."""
    return cross_entropy(outputs, targets) + cross_entropy(1 - outputs, 1 - targets)


def penalty(weights: Array, l1: float | Array, l2: float | Array) -> Array:
    """The cost of being large. L1 drives weights to exactly zero, and L2 keeps them small."""
    return l1 * np.abs(weights) + l2 * weights**2 / 2


def penalty_slope(weights: Array, l1: float | Array, l2: float | Array) -> Array:
    return l1 * np.sign(weights) + l2 * weights


# Evolution needs no derivative, so any cost will do. These judge raw sums, against +1 or -1.


def wrong_bits(sums: Array, targets: Array) -> Array:
    """True for a wrong sign; zero answers +1. A near miss counts the same as a wild one."""
    return (sums >= 0) != (targets > 0)


def squared_tanh(sums: Array, targets: Array) -> Array:
    """How far a tanh output is from its target, squared."""
    return (np.tanh(sums) - targets) ** 2


def hinge(sums: Array, targets: Array) -> Array:
    """How far a sum falls short of being right by a margin of 1, squared."""
    return np.maximum(1 - sums * targets, 0) ** 2


def logistic(sums: Array, targets: Array) -> Array:
    """The cross-entropy of a sigmoid output."""
    against = sums * -targets
    # This is log(1 + exp(against)), arranged so that exp cannot overflow.
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))

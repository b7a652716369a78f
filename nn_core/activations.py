"""What a neuron does to its weighted sum, and how steeply its output follows that sum.

Each slope is written in terms of the neuron's output, which backpropagation has to hand.
"""

from collections.abc import Callable

import numpy as np

from nn_core.arrays import Array, total


def sigmoid(sums: Array) -> Array:
    """An S-shaped curve from 0 to 1."""
    return 1 / (1 + np.exp(-sums))


def relu(sums: Array) -> Array:
    """Off below zero, and a straight line above it."""
    return np.maximum(sums, 0)


def linear(sums: Array) -> Array:
    return sums


def softmax(sums: Array) -> Array:
    """A whole layer's sums as shares that add up to 1, the largest sum getting the most.

    >>> softmax(np.log([1.0, 3.0]))
    array([0.25, 0.75])
    """
    strengths = np.exp(sums - sums.max(axis=-1, keepdims=True))  # the same shares, but no overflow
    return strengths / total(strengths)[..., None]


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": relu,
    "linear": linear,
    "softmax": softmax,
}

# Softmax has no slope of its own, because each of its outputs depends on every sum.
SLOPES: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda output: output * (1 - output),
    "tanh": lambda output: 1 - output * output,
    "relu": np.sign,  # 1 where it is on, and 0 where it is off
    "linear": np.ones_like,
}

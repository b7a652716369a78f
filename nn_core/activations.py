"""What a neuron does to its weighted sum, and how steeply.

NumPy writes a result into the array that follows the operands, which saves making a new one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import add, divide, exp, multiply, negative, subtract, tanh

from nn_core.data import Array

# NumPy takes longer to convert a Python number than to add it to a small array.
ZERO, ONE = np.zeros((), np.float32), np.ones((), np.float32)


class Activation(NamedTuple):
    apply: Callable[[Array], object]  # turns sums (stack, neurons, examples) into outputs, in place
    slope: Callable[[Array, Array], Array]  # the derivative, from the outputs and a spare array


def _sigmoid(sums: Array) -> None:
    """1 / (1 + exp(-sum))"""
    exp(negative(sums, sums), sums)
    divide(ONE, add(sums, ONE, sums), sums)


def _sigmoid_slope(outputs: Array, spare: Array) -> Array:
    """output x (1 - output)"""
    return multiply(outputs, subtract(ONE, outputs, spare), spare)


def _tanh_slope(outputs: Array, spare: Array) -> Array:
    """1 - output²"""
    return subtract(ONE, multiply(outputs, outputs, spare), spare)


def _straight_slope(outputs: Array, spare: Array) -> Array:
    spare.fill(1)
    return spare


def _softmax(sums: Array) -> None:
    """exp(sum), scaled so that the neurons' outputs add up to 1."""
    sums -= sums.max(axis=1, keepdims=True)  # changes no answer, and keeps exp from overflowing
    exp(sums, sums)
    sums /= sums.cumsum(axis=1)[:, -1:]  # unlike `sum`, it adds in one order for every shape


ACTIVATIONS = {
    "sigmoid": Activation(_sigmoid, _sigmoid_slope),
    "tanh": Activation(lambda sums: tanh(sums, sums), _tanh_slope),
    "relu": Activation(lambda sums: np.maximum(sums, ZERO, out=sums), np.sign),
    "linear": Activation(lambda sums: sums, _straight_slope),
    # Only for outputs under cross-entropy, where the slope cancels out.
    "softmax": Activation(_softmax, _straight_slope),
}

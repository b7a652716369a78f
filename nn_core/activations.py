"""What a neuron does to its weighted sum, and how steeply."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nn_core.data import Array

# NumPy takes longer to convert a Python number than to add it to a small array.
ZERO, ONE = np.zeros((), np.float32), np.ones((), np.float32)


class Activation(NamedTuple):
    apply: Callable[[Array], object]  # turns sums (stack, neurons, examples) into outputs, in place
    slope: Callable[[Array], Array]  # the derivative, worked out from the outputs


def _sigmoid(sums: Array) -> None:
    """1 / (1 + exp(-sum))"""
    np.exp(np.negative(sums, sums), sums)
    np.divide(ONE, np.add(sums, ONE, sums), sums)


def _softmax(sums: Array) -> None:
    """exp(sum), scaled so that the neurons' outputs add up to 1."""
    sums -= sums.max(axis=1, keepdims=True)  # changes no answer, and keeps exp from overflowing
    np.exp(sums, sums)
    sums /= sums.cumsum(axis=1)[:, -1:]  # unlike `sum`, it adds in one order for every shape


ACTIVATIONS = {
    "sigmoid": Activation(_sigmoid, lambda outputs: outputs * (ONE - outputs)),
    "tanh": Activation(lambda sums: np.tanh(sums, sums), lambda outputs: ONE - outputs * outputs),
    "relu": Activation(lambda sums: np.maximum(sums, ZERO, out=sums), np.sign),
    "linear": Activation(lambda sums: sums, np.ones_like),
    # Only for outputs under cross-entropy, where the slope cancels out.
    "softmax": Activation(_softmax, np.ones_like),
}

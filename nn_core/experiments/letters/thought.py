"""What goes on in a net as it reads one grid."""

from typing import NamedTuple

import numpy as np

from nn_core.activations import SLOPES, softmax
from nn_core.data import Array

SURE = 0.6  # the probability from which an answer is given without a doubt


class Thought(NamedTuple):
    grid: Array
    signals: list[Array]  # the inputs, each hidden layer's outputs, and the last layer's sums
    layers: list[Array]  # the (inputs, neurons) weights between them
    activation: str
    answer: int  # an index into the labels, or -1 for no known letter
    spells_bits: bool

    @property
    def sums(self) -> Array:
        return self.signals[-1]

    @property
    def probabilities(self) -> Array:
        """Of each letter, in a net with one output a letter."""
        return softmax(self.sums)

    @property
    def is_sure(self) -> bool:
        return bool(self.probabilities.max() >= SURE)

    @property
    def rival(self) -> int:
        """The letter that came second."""
        return int(np.argsort(-self.sums, kind="stable")[1])

    @property
    def votes(self) -> Array:
        """Each pixel's say: its input, times how fast the answer's lead grows with it.

        The lead is over the rival or, for bits, how far they all are from flipping.
        """
        pulls = np.sign(self.sums)
        if not self.spells_bits:
            pulls = 0 * pulls
            pulls[[self.answer, self.rival]] = 1, -1
        for layer, signal in zip(self.layers[:0:-1], self.signals[-2:0:-1], strict=True):
            pulls = (layer @ pulls) * SLOPES[self.activation](signal)
        return (self.signals[0] * (self.layers[0] @ pulls)).reshape(self.grid.shape)

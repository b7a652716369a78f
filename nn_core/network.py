"""Layers of neurons, and backpropagation: how the loss depends on every weight.

Each neuron adds up its inputs times their weights, adds a bias, and passes that sum through
its activation. Learning repeats one step: find the gradient of the loss, which points uphill,
and move the weights a little the other way. Here a 2-3-1 net learns XOR:

>>> net = Network(sizes=(2, 3, 1))
>>> weights = np.random.default_rng(1).uniform(-1, 1, net.weight_count)
>>> inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
>>> targets = np.array([[0], [1], [1], [0]])
>>> for step in range(2000):
...     weights = weights - 5 * net.gradient(weights, inputs, targets)
>>> net.outputs(weights, inputs).round().ravel()
array([0., 1., 1., 0.])

Inputs have a row for each example, and `dot` is the matrix product. A net's weights are one flat
row. Give it a stack of such rows, and the same lines train thousands of nets at once.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nn_core import losses
from nn_core.activations import ACTIVATIONS, SLOPES
from nn_core.arrays import Array, dot, total


@dataclass(frozen=True)
class Network:
    """The shape of a net. It holds no weights: they are handed to each function."""

    sizes: tuple[int, ...]  # the inputs, and then the neurons in each layer
    activation: str = "sigmoid"  # of the hidden neurons
    output: str = "sigmoid"  # the activation of the last layer
    cross_entropy: bool = False  # the loss is otherwise half the squared error
    biases: bool = True

    def __post_init__(self) -> None:
        if self.output not in (("sigmoid", "softmax") if self.cross_entropy else SLOPES):
            raise ValueError("Softmax needs cross-entropy, which needs softmax or sigmoid outputs.")

    @property
    def weight_count(self) -> int:
        return sum((inputs + self.biases) * neurons for inputs, neurons in pairwise(self.sizes))

    def layers(self, weights: Array) -> list[Array]:
        """The flat weights, cut into a table for each layer.

        A table has a column for each neuron, a row for each input, and a last row of biases.
        """
        tables, start = [], 0
        for inputs, neurons in pairwise(self.sizes):
            end = start + (inputs + self.biases) * neurons
            tables.append(weights[..., start:end].reshape(*weights.shape[:-1], -1, neurons))
            start = end
        return tables

    def sums(self, layer: Array, inputs: Array) -> Array:
        """Inputs times weights, plus the bias: (examples, inputs) gives (examples, neurons)."""
        if self.biases:
            return dot(inputs, layer[..., :-1, :]) + layer[..., -1:, :]
        return dot(inputs, layer)

    def forward(self, weights: Array, inputs: Array) -> list[Array]:
        """The signals in the net: its inputs, and then each layer's outputs."""
        signals = [inputs]
        *hidden, last = self.layers(weights)
        for layer in hidden:
            signals.append(ACTIVATIONS[self.activation](self.sums(layer, signals[-1])))
        signals.append(ACTIVATIONS[self.output](self.sums(last, signals[-1])))
        return signals

    def outputs(self, weights: Array, inputs: Array) -> Array:
        return self.forward(weights, inputs)[-1]

    def loss(self, weights: Array, inputs: Array, targets: Array) -> Array:
        """How wrong the net is: each example's cost, added over its outputs, and then averaged."""
        cost = losses.squared
        if self.cross_entropy:
            cost = losses.cross_entropy if self.output == "softmax" else losses.binary_cross_entropy
        return total(total(cost(self.outputs(weights, inputs), targets))) / targets.shape[-2]

    def deltas(self, weights: Array, signals: list[Array], targets: Array) -> list[Array]:
        """The backward pass. A neuron's delta is how fast the loss grows with its sum.

        By the chain rule, that is how fast the loss grows with the neuron's output (its blame)
        times how fast its output grows with its sum (its slope).
        """
        # An output's blame is its miss, shared out as the loss is an average over the examples.
        miss = (signals[-1] - targets) / targets.shape[-2]
        # Cross-entropy's derivative cancels the output's slope.
        deltas = [miss if self.cross_entropy else miss * SLOPES[self.output](signals[-1])]
        # A hidden neuron shares the deltas of the neurons that it feeds, by its weights to them.
        layers = self.layers(weights)
        for depth in range(len(layers) - 1, 0, -1):
            onward = layers[depth][..., : self.sizes[depth], :]  # without the biases
            blame = dot(deltas[0], onward.mT)
            deltas.insert(0, blame * SLOPES[self.activation](signals[depth]))
        return deltas

    def backward(self, weights: Array, signals: list[Array], targets: Array) -> Array:
        """The gradient: how fast the loss grows with each weight, in the order of `weights`.

        A weight adds input x weight to its neuron's sum, so its gradient is input x delta.
        A bias is a weight whose input is always 1.
        """
        parts = []
        for inputs, deltas in zip(signals, self.deltas(weights, signals, targets), strict=False):
            parts.append(dot(inputs.mT, deltas).reshape(*deltas.shape[:-2], -1))
            if self.biases:
                parts.append(total(deltas, axis=-2))
        return np.concatenate(parts, axis=-1)

    def gradient(self, weights: Array, inputs: Array, targets: Array) -> Array:
        """Backpropagation: a pass forward, and a pass back."""
        return self.backward(weights, self.forward(weights, inputs), targets)

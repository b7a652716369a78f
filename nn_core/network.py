"""Layers of neurons that learn by backpropagation: forward, gradients, descend.

Every array holds a stack of nets, and a column for each example. A layer's last input is
always 1, so its last row of weights is the biases.

>>> from nn_core.optimisers import plain
>>> weights = np.array([[0.5, 0.0, 2.0, -1.0]])  # hidden weight and bias, output weight and bias
>>> net = Network(weights, sizes=(1, 1, 1), activations=("relu", "sigmoid"), examples=1)
>>> inputs, targets = np.array([[[1.0], [1.0]]]), np.array([[[1.0]]])
>>> forward(net, inputs)  # the hidden neuron gives 0.5, and sigmoid(2 x 0.5 - 1) is 0.5
array([[[0.5]]])
>>> learn(net, inputs, targets, Rule(plain(learning_constant=1)))
>>> net.gradient  # the output's delta is (0.5 - 1) x 0.5 x (1 - 0.5); the hidden one, twice that
array([[-0.25  , -0.25  , -0.0625, -0.125 ]])
>>> forward(net, inputs).round(2)
array([[[0.77]]])
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.data import Array
from nn_core.layout import layout_for
from nn_core.optimisers import Optimiser

EVERY_WEIGHT = slice(None)


class Network:
    """Nets of one shape, with room to work on a number of examples at once."""

    def __init__(
        self,
        weights: Array,
        sizes: Sequence[int],
        activations: Sequence[str],
        examples: int,
        inputs: Array | None = None,  # an array to use in place, to save copying it
        learns: bool = True,  # a net that only answers is quicker to make
    ) -> None:
        self.arrange, self.product = layout_for(sizes)
        self.weights = weights  # (stack, weights)
        self.gradient = self.arrange(np.empty_like(weights))
        self.examples, self.learns = examples, learns
        self.share = np.array(1 / max(1, examples), weights.dtype)  # of one example, in a mean
        self.is_weight = np.ones(weights.shape[1], bool)  # False for a bias
        self.inputs = self.new_signal(sizes[0]) if inputs is None else inputs
        self.layers: list[Layer] = []
        for neurons, activation in zip(sizes[1:], activations, strict=True):
            self.layers.append(Layer(self, neurons, activation))

    def new_signal(self, neurons: int) -> Array:
        """(stack, neurons + 1, examples). The last row stays 1, to feed the next layer's biases."""
        shape = len(self.weights), neurons + 1, self.examples
        return self.arrange(np.ones(shape, self.weights.dtype))


class Layer:
    """One layer's share of a net's arrays. They are views: changing one changes the net."""

    def __init__(self, net: Network, neurons: int, activation: str) -> None:
        before = net.layers[-1] if net.layers else None
        self.inputs: Array = before.signal if before else net.inputs
        self.signal: Array = net.new_signal(neurons)
        self.outputs = self.signal[:, :-1]
        self.activate, self.slope = ACTIVATIONS[activation]

        stack, rows = len(net.weights), self.inputs.shape[1]
        first = before.part.stop if before else 0
        self.part: slice = slice(first, first + rows * neurons)
        self.weights = net.weights[:, self.part].reshape(stack, rows, neurons)
        net.is_weight[self.part][-neurons:] = False

        # Learning takes three matrix products. Each, when called, does out = left @ right.
        product = partial(net.product, signal=self.inputs)
        self.weigh_inputs = product(self.weights.mT, self.inputs, self.outputs)
        if net.learns:
            self.gradient = net.gradient[:, self.part].reshape(stack, rows, neurons)
            self.deltas: Array = net.arrange(np.empty_like(self.outputs))
            self.spare = net.arrange(np.empty_like(self.outputs))
            self.find_gradient = product(self.inputs, self.deltas.mT, self.gradient)
            if before:
                self.pass_back = product(self.weights[:, :-1], self.deltas, before.deltas)


class Rule(NamedTuple):
    """How a net learns."""

    optimiser: Optimiser
    cross_entropy: bool = False  # the loss is otherwise half the squared error
    l1: float = 0.0  # adds l1 x |weight| to the loss, for every weight
    l2: float = 0.0  # adds l2 x weight² / 2
    output_first: bool = False  # a flaw: change each layer before passing the error through it


def forward(net: Network, inputs: Array) -> Array:
    """inputs (stack, inputs + 1, examples) give the last layer's (stack, neurons, examples)."""
    if inputs is not net.inputs:
        net.inputs[...] = inputs
    for layer in net.layers:
        layer.weigh_inputs()  # outputs = weights.mT @ inputs
        layer.activate(layer.outputs)
    return layer.outputs


def gradients(net: Network, targets: Array, cross_entropy: bool) -> Iterator[Layer]:
    """After `forward`: fill in each layer's gradient and yield the layer, last one first.

    A neuron's delta is how fast the loss grows with its sum. A weight adds its input to that
    sum, so its gradient is input x delta, added up over the examples.
    """
    after = None
    for layer in reversed(net.layers):
        if after:  # the chain rule: a neuron shares the blame of those it feeds, by weight
            after.pass_back()  # deltas = its weights @ its deltas
        else:
            np.subtract(layer.outputs, targets, layer.deltas)
        if after or not cross_entropy:  # whose own derivative cancels the output's slope
            layer.deltas *= layer.slope(layer.outputs, layer.spare)
        layer.find_gradient()  # gradient = inputs @ deltas.mT
        after = layer
        yield layer


def descend(net: Network, rule: Rule, part: slice = EVERY_WEIGHT) -> None:
    """Move weights against the gradient of the mean loss and the penalties."""
    weights, gradient = net.weights, net.gradient
    if part is not EVERY_WEIGHT:
        weights, gradient = weights[:, part], gradient[:, part]
    if net.examples > 1:
        gradient *= net.share
    if rule.l1 or rule.l2:
        gradient += net.is_weight[part] * (rule.l1 * np.sign(weights) + rule.l2 * weights)
    weights -= rule.optimiser(gradient, part)


def learn(net: Network, inputs: Array, targets: Array, rule: Rule) -> None:
    """One update, from one batch of examples."""
    forward(net, inputs)
    for layer in gradients(net, targets, rule.cross_entropy):
        if rule.output_first:
            descend(net, rule, layer.part)
    if not rule.output_first:
        descend(net, rule)

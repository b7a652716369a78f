"""Backpropagation, against finite differences and scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from nn_core import optimisers
from nn_core.network import Network, Rule, forward, learn

FUNCTIONS = {
    "sigmoid": lambda sums: 1 / (1 + np.exp(-sums)),
    "tanh": np.tanh,
    "relu": lambda sums: np.maximum(sums, 0),
    "linear": lambda sums: sums,
    "softmax": lambda sums: np.exp(sums) / np.exp(sums).sum(axis=1, keepdims=True),
}


def make_net(sizes, activations, examples):
    count = sum((inputs + 1) * neurons for inputs, neurons in pairwise(sizes))
    weights = np.random.default_rng(1).uniform(-1, 1, (1, count))
    return Network(weights, sizes, activations, examples)


def columns(inputs, targets):
    return np.c_[inputs, np.ones(len(inputs))].T[None], targets.T[None]


def loss(net, activations, signal, targets, rule):
    penalty = 0
    for layer, name in zip(net.layers, activations, strict=True):
        weights, biases = layer.weights[0, :-1], layer.weights[0, -1]
        signal = FUNCTIONS[name](signal @ weights + biases)
        penalty += rule.l1 * np.abs(weights).sum() + rule.l2 * (weights**2).sum() / 2
    if not rule.cross_entropy:
        losses = (signal - targets) ** 2 / 2
    elif activations[-1] == "softmax":
        losses = -targets * np.log(signal)
    else:
        losses = -targets * np.log(signal) - (1 - targets) * np.log(1 - signal)
    return losses.sum() / len(targets) + penalty


@pytest.mark.parametrize("hidden", [(), (2,), (4, 3), (6, 5)])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(
    ("output", "cross_entropy"),
    [("sigmoid", False), ("sigmoid", True), ("softmax", True), ("linear", False)],
)
@pytest.mark.parametrize(("examples", "l1", "l2"), [(1, 0, 0), (4, 0.03, 0), (9, 0, 0.05)])
def test_gradients_match_finite_differences(
    hidden, activation, output, cross_entropy, examples, l1, l2
):
    random = np.random.default_rng(2)
    inputs, targets = random.normal(size=(examples, 2)), np.eye(3)[random.integers(0, 3, examples)]
    activations = [activation] * len(hidden) + [output]
    net = make_net((2, *hidden, 3), activations, examples)
    rule = Rule(optimisers.plain(1), cross_entropy, l1, l2)
    before, slopes = net.weights.copy(), []
    for nudge in 1e-6 * np.eye(before.size):
        ends = []
        for weights in (before + nudge, before - nudge):
            net.weights[:] = weights
            ends.append(loss(net, activations, inputs, targets, rule))
        slopes.append((ends[0] - ends[1]) / 2e-6)

    net.weights[:] = before
    learn(net, *columns(inputs, targets), rule)
    np.testing.assert_allclose((before - net.weights)[0], slopes, atol=1e-7)


@pytest.mark.parametrize("optimiser", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize(("output", "outputs"), [("sigmoid", 1), ("softmax", 3), ("linear", 1)])
def test_training_matches_scikit_learn(optimiser, activation, output, outputs):
    rows, rate, l2 = 12, 1 / 32, 0.01
    inputs = np.random.default_rng(3).normal(size=(rows, 2))
    labels = inputs.prod(axis=1) if output == "linear" else np.arange(rows) % max(2, outputs)
    targets = np.eye(3)[labels] if outputs == 3 else labels[:, None]
    net = make_net((2, 5, 4, outputs), [activation, activation, output], rows)
    peer = (MLPRegressor if output == "linear" else MLPClassifier)(
        hidden_layer_sizes=(5, 4),
        activation=activation.replace("sigmoid", "logistic"),
        solver="adam" if optimiser == "adam" else "sgd",
        learning_rate_init=rate,
        momentum=0.9 * (optimiser == "momentum"),
        nesterovs_momentum=False,
        alpha=l2 * rows,
        shuffle=False,
    )
    peer.partial_fit(inputs, labels, **({} if output == "linear" else {"classes": labels}))
    del peer._optimizer  # that step only made its arrays: forget it
    peer.coefs_ = [layer.weights[0, :-1].copy() for layer in net.layers]
    peer.intercepts_ = [layer.weights[0, -1].copy() for layer in net.layers]

    memory, count = np.zeros((1, 2, net.weights.size)), np.zeros((1, 1))
    ours = {
        "plain": optimisers.plain(rate),
        "momentum": optimisers.momentum(rate, 0.9, memory[:, 0]),
        "adam": optimisers.adam(rate, 0.9, memory, count),
    }
    for _ in range(25):
        peer.partial_fit(inputs, labels)
        count += 1
        learn(net, *columns(inputs, targets), Rule(ours[optimiser], output != "linear", l2=l2))
    for layer, weights, biases in zip(net.layers, peer.coefs_, peer.intercepts_, strict=True):
        np.testing.assert_allclose(layer.weights[0], np.vstack([weights, biases]), atol=1e-8)


def test_output_first_sends_the_error_through_the_changed_weight():
    # Input 1, hidden 0.5, output 1 for a target of 0: the output's weight goes from 2 to 1.75.
    for output_first, through in ((False, 2.0), (True, 1.75)):
        net = Network(np.array([[0.5, 0.0, 2.0, 0.0]]), (1, 1, 1), ("linear", "linear"), 1)
        rule = Rule(optimisers.plain(0.5), output_first=output_first)
        learn(net, *columns(np.ones((1, 1)), np.zeros((1, 1))), rule)
        assert net.weights.tolist() == [[0.5 - 0.5 * through, -0.5 * through, 1.75, -0.5]]


def test_softmax_survives_huge_sums():
    net = Network(np.array([[900.0, 1000.0, -1000.0, 0, 0, 0]]), (1, 3), ("softmax",), 1)
    np.testing.assert_allclose(forward(net, np.ones((1, 2, 1))).ravel(), [0, 1, 0], atol=1e-12)

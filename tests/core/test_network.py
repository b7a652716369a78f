"""Backpropagation, against finite differences and scikit-learn."""

from itertools import product

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from nn_core.arrays import dot, total
from nn_core.network import Network
from nn_core.trainers import backprop
from nn_core.trainers.settings import TrainerSettings

FUNCTIONS = {
    "sigmoid": lambda sums: 1 / (1 + np.exp(-sums)),
    "tanh": np.tanh,
    "relu": lambda sums: np.maximum(sums, 0),
    "linear": lambda sums: sums,
    "softmax": lambda sums: np.exp(sums) / np.exp(sums).sum(axis=1, keepdims=True),
}


def random_weights(net):
    return np.random.default_rng(1).uniform(-1, 1, (1, net.weight_count))


def loss(net, weights, signal, targets, l1=0, l2=0):
    """Written apart from the product's, with the penalties."""
    penalty, names = 0, [net.activation] * (len(net.sizes) - 2) + [net.output]
    for layer, name in zip(net.layers(weights[0]), names, strict=True):
        signal = FUNCTIONS[name](signal @ layer[:-1] + layer[-1])
        penalty += l1 * np.abs(layer[:-1]).sum() + l2 * (layer[:-1] ** 2).sum() / 2
    if not net.cross_entropy:
        losses = (signal - targets) ** 2 / 2
    elif net.output == "softmax":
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
    net = Network((2, *hidden, 3), activation, output, cross_entropy)
    weights, rest = random_weights(net), (inputs, targets, l1, l2)
    slopes = [
        (loss(net, weights + nudge, *rest) - loss(net, weights - nudge, *rest)) / 2e-6
        for nudge in 1e-6 * np.eye(net.weight_count)
    ]
    settings = TrainerSettings(learning_constant=1, l1=l1, l2=l2)
    after = backprop.step(net, settings, {"weights": weights}, (inputs, targets))["weights"]
    np.testing.assert_allclose((weights - after)[0], slopes, atol=1e-7)
    assert net.loss(weights, inputs, targets) == pytest.approx(loss(net, weights, inputs, targets))


@pytest.mark.parametrize("optimiser", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize(("output", "outputs"), [("sigmoid", 1), ("softmax", 3), ("linear", 1)])
def test_training_matches_scikit_learn(optimiser, activation, output, outputs):
    rows, rate, l2 = 12, 1 / 32, 0.01
    inputs = np.random.default_rng(3).normal(size=(rows, 2))
    labels = inputs.prod(axis=1) if output == "linear" else np.arange(rows) % max(2, outputs)
    targets = np.eye(3)[labels] if outputs == 3 else labels[:, None]
    net = Network((2, 5, 4, outputs), activation, output, output != "linear")
    state = backprop.first_state(random_weights(net))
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
    peer.coefs_ = [layer[0, :-1].copy() for layer in net.layers(state["weights"])]
    peer.intercepts_ = [layer[0, -1].copy() for layer in net.layers(state["weights"])]

    settings = TrainerSettings(learning_constant=rate, optimiser=optimiser, l2=l2)
    for _ in range(25):
        peer.partial_fit(inputs, labels)
        state |= backprop.step(net, settings, state, (inputs, targets))
    theirs = map(np.vstack, zip(peer.coefs_, peer.intercepts_, strict=True))
    for ours, layer in zip(net.layers(state["weights"][0]), theirs, strict=True):
        np.testing.assert_allclose(ours, layer, atol=1e-6)  # our constants have 32 bits


@pytest.mark.parametrize(("output_first", "through"), [(False, 2.0), (True, 1.75)])
def test_output_first_sends_the_error_through_the_changed_weight(output_first, through):
    # Input 1, hidden 0.5, output 1 for a target of 0: the output's weight goes from 2 to 1.75.
    net, state = Network((1, 1, 1), "linear", "linear"), {"weights": np.array([[0.5, 0, 2, 0]])}
    batch = np.ones((1, 1)), np.zeros((1, 1))
    after = backprop.step(net, TrainerSettings(), state, batch, output_first)["weights"]
    assert after.tolist() == [[0.5 - 0.5 * through, -0.5 * through, 1.75, -0.5]]


def test_softmax_survives_huge_sums_and_needs_cross_entropy():
    net = Network((1, 3), output="softmax", cross_entropy=True)
    outputs = net.outputs(np.array([900.0, 1000.0, -1000.0, 0, 0, 0]), np.ones((1, 1)))
    np.testing.assert_allclose(outputs.ravel(), [0, 1, 0], atol=1e-12)
    with pytest.raises(ValueError, match="cross-entropy"):
        Network((1, 3), output="softmax")


def test_an_answer_is_not_overwritten_by_the_next():
    net = Network((2, 3, 1))
    first = net.outputs(random_weights(net), np.ones((1, 2)))
    kept = first.copy()
    assert net.outputs(random_weights(net), np.zeros((1, 2))) != first == kept


@pytest.mark.parametrize("order", "CF")
def test_products_and_sums_are_right_and_round_alike_in_any_stack(order):
    random = np.random.default_rng(1)
    for rows, terms, columns in product((1, 2, 4, 7, 8, 33), repeat=3):
        left = random.standard_normal((40, rows, terms), np.float32).copy(order)
        right = random.standard_normal((40, terms, columns), np.float32).copy(order)
        whole = dot(left, right)
        np.testing.assert_allclose(whole, np.einsum("srt,stc->src", left, right), atol=1e-4)
        np.testing.assert_array_equal(
            dot(left[7:8].copy(order), right[7:8].copy(order)), whole[7:8]
        )
        np.testing.assert_array_equal(total(left[7:8].copy(order)), total(left)[7:8])

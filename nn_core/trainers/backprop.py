"""Gradient descent: one net a start, moved a little way downhill at each step."""

from functools import lru_cache

import numpy as np

from nn_core import losses, optimisers
from nn_core.arrays import Array
from nn_core.network import Network
from nn_core.runs.experiment import State
from nn_core.trainers.settings import TrainerSettings


def first_state(weights: Array) -> State:
    """The (starts, weights) array, and what the optimisers remember."""
    starts, count = weights.shape
    return {
        "weights": weights,
        "velocities": np.zeros_like(weights),
        "adam_averages": np.zeros((starts, 2, count), np.float32),
        "adam_steps": np.zeros((starts, 1)),
    }


def step(
    net: Network,
    settings: TrainerSettings,
    state: State,
    batch: tuple[Array, Array],
    output_first: bool = False,
) -> State:
    """The parts of the state that one update changes."""
    inputs, targets = batch
    signals = net.forward(state["weights"], inputs)
    changed = descend(net, settings, state, net.backward(state["weights"], signals, targets))
    # The slip sends the error back through weights that have changed already. Each pass
    # carries it one layer further.
    for _ in range(len(net.sizes) - 2 if output_first else 0):
        changed = descend(net, settings, state, net.backward(changed["weights"], signals, targets))
    return changed


def descend(net: Network, settings: TrainerSettings, state: State, gradient: Array) -> State:
    """Follow a gradient. A constant is a number, or a column with one for each start."""
    weights = state["weights"]
    if np.count_nonzero(settings.l1 + settings.l2):
        slope = losses.penalty_slope(weights, _single(settings.l1), _single(settings.l2))
        gradient = gradient + slope * penalised(net)
    rate = _single(settings.learning_constant)
    if settings.optimiser == "plain":
        return {"weights": weights - optimisers.plain(gradient, rate)}
    kept = _single(settings.momentum)
    if settings.optimiser == "momentum":
        change = optimisers.momentum(gradient, rate, kept, state["velocities"])
        return {"weights": weights - change, "velocities": change}
    before, count = state["adam_averages"].swapaxes(0, 1), state["adam_steps"] + 1
    change, *after = optimisers.adam(gradient, rate, kept, before[0], before[1], count)
    return {"weights": weights - change, "adam_averages": np.stack(after, 1), "adam_steps": count}


@lru_cache(maxsize=8)
def penalised(net: Network) -> Array:
    """1 for each weight and 0 for each bias, as a large bias does no harm."""
    mask = np.ones(net.weight_count, np.float32)
    for layer in net.layers(mask) if net.biases else ():
        layer[-1] = 0
    return mask


def _single(constant: float) -> Array:
    """In 32 bits, like the weights."""
    return np.asarray(constant, np.float32)

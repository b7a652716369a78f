"""Each layer's outputs as places on a flat picture.

A layer of two neurons is a plane already. A wider one casts a shadow on a plane, as a solid does
on a wall. The last hidden layer's shadow is chosen to lose nothing that one output neuron sees.
"""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor

LIMITS = {"sigmoid": (0.0, 1.0), "tanh": (-1.0, 1.0)}
FILL = 0.86  # the share of the picture that a layer takes up


class Shadow(NamedTuple):
    places: Array  # (rows, 2), within -1 to 1
    line: tuple[float, float, float] | None  # where the one output's sum is zero, as (a, b, c)
    limits: tuple[float, float] | None  # of both axes, if they are two neurons' own outputs


def shadows(net: Xor, plane: Array, inputs: Array) -> list[Shadow]:
    """The inputs, which lie at `plane`, and then each hidden layer."""
    hidden = [
        np.nan_to_num(part).clip(-1e6, 1e6).astype(float) for part in net.signals(inputs)[1:-1]
    ]
    first = Shadow(FILL * plane, None, None)
    if not hidden:
        return [first]
    last = _last(net, hidden[-1], first.places)
    between = []
    for depth, signals in enumerate(hidden[:-1], 1):
        share = depth / len(hidden)  # so that each is on the way from the inputs to the last
        like = (1 - share) * first.places + share * last.places
        between.append(_cast(signals, _most_like(signals, like), net.settings.activation))
    return [first, *between, last]


def _last(net: Xor, signals: Array, plane: Array) -> Shadow:
    onward = np.nan_to_num(net.layers[-1][0]).astype(float)
    weights, outputs = onward[:-1], onward.shape[1]
    if outputs > 1:  # each class pulls towards its own point of the compass
        angles = 2 * np.pi * np.arange(outputs) / outputs
        axes = _square(weights @ np.c_[np.cos(angles), np.sin(angles)])
        return _cast(signals, axes, net.settings.activation)
    across = _unit(weights[:, 0])
    rest = signals - signals.mean(axis=0)
    rest -= np.outer(rest @ across, across)
    # Upwards is what is left that most follows the inputs, which changes smoothly as it learns.
    axes = np.c_[across, _unit(rest.T @ plane @ (0.3, 1))]
    return _cast(signals, axes, net.settings.activation, onward[:, 0])


def _cast(signals: Array, axes: Array, activation: str, onward: Array | None = None) -> Shadow:
    """The shadow along two `axes`, scaled to fill the picture."""
    limits = None
    if signals.shape[1] == 2:
        axes = np.eye(2)
        limits = LIMITS.get(activation, (min(0, signals.min()), max(1, signals.max())))
    flat = signals @ axes
    low, high = (np.full(2, end) for end in limits) if limits else (flat.min(0), flat.max(0))
    middle, half = (low + high) / 2, np.maximum((high - low) / 2, 0.05) / FILL
    line = None
    if onward is not None:
        slopes = onward[:-1] @ axes
        line = (*(slopes * half), slopes @ middle + onward[-1])
    return Shadow((flat - middle) / half, line, limits)


def _most_like(signals: Array, picture: Array) -> Array:
    return _square((signals - signals.mean(axis=0)).T @ picture)


def _square(axes: Array) -> Array:
    """The nearest two axes that have length 1 and are at right angles."""
    left, _, right = np.linalg.svd(axes, full_matrices=False)
    return left @ right


def _unit(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)

"""The loss that training goes down, as a function of the weights, and flat slices through it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from nn_core import losses, perceptron, randomness
from nn_core.data import Array
from nn_core.experiments.line import Line
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.examples import SAMPLE_ROWS
from nn_core.network import Network
from nn_core.trainers.backprop import penalised

PIECE = 100_000  # neurons' outputs worked out at once


class Loss(Protocol):
    """Averaged over the training examples, or over the first 2,000 if there are more."""

    @property
    def size(self) -> int:
        """How many neurons' outputs one value takes."""

    def at(self, weights: Array) -> Array:
        """A value for each row of weights."""

    def gradient(self, weights: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class NetLoss:
    """The net's loss, plus any penalty on its weights."""

    net: Network
    inputs: Array
    targets: Array
    l1: float
    l2: float

    @classmethod
    def of(cls, xor: Xor) -> "NetLoss":
        inputs, targets = (part[: xor.task.sample_trained] for part in xor.task.measured)
        penalties = (0, 0) if xor.settings.evolves else (xor.settings.l1, xor.settings.l2)
        return cls(xor.net, inputs, targets, *penalties)

    @property
    def size(self) -> int:
        return len(self.inputs) * sum(self.net.sizes[1:])

    @np.errstate(all="ignore")  # a saturated sigmoid overflows on its way to exactly 0
    def at(self, weights: Array) -> Array:
        penalty = losses.penalty(weights, self.l1, self.l2) @ penalised(self.net)
        return self.net.loss(weights, self.inputs, self.targets) + penalty

    def gradient(self, weights: Array) -> Array:
        penalty = losses.penalty_slope(weights, self.l1, self.l2) * penalised(self.net)
        return self.net.gradient(weights, self.inputs, self.targets) + penalty


@dataclass(frozen=True, eq=False)
class PerceptronLoss:
    """How far the sums of the wrong points are from zero. A count of mistakes has no slope, but
    this has, and the perceptron's rule follows it downhill, one point at a time.
    """

    pulls: Array  # each point, times the answer that it should get

    @classmethod
    def of(cls, line: Line) -> "PerceptronLoss":
        rows = slice(min(line.points.trained, SAMPLE_ROWS))
        return cls(line.inputs[rows] * line.desired[rows, None])

    @property
    def size(self) -> int:
        return len(self.pulls)

    def at(self, weights: Array) -> Array:
        return np.maximum(0, -perceptron.weighted_sums(weights, self.pulls)).mean(axis=-1)

    def gradient(self, weights: Array) -> Array:
        return -self.pulls[self.pulls @ weights < 0].sum(axis=0) / len(self.pulls)


class Slice(NamedTuple):
    """A flat square in the space of all the weights. Places on it run from -1 to 1."""

    centre: Array  # (weights,)
    directions: Array  # (2, weights), of length 1 and at right angles
    reach: float  # from the centre to an edge

    def weights(self, places: Array) -> Array:
        return self.centre + self.reach * places @ self.directions

    def places(self, weights: Array) -> Array:
        """The nearest place on the slice to each row of weights."""
        return (weights - self.centre) @ self.directions.T / self.reach

    @np.errstate(all="ignore")
    def heights(self, loss: Loss, side: int) -> Array:
        """(side, side) losses. Columns follow the first direction, and rows the second."""
        along = np.linspace(-1, 1, side)
        places = np.stack(np.meshgrid(along, along), -1).reshape(-1, 2)
        pieces = np.array_split(places, min(len(places), 1 + len(places) * loss.size // PIECE))
        found = [loss.at(self.weights(piece).astype(np.float32)) for piece in pieces]
        return np.concatenate(found).reshape(side, side)


def best_directions(trail: Array, loss: Loss) -> Array:
    """Those of the plane through the trail's last weights that lies closest to all of it.

    Where a trail is too short to say, the way downhill and the way that it bends fill in.
    """
    here = trail[-1].astype(float)
    down = -_unit(loss.gradient(here))
    bend = -_unit(loss.gradient(here + 0.3 * down))
    anywhere = randomness.normal(np.arange(2), "slice", 0, len(here))
    size = max(float(np.abs(trail - here).max()), 1e-9)
    rows = np.vstack([(trail - here) / size, -1e-2 * down, 1e-3 * bend, 1e-6 * anywhere])
    directions = np.linalg.svd(rows, full_matrices=False).Vh[:2]
    # Turned so that the trail ends ahead of where it began, and bulges to the same side.
    directions[0] *= -1 if rows.sum(axis=0) @ directions[0] > 0 else 1
    directions[1] *= -1 if rows.sum(axis=0) @ directions[1] > 0 else 1
    return directions


def share_held(trail: Array, directions: Array) -> float:
    """How much of the trail's squared distance from its end lies within the plane."""
    offsets = (trail - trail[-1]).astype(float)
    whole = np.square(offsets).sum()
    return float(np.square(offsets @ directions.T).sum() / whole) if whole else 1.0


def _unit(vector: Array) -> Array:
    vector = np.nan_to_num(vector, posinf=0, neginf=0)
    return vector / (np.linalg.norm(vector) or 1)

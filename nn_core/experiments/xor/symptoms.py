"""The evidence for why each start of a stack is, or is not, getting anywhere."""

from functools import cached_property

import numpy as np

from nn_core.activations import SLOPES
from nn_core.arrays import Array
from nn_core.experiments.xor.point_net import PointNet
from nn_core.experiments.xor.settings import XorSettings
from nn_core.runs.diagnosis import Cause, Earlier

FLAT = 0.05  # a neuron with less than this share of its steepest slope has all but stopped
FAINT = 0.005  # of the outputs' blame: a first layer that gets less has all but stopped
LONG_WAIT = 3000  # steps
HUGE_WEIGHT = 1e3


def usual_constant(settings: XorSettings, has_classes: bool) -> float:
    """A learning constant that suits these settings, by rule of thumb."""
    if settings.optimiser == "adam":
        return 0.01
    gentle = has_classes and (settings.activation == "sigmoid" or not settings.hidden)
    return (0.5 if gentle else 0.1) / (5 if settings.optimiser == "momentum" else 1)


class Symptoms:
    """Arrays have a row a start. Errors are judged on the measured training rows."""

    def __init__(self, xor: PointNet, earlier: Earlier) -> None:
        self.xor, self.settings, self.earlier = xor, xor.settings, earlier
        self.measures = xor.measure()
        self.error = self.measures["error"]
        self.inputs, self.targets = (part[: xor.task.sample_trained] for part in xor.task.measured)

    @cached_property
    def outputs(self) -> list[Array]:
        """(starts, rows, neurons) a layer."""
        return self.xor.net.forward(self.xor.weights, self.inputs)[1:]

    def causes(self) -> list[str]:
        """The first verdict that fits each start."""
        settings, task, error, before = self.settings, self.xor.task, self.error, self.earlier.error
        since = self.xor.steps - self.earlier.step
        waited = since >= np.clip(self.xor.steps // 4, 30, 1000)
        stalled = waited & (error > 0.85 * before)
        huge = (self.haste >= 10) & (np.abs(self.xor.weights).max(axis=1) > HUGE_WEIGHT)
        huge |= self.earlier.overflows
        verdicts = {
            Cause.SOLVED: self.measures["solved"],
            Cause.DIVERGED: huge | ~(error < np.maximum(100 * task.spread, 2 * before)),
            Cause.NO_HIDDEN_LAYER: self.is_straight and (task.is_gate | stalled) & task.needs_bend,
            Cause.OVERFITTING: self.overfits,
            Cause.NOISE: stalled & self.is_down_to_noise,
        }
        overshoots = waited & (error > 0.3 * task.spread) & (not settings.restarts)
        if self.haste >= 30 and since < LONG_WAIT:  # its neurons saturate and come back by turns
            verdicts[Cause.TOO_FAST] = overshoots
        # The neurons are the evidence for these. The error jitters, so the test of it is loose.
        far_off = waited & (error > np.maximum(0.6 * before, 0.2 * task.spread))
        if settings.evolves:  # which needs no slope
            verdicts[Cause.NO_GAIN] = far_off & (error > 0.99 * before)
        elif since >= 200 and far_off.any():
            flat = Cause.DEAD if settings.activation == "relu" else Cause.SATURATED
            verdicts |= {
                Cause.DUPLICATES: far_off & self.duplicates.any(axis=1),
                flat: far_off & self.blocked[:, :-1].any(axis=1),
                Cause.SATURATED_OUTPUTS: far_off & self.blocked[:, -1],
            }
            verdicts.setdefault(
                Cause.TOO_FAST, far_off & overshoots & (self.haste >= 10) & (since >= 900)
            )
            if len(settings.hidden) > 1 and settings.optimiser != "adam":  # Adam scales it up again
                verdicts[Cause.VANISHING] = far_off & stalled & (self.blame_left < FAINT)
        if self.xor.settles and since >= 200 and self.is_as_suggested:
            verdicts[Cause.SETTLED] = abs(error - before) < 0.03 * before
        verdicts[Cause.PLATEAU] = (since >= LONG_WAIT) & (error > 0.95 * before)
        if stalled.any():
            verdicts[Cause.PLATEAU] |= stalled & self.answers_alike
        fits = np.broadcast_arrays(*verdicts.values(), True)
        names = [*verdicts, Cause.LEARNING]
        return [names[first] for first in np.argmax(fits, axis=0)]

    @property
    def is_as_suggested(self) -> bool:
        """Near enough to the defaults for a table that a level error is no fault of the net's."""
        settings = self.settings
        is_gentle = settings.l2 * self.xor.points.trained < 16 and not settings.l1
        is_roomy = min(settings.hidden, default=0) >= 8 and not self.is_straight
        return is_gentle and is_roomy and 0.001 <= settings.learning_constant <= 0.03

    @property
    def has_waited_long(self) -> bool:
        """Longer than the plateaus that end by themselves usually last."""
        return self.xor.steps >= (20_000 if self.xor.task.is_gate else 4000)

    @cached_property
    def blame_left(self) -> Array:
        """The size of the first hidden layer's deltas, as a share of the outputs'."""
        deltas = self.xor.net.deltas(self.xor.weights, [self.inputs, *self.outputs], self.targets)
        first, last = (np.abs(deltas[layer]).mean(axis=(1, 2)) for layer in (0, -1))
        return first / last

    @property
    def is_straight(self) -> bool:
        """Linear layers, however many, add up to one."""
        return not self.settings.hidden or self.settings.activation == "linear"

    @property
    def haste(self) -> float:
        """The learning constant, as a multiple of the usual one."""
        usual = usual_constant(self.settings, bool(self.xor.task.classes))
        return 0 if self.settings.evolves else self.settings.learning_constant / usual

    @property
    def overfits(self) -> Array | bool:
        if "test_error" not in self.measures:
            return False
        test_error = self.measures["test_error"]
        gap = self.measures["accuracy"] - self.measures["test_accuracy"]
        return (test_error > 1.5 * self.error) & (gap > 0.1)

    @property
    def is_down_to_noise(self) -> Array | bool:
        """As good as the noise that was added to a built-in set allows."""
        noise, task = self.settings.noise, self.xor.task
        if not noise or self.xor.data or task.is_gate:
            return False
        return (
            self.measures["accuracy"] > 1 - min(1.4 * noise, noise + 0.05)
            if task.classes
            else self.error < 1.3 * noise
        )

    @property
    def answers_alike(self) -> Array:
        """The mark of the first plateau. Unlike the error, it hardly jitters from step to step."""
        task = self.xor.task
        return self.outputs[-1].std(axis=1).max(axis=1) * task.scale < 0.1 * task.spread

    @cached_property
    def flat(self) -> list[Array]:
        """(starts, neurons) a layer: True if a neuron has no slope where the net is wrong."""
        squares = np.square(self.outputs[-1] - self.targets).sum(axis=2)[:, None]
        wrong = squares >= 0.5 * squares.mean(axis=2, keepdims=True)
        blame = (wrong / wrong.sum(axis=2, keepdims=True)).astype(np.float32)
        flat = []
        for outputs, name in zip(self.outputs, self.xor.activations, strict=True):
            if name == "relu":  # its slope jumps from 0 to 1, so its output is steadier evidence
                flat.append((blame @ outputs)[:, 0] <= FLAT * outputs.max(axis=1))
            else:
                steepest = 0.25 if name == "sigmoid" else 1
                slopes = SLOPES.get(name, np.ones_like)(outputs)
                flat.append((blame @ slopes)[:, 0] < FLAT * steepest)
        if self.settings.loss == "cross-entropy":  # the output's slope plays no part
            flat[-1][:] = False
        return flat

    @cached_property
    def blocked(self) -> Array:
        """(starts, layers): True where all neurons are flat, or all ReLUs but one never fire."""
        blocked = np.array([flat.all(axis=1) for flat in self.flat]).T
        if self.settings.activation == "relu":
            for index, outputs in enumerate(self.outputs[:-1]):
                blocked[:, index] |= outputs.any(axis=1).sum(axis=1) < min(2, outputs.shape[2])
        return blocked

    @cached_property
    def duplicates(self) -> Array:
        """(starts, layers): True where a hidden layer's neurons all have the same weights."""
        found = np.zeros((len(self.error), len(self.outputs)), bool)
        for index, layer in enumerate(self.xor.layers[:-1]):
            first = layer[..., :1]
            gap, size = (np.abs(part).max(axis=(1, 2)) for part in (layer - first, first))
            found[:, index] = (gap <= 0.002 * size) & (layer.shape[2] > 1)
        return found

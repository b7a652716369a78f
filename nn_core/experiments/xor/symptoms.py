"""The evidence for why each start of a stack is, or is not, getting anywhere."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.data import Array, datasets
from nn_core.runs.experiment import Earlier

if TYPE_CHECKING:
    from nn_core.experiments.xor.experiment import Xor

FLAT = 0.05  # a neuron with less than this share of its steepest slope has all but stopped
LONG_WAIT = 3000  # steps
HUGE_WEIGHT = 1e4


class Symptoms:
    """Arrays have a row a start. Errors are judged on the measured training rows."""

    def __init__(self, xor: "Xor", earlier: Earlier) -> None:
        self.xor, self.settings, self.earlier = xor, xor.settings, earlier
        self.measures = xor.measure()
        self.error = self.measures["error"]
        trained = xor.task.sample_trained
        self.layers = xor.judge.layers
        self.outputs = [layer.outputs[..., :trained] for layer in self.layers]
        self.misses = self.outputs[-1] - xor.task.measured[1][:, :trained]

    def causes(self) -> list[str]:
        """The first verdict that fits each start."""
        settings, task, error, before = self.settings, self.xor.task, self.error, self.earlier.error
        since = self.xor.steps - self.earlier.step
        waited = since >= np.clip(self.xor.steps // 4, 30, 1000)
        stalled = waited & (error > 0.85 * before)
        huge = self.is_too_fast & (np.abs(self.xor.state["weights"]).max(axis=1) > HUGE_WEIGHT)
        verdicts = {
            "solved": self.measures["solved"],
            "diverged": huge | ~(error < np.maximum(100 * task.spread, 2 * before)),
            "no hidden layer": self.is_straight and (task.is_gate | stalled) & task.needs_bend,
            "overfitting": self.overfits,
            "noisy data": stalled & self.is_down_to_noise,
        }
        # The neurons are the evidence for these. The error jitters, so the test of it is loose.
        far_off = waited & (error > np.maximum(0.6 * before, 0.2 * task.spread))
        if far_off.any():
            dead = "dead ReLUs" if settings.activation == "relu" else "saturated neurons"
            verdicts |= {
                "stuck: duplicate neurons": far_off & self.duplicates.any(axis=1),
                f"stuck: {dead}": far_off & self.blocked[:, :-1].any(axis=1),
                "stuck: saturated outputs": far_off & self.blocked[:, -1],
                "constant too large": far_off & (self.is_too_fast and not settings.restarts),
            }
        level = (since >= LONG_WAIT) & (error > 0.95 * before)
        verdicts["plateau"] = level | (stalled & self.answers_alike)
        fits = np.broadcast_arrays(*verdicts.values(), True)
        names = [*verdicts, "learning"]
        return [names[first] for first in np.argmax(fits, axis=0)]

    @property
    def is_straight(self) -> bool:
        """Linear layers, however many, add up to one."""
        return not self.settings.hidden or self.settings.activation == "linear"

    @property
    def usual_constant(self) -> float:
        """A learning constant that suits these settings, by rule of thumb."""
        settings = self.settings
        if settings.optimiser == "adam":
            return 0.01
        gentle = self.xor.activations[0] == "sigmoid" and self.xor.task.classes
        return (0.5 if gentle else 0.1) / (5 if settings.optimiser == "momentum" else 1)

    @property
    def is_too_fast(self) -> bool:
        return self.settings.learning_constant >= 10 * self.usual_constant

    @property
    def is_held_back(self) -> bool:
        return self.settings.l1 + self.settings.l2 >= 0.002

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
        noise, name = self.settings.noise, self.xor.points.table.name
        if noise and name in datasets.CLOUDS:
            return self.measures["accuracy"] > 1 - 1.4 * noise
        return name in datasets.SURFACES and self.error < 1.3 * noise

    @property
    def answers_alike(self) -> Array:
        """The mark of the first plateau. Unlike the error, it hardly jitters from step to step."""
        task = self.xor.task
        return self.outputs[-1].std(axis=2).max(axis=1) * task.scale < 0.1 * task.spread

    @cached_property
    def flat(self) -> list[Array]:
        """(starts, neurons) a layer: True if a neuron has no slope where the net is wrong."""
        squares = np.square(self.misses).sum(axis=1)[..., None]
        wrong = squares >= 0.5 * squares.mean(axis=1, keepdims=True)
        blame = (wrong / wrong.sum(axis=1, keepdims=True)).astype(np.float32)
        flat = []
        for outputs, name in zip(self.outputs, self.xor.activations, strict=True):
            if name == "relu":  # its slope jumps from 0 to 1, so its output is steadier evidence
                flat.append((outputs @ blame)[..., 0] <= FLAT * outputs.max(axis=2))
            else:
                steepest = 0.25 if name == "sigmoid" else 1
                slopes = ACTIVATIONS[name].slope(outputs, np.empty_like(outputs))
                flat.append((slopes @ blame)[..., 0] < FLAT * steepest)
        if self.settings.loss == "cross-entropy":  # the output's slope plays no part
            flat[-1][:] = False
        return flat

    @cached_property
    def blocked(self) -> Array:
        """(starts, layers): True where all neurons are flat, or all ReLUs but one never fire."""
        blocked = np.array([flat.all(axis=1) for flat in self.flat]).T
        if self.settings.activation == "relu":
            for index, outputs in enumerate(self.outputs[:-1]):
                blocked[:, index] |= outputs.any(axis=2).sum(axis=1) < min(2, outputs.shape[1])
        return blocked

    @cached_property
    def duplicates(self) -> Array:
        """(starts, layers): True where a hidden layer's neurons all have the same weights."""
        found = np.zeros((len(self.error), len(self.layers)), bool)
        for index, layer in enumerate(self.layers[:-1]):
            first = layer.weights[..., :1]
            gap, size = (np.abs(part).max(axis=(1, 2)) for part in (layer.weights - first, first))
            found[:, index] = (gap <= 0.002 * size) & (layer.weights.shape[2] > 1)
        return found

"""One update written out line by line, so that each can be checked on a calculator."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

import numpy as np

from nn_core.activations import ACTIVATIONS
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.experiment import Update
from nnsketch.views.shared.sums import DIGITS, Sum, weighted_sum, worked
from nnsketch.views.xor.names import neuron_names

CURVES = {"sigmoid": "1 / (1 + exp({}))", "tanh": "tanh({})", "relu": "max(0, {})", "linear": "{}"}
# What a delta's blame is multiplied by, as it is written and as it is worked out.
SLOPES: dict[str, tuple[str, Callable[[float], float]]] = {
    "sigmoid": (" × {0} × (1 − {0})", lambda output: output * (1 - output)),
    "tanh": (" × (1 − {0}²)", lambda output: 1 - output**2),
    "relu": (" × {0}", lambda is_on: is_on),
    "linear": ("", lambda output: 1),
}


class Stage(Enum):
    SUM = "sum"
    OUTPUT = "output"
    DELTA = "delta"
    WEIGHT = "weight"


class Place(NamedTuple):
    """What a line is about. Layers count the layers of weights, from 0."""

    stage: Stage
    layer: int
    neuron: int
    row: int = 0  # of a weight: its input, or the last for the bias


class Arithmetic:
    """The next update. There may be a hundred thousand lines, so each is written when asked for."""

    def __init__(self, net: Xor, update: Update) -> None:
        self.net, self.update, self.names = net, update, neuron_names(net)
        self.signals = [update.inputs, *update.outputs]
        settings = net.settings
        self.by_hand = len(update.rows) == 1 and settings.optimiser == "plain"
        self.by_hand &= not (settings.l1 or settings.l2)
        neurons = [(layer, n) for layer, size in enumerate(net.sizes[1:]) for n in range(size)]
        self._places = [Place(stage, *at) for at in neurons for stage in (Stage.SUM, Stage.OUTPUT)]
        self._weights = []  # evolution uses no deltas, and has no rule for each weight
        if not settings.evolves:
            backwards = sorted(neurons, key=lambda at: -at[0])
            self._places += [Place(Stage.DELTA, *at) for at in backwards]
            self._weights = [layer.size for layer in update.weights]

    def __len__(self) -> int:
        return len(self._places) + sum(self._weights)

    def place(self, index: int) -> Place:
        if index < len(self._places):
            return self._places[index]
        index, layer = index - len(self._places), 0
        while index >= self._weights[layer]:
            index, layer = index - self._weights[layer], layer + 1
        return Place(Stage.WEIGHT, layer, *divmod(index, len(self.update.weights[layer])))

    def index(self, place: Place) -> int:
        """Past the last line, if there is no such line."""
        stage, layer, neuron, row = place
        if stage is Stage.WEIGHT and self._weights:
            before = len(self._places) + sum(self._weights[:layer])
            return before + neuron * len(self.update.weights[layer]) + row
        return self._places.index(place) if place in self._places else len(self) + 1

    def heading(self, stage: Stage) -> tuple[str, str]:
        """The title of a stage's part of the working, and its rule."""
        if stage is Stage.DELTA:
            return "2  Backward", "δ = blame × slope"
        if stage is Stage.WEIGHT:
            rule = "− constant × δ × input" if self.by_hand else "+ the optimiser's change"
            return "3  Update", f"weight {rule}"
        return "1  Forward", "sum = Σ weight × input + bias"

    def line(self, index: int) -> Sum:
        stage, layer, neuron, row = self.place(index)
        name = self.names[layer + 1][neuron]
        if stage is Stage.SUM:
            weights = self.update.weights[layer][:, neuron]
            return weighted_sum(f"sum of {name}", weights, self.signals[layer])
        if stage is Stage.OUTPUT:
            return self._output(name, layer, neuron)
        if stage is Stage.DELTA:
            return self._delta(f"δ of {name}", layer, neuron)
        return self._weight(name, layer, neuron, row)

    def _output(self, name: str, layer: int, neuron: int) -> Sum:
        activation, sums = self.net.activations[layer], self.update.sums[layer]
        curve = ACTIVATIONS[activation]
        if activation == "softmax":
            shares = " + ".join(f"exp({{{n}}})" for n in range(len(sums)))
            template = f"exp({{{neuron}}}) / ({shares})"
            return worked(name, template, lambda *sums: curve(np.array(sums))[neuron], sums)
        sign = -1 if activation == "sigmoid" else 1
        total = [sign * sums[neuron]]
        # A saturated output gets more digits, or it would read as exactly 1.
        gap = 1 - abs(self.signals[layer + 1][neuron])
        digits = DIGITS + sum(0 < gap < limit for limit in (1e-3, 1e-4, 1e-5))
        template = CURVES[activation]
        return worked(name, template, lambda x: curve(np.array([sign * x]))[0], total, digits)

    def _delta(self, name: str, layer: int, neuron: int) -> Sum:
        update, net, activation = self.update, self.net, self.net.activations[layer]
        output, is_last = self.signals[layer + 1][neuron], layer == len(update.weights) - 1
        if is_last and net.net.cross_entropy:  # which cancels the slope
            activation = "linear"
        written, slope = SLOPES[activation]
        at = {"tanh": abs(output), "relu": float(output > 0)}.get(activation, output)
        if is_last:
            numbers = [at, output, update.target[neuron]]
            return worked(
                name, "({1} − {2})" + written, lambda a, o, t: (o - t) * slope(a), numbers
            )
        onward = update.weights[layer + 1][neuron]
        if net.output_first:
            onward = onward + update.changes[layer + 1][neuron]
        blame = " + ".join(f"{{{2 * n + 1}}} × {{{2 * n + 2}}}" for n in range(len(onward)))

        def delta(at: float, *pairs: float) -> float:
            return np.dot(pairs[::2], pairs[1::2]) * slope(at)

        pairs = np.c_[onward, update.deltas[layer + 1]].ravel()
        return worked(name, f"({blame}){written}", delta, [at, *pairs])

    def _weight(self, name: str, layer: int, neuron: int, row: int) -> Sum:
        update, inputs = self.update, self.signals[layer]
        source, value = (self.names[layer][row], inputs[row]) if row < len(inputs) else ("bias", 1)
        name, before = f"{source} → {name}", update.weights[layer][row, neuron]
        if not self.by_hand:
            numbers = [before, update.changes[layer][row, neuron]]
            return worked(name, "{} + {}", lambda w, change: w + change, numbers, 5)
        numbers = [before, self.net.settings.learning_constant, update.deltas[layer][neuron], value]
        return worked(name, "{} − {} × {} × {}", lambda w, c, d, x: w - c * d * x, numbers, 5)

"""One update written out as sums, exact enough to check by hand."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nn_core.experiments.xor import Xor
from nnsketch.draw.numbers import plain, signed
from nnsketch.views.xor.names import neuron_names

SLOPES = {"sigmoid": "{0} × (1 − {0})", "tanh": "(1 − {0}²)", "relu": "{1}"}


class Sum(NamedTuple):
    """One line of working: name, terms = result."""

    name: str
    terms: str
    result: str


def fixed(value: float) -> str:
    return signed(float(value), 4).lstrip("+")


def exact(value: float) -> str:
    return plain(float(value), 4)


def products(weights: Iterable[float], values: Iterable[float], *bias: float) -> str:
    terms = [f"{fixed(w)} × {exact(value)}" for w, value in zip(weights, values, strict=True)]
    return " + ".join([*terms[:40], *["…"] * (len(terms) > 40), *map(fixed, bias)]).replace(
        "+ −", "− "
    )


class Arithmetic:
    """The next update, in three stages. Lines are written only when they are asked for."""

    def __init__(self, net: Xor) -> None:
        self.net, self.update, self.names = net, net.explain(), neuron_names(net)
        self.signals = [self.update.inputs, *self.update.outputs]
        settings = net.settings
        self.by_hand = len(self.update.rows) == 1 and settings.optimiser == "plain"
        self.by_hand &= not (settings.l1 or settings.l2)
        # What each line of each stage is about: (layer of weights, neuron) and, last, an input.
        forward = [(layer, n) for layer, size in enumerate(net.sizes[1:]) for n in range(size)]
        self.stages: list[Any] = [forward, sorted(forward, key=lambda at: -at[0]), _Weights(net)]

    def rule(self, stage: int) -> str:
        update = "− constant × δ × input" if self.by_hand else "+ the optimiser's change"
        forward = f"Σ weight × input + bias → {self.net.activations[0]}"
        return (forward, "blame × slope", f"weight {update}")[stage]

    def lines(self, stage: int, first: int, count: int) -> Iterator[Sum]:
        write: Any = (self._forward, self._backward, self._change)[stage]
        last = min(first + count, len(self.stages[stage]))
        return (write(*self.stages[stage][index]) for index in range(first, last))

    def _forward(self, layer: int, neuron: int) -> Sum:
        *weights, bias = self.update.weights[layer][:, neuron]
        total, output = self.update.sums[layer][neuron], self.signals[layer + 1][neuron]
        terms = products(weights, self.signals[layer], bias)
        return Sum(self.names[layer + 1][neuron], terms, f"{fixed(total)} → {exact(output)}")

    def _backward(self, layer: int, neuron: int) -> Sum:
        update, settings = self.update, self.net.settings
        output, last = self.signals[layer + 1][neuron], layer == len(update.weights) - 1
        if last:
            terms = f"({exact(output)} − {exact(update.target[neuron])})"
        else:
            onward = update.weights[layer + 1][neuron]
            if settings.update_order == "output-first":
                onward = onward + update.changes[layer + 1][neuron]
            terms = f"({products(onward, update.deltas[layer + 1])})"
        slope = SLOPES.get(self.net.activations[layer])
        if slope and not (last and settings.loss == "cross-entropy"):  # which cancels the slope
            shown = exact(abs(output) if "²" in slope else output)
            terms += " × " + slope.format(shown, int(output > 0))
        return Sum(f"δ {self.names[layer + 1][neuron]}", terms, exact(update.deltas[layer][neuron]))

    def _change(self, layer: int, neuron: int, row: int) -> Sum:
        update, inputs = self.update, self.signals[layer]
        before, change = update.weights[layer][row, neuron], update.changes[layer][row, neuron]
        source, value = (self.names[layer][row], inputs[row]) if row < len(inputs) else ("bias", 1)
        factors = (self.net.settings.learning_constant, update.deltas[layer][neuron], value)
        working = f"− {' × '.join(map(exact, factors))}" if self.by_hand else signed(change, 6)
        result = f"{fixed(before + change)}  ({signed(change, 5)})"
        return Sum(
            f"{source} → {self.names[layer + 1][neuron]}", f"{fixed(before)} {working}", result
        )


class _Weights:
    """Every (layer, neuron, input) in order, without listing what may be a hundred thousand."""

    def __init__(self, net: Xor) -> None:
        self.shapes = [layer.shape[1:] for layer in net.layers]

    def __len__(self) -> int:
        return sum(rows * neurons for rows, neurons in self.shapes)

    def __getitem__(self, index: int) -> tuple[int, int, int]:
        for layer, (rows, neurons) in enumerate(self.shapes):
            if index < rows * neurons:
                return layer, index // rows, index % rows
            index -= rows * neurons
        raise IndexError(index)

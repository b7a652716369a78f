"""The experiment: batches in, weights changed, errors measured."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nn_core import network, optimisers, randomness
from nn_core.data import Array, Data
from nn_core.errors import require_memory
from nn_core.experiments.points import make_points, source
from nn_core.experiments.xor import scoring
from nn_core.experiments.xor.batches import BLOCK_NUMBERS, Batches
from nn_core.experiments.xor.diagnosis import describe
from nn_core.experiments.xor.examples import Extras, make_examples
from nn_core.experiments.xor.script import write_script
from nn_core.experiments.xor.settings import XorSettings, suggest
from nn_core.experiments.xor.symptoms import Symptoms
from nn_core.layout import layout_for
from nn_core.network import Network
from nn_core.runs.experiment import Diagnosis, Earlier, Experiment, Measures, State

WORKING_NUMBERS = 500_000  # in the arrays of one pass: few enough to stay in the cache
MOST_WORK = 40_000_000_000  # weights x examples, before training gives up: a few seconds
UNCHECKED = 1e30  # an error that any net improves on


class Update(NamedTuple):
    """The next update of one net. Lists have an item a layer, the first hidden one first."""

    rows: Array  # the batch, as rows of `points.table`; the next five describe the first
    inputs: Array  # (inputs,) as the net sees them
    target: Array  # (outputs,)
    sums: list[Array]  # (neurons,)
    outputs: list[Array]
    deltas: list[Array]  # d loss / d sum: plain descent adds -constant x input x delta
    weights: list[Array]  # (inputs + 1, neurons) before the update
    changes: list[Array]  # what the whole batch adds to them
    restarted: bool  # `weights` are fresh ones, drawn as this step begins


class Xor(Experiment[XorSettings]):
    name = "xor"
    settings_type = XorSettings
    error_name = "root mean square error"

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        return suggest(values, data)

    def start(self) -> State:
        settings, stack = self.settings, len(self.seeds)
        table = source(settings, self.data)
        extras = Extras(settings.squares, settings.product, settings.sines)
        self.task = make_examples(
            make_points(table, settings, self.data_edits), settings.centred, extras
        )
        self.points, self.input_names = self.task.points, self.task.input_names
        self.examples, self.rule = len(table.inputs), scoring.rule(self.task)
        self.sampled = len(self.task.sample) < len(self.points.ids)
        self.sizes = (len(self.input_names), *settings.hidden, self.task.outputs)
        self.batch_size = min(settings.batch_size, self.points.trained)
        self._weight_count = sum((size + 1) * after for size, after in pairwise(self.sizes))
        self._budget()

        cross_entropy = bool(table.classes) and settings.loss == "cross-entropy"
        output = "softmax" if cross_entropy and self.task.outputs > 1 else "sigmoid"
        self.activations = [settings.activation for _ in settings.hidden] + [
            output if table.classes else "linear"
        ]
        arrange = layout_for(self.sizes).arrange
        state = {
            "weights": arrange(self._fresh_weights(self.seeds)),
            "velocities": arrange(np.zeros((stack, self._weight_count), np.float32)),
            "adam_averages": arrange(np.zeros((stack, 2, self._weight_count), np.float32)),
            "adam_steps": np.zeros((stack, 1)),
            "restarts": np.zeros(stack, int),
            "checked_error": np.full(stack, UNCHECKED),  # at the last check for a stall
            "was_solved": np.zeros(stack, bool),
        }
        self.net = Network(state["weights"], self.sizes, self.activations, self.batch_size)
        self._inputs = self.net.inputs[:, :-1]
        self.layers = [layer.weights for layer in self.net.layers]
        output_first = settings.update_order == "output-first"
        self._rule = network.Rule(
            self._optimiser(state), cross_entropy, settings.l1, settings.l2, output_first
        )
        return state

    def step(self) -> None:
        settings = self.settings
        if settings.restarts and self.steps % settings.patience == 0:
            self._restart_stalled()
        if settings.optimiser == "adam":
            self.state["adam_steps"] += 1
        self._inputs[...], targets = self._batches[self.steps]
        network.learn(self.net, self.net.inputs, targets, self._rule)

    @np.errstate(all="ignore")  # a saturated sigmoid overflows on its way to exactly 0
    def measure(self) -> Measures:
        targets, trained = self.task.measured[1], self.task.sample_trained
        outputs = network.forward(self.judge, self.judge.inputs)
        parts = [slice(trained), slice(trained, None)][: 1 + (trained < targets.shape[1])]
        tallies = [scoring.tally(self.task, outputs[..., at], targets[:, at]) for at in parts]
        return scoring.measures(self.task, *tallies)

    def are_solved(self) -> Any:
        if self.sampled or not self.task.is_gate:
            return super().are_solved()
        outputs = network.forward(self.judge, self.judge.inputs)
        return scoring.find_misses(outputs, self.task.measured[1]).max(axis=1) < scoring.CLOSE

    def report(self) -> Measures:
        if not self.sampled:
            return self.measure()
        rows, tallies = np.arange(len(self.points.ids)), []
        for part in filter(len, np.split(rows, [self.points.trained])):
            pieces = map(self.task.columns, self._pieces(part, len(self.seeds)))
            counts = [
                scoring.tally(self.task, self._passed(inputs, slice(None))[-1], targets)
                for inputs, targets in pieces
            ]
            tallies.append(scoring.Tally._make(map(sum, zip(*counts, strict=True))))
        return scoring.measures(self.task, *tallies)

    def causes(self, earlier: Earlier) -> list[str]:
        return Symptoms(self, earlier).causes()

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        return describe(Symptoms(self, earlier))

    @cached_property
    def judge(self) -> Network:
        """The same weights, with the signals of the measured rows as `measure` left them."""
        return self._reading(self.task.measured[0], self.state["weights"])

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self.task, self.seeds, self.batch_size)

    @property
    def restart_count(self) -> int:
        return int(self.state["restarts"][0])

    def weight_index(self, layer: int, row: int, column: int) -> int:
        """Where `layers[layer][:, row, column]` is in `state["weights"]`."""
        part = self.net.layers[layer].part
        return int(np.arange(part.start, part.stop).reshape(-1, self.sizes[layer + 1])[row, column])

    def signals(self, inputs: Array) -> list[Array]:
        """The first start's (rows, neurons) outputs in every layer, the input layer first."""
        columns = self.task.inputs(inputs)
        return [columns[:-1].T, *(signal[0].T for signal in self._passed(columns, slice(1)))]

    def outputs(self, inputs: Array, starts: slice = slice(1)) -> Array:
        """(starts, rows, outputs): from 0 to 1 for classes, and in its own units for a quantity."""
        pieces = map(self.task.inputs, self._pieces(inputs, len(self.seeds[starts])))
        outputs = np.concatenate([self._passed(piece, starts)[-1] for piece in pieces], axis=2).mT
        if self.task.classes:
            return outputs
        return outputs.astype(float) * self.task.scale + self.task.centre

    def predict(self, inputs: Array) -> list[Any]:
        outputs = self.outputs(inputs)[0]
        if not self.task.classes:
            return outputs[:, 0].tolist()
        choices = outputs.argmax(axis=1) if self.task.outputs > 1 else outputs[:, 0] > 0.5
        return [self.task.classes[int(choice)] for choice in choices]

    def arrays(self) -> dict[str, Array]:
        arrays = {
            "centre": self.points.centre,
            "scale": self.points.scale,
            "inputs": np.array(self.input_names),
            "activations": np.array(self.activations),
        }
        for number, layer in enumerate(self.layers, 1):
            arrays[f"weights_{number}"] = layer[0, :-1].copy()
            arrays[f"biases_{number}"] = layer[0, -1].copy()
        if self.task.classes:
            return arrays | {"classes": np.array(self.task.classes)}
        centre, scale = np.array([self.task.centre]), np.array([self.task.scale])
        return arrays | {"target_centre": centre, "target_scale": scale}

    def script(self) -> str:
        """The source of a stand-alone `predict(inputs)`, to follow `import numpy as np`."""
        first = [layer[0] for layer in self.layers]
        return write_script(self.task, first, self.settings.activation)

    @np.errstate(all="ignore")
    def explain(self) -> Update:
        """What the next step will do to the first start, found by taking it on a copy."""
        twin = Xor(self.settings, self.data, self.seeds[:1], self.data_edits)
        twin.restore(self.steps, {name: array[:1] for name, array in self.state.items()})
        twin._batches = Batches(self.task, twin.seeds, self.batch_size, most_steps=1)
        twin.step()
        restarted = twin.restart_count > self.restart_count
        weights = self._fresh_weights(twin.seeds) if restarted else self.state["weights"][:1]
        before = [
            weights[0, layer.part].reshape(layer.weights.shape[1:]).copy()
            for layer in self.net.layers
        ]
        inputs, targets = twin._batches[self.steps]
        pairs = list(zip(twin.net.layers, before, strict=True))
        return Update(
            rows=twin._batches.rows(self.steps, 1)[0, :, 0],
            inputs=inputs[0, :, 0],
            target=targets[0, :, 0],
            sums=[layer.inputs[0, :, 0] @ old for layer, old in pairs],
            outputs=[layer.outputs[0, :, 0] for layer, _ in pairs],
            deltas=[layer.deltas[0, :, 0] for layer, _ in pairs],
            weights=before,
            changes=[layer.weights[0] - old for layer, old in pairs],
            restarted=restarted,
        )

    def _budget(self) -> None:
        """Size the stacks and the step limit to the work, and refuse what would not fit."""
        neurons, weights = sum(self.sizes) + len(self.sizes), self._weight_count
        measured = len(self.task.sample) * (neurons - self.sizes[0])
        each = measured + 3 * self.batch_size * neurons + 8 * weights
        self.stack_size = max(1, min(2000, WORKING_NUMBERS // each))
        self.footprint = 4 * (len(self.seeds) * each + BLOCK_NUMBERS)
        shared = self.points.trained * (20 * self.sizes[0] + 5 * self.sizes[-1])
        require_memory(self.footprint + shared, "use fewer rows, inputs or classes")
        affordable = MOST_WORK // (weights * (self.batch_size + 100)) // 100 * 100
        self.limit = min(50_000 if self.task.is_gate else 20_000, max(100, affordable))

    def _reading(self, inputs: Array, weights: Array) -> Network:
        """Nets that all answer one array of inputs: (inputs + 1, rows)."""
        rows = inputs.shape[1]
        return Network(weights, self.sizes, self.activations, rows, inputs[None], learns=False)

    def _optimiser(self, state: State) -> optimisers.Optimiser:
        rate, kept = self.settings.learning_constant, self.settings.momentum
        if self.settings.optimiser == "momentum":
            return optimisers.momentum(rate, kept, state["velocities"])
        if self.settings.optimiser == "adam":
            return optimisers.adam(rate, kept, state["adam_averages"], state["adam_steps"])
        return optimisers.plain(rate)

    def _fresh_weights(self, seeds: Array) -> Array:
        count = self._weight_count
        draws = randomness.uniform(seeds, "weights", self.steps * count, count)
        return (self.settings.weight_range * (2 * draws - 1)).astype(np.float32)

    def _restart_stalled(self) -> None:
        state, measures = self.state, self.measure()
        state["was_solved"] |= measures["solved"]
        stalled = ~(state["was_solved"] | (measures["error"] < 0.9 * state["checked_error"]))
        if stalled.any():
            state["weights"][stalled] = self._fresh_weights(self.seeds[stalled])
            state["restarts"] += stalled
            for name in ("velocities", "adam_averages", "adam_steps"):
                state[name][stalled] = 0
            measures = self.measure()
        state["checked_error"][:] = measures["error"]

    def _pieces(self, rows: Array, starts: int) -> Iterator[Array]:
        """Rows a few at a time, so that any number of them can pass through in little memory."""
        size = max(64, WORKING_NUMBERS // (max(1, starts) * sum(self.sizes)))
        return (rows[first : first + size] for first in range(0, max(1, len(rows)), size))

    @np.errstate(all="ignore")
    def _passed(self, inputs: Array, starts: slice) -> list[Array]:
        """Each layer's (starts, neurons, rows) outputs, for inputs (inputs + 1, rows)."""
        net = self._reading(inputs, self.state["weights"][starts])
        network.forward(net, net.inputs)
        return [layer.outputs for layer in net.layers]

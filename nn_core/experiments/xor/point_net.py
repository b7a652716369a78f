"""A net that learns a table of points: its batches, its restarts and its measures."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from nn_core import randomness
from nn_core.arrays import NARROW, Array
from nn_core.errors import require_memory
from nn_core.experiments.points import make_points, source
from nn_core.experiments.xor import scoring
from nn_core.experiments.xor.examples import Extras, make_examples
from nn_core.experiments.xor.settings import XorSettings
from nn_core.network import Network
from nn_core.runs.experiment import Measures, State
from nn_core.trainers.evolve import Score
from nn_core.trainers.net_experiment import NetExperiment

WORKING_NUMBERS = 2_000_000  # in the arrays of one stack
BLOCK_NUMBERS = 100_000  # in the batches that are gathered at once, which is far cheaper
MOST_WORK = 40_000_000_000  # weights x examples, before training gives up: a few seconds
GENERATION_ROWS = 128  # that score a generation
PIECE_ROWS = 4000
UNCHECKED = 1e30  # an error that any net improves on


class PointNet(NetExperiment[XorSettings]):
    error_name = "root mean square error"

    def start(self) -> State:
        settings, starts = self.settings, len(self.seeds)
        table = source(settings, self.data)
        self.task = task = make_examples(
            make_points(table, settings, self.data_edits),
            settings.centred,
            Extras(settings.squares, settings.product, settings.sines),
            settings.every_class,
        )
        self.points, self.input_names = task.points, task.input_names
        self.examples, self.rule = len(table.inputs), scoring.rule(task)
        wanted = GENERATION_ROWS if settings.evolves else settings.batch_size
        self.batch_size = min(wanted, self.points.trained)

        self.sizes = (len(self.input_names), *settings.hidden, task.outputs)
        cross_entropy = bool(table.classes) and settings.loss == "cross-entropy"
        output = "softmax" if cross_entropy and task.outputs > 1 else "sigmoid"
        output = output if table.classes else "linear"
        self.net = Network(self.sizes, settings.activation, output, cross_entropy)
        self.activations = [*[self.net.activation] * len(settings.hidden), output]
        self.output_first = settings.update_order == "output-first"
        self._budget()

        # A wide stack of tiny nets is far quicker with the starts side by side in memory.
        self._order: Literal["C", "F"] = "F" if max(*self.sizes, wanted) <= NARROW else "C"
        # Starts that share a seed share their batches too.
        self._keys = randomness.stream_keys(
            self.seeds[: None if np.ptp(self.seeds) else 1], "examples"
        )
        self._block: dict[int, tuple[Array, Array]] = {}
        state = self.first_state(settings.weight_range)
        if not settings.evolves:
            state["restarts"] = np.zeros(starts, int)
            state["checked_error"] = np.full(starts, UNCHECKED)  # at the last check for a stall
            state["was_solved"] = np.zeros(starts, bool)
        return {name: np.asarray(array, order=self._order) for name, array in state.items()}

    def batch_rows(self, first: int, steps: int) -> Array:
        """(steps, batch, starts): the training rows that each of these steps learns from."""
        rows, size = self.points.trained, self.batch_size
        if size == rows:
            return np.broadcast_to(np.arange(rows)[:, None], (steps, rows, 1))
        first -= not self.settings.evolves  # only evolution needs examples at step 0
        return randomness.picks(self._keys, rows, first * size, steps * size).reshape(
            steps, size, -1
        )

    def batch(self, step: int) -> tuple[Array, Array]:
        if step not in self._block:
            table, cut = self.task.training, self.sizes[0]
            numbers = len(self._keys) * self.batch_size * table.shape[1]
            rows = self.batch_rows(step, min(256, 4 + BLOCK_NUMBERS // numbers // 4 * 4))
            if self._order == "F" and len(table) < BLOCK_NUMBERS:
                batches = table.T.take(rows, axis=1, mode="wrap").transpose(1, 3, 2, 0)
            else:
                batches = table[rows.swapaxes(1, 2)]
            pairs = zip(batches[..., :cut], batches[..., cut:], strict=True)
            self._block = dict(enumerate(pairs, step))
        return self._block[step]

    def scorer(self, step: int) -> Score:
        inputs, targets = (part[:, None, None] for part in self.batch(step))
        return lambda nets: self.net.loss(nets, inputs, targets)

    def step(self) -> None:
        settings = self.settings
        if settings.restarts and self.steps % settings.patience == 0 and not settings.evolves:
            self.restart_stalled()
        super().step()

    def restart_stalled(self) -> None:
        state, measures, count = self.state, self.measure(), self.net.weight_count
        state["was_solved"] |= measures["solved"]
        stalled = ~(state["was_solved"] | (measures["error"] < 0.9 * state["checked_error"]))
        if stalled.any():
            fresh = self.random_weights(
                "weights", self.steps * count, count, self.settings.weight_range
            )
            state["weights"][stalled] = fresh[stalled]
            state["restarts"] += stalled
            for name in ("velocities", "adam_averages", "adam_steps"):
                state[name][stalled] = 0
            measures = self.measure()
        state["checked_error"][:] = measures["error"]

    def measure(self) -> Measures:
        (inputs, targets), trained = self.task.measured, self.task.sample_trained
        parts = [slice(trained), slice(trained, None)][: 1 + (trained < len(targets))]
        return scoring.measures(self.task, *(self._tally(inputs[at], targets[at]) for at in parts))

    def are_solved(self) -> Any:
        if not self.task.is_gate or len(self.task.sample) > NARROW:
            return super().are_solved()
        solved = np.ones(len(self.seeds), bool)
        for inputs, targets in zip(*self.task.measured, strict=True):
            solved &= (
                abs(self.net.outputs(self.weights, inputs[None]) - targets)[:, 0, 0] < scoring.CLOSE
            )
            if not solved.any():  # one example is often enough to tell
                break
        return solved

    def report(self) -> Measures:
        if len(self.task.sample) == len(self.points.ids):
            return self.measure()
        tallies = []
        for part in filter(len, np.split(np.arange(len(self.points.ids)), [self.points.trained])):
            counts = [self._tally(*self.task.rows(rows)) for rows in self._pieces(part)]
            tallies.append(scoring.Tally._make(map(sum, zip(*counts, strict=True))))
        return scoring.measures(self.task, *tallies)

    @property
    def net_name(self) -> str:
        return "-".join(map(str, self.sizes)) + " net"

    @property
    def layers(self) -> list[Array]:
        """(starts, inputs + 1, neurons) for each layer. The last row holds the biases."""
        return self.net.layers(self.weights)

    @property
    def settles(self) -> bool:
        """A penalty stops a net of measurements short of every answer, and Adam gets there soon."""
        settings = self.settings
        is_held = (
            not settings.evolves and settings.optimiser == "adam" and bool(np.all(settings.l2))
        )
        return is_held and self.points.table.form == "measurements"

    @property
    def restart_count(self) -> int:
        return 0 if self.settings.evolves else int(self.state["restarts"][0])

    @np.errstate(all="ignore")  # a saturated sigmoid overflows on its way to exactly 0
    def signals(self, inputs: Array) -> list[Array]:
        """The first start's (rows, neurons) outputs in every layer, the input layer first."""
        return self.net.forward(self.weights[0], self.task.inputs(inputs))

    @np.errstate(all="ignore")
    def outputs(self, inputs: Array, starts: slice = slice(1)) -> Array:
        """(starts, rows, outputs): from 0 to 1 for classes, and in its own units for a quantity."""
        pieces, weights = map(self.task.inputs, self._pieces(inputs)), self.weights[starts]
        outputs = np.concatenate([self.net.outputs(weights, piece) for piece in pieces], axis=1)
        if self.task.classes:
            return outputs
        return outputs.astype(float) * self.task.scale + self.task.centre

    def choices(self, inputs: Array) -> Array:
        """The place of the class that the first start picks for each row."""
        outputs = self.outputs(inputs)[0]
        return outputs.argmax(axis=1) if self.task.outputs > 1 else 1 * (outputs[:, 0] > 0.5)

    @np.errstate(all="ignore")
    def _tally(self, inputs: Array, targets: Array) -> scoring.Tally:
        return scoring.tally(self.task, self.net.outputs(self.weights, inputs), targets)

    def _pieces(self, rows: Array) -> Iterator[Array]:
        """Rows a few at a time, so that any number of them can pass through in little memory."""
        return (
            rows[first : first + PIECE_ROWS] for first in range(0, max(1, len(rows)), PIECE_ROWS)
        )

    def _budget(self) -> None:
        """Size the stacks and the step limit to the work, and refuse what would not fit."""
        each = len(self.task.sample) * sum(self.sizes[1:]) + 8 * self.numbers_a_step
        self.stack_size = max(1, WORKING_NUMBERS // each)
        self.footprint = 4 * (len(self.seeds) * each + BLOCK_NUMBERS)
        shared = self.points.trained * (20 * self.sizes[0] + 5 * self.sizes[-1])
        require_memory(self.footprint + shared, "use fewer rows, inputs or classes")
        work = self.net_count * self.net.weight_count * (self.batch_size + 100)
        usual = 2000 if self.settings.evolves else 50_000 if self.task.is_gate else 20_000
        if self.settles:
            usual = int(np.clip(self.points.trained // 2000 * 1000, 3000, 10_000))
        self.limit = min(usual, max(100, MOST_WORK // work // 100 * 100))

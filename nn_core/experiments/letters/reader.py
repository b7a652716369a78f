"""A net that reads letters: what it is shown, how it is scored, and how well it does."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from nn_core import losses, randomness
from nn_core.data import Array, Glyphs
from nn_core.errors import InputError, require_memory
from nn_core.experiments.letters.alphabet import make_alphabet
from nn_core.experiments.letters.settings import LettersSettings
from nn_core.network import Network
from nn_core.runs.experiment import Measures, State
from nn_core.trainers.evolve import Score
from nn_core.trainers.net_experiment import SLOW, NetExperiment

MOST_EXAMPLES = 800  # that one step learns from
MOST_PIXELS = 500_000  # in those examples together
NOISY_COPIES, FEWEST_NOISY = 7, 180  # of each glyph, and in all
STACK_NUMBERS = 250_000  # in one step of a stack: few enough to stay in the cache
MOST_WORK = 4_000_000_000  # weights and outputs worked out before training gives up
COSTS = {
    "wrong-bits": losses.wrong_bits,
    "squared": losses.squared_tanh,
    "hinge": losses.hinge,
    "logistic": losses.logistic,
}


class Reader(NetExperiment[LettersSettings]):
    """Under per-bit selection each output is a net of its own, with a population of its own."""

    def start(self) -> State:
        settings, data = self.settings, self.data
        if not isinstance(data, Glyphs):
            raise InputError("The letters sketch learns from pictures of letters: give it some.")
        self.alphabet = make_alphabet(data, settings.letters, settings.spells_bits, self.data_edits)
        self.glyphs, self.labels = self.alphabet.glyphs, self.alphabet.labels
        self.targets, self.grid = self.alphabet.targets, data.pixels.shape[1:]
        self.pixels = self.glyphs.pixels.reshape(len(self.glyphs.labels), -1)
        self.examples = len(self.labels if data.is_font else data.labels)
        self.error_name = "wrong bits" if settings.spells_bits else "misread letters"
        self.rule = "every clean letter is read rightly"
        if settings.settles_at:
            self.rule += " and the mutation size has finished falling"

        count, area = self.pixels.shape
        wanted = max(NOISY_COPIES * count, FEWEST_NOISY) if settings.training_noise else count
        most = min(MOST_EXAMPLES, MOST_PIXELS // area)
        self.batch_size = min(wanted, most if settings.evolves else settings.batch_size)
        self.watched = self.alphabet.sample(2 * most)  # the rows that `measure` reads
        self.fixed = None  # a hidden layer that never learns: (starts, pixels, neurons)
        if settings.hidden and not settings.hidden_learns:
            require_memory(24 * len(self.seeds) * settings.hidden * area, "use fewer hidden units")
            draws = self.random_weights("hidden", 0, settings.hidden * area)
            self.fixed = draws.reshape(-1, settings.hidden, area).mT

        outputs = self.targets.shape[1]
        if settings.evolves and settings.selection == "per-bit":
            self.populations, outputs = outputs, 1
        inputs = [area] * (self.fixed is None) + [settings.hidden] * (settings.hidden > 0)
        output = "sigmoid" if settings.spells_bits or outputs == 1 else "softmax"
        self.net = Network((*inputs, outputs), "tanh", output, True, biases=not settings.hidden)
        self._raw = replace(self.net, output="linear", cross_entropy=False)

        shown = len(self.watched) * (inputs[0] + self.populations * sum(self.net.sizes[1:]))
        self.footprint = len(self.seeds) * (28 * self.net_count * self.net.weight_count + 8 * shown)
        exported = 4 * self.populations**2 * sum(self.net.sizes[1:-1])
        require_memory(
            self.footprint + exported, "use a smaller population, or fewer letters or hidden units"
        )
        self.stack_size = max(1, STACK_NUMBERS // max(self.step_size, shown))
        self.limit = max(min(2000, MOST_WORK // self.step_size), settings.settles_at, 1)
        # Sums of many inputs must start small, or no gradient gets through their neurons.
        return self.first_state(1 if settings.evolves else inputs[0] ** -0.5)

    def features(self, pixels: Array) -> Array:
        """([starts,] examples, pixels) as the trained weights see them, with an axis of starts."""
        if self.fixed is not None:
            return np.tanh(pixels @ self.fixed)
        shown = pixels if self.settings.hidden else 2 * pixels - 1
        return np.broadcast_to(shown, (len(self.seeds), *shown.shape[-2:]))

    @cached_property
    def clean(self) -> tuple[Array, Array]:
        """The features of the watched glyphs, and their (examples, outputs) targets: +1 or -1."""
        rows = self.watched
        return self.features(self.pixels[rows]), self.targets[self.alphabet.answers[rows]]

    def lesson(self, step: int) -> tuple[Array, Array]:
        """The same, to learn from. Glyphs are taken in turn, and noise is fresh."""
        share, count = self.settings.training_noise, len(self.pixels)
        if not share and self.batch_size == len(self.watched) == count:
            return self.clean
        rows = self.alphabet.shuffled[(step * self.batch_size + np.arange(self.batch_size)) % count]
        pixels = self.pixels[rows]
        if share:
            size = pixels.size
            draws = randomness.random_bytes(self.seeds, "training noise", step * size, size)
            pixels = np.abs(pixels - (draws.reshape(-1, *pixels.shape) < round(256 * share)))
        return self.features(pixels), self.targets[self.alphabet.answers[rows]]

    def batch(self, step: int) -> tuple[Array, Array]:
        shown, targets = self.lesson(step)
        return shown, (targets + 1) / 2

    def scorer(self, step: int) -> Score:
        (shown, targets), measure = self.lesson(step), self.settings.error_measure
        rivalry = measure == "logistic" and self.populations > 1 and not self.settings.spells_bits
        rivals = self._rivals(shown) if rivalry else None

        def score(nets: Array) -> Array:
            sums = self.population_sums(nets, shown)
            return self._add_up(
                COSTS[measure](sums if rivals is None else sums - rivals, targets[..., None])
            )

        return score

    def _add_up(self, costs: Array) -> Array:
        """Each individual's error, from the costs of its outputs on every example."""
        starts, examples, outputs, individuals = costs.shape
        # Counts sort fastest in the smallest type that holds them.
        kind = np.min_scalar_type(examples * outputs) if costs.dtype == bool else None
        by_output = costs.sum(axis=1, dtype=kind)
        return by_output.reshape(starts, self.populations, -1, individuals).sum(axis=2, dtype=kind)

    def _rivals(self, shown: Array) -> Array:
        """What each letter's net must beat: a soft maximum of the other letters' champions.

        The strongest output wins, so being above zero matters less than being above the rest.
        """
        sums = self.sums(shown).astype(np.float64)
        top = sums.max(axis=2, keepdims=True)
        strengths = np.exp(sums - top)
        others = np.maximum(strengths.sum(axis=2, keepdims=True) - strengths, 1e-15)
        return (top + np.log(others)).astype(np.float32)[..., None]

    def population_sums(self, nets: Array, shown: Array) -> Array:
        """The raw outputs of every individual: (starts, examples, outputs, individuals)."""
        starts, _, individuals, _ = nets.shape
        if self.settings.hidden_learns:
            sums = self._raw.outputs(nets, shown[:, None, None]).transpose(0, 3, 1, 4, 2)
        else:  # nets of one layer, side by side, are one wide layer
            wide = self.net.layers(nets)[0].transpose(0, 3, 1, 4, 2)
            sums = self.net.sums(wide.reshape(*wide.shape[:2], -1), shown)
        return sums.reshape(starts, shown.shape[1], -1, individuals)

    def sums(self, shown: Array) -> Array:
        """The trained nets' raw outputs: (starts, examples, features) to (..., outputs)."""
        champions = self.weights.reshape(len(self.seeds), self.populations, 1, -1)
        return self.population_sums(champions, shown)[..., 0]

    def measure(self) -> Measures:
        measures, settings, count = self._estimate(), self.settings, len(self.pixels)
        if settings.evolves and settings.spells_bits and self.step_size < SLOW:
            shown, targets = self.clean
            sums = self.population_sums(self.state["weights"], shown)
            wrong = np.count_nonzero(losses.wrong_bits(sums, targets[..., None]), axis=(1, 2, 3))
            measures["average"] = wrong * (count / len(self.watched) / settings.population)
        if settings.training_noise:  # on the next step's copies, which no net has seen
            shown, targets = self.lesson(self.steps + 1)
            sums = self.sums(shown)
            wrong = losses.wrong_bits(sums, targets).sum(axis=2)
            if not settings.spells_bits:
                wrong = sums.argmax(axis=2) != targets.argmax(axis=1)
            measures["noisy_error"] = wrong.mean(axis=1) * count
        return measures

    def are_solved(self) -> Any:
        return self.steps >= self.settings.settles_at and self._estimate()["solved"]

    def report(self) -> Measures:
        every = np.arange(len(self.pixels))
        parts = np.array_split(every, -(-len(every) // len(self.watched)))
        counts = [self._mistakes(self.features(self.pixels[rows]), rows) for rows in parts]
        return self._measures(*np.sum(counts, axis=0))

    def _estimate(self) -> Measures:
        """Measured on the watched glyphs, though "solved" is always checked on them all."""
        error, misread = self._mistakes(self.clean[0], self.watched)
        scale = len(self.pixels) / len(self.watched)
        estimate = self._measures(error * scale, misread * scale)
        if scale > 1 and estimate["solved"].any():
            exact = self.report()
            return {name: np.where(error, estimate[name], exact[name]) for name in estimate}
        return estimate

    def _mistakes(self, shown: Array, rows: Array) -> tuple[Array, Array]:
        """Each start's error on these glyphs, and how many of them it misreads."""
        sums, answers = self.sums(shown), self.alphabet.answers[rows]
        misread = (self.alphabet.decode(sums) != answers).sum(axis=1)
        if not self.settings.spells_bits:
            return misread, misread
        return losses.wrong_bits(sums, self.targets[answers]).sum(axis=(1, 2)), misread

    def _measures(self, error: Array, misread: Array) -> Measures:
        return {
            "error": error,
            "accuracy": 1 - misread / len(self.pixels),
            "solved": (error == 0) & (self.steps >= self.settings.settles_at),
        }

    @property
    def templates(self) -> Array:
        return self.alphabet.templates

    def outputs(self, pixels: Array) -> Array:
        """The first start's raw sums: (n, height, width) to (n, outputs)."""
        if pixels.shape[1:] != self.grid:
            given, learnt = (
                "x".join(map(str, grid[::-1])) for grid in (pixels.shape[1:], self.grid)
            )
            raise InputError(f"These grids are {given}, but the net reads {learnt}: resize them.")
        flat = pixels.reshape(-1, self.pixels.shape[1]).astype(np.float32, copy=False)
        return self.sums(self.features(flat))[0]

    def read(self, pixels: Array) -> Array:
        """An index into `labels` for each grid, or -1 for an answer that is no known letter."""
        return self.alphabet.decode(self.outputs(pixels))

"""A net that reads letters: what it is shown, and how it is scored."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from nn_core import losses
from nn_core.data import Array, Glyphs
from nn_core.errors import InputError, require_memory
from nn_core.experiments.letters.alphabet import make_alphabet
from nn_core.experiments.letters.lessons import lesson
from nn_core.experiments.letters.settings import LettersSettings
from nn_core.network import Network
from nn_core.runs.experiment import State
from nn_core.trainers.evolve import Score
from nn_core.trainers.net_experiment import NetExperiment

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
        self.alphabet = alphabet = make_alphabet(
            data, settings.letters, settings.spells_bits, settings.test_share, self.data_edits
        )
        self.glyphs, self.labels = alphabet.glyphs, alphabet.labels
        self.targets, self.grid = alphabet.targets, data.pixels.shape[1:]
        self.pixels = alphabet.pixels.reshape(len(alphabet.pixels), -1)
        self.examples = len(self.labels if data.is_font else data.labels)

        count, area = self.pixels.shape
        are_fresh = settings.training_noise or settings.messiness or data.strokes
        wanted = max(NOISY_COPIES * count, FEWEST_NOISY) if are_fresh else count
        most = min(MOST_EXAMPLES // (2 if alphabet.test else 1), MOST_PIXELS // area)
        self.batch_size = min(wanted, most if settings.evolves else settings.batch_size)
        # The rows that `measure` reads.
        self.watched = alphabet.sample(most if alphabet.test else 2 * most)
        self._lesson: tuple[int, tuple[Array, Array]] | None = None
        self.fixed = None  # a hidden layer that never learns: (starts, pixels, neurons)
        if settings.tanh_units and not settings.hidden_learns:
            require_memory(24 * len(self.seeds) * settings.hidden * area, "use fewer hidden units")
            draws = self.random_weights("hidden", 0, settings.hidden * area)
            self.fixed = draws.reshape(-1, settings.hidden, area).mT

        outputs = self.targets.shape[1]
        if settings.evolves and settings.selection == "per-bit":
            self.populations, outputs = outputs, 1
        hidden = settings.relu_layers if settings.is_deep else filter(None, [settings.hidden])
        inputs = [*[area] * (self.fixed is None), *hidden]
        self.net = Network(
            (*inputs, outputs),
            activation="relu" if settings.is_deep else "tanh",
            output="sigmoid" if settings.spells_bits or outputs == 1 else "softmax",
            cross_entropy=True,
            biases=not settings.tanh_units,
        )
        self._raw = replace(self.net, output="linear", cross_entropy=False)

        shown = len(self.watched) * (inputs[0] + self.populations * sum(self.net.sizes[1:]))
        self.footprint = len(self.seeds) * (28 * self.net_count * self.net.weight_count + 8 * shown)
        exported = 4 * self.populations**2 * sum(self.net.sizes[1:-1])
        require_memory(
            self.footprint + exported, "use a smaller population, or fewer letters or hidden units"
        )
        self.stack_size = max(1, STACK_NUMBERS // max(self.numbers_a_step, shown))
        self.limit = max(min(2000, MOST_WORK // self.numbers_a_step), settings.settles_at, 1)
        if alphabet.test and settings.settles_at:
            self.limit = settings.settles_at
        # Sums of many inputs must start small, or no gradient gets through their neurons.
        return self.first_state(1 if settings.evolves else inputs[0] ** -0.5)

    def inputs(self, pixels: Array) -> Array:
        """What the first layer gets. A net with biases learns best from inputs about zero."""
        if self.settings.is_deep:
            return pixels - self.alphabet.average
        return pixels if self.settings.hidden else 2 * pixels - 1

    def features(self, pixels: Array) -> Array:
        """([starts,] examples, pixels) as the trained weights see them, with an axis of starts."""
        if self.fixed is not None:
            return np.tanh(pixels @ self.fixed)
        return np.broadcast_to(self.inputs(pixels), (len(self.seeds), *pixels.shape[-2:]))

    @cached_property
    def clean(self) -> tuple[Array, Array]:
        """The features of the watched glyphs, and their (examples, outputs) targets: +1 or -1."""
        rows = self.watched
        return self.features(self.pixels[rows]), self.targets[self.alphabet.answers[rows]]

    def examples_of(self, step: int) -> tuple[Array, Array]:
        """The (starts, examples, pixels) that lead to this step, and their answers."""
        if not (made := self._lesson) or made[0] != step:
            made = step, lesson(self.alphabet, self.settings, self.seeds, step, self.batch_size)
            self._lesson = made
        return made[1]

    def lesson(self, step: int) -> tuple[Array, Array]:
        """Their features and targets."""
        are_fresh = self.settings.training_noise or self.settings.messiness or self.alphabet.test
        if not are_fresh and self.batch_size == len(self.watched) == len(self.pixels):
            return self.clean
        pixels, answers = self.examples_of(step)
        return self.features(pixels), self.targets[answers]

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

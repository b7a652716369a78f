"""A net that reads letters, and how well it does so, whichever way it is trained."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from nn_core import evolution, randomness
from nn_core.data import Array, Data, Glyphs
from nn_core.errors import InputError, require_memory
from nn_core.experiments.letters import nets
from nn_core.experiments.letters.alphabet import is_ascii, make_alphabet
from nn_core.experiments.letters.settings import LettersSettings
from nn_core.runs.experiment import Experiment, Measures, State

MOST_EXAMPLES = 800  # that one step learns from
MOST_PIXELS = 500_000  # in those examples together
NOISY_COPIES, FEWEST_NOISY = 7, 180  # of each glyph, and in all
FOR_LARGER_FILES = {
    "output_code": "one-per-letter",
    "hidden": 0,
    "error_measure": "logistic",
    "mutation_size": 0.1,
    "fall_generations": 400,
}


class Reader(Experiment[LettersSettings]):
    """The letters, the fixed hidden layer and the measurements. Subclasses add the learning."""

    name = "letters"
    settings_type = LettersSettings
    work = 0  # passes of one example through one output neuron, in each step of one start

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        if not isinstance(data, Glyphs) or data.name == "font":
            return {}
        # The post's ten hidden units can be relied on for about five glyphs.
        post_will_do = len(data.labels) <= 5 and all(map(is_ascii, data.labels))
        if post_will_do or values.get("output_code") == "ascii-bits":
            return {"letters": "all"}
        return {"letters": "all"} | FOR_LARGER_FILES

    def start(self) -> State:
        settings, data = self.settings, self.data
        if not isinstance(data, Glyphs):
            raise InputError("The letters sketch learns from pictures of letters: give it some.")
        self.alphabet = make_alphabet(data, settings.letters, settings.spells_bits, self.data_edits)
        self.glyphs, self.labels = self.alphabet.glyphs, self.alphabet.labels
        self.targets = self.alphabet.targets
        count = len(self.glyphs.labels)
        self.pixels = self.glyphs.pixels.reshape(count, -1)
        self.examples = len(self.labels) if data.name == "font" else len(data.labels)
        self.error_name = "wrong bits" if settings.spells_bits else "misread letters"
        self.rule = "every clean letter is read rightly"
        if settings.settles_at:
            self.rule += " and the mutation size has finished falling"

        area = self.pixels.shape[1]
        wanted = max(NOISY_COPIES * count, FEWEST_NOISY) if settings.training_noise else count
        most = min(MOST_EXAMPLES, MOST_PIXELS // area)
        self.batch = min(wanted, most)  # examples a step
        self.watched = self.alphabet.sample(2 * most)  # the rows that `measure` reads
        self.fixed = None
        if settings.hidden and not settings.hidden_evolves:
            require_memory(24 * len(self.seeds) * settings.hidden * area, "use fewer hidden units")
            weights = self.random_weights("hidden", 0, settings.hidden * area)
            self.fixed = weights.reshape(-1, settings.hidden, area)
        self.feature_count = self.features(self.pixels[:1]).shape[-1]
        return self.first_state()

    def first_state(self) -> State:
        raise NotImplementedError

    def sums(self, shown: Array) -> Array:
        """The trained nets' raw outputs: (starts, examples, features) to (..., outputs)."""
        raise NotImplementedError

    def random_weights(self, purpose: str, first: int, count: int) -> Array:
        """(starts, count) weights from -1 to 1."""
        return (2 * randomness.uniform(self.seeds, purpose, first, count) - 1).astype(np.float32)

    def features(self, pixels: Array) -> Array:
        """([starts,] examples, pixels) as the trained weights see them, with an axis of starts."""
        shown = nets.features(pixels, self.fixed, self.settings.hidden)
        return np.broadcast_to(shown, (len(self.seeds), *shown.shape[-2:]))

    @cached_property
    def clean(self) -> tuple[Array, Array]:
        """The features of the watched glyphs, and their (examples, outputs) targets."""
        rows = self.watched
        return self.features(self.pixels[rows]), self.targets[self.alphabet.answers[rows]]

    @cached_property
    def lessons_vary(self) -> bool:
        return self.settings.training_noise > 0 or self.batch < len(self.pixels)

    def lesson(self, step: int) -> tuple[Array, Array]:
        """The features and targets to learn from. Glyphs are taken in turn; noise is fresh."""
        if not self.lessons_vary:
            return self.clean
        rows = self.alphabet.shuffled[
            (step * self.batch + np.arange(self.batch)) % len(self.pixels)
        ]
        pixels = self.pixels[rows]
        if share := self.settings.training_noise:
            draws = random_bytes(self.seeds, "training noise", step * pixels.size, pixels.size)
            pixels = np.abs(pixels - (draws.reshape(-1, *pixels.shape) < round(256 * share)))
        return self.features(pixels), self.targets[self.alphabet.answers[rows]]

    def measure(self) -> Measures:
        """Estimated from the watched glyphs, though "solved" is always checked on them all."""
        error, misread = self._mistakes(self.clean[0], self.watched)
        scale = len(self.pixels) / len(self.watched)
        if scale > 1 and self.steps >= self.settings.settles_at and not error.all():
            exact, estimate = self.report(), self._measures(error * scale, misread * scale)
            return {name: np.where(error, estimate[name], exact[name]) for name in estimate}
        return self._measures(error * scale, misread * scale)

    def report(self) -> Measures:
        every = np.arange(len(self.pixels))
        parts = np.array_split(every, -(-len(every) // len(self.watched)))
        counts = [self._mistakes(self.features(self.pixels[rows]), rows) for rows in parts]
        return self._measures(*np.sum(counts, axis=0))

    def _mistakes(self, shown: Array, rows: Array) -> tuple[Array, Array]:
        """Each start's error on these glyphs, and how many of them it misreads."""
        sums, answers = self.sums(shown), self.alphabet.answers[rows]
        misread = (self.alphabet.decode(sums) != answers).sum(axis=1)
        if not self.settings.spells_bits:
            return misread, misread
        return evolution.wrong_bits(sums, self.targets[answers]).sum(axis=(1, 2)), misread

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
        if pixels.shape[1:] != self.glyphs.pixels.shape[1:]:
            given, learnt = (
                "x".join(map(str, grids.shape[:0:-1])) for grids in (pixels, self.glyphs.pixels)
            )
            raise InputError(f"These grids are {given}, but the net reads {learnt}: resize them.")
        flat = pixels.reshape(-1, self.pixels.shape[1]).astype(np.float32, copy=False)
        return self.sums(self.features(flat))[0]

    def read(self, pixels: Array) -> Array:
        """An index into `labels` for each grid, or -1 for an answer that is no known letter."""
        return self.alphabet.decode(self.outputs(pixels))

    def predict(self, inputs: Array) -> list[Any]:
        return [self.labels[index] if index >= 0 else None for index in self.read(inputs)]


def random_bytes(seeds: Array, purpose: str, first: int, count: int) -> Array:
    """Bytes `first` to `first + count` of each seed's stream: (seeds, count) uint8."""
    word, skip = divmod(first, 8)
    words = randomness.bits(seeds, purpose, word, (skip + count + 7) // 8)
    return words.astype("<u8", copy=False).view(np.uint8)[:, skip : skip + count]

"""How well a net reads the letters that it learns from, and those that it has never seen."""

from functools import cached_property
from typing import Any

import numpy as np

from nn_core import losses
from nn_core.data import Array
from nn_core.experiments.letters.alphabet import Examples
from nn_core.experiments.letters.reader import Reader
from nn_core.runs.experiment import Measures, State
from nn_core.trainers.net_experiment import SLOW

PASS_MARK = 0.9  # real handwriting holds letters that nobody could read


class MarkedReader(Reader):
    """With a test set, errors are in per cent, so that the two can share a chart."""

    _marked: tuple[object, Measures] = (None, {})

    def start(self) -> State:
        state, settings = super().start(), self.settings
        self.error_name = "wrong bits" if settings.spells_bits else "misread letters"
        self.rule = "every clean letter is read rightly"
        if self.alphabet.test:
            self.error_name = "per cent misread"
            self.rule = (
                f"{PASS_MARK:.0%} of the training examples and any drawings are read rightly"
            )
        elif len(self.watched) < len(self.pixels):
            self.error_name += " (estimated)"
        if settings.settles_at:
            falling = "mutation size" if settings.evolves else "learning constant"
            self.rule += f" and the {falling} has finished falling"
        return state

    def measure(self) -> Measures:
        if test := self.alphabet.test_sample:
            moment = self.steps, self.weights.tobytes()  # a frame asks several times
            if self._marked[0] != moment:
                right = self.alphabet.decode(self.sums(self._test_features)) == test.answers
                self._marked = moment, self._estimate() | _test_measures(right.mean(axis=1))
            return self._marked[1]
        measures, settings, count = self._estimate(), self.settings, len(self.pixels)
        if settings.evolves and settings.spells_bits and self.numbers_a_step < SLOW:
            shown, targets = self.clean
            sums = self.population_sums(self.state["weights"], shown)
            wrong = np.count_nonzero(losses.wrong_bits(sums, targets[..., None]), axis=(1, 2, 3))
            measures["average"] = wrong * (count / len(self.watched) / settings.population)
        if settings.training_noise:  # on the next step's copies, which no net has seen
            pixels, answers = self.examples_of(self.steps + 1)
            error, _ = self._mistakes(self.features(pixels), answers)
            measures["noisy_error"] = error / len(answers) * count
        return measures

    def are_solved(self) -> Any:
        return self.has_settled and self._estimate()["solved"]

    def report(self) -> Measures:
        training = Examples(self.pixels, self.alphabet.answers)
        measures = self._measures(*self._all_mistakes(training))
        if test := self.alphabet.test:
            measures |= _test_measures(1 - self._all_mistakes(test)[1] / len(test.answers))
        return measures

    @property
    def has_settled(self) -> bool:
        return self.steps >= self.settings.settles_at

    @property
    def has_finished(self) -> bool:
        """A test set is seldom read perfectly, so training on one ends at the limit."""
        ended = bool(self.alphabet.test) and self.steps >= self.limit
        return ended and not self.misread_drawings().any()

    def wrong_bits(self) -> Array:
        """(watched glyphs, outputs): where the first start has the wrong sign."""
        shown, targets = self.clean
        return losses.wrong_bits(self.sums(shown)[0], targets)

    def misread_drawings(self) -> Array:
        """How many of a person's drawings each start misreads."""
        if not len(rows := self.alphabet.drawn):
            return np.zeros(len(self.seeds), int)
        return self._mistakes(self.features(self.pixels[rows]), self.alphabet.answers[rows])[1]

    @cached_property
    def _test_features(self) -> Array:
        assert self.alphabet.test_sample
        return self.features(self.alphabet.test_sample.pixels.reshape(-1, self.pixels.shape[1]))

    def _estimate(self) -> Measures:
        """Measured on the watched glyphs, though "solved" is always checked on them all."""
        error, misread = self._mistakes(self.clean[0], self.alphabet.answers[self.watched])
        scale = len(self.pixels) / len(self.watched)
        estimate = self._measures(error * scale, misread * scale)
        if scale > 1 and estimate["solved"].any() and not self.alphabet.test:
            exact = self.report()
            return {name: np.where(error, estimate[name], exact[name]) for name in estimate}
        return estimate

    def _all_mistakes(self, examples: Examples) -> Array:
        """A part at a time, to spare the memory."""
        pixels, size = (
            examples.pixels.reshape(len(examples.answers), -1),
            max(200, len(self.watched)),
        )
        parts = (slice(first, first + size) for first in range(0, len(pixels), size))
        counts = [self._mistakes(self.features(pixels[p]), examples.answers[p]) for p in parts]
        return np.sum(counts, axis=0)

    def _mistakes(self, shown: Array, answers: Array) -> tuple[Array, Array]:
        """Each start's error on these examples, and how many of them it misreads."""
        sums = self.sums(shown)
        misread = (self.alphabet.decode(sums) != answers).sum(axis=1)
        if not self.settings.spells_bits:
            return misread, misread
        return losses.wrong_bits(sums, self.targets[answers]).sum(axis=(1, 2)), misread

    def _measures(self, error: Array, misread: Array) -> Measures:
        accuracy, passes = 1 - misread / len(self.pixels), error == 0
        if self.alphabet.test:
            error = 100 * (1 - accuracy)
            passes = (accuracy >= PASS_MARK) & (self.misread_drawings() == 0)
        solved = passes & self.has_settled
        return {"error": error, "accuracy": accuracy, "solved": solved}


def _test_measures(accuracy: Array) -> Measures:
    return {"test_error": 100 * (1 - accuracy), "test_accuracy": accuracy}

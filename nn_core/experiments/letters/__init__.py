"""Populations of small nets evolve to read letters."""

from nn_core.experiments.letters.backpropagation import Backpropagation
from nn_core.experiments.letters.experiment import Letters
from nn_core.experiments.letters.settings import LettersSettings

__all__ = ["Backpropagation", "Letters", "LettersSettings"]

"""Small nets learn to read letters."""

from nn_core.experiments.letters.experiment import Letters
from nn_core.experiments.letters.settings import LettersSettings

__all__ = ["Letters", "LettersSettings"]

"""A layered net learns XOR, or any other table of points."""

from nn_core.experiments.xor.experiment import Update, Xor
from nn_core.experiments.xor.settings import XorSettings

__all__ = ["Update", "Xor", "XorSettings"]

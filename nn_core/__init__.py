"""The training behind nnsketch: arrays in, arrays out. It needs no Java and touches no file.

The algorithms are `perceptron`, `network` and `evolution`. The experiments built on them are
`experiments.line.Line`, `experiments.xor.Xor` and `experiments.letters.Letters`.
"""

from nn_core.data import Glyphs, Table
from nn_core.errors import InputError
from nn_core.experiment import Diagnosis, Edit, Experiment, Measures, State
from nn_core.settings import Settings, constant
from nn_core.starts import Starts
from nn_core.timeline import Run

__all__ = [
    "Diagnosis",
    "Edit",
    "Experiment",
    "Glyphs",
    "InputError",
    "Measures",
    "Run",
    "Settings",
    "Starts",
    "State",
    "Table",
    "constant",
]

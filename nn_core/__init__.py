"""The training behind nnsketch: arrays in, arrays out. It needs no Java and data_edits no file.

The algorithms are `perceptron`, `network` and `evolution`. The experiments built on them are
`experiments.line.Line`, `experiments.xor.Xor` and `experiments.letters.Letters`.
"""

from nn_core.data import Glyphs, Table
from nn_core.errors import InputError
from nn_core.runs.experiment import Diagnosis, Edit, Experiment, Measures, State
from nn_core.runs.run import Run
from nn_core.runs.settings import Settings, constant
from nn_core.runs.starts import Starts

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

"""The training behind nnsketch: arrays in, arrays out. It needs no Java and touches no file.

The algorithms are `perceptron`, `network` and `evolution`. The experiments built on them are
`experiments.line.Line`, `experiments.xor.Xor` and `experiments.letters.Letters`.
"""

from nn_core.data import Glyphs, Table
from nn_core.errors import InputError
from nn_core.runs.diagnosis import Cause, Diagnosis, Remedy
from nn_core.runs.experiment import Edit, Experiment, Measures, State
from nn_core.runs.run import Run
from nn_core.runs.settings import Settings, constant
from nn_core.runs.starts import Starts

__all__ = [
    "Cause",
    "Diagnosis",
    "Edit",
    "Experiment",
    "Glyphs",
    "InputError",
    "Measures",
    "Remedy",
    "Run",
    "Settings",
    "Starts",
    "State",
    "Table",
    "constant",
]

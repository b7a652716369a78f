"""Populations of nets evolve to read letters."""

from nn_core.experiments.letters import Letters
from nnsketch.letters.evolve import EvolveView
from nnsketch.letters.race import RaceView
from nnsketch.letters.trial import TestView
from nnsketch.sketch import Sketch

SKETCH = Sketch(
    "Letters", Letters, (EvolveView, TestView, RaceView), speed=1 / 180, reads="letters"
)

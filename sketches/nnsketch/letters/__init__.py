"""Populations of nets evolve to read letters."""

from nn_core.experiments.letters import Letters
from nn_core.timeline import Run
from nnsketch.letters.evolve import EvolveView
from nnsketch.letters.race import RaceView
from nnsketch.letters.trial import TestView
from nnsketch.sketch import Sketch


def speed(run: Run[Letters]) -> float:
    """The post's method takes a few generations, each acted out; larger jobs take hundreds."""
    return 1 / 4 if run.settings.fall_generations else 1 / 180


SKETCH = Sketch("Letters", Letters, (EvolveView, TestView, RaceView), speed, reads="letters")

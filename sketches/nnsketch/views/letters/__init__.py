"""Populations of nets evolve to read letters."""

from nn_core.experiments.letters import Letters
from nn_core.runs.run import Run
from nnsketch.sketch import Sketch
from nnsketch.views.letters.evolve import EvolveView
from nnsketch.views.letters.pad import TestView
from nnsketch.views.letters.race import RaceView


def speed(run: Run[Letters]) -> float:
    """The post's method takes a few generations, each acted out; larger jobs take hundreds."""
    return 1 / 4 if run.settings.fall_generations else 1 / 180


SKETCH = Sketch("Letters", Letters, (EvolveView, TestView, RaceView), speed, reads="letters")

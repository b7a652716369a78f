"""Nets learn to read letters: a 5x7 font by evolution, and handwriting by backpropagation."""

from nn_core.experiments.letters import Letters
from nn_core.runs.run import Run
from nnsketch.sketch import Sketch
from nnsketch.views.compare.view import CompareView
from nnsketch.views.letters.draw import DrawView
from nnsketch.views.letters.evolve import EvolveView
from nnsketch.views.letters.race import RaceView
from nnsketch.views.letters.testing import TestView


def speed(run: Run[Letters]) -> float:
    """The default run takes a few generations, each acted out; larger jobs take hundreds."""
    if run.settings.evolves:
        return 1 / 4 if run.settings.fall_generations else 1 / 240
    # Backpropagation learns most in its first few steps, so those are taken slowly.
    return 1 / 12 if run.step < 15 else 1 / 3 if run.step < 60 else 1


VIEWS = (EvolveView, DrawView, TestView, RaceView, CompareView)
SKETCH = Sketch("Letters", Letters, VIEWS, speed, reads="letters")

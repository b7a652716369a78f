"""A perceptron learns which side of a line each point is on."""

from nn_core.experiments.line import Line
from nn_core.runs.run import Run
from nnsketch.sketch import Sketch
from nnsketch.views.compare.view import CompareView
from nnsketch.views.perceptron.landscape import LandscapeView
from nnsketch.views.perceptron.line import LineView
from nnsketch.views.shared.many_starts import ManyStarts


def speed(run: Run[Line]) -> float:
    """A few points are learnt in a few steps, so those go slowly."""
    points = run.experiment.points.trained
    return 3 if points > 200 else 0.5 if points > 20 else 0.1


SKETCH = Sketch(
    "Perceptron", Line, (LineView, LandscapeView, ManyStarts, CompareView), speed, reads="table"
)

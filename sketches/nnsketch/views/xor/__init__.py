"""A network learns XOR, or any other points, by backpropagation."""

from nn_core.experiments.xor import Xor
from nn_core.runs.run import Run
from nnsketch.sketch import Sketch
from nnsketch.views.compare.view import CompareView
from nnsketch.views.shared.many_starts import ManyStarts
from nnsketch.views.xor.basins.view import BasinsView
from nnsketch.views.xor.inside import InsideView
from nnsketch.views.xor.landscape import LandscapeView
from nnsketch.views.xor.network import HiddenView, NetworkView


def speed(run: Run[Xor]) -> float:
    """A batch learns far more in a step than one example does, and a generation more still."""
    if run.settings.evolves:
        return 1 / 30 if run.experiment.task.is_gate else 1 / 3
    if run.experiment.settles:  # a table's net changes most in its first steps
        return 0.25 if run.step < 100 else 1 if run.step < 500 else 4
    return 6 if run.experiment.batch_size == 1 else 0.5 if run.data else 1


class Compare(CompareView):
    usual_axes = ("learning_constant", "hidden")


VIEWS = (NetworkView, HiddenView, InsideView, LandscapeView, BasinsView, ManyStarts, Compare)
SKETCH = Sketch("XOR", Xor, VIEWS, speed, "table")

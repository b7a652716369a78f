"""A network learns XOR, or any other points, by backpropagation."""

from nn_core.experiments.xor import Xor
from nnsketch.sketch import Sketch
from nnsketch.views.many_starts import ManyStarts
from nnsketch.xor.inside import InsideView
from nnsketch.xor.landscape import LandscapeView
from nnsketch.xor.network import NetworkView

SKETCH = Sketch(
    "XOR", Xor, (NetworkView, InsideView, LandscapeView, ManyStarts), speed=6, reads="table"
)

"""A ball rolls downhill by gradient descent. Change anything, then `nnsketch run` this file."""

import numpy as np

from nn_core import Experiment, Measures, Settings, State, constant, randomness
from nnsketch import Box, Pen, Sketch, View, error_card


class RollingSettings(Settings):
    # One line gives a flag (--stride), a panel row, a range check and a saved field.
    stride: float = constant(0.002, "How far each step goes.", 0.0001, 0.1, live=True)


class Rolling(Experiment[RollingSettings]):
    """What learns. Keep all that changes in `self.state`: rewinding and saving then just work."""

    name = "rolling"
    settings_type = RollingSettings
    error_name = "height"
    rule = "the ball is within 0.001 of the bottom"
    steepness = np.array([1.0, 6.0])  # the valley is steeper one way than the other

    def start(self) -> State:
        # A row for each seed, so that `train --starts` can roll many balls at once.
        return {"weights": 2 * randomness.uniform(self.seeds, "start", 0, 2) - 1}

    def step(self) -> None:
        place = self.state["weights"]
        place -= self.settings.stride * 2 * self.steepness * place  # in place, against the slope

    def measure(self) -> Measures:
        height = self.state["weights"] ** 2 @ self.steepness
        return {"error": height, "solved": height < 0.001}


class Valley(View[Rolling]):
    """What is seen. `pen.g` is a py5 graphics object: the window, a picture or an SVG."""

    name = "valley"

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(0.6 * box.w)
        error_card(pen, right, self.run)
        square = pen.card(left, "The valley from above", name="valley").fit()
        x, y = self.run.state["weights"][0].clip(-1, 1) * square.w / 2

        g = pen.g
        g.translate(square.cx, square.cy)
        g.no_fill()
        g.stroke(pen.theme.faint)
        g.stroke_weight(1.5)
        for ring in range(1, 9):
            g.ellipse(0, 0, ring * square.w / 8, ring * square.w / 8 / 6**0.5)
        g.no_stroke()
        g.fill(pen.theme.positive)
        g.circle(x, y, 22)


SKETCH = Sketch("Rolling", Rolling, (Valley,), speed=0.25)

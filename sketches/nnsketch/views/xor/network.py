"""The net itself, its answers and its error."""

from nn_core.experiments.xor import Xor
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import View
from nnsketch.views.xor.cards import output_card, score_card
from nnsketch.views.xor.diagram import diagram_card


class NetworkView(View[Xor]):
    name = "network"

    def draw(self, pen: Pen, box: Box) -> None:
        upper, lower = box.cut_y(
            -max(150, (0.33 + 0.04 * ("test_error" in self.run.measures)) * box.h)
        )
        side = min(upper.h - 20, 0.4 * box.w)
        diagram, output = upper.cut_x(-side)
        error, score = lower.cut_x(-side)

        diagram_card(pen, diagram, self.player)
        output_card(pen, output, self.player)
        error_card(pen, error, self.run)
        score_card(pen, score, self.run.experiment)

"""The perceptron's error surface."""

from nn_core.experiments.line import Line
from nn_core.experiments.surfaces import PerceptronLoss
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.views.landscape.view import Landscape
from nnsketch.views.perceptron.lines import weight_names
from nnsketch.views.perceptron.points import points_card


class LandscapeView(Landscape[Line]):
    loss_name = "perceptron loss"

    def loss(self) -> PerceptronLoss:
        return PerceptronLoss.of(self.run.experiment)

    def weight_names(self) -> list[str]:
        return weight_names(self.run.experiment)

    def answers_card(self, pen: Pen, box: Box) -> None:
        points_card(pen, box, self.player)

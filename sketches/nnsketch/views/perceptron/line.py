"""A perceptron's guess line swings into place."""

from nn_core.experiments.line import Line
from nn_core.experiments.standards import baseline
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import View
from nnsketch.views.perceptron.points import points_card
from nnsketch.views.perceptron.update import update_card


class LineView(View[Line]):
    name = "line"

    def draw(self, pen: Pen, box: Box) -> None:
        left, right = box.cut_x(min(box.h, box.w - 320))
        upper, lower = right.cut_y(max(290, 0.54 * right.h))
        points_card(pen, left, self.player)
        update_card(pen, upper, self.player)
        points = self.run.experiment.points
        tested = len(points.ids) - points.trained
        missed = round(tested * (1 - baseline(points, points.judged).score)) if tested else None
        error_card(pen, lower, self.run, missed)

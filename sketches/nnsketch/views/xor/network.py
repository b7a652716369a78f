"""The net itself, its answers and its error; or its hidden space, under the same tab."""

from functools import partial

from nn_core.experiments.xor import Xor
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback, View
from nnsketch.views.xor.cards import output_card, score_card
from nnsketch.views.xor.diagram import diagram_card
from nnsketch.views.xor.hidden_space import HiddenSpace
from nnsketch.views.xor.importance import importance_card


def places(box: Box, net: Xor, is_square: bool) -> tuple[Box, Box, Box, Box]:
    """The leading picture, and beside it a second picture, the answers and the error."""
    leading, side = box.cut_x(min(max(box.h - 10, 0 if is_square else 0.58 * box.w), box.w - 320))
    rest, error = side.cut_y(-max(136, 0.27 * side.h))
    second, answers = rest.cut_y(-max(124, (0.26 if net.sizes[-1] < 4 else 0.36) * side.h))
    return leading, second, answers, error


class NetworkView(View[Xor]):
    """A gate's story is in its few neurons, and other data's in its map."""

    name = "network"
    shows_inputs = True  # in place of the diagram, where there are more than the map can show

    def finished(self) -> bool:
        net = self.run.experiment
        return super().finished() or (net.settles and self.run.step >= net.limit)

    def _switch(self) -> None:
        self.shows_inputs = not self.shows_inputs

    def draw(self, pen: Pen, box: Box) -> None:
        net, player = self.run.experiment, self.player
        leading, second, answers, error = places(box, net, not net.task.is_gate)
        turn = [("hidden space", partial(player.show, HiddenView.name), "v")]
        score_card(pen, answers, net)
        error_card(pen, error, self.run)
        if net.task.is_gate:
            output_card(pen, second, player)
            diagram_card(pen, leading, player, turn)
        else:
            output_card(pen, leading, player, turn)
            if len(net.points.table.sources) <= 2:
                diagram_card(pen, second, player)
            elif self.shows_inputs:
                importance_card(pen, second, player, [("network", self._switch, "i")])
            else:
                diagram_card(pen, second, player, [("inputs", self._switch, "i")])


class HiddenView(NetworkView):
    name = "hidden"
    tab = NetworkView.name

    def __init__(self, player: Playback[Xor]) -> None:
        super().__init__(player)
        self.space = HiddenSpace(player)

    def work(self, deadline: float) -> bool:
        return self.space.work(deadline)

    def draw(self, pen: Pen, box: Box) -> None:
        leading, second, answers, error = places(box, self.run.experiment, False)
        self.space.draw(pen, leading, ("network", partial(self.player.show, self.tab), "v"))
        if len(self.run.experiment.points.table.sources) > 2:  # it shows which two the sheet is
            importance_card(pen, second, self.player, ())
        else:
            output_card(pen, second, self.player)
        score_card(pen, answers, self.run.experiment)
        error_card(pen, error, self.run)

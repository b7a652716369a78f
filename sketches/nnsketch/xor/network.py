"""The net itself, its answers and its error."""

from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import View
from nnsketch.xor.cards import output_card, score_card
from nnsketch.xor.diagram import MOST_ROWS, Diagram


class NetworkView(View):
    name = "network"

    def draw(self, pen: Pen, box: Box) -> None:
        net = self.run.experiment
        upper, lower = box.cut_y(-max(150, 0.33 * box.h))
        side = min(upper.h - 20, 0.4 * box.w)
        diagram, output = upper.cut_x(-side)
        error, score = lower.cut_x(-side)

        title = "Network " + "-".join(map(str, net.sizes))
        if net.restart_count:
            title += f", restarted {net.restart_count:,}×"
        notes = ["blue +   orange −   width = size   click to type", "blue +   orange −"]
        if net.sizes[0] > MOST_ROWS:
            notes = [f"the first {MOST_ROWS} inputs are drawn"]
        Diagram(pen, pen.card(diagram, title, *notes), self.player).draw()
        output_card(pen, output, self.player)
        error_card(pen, error, self.run)
        score_card(pen, score, net)

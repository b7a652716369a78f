"""The net's error surface."""

from nn_core.data import Array
from nn_core.experiments.surfaces import NetLoss
from nn_core.experiments.xor import Xor
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.views.landscape.view import Landscape
from nnsketch.views.xor.curve import curve_card
from nnsketch.views.xor.names import weight_names
from nnsketch.views.xor.output_surface import OutputSurface


class LandscapeView(Landscape[Xor]):
    def loss(self) -> NetLoss:
        return NetLoss.of(self.run.experiment)

    def weight_names(self) -> list[str]:
        return weight_names(self.run.experiment)

    def answers_card(self, pen: Pen, box: Box) -> None:
        if len(self.run.experiment.points.table.features) == 1:
            curve_card(pen, box, self.player, ())
        else:
            self.player.shared(OutputSurface).draw(pen, box)

    def momentum(self) -> Array | None:
        settings, state = self.run.settings, self.run.state
        if settings.evolves or settings.optimiser == "plain":
            return None
        is_adam = settings.optimiser == "adam"
        return -(state["adam_averages"][0, 0] if is_adam else state["velocities"][0])

    def population(self) -> tuple[Array, int] | None:
        settings = self.run.settings
        nets = self.run.state["weights"]
        return (nets[0, 0], settings.survivor_count) if settings.evolves else None

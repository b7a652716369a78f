"""The next update, acted out: the signal runs forward, the blame runs back, the weights move."""

from typing import Any

import numpy as np

from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.experiment import Update
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded
from nnsketch.sketch import Playback
from nnsketch.views.shared.motion import SLOW, eased
from nnsketch.views.shared.sums import figure
from nnsketch.views.xor.wires import Wires

FORWARD, BACK, MOVE = (0.04, 0.42), (0.5, 0.78), (0.8, 1.0)  # when, as shares of a step
LARGE_CHANGE = 0.02  # of a weight: it swells a wire nearly as much as any can


class Flow:
    def __init__(self, player: Playback[Xor]) -> None:
        self.player = player
        self._known: tuple[Any, Any] = (None, None)

    @property
    def update(self) -> Update:
        run = self.player.run
        if self._known[0] != (run, run.step):
            self._known = (run, run.step), run.experiment.explain()
        return self._known[1]

    @property
    def can_be_shown(self) -> bool:
        return not self.player.run.settings.evolves

    @property
    def is_on(self) -> bool:
        return self.can_be_shown and self.player.speed <= SLOW and self.player.phase > 0

    @property
    def captions(self) -> list[str]:
        """What is happening now, longest first."""
        phase, batch = self.player.phase, len(self.update.rows)
        if phase >= MOVE[0]:
            return ["Each weight moves a little: its wire swells or thins.", "The weights move."]
        which = f" (the first example of {batch:,})" * (batch > 1)
        if phase >= FORWARD[1]:
            return [f"The blame runs back: weight × δ{which}.", "The blame runs back."]
        return [f"The signal runs forward: weight × input{which}.", "The signal runs forward."]

    def _front(self, span: tuple[float, float], layers: int) -> float:
        """How many layers of wires the signal, or the blame, has crossed."""
        return (self.player.phase - span[0]) / (span[1] - span[0]) * layers

    def draw_wires(self, pen: Pen, wires: Wires, layer: int) -> None:
        update, depth = self.update, len(self.update.weights)
        weights, changes = update.weights[layer][:-1], update.changes[layer][:-1]
        moved = eased(self.player.phase, *MOVE)
        growth = np.tanh(changes * np.sign(weights) / LARGE_CHANGE)
        wires.draw(pen, weights + moved * changes, np.sin(np.pi * moved) * growth)
        forward = self._front(FORWARD, depth) - layer
        back = self._front(BACK, max(1, depth - 1)) - (depth - 1 - layer)
        if 0 < forward < 1:
            carried = weights * [update.inputs, *update.outputs][layer][:, None]
            wires.draw_numbers(pen, weights)
            wires.draw_pulses(pen, carried, eased(forward))
        elif 0 < back < 1 and layer:  # inputs take no blame
            wires.draw_numbers(pen, weights)
            wires.draw_pulses(pen, weights * update.deltas[layer], eased(back), backwards=True)
        elif moved:
            wires.draw_numbers(pen, changes, pen.theme.good, places=3)
        else:
            wires.draw_numbers(pen, weights)

    def draw_neurons(self, pen: Pen, tiles: list[Box], layer: int) -> None:
        """A layer is dim until the signal arrives. Then it shows its outputs, and later its δ."""
        update, theme, depth = self.update, pen.theme, len(self.update.weights)
        reached = eased(self._front(FORWARD, depth) - layer, -0.2, 0)
        blamed = layer > 0 and self._front(BACK, max(1, depth - 1)) >= depth - layer - 0.1
        for neuron, tile in enumerate(tiles):
            if layer and reached < 1:
                pen.rect(tile, faded(theme.card, 0.6 * (1 - reached)))
            if tile.w < 64 or (layer and reached < 1):
                if blamed:
                    width = 14 * float(np.cbrt(abs(update.deltas[layer - 1][neuron])))
                    pen.rect(tile, theme.bad, 2, outline=min(width, tile.w / 6))
                continue
            output = [update.inputs, *update.outputs][layer][neuron]
            pen.label(figure(output, 2), tile.cx, tile.cy)
            if layer == depth:
                pen.label(f"wanted {figure(update.target[neuron], 2)}", tile.cx, tile.cy - 22)
            if blamed:
                delta = figure(update.deltas[layer - 1][neuron], 2)
                pen.label(f"δ {delta}", tile.cx, tile.cy + 22, theme.bad)

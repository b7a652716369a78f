"""The net as a diagram: each neuron a map of its own output, and each weight a wire."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import mosaic, shaded
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Button, Pen
from nnsketch.sketch import Playback
from nnsketch.views.shared.motion import speed_button
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_points import draw_examples
from nnsketch.views.shared.weights import ask_weight
from nnsketch.views.xor.blocks import Block, arrange
from nnsketch.views.xor.close_up import draw_close_up, on_one_scale
from nnsketch.views.xor.flow import Flow
from nnsketch.views.xor.names import neuron_names, weight_name
from nnsketch.views.xor.wires import Wires, strongest

MOST_NEURONS = 32  # of a layer; a wider table shows its first inputs
MOST_WIRES = 72  # in all; a larger net shows its strongest weights


def diagram_card(pen: Pen, box: Box, player: Playback[Xor], buttons: Sequence[Button] = ()) -> None:
    """Draw it after the other cards, since a neuron's close-up may lie over them."""
    net, flow = player.run.experiment, player.shared(Flow)
    title = "Network " + "-".join(map(str, net.sizes))
    if net.restart_count:
        title += f", restarted {net.restart_count:,}×"
    notes = ["blue +   orange −   width = size", "blue +   orange −"]
    if any(layer[0, :-1].size > MOST_WIRES // len(net.layers) for layer in net.layers):
        first = f"first {MOST_NEURONS} inputs, " * (net.sizes[0] > MOST_NEURONS)
        notes = [f"{first}strongest weights", "strongest"]
    buttons = [*buttons, speed_button(player, 300)] if flow.can_be_shown else buttons
    inside = pen.card(box, title, *notes, name="network", hint="point at a neuron", buttons=buttons)
    if not pen.hidden:
        Diagram(pen, inside, player).draw()


class Diagram:
    def __init__(self, pen: Pen, box: Box, player: Playback[Xor]) -> None:
        self.pen, self.player, self.net = pen, player, player.run.experiment
        self.plane, self.flow = player.shared(Plane), player.shared(Flow)
        self.names = neuron_names(self.net)
        counts = tuple(min(size, MOST_NEURONS) for size in self.net.sizes)
        box, self.footer = box.cut_y(-18, gap=4)
        self.blocks = arrange(box.trim(8, 0, 8, 0), counts)
        # Without captions, the names of inputs and classes stand beside their pictures.
        self.name_rooms = [self._name_room(layer, box) for layer in (0, -1)]
        if any(self.name_rooms):
            self.blocks = arrange(box.trim(self.name_rooms[0], 0, self.name_rooms[1], 0), counts)
        self.pointed = next(
            (
                (layer, block.neuron_at(*pen.pointer))
                for layer, block in enumerate(self.blocks)
                if pen.points_at(block.box)
                and block.tile(block.neuron_at(*pen.pointer)).inset(-4).contains(*pen.pointer)
            ),
            None,
        )

    def _name_room(self, layer: int, box: Box) -> float:
        block, names = self.blocks[layer], self.names[layer][:MOST_NEURONS]
        if block.has_captions or block.columns > 1 or block.neurons == 1:
            return 0
        return min(box.w / 6, max(map(self.pen.width, names)) + 6)

    def draw(self) -> None:
        pen, net, flow = self.pen, self.net, self.flow
        wires = [self._wires(layer) for layer in range(len(net.layers))]
        for layer, bundle in enumerate(wires):
            if flow.is_on:
                flow.draw_wires(pen, bundle, layer)
            else:
                bundle.draw(pen, net.layers[layer][0], opacity=1 if bundle.shown.all() else 0.7)
                bundle.draw_numbers(pen, net.layers[layer][0])
        side = self.plane.side(max(14, min(40, self.blocks[0].size // 2)))
        for layer, signal in enumerate(net.signals(self.plane.grid(side))):
            self._draw_neurons(layer, signal.T[:MOST_NEURONS].reshape(-1, side, side))
        if flow.is_on:
            words = pen.fitting(flow.captions, self.footer.w)
            pen.text(words, self.footer.cx, self.footer.cy, align="centre")
        else:
            self._name_layers()
        if self.pointed and self.pointed[0]:
            layer, neuron = self.pointed
            draw_close_up(pen, self.blocks[layer].tile(neuron), self.plane, layer, neuron)

    def _wires(self, layer: int) -> Wires:
        left, right = self.blocks[layer : layer + 2]
        weights = self.net.layers[layer][0, : left.neurons, : right.neurons]
        shown = strongest(weights, MOST_WIRES // len(self.net.layers))
        if self.pointed and not shown.all() and self.pointed[0] in (layer, layer + 1):
            shown = np.indices(weights.shape)[self.pointed[0] - layer] == self.pointed[1]
        wires = Wires(left.ports(left.box.right), right.ports(right.box.x), shown)
        top, bottom = min(left.box.y, right.box.y), max(left.box.bottom, right.box.bottom)
        self.pen.spot(
            Box(left.box.right, top, right.box.x - left.box.right, bottom - top),
            click=lambda x, y: self._ask(layer, *wires.nearest(x, y)),
            tip=lambda x, y: (
                self._describe(layer, *wires.nearest(x, y)) + "\nclick to type a value"
            ),
            stops=lambda: wires.number_places,
        )
        return wires

    def _draw_neurons(self, layer: int, maps: Array) -> None:
        pen, theme, block = self.pen, self.pen.theme, self.blocks[layer]
        fine = 2 if pen.canvas.scale > 1.2 and block.size * block.neurons < 900 else 1
        size, gap = fine * block.size, fine * block.gap
        pictures = shaded(theme, 0.8 * on_one_scale(self.net, layer, maps).clip(-1, 1), size)
        tiles = [block.tile(neuron) for neuron in range(block.neurons)]
        if block.has_captions:
            for neuron, tile in enumerate(tiles):
                pen.image(pictures[neuron], tile)
                self._draw_bias(layer, neuron, tile)
            key = (self.net.points, self.plane.shown, tuple(self.names[layer]), block)
            frames = partial(self._draw_frames, layer, tiles)
            pen.cached(("frames", layer), key, block.box.trim(-14, -22, -14, -3), frames)
        else:
            whole = mosaic(pictures, block.columns, gap, theme.card)[:-gap, :-gap]
            pen.image(whole, block.box)
            self._name_beside(layer, block)
        if self.flow.is_on:
            self.flow.draw_neurons(pen, tiles, layer)
        if self.pointed and self.pointed[0] == layer:
            pen.rect(tiles[self.pointed[1]].inset(-1.5), theme.ink, 3, outline=3)
        pen.spot(
            block.box,
            click=(lambda x, y: self._list(layer - 1, block.neuron_at(x, y))) if layer else None,
            tip=lambda x, y: "" if layer else f"input {self.names[0][block.neuron_at(x, y)]}",
            stops=lambda: [(tile.cx, tile.cy) for tile in tiles],
        )

    def _draw_frames(self, layer: int, tiles: list[Box]) -> None:
        for name, tile in zip(self.names[layer], tiles, strict=False):
            self.pen.text(name, tile.cx, tile.y - 11, align="centre", room=tile.w + 24)
            self.pen.rect(tile, self.pen.theme.ink, 2, outline=1.6)
            if len(self.net.points.ids) <= 6 and tile.w >= 64:  # a gate's few points
                draw_examples(self.pen, tile, self.plane, slice(None), tile.w / 13)

    def _draw_bias(self, layer: int, neuron: int, tile: Box) -> None:
        pen = self.pen
        if layer and not self.flow.is_on:
            bias = f"bias {signed(float(self.net.layers[layer - 1][0, -1, neuron]))}"
            pen.text(bias, tile.cx, tile.bottom + 12, pen.theme.muted, "centre", room=tile.w + 30)

    def _name_beside(self, layer: int, block: Block) -> None:
        pen, muted = self.pen, self.pen.theme.muted
        room = {0: self.name_rooms[0], len(self.net.layers): self.name_rooms[1]}.get(layer)
        if room and block.columns == 1 and block.size + block.gap > pen.theme.small:
            x = block.box.right + 5 if layer else block.box.x - 5
            for name, (_, y) in zip(self.names[layer], block.ports(x), strict=False):
                pen.text(name, x, y, muted, "left" if layer else "right", room=room - 4)

    def _name_layers(self) -> None:
        pen, last = self.pen, len(self.blocks) - 1
        hidden = ["hidden layer"] if last == 2 else [f"layer {n}" for n in range(1, last)]
        names = ["inputs", *hidden, "output" + "s" * (self.net.sizes[-1] > 1)]
        if self.footer.w / len(names) < pen.width("layer 1") + 16:
            names = ["in", *map(str, range(1, last)), "out"]
        for name, block in zip(names, self.blocks, strict=True):
            x = min(block.box.cx, self.footer.right + 6 - pen.width(name) / 2)
            pen.text(name, x, self.footer.cy, pen.theme.muted, "centre")

    def _value(self, layer: int, row: int, column: int) -> str:
        return plain(float(self.net.layers[layer][0, row, column]), 6)

    def _describe(self, *at: int) -> str:
        return f"{weight_name(self.names, *at)}: {self._value(*at)}"

    def _ask(self, *at: int) -> Dialog:
        return ask_weight(self.player, weight_name(self.names, *at), self.net.weight_index(*at))

    def _list(self, layer: int, neuron: int) -> Dialog:
        inputs = self.net.sizes[layer]
        options = [
            Option(
                weight_name(self.names, layer, row, neuron), row, self._value(layer, row, neuron)
            )
            for row in (inputs, *range(inputs))
        ]
        title = f"Neuron {self.names[layer + 1][neuron]}"
        return menu(
            title, "Pick one to type its value.", options, lambda row: self._ask(layer, row, neuron)
        )

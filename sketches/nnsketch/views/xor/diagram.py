"""The net as a diagram: each neuron a map of its own output, and each weight a line."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import enlarged, mosaic
from nnsketch.draw.numbers import plain, signed
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.weights import ask_weight
from nnsketch.views.xor import wires
from nnsketch.views.xor.names import neuron_names, weight_name

MOST_ROWS = 32  # of a layer; a wider table shows its first inputs
MOST_LINES = 150  # in all; a larger net shows its strongest weights
MOST_CURVES = 8  # in one layer


def diagram_card(pen: Pen, box: Box, player: Playback[Xor]) -> None:
    net = player.run.experiment
    title = "Network " + "-".join(map(str, net.sizes))
    if net.restart_count:
        title += f", restarted {net.restart_count:,}×"
    notes = ["blue +   orange −   width = size   click to type", "blue +   orange −"]
    if _is_crowded(net) or max(net.sizes) > MOST_ROWS:
        first = f"first {MOST_ROWS} inputs, " * (net.sizes[0] > MOST_ROWS)
        notes = [f"{first}strongest weights; click a neuron for all", f"{first}strongest weights"]
    Diagram(pen, pen.card(box, title, *notes, name="network"), player).draw()


def _is_crowded(net: Xor) -> bool:
    return sum(layer[0, :-1].size for layer in net.layers) > MOST_LINES


class Diagram:
    def __init__(self, pen: Pen, box: Box, player: Playback[Xor]) -> None:
        self.pen, self.player, self.net = pen, player, player.run.experiment
        self.names = neuron_names(self.net)
        counts = [min(size, MOST_ROWS) for size in self.net.sizes]
        # A neuron's name and bias take two lines, one line, or wait for the pointer.
        row, column = box.h / max(counts), box.w / len(counts)
        self.caption_lines = 0 if row < 50 or column < 112 else 1 if row < 105 else 2
        room = 19 * self.caption_lines
        self.name_room = 0.0
        if not room and box.h / counts[0] >= pen.theme.small + 1:
            self.name_room = min(box.w / 5, max(map(pen.width, self.names[0][:MOST_ROWS])) + 6)
        self.class_room = 0.0
        if not room and counts[-1] > 1 and box.h / counts[-1] >= pen.theme.small + 1:
            self.class_room = min(box.w / 7, max(map(pen.width, self.names[-1])) + 6)
        box = box.trim(right=self.class_room)
        widest = min(88, (0.5 if self.caption_lines == 2 else 0.4) * column)
        sizes = [round(min(widest, (box.h / count - room) * 0.9)) for count in counts]
        if self.caption_lines == 2:
            sizes = [min(sizes)] * len(sizes)
        box = box.trim(
            left=self.name_room,
            right=max(0, (50 if counts[-1] > 1 else 36) - sizes[-1] / 2) * bool(room),
        )
        self.gap = (box.w - sum(sizes)) / (len(sizes) - 1)
        self.columns: list[list[Box]] = []
        for layer, (size, count) in enumerate(zip(sizes, counts, strict=True)):
            x = round(box.x + sum(sizes[:layer]) + layer * self.gap)
            pitch = int(min(box.h / count, 2 * size + room))
            top = round(box.cy - (pitch * (count - 1) + size) / 2 - 9 * (self.caption_lines == 1))
            self.columns.append([Box(x, top + n * pitch, size, size) for n in range(count)])

    def draw(self) -> None:
        for layer, weights in enumerate(self.net.layers):
            self._draw_weights(layer, weights[0])
        plane = self.player.shared(Plane)
        side = plane.side(24 if self.caption_lines else 14)
        for layer, signal in enumerate(self.net.signals(plane.grid(side))):
            self._draw_neurons(layer, signal.T[:MOST_ROWS].reshape(-1, side, side))

    def _draw_weights(self, layer: int, weights: Array) -> None:
        pen, (left, right) = self.pen, self.columns[layer : layer + 2]
        starts = np.array([(box.right, box.cy) for box in left])
        ends = np.array([(box.x, box.cy) for box in right])
        weights = weights[: len(starts), : len(ends)]
        shown = np.ones(weights.shape, bool)
        places = np.zeros((0, 1, 2))
        if weights.size <= MOST_CURVES:
            numbered = self.caption_lines > 0 and self.gap > 96
            places = wires.draw_curves(pen, starts, ends, weights, numbered)
        else:
            if _is_crowded(self.net):
                most = min(weights.size, MOST_LINES // len(self.net.layers))
                shown = np.abs(weights) >= np.partition(np.abs(weights), -most, axis=None)[-most]
                shown &= np.cumsum(shown).reshape(shown.shape) <= most
            for neuron, box in enumerate(right):
                if box.contains(*pen.pointer):  # all of this neuron's weights, and no others
                    shown = np.indices(weights.shape)[1] == neuron
            wires.draw_lines(pen, starts, ends, weights, shown)

        def nearest(x: float, y: float) -> tuple[int, int]:
            distances = np.linalg.norm(places - (x, y), axis=2)
            if distances.min(initial=np.inf) > 22:  # no number is here, so take the closest line
                along = (x - starts[0, 0]) / self.gap
                heights = starts[:, 1:] + (ends[:, 1] - starts[:, 1:]) * along
                distances = np.where(shown, np.abs(heights - y), np.inf)
            return divmod(int(distances.argmin()), len(ends))

        top, bottom = min(left[0].y, right[0].y), max(left[-1].bottom, right[-1].bottom)
        pen.spot(
            Box(starts[0, 0], top, self.gap, bottom - top),
            click=lambda x, y: self._ask(layer, *nearest(x, y)),
            tip=lambda x, y: self._describe(layer, *nearest(x, y)) + "\nclick to type a value",
            stops=lambda: places.reshape(-1, 2),
        )

    def _draw_neurons(self, layer: int, maps: Array) -> None:
        pen, theme, net, boxes = self.pen, self.pen.theme, self.net, self.columns[layer]
        from_zero = net.activations[layer - 1] in ("sigmoid", "softmax")
        if layer == 0:
            from_zero = net.task.is_gate and not net.settings.centred
        size = max(2, int(boxes[0].w))
        tiles = theme.shade(0.8 * enlarged(2 * maps - 1 if from_zero else maps, size).clip(-1, 1))
        if size > 9:
            tiles[:, [0, -1]] = tiles[:, :, [0, -1]] = theme.ink if size > 24 else theme.muted
        pitch = int(boxes[1].y - boxes[0].y) if boxes[1:] else size
        strip = mosaic(tiles, 1, max(0, pitch - size), 0)[:, :size]
        pen.image(strip, boxes[0]._replace(h=len(strip)))
        for neuron, box in enumerate(
            boxes if self.caption_lines or layer % len(net.layers) == 0 else ()
        ):
            self._caption(layer, neuron, box)

        def neuron_at(y: float) -> int:
            return min(len(boxes) - 1, int((y - boxes[0].y) // pitch))

        def tip(x: float, y: float) -> str:
            if not layer:
                return f"input {self.names[0][neuron_at(y)]}"
            bias = self._describe(layer - 1, net.sizes[layer - 1], neuron_at(y))
            return f"{bias}\nclick to read or type any of its weights"

        pen.spot(
            boxes[0]._replace(h=boxes[-1].bottom - boxes[0].y + 18 * bool(self.caption_lines)),
            click=(lambda x, y: self._list_weights(layer - 1, neuron_at(y))) if layer else None,
            tip=tip,
            stops=lambda: [(box.cx, box.cy) for box in boxes],
        )

    def _caption(self, layer: int, neuron: int, box: Box) -> None:
        pen, name, muted = self.pen, self.names[layer][neuron], self.pen.theme.muted
        if not self.caption_lines:
            if layer and self.class_room:
                pen.text(name, box.right + 5, box.cy, muted, room=self.class_room - 4)
            elif not layer and self.name_room:
                pen.text(name, box.x - 5, box.cy, muted, "right", room=self.name_room - 4)
            return
        bias = f"bias {signed(float(self.net.layers[layer - 1][0, -1, neuron]))}" if layer else ""
        if self.caption_lines == 2 or len(self.columns[layer]) == 1:
            pen.text(name, box.cx, box.y - 10, align="centre", room=box.w + 24)
        else:
            bias = f"{pen.shorten(name, 36 if layer else box.w + 24)}  {bias}".strip()
        pen.rect(Box.around(box.cx, box.bottom + 10, pen.width(bias), 15), pen.theme.card)
        pen.text(bias, box.cx, box.bottom + 10, muted, "centre")

    def _value(self, layer: int, row: int, column: int) -> str:
        return plain(float(self.net.layers[layer][0, row, column]), 6)

    def _describe(self, *at: int) -> str:
        return f"{weight_name(self.names, *at)}: {self._value(*at)}"

    def _ask(self, *at: int) -> Dialog:
        return ask_weight(self.player, weight_name(self.names, *at), self.net.weight_index(*at))

    def _list_weights(self, layer: int, neuron: int) -> Dialog:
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

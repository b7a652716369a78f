"""One neuron close up: its map, and its activation curve with the examples sitting on it."""

import numpy as np

from nn_core.activations import ACTIVATIONS, SLOPES
from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.symptoms import FLAT
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import draw_answers, rimmed_markers
from nnsketch.draw.numbers import short, signed, ticks
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_points import draw_examples
from nnsketch.views.xor.names import neuron_names

WIDTH, HEIGHT = 490, 286
MOST_EXAMPLES = 200


def on_one_scale(net: Xor, layer: int, outputs: Array) -> Array:
    """A layer's outputs, from -1 to 1 where they have limits. Layer 0 is the inputs."""
    from_zero = net.activations[layer - 1] in ("sigmoid", "softmax")
    if layer == 0:
        from_zero = net.task.is_gate and not net.settings.centred
    return 2 * outputs - 1 if from_zero else outputs


def draw_close_up(pen: Pen, neuron_box: Box, plane: Plane, layer: int, neuron: int) -> None:
    """It lies beside the neuron, on whichever side has more room."""
    net, theme = plane.player.run.experiment, pen.theme
    box = _beside(neuron_box, pen.cards.stage)
    pen.rect(box.inset(-5), faded(theme.ink, 0.14), 13)
    pen.rect(box, theme.ink, 9)
    pen.rect(box.inset(1.5), theme.card, 8)
    heading, rest = box.trim(14, 8, 14, 8).cut_y(24, gap=6)
    pictures, caption = rest.cut_y(-2 * theme.small - 8, gap=2)
    square, curve = pictures.cut_x(pictures.h)

    weights, name = net.layers[layer - 1][0, :, neuron], neuron_names(net)[layer][neuron]
    title = f"{name:.20}: {net.activations[layer - 1]}, bias {signed(float(weights[-1]))}"
    pen.text(title, heading.x, heading.cy, size=theme.body)
    pen.text("click for its weights", heading.right, heading.cy, theme.muted, "right")

    side, rows = plane.side(48), slice(min(net.points.trained, MOST_EXAMPLES))
    outputs = net.signals(plane.grid(side))[layer][:, neuron].reshape(1, side, side)
    draw_answers(pen, square, (on_one_scale(net, layer, outputs) + 1) / 2, 0.8)
    inputs, looks = net.points.table.inputs[rows], plane.looks(theme, rows)
    size = 13 if len(inputs) < 10 else 5
    with pen.clipped(square):
        draw_examples(pen, square, plane, rows, size)

    signals = net.signals(inputs)
    sums = np.nan_to_num(signals[layer - 1] @ weights[:-1] + weights[-1]).clip(-1e9, 1e9)
    axes, flat = _draw_curve(pen, curve, net.activations[layer - 1], sums)
    places = axes.place(sums, np.clip(signals[layer][:, neuron], *axes.ys))
    rimmed_markers(pen, places, size, *looks)
    pen.paragraph(_verdict(net, layer, flat, len(sums)), caption, theme.muted)


def _beside(neuron: Box, stage: Box) -> Box:
    x = neuron.right + 14 if neuron.cx < stage.cx else neuron.x - 14 - WIDTH
    x, y = min(max(x, stage.x), stage.right - WIDTH), neuron.cy - HEIGHT / 2
    if x < neuron.right and x + WIDTH > neuron.x:  # no room at its side
        y = neuron.bottom + 14 if neuron.cy < stage.cy else neuron.y - 14 - HEIGHT
    return Box(x, min(max(y, stage.y), stage.bottom - HEIGHT), WIDTH, HEIGHT)


def _draw_curve(pen: Pen, box: Box, activation: str, sums: Array) -> tuple[Axes, int]:
    """Output against sum, shaded where it is flat. Returns how many of the sums lie there."""
    theme = pen.theme
    reach = max(6.0 if activation == "sigmoid" else 3.0, 1.1 * float(np.abs(sums).max()))
    xs, has_curve = np.linspace(-reach, reach, 121), activation in SLOPES
    ys = ACTIVATIONS[activation if has_curve else "sigmoid"](xs)
    margin = 0.07 * np.ptp(ys)
    axes = Axes(box.trim(30, 0, 0, 36), (-reach, reach), (ys.min() - margin, ys.max() + margin))
    plot, flat = axes.box, 0
    if has_curve:
        least = FLAT * SLOPES[activation](ACTIVATIONS[activation](np.linspace(-1, 1, 3))).max()
        flat = int(np.sum(SLOPES[activation](ACTIVATIONS[activation](sums)) < least))
        is_flat = SLOPES[activation](ys) < least
        pen.image(np.where(is_flat, theme.well, theme.card).astype(np.uint32)[None], plot)
        pen.path(axes.place(xs, ys), theme.ink, 2)
    pen.rect(plot, theme.rule, outline=1)
    for tick in ticks(-reach, reach, 5):
        pen.text(
            short(tick, reach), axes.place(tick, 0)[0], plot.bottom + 10, theme.muted, "centre"
        )
    for tick in ticks(*axes.ys, 3):
        pen.text(short(tick, reach), plot.x - 4, axes.place(0, tick)[1], theme.muted, "right")
    pen.text("weighted sum →", plot.right, plot.bottom + 27, theme.muted, "right")
    pen.text("output ↑", box.x, plot.bottom + 27, theme.muted)
    return axes, flat


def _verdict(net: Xor, layer: int, flat: int, count: int) -> str:
    activation = net.activations[layer - 1]
    if activation == "softmax":
        return "Its output depends on the other outputs' sums too, so it follows no one curve."
    of = f"{'the first ' * (count < net.points.trained)}{count:,} examples"
    where = f"{flat:,} of {of} {'is' if flat == 1 else 'are'} where the curve is flat (shaded)"
    if net.settings.evolves:
        return f"{where}. Evolution uses no slopes."
    if not flat:
        return f"None of {of} is where the curve is flat, so each can teach it."
    if layer == len(net.layers) and net.net.cross_entropy:
        return f"{where}. Cross-entropy cancels the slope, so it learns there all the same."
    if activation == "relu":
        state = "dead" if flat == count else "off"
        return f"{where}: it is {state} there, and no blame gets through."
    return f"{where}: it is saturated there, and little blame gets through."

"""One example's way through the net, with each number filled in once it has been worked out."""

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import faded
from nnsketch.views.shared.motion import eased
from nnsketch.views.shared.sums import figure
from nnsketch.views.xor.arithmetic import Arithmetic, Place, Stage
from nnsketch.views.xor.wires import Wires

MOST_NEURONS = 5  # of a layer; the page that holds the neuron being worked on is shown
LABELS = 60  # the room for a name above a neuron, and two lines below it


def draw_example(pen: Pen, box: Box, work: Arithmetic, answered: int, within: float) -> None:
    """`within` is how far the time for the next line has run, from 0 to 1."""
    now = work.place(answered) if answered < len(work) else None
    most = int(np.clip(box.h // 86, 2, MOST_NEURONS))
    pages = [_page(work, layer, most, now) for layer in range(len(work.signals))]
    pitch = (box.h - 18) / max(map(len, pages))
    size = max(20, min(76, pitch - LABELS, 0.36 * box.w / len(pages)))
    room = min(2 * size + 30, box.w / len(pages) - 4)  # for a label
    xs = np.linspace(
        box.x + max(size, room - 30) / 2, box.right - max(size, room - 20) / 2, len(pages)
    )
    centres = [
        np.c_[
            np.full(len(page), x),
            box.cy - 18 + pitch * (np.arange(len(page)) - (len(page) - 1) / 2),
        ]
        for x, page in zip(xs, pages, strict=True)
    ]
    for layer in range(len(pages) - 1):
        wires = Wires(centres[layer] + (size / 2, 0), centres[layer + 1] - (size / 2, 0))
        _draw_wires(pen, wires, work, layer, pages[layer : layer + 2], answered, within)
    for layer, page in enumerate(pages):
        for neuron, (x, y) in zip(page, centres[layer], strict=True):
            circle = Box.around(x, y, size)
            _draw_neuron(pen, circle, room, work, layer, int(neuron), answered)
        if len(page) < len(work.signals[layer]):
            words = f"{len(page)} of {len(work.signals[layer])}"
            pen.text(words, xs[layer], box.bottom - 8, pen.theme.muted, "centre", room=room)


def _page(work: Arithmetic, layer: int, most: int, now: Place | None) -> Array:
    count, wanted = len(work.signals[layer]), 0
    if now and now.layer + 1 == layer:
        wanted = now.neuron
    elif now and now.layer == layer and now.row < count:
        wanted = now.row
    first = max(0, min(wanted // most * most, count - most))
    return np.arange(first, min(count, first + most))


def _draw_wires(
    pen: Pen,
    wires: Wires,
    work: Arithmetic,
    layer: int,
    pages: list[Array],
    answered: int,
    within: float,
) -> None:
    """Those that the next line uses are bold. A weight takes its new value once that is known."""
    update, (rows, columns), at = work.update, pages, np.ix_(*pages)
    now = work.place(answered) if answered < len(work) else None
    lines = [[work.index(Place(Stage.WEIGHT, layer, n, row)) for n in columns] for row in rows]
    is_new = np.array(lines) < (answered if now else 0)
    weights = update.weights[layer][at] + is_new * update.changes[layer][at]
    used: Array = np.zeros(weights.shape, bool)
    if now and now.stage is Stage.DELTA and now.layer + 1 == layer:
        used[rows == now.neuron] = True
    elif now and now.layer == layer and now.stage is Stage.SUM:
        used[:, columns == now.neuron] = True
    elif now and now.layer == layer and now.stage is Stage.WEIGHT:
        used = np.outer(rows == now.row, columns == now.neuron)
    wires.draw(pen, weights, opacity=0.45 if now else 1)
    if now and used.any():
        bold = Wires(wires.starts, wires.ends, used)
        bold.draw(pen, weights)
        if within and now.stage is Stage.SUM:
            bold.draw_pulses(pen, weights * work.signals[layer][rows, None], eased(within))
        elif within and now.stage is Stage.DELTA:
            bold.draw_pulses(pen, weights * update.deltas[layer][columns], eased(within), True)
    wires.draw_numbers(pen, weights)


def _draw_neuron(
    pen: Pen, circle: Box, room: float, work: Arithmetic, layer: int, neuron: int, answered: int
) -> None:
    theme, update, value = pen.theme, work.update, work.signals[layer][neuron]
    now, x = work.place(answered) if answered < len(work) else None, circle.cx
    is_lit = bool(now and (now.layer + 1, now.neuron) == (layer, neuron))
    is_known = not layer or work.index(Place(Stage.OUTPUT, layer - 1, neuron)) < answered
    colour = int(theme.shade(0.45 * np.tanh(np.array([2 * value])))[0]) if is_known else theme.card
    if is_lit:
        pen.circle(x, circle.cy, circle.w + 18, faded(theme.positive, 0.3))
    pen.circle(x, circle.cy, circle.w + 4, theme.ink if is_known or is_lit else theme.faint)
    pen.circle(x, circle.cy, circle.w, colour)
    words, size = figure(round(float(value), 3), 3) if is_known else "?", 20 if circle.w > 66 else 0
    if pen.width(words, size) > circle.w - 2:
        words = figure(round(float(value), 1), 2)
    if pen.width(words, size) <= circle.w:
        pen.text(words, x, circle.cy, align="centre", size=size)
    pen.text(work.names[layer][neuron], x, circle.y - 14, align="centre", room=room)
    if not layer:
        return
    below = [(f"bias {figure(update.weights[layer - 1][-1, neuron], 3)}", theme.muted)]
    if layer == len(update.weights):
        wanted = (f"wanted {figure(update.target[neuron], 3)}", theme.good)
        below = [wanted, *below * (len(update.target) == 1)]
    if work.index(Place(Stage.DELTA, layer - 1, neuron)) < answered:
        below.append((f"δ {figure(update.deltas[layer - 1][neuron], 2)}", theme.bad))
    for row, (words, colour) in enumerate(line for line in below if pen.width(line[0]) <= room):
        pen.text(words, x, circle.bottom + 13 + 16 * row, colour, "centre")

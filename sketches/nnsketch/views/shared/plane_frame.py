"""A plane's axes and legend."""

from functools import partial

from nn_core.data import datasets
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import marker
from nnsketch.draw.numbers import plain, short, ticks
from nnsketch.draw.pen import Align, Pen, saying
from nnsketch.views.shared.plane import Plane


def draw_frame(pen: Pen, box: Box, plane: Plane) -> Axes:
    """Returns the square between the axes."""
    table, muted = plane.points.table, pen.theme.muted
    (left, right), (low, high) = plane.points.bounds[plane.shown].tolist()
    most = 2 if table.name in datasets.GATES else max(3, box.h / 70)
    margin = max(pen.width(short(tick)) for tick in ticks(low, high, most)) + 8
    buttons = len(table.features) > 2
    plot = Box(*map(round, box.trim(margin, 22, 2, 44 + 24 * buttons).fit()))
    axes = Axes(plot, (left, right), (low, high))

    def draw() -> None:
        for tick in ticks(low, high, most):
            y = min(axes.place(0, tick)[1], plot.bottom - 5)
            pen.text(short(tick), plot.x - 6, y, muted, "right")
        used = box.x
        for tick in ticks(left, right, most):
            half = pen.width(short(tick)) / 2
            x = min(axes.place(tick, 0)[0], box.right - half)
            if x - half > used + 6:
                used = x - half + pen.text(short(tick), x, plot.bottom + 12, muted, "centre")
        inset = max(0, min(plot.x - margin, box.cx - 130) - box.x)
        above = Box(box.x + inset, plot.y - 25, box.w - 2 * inset, 22)
        below = above._replace(y=plot.bottom + 23)
        _name_axis(pen, above, plane, 1)
        used = _name_axis(pen, below if buttons else below.trim(left=below.w / 2), plane, 0)
        _draw_legend(pen, box.cut_y(-22)[1] if buttons else below.trim(right=used + 8), plane)

    pen.cached("axes", (plane.points, plane.shown, plane.brush), box.inset(-6), draw)
    return axes


def _name_axis(pen: Pen, box: Box, plane: Plane, axis: int) -> float:
    """With more than two inputs, the name is a button that picks the next. Returns its width."""
    features = plane.points.table.features
    words = f"{pen.shorten(features[plane.shown[axis]], box.w - 56)} {'→↑'[axis]}"
    x = box.x if axis else box.right
    align: Align = "left" if axis else "right"
    if len(features) > 2:
        return pen.button(words, x, box.cy, partial(plane.next_input, axis), "xy"[axis], align)
    return pen.text(words, x, box.cy, pen.theme.muted, align)


def _draw_legend(pen: Pen, box: Box, plane: Plane) -> None:
    """The classes. The one that a click adds is lit; L or a click picks another."""
    classes, theme = plane.points.table.classes, pen.theme
    if not classes:
        low, high = map(plain, plane.points.target_range)
        pen.text(f"{low} orange, {high} blue", box.x, box.cy, theme.muted, room=box.w)
        return

    def take(index: int, x: float, y: float) -> None:
        plane.brush = index

    brush, x = plane.brush % len(classes), box.x
    fit = max(1, min(len(classes), int(box.w // min(60, max(map(pen.width, classes)) + 27))))
    if fit < len(classes):
        box = box.trim(right=pen.text("…", box.right, box.cy, theme.muted, "right"))
    for index in range(brush // fit * fit, min(len(classes), (brush // fit + 1) * fit)):
        name = pen.shorten(classes[index], box.w / fit - 26)
        chip = Box(x, box.y, pen.width(name) + 26, box.h)
        if index == brush:
            pen.rect(chip, theme.picked, 6)
        marker(pen, x + 10, box.cy, 10, index)
        pen.text(name, x + 20, box.cy)
        tip = f"{classes[index]}. The lit class is the one that a click adds; L changes it."
        pen.spot(chip, click=partial(take, index + (index == brush)), tip=saying(tip))
        x = chip.right
    pen.spot(Box(box.x + 9, box.cy, 0, 0), click=partial(take, brush + 1), key="l")

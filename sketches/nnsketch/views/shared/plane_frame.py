"""A plane's axes and legend."""

from functools import partial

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
    most = 2 if table.form == "gate" else max(3, box.h / 70)
    across, up = axis_marks(pen, plane, 0, most), axis_marks(pen, plane, 1, most)
    margin = max(map(pen.width, up.values()), default=0) + 8
    buttons = len(table.features) > 2
    # In a wide card the names and the legend stand beside the square, which can then be taller.
    names = [plane.axis(axis)[0] for axis in (0, 1)]
    legend = table.classes or _range_words(plane).split(", ")
    right_room = min(190, max(map(pen.width, (names[0], *legend))) + 38 + 32 * buttons)
    left_room = margin + min(170, pen.width(names[1]) + 22 + 40 * buttons)
    beside = box.w - left_room - right_room >= box.h - (56 + 24 * buttons)
    room = (
        box.trim(left_room, 4, right_room, 20)
        if beside
        else box.trim(margin, 22 + 5 * buttons, 2, 44 + 24 * buttons)
    )
    plot = Box(*map(round, room.fit()))
    axes = Axes(plot, (left, right), (low, high))

    def draw() -> None:
        for tick, words in up.items():
            y = min(axes.place(0, tick)[1], plot.bottom - 5)
            pen.text(words, plot.x - 6, y, muted, "right")
        used = box.x
        for tick, words in across.items():
            half = pen.width(words) / 2
            x = min(axes.place(tick, 0)[0], box.right - half)
            if x - half > used + 6:
                used = x - half + pen.text(words, x, plot.bottom + 12, muted, "centre")
        if beside:
            column = Box(plot.right + 12, plot.y, box.right - plot.right - 12, plot.h - 24)
            corner = Box(box.x, plot.y + plot.h / 4, plot.x - margin - box.x, 22)
            _name_axis(pen, corner, plane, 1, "right")
            _name_axis(pen, column._replace(y=column.bottom + 2, h=22), plane, 0, "left")
            draw_legend(pen, column, plane, upright=True)
            return
        inset = max(0, min(plot.x - margin, box.cx - 130) - box.x)
        above = Box(box.x + inset, plot.y - 25, box.w - 2 * inset, 22)
        below = above._replace(y=plot.bottom + 23)
        _name_axis(pen, above, plane, 1, "left")
        used = _name_axis(
            pen, below if buttons else below.trim(left=below.w / 2), plane, 0, "right"
        )
        draw_legend(pen, box.cut_y(-22)[1] if buttons else below.trim(right=used + 8), plane)

    pen.cached("axes", (plane.points, plane.shown, plane.brush), box.inset(-6), draw)
    return axes


def axis_marks(pen: Pen, plane: Plane, axis: int, most: float) -> dict[float, str]:
    if words := plane.axis(axis)[1]:
        return {tick: pen.shorten(word, 70 if axis else 120) for tick, word in words.items()}
    low, high = plane.points.bounds[plane.shown[axis]].tolist()
    return {tick: short(tick) for tick in ticks(low, high, most, whole=bool(plane.grains[axis]))}


def _name_axis(pen: Pen, box: Box, plane: Plane, axis: int, align: Align) -> float:
    """With more than two inputs, the name is a button that picks the next. Returns its width."""
    features = plane.points.table.features
    is_button = len(features) > 2 and not pen.bare
    words = f"{pen.shorten(plane.axis(axis)[0], box.w - 20 - 36 * is_button)} {'→↑'[axis]}"
    x = box.x if align == "left" else box.right
    if is_button:
        return pen.button(words, x, box.cy, partial(plane.next_input, axis), "xy"[axis], align)
    return pen.text(words, x, box.cy, pen.theme.muted, align)


def _range_words(plane: Plane) -> str:
    return "{} orange, {} blue".format(*map(plain, plane.points.target_range))


def draw_legend(pen: Pen, box: Box, plane: Plane, upright: bool = False) -> None:
    """The classes. The one that a click adds is lit; L or a click picks another."""
    classes, theme = plane.points.table.classes, pen.theme
    if not classes:
        words = _range_words(plane)
        pen.paragraph(words.replace(", ", "\n") if upright else words, box.trim(top=2), theme.muted)
        return

    def take(index: int, x: float, y: float) -> None:
        plane.brush = index

    brush, x, y = plane.brush % len(classes), box.x, box.y
    fit = box.h // 24 if upright else box.w // min(60, max(map(pen.width, classes)) + 27)
    fit = max(1, min(len(classes), int(fit)))
    if fit < len(classes) and upright:
        pen.text("…", box.right, y + 11, theme.muted, "right")
        box = box.trim(right=14)
    elif fit < len(classes):
        box = box.trim(right=pen.text("…", box.right, box.cy, theme.muted, "right"))
    for index in range(brush // fit * fit, min(len(classes), (brush // fit + 1) * fit)):
        name = pen.shorten(classes[index], box.w / (1 if upright else fit) - 26)
        chip = Box(x, y, pen.width(name) + 26, 22)
        if index == brush and not pen.bare:
            pen.rect(chip, theme.picked, 6)
        marker(pen, x + 10, chip.cy, 10, index)
        pen.text(name, x + 20, chip.cy)
        tip = f"{classes[index]}. The lit class is the one that a click adds; L changes it."
        pen.spot(chip, click=partial(take, index + (index == brush)), tip=saying(tip))
        x, y = (x, y + 24) if upright else (chip.right, y)
    pen.key("l", partial(take, brush + 1, x, y))

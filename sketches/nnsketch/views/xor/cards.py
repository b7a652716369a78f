"""Cards that the network's views share: the output map, and how right the answers are."""

from collections.abc import Sequence

import numpy as np

from nn_core.experiments.standards import baseline
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.examples import SAMPLE_ROWS
from nnsketch.draw.chart import Axes
from nnsketch.draw.confusion import draw_confusion
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import draw_answers
from nnsketch.draw.numbers import percent, plain, short
from nnsketch.draw.pen import Button, Pen, saying
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_frame import draw_frame
from nnsketch.views.shared.plane_points import Scatter
from nnsketch.views.xor.curve import curve_card


def output_card(pen: Pen, box: Box, player: Playback[Xor], buttons: Sequence[Button] = ()) -> None:
    net, plane = player.run.experiment, player.shared(Plane)
    table, rows = net.points.table, plane.marked
    if len(table.features) == 1:
        return curve_card(pen, box, player, buttons)
    wrong = net.choices(table.inputs[rows]) != table.targets[rows] if table.classes else None
    notes = Scatter.notes(plane, wrong)
    inside = pen.card(box, "Output", *notes, hint="click to edit", buttons=buttons)
    if pen.hidden:
        return None
    axes = draw_frame(pen, inside.trim(top=-4), plane)
    answers = plane.answers(plane.side(72 if axes.box.w > 300 else 48))
    strength = 0.6 if len(rows) < 20 else 0.42  # small points need a pale map to show on
    draw_answers(pen, axes.box, answers, strength, bool(table.classes) * (1 + axes.box.w / 400))
    return Scatter(plane, axes).draw(pen, wrong)


def score_card(pen: Pen, box: Box, net: Xor) -> None:
    points = net.points
    if net.task.is_gate and len(points.ids) <= 6:
        return _truth_table(pen, box, net)
    tested = points.trained < len(points.ids)
    first = points.trained if tested else 0
    rows = slice(first, first + SAMPLE_ROWS)
    wanted, which = points.table.targets[rows], "Test" if tested else "Training"
    count = f"{'first ' * (first + SAMPLE_ROWS < len(points.ids))}{len(wanted):,}"
    plain_answer, to_beat = baseline(points, rows)
    if points.table.classes:
        picked, classes = net.choices(points.table.inputs[rows]), points.table.classes
        share = float(np.mean(picked == wanted))
        right, base = percent(share), f"baseline {percent(to_beat)}"
        notes: tuple[str, ...] = (
            f"{right} of {count} right, {base}",
            f"{right} right, {base}",
            f"{right}, {base}",
            f"{percent(share, 0)}, baseline {percent(to_beat, 0)}",
        )
        inside = pen.card(box, f"{which} answers", *notes, name="answers")
        _explain_baseline(pen, inside, f"{plain_answer}, the commonest class in training")
        counts = np.bincount(wanted * len(classes) + picked, minlength=len(classes) ** 2)
        return draw_confusion(pen, inside, counts.reshape(len(classes), -1), classes, classes)
    answers = np.nan_to_num(net.outputs(points.table.inputs[rows])[0, :, 0])
    error = float(np.sqrt(np.mean((answers - wanted).clip(-1e150, 1e150) ** 2)))
    notes = tuple(
        f"{word}{plain(error, digits)}, baseline {plain(to_beat, digits)}"
        for word, digits in (("error ", 3), ("error ", 2), ("", 2))
    )
    inside = pen.card(box, f"{which} answers", *notes, name="answers")
    _explain_baseline(pen, inside, f"{plain(float(plain_answer))}, the mean in training")
    low, high = points.target_range
    axes = Axes(inside.trim(52, 4, 4, 20), (low, high), (low, high))
    plot, muted = axes.box, pen.theme.muted
    pen.rect(plot, pen.theme.well)
    pen.path(axes.place(np.array([low, high]), np.array([low, high])), pen.theme.faint, 1)
    answers = answers[:300].clip(low, high)
    pen.lines(
        np.tile(axes.place(wanted[:300].clip(low, high), answers), 2) + np.array([-1.5, 0, 1.5, 0]),
        pen.theme.ink,
        3,
    )
    for value, y in ((high, plot.y + 6), (low, plot.bottom - 6)):
        pen.text(short(float(f"{value:.2g}")), plot.x - 5, y, muted, "right", room=60)
    pen.text("answer", plot.x - 5, plot.cy, muted, "right")
    pen.text(short(float(f"{low:.2g}")), plot.x, plot.bottom + 12, muted)
    pen.text("wanted", plot.cx, plot.bottom + 12, muted, "centre")
    pen.text(short(float(f"{high:.2g}")), plot.right, plot.bottom + 12, muted, "right")
    pen.spot(plot, tip=lambda x, y: "wanted {}, answer {}".format(*map(plain, axes.value(x, y))))
    return None


def _explain_baseline(pen: Pen, inside: Box, answer: str) -> None:
    tip = f"The baseline is the score for always answering {answer}. A net should beat it."
    pen.spot(Box(inside.cx, inside.y - 28, inside.w / 2, 24), tip=saying(tip), stops=list)


def _truth_table(pen: Pen, box: Box, net: Xor) -> None:
    theme, table = pen.theme, net.points.table
    inside = pen.card(
        box, "Truth table", "mark: wanted   ✓ within 0.1", "✓ within 0.1", name="answers"
    )
    answers = net.outputs(table.inputs)[0, :, 0]
    rows = inside.grid(1, max(4, len(answers)))
    for (a, b), wanted, answer, row in zip(
        table.inputs, table.targets, answers, rows, strict=False
    ):
        words, rest = row.cut_x(104, gap=4)
        corner = a in (0, 1) and b in (0, 1)
        left = f"{a:.0f} {table.label} {b:.0f}" if corner else f"({a:.1f}, {b:.1f})"
        pen.text(f"{left}  =  {wanted}", words.x, row.cy)
        track = Box.around(rest.cx - 31, row.cy, rest.w - 62, max(12, 0.45 * row.h))
        pen.rect(track, theme.well)
        pen.rect(track._replace(w=track.w * float(answer)), theme.signed(answer - 0.5))
        pen.rect(Box.around(track.x + wanted * track.w, row.cy, 2, track.h + 6), theme.ink)
        pen.text(f"{answer:.2f}", row.right - 20, row.cy, align="right")
        if abs(answer - wanted) < 0.1:
            pen.tick(row.right - 6, row.cy, theme.good)
        elif (answer > 0.5) != wanted:
            pen.crosses(np.array([[row.right - 6, row.cy]]), 9, 2)

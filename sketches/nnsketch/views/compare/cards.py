"""Beside a sweep's picture: one setting's scores, and how it got to them."""

import numpy as np

from nn_core.runs.sweep import MEASURES, Measure, Sweep
from nnsketch.draw.chart import Curve, chart
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.views.compare import words


def draw_setting(pen: Pen, box: Box, sweep: Sweep, stop: int, cell: int) -> None:
    theme = pen.theme
    setting = words.setting_text(sweep, cell).replace(", ", "\n")
    two_lines = box._replace(h=2 * (theme.body + 4))
    box = box.trim(top=4 + pen.paragraph(setting, two_lines, size=theme.body))
    rankings = [sweep.ranking(stop, measure) for measure in MEASURES]
    rankings = [ranking for ranking in rankings if cell in ranking.order][: int(box.h // 38)]
    rows = box._replace(h=min(box.h, 54 * len(rankings))).grid(1, len(rankings) or 1)
    for (measure, scores, *_), row in zip(rankings, rows, strict=False):
        pen.text(words.measure_name(sweep, measure), row.x, row.cy - 9, theme.muted, room=row.w)
        value = words.score_text(measure, scores.value[cell])
        used = pen.text(value, row.x, row.cy + 10, size=theme.body + 3) + 8
        ends = words.interval_text(measure, scores, cell)
        pen.text(ends, row.x + used, row.cy + 11, theme.muted, room=row.w - used)


def draw_over_time(
    pen: Pen, box: Box, sweep: Sweep, stop: int, measure: Measure, cell: int, present: int | None
) -> None:
    """That cell's score, among the others of its row."""
    theme, width = pen.theme, len(sweep.grid.axes[0].values)
    looks = [(at + cell // width * width, "", theme.rule, 1.0) for at in range(width)]
    if present is not None and present != cell:
        looks.append((present, "this run", theme.muted, 2))
    looks.append((cell, "shown above", theme.good, 2.4))
    steps = np.array(sweep.stops[: stop + 1])
    scores = sweep.over_time(measure, stop, [look[0] for look in looks])
    curves = [
        Curve(name, steps[known], values[known], colour, line)
        for (_, name, colour, line), values, known in zip(
            looks, scores, np.isfinite(scores), strict=True
        )
    ]
    chart(pen, box, sweep.grid.solo.step_name, curves, measure.is_share, x_end=4)

"""A sweep's pictures: a curve for one constant, and a heat map for two."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.runs.sweep import SOLVED, Measure, Ranking, Sweep
from nnsketch.axes import value_text
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import short, ticks
from nnsketch.draw.pen import Pen
from nnsketch.draw.ramps import along, colour_bar, is_light, ramp
from nnsketch.draw.theme import WHITE, faded
from nnsketch.views.compare.words import interval_text, score_text

# From worst to best. As in the basins, failure is dark in every theme.
HEAT = ramp(0x10142B, 0x3A2272, 0x7E2A8C, 0xC73E7A, 0xF0685A, 0xFBA457, 0xFFDF85)
DARK = 0xFF151933
MOST_TILES = 400  # more cells than this are drawn with no gaps
MOST_DOTS = 60  # starts that are drawn for each value


class Scale(NamedTuple):
    """The range of a measure. Steps and errors that differ widely go on a logarithmic one."""

    measure: Measure
    low: float
    high: float
    logarithmic: bool

    @classmethod
    def of(cls, measure: Measure, values: Array) -> "Scale":
        values = values[np.isfinite(values)]
        if measure is SOLVED or not len(values):
            return cls(measure, 0, 1, False)
        low, high = float(values.min()), float(values.max())
        if high - low <= 1e-9 * abs(high):
            low, high = min(0, 2 * low), 1.0 if measure.is_share else max(0, 2 * high) or 1
        return cls(measure, low, high, not measure.is_share and 0 < 5 * low < high)

    def share(self, values: Array | float) -> Array:
        """From 0 at its low end to 1 at its high end."""
        if self.logarithmic:
            values = np.maximum(values, self.low)
            return (np.log(values / self.low) / np.log(self.high / self.low)).clip(0, 1)
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)

    def value(self, share: float) -> float:
        if self.logarithmic:
            return self.low * (self.high / self.low) ** share
        return self.low + share * (self.high - self.low)

    @property
    def colours(self) -> Array:
        return HEAT[:: self.measure.better]

    def levels(self, most: float) -> list[float]:
        if not self.logarithmic:
            return ticks(self.low, self.high, most)
        tens = range(int(np.floor(np.log10(self.low))), int(np.log10(self.high)) + 1)
        for digits in ((1, 2, 5), (1, 3), (1,)):
            found = [digit * 10.0**ten for ten in tens for digit in digits]
            found = [level for level in found if self.low <= level <= self.high]
            if len(found) <= most:
                break
        return found[:: -(-len(found) // int(most)) or 1]


def label_across(pen: Pen, cells: list[Box], labels: list[str]) -> None:
    """Under a row of cells. If they are crowded, numbers are thinned and words are staggered."""
    widest, room = max(map(pen.width, labels)) + 8, cells[0].w
    stride = 1 if _staggered(labels) else int(np.ceil(widest / room))
    lines = 2 if _staggered(labels) and widest > room else 1
    for column in range(0, len(labels), stride):
        cell, space = cells[column], room * stride * lines - 4
        y = cell.bottom + 12 + 16 * (column % lines)
        pen.text(labels[column], cell.cx, y, pen.theme.muted, "centre", room=space)


def _staggered(labels: list[str]) -> bool:
    return not labels[-1][-1:].isdigit()


def room_below(labels: list[str]) -> int:
    return 38 if _staggered(labels) and len(labels) > 5 else 22


def heat_map(pen: Pen, box: Box, bar: Box, sweep: Sweep, ranking: Ranking) -> list[Box]:
    """Returns the cells' boxes."""
    theme, measure, values = pen.theme, ranking.measure, ranking.scores.value
    across, up = ([value_text(value) for value in axis.values] for axis in sweep.grid.axes)
    margin = min(max(map(pen.width, up)), 110) + 8
    plot, scale = box.trim(margin, 0, 0, room_below(across)), Scale.of(measure, values)
    rows = [row.grid(len(across)) for row in reversed(plot.grid(1, len(up)))]
    cells = [cell for row in rows for cell in row]
    colours = np.where(np.isnan(values), theme.well, along(scale.colours, scale.share(values)))
    if len(cells) > MOST_TILES:
        pen.image(colours.reshape(len(up), -1)[::-1], plot)
    else:
        for cell, colour in zip(cells, colours.tolist(), strict=True):
            pen.rect(Box(*map(round, cell.inset(1.2))), colour, 4)

    _write_scores(pen, cells, colours, ranking)
    label_across(pen, rows[0], across)
    for row in range(0, len(up), int(np.ceil(17 / cells[0].h))):
        pen.text(up[row], plot.x - 7, rows[row][0].cy, theme.muted, "right", room=margin - 6)
    if len(ranking.order):
        colour_bar(
            pen, bar, scale.colours, lambda at: score_text(measure, float(f"{scale.value(at):.3g}"))
        )
    if ranking.tells_apart:
        best = ranking.order[0]
        pen.rect(cells[best].inset(3), DARK if is_light(colours[best]) else WHITE, 4, outline=2)
    return cells


def _write_scores(pen: Pen, cells: list[Box], colours: Array, ranking: Ranking) -> None:
    """With their intervals if there is room, and in brief or not at all if there is little."""
    measure, scores, room = ranking.measure, ranking.scores, cells[0].inset(5)

    def fit(texts: list[str]) -> bool:
        return room.h >= 8 and pen.width(max(texts, key=len)) < room.w

    texts = [score_text(measure, value) for value in scores.value.tolist()]
    if not fit(texts) and not fit(texts := [_brief(measure, v) for v in scores.value.tolist()]):
        return
    ends = [interval_text(measure, scores, at) for at in range(len(cells) * (room.h > 44))]
    ends_fit = ends and fit(ends)
    for at, cell in enumerate(cells):
        ink = DARK if is_light(colours[at]) else WHITE
        if ends_fit:
            pen.text(texts[at], cell.cx, cell.cy - 11, ink, "centre", 24, room.w)
            pen.text(ends[at], cell.cx, cell.cy + 14, ink, "centre")
        else:
            pen.text(texts[at], cell.cx, cell.cy, ink, "centre")


def _brief(measure: Measure, value: float) -> str:
    if not np.isfinite(value):
        return "–"
    if measure.is_share:  # only all of them is 100
        return str(min(round(100 * value), 99 + (value == 1)))
    return short(float(f"{value:.2g}"), 1e4).removeprefix("0" * (value > 0))


def curve(pen: Pen, box: Box, sweep: Sweep, stop: int, ranking: Ranking) -> list[Box]:
    """Each value's score in its 95% interval, over a dot for each start. Returns the columns."""
    theme, measure, (values, lows, highs) = pen.theme, ranking.measure, ranking.scores
    (axis,), known = sweep.grid.axes, np.flatnonzero(~np.isnan(values))
    labels = [value_text(value) for value in axis.values]
    starts = getattr(sweep.outcomes(stop), measure.name)[:, :MOST_DOTS]
    finite = starts[np.isfinite(starts)]
    spread = np.percentile(finite, [1, 99], method="nearest") if len(finite) else finite
    scale = Scale.of(measure, np.r_[values, lows, highs, spread])
    levels = scale.levels(max(3, box.h / 60))
    names = [score_text(measure, level) if measure.is_share else short(level) for level in levels]
    margin = max(map(pen.width, names), default=0) + 8
    plot = box.trim(margin, 22, 0, room_below(labels))
    columns = plot.grid(len(labels))
    xs = np.array([column.cx for column in columns])

    def y_of(amounts: Array | float) -> Array:
        return plot.bottom - 8 - scale.share(amounts) * (plot.h - 8)

    for level, name in zip(levels, names, strict=True):
        pen.rect(Box(plot.x, round(float(y_of(level))), plot.w, 1), theme.rule)
        pen.text(name, plot.x - 7, float(y_of(level)), theme.muted, "right")
    label_across(pen, columns, labels)
    if measure is not SOLVED:
        aside = (np.arange(starts.shape[1]) * 0.618 % 1 - 0.5) * min(0.5 * columns[0].w, 60)
        shown = (starts >= scale.low) & (starts <= scale.high)
        dots = np.stack([xs[:, None] + aside, y_of(starts)], -1)[shown]
        pen.dots(dots, 4, faded(theme.muted, 0.4))

    ordered = type(axis.values[0]) in (int, float, tuple)  # words have no curve between them
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if ordered else ():
        if len(run) > 1:
            band = np.r_[np.c_[xs[run], y_of(lows[run])], np.c_[xs[run], y_of(highs[run])][::-1]]
            pen.path(band, faded(theme.positive, 0.2))
            pen.path(np.c_[xs[run], y_of(values[run])], theme.positive, 3 * theme.stroke)
    whiskers = np.c_[xs, y_of(lows), xs, y_of(highs)][known]
    pen.lines(whiskers, faded(theme.positive, 0.5), 2 if ordered else 9)
    texts = [score_text(measure, value) for value in values]
    all_fit = max(map(pen.width, texts)) + 6 < columns[0].w
    tops = np.fmin(y_of(highs), y_of(values) - 10)
    for cell in known:
        x, y = xs[cell], float(y_of(values[cell]))
        best = ranking.tells_apart and cell == ranking.order[0]
        pen.circle(x, y, 22 if best else 15, theme.ink)
        pen.circle(x, y, 16 if best else 12, int(along(scale.colours, scale.share(values[cell]))))
        if best or all_fit:  # a label clears the band along its whole width
            half = pen.width(texts[cell]) / 2
            x = min(x, plot.right - half)
            under = np.interp(x + np.linspace(-half, half, 9), xs[known], tops[known])
            top = (under.min() if ordered else tops[cell]) - 10
            pen.rect(Box.around(x, top, 2 * half + 4, 15), theme.card)
            pen.text(texts[cell], x, top, align="centre")
    return columns


def mark_present(pen: Pen, cell: Box, under: Box | None) -> None:
    """The run's own cell. A curve's is underlined, with a key `under` the plot."""
    if under:
        pen.rect(Box(cell.cx - 14, cell.bottom - 1, 28, 3), pen.theme.ink)
        pen.rect(Box(under.x, under.cy - 1, 18, 3), pen.theme.ink)
        pen.text("this run", under.x + 24, under.cy, pen.theme.muted)
    else:
        inset = min(10, cell.w / 5, cell.h / 5)
        pen.circle(cell.x + inset, cell.y + inset, 11, DARK)
        pen.circle(cell.x + inset, cell.y + inset, 7, WHITE)

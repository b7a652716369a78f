"""A confusion matrix: how often each wanted answer got each actual one."""

from collections.abc import Sequence

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import blend


def draw_confusion(
    pen: Pen, box: Box, counts: Array, wanted: Sequence[str], answered: Sequence[str]
) -> None:
    """Right answers lie on the diagonal. Names and numbers are shown where they fit."""
    theme, (rows, columns) = pen.theme, counts.shape
    caption, box = box.cut_y(16, gap=2)
    used = pen.text("truth ↓", caption.x, caption.cy, theme.muted)
    across = pen.fitting(("the net's answer →", "answer →"), box.w - used - 12)
    pen.text(across, caption.right, caption.cy, theme.muted, "right")
    named = (box.h - 18) / rows >= theme.small - 1
    left = min(box.w / 3, max(map(pen.width, wanted)) + 8) if named else 0
    grid = box.trim(left, 18, 48) if named else box.fit(columns / rows)
    if not named and box.w - grid.w > 110:
        grid = grid._replace(x=box.x)
        _list_mistakes(pen, box.trim(left=grid.w + 14), counts, wanted, answered)
    shares = np.sqrt(counts / np.maximum(1, counts.sum(axis=1, keepdims=True)))
    right, wrong = (
        blend(theme.well, colour, (0.5 if named else 1) * shares)
        for colour in (theme.good, theme.bad)
    )
    pen.image(np.where(np.eye(rows, columns, dtype=bool), right, wrong), grid)
    w, h = grid.w / columns, grid.h / rows
    if named:
        for row, name in enumerate(wanted):
            pen.text(name, grid.x - 6, grid.y + (row + 0.5) * h, align="right", room=left - 6)
            if total := counts[row].sum():
                share = percent(counts[row, row] / total, 0)
                pen.text(share, box.right, grid.y + (row + 0.5) * h, align="right")
        pen.text("right", box.right, grid.y - 10, theme.muted, "right")
        for column, name in enumerate(answered):
            pen.text(name, grid.x + (column + 0.5) * w, grid.y - 10, align="centre", room=w - 2)
        if pen.width(f"{counts.max():,}") < w - 2:
            for row, column in np.argwhere(counts):
                x, y = grid.x + (column + 0.5) * w, grid.y + (row + 0.5) * h
                pen.text(f"{counts[row, column]:,}", x, y, align="centre")

    def tip(x: float, y: float) -> str:
        row, column = grid.cell_at(counts.shape, x, y)
        times = f"{counts[row, column]:,} of {counts[row].sum():,} times"
        return f"{wanted[row]} was taken for {answered[column]}\n{times}"

    pen.spot(grid, tip=tip, stops=lambda: grid.middles(min(columns, 96), min(rows, 96)))


def _list_mistakes(
    pen: Pen, box: Box, counts: Array, wanted: Sequence[str], answered: Sequence[str]
) -> None:
    heading, *rows = box.grid(1, max(1, int(box.h // 20)))
    pen.text("Commonest slips", heading.x, heading.cy, pen.theme.muted, room=box.w)
    slips = np.where(np.eye(len(wanted), len(answered), dtype=bool), 0, counts)
    for place, row in zip(np.argsort(-slips, axis=None), rows, strict=False):
        truth, answer = divmod(int(place), len(answered))
        if slips[truth, answer]:
            words, count = f"{wanted[truth]}  as  {answered[answer]}", f"{slips[truth, answer]:,}"
            width = min(row.w, 150)
            used = pen.text(count, row.x + width, row.cy, pen.theme.muted, "right")
            pen.text(words, row.x, row.cy, room=width - used - 6)

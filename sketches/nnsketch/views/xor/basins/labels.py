"""The words and marks on and around the map."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.basins import NEVER, Basins
from nnsketch.dialog import Dialog
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import short, signed, ticks
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import WHITE, faded
from nnsketch.views.xor.basins.painting import STUCK, Tally


def number_regions(pen: Pen, plot: Box, basins: Basins, step: int, tally: Tally) -> None:
    """As in the list, so that colour is not the only clue."""
    gap = max(1, basins.side // 32)
    found = np.where(basins.solved_at <= step, basins.solution, -1)
    found = found.reshape(basins.side, -1)[::gap, ::gap]
    for number, solution in enumerate(list(tally.counts)[:8], 1):
        x, y, depth = _label_place(found == solution)
        if depth * plot.w > 12:
            nudge = (0.5 - gap / 2) / basins.side  # these nets lie at their cells' corners
            x, y = plot.x + (x + nudge) * plot.w, plot.y + (y + nudge) * plot.h
            pen.circle(x, y, 22, faded(STUCK, 0.6))
            pen.text(str(number), x, y, WHITE, "centre")


def draw_axes(pen: Pen, axes: Axes, names: Sequence[str], ask: Callable[[int], Dialog]) -> None:
    plot, muted = axes.box, pen.theme.muted
    for tick in ticks(*axes.ys, 7):
        y = np.clip(axes.place(0, tick)[1], plot.y + 6, plot.bottom - 6)
        pen.text(short(tick), plot.x - 6, y, muted, "right")
    widest = max(pen.width(short(tick)) for tick in ticks(*axes.xs, 7))
    for tick in ticks(*axes.xs, min(7, plot.w / (1.5 * widest + 20))):
        half = pen.width(short(tick)) / 2
        x = np.clip(axes.place(tick, 0)[0], plot.x + half, plot.right - half)
        pen.text(short(tick), x, plot.bottom + 12, muted, "centre")
    across, up = (pen.shorten(f"starting {name}", plot.w - 60) for name in names)
    pen.choice(f"{up} ↑", plot.x, plot.y - 14, partial(ask, 1), "y")
    y = plot.bottom + 35
    used = pen.choice(f"{across} →", plot.right, y, partial(ask, 0), "x", "right")
    if not pen.bare:
        hints = ["wheel or [ ] zoom   I J K L move", "[ ] zoom   I J K L move", ""]
        pen.text(pen.fitting(hints, plot.w - used - 10), plot.x, y, muted)


def mark_start(pen: Pen, axes: Axes, start: tuple[float, float]) -> None:
    x, y = axes.place(*start)
    if axes.box.contains(x, y):
        pen.circle(x, y, 15, STUCK, outline=5)
        pen.circle(x, y, 15, WHITE, outline=2.5)
        room = axes.box.trim(38, 12, 38, 36)
        pen.label(
            "this start", np.clip(x, room.x, room.right), y + (24 if y < room.bottom else -24)
        )


def values_text(basins: Basins, values: Sequence[float]) -> str:
    decimals = max(2, int(np.ceil(-np.log10(basins.square.reach / basins.side))) - 1)
    across, up = (signed(value, decimals) for value in values)
    return f"→ {across}   ↑ {up}"


def fate(net: Xor, is_solved: bool, step: int) -> str:
    return f"{'solved at' if is_solved else 'not solved by'} {net.step_name} {step:,}"


def fate_of(basins: Basins, index: int) -> str:
    is_solved = basins.solved_at[index] < NEVER
    step = basins.solved_at[index] if is_solved else max(0, basins.reached[index])
    return fate(basins.recipe.solo, is_solved, step)


def describe(basins: Basins, index: int) -> str:
    solution = f"{basins.describe(int(basins.solution[index]))}\n"
    return solution * bool(basins.solved_at[index] < NEVER) + fate_of(basins, index)


def _label_place(mask: Array) -> tuple[float, float, float]:
    """A place deep inside a region, and how deep, all as shares of the picture's side."""
    inner, depth = np.pad(mask, 1), 0
    core = inner[1:-1, 1:-1]
    while (
        deeper := core & inner[:-2, 1:-1] & inner[2:, 1:-1] & inner[1:-1, :-2] & inner[1:-1, 2:]
    ).any():
        core[:], depth = deeper, depth + 1
    places = np.argwhere(core)
    row, column = places[len(places) // 2] + 0.5 if len(places) else (0, 0)
    return column / len(mask), row / len(mask), depth / len(mask)

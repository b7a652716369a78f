"""The card of letters, each beside what the net reads in it."""

from collections.abc import Callable

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import noise_words
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.grids import draw_cells, ink, spells, spelt, tiles_spot

SMALLEST = 24  # the least height of a letter that can still be read


def readings_card(
    pen: Pen, box: Box, letters: Letters, shown: Array, current: int, pick: Callable[[int], None]
) -> None:
    """`shown` has a grid for each of the first letters, and `current` is outlined."""
    settings, labels, sums = letters.settings, letters.labels, letters.outputs(shown)
    readings = letters.alphabet.decode(sums)
    notes = ["underlined: wrong   ? is no known letter"] * settings.spells_bits
    notes.append("underlined: wrong")
    if settings.test_noise:
        notes = [f"with {noise_words(settings.noise_kind, settings.test_noise)}"]
    title = "What it reads" if len(shown) == len(labels) else "The first letters"
    inside = pen.card(box, title, *notes, name="readings")
    aspect, order = shown.shape[2] / shown.shape[1], np.arange(len(shown))
    fit = max(1, int(inside.w // (SMALLEST * (aspect + 0.9)))) * max(1, int(inside.h // SMALLEST))
    if len(shown) > fit:
        inside, caption = inside.cut_y(-14, gap=0)
        order = np.argsort(readings == order, kind="stable")[:fit]
        words = f"{fit} of {len(labels):,} letters, misread ones first"
        pen.text(words, caption.cx, caption.cy + 2, pen.theme.muted, "centre")
    tiles = inside.tiles(len(order), aspect + 0.8)

    def draw() -> None:
        for index, tile in zip(order, tiles, strict=True):
            width = min(0.6 * tile.w, (tile.h - 2) * aspect)
            beside = min(tile.w - width, width + 12)
            room = Box(tile.cx - (width + beside) / 2, tile.y + 1, width, tile.h - 2)
            grid = draw_cells(pen, ink(pen, shown[index]), room)
            label = labels[readings[index]] if readings[index] >= 0 else "?"
            _draw_reading(
                pen, Box(grid.right, grid.y, beside, grid.h), label, readings[index] == index
            )

    pen.cached("readings", (labels, shown.tobytes(), readings.tobytes()), inside.inset(-4), draw)
    for place in np.flatnonzero(order == current):
        pen.rect(tiles[place].trim(-4, -3, 5, -3), pen.theme.ink, 5, outline=1.2)

    def tip(place: int, x: float, y: float) -> str:
        index, read = order[place], readings[order[place]]
        words = f"no known letter ({spells(sums[index])})" if read < 0 else spelt(labels[read])
        return f"{spelt(labels[index])} is read as {words}"

    tiles_spot(pen, inside, tiles, tip, lambda place: pick(int(order[place])))


def _draw_reading(pen: Pen, box: Box, label: str, right: bool) -> None:
    theme = pen.theme
    size = int(np.clip(min(box.w * 0.8, box.h / 2) / max(1, len(label) / 2), theme.small, 44))
    if box.h > 70 and box.w > 40:
        pen.text("reads", box.cx, box.cy - size / 2 - 12, theme.muted, "centre")
    colour = theme.good if right else theme.bad
    used = pen.text(label, box.cx, box.cy, colour, "centre", size, box.w)
    if not right:
        pen.rect(Box.around(box.cx, box.cy + size * 0.55, max(used, 8), 2), colour)

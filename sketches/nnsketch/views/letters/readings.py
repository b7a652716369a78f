"""The card of letters, each beside what the merged net reads in it."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import corrupt
from nn_core.losses import wrong_bits
from nnsketch.draw.chart import percent
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.grids import MOST_SHOWN, draw_cells, ink, reading_words, spelt
from nnsketch.views.letters.scores import Score, noise_words

SMALLEST = 24  # the least height of a letter that can still be read
FEW = 6  # letters, up to which each has room to show its bits


def readings_card(
    pen: Pen, box: Box, letters: Letters, draw_number: int, score: Score | None
) -> None:
    """`draw_number` picks the test noise on show, and `score` is the accuracy under it."""
    settings = letters.settings
    rows = np.unique(letters.alphabet.answers, return_index=True)[1][:MOST_SHOWN]
    clean = letters.glyphs.pixels[rows]
    shown = corrupt(clean, settings.noise_kind, settings.test_noise, draw_number)
    sums, readings = letters.outputs(shown), letters.read(shown)
    with_bits = len(shown) <= FEW and settings.spells_bits

    notes = ["underlined: wrong" + "   ? = no known letter" * settings.spells_bits]
    if with_bits:
        notes = ["bits: filled +1   hollow −1   crossed wrong      ? = no known letter"]
    if score and settings.test_noise:
        noise = noise_words(settings.noise_kind, settings.test_noise)
        right = f"{percent(score.accuracy)} right with {noise}"
        notes = [f"{right}, over {score.confusion.sum():,} fresh samples", right]
    aspect, inside = shown.shape[2] / shown.shape[1], box.trim(14, 38, 14, 10)
    fit = int(inside.w // (SMALLEST * (aspect + 0.9))) * max(1, int(inside.h // SMALLEST))
    order = np.arange(len(shown))
    title = "Letters" if len(shown) == len(letters.labels) else "The first letters"
    if len(shown) > fit:
        order = np.argsort(readings == order, kind="stable")[:fit]
        title = f"{fit} of {len(letters.labels):,} letters, misread ones first"
    pen.card(box, title, *notes)
    tiles = inside.tiles(len(order), aspect + 0.8)
    if len(shown) <= FEW:
        tiles = inside.grid(max(len(shown), 4))
    placed = list(zip(order, tiles, strict=False))

    def draw() -> None:
        for index, tile in placed:
            if with_bits:
                tile, bits = tile.trim(right=10).cut_y(-22, gap=4)
                _draw_bits(pen, bits, sums[index], letters.targets[index])
            room = Box(tile.x, tile.y, min(0.62 * tile.w, (tile.h - 2) * aspect), tile.h - 2)
            grid = draw_cells(pen, ink(pen, shown[index]), room)
            beside = Box(grid.right, grid.y, min(tile.right - grid.right, grid.w + 12), grid.h)
            label = letters.labels[readings[index]] if readings[index] >= 0 else "?"
            _draw_reading(pen, beside, label, right=readings[index] == index)

    key = (letters.labels, shown.tobytes(), readings.tobytes(), (sums >= 0).tobytes() * with_bits)
    pen.cached("readings", key, inside.inset(-4), draw)

    def tip(x: float, y: float) -> str:
        for index in (index for index, tile in placed if tile.contains(x, y)):
            reading = reading_words(letters, readings[index], sums[index])
            totals = "\nsums " + "  ".join(signed(total, 1) for total in sums[index])
            name = spelt(letters.labels[index])
            return f"{name} is read as {reading}{totals * settings.spells_bits}"
        return ""

    pen.spot(inside, tip=tip, stops=lambda: [(tile.cx, tile.cy) for _, tile in placed])


def _draw_reading(pen: Pen, box: Box, label: str, right: bool) -> None:
    theme = pen.theme
    size = int(np.clip(min(box.w * 0.8, box.h / 2) / max(1, len(label) / 2), theme.small, 44))
    if box.h > 70 and box.w > 40:
        pen.text("reads", box.cx, box.cy - size / 2 - 12, theme.muted, "centre")
    colour = theme.good if right else theme.bad
    used = pen.text(label, box.cx, box.cy, colour, "centre", size, box.w)
    if not right:
        pen.rect(Box.around(box.cx, box.cy + size * 0.55, max(used, 8), 2), colour)


def _draw_bits(pen: Pen, box: Box, sums: Array, targets: Array) -> None:
    """Filled for +1, hollow for -1, and crossed when wrong."""
    cells = box._replace(w=min(box.w, 7 * 23)).grid(len(sums))
    size = min(cells[0].w - 3, box.h - 2)
    for total, wrong, cell in zip(sums, wrong_bits(sums, targets), cells, strict=True):
        ring = 2 * int(total < 0)
        pen.circle(cell.cx, cell.cy, size - ring, pen.theme.signed(total), ring)
        if wrong:
            pen.crosses(np.array([[cell.cx, cell.cy]]), size, 2.6)

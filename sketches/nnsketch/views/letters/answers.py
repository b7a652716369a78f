"""The last layer, as bits or as probabilities, and the character that it comes to."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.thought import Thought
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen, saying
from nnsketch.draw.theme import blend
from nnsketch.views.letters.grids import spells, spelt

BAR_ROW = 15  # the least height of a bar with its name


def draw_bits(
    pen: Pen, box: Box, letters: Letters, thought: Thought, lit: float, truth: int
) -> Array:
    """Filled for 1, hollow for 0, and crossed when wrong. Returns where their wires end."""
    theme, rows = pen.theme, box.grid(1, 7)
    size = min(30, rows[0].h - 3, box.w - 34)
    for bit, (total, row) in enumerate(zip(thought.sums, rows, strict=True)):
        x, on = row.x + size / 2, total >= 0
        pen.text(f"bit {bit + 1}", x + size / 2 + 5, row.cy, theme.muted)
        if lit < 0.5 or not thought.grid.any():
            pen.circle(x, row.cy, size - 2, theme.faint, outline=1)
            continue
        pen.circle(x, row.cy, size - 2 * (not on), theme.signed(total), 0 if on else 2)
        pen.text(str(int(on)), x, row.cy, theme.card if on else theme.ink, "centre", theme.body)
        if truth >= 0 and on != (letters.targets[truth, bit] > 0):
            pen.crosses(np.array([[x, row.cy]]), size, 2.4)
        pen.spot(row, tip=saying(f"bit {bit + 1}: its sum is {signed(float(total))}"))
    return np.array([(row.x - 2, row.cy) for row in rows])


def draw_bars(pen: Pen, box: Box, letters: Letters, thought: Thought) -> Array:
    """The probability of each letter, or of the likeliest. Returns where their wires end."""
    theme, chances = pen.theme, thought.probabilities * thought.grid.any()
    shown = np.argsort(-chances, kind="stable")[: max(2, int(box.h // BAR_ROW))]
    if len(shown) == len(chances):
        shown.sort()
    names = [spelt(letters.labels[index]) for index in shown]
    left = min(box.w / 3, max(map(pen.width, names))) + 8
    ends = np.full((len(chances), 2), np.nan)
    for index, name, row in zip(shown, names, box.grid(1, len(shown)), strict=True):
        best = index == thought.answer and chances[index] > 0
        colour = theme.ink if best else theme.muted
        track = Box(
            row.x + left, row.cy - min(7, row.h / 2 - 2), row.w - left - 40, min(14, row.h - 4)
        )
        pen.text(name, track.x - 6, row.cy, colour, "right", room=left - 6)
        pen.rect(track, theme.well)
        pen.rect(
            track._replace(w=track.w * chances[index]), theme.positive if best else theme.faint
        )
        if thought.grid.any():
            pen.text(f"{chances[index]:.0%}", row.right, row.cy, colour, "right")
        ends[index] = row.x - 3, row.cy
    return ends


def draw_verdict(
    pen: Pen, box: Box, letters: Letters, thought: Thought, lit: float, truth: int
) -> None:
    theme, known = pen.theme, thought.answer >= 0
    label, colour, notes = "?", theme.bad, []
    if known:
        label = spelt(letters.labels[thought.answer])
        colour = theme.ink if truth < 0 else theme.good if thought.answer == truth else theme.bad
    if letters.settings.spells_bits:
        notes = [
            "".join(str(int(total >= 0)) for total in thought.sums),
            f"is {spells(thought.sums)}",
        ]
    elif not thought.is_sure:
        label, colour, notes = f"{label}?", theme.muted, ["not sure"]
    if truth >= 0:
        notes.append("right" if thought.answer == truth else f"not {spelt(letters.labels[truth])}")
    if not thought.grid.any() and truth < 0:
        label, notes = "", ["nothing drawn"]
    room, below = box.cut_y(-18 * max(1, len(notes)), gap=0)
    size = int(min(0.95 * room.h, 84)) if len(label) < 3 else 22
    colour = int(blend(theme.card, colour, 0.2 + 0.8 * lit))
    pen.text(label, room.cx, room.cy - 0.06 * size, colour, "centre", size, room.w)
    for row, words in enumerate(notes if lit >= 0.5 or not letters.settings.spells_bits else ()):
        pen.text(words, below.cx, below.y + 9 + 18 * row, theme.muted, "centre", room=box.w + 8)

"""One net a letter: each one's weights, which grow out of static into its letter."""

from collections.abc import Callable

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.grids import MOST_SHOWN, draw_wall, spelt, tiles_spot

CAPTIONS = (
    "Each output's weights, rescaled and with the average letter added, the same for all.",
    "Weights, rescaled and with the average letter added.",
)


def develop(weights: Array, templates: Array) -> Array:
    """Both are (labels, height, width), and so is the result, from 0 (paper) to 1 (ink).

    Only differences between the nets decide a reading, so a net learns how its letter differs
    from the average letter. Adding the average back, the same for all, changes no reading. It
    is added only as far as the weights have earned it: random weights stay grey static.
    """
    average = templates.mean(axis=0)
    learnt, ideal = weights - weights.mean(axis=0), templates - average
    learnt_spread, ideal_spread = float(learnt.std()) + 1e-9, float(ideal.std()) + 1e-9
    fit = max(0.0, float((learnt * ideal).mean()) / (learnt_spread * ideal_spread))  # correlation
    backdrop = 0.5 + fit**2 * (average - 0.5)
    return np.clip(backdrop + learnt * (ideal_spread / learnt_spread), 0, 1)


def portraits_card(
    pen: Pen, box: Box, letters: Letters, outlined: int, pick: Callable[[int], None]
) -> None:
    theme, hint = pen.theme, "click for its population" * (letters.populations > 1)
    inside = pen.card(box, "What each letter's net looks for", name="portraits", hint=hint)
    if pen.hidden:
        return
    inside, caption = inside.cut_y(-16, gap=6)
    pen.text(pen.fitting(CAPTIONS, caption.w), caption.cx, caption.cy, theme.muted, "centre")
    weights = letters.layers[0][0].T.reshape(-1, *letters.grid)
    portraits = develop(weights, letters.templates)[:MOST_SHOWN]
    tiles = draw_wall(pen, inside, theme.shade(portraits * portraits * (3 - 2 * portraits)))
    if 0 <= outlined < len(tiles):
        pen.rect(tiles[outlined].inset(-2), theme.ink, 3, outline=1.5)

    def tip(index: int, x: float, y: float) -> str:
        weight = weights[index][tiles[index].cell_at(letters.grid, x, y)]
        name = spelt(letters.labels[index])
        return f"the net for {name}: this pixel's weight is {signed(weight)}"

    tiles_spot(pen, inside, tiles, tip, pick)

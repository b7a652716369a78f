"""Neurons as pictures of their weights."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.grids import draw_wall, tiles_spot

MOST_NEURONS = 128  # of one layer that are shown


def weight_pictures(layer: Array, shape: tuple[int, ...]) -> Array:
    """(neurons, height, width) from about -1 to 1. Each has its own scale, unless it is faint."""
    weights = layer.T[:MOST_NEURONS]
    sizes = np.sqrt(np.square(weights).mean(axis=1))
    scaled = weights / (2.2 * np.maximum(sizes, 0.4 * sizes.mean()) + 1e-9)[:, None]
    return (scaled * np.sqrt(np.abs(scaled))).reshape(-1, *shape)  # small weights stay quiet


def neurons_card(pen: Pen, box: Box, letters: Letters) -> None:
    layer, shape = letters.layers[0][0], letters.grid
    some = f"first {MOST_NEURONS} of " * (layer.shape[1] > MOST_NEURONS)
    inside = pen.card(
        box,
        "What the first layer looks for",
        f"the weights of its {some}{layer.shape[1]} neurons: blue wants ink, orange wants paper",
        "blue wants ink, orange wants paper",
        name="neurons",
    )
    if pen.hidden:
        return
    tiles = draw_wall(pen, inside, pen.theme.shade(weight_pictures(layer, shape)))

    def tip(index: int, x: float, y: float) -> str:
        weight = layer[:, index].reshape(shape)[tiles[index].cell_at(shape, x, y)]
        return f"neuron {index + 1}: this pixel's weight is {signed(float(weight), 3)}"

    tiles_spot(pen, inside, tiles, tip)

"""One net of a population: its weights, and what it gets wrong."""

from collections.abc import Callable

import numpy as np

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.grids import spelt


def draw_weights(pen: Pen, box: Box, title: str, weights: Array) -> None:
    """A row for each neuron. The pointer reads any weight."""
    caption, room = box.cut_y(18, gap=2)
    pen.text(title, caption.x, caption.cy, pen.theme.muted, room=caption.w)
    room = room._replace(h=min(room.h, 22 * len(weights)))
    pen.image(pen.theme.shade(weights / max(1e-9, np.abs(weights).max())), room)

    def tip(x: float, y: float) -> str:
        row, column = room.cell_at(weights.shape, x, y)
        return f"neuron {row + 1}, weight {column + 1}: {plain(float(weights[row, column]), 5)}"

    pen.spot(
        room, tip=tip, stops=lambda: room.middles(min(weights.shape[1], 100), min(len(weights), 50))
    )


def individual_card(
    pen: Pen, box: Box, letters: Letters, group: int, rank: int, close: Callable[[], None]
) -> None:
    whose = f"Bit {group + 1}" if letters.settings.spells_bits else spelt(letters.labels[group])
    title = f"{whose:.8}, rank {rank + 1}" if letters.populations > 1 else f"Rank {rank + 1}"
    inside = pen.card(box, title, name="individual", buttons=[("close", close, "x")])
    *hidden, output = letters.net.layers(letters.state["weights"][0, group, rank])
    # A hidden unit's row is its pixels' weights, and then its weights to the outputs.
    weights = np.hstack([hidden[0].T, output]) if hidden else output.T
    shown = letters.features(letters.alphabet.specimens.reshape(len(letters.labels), -1))
    alone = letters.state["weights"][:, group, None, rank, None]
    sums = letters.population_sums(alone, shown)[0, ..., 0]
    targets = letters.targets[:, group : group + sums.shape[1]]
    wrong = ((sums >= 0) != (targets > 0)).any(axis=1)
    if not letters.settings.spells_bits:  # the strongest output wins, so the others take part
        together = letters.outputs(letters.alphabet.specimens)
        together[:, group : group + sums.shape[1]] = sums
        wrong = together.argmax(axis=1) != np.arange(len(together))
    missed = " ".join(spelt(letters.labels[index]) for index in np.flatnonzero(wrong))
    error = float(letters.state["errors"][0, group, rank])
    words = f"Error {plain(error)} ({letters.settings.error_measure}). "
    words += f"Wrong on: {missed}" if missed else "Right on every letter."
    inside = inside.trim(top=pen.paragraph(words, inside._replace(h=58)) + 6)
    if letters.fixed is not None:
        own, inside = inside.cut_x(0.4 * inside.w)
        draw_weights(pen, own, "Its weights", weights)
        draw_weights(pen, inside, "The shared layer", letters.fixed[0].T)
    else:
        draw_weights(pen, inside, "Its weights", weights)

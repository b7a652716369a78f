"""The examples that each step learns from."""

import numpy as np

from nn_core import randomness
from nn_core.data import Array, handwriting
from nn_core.experiments.letters.alphabet import Alphabet
from nn_core.experiments.letters.settings import LettersSettings

DRAWN_EVERY = 8  # examples, so that one drawing counts among thousands


def lesson(
    alphabet: Alphabet, settings: LettersSettings, seeds: Array, step: int, size: int
) -> tuple[Array, Array]:
    """Fresh (starts, size, pixels) copies of glyphs that are taken in turn, and their answers."""
    first = step * size
    turns = first + np.arange(size)
    rows = alphabet.in_turn(turns)
    if alphabet.test and len(alphabet.drawn):
        rounds, places = np.divmod(turns, DRAWN_EVERY)
        drawings = alphabet.drawn[rounds % len(alphabet.drawn)]
        rows = np.where(places, alphabet.in_turn(turns - rounds - 1), drawings)
    pixels = alphabet.pixels[None, rows]
    if settings.messiness:
        pixels = np.array(
            [_copies(alphabet, rows, seed, first, settings.messiness) for seed in seeds]
        )
    pixels = pixels.reshape(len(pixels), size, -1)
    if share := settings.training_noise:
        count = pixels[0].size
        draws = randomness.random_bytes(seeds, "training noise", step * count, count)
        pixels = np.abs(pixels - (draws.reshape(len(seeds), size, -1) < round(256 * share)))
    return pixels, alphabet.answers[rows]


def _copies(alphabet: Alphabet, rows: Array, seed: int, first: int, messiness: float) -> Array:
    """A glyph is written afresh if its strokes are known. Otherwise its picture is bent."""
    grids, written = alphabet.pixels[rows], rows < len(alphabet.paths)
    if written.any():
        paths = alphabet.paths[rows[written]]
        grids[written] = handwriting.write(paths, seed, "handwriting", first, messiness)
    if not written.all():
        grids[~written] = handwriting.jostle(grids[~written], seed, "jostling", first, messiness)
    return grids

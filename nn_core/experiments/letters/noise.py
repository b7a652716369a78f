"""Spoilt letters, and how well they can be read. Training never sees these random streams."""

from typing import NamedTuple

import numpy as np

from nn_core import randomness
from nn_core.data import Array
from nn_core.experiments.letters.reader import Reader
from nn_core.experiments.letters.settings import NoiseKind

TRIAL_PIXELS = 100_000  # in all the samples of one trial


class Trial(NamedTuple):
    accuracy: float
    ceiling: float  # the accuracy of the nearest clean glyph, on the same samples
    confusion: Array  # (labels, labels + 1) counts: shown, then read; the last is "no letter"


def corrupt(pixels: Array, kind: NoiseKind, amount: float, seed: int) -> Array:
    """Spoilt copies of (n, height, width) pixels. With one seed, more noise adds to less.

    An amount of 10 is: ten pixels flipped; Gaussian noise with a standard deviation of 1; a blur
    with one of a fifth of the height; or a shift by 2/7 of the height, in any direction.
    """
    if not amount:
        return pixels
    seeds, (count, height, width) = np.array([seed]), pixels.shape
    if kind == "flips":
        lots = randomness.bits(seeds, "test flips", 0, pixels.size).reshape(count, -1)
        last = min(round(amount), height * width) - 1
        flipped = lots <= np.partition(lots, last)[:, last, None] if last >= 0 else lots < 0
        spoilt = np.abs(pixels - flipped.reshape(pixels.shape))
    elif kind == "gaussian":
        static = randomness.normal(seeds, "test static", 0, pixels.size).reshape(pixels.shape)
        spoilt = pixels + amount / 10 * static
    elif kind == "blur":
        spread = amount * height / 50
        spoilt = _blur(height, spread) @ pixels @ _blur(width, spread).T
    else:
        angles = 2 * np.pi * randomness.uniform(seeds, "test shifts", 0, count)[0]
        down, right = amount * height / 35 * np.array([np.sin(angles), np.cos(angles)])
        spoilt = _shift(height, down) @ pixels @ _shift(width, right).mT
    return np.clip(spoilt, 0, 1).astype(np.float32)


def _blur(size: int, spread: float) -> Array:
    """(to, from): each pixel becomes a bell-shaped average of its line."""
    shares = np.exp(-0.5 * ((np.arange(size)[:, None] - np.arange(size)) / spread) ** 2)
    return shares / shares.sum(axis=1, keepdims=True)


def _shift(size: int, distances: Array) -> Array:
    """(n, to, from): ink that lands between two pixels is shared by them."""
    gaps = np.arange(size)[:, None] - np.arange(size) - distances[:, None, None]
    return np.maximum(1 - np.abs(gaps), 0)


def nearest(pixels: Array, clean: Array) -> Array:
    """For each of (n, height, width) pixels, the index of the closest of the clean glyphs.

    Against flipped pixels no reader does better on average, so this is the ceiling.
    """
    spoilt, clean = pixels.reshape(len(pixels), -1), clean.reshape(len(clean), -1)
    return (spoilt @ clean.T - np.square(clean).sum(axis=1) / 2).argmax(axis=1)


def trial(
    experiment: Reader, kind: NoiseKind, amount: float, seed: int, samples: int = 500
) -> Trial:
    """Read spoilt copies of the glyphs, taken in turn. Large grids get fewer samples."""
    rows, labels = experiment.watched, len(experiment.labels)
    clean, answers = experiment.glyphs.pixels[rows], experiment.alphabet.answers[rows]
    samples = min(samples, TRIAL_PIXELS // clean[0].size)
    turns = (seed * samples + np.arange(samples)) % len(rows)
    picked = np.searchsorted(rows, experiment.alphabet.shuffled[turns])
    spoilt, truth = corrupt(clean[picked], kind, amount, seed), answers[picked]
    readings = experiment.read(spoilt)
    confusion = np.zeros((labels, labels + 1), int)
    np.add.at(confusion, (truth, readings), 1)
    best = answers[nearest(spoilt, clean)]
    return Trial(float(np.mean(readings == truth)), float(np.mean(best == truth)), confusion)

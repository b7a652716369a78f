"""Spoilt letters, and how well they can be read. Training never sees these random streams."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nn_core import randomness
from nn_core.data import Array
from nn_core.experiments.letters.alphabet import SAMPLE_PIXELS, Alphabet, Examples
from nn_core.experiments.letters.reader import Reader
from nn_core.experiments.letters.settings import NoiseKind

USUAL_AMOUNT = 3


class Trial(NamedTuple):
    accuracy: float
    ceiling: float  # the accuracy of the nearest clean glyph, on the same samples
    confusion: Array  # (labels, labels + 1) counts: shown, then read; the last is "no letter"
    shown: Examples
    sums: Array  # (samples, outputs)
    readings: Array


def usual_amount(experiment: Reader) -> int:
    """The noise that a net is judged under. Letters that it has learnt are no test without any."""
    return experiment.settings.test_noise or (0 if experiment.alphabet.test else USUAL_AMOUNT)


def noise_words(kind: NoiseKind, amount: int) -> str:
    if not amount:
        return "no noise"
    if kind == "flips":
        return f"{amount} flipped pixel{'s' * (amount != 1)}"
    return f"{kind}{' noise' * (kind == 'gaussian')} of {amount}"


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
    experiment: Reader, kind: NoiseKind, amount: float, seed: int = 0, samples: int = 2000
) -> Trial:
    """Read spoilt copies of the test set or, if there is none, of the glyphs taken in turn."""
    alphabet, labels = experiment.alphabet, len(experiment.labels)
    shown, ceiling = _spoilt(alphabet, kind, amount, seed, samples)
    sums = experiment.outputs(shown.pixels)
    readings = alphabet.decode(sums)
    cells = shown.answers * (labels + 1) + readings % (labels + 1)
    confusion = np.bincount(cells, minlength=labels * (labels + 1)).reshape(labels, -1)
    return Trial(
        float(np.mean(readings == shown.answers)), ceiling, confusion, shown, sums, readings
    )


@lru_cache(maxsize=24)
def _spoilt(
    alphabet: Alphabet, kind: NoiseKind, amount: float, seed: int, samples: int
) -> tuple[Examples, float]:
    """The samples, and the share of them that the nearest training glyph reads rightly."""
    samples = min(samples, SAMPLE_PIXELS // alphabet.pixels[0].size)
    rows = alphabet.in_turn(seed * samples + np.arange(samples))
    clean, truth = alphabet.test_sample or (alphabet.pixels[rows], alphabet.answers[rows])
    spoilt = corrupt(clean, kind, amount, seed)
    known = alphabet.sample(1600) if alphabet.test else np.unique(rows)
    best = alphabet.answers[known[nearest(spoilt, alphabet.pixels[known])]]
    return Examples(spoilt, truth), float(np.mean(best == truth))

"""Random numbers as a pure function of a seed, a purpose and a position.

There is no generator to carry along or to rewind: number 5,000 of a stream is the same
whether it is drawn alone, in a block or beside other seeds, and on every NumPy version.

>>> seeds = np.array([1, 2])
>>> bool(uniform(seeds, "weights", 0, 9)[1, 7] == uniform(seeds[1:], "weights", 7, 1)[0, 0])
True
"""

import zlib
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from nn_core.data import Array

Drawn = TypeVar("Drawn")
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def scramble(words: Array) -> Array:
    """The mixing function of SplitMix64 (Steele, Lea and Flood, 2014), in place."""
    words ^= words >> 30
    words *= 0xBF58476D1CE4E5B9
    words ^= words >> 27
    words *= 0x94D049BB133111EB
    words ^= words >> 31
    return words


def stream_keys(seeds: Array, purpose: str) -> Array:
    return scramble(seeds.astype(np.uint64) + np.uint64(zlib.crc32(purpose.encode()) << 32))


def offsets(first: int, count: int) -> Array:
    """What is added to a stream's key to reach its words `first` to `first + count`."""
    return np.arange(first + 1, first + count + 1, dtype=np.uint64) * GOLDEN_RATIO


def bits(seeds: Array, purpose: str, first: int, count: int) -> Array:
    """Words `first` to `first + count` of each seed's stream: (seeds, count) uint64."""
    return scramble(stream_keys(seeds, purpose)[:, None] + offsets(first, count))


def uniform(seeds: Array, purpose: str, first: int, count: int) -> Array:
    """(seeds, count) numbers from 0 up to 1."""
    return (bits(seeds, purpose, first, count) >> 11) * 2.0**-53


def normal(seeds: Array, purpose: str, first: int, count: int) -> Array:
    """(seeds, count) numbers with mean 0 and standard deviation 1, by Box and Muller's rule."""
    pairs = uniform(seeds, purpose, 2 * first, 2 * count)
    return np.sqrt(-2 * np.log1p(-pairs[:, ::2])) * np.cos(2 * np.pi * pairs[:, 1::2])


class Blocks(Generic[Drawn]):
    """What each step needs, made for many steps at a time, as that is far cheaper.

    `make(first_step, steps)` returns one item a step. The size changes speed, never results.
    """

    def __init__(self, make: Callable[[int, int], list[Drawn]], size: int) -> None:
        self.make, self.size = make, max(1, size)
        self.first = 0
        self.items: list[Drawn] = []

    def __getitem__(self, step: int) -> Drawn:
        if not 0 <= step - self.first < len(self.items):
            self.first, self.items = step, self.make(step, self.size)
        return self.items[step - self.first]

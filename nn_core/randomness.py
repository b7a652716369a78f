"""Random numbers as a pure function of a seed, a purpose and a position.

There is no generator to carry along or to rewind: number 5,000 of a stream is the same
whether it is drawn alone, in a block or beside other seeds, and on every NumPy version.

>>> seeds = np.array([1, 2])
>>> bool(uniform(seeds, "weights", 0, 9)[1, 7] == uniform(seeds[1:], "weights", 7, 1)[0, 0])
True
"""

import zlib

import numpy as np

from nn_core.arrays import Array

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


def random_bytes(seeds: Array, purpose: str, first: int, count: int) -> Array:
    """Bytes `first` to `first + count` of each seed's stream: (seeds, count) uint8."""
    word, skipped = divmod(first, 8)
    words = bits(seeds, purpose, word, (skipped + count + 7) // 8)
    return words.astype("<u8", copy=False).view(np.uint8)[:, skipped : skipped + count]


def picks(keys: Array, choices: int, first: int, count: int) -> Array:
    """Picks `first` to `first + count` of each stream, each below `choices`: (count, streams)."""
    # Each random word is cut into picks: four short ones, if there are few to pick from.
    cuts = 4 if choices <= 256 else 2
    word, skipped = divmod(first, cuts)
    words = scramble(keys + offsets(word, (skipped + count + cuts - 1) // cuts)[:, None])
    picked = words[..., None].view(f"<u{8 // cuts}").mT.astype(np.int64, order="C")
    picked *= choices
    picked >>= 64 // cuts
    return picked.reshape(-1, len(keys))[skipped : skipped + count]

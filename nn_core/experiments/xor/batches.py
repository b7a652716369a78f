"""The examples that each update learns from."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor.examples import Examples
from nn_core.randomness import Blocks, offsets, scramble, stream_keys

BLOCK_NUMBERS = 100_000  # few enough to stay in the cache


def pick_rows(keys: Array, rows: int, first: int, count: int) -> Array:
    """Picks `first` to `first + count` of each stream, from among `rows`: (count, streams)."""
    # Each random word is cut into picks: four short ones, if there are few rows to pick from.
    cuts = 4 if rows <= 256 else 2
    word, skipped = divmod(first, cuts)
    words = scramble(keys + offsets(word, (skipped + count) // cuts + 1)[:, None])
    picks = words[..., None].view(f"<u{8 // cuts}").mT.astype(np.int64, order="C")
    picks *= rows
    picks >>= 64 // cuts
    return picks.reshape(-1, len(keys))[skipped : skipped + count]


class Batches(Blocks[tuple[Array, Array]]):
    """Each step's inputs, without their ones, and its targets, as (starts, neurons, batch).

    Every block is written over the one before, as fresh memory is slow to come by.
    """

    def __init__(self, task: Examples, seeds: Array, batch: int, most_steps: int = 256) -> None:
        self.task, self.keys, self.batch = task, stream_keys(seeds, "examples"), batch
        heights = len(task.input_names), task.outputs
        super().__init__(
            self._gather, min(most_steps, BLOCK_NUMBERS // (len(seeds) * batch * sum(heights)))
        )
        self._taken = [
            np.empty((height, self.size, batch, len(seeds)), np.float32) for height in heights
        ]
        self._steps = list(zip(*(part.transpose(1, 3, 0, 2) for part in self._taken), strict=True))

    def rows(self, first: int, steps: int) -> Array:
        """(steps, batch, starts): the training rows that each update learns from."""
        rows, shape = self.task.points.trained, (steps, self.batch, len(self.keys))
        if self.batch == rows:
            return np.broadcast_to(np.arange(rows)[:, None], shape)
        return pick_rows(self.keys, rows, first * self.batch, steps * self.batch).reshape(shape)

    def _gather(self, first: int, steps: int) -> list[tuple[Array, Array]]:
        rows = self.rows(first, steps)
        for part, taken in zip(self.task.training, self._taken, strict=True):
            part[: len(taken)].take(rows, 1, taken, "wrap")
        return self._steps

"""The examples that each update learns from."""

import numpy as np

from nn_core import randomness
from nn_core.data import Array
from nn_core.experiments.xor.examples import Examples

BLOCK_NUMBERS = 250_000


def pick_rows(seeds: Array, rows: int, first: int, count: int) -> Array:
    """Picks `first` to `first + count` of each seed, from among `rows`: (count, seeds)."""
    # Each random word is cut into picks: four short ones, if there are few rows to pick from.
    cuts = 4 if rows <= 256 else 2
    word, skipped = divmod(first, cuts)
    words = randomness.bits(seeds, "examples", word, (skipped + count) // cuts + 1, order="F").T
    picks = words.view(f"<u{8 // cuts}").astype(f"u{16 // cuts}")
    picks *= rows
    picks >>= 64 // cuts
    in_order = picks.reshape(len(words), len(seeds), cuts).mT.astype(np.intp, order="C")
    return in_order.reshape(-1, len(seeds))[skipped : skipped + count]


class Batches(randomness.Blocks[tuple[Array, Array]]):
    """Each step's inputs, without their ones, and its targets, as (starts, neurons, batch).

    Every block is written over the one before, as fresh memory is slow to come by.
    """

    def __init__(self, task: Examples, seeds: Array, batch: int, most_steps: int = 256) -> None:
        self.task, self.seeds, self.batch = task, seeds, batch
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
        rows, shape = self.task.points.trained, (steps, self.batch, len(self.seeds))
        if self.batch == rows:
            return np.broadcast_to(np.arange(rows)[:, None], shape)
        return pick_rows(self.seeds, rows, first * self.batch, steps * self.batch).reshape(shape)

    def _gather(self, first: int, steps: int) -> list[tuple[Array, Array]]:
        rows = self.rows(first, steps)
        for part, taken in zip(self.task.training, self._taken, strict=True):
            part[: len(taken)].take(rows, 1, taken, "wrap")
        return self._steps

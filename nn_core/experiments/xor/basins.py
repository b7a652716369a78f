"""Which solution each start finds, for a square of starts that differ in two weights.

The picture is Kolen and Pollack's: "Back Propagation is Sensitive to Initial Conditions", 1990.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor.experiment import Xor
from nn_core.runs.batches import Batch, Batches, cut_up, work_of
from nn_core.runs.stack import Recipe, Stack
from nn_core.runs.starts import Starts

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
# What a neuron can do with two bits. Bit k of a place in this list is its answer at corner k.
LOGIC = (
    "always 0", "NOR", "x1 < x2", "NOT x1", "x1 > x2", "NOT x2", "XOR", "NAND",
    "AND", "XNOR", "x2", "x1 ≤ x2", "x1", "x1 ≥ x2", "OR", "always 1",
)  # fmt: skip
NEVER = np.iinfo(np.int32).max
COARSEST = 8  # the first picture has a net for every 8 x 8 of the last one's


class Square(NamedTuple):
    """A range of two starting weights."""

    weights: tuple[int, int]  # the indices of those that run across and up
    centre: tuple[float, float]
    reach: float

    def values(self, side: int) -> Array:
        """(side x side, 2): the middle of each pixel, row by row from the top left."""
        offsets = self.reach * ((2 * np.arange(side) + 1) / side - 1)
        across, up = np.meshgrid(self.centre[0] + offsets, self.centre[1] - offsets)
        return np.c_[across.ravel(), up.ravel()]


class Reached(NamedTuple):
    solved_at: Array  # or -1
    weights: Array
    error: Array
    logic: Array  # for a gate, bit k is set if a neuron of the first layer became LOGIC[k]


def logic_of(net: Xor) -> Array:
    """(starts, neurons): the place in LOGIC of what each neuron of the first layer does."""
    fires = net.net.sums(net.layers[0], net.task.inputs(CORNERS)) > 0
    return (fires << np.arange(4)[:, None]).sum(axis=1)


class Basins(Batches[Reached]):
    """Each net trains until it is solved. Those of a coarse picture go first, then finer ones."""

    peeks = True

    def __init__(
        self,
        recipe: Recipe[Xor],
        square: Square,
        side: int,
        steps: int,
        typed: Mapping[int, float] = {},
    ) -> None:
        """`typed` are any other starting weights that a person has set."""
        count = side * side
        super().__init__([steps], True, work_of(recipe, count, steps), bool(recipe.pickled))
        self.recipe, self.square, self.side, self.values = recipe, square, side, square.values(side)
        self.reached = np.full(count, -1, np.int32)  # the step that each net has been trained to
        self.solved_at = np.full(count, NEVER, np.int32)
        self.solution = np.zeros(count, np.int32)  # a number for each kind of solution
        self.weights = np.zeros((count, recipe.solo.weights.shape[1]), np.float32)
        self.error = np.full(count, np.nan)
        self.turns = 0

        varied: dict[str | int, Array] = {at: np.full(count, value) for at, value in typed.items()}
        varied.update(zip(square.weights, self.values.T, strict=True))
        stack = Stack(recipe, np.full(count, recipe.settings.seed), varied, 0, {})
        self.levels: dict[int, list[Batch]] = {}  # by the gap between their nets, widest first
        pixels, left = np.arange(count).reshape(side, side), np.ones(count, bool)
        for gap in (COARSEST >> halvings for halvings in range(COARSEST.bit_length())):
            if side // gap >= 4:
                rows = pixels[::gap, ::gap].ravel()
                rows = rows[left[rows]]
                self.levels[gap], left[rows] = cut_up(stack.part(rows), rows), False
        self.batches = [batch for level in self.levels.values() for batch in level]

    @staticmethod
    def look(starts: Starts[Xor], until_solved: bool) -> Reached:
        nets = [each for _, each in starts.stack.experiments()]
        weights = np.concatenate([each.weights for each in nets])
        with np.errstate(all="ignore"):
            error = np.concatenate([each.measure()["error"] for each in nets])
            if not nets[0].task.is_gate:
                return Reached(starts.solved_at, weights, error, np.zeros(0))
            logic = np.concatenate([logic_of(each) for each in nets])
        return Reached(starts.solved_at, weights, error, np.bitwise_or.reduce(1 << logic, axis=1))

    def keep(self, batch: Batch, step: int, found: Reached) -> None:
        rows, signs = batch.rows, found.weights[:, self.square.weights] >= 0
        self.reached[rows], self.weights[rows], self.error[rows] = step, found.weights, found.error
        self.solved_at[rows] = np.where(found.solved_at < 0, NEVER, found.solved_at)
        self.solution[rows] = found.logic if len(found.logic) else signs @ (1, 2)
        self.turns += 1

    def describe(self, solution: int) -> str:
        """For a gate, what the neurons became. Otherwise, the signs of the two weights."""
        if self.recipe.solo.task.is_gate:
            return ",  ".join(name for bit, name in enumerate(LOGIC) if solution >> bit & 1)
        across, up = ("positive" if solution >> bit & 1 else "negative" for bit in (0, 1))
        return f"→ {across},  ↑ {up}"

    def step_of(self, gap: int) -> int:
        """The step up to which the picture with this gap between its nets is whole."""
        levels = (level for wider, level in self.levels.items() if wider >= gap)
        return min(batch.step for level in levels for batch in level)

    def nearest(self, step: int) -> Array:
        """For each pixel, the nearest net whose fate at this step is known: itself, in the end."""
        known = (self.reached >= step) | (self.solved_at <= step)
        found = None
        for gap in self.levels:
            if found is None or any(batch.step >= 0 for batch in self.levels[gap]):
                near = np.minimum((np.arange(self.side) + gap // 2) // gap * gap, self.side - gap)
                nets = (near[:, None] * self.side + near).ravel()
                found = nets if found is None else np.where(known[nets], nets, found)
        assert found is not None
        return found

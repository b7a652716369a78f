"""Points as a net sees them: a row of inputs and a row of targets for each."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.data.separable import separable
from nn_core.experiments.points import Points, centre_and_scale

SAMPLE_ROWS = 2000
FURTHEST = 1e9  # standard deviations: a wild value must not overflow 32-bit numbers


class Extras(NamedTuple):
    """Which inputs are added to the data's own."""

    squares: bool
    product: bool
    sines: bool


class Examples:
    def __init__(self, points: Points, centred: bool, extras: Extras, every_class: bool) -> None:
        table, self.every_class = points.table, every_class
        self.is_gate = table.form == "gate"
        if centred and self.is_gate:
            points = replace(points, centre=np.full(2, 0.5), scale=np.full(2, 0.5))
        self.points, self.classes = points, table.classes
        self.extras = extras._replace(product=extras.product and len(table.features) > 1)
        self.outputs = len(self.classes) if len(self.classes) > 2 else 1

        names, triple = table.features, "" if table.form == "measurements" else "3"
        self.input_names = [
            *names,
            *(f"{name}²" for name in names if extras.squares),
            *(["×".join(names[:2])] if self.extras.product else []),
            *(f"sin {triple}{name}" for name in names if extras.sines),
        ]
        # A quantity's answer is output x scale + centre. `spread` is its standard deviation.
        self.centre, self.scale, self.spread = 0.0, 1.0, 1.0
        if not self.classes:
            centre, self.spread = map(float, centre_and_scale(table.targets[: points.trained]))
            if table.form == "measurements":
                self.centre, self.scale = centre, self.spread

        # Rows come shuffled, so the first few thousand are a fair sample.
        rows = np.arange(len(table.targets))
        trained, tested = rows[: points.trained][:SAMPLE_ROWS], rows[points.trained :][:SAMPLE_ROWS]
        self.sample, self.sample_trained = np.concatenate([trained, tested]), len(trained)

    def inputs(self, own: Array) -> Array:
        """Rows in the data's own units, as the net sees them."""
        scaled = self.points.scaled(own).clip(-FURTHEST, FURTHEST)
        parts = [scaled]
        if self.extras.squares:
            parts.append(scaled**2)
        if self.extras.product:
            parts.append(scaled[:, :1] * scaled[:, 1:2])
        if self.extras.sines:
            parts.append(np.sin(3 * scaled))
        return np.concatenate(parts, axis=1, dtype=np.float32)

    def rows(self, rows: Array | slice) -> tuple[Array, Array]:
        """The inputs (rows, inputs) and targets (rows, outputs) of some rows."""
        table = self.points.table
        if self.outputs > 1:
            targets = table.targets[rows, None] == np.arange(self.outputs)
        else:
            targets = (table.targets[rows, None] - self.centre) / self.scale
        return self.inputs(table.inputs[rows]), targets.astype(np.float32)

    @cached_property
    def training(self) -> Array:
        """Each training row's inputs, and then its targets."""
        return np.hstack(self.rows(slice(self.points.trained)))

    @cached_property
    def measured(self) -> tuple[Array, Array]:
        return self.rows(self.sample)

    @cached_property
    def is_learnt(self) -> Array:
        """Whether each class has any training rows."""
        return np.isin(range(len(self.classes)), self.points.table.targets[: self.points.trained])

    @cached_property
    def needs_bend(self) -> bool:
        """True only with a proof that no flat cut parts two classes."""
        inputs, targets = (part[: self.sample_trained] for part in self.measured)
        biased = np.c_[inputs, np.ones(len(inputs))]
        return len(self.classes) == 2 and separable(biased, 2 * targets[:, 0] - 1) is False


make_examples = lru_cache(maxsize=2)(Examples)  # every change of a live constant asks again

"""Points made ready for learning: split, scaled, and with a person's edits applied."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nn_core import randomness
from nn_core.data import Array, Data, Table, datasets
from nn_core.errors import InputError
from nn_core.experiments.reading import TableChoices
from nn_core.runs.experiment import Edit
from nn_core.runs.settings import Settings, constant

FEWEST_TO_SPLIT = 20  # a smaller table is all trained on, unless a test share is asked for


def _is_scatter(settings: "PointSettings") -> bool:
    return settings.data in datasets.CLOUDS + datasets.SURFACES


def _is_not_gate(settings: "PointSettings") -> bool:
    return settings.data not in datasets.GATES


def data_constant(default: str) -> Any:
    meaning = f"A table's file, or one of: {', '.join(datasets.NAMES)}."
    return constant(default, meaning, choices=datasets.NAMES, group="Data", picks_data=True)


def _line_constant(default: float, meaning: str, limit: float) -> Any:
    options = {"live": True, "step": 0.1, "applies": lambda settings: settings.data == "line"}
    return constant(default, meaning, -limit, limit, **options)


class PointSettings(TableChoices, Settings):
    data: str = data_constant("line")
    slope: float = _line_constant(0.9, "The slope of the true line.", 10)
    intercept: float = _line_constant(-0.2, "Where the true line crosses x = 0.", 1)
    points: int = constant(
        500, "How many points are made.", 10, 100_000, live=True, group="Data", applies=_is_scatter
    )
    noise: float = constant(
        0.0, "The share of labels made wrong, or the spread added to a surface.", 0, 0.5,
        live=True, step=0.05, group="Data", applies=_is_scatter, label="Label noise",
    )  # fmt: skip
    test_share: float = constant(
        0.0, "The share of points kept from training, to test on.", 0, 0.9,
        step=0.05, group="Data", applies=_is_not_gate,
    )  # fmt: skip
    data_seed: int = constant(
        5, "Picks the points and the test split, which all starts share.", 0, 999_999_999,
        step=1, group="Data", applies=_is_not_gate, picks_data=True,
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class Points:
    """A table whose first `trained` rows are learnt, and whose other rows are the test."""

    table: Table
    trained: int
    ids: Array  # (rows,) what an edit calls a row: its place in the source, or below 0 if added
    centre: Array  # (features,) nets see (inputs - centre) / scale
    scale: Array
    bounds: Array  # (features, 2) the range to draw

    def scaled(self, inputs: Array) -> Array:
        """A missing input, NaN, becomes the mean of the training rows."""
        return np.where(np.isnan(inputs), 0, (inputs - self.centre) / self.scale)

    @property
    def judged(self) -> slice:
        """The test rows or, if there are none, the training rows."""
        return slice(self.trained if self.trained < len(self.ids) else 0, None)

    @cached_property
    def varying(self) -> list[int]:
        """The inputs that are not the same in every row, if there are two; or else all."""
        found = np.flatnonzero(np.ptp(self.table.inputs, axis=0)).tolist()
        return found if len(found) > 1 else list(range(len(self.table.features)))

    @cached_property
    def target_range(self) -> tuple[float, float]:
        low, high = float(self.table.targets.min()), float(self.table.targets.max())
        return low, high if high > low else low + 1

    @cached_property
    def inputs(self) -> Array:
        return self.scaled(self.table.inputs)


def suggest_split(values: Mapping[str, Any], data: Data) -> dict[str, Any]:
    """Keep a quarter of the points for testing, except on the line and the gates."""
    if isinstance(data, Table):
        return {"test_share": 0.25} if len(data.inputs) >= FEWEST_TO_SPLIT else {}
    plain = values.get("data", "line") in ("line", *datasets.GATES)
    return {} if plain else {"test_share": 0.25}


def source(settings: PointSettings, data: Data) -> Table:
    """The person's table, or else the built-in set that the settings name."""
    if isinstance(data, Table):
        return data
    if settings.data not in datasets.NAMES:
        raise InputError(f"There is no data set {settings.data}: try {', '.join(datasets.NAMES)}.")
    if settings.data in datasets.GATES:
        return datasets.gate(settings.data)
    line = (settings.slope, settings.intercept)
    return _scatter(settings.data, settings.points, settings.noise, settings.data_seed, line)


_scatter = lru_cache(maxsize=2)(datasets.scatter)


def make_points(table: Table, settings: PointSettings, data_edits: tuple[Edit, ...]) -> Points:
    """Edits are add (target, *inputs), relabel (id, target) and remove (id,)."""
    share = settings.test_share if table.form != "gate" else 0.0
    points = _split(table, share, settings.data_seed)
    return _edited(points, data_edits) if data_edits else points


@lru_cache(maxsize=2)  # a live constant changes often, and a large table is slow to split
def _split(table: Table, test_share: float, seed: int) -> Points:
    rows = len(table.inputs)
    order = np.arange(rows)
    if table.form != "gate":  # files often come sorted by class
        order = np.argsort(randomness.bits(np.array([seed]), "split", 0, rows)[0])
    # Every class gives the same share to the test, and keeps at least one row.
    groups = table.targets[order] if table.classes else np.zeros(rows, int)
    is_test = np.zeros(rows, bool)
    for group in range(max(1, len(table.classes))):
        members = np.flatnonzero(groups == group)
        is_test[members[: min(round(test_share * len(members)), len(members) - 1)]] = True
    order = np.concatenate([order[~is_test], order[is_test]])
    trained = rows - int(is_test.sum())
    table = table.take(order).filled_from(slice(trained))

    if table.form != "measurements":
        reach = (-0.2, 1.2) if table.form == "gate" else (-1.05, 1.05)
        return Points(table, trained, order, np.zeros(2), np.ones(2), np.array([reach, reach]))
    centre, scale = centre_and_scale(table.inputs[:trained])
    if table.gaps is not None:  # so that the net sees exactly 0, whatever the rounding
        np.copyto(table.inputs, centre, where=table.gaps)
    for column, span in zip(table.sources, table.spans, strict=True):
        if column.words:  # scaled, a rare word would shout down the common ones
            scale[span] = 1
    low, high = table.inputs.min(axis=0), table.inputs.max(axis=0)
    margin = np.where(high > low, np.maximum(0.06 * (high - low), grains(table) / 2), scale)
    return Points(table, trained, order, centre, scale, np.c_[low - margin, high + margin])


def grains(table: Table) -> Array:
    """1 for inputs that are words or a few whole numbers, whose points would pile up; else 0."""
    inputs = table.inputs[:2000]
    whole = inputs % 1 == 0 if table.gaps is None else (inputs % 1 == 0) | table.gaps[:2000]
    is_few = whole.all(axis=0) & (np.ptp(inputs, axis=0) <= 10)
    is_crowded = len(table.features) > 2 or any(column.words for column in table.sources)
    return 1.0 * (is_few & is_crowded & (table.form == "measurements"))


def centre_and_scale(values: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation. A constant column is only centred."""
    varies = values.max(axis=0) > values.min(axis=0)
    return values.mean(axis=0), np.where(varies, values.std(axis=0), 1.0)


@lru_cache(maxsize=2)
def _edited(points: Points, data_edits: tuple[Edit, ...]) -> Points:
    """Edits leave the scaling alone, so that the weights keep their meaning."""
    table = points.table
    added = np.array([edit.value for edit in data_edits if edit.name == "add"], float)
    added = added.reshape(len(added), 1 + len(table.features))
    ids = np.concatenate([-1 - np.arange(len(added)), points.ids])
    targets = np.concatenate([added[:, 0].astype(table.targets.dtype), table.targets])
    for edit in data_edits:
        if edit.name == "relabel":
            targets[ids == edit.value[0]] = edit.value[1]
    kept = ~np.isin(ids, [edit.value[0] for edit in data_edits if edit.name == "remove"])
    trained = int(kept[: len(added) + points.trained].sum())
    if not trained:
        raise InputError("That is the last training point: add another before you remove it.")
    inputs = np.concatenate([added[:, 1:], table.inputs])
    gaps = None if table.gaps is None else np.pad(table.gaps, [(len(added), 0), (0, 0)])
    table = replace(table, inputs=inputs, targets=targets, gaps=gaps).take(kept)
    return replace(points, table=table, trained=trained, ids=ids[kept])

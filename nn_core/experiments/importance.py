"""How much each input column matters to a net's answers."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from nn_core.arrays import Array
from nn_core.experiments.points import Points

MOST_COLUMNS, MOST_ROWS, WORK = 64, 200, 150_000


@lru_cache(maxsize=2)
def telling(points: Points) -> Array:
    """(features,): the share of each input's variance that goes with the answer. No net is used."""
    table, rows = points.table, slice(min(points.trained, 2000))
    inputs, targets = points.scaled(table.inputs[rows]), table.targets[rows, None]
    answers = (
        targets == np.arange(len(table.classes)) if table.classes else targets - targets.mean()
    )
    inputs = inputs - inputs.mean(axis=0)
    along = (inputs.T @ answers) ** 2 / np.maximum((answers * answers).sum(axis=0), 1e-300)
    return along.sum(axis=1) / np.maximum((inputs**2).sum(axis=0), 1e-12)


def importance(points: Points, outputs: Callable[[Array], Array]) -> dict[int, float]:
    """How far the answers move, on average, when one column's values are passed to other rows.

    The keys are places in `table.sources`, the most important first. The values are in a
    quantity's own units, or are a share of the way from one class to another. Of very many
    columns, only the most `telling` are tried.
    """
    table, told = points.table, telling(points)
    tried = np.argsort([-told[span].max() for span in table.spans], kind="stable")[:MOST_COLUMNS]
    count = int(np.clip(WORK // (len(tried) * len(told)), 20, MOST_ROWS))
    rows = table.inputs[: min(count, points.trained)]
    copies = np.tile(rows, (1 + len(tried), 1, 1))
    for copy, at in zip(copies[1:], tried, strict=True):  # the rows come in a shuffled order
        copy[:, table.spans[at]] = np.roll(rows[:, table.spans[at]], 1, axis=0)
    answers = np.nan_to_num(outputs(copies.reshape(-1, len(told)))[0])
    answers = answers.reshape(len(copies), len(rows), -1)
    moved = np.abs(answers[1:] - answers[0]).max(axis=2).mean(axis=1)
    return {int(tried[at]): float(moved[at]) for at in np.argsort(-moved, kind="stable")}

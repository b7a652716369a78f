"""What a score on a table is judged by: the baseline, each class, and the noise in the rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nn_core.arrays import Array
from nn_core.experiments.points import Points

NEIGHBOURS_AMONG = 1000  # rows


class Baseline(NamedTuple):
    """Giving every row the training rows' commonest class, or their mean."""

    answer: str | float
    score: float  # the share that is right or, for a quantity, the root mean square error


def baseline(points: Points, rows: slice) -> Baseline:
    table = points.table
    learnt, wanted = table.targets[: points.trained], table.targets[rows]
    if table.classes:
        commonest = np.bincount(learnt).argmax()
        return Baseline(table.classes[commonest], float(np.mean(wanted == commonest)))
    return Baseline(float(learnt.mean()), float(np.sqrt(np.mean((wanted - learnt.mean()) ** 2))))


def comparison(
    points: Points, predict: Callable[[Array], list[Any]], rows: slice | None = None
) -> dict[str, Any]:
    """The baseline, and how many of each class's judged rows are read rightly."""
    rows = rows or points.judged
    table, (answer, score) = points.table, baseline(points, rows)
    found = {"test_rows": len(points.ids) - points.trained, "baseline_answer": answer}
    if not table.classes:
        return found | {"baseline_error": score}
    wanted = table.targets[rows]
    right = np.array(predict(table.inputs[rows]), object) == np.array(table.classes, object)[wanted]
    classes = {
        name: {"right": int(right[wanted == at].sum()), "rows": int((wanted == at).sum())}
        for at, name in enumerate(table.classes)
    }
    return found | {"baseline_accuracy": score, "classes": classes}


def noisiness(points: Points) -> float:
    """How much each training row's answer differs from its nearest neighbour's.

    It is 0 where neighbours always agree, and about 1 where they are no more alike than strangers.
    """
    rows = slice(min(points.trained, NEIGHBOURS_AMONG))
    inputs, targets = points.scaled(points.table.inputs[rows]), points.table.targets[rows]
    distances = (inputs**2).sum(axis=1) - 2 * inputs @ inputs.T  # squared, less a row's own size
    np.fill_diagonal(distances, np.inf)
    pairs = targets[:, None] - targets
    gaps = pairs != 0 if points.table.classes else pairs**2
    nearest = gaps[np.arange(len(gaps)), distances.argmin(axis=1)]
    return float(min(1, nearest.mean() / (gaps.mean() or 1)))

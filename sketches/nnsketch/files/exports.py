"""A run's history, weights, net or data, in forms that other programs take."""

from typing import Any

import numpy as np

from nn_core.data import Table
from nn_core.errors import InputError
from nn_core.runs.run import Run
from nnsketch.files import tables
from nnsketch.files.tables.rows import csv_text
from nnsketch.files.writing import Writer

SCRIPT = '''"""A net trained by nnsketch. It needs NumPy alone.

Import it and call `predict`, or give it one example: python FILE.py 0 1
"""

import sys

import numpy as np

{body}


if __name__ == "__main__":
    print(predict({example}))
'''


def exporter(run: Run[Any], suffix: str) -> Writer:
    """`suffix` is .npz, .csv or .py."""
    if suffix == ".npz":
        return lambda file: np.savez(file, **run.experiment.arrays())
    text = history_text(run) if suffix == ".csv" else script_text(run)
    return lambda file: file.write(text.encode())


def history_text(run: Run[Any]) -> str:
    rows = dict(zip(run.history.steps, run.history.items, strict=True)) | {run.step: run.measures}
    names = list(dict.fromkeys([*run.history.names, *run.measures]))
    lines = (
        [step, *(f"{row[name]:.9g}" if name in row else "" for name in names)]
        for step, row in sorted(rows.items())
    )
    return csv_text([["step", *names], *lines])


def script_text(run: Run[Any]) -> str:
    body = run.experiment.script().strip()
    like = examples(run)
    shape = like.inputs.shape[1:] if isinstance(like, Table) else like.pixels.shape[1:]
    numbers = f"np.array(sys.argv[1:], float).reshape{(-1, *shape)}"
    takes_words = hasattr(run.experiment, "points")
    return SCRIPT.format(body=body, example="sys.argv[1:]" if takes_words else numbers)


def examples(run: Run[Any]) -> Any:
    """The Table or Glyphs that the run learns from, with any that were drawn in."""
    experiment = run.experiment
    if hasattr(experiment, "points"):
        return experiment.points.table
    if hasattr(experiment, "glyphs"):
        return experiment.glyphs
    if run.data:
        return run.data
    raise InputError(f"The {run.kind.name} sketch has no points or letters to work with.")


def examples_text(run: Run[Any]) -> tuple[str, str]:
    """The examples in a form that --data reads, and the suffix for their file."""
    from nnsketch.files.glyphs import letters

    data = examples(run)
    return (
        (tables.table_text(data), ".csv") if isinstance(data, Table) else letters.glyphs_text(data)
    )

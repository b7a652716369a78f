"""`nnsketch predict`: a saved run's answers for new examples."""

import json
from typing import Any

import numpy as np

from nn_core.data import Array, Table
from nn_core.experiments.reading import FileChoices
from nn_core.runs.settings import constant
from nnsketch import catalogue
from nnsketch.cli.flags import Options, named_files, note
from nnsketch.files import exports
from nnsketch.files.tables.rows import csv_text


class PredictOptions(FileChoices, Options):
    probabilities: bool = constant(False, "Print CSV, with each class's probability too.")
    as_json: bool = constant(False, "Print the answers and their probabilities as JSON.")


def predict(arguments: list[str]) -> None:
    from nnsketch.files import tables
    from nnsketch.files.glyphs import letters

    usage = "predict RUN.json FILE"
    (saved, path), options = named_files(usage, arguments, PredictOptions, 2)
    run = catalogue.open_run(saved).run
    like = exports.examples(run)
    if isinstance(like, Table):
        inputs, notes = tables.read_points(path, like, options)
        inputs = _filled(inputs, like, run.experiment)
    else:
        inputs, notes = letters.read_grids(path, like, run.settings.font_size)
    note(*notes)
    whole = np.flatnonzero(np.isfinite(inputs.reshape(len(inputs), -1)).all(axis=1)).tolist()
    answers: list[Any] = [None] * len(inputs)
    chances: list[dict[str, float] | None] = [None] * len(inputs)
    with np.errstate(all="ignore"):
        found = run.experiment.predict(inputs[whole]) if whole else []
        wanted = whole and (options.probabilities or options.as_json)
        shares = run.experiment.probabilities(inputs[whole]) if wanted else {}
    for place, (row, answer) in enumerate(zip(whole, found, strict=True)):
        answers[row] = None if isinstance(answer, float) and not np.isfinite(answer) else answer
        chances[row] = {name: round(float(each[place]), 6) for name, each in shares.items()}

    if options.as_json:
        print(json.dumps({"predictions": answers} | ({"probabilities": chances} if shares else {})))
    elif options.probabilities:
        if not shares:
            note("This run gives answers alone, with no probabilities.")
        blank = dict.fromkeys(shares, "")
        rows = (
            [answer, *(each or blank).values()]
            for answer, each in zip(answers, chances, strict=True)
        )
        print(csv_text([["answer", *shares], *rows]), end="")
    else:
        print("\n".join("(no answer)" if answer is None else str(answer) for answer in answers))


def _filled(inputs: Array, like: Table, experiment: Any) -> Array:
    """A run of a file's columns fills gaps as it did in training, unless a row is all gaps."""
    gaps = np.isnan(inputs)
    if like.columns and gaps.any():
        means = experiment.points.centre if hasattr(experiment, "points") else like.inputs.mean(0)
        inputs = np.where(gaps & ~gaps.all(axis=1, keepdims=True), means, inputs)
    return inputs

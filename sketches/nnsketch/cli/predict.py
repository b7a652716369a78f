"""`nnsketch predict`: a saved run's answers for new examples."""

import json
from typing import Any

import numpy as np

from nn_core.data import Table
from nn_core.runs.settings import constant
from nnsketch import catalogue
from nnsketch.cli.flags import Options, named_files, note
from nnsketch.files import exports


class PredictOptions(Options):
    as_json: bool = constant(False, "Print the answers as JSON.")


def predict(arguments: list[str]) -> None:
    from nnsketch.files import tables
    from nnsketch.files.glyphs import letters

    (saved, path), options = named_files("predict RUN.json FILE", arguments, PredictOptions, 2)
    run = catalogue.open_run(saved).run
    like = exports.examples(run)
    if isinstance(like, Table):
        inputs, notes = tables.read_points(path, like)
    else:
        inputs, notes = letters.read_grids(path, like, run.settings.font_size)
    note(*notes)
    whole: Any = np.isfinite(inputs.reshape(len(inputs), -1)).all(axis=1)
    with np.errstate(all="ignore"):
        found = iter(run.experiment.predict(inputs[whole]) if whole.any() else [])
    answers = [next(found) if usable else None for usable in whole]
    answers = [None if isinstance(a, float) and not np.isfinite(a) else a for a in answers]
    if options.as_json:
        print(json.dumps({"predictions": answers}))
    else:
        print("\n".join("(no answer)" if answer is None else str(answer) for answer in answers))

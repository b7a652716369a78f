"""Loading a person's own sketch, and saying what is amiss with it."""

import runpy
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from nn_core.errors import InputError
from nn_core.runs.experiment import Experiment
from nnsketch.sketch import Sketch
from nnsketch.views.compare.view import CompareView

MOST_TABS = 6
FLAGS = "sketch preset steps starts save json view theme size speed frames stats out help"


def read_sketch(path: Path) -> Sketch:
    sys.path.append(str(path.resolve().parent))  # so that it can import the files beside it
    sketch = runpy.run_path(str(path), run_name=path.stem).get("SKETCH")
    if not isinstance(sketch, Sketch):
        raise InputError(f"{path.name} defines no sketch: end it with `SKETCH = Sketch(...)`.")
    for fault in _faults(sketch):
        raise InputError(f"{path.name}: {fault}.")
    tabs = [view.name for view in sketch.views if not view.tab]
    if CompareView.name in tabs or len(tabs) >= MOST_TABS:
        return sketch
    return replace(sketch, views=(*sketch.views, CompareView))


def _faults(sketch: Sketch) -> Iterator[str]:
    """Mistakes that would otherwise surface far from the file. Each test relies on those above."""
    kind = sketch.experiment
    if not isinstance(sketch.views, tuple | list) or not sketch.views:
        yield "give the views as a tuple, with a comma if there is one: (MyView,)"
    for name in ("name", "settings_type", "start", "step", "measure"):
        if getattr(kind, name, None) is getattr(Experiment, name, None):
            yield f"{kind.__name__} has no `{name}`: add it, or check its spelling"
    if not kind.name.replace("-", "_").isidentifier():
        yield "the experiment's name goes into file names: make it one word"
    for name in set(FLAGS.split()) & set(kind.settings_type.model_fields):
        yield f"--{name} is already a flag of nnsketch: rename that constant"
    if sketch.reads:  # it cannot start without its data
        return
    experiment = kind(kind.settings_type(), None, np.array([1]))
    state = experiment.state
    if not isinstance(state, dict) or not all(type(a) is np.ndarray for a in state.values()):
        yield "`start` must return a dict of NumPy arrays: wrap a single number in np.array([...])"
    measures = experiment.measure()
    if not isinstance(measures, dict) or not {"error", "solved"} <= set(measures):
        yield '`measure` must return a dict with "error" and "solved"'

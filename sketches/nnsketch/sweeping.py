"""A sweep, set up as the command line would set it up, and shown as a table or a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from nn_core.data import Data
from nn_core.errors import InputError
from nn_core.runs.settings import Declared, Settings, constant
from nn_core.runs.sweep import Axis, Grid, Setup, Sweep
from nnsketch import catalogue
from nnsketch.axes import axis_of, value_text
from nnsketch.files.presets import Preset, read_preset
from nnsketch.files.tables.rows import csv_text
from nnsketch.sketch import Sketch

CSV_COLUMNS = (
    "solved_share",
    "interval_low",
    "interval_high",
    "median_solved_at",
    "error",
    "test_accuracy",
)


class Size(Declared):
    starts: int = constant(100, "How many seeds each cell trains, from --seed up.", 1, 100_000)
    steps: int | None = constant(
        None, "Exactly this many updates; without it, until solved or a limit.", 0, 10**10
    )


def sweep(
    sketch: str,
    across: str | tuple[str, Sequence[Any]],
    up: str | tuple[str, Sequence[Any]] | None = None,
    starts: int = 100,
    steps: int | None = None,
    preset: str | Path | None = None,
    **settings: Any,
) -> Sweep:
    """Train many starts at each value of one constant or two, as `nnsketch sweep` does.

    An axis is a constant's name, alone or paired with its values.

    >>> cells = sweep("xor", ("hidden", [1, 3]), starts=9, learning_constant=5, steps=3000)
    >>> [(cell["values"], cell["solved_share"] > 0.5) for cell in cells.result()["cells"]]
    [({'hidden': [1]}, False), ({'hidden': [3]}, True)]
    """
    found, lesson = catalogue.sketch_named(sketch), read_preset(str(preset)) if preset else None
    asked = [(axis, ()) if isinstance(axis, str) else axis for axis in (across, up) if axis]
    size = Size.of({"starts": starts, "steps": steps})
    usual, data, _ = catalogue.prepare(found, settings, lesson)
    return plan(found, settings, lesson, usual, data, asked, size).train()


def plan(
    sketch: Sketch,
    chosen: Mapping[str, Any],
    preset: Preset | None,
    usual: Settings,
    data: Data,
    asked: Sequence[tuple[str, Sequence[Any]]],
    size: Size,
) -> Sweep:
    """The sweep, untrained. `usual` and `data` are what `chosen` and the preset lead to."""
    axes = [axis_of(usual, name, values) for name, values in asked]
    names = [axis.name for axis in axes]
    if len(set(names)) < len(names):
        raise InputError("--across and --up name the same constant: give two different ones.")
    for name, (_, values) in zip(names, asked, strict=True):
        if name in chosen and len(values):  # with no values, it is the middle of the range
            flag = name.replace("_", "-")
            raise InputError(f"{flag} has values to sweep, so --{flag} would do nothing: drop it.")
    reads_anew = set(names) & set(catalogue.READING)

    def set_up(values: Mapping[str, Any]) -> Setup:
        read: tuple[Data, list[str]] | None = None if reads_anew else (data, [])
        return *catalogue.prepare(sketch, {**chosen, **values}, preset, read)[:2], ()

    grid = Grid(sketch.experiment, axes, set_up)
    for axis in axes:
        _require_effect(axis, grid)
    return Sweep(grid, size.starts, () if size.steps is None else [size.steps])


def _require_effect(axis: Axis, grid: Grid) -> None:
    about = grid.settings[0].about(axis.name)
    if about.shows_only or not any(map(about.applies, grid.settings)):
        raise InputError(
            f"{axis.name.replace('_', '-')} has no effect on training with these settings, so "
            "every cell would be the same: sweep another constant, or change the settings."
        )


def sweep_csv(sweep: Sweep) -> str:
    """A row for each finished cell."""
    rows: list[Sequence[object]] = [[*(axis.name for axis in sweep.grid.axes), *CSV_COLUMNS]]
    for cell in sweep.result()["cells"]:
        values = [value_text(tuple(v)) if type(v) is list else v for v in cell["values"].values()]
        cell |= dict(zip(("interval_low", "interval_high"), cell["interval"], strict=True))
        rows.append([*values, *("" if cell[key] is None else cell[key] for key in CSV_COLUMNS)])
    return csv_text(rows)

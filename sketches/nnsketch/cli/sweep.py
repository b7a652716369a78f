"""`nnsketch sweep`: many starts at each value of one constant or two."""

import json
from pathlib import Path
from time import perf_counter
from typing import Literal

import numpy as np

from nn_core.errors import InputError
from nn_core.runs.outcomes import median
from nn_core.runs.settings import constant
from nn_core.runs.sweep import ERROR, SOLVED, STEPS, TEST_ACCURACY, Sweep
from nnsketch import signals
from nnsketch.axes import value_text
from nnsketch.cli import progress
from nnsketch.cli.flags import note
from nnsketch.cli.outputs import output_path
from nnsketch.cli.starting import StartOptions, start_from
from nnsketch.cli.training import titled
from nnsketch.files.reading import how_many
from nnsketch.files.writing import write_text
from nnsketch.sweeping import Size, plan, sweep_csv
from nnsketch.views.compare import words

KINDS = (".csv", ".png", ".svg", ".pdf")
MOST_ROWS = 40  # with more cells than this, two constants are printed as a grid of one measure


class SweepOptions(Size, StartOptions):
    across: tuple[str, ...] = constant((), "A constant, and any values for it: hidden 2 4 4x4.")
    up: tuple[str, ...] = constant((), "A second constant, and any values for it.")
    out: str = constant("", "The file to write: a .csv table, or a .png, .svg or .pdf picture.")
    theme: Literal["light", "dark", "projector"] = constant("light", "The picture's colours.")
    as_json: bool = constant(False, "Print the result as JSON.")


def sweep(arguments: list[str]) -> int:
    start, options = start_from("sweep", arguments, SweepOptions)
    if start.saved:
        raise InputError("A saved run is one start: name a sketch, as in `nnsketch sweep xor`.")
    if not options.across:
        raise InputError("Name a constant to sweep, as in --across learning-constant 0.5 2 5.")
    kind = Path(options.out).suffix.lower()
    if options.out and kind not in KINDS:
        raise InputError(f"--out takes a name that ends in {', '.join(KINDS[:-1])} or {KINDS[-1]}.")
    held = "sweep" if kind == ".csv" else kind
    path = output_path(options.out, held, start.inputs) if options.out else None
    asked = [(name, values) for name, *values in filter(None, (options.across, options.up))]
    began = perf_counter()
    job = plan(start.sketch, start.typed, start.preset, start.settings, start.data, asked, options)
    with signals.noted():  # it is saved first, as the terminal may have closed
        with signals.noted(insisting_stops=True) as stops:
            progress.follow(
                lambda deadline: not job.work(deadline) or bool(stops), lambda: job.progress
            )
        seconds, result = perf_counter() - began, job.result()
        if path and result["cells"]:
            note(f"Saved {_save(job, path, options.theme)}")

    if options.as_json:
        print(json.dumps(result | {"seconds": seconds}, allow_nan=False))
    elif result["cells"]:
        print(f"{_heading(job)} ({seconds:.2f} s)", *_table(job), sep="\n")
        print(words.verdict(job, job.ranking()))
    if not result["complete"]:
        note(f"Stopped, with {len(result['cells']):,} of {len(job.grid.values):,} cells finished.")
    return int(not result["complete"])


def _save(job: Sweep, path: Path, theme: str) -> Path:
    if path.suffix.lower() == ".csv":
        return write_text(path, sweep_csv(job))
    from nnsketch.sharing import render

    return render(job, path, theme=theme)


def _heading(job: Sweep) -> str:
    grid = job.grid
    length = "until solved" if job.until_solved else how_many(job.stops[-1], grid.solo.step_name)
    title = titled(grid.solo) if words.net_name(job) else grid.kind.name
    return f"{title}: {how_many(job.starts, 'start')} a cell, {length}"


def _table(job: Sweep) -> list[str]:
    grid = job.grid
    names = [axis.name.replace("_", "-") for axis in grid.axes]
    if len(grid.axes) > 1 and len(grid.values) > MOST_ROWS:
        measure, scores, *_ = job.ranking()
        across, up = grid.axes
        rows = [[f"{names[1]} \\ {names[0]}", *map(value_text, across.values)]]
        for value, row in zip(up.values, scores.value.reshape(len(up.values), -1), strict=True):
            rows.append([value_text(value), *(words.score_text(measure, each) for each in row)])
        return [f"  {words.measure_name(job, measure)}; --json has the rest", *_aligned(rows)]

    found, solved = job.outcomes(), job.ranking(measure=SOLVED).scores
    medians = {m: median(getattr(found, m.name)).value for m in (STEPS, ERROR, TEST_ACCURACY)}
    medians = {m: values for m, values in medians.items() if not np.isnan(values).all()}
    nets = {cell: recipe.solo.net_name for recipe, cells in grid.groups for cell in cells}
    differ = len(set(nets.values())) > 1
    titles = (words.measure_name(job, measure) for measure in medians)
    rows = [[*names, *["net"] * differ, "share solved (95% interval)", *titles]]
    for cell in np.flatnonzero(job.finished()).tolist():
        values, net = map(value_text, grid.values[cell].values()), nets[cell].removesuffix(" net")
        rest = (words.score_text(measure, each[cell]) for measure, each in medians.items())
        rows.append([*values, *[net] * differ, words.estimate_text(SOLVED, solved, cell), *rest])
    return _aligned(rows)


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.rjust, row, widths)) for row in rows]

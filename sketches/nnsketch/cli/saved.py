"""The commands that read a saved run and need no Java, and `new`."""

import json
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from nn_core.data import Table
from nn_core.errors import InputError
from nn_core.settings import constant
from nnsketch import catalogue
from nnsketch.cli import progress
from nnsketch.cli.flags import Options, note, output_path, parse, split
from nnsketch.files import checking, exports
from nnsketch.files.reading import user_path
from nnsketch.files.writing import write, write_text


class PredictOptions(Options):
    as_json: bool = constant(False, "Print the answers as JSON.")


class ExportOptions(Options):
    out: str = constant("", "The .csv, .npz or .py file to write.")


def _read(
    usage: str, arguments: list[str], options: Any, count: int | None
) -> tuple[list[Path], Any]:
    names, flags = split(arguments)
    chosen, _ = parse(usage, flags, options)
    if len(names) != (count or max(1, len(names))):
        raise InputError(f"The command is `nnsketch {usage}`.")
    return [user_path(name) for name in names], chosen


def check(arguments: list[str]) -> int:
    named, _ = _read("check RUN.json...", arguments, Options, None)
    paths = [path for name in named for path in _runs_in(name)]
    width, code = max(4, *(len(str(path)) for path in paths)), 0
    row = f"{{:{width}}}  {{:10}}  {{:>14}}  {{:>5}}  {{:6}}  {{:>9}}  {{}}".format
    print(row("file", "sketch", "steps", "edits", "solved", "error", "replay"))
    for path in paths:
        try:
            opened = catalogue.open_run(path)
            passed, verdict = checking.check(opened, progress.seek)
        except InputError as error:
            print(row(str(path), *"-----", "UNREADABLE"), flush=True)
            note(str(error))
            code = 2
            continue
        run, result = opened.run, opened.run.result()
        solved, error_text = "yes" if result["solved"] else "no", f"{result['error']:.4g}"
        steps = f"{run.step:,}" + f" of {run.end:,}" * (run.step < run.end)
        cells = (run.kind.name, steps, len(run.edits), solved, error_text, verdict)
        print(row(str(path), *cells), flush=True)
        code = max(code, int(not passed))
    return code


def _runs_in(name: Path) -> list[Path]:
    """A folder's runs at any depth, or those of a pattern, which Windows' shells do not expand."""
    if not name.is_dir():
        return sorted(name.parent.glob(name.name) if "*" in name.name else []) or [name]
    found = [
        path
        for path in sorted(name.rglob("*"))
        if path.suffix.lower() == ".json"
        and not any(part[0] == "." for part in path.relative_to(name).parts)
    ]
    if not found:
        raise InputError(f"There are no .json files in {name}: name the folder with the runs.")
    return found


def predict(arguments: list[str]) -> None:
    from nnsketch.files import letters, tables

    (saved, path), options = _read("predict RUN.json FILE", arguments, PredictOptions, 2)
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


def export(arguments: list[str]) -> None:
    (saved,), options = _read("export RUN.json --out FILE", arguments, ExportOptions, 1)
    if not options.out:
        raise InputError("export needs --out FILE, with a name that ends in .csv, .npz or .py.")
    path, run = output_path(options.out, arguments), catalogue.open_run(saved).run
    if run.data and path.name == run.data.name and path.exists():
        raise InputError(
            f"{path.name} is the file that this run learnt from: write to another name."
        )
    note(f"Saved {write(path, exports.exporter(run, path))}")


def new(arguments: list[str]) -> None:
    (name,), _ = _read("new FILE.py", arguments, Options, 1)
    if name.suffix != ".py" or name.exists():
        raise InputError(f"{name} will not do: give a name that ends in .py and is not taken.")
    template = resources.files("nnsketch").joinpath("template.py").read_text("utf-8")
    write_text(output_path(str(name), arguments), template, overwrite=False)
    print(f"Wrote {name}. Open it with `nnsketch run {name}`, then make it yours.")

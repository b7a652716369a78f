"""`nnsketch export` and `nnsketch new`, which each write one file."""

import os
from importlib import resources
from pathlib import Path

from nn_core.errors import InputError
from nn_core.runs.settings import constant
from nnsketch import catalogue
from nnsketch.cli.flags import Options, named_files, note
from nnsketch.cli.outputs import output_path
from nnsketch.files import exports
from nnsketch.files.reading import user_path
from nnsketch.files.writing import write, write_text


class ExportOptions(Options):
    out: str = constant("", "The .csv, .npz or .py file to write.")


def export(arguments: list[str]) -> None:
    (saved,), options = named_files("export RUN.json --out FILE", arguments, ExportOptions, 1)
    kind = Path(options.out).suffix.lower()
    if kind not in (".csv", ".npz", ".py"):
        raise InputError("export needs --out FILE, with a name that ends in .csv, .npz or .py.")
    run = catalogue.open_run(saved).run
    learnt_from = [user_path(options.out).parent / run.data.name] if run.data else []
    path = output_path(options.out, kind, [saved, *learnt_from])
    note(f"Saved {write(path, exports.exporter(run, kind))}")


def new(arguments: list[str]) -> None:
    (name,), _ = named_files("new FILE.py", arguments, Options, 1)
    if name.suffix != ".py" or os.path.lexists(name):
        raise InputError(f"{name} will not do: give a name that ends in .py and is not taken.")
    template = resources.files("nnsketch").joinpath("template.py").read_text("utf-8")
    write_text(output_path(str(name), ".py"), template, overwrite=False)
    print(f"Wrote {name}. Open it with `nnsketch run {name}`, then make it yours.")

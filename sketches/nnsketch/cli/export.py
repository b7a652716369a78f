"""`nnsketch export` and `nnsketch new`, which each write one file."""

from importlib import resources

from nn_core.errors import InputError
from nn_core.runs.settings import constant
from nnsketch import catalogue
from nnsketch.cli.flags import Options, named_files, note, output_path
from nnsketch.files import exports
from nnsketch.files.writing import write, write_text


class ExportOptions(Options):
    out: str = constant("", "The .csv, .npz or .py file to write.")


def export(arguments: list[str]) -> None:
    (saved,), options = named_files("export RUN.json --out FILE", arguments, ExportOptions, 1)
    if not options.out:
        raise InputError("export needs --out FILE, with a name that ends in .csv, .npz or .py.")
    path, run = output_path(options.out, arguments), catalogue.open_run(saved).run
    if run.data and path.name == run.data.name and path.exists():
        raise InputError(
            f"{path.name} is the file that this run learnt from: write to another name."
        )
    note(f"Saved {write(path, exports.exporter(run, path))}")


def new(arguments: list[str]) -> None:
    (name,), _ = named_files("new FILE.py", arguments, Options, 1)
    if name.suffix != ".py" or name.exists():
        raise InputError(f"{name} will not do: give a name that ends in .py and is not taken.")
    template = resources.files("nnsketch").joinpath("template.py").read_text("utf-8")
    write_text(output_path(str(name), arguments), template, overwrite=False)
    print(f"Wrote {name}. Open it with `nnsketch run {name}`, then make it yours.")

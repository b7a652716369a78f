"""`nnsketch check`: replay hand-ins, and print a row for each."""

from glob import glob
from pathlib import Path

from nn_core.errors import InputError
from nn_core.runs import checking
from nn_core.runs.settings import constant
from nnsketch import catalogue
from nnsketch.cli.flags import Options, named_files


class CheckOptions(Options):
    patience: float = constant(
        checking.PATIENCE, "The most seconds to spend on replaying one file.", 1, 1_000_000
    )


def check(arguments: list[str]) -> int:
    named, options = named_files("check RUN.json...", arguments, CheckOptions, None)
    paths = [path for name in named for path in _runs_in(name)]
    width, code = max(4, *(len(str(path)) for path in paths)), 0
    row = f"{{:{width}}}  {{:10}}  {{:>14}}  {{:>5}}  {{:6}}  {{:>9}}  {{}}".format
    print(row("file", "sketch", "steps", "edits", "solved", "error", "replay"))
    for path in paths:
        try:
            opened = catalogue.open_run(path)
            verdict = checking.check(opened.run, opened.result, options.patience)
        except InputError as error:
            print(row(str(path), *"-----", f"UNREADABLE: {error}"), flush=True)
            code = 2
            continue
        run, result = opened.run, opened.run.result()
        solved, error_text = "yes" if result["solved"] else "no", f"{result['error']:.4g}"
        steps = f"{run.step:,}" + f" of {run.end:,}" * (run.step < run.end)
        cells = (run.kind.name, steps, len(run.edits), solved, error_text, verdict)
        print(row(str(path), *cells), flush=True)
        code = max(code, int(not verdict.passes))
    return code


def _runs_in(name: Path) -> list[Path]:
    """A folder's runs at any depth, or those of a pattern, which Windows' shells do not expand."""
    if not name.is_dir():
        matches = [] if name.exists() else sorted(glob(str(name)))  # noqa: PTH207
        return [path for match in matches for path in _runs_in(Path(match))] or [name]
    found = [
        path
        for path in sorted(name.rglob("*"))
        if path.suffix.lower() == ".json"
        and not any(part[0] == "." for part in path.relative_to(name).parts)
    ]
    if not found:
        raise InputError(f"There are no .json files in {name}: name the folder with the runs.")
    return found

"""`nnsketch check`: replay hand-ins, and print a row for each."""

from pathlib import Path

from nn_core.errors import InputError
from nnsketch import catalogue
from nnsketch.cli import progress
from nnsketch.cli.flags import Options, named_files, note
from nnsketch.files.runs import checking


def check(arguments: list[str]) -> int:
    named, _ = named_files("check RUN.json...", arguments, Options, None)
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
